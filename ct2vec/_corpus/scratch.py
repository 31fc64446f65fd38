"""The file of token ids. It has no name, so even a killed process leaves nothing behind."""

import mmap
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import numpy as np
from numpy.typing import NDArray

from ct2vec._errors import OutputError
from ct2vec._files import StrPath

ID_BYTES = 4
# A text of up to so many bytes of ids needs no file, unless a folder was chosen for it.
_IN_MEMORY = 1 << 18


class Scratch:
    """Ids are read and written by copying: a write through a map to a full disk is a crash."""

    def __init__(self, folder: StrPath | None) -> None:
        self._folder = tempfile.gettempdir() if folder is None else os.fspath(folder)
        self._length = 0
        with self._as_output_error():
            self._file = tempfile.SpooledTemporaryFile(  # noqa: SIM115
                _IN_MEMORY, dir=self._folder, prefix="ct2vec-"
            )
            if folder is not None:
                self._file.rollover()

    def append(self, ids: NDArray[np.uint32]) -> None:
        self.write(self._length, ids)
        self._length += len(ids)

    def write(self, start: int, ids: NDArray[np.uint32]) -> None:
        with self._as_output_error():
            self._file.seek(start * ID_BYTES)
            self._file.write(ids.data)
            self._file.flush()

    def read(self, start: int, count: int) -> NDArray[np.uint32]:
        ids = np.empty(count, np.uint32)
        self._file.seek(start * ID_BYTES)
        if self._file.readinto(ids.data) != ids.nbytes:
            raise OutputError(f"the scratch file in {self._folder} was cut short; run again")
        return ids

    def start_over(self) -> None:
        """Append from the start again. Old ids can still be read until they are overwritten."""
        self._length = 0

    def mapped(self) -> mmap.mmap | bytes:
        """What was appended: a map, which outlives ``close``, or a copy if it is small."""
        if self._length * ID_BYTES <= _IN_MEMORY:
            return self.read(0, self._length).tobytes()
        with self._as_output_error():
            self._file.truncate(self._length * ID_BYTES)
            return mmap.mmap(self._file.fileno(), 0, access=mmap.ACCESS_READ)

    def close(self) -> None:
        with suppress(OSError):  # closing repeats a failed write, which was reported then
            self._file.close()

    @contextmanager
    def _as_output_error(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise OutputError(
                f"cannot keep a scratch file in {self._folder}: {error.strerror or error}; it "
                f"takes {ID_BYTES} bytes a token, so choose a scratch folder that has the room"
            ) from error
