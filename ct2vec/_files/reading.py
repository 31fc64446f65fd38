"""Opens a plain, compressed or remote file, and turns its failures into InputError."""

import codecs
import io
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, TextIO, TypeGuard

from ct2vec._errors import CutFileError, Error, InputError, MissingFileError, SettingsError
from ct2vec._files.paths import File, StrPath, display_name, is_remote, resolve_file, resolve_path
from ct2vec._files.remote import open_remote

# smart_open passes these through, and importing it takes as long as counting five million words.
PLAIN_SUFFIXES = (
    "",
    ".txt",
    ".bin",
    ".vec",
    ".ct2vec",
    ".ctv",
    ".ctc",
    ".jsonl",
    ".log",
    ".tsv",
    ".csv",
)


def is_compressed(path: StrPath) -> bool:
    """Whether the name has an extension that smart_open unpacks."""
    if _suffix(path) in PLAIN_SUFFIXES:
        return False
    from smart_open.compression import get_supported_extensions

    return _suffix(path) in get_supported_extensions()


def format_suffix(path: StrPath) -> str:
    """The extension that says what a file holds, which for a compressed one is the last but one."""
    return _suffix(os.path.splitext(path)[0] if is_compressed(path) else path)


def _suffix(path: StrPath) -> str:
    return os.path.splitext(path)[1].lower()


def is_plain_file(path: File) -> TypeGuard[StrPath]:
    """Whether reading ``path`` gives the very bytes of a file on disk."""
    if not isinstance(path, str | os.PathLike):
        return False
    name = os.fspath(path)
    return name != "-" and os.path.isfile(name) and not is_compressed(name)


@contextmanager
def open_input(path: File) -> Iterator[BinaryIO]:
    """The file's bytes, decompressed by its extension. ``-`` is standard input."""
    source = resolve_file(path)
    name = display_name(source)
    try:
        if not isinstance(source, str):
            yield source
            return
        if source == "-":
            if sys.stdin is None:
                raise InputError("cannot read standard input: it is closed")
            yield sys.stdin.buffer
            return
        try:
            opened = _opened(source)
        except InputError:
            raise
        except ImportError as error:
            raise InputError(f"cannot read {name}: {missing_library(error)}") from error
        except (NotImplementedError, ValueError) as error:
            raise InputError(f"cannot read {name}: {error}") from error
        with opened as file:
            yield file
    except (Error, BrokenPipeError):
        raise
    except EOFError as error:
        raise CutFileError(
            f"{name} ends early: the file is cut; copy or download it again"
        ) from error
    except Exception as error:
        if not _is_failure_to_read(error):
            raise
        raise unreadable(name, error) from error


def peek(path: StrPath, size: int = 16) -> bytes:
    """The first bytes of an input. Of a pipe there are none, since it can be read only once."""
    name = resolve_path(path)
    if name == "-" or not (is_remote(name) or os.path.isfile(name)):
        return b""
    with open_input(name) as file:
        return file.read(size)


def unreadable(name: str, cause: Exception) -> InputError:
    """The error for an input. If the file does not exist, it is a ``FileNotFoundError`` too."""
    message = f"cannot read {name}: {getattr(cause, 'strerror', 0) or cause}"
    if not isinstance(cause, FileNotFoundError):
        return InputError(message)
    missing = MissingFileError(message)
    missing.errno, missing.strerror, missing.filename = cause.errno, cause.strerror, name
    return missing


def missing_library(error: ImportError) -> str:
    return f"{error}; pip install 'smart_open[all]' adds every compression and kind of address"


def _is_failure_to_read(error: Exception) -> bool:
    # smart_open passes on each decompressor's own error, and a Python may lack their modules.
    return (
        isinstance(error, OSError | zlib.error)
        or type(error).__name__ in ("LZMAError", "ZstdError")
        or (isinstance(error, RuntimeError) and "LZ4F" in str(error))
    )


def _opened(name: str) -> BinaryIO:
    if is_remote(name):
        return open_remote(name)
    if not is_compressed(name):
        return open(name, "rb")
    import smart_open

    # Else smart_open takes the start of wiki:en.gz for a scheme, and older ones miss .GZ.
    file: BinaryIO = smart_open.open(os.path.join(os.curdir, name), "rb", compression=_suffix(name))
    return file


def text_codec(encoding: str) -> str:
    """The codec that reads ``encoding``. For UTF-8 it is the one that drops a byte-order mark."""
    try:
        "".encode(encoding)  # unlike a look-up, this also refuses codecs such as base64
    except (LookupError, TypeError, ValueError):
        raise SettingsError(
            f"unknown encoding {encoding!r}; use a name such as utf-8, utf-16 or cp1252"
        ) from None
    name = codecs.lookup(encoding).name
    return "utf-8-sig" if name == "utf-8" else name


def word_codec(encoding: str) -> str:
    """The codec for single words, which start with no byte-order mark."""
    return text_codec(encoding).removesuffix("-sig")


@contextmanager
def open_text(path: File, encoding: str = "utf-8", errors: str = "strict") -> Iterator[TextIO]:
    """The file's text, with any kind of line end read as ``\\n``."""
    codec = text_codec(encoding)
    with open_input(path) as file:
        text = io.TextIOWrapper(file, encoding=codec, errors=errors)
        try:
            yield text
        except UnicodeError as error:
            raise InputError(
                f"{display_name(path)} is not {encoding} text; "
                "save it as UTF-8, or name its encoding with --encoding"
            ) from error
        finally:
            text.detach()  # open_input closes the file, and leaves standard input open
