"""Several outputs of one job: none may destroy an input or another, and none waits on another."""

import os
import stat
from collections.abc import Callable, Iterable

from ct2vec._errors import Error, OutputError, option, spelled
from ct2vec._files.paths import StrPath, is_remote, resolve_path
from ct2vec._files.writing import check_writable, is_standard_output, is_stream


def check_outputs(outputs: Iterable[StrPath | None], inputs: Iterable[StrPath | None] = ()) -> None:
    """Raise now, before any work, if an output cannot be written, or is an input or another output.

    None stands for a file that was not asked for. ``-`` counts as the file that the shell put
    behind the standard stream, if there is one.
    """
    names = [resolve_path(path) for path in outputs if path is not None]
    sources = [resolve_path(path) for path in inputs if path is not None]
    read = {_identity(0 if source == "-" else source): source for source in sources}
    written: dict[object, str] = {}
    for name in names:
        check_writable(name)
        identity = _identity(1 if is_standard_output(name) else name)
        if identity is None:
            continue
        shown = "standard output" if name == "-" else name
        if identity in read:
            how = ", through standard input," * (read[identity] == "-")
            raise OutputError(f"{shown} is both an input{how} and an output; choose another output")
        # What is written to one stream twice is all kept, in order.
        if identity in written and not (is_stream(name) and is_stream(written[identity])):
            other = "standard output" if written[identity] == "-" else written[identity]
            alias = f", which is also {other}" * (other != shown)
            raise OutputError(f"two outputs share the name {shown}{alias}; give each its own")
        written[identity] = name


def _identity(file: str | int) -> object:
    """Equal for all names of one file. None for a pipe, a device or an address."""
    if isinstance(file, str) and is_remote(file):
        return None
    try:
        status = os.stat(file)
    except OSError:
        return os.path.normcase(os.path.realpath(file)) if isinstance(file, str) else None
    except ValueError:  # an input that holds a NUL is refused when it is read
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def write_all(*writers: Callable[[], object]) -> None:
    """Call each function, whichever of them fail, and then raise the failures as one line."""
    failures: list[Exception] = []
    for write in writers:
        try:
            write()
        except Exception as error:
            failures.append(error)
    # A closed pipe ends a command in silence, so it must not hide a file that was lost.
    serious = [error for error in failures if not isinstance(error, BrokenPipeError)]
    failures = serious or failures[:1]
    for failure in failures:
        if len(failures) == 1 or not isinstance(failure, Error | OSError | MemoryError):
            raise failure
    if failures:
        lines = (spelled(error, option) or "out of memory" for error in failures)
        raise OutputError("; and ".join(lines)) from failures[0]
