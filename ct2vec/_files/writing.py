"""Writes a file whole or not at all, so that a failure leaves the old one as it was."""

import io
import os
import shutil
import stat
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO, cast

from ct2vec._errors import Error, OutputError
from ct2vec._files.paths import File, StrPath, display_name, is_remote, resolve_file
from ct2vec._files.reading import is_compressed, missing_library

# At four bytes each, these leave a draft's name under the usual limit of 255 bytes.
_DRAFT_CHARACTERS = 50


def check_writable(name: str) -> None:
    """Raise if no file can be written under this name."""
    if not name or "\0" in name:
        raise OutputError(f"cannot write {name!r}: that is not a file's name")
    try:
        _compressed(io.BytesIO(), name).close()
    except ImportError as error:
        raise OutputError(f"cannot write {name}: {missing_library(error)}") from error
    if is_standard_output(name) and sys.__stdout__ is None:
        raise OutputError("cannot write to standard output: it is closed")
    if is_stream(name):
        return
    if is_remote(name):
        raise OutputError(f"cannot write {name}: write a local file, then upload it")
    target = os.path.realpath(name)
    with _as_output_error(name), suppress(FileNotFoundError):
        os.stat(target)  # fails for a name that is too long, or a link that leads in a circle
    if os.path.isdir(target) or name.endswith(("/", os.sep)):
        raise OutputError(f"cannot write {name}: it is a folder; name a file in it")
    if os.path.exists(target) and not os.access(target, os.W_OK):
        raise OutputError(f"cannot write {name}: the file is read-only")
    folder = os.path.dirname(target)
    if not os.path.isdir(folder):
        raise OutputError(f"cannot write {name}: there is no folder {folder}; create it first")
    try:
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise OutputError(
            f"cannot write {name}: no file can be made in {folder} ({error.strerror}); "
            "choose another folder"
        ) from error


@contextmanager
def open_output(path: File, *, compress: bool = True) -> Iterator[BinaryIO]:
    """A binary file that takes the place of ``path`` once the block ends without an error.

    It is compressed by its extension, unless ``compress`` is false. A symbolic link is followed.
    ``-`` is standard output, which is written directly, as pipes, devices and open files are.
    """
    name = resolve_file(path)
    if not isinstance(name, str):
        with _as_output_error(display_name(name)):
            yield name
            if hasattr(name, "flush"):
                name.flush()
        return
    check_writable(name)
    with (
        _as_output_error(name),
        _destination(name) as descriptor,
        # A compressor closes the file beneath it, and the descriptor has to outlive that.
        open(descriptor, "wb", closefd=False) as file,
        _compressed(file, name) if compress else file as wrapped,
    ):
        yield wrapped


@contextmanager
def append_to(path: File) -> Iterator[BinaryIO]:
    """``open_output``, but adding to what is there. Compressed pieces may follow in a row."""
    if isinstance(name := resolve_file(path), str) and os.path.isfile(name) and not is_stream(name):
        with _as_output_error(name), open(name, "ab") as file, _compressed(file, name) as wrapped:
            yield wrapped
    else:
        with open_output(name) as wrapped:
            yield wrapped


def _compressed(file: BinaryIO, name: str) -> BinaryIO:
    if not is_compressed(name):
        return file
    from smart_open.compression import compression_wrapper

    return cast(BinaryIO, compression_wrapper(file, "wb", filename=name))


def is_standard_output(path: StrPath) -> bool:
    return os.fspath(path) in ("-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1")


def is_stream(path: StrPath) -> bool:
    """Whether ``path`` is a pipe or a device, which is written directly and cannot be replaced."""
    if is_standard_output(path):
        return True
    try:
        mode = os.stat(path).st_mode
    except (OSError, ValueError):
        return False
    return not (stat.S_ISREG(mode) or stat.S_ISDIR(mode))


@contextmanager
def _as_output_error(name: str) -> Iterator[None]:
    try:
        yield
    except (Error, BrokenPipeError):
        raise
    except OSError as error:
        raise OutputError(f"cannot write {name}: {error.strerror or error}") from error


@contextmanager
def _destination(name: str) -> Iterator[int]:
    if is_standard_output(name):
        if sys.stdout is not None:
            sys.stdout.flush()
        yield 1
    elif is_stream(name):
        with open(name, "wb") as stream:
            yield stream.fileno()
    else:
        with _replacement(os.path.realpath(name)) as descriptor:
            yield descriptor


@contextmanager
def _replacement(target: str) -> Iterator[int]:
    # The draft's name is fixed, so the one that a kill leaves is reused rather than piling up.
    folder, base = os.path.split(target)
    if len(base) > _DRAFT_CHARACTERS:
        base = f"{base[:_DRAFT_CHARACTERS]}{zlib.crc32(os.fsencode(base)):08x}"
    draft = os.path.join(folder, f".{base}.partial")
    flags = os.O_WRONLY | os.O_CREAT | getattr(os, "O_BINARY", 0) | getattr(os, "O_NOFOLLOW", 0)
    with open(os.open(draft, flags, 0o666), "wb") as file:
        _claim(file.fileno(), draft, target)
        try:
            file.truncate()
            with suppress(OSError):  # there may be no old file, or no modes on this file system
                shutil.copymode(target, draft)
            yield file.fileno()
            os.fsync(file.fileno())
            if sys.platform == "win32":
                file.close()  # Windows cannot rename an open file
            os.replace(draft, target)
        except BaseException:
            with suppress(OSError):
                os.unlink(draft)
            raise


def _claim(descriptor: int, draft: str, target: str) -> None:
    """Refuse to share a draft with another writer, which would mix the two files."""
    if sys.platform == "win32":
        return
    import fcntl

    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        ours = os.path.samestat(os.fstat(descriptor), os.stat(draft))
    except (BlockingIOError, FileNotFoundError):
        ours = False
    except OSError:  # some cluster file systems have no locks
        ours = True
    if not ours:
        raise OutputError(f"cannot write {target}: another process is writing it")
