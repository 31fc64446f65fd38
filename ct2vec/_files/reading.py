"""Opens a plain, compressed or remote file, and turns its failures into InputError."""

import codecs
import io
import lzma
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, TextIO

from ct2vec._errors import Error, InputError, SettingsError

StrPath = str | os.PathLike[str]

# smart_open passes these through, and importing it takes as long as counting five million words.
PLAIN_SUFFIXES = ("", ".txt", ".bin", ".vec")


def has_plain_suffix(path: StrPath) -> bool:
    """True if the name is surely not a compressed file's. False leaves it to smart_open."""
    return os.path.splitext(path)[1] in PLAIN_SUFFIXES


def display_name(path: StrPath) -> str:
    """What a message calls the input."""
    name = os.fspath(path)
    return "standard input" if name == "-" else name


@contextmanager
def open_input(path: StrPath) -> Iterator[BinaryIO]:
    """The file's bytes, decompressed by its extension. ``-`` is standard input."""
    name = display_name(path)
    try:
        if os.fspath(path) == "-":
            yield sys.stdin.buffer
            return
        try:
            opened = _opened(os.fspath(path))
        except (ImportError, NotImplementedError) as error:
            raise InputError(f"cannot read {name}: {error}") from error
        with opened as file:
            yield file
    except (Error, BrokenPipeError):
        raise
    except EOFError as error:
        raise InputError(
            f"{name} ends early: the file is cut; copy or download it again"
        ) from error
    except (OSError, lzma.LZMAError, zlib.error) as error:
        raise InputError(f"cannot read {name}: {getattr(error, 'strerror', 0) or error}") from error


def _opened(name: str) -> BinaryIO:
    if has_plain_suffix(name) and os.path.exists(name):
        return open(name, "rb")
    import smart_open

    file: BinaryIO = smart_open.open(name, "rb")
    return file


def text_codec(encoding: str) -> str:
    """The codec that reads ``encoding``. For UTF-8 it is the one that drops a byte-order mark."""
    try:
        "".encode(encoding)  # unlike a look-up, this also refuses codecs such as base64
    except LookupError:
        raise SettingsError(
            f"unknown encoding {encoding!r}; use a name such as utf-8, utf-16 or cp1252"
        ) from None
    name = codecs.lookup(encoding).name
    return "utf-8-sig" if name == "utf-8" else name


@contextmanager
def open_text(path: StrPath, encoding: str = "utf-8", errors: str = "strict") -> Iterator[TextIO]:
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
