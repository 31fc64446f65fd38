"""From the names that a user gives, folders and patterns among them, to files that can be read."""

import glob
import os
import re
import stat
from collections.abc import Iterator, Sequence

from ct2vec._errors import InputError, option
from ct2vec._files import StrPath, display_name, is_remote, open_input, resolve_path
from ct2vec._files.reading import unreadable

_TEXT_HINT = (
    f"; if it is text rather than a path, set {option('tokenize')}, "
    "or pass token lists, as in [text.split()]"
)
# Hidden files, and what Spark, Windows and macOS leave beside the data.
_CLUTTER = re.compile(
    r"\..*|_SUCCESS|_(common_)?metadata|_(started|committed)_.*|Thumbs\.db|desktop\.ini|__MACOSX",
    re.DOTALL,
)
_NAMED_FILES = 3
_LONGEST_PATH = 4096
_PATTERN = re.compile(r"[*?]|\[.+\]")
_LIKE_A_PATH = re.compile(r"-|[!-~]*/[!-~]*|.{0,4096}\.[A-Za-z][A-Za-z0-9]{0,7}")


class FileNames(list[str]):
    """Strings that are never taken for texts, since a command line gave them."""


def are_texts(strings: Sequence[StrPath]) -> bool:
    """Where either is taken, whether a list holds texts and not the names of files."""
    if isinstance(strings, FileNames) or not all(isinstance(each, str) for each in strings):
        return False
    names = list(map(str, strings))
    return not (all(map(_LIKE_A_PATH.fullmatch, names)) or all(map(_names_files, names)))


def _names_files(text: str) -> bool:
    if not text or "\0" in text or len(text) > _LONGEST_PATH:
        return False
    name = resolve_path(text)
    if name == "-" or is_remote(name) or os.path.lexists(name):
        return True
    # A text such as "What?" is a pattern too, so only one that looks like a path is tried.
    return bool(re.search("[/*]", name) and any(glob.iglob(name, recursive=True)))


def expanded(paths: Sequence[StrPath]) -> list[str]:
    """Each folder and pattern gives way to its files, in the order of their names."""
    files = []
    for name in map(resolve_path, paths):
        if is_remote(name) or name == "-":
            files.append(name)
            continue
        is_pattern = not os.path.lexists(name) and "\0" not in name and _PATTERN.search(name)
        # A pattern that matches nothing stays, to be reported as a missing file.
        matches = sorted(glob.glob(name, recursive=True)) if is_pattern else []
        # With ** a pattern may match both a folder and the files in it.
        found = dict.fromkeys(file for match in matches or [name] for file in _files_in(match))
        if not found:
            raise InputError(f"there is no file in {name}; give a text to train on")
        files += found
    return files


def _files_in(name: str, above: tuple[str, ...] = ()) -> Iterator[str]:
    if not os.path.isdir(name):
        yield name
    elif (real := os.path.realpath(name)) not in above:  # a link may lead back up
        try:
            entries = sorted(os.listdir(name))
        except OSError as error:
            raise unreadable(name, error) from error
        for entry in entries:
            if not _CLUTTER.fullmatch(entry):
                yield from _files_in(os.path.join(name, entry), (*above, real))


def names_of(paths: Sequence[StrPath]) -> str:
    """What a message calls these files."""
    names = ", ".join(map(display_name, paths[:_NAMED_FILES]))
    return names + f" and {len(paths) - _NAMED_FILES:,} more" * (len(paths) > _NAMED_FILES)


def check_readable(path: StrPath, *, is_alone: bool, is_divided: bool) -> None:
    name = os.fspath(path)
    # Text given by mistake is a sentence, or one of a sentence's words.
    may_be_text = isinstance(path, str) and (" " in name or (name.isalpha() and not is_alone))
    if is_remote(name) or (name != "-" and _is_regular_file(name, may_be_text=may_be_text)):
        with open_input(path):  # never a pipe: opening and closing one would end its writer
            pass
    elif is_divided:
        raise InputError(
            f"{display_name(path)} can be read only once, so it cannot be divided among workers; "
            "save it as a file that they all can read"
        )


def _is_regular_file(name: str, *, may_be_text: bool) -> bool:
    try:
        return stat.S_ISREG(os.stat(name).st_mode)
    except (OSError, ValueError) as error:
        shown = name if name.isprintable() and 0 < len(name) < 200 else repr(name[:60])
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read {shown}: {cause}{_TEXT_HINT * may_be_text}") from None
