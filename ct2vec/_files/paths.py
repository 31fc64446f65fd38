"""What a path that a user gives means. It is resolved once, where it enters ct2vec."""

import io
import os
import re
import reprlib
from pathlib import Path
from typing import BinaryIO, cast
from urllib.parse import unquote

from ct2vec._errors import InputError, SettingsError

StrPath = str | os.PathLike[str]
# A path, or a binary file that the caller has opened and will close.
File = StrPath | BinaryIO

_LONGEST_NAME = 4096
_REMOTE = re.compile(r"(?!file:)[A-Za-z][A-Za-z0-9+.-]+://")
_FILE_ADDRESS = re.compile(r"file://(?:localhost(?=/))?(.*)", re.DOTALL)


def resolve_path(path: StrPath) -> str:
    """The name as the system takes it, without ``~`` or ``file://``.

    ``-``, which is a standard stream, and remote addresses pass unchanged. A relative name stays
    relative, so that messages show it as it was typed. Resolving twice changes nothing.
    """
    try:
        name = os.fsdecode(path)
    except TypeError:
        raise SettingsError(
            f"expected a file's name, as a str or a Path, but got {reprlib.repr(path)}"
        ) from None
    if address := _FILE_ADDRESS.fullmatch(name):
        name = address[1]
        # An address spells a space %20, but people also put file:// before a name as it stands.
        if not os.path.lexists(name):
            name = unquote(name, errors="surrogateescape")
        if name == "-":
            return os.path.join(os.curdir, name)
    return name if "\0" in name else os.path.expanduser(name)


def anchored(name: str) -> str:
    """A resolved name that stays the same file if the working folder changes before it is used."""
    return name if name == "-" or is_remote(name) else str(Path(name).absolute())


def resolve_file(file: File) -> str | BinaryIO:
    """``resolve_path``, where an open binary file is taken too."""
    if _is_content(file):
        raise InputError(
            f"expected a file's name, but got what seems to be its content, {reprlib.repr(file)}; "
            "to read bytes from memory, pass io.BytesIO(content)"
        )
    if isinstance(file, str | os.PathLike):
        return resolve_path(file)
    if isinstance(file, io.TextIOBase):
        raise SettingsError(f"{display_name(file)} is open as text; open it with 'rb' or 'wb'")
    is_open = hasattr(file, "read") or hasattr(file, "write")
    return file if is_open else resolve_path(cast(StrPath, file))


def _is_content(file: object) -> bool:
    if isinstance(file, str):
        is_odd = file.count("\n") > 1 or len(file) > _LONGEST_NAME
        return is_odd and not is_remote(file) and not os.path.lexists(file)
    if isinstance(file, bytes):
        return b"\0" in file or _is_content(os.fsdecode(file[: _LONGEST_NAME + 1]))
    return isinstance(file, bytearray | memoryview)


def is_remote(path: StrPath) -> bool:
    return bool(_REMOTE.match(os.fspath(path)))


def display_name(path: File) -> str:
    """What a message calls the input."""
    if not isinstance(path, str | os.PathLike):
        return own if isinstance(own := getattr(path, "name", None), str) else "the open file"
    name = os.fspath(path)
    return "standard input" if name == "-" else name
