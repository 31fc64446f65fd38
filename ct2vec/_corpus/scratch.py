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


class Scratch:
    """Ids are read and written by copying: a write through a map to a full disk is a crash."""

    def __init__(self, folder: StrPath | None) -> None:
        self._folder = tempfile.gettempdir() if folder is None else os.fspath(folder)
        self._length = 0
        with self._as_output_error():
            self._file = tempfile.TemporaryFile(dir=self._folder, prefix="ct2vec-")  # noqa: SIM115

    def append(self, ids: NDArray[np.uint32]) -> None:
        with self._as_output_error():
            self._file.seek(self._length * ID_BYTES)
            self._file.write(ids.data)
            self._file.flush()
        self._length += len(ids)

    def read(self, start: int, count: int) -> NDArray[np.uint32]:
        ids = np.empty(count, np.uint32)
        self._file.seek(start * ID_BYTES)
        if self._file.readinto(ids.data) != ids.nbytes:
            raise OutputError(f"the scratch file in {self._folder} was cut short; run again")
        return ids

    def start_over(self) -> None:
        """Append from the start again. Old ids can still be read until they are overwritten."""
        self._length = 0

    def mapped(self) -> mmap.mmap | None:
        """What was appended, or None if nothing was. The map outlives ``close``."""
        with self._as_output_error():
            self._file.truncate(self._length * ID_BYTES)
            if self._length == 0:
                return None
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
