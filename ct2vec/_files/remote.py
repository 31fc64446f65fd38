"""Reads an address through smart_open. Whatever goes wrong on the way is one line."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, BinaryIO

from ct2vec._errors import InputError

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

# smart_open would wait for ever on a web server that has gone silent.
_SILENT_SECONDS = 120
_BUFFER_BYTES = 1 << 18


def open_remote(address: str) -> BinaryIO:
    """The bytes at ``address``, decompressed by its extension."""
    import smart_open

    is_web = address.lower().startswith(("http://", "https://"))
    options = {"timeout": _SILENT_SECONDS} if is_web else {}
    with _as_input_error(f"cannot read {address}"):
        file = smart_open.open(address, "rb", transport_params=options)
    return io.BufferedReader(_Download(address, file), _BUFFER_BYTES)


class _Download(io.RawIOBase):
    def __init__(self, address: str, file: BinaryIO) -> None:
        self._file, self._received = file, 0
        self._failed = f"the download of {address} failed"

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        room = memoryview(buffer).cast("B")
        with _as_input_error(self._failed):
            data = self._file.read(len(room))
        room[: len(data)] = data
        self._received += len(data)
        # urllib3 before version 2 takes a dropped connection for the end of the file.
        if not data and self._received < (length := getattr(self._file, "content_length", 0)):
            raise InputError(f"{self._failed}: got {self._received:,} of {length:,} bytes")
        return len(data)

    def close(self) -> None:
        super().close()
        with suppress(Exception):  # what was wanted has been read, or its failure is on its way
            self._file.close()


@contextmanager
def _as_input_error(start: str) -> Iterator[None]:
    # The library behind each kind of address has errors of its own, with no base in common.
    try:
        yield
    except (ImportError, EOFError, FileNotFoundError, MemoryError):
        raise  # these mean what they do for a local file
    except Exception as error:
        cause = " ".join(str(_first_cause(error)).split()) or type(error).__name__
        raise InputError(f"{start}: {cause}") from error


def _first_cause(error: BaseException) -> BaseException:
    """What the system said, which libraries wrap in layers of their own words."""
    while error.__cause__ or (error.args and isinstance(error.args[0], Exception)):
        error = error.__cause__ or error.args[0]
    return error
