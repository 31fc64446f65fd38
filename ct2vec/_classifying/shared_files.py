"""A mapped file that a pickle names instead of holding it, for another process to map too."""

import os
import zlib
from typing import NamedTuple, Self

from ct2vec._errors import InputError, MissingFileError
from ct2vec._files import File, is_plain_file
from ct2vec._files.paths import anchored

_CHECKED_BYTES = 1 << 16
_ADVICE = "put that file back, or pickle a model that was loaded without mmap=True"


class SharedFile(NamedTuple):
    path: str
    size: int
    checksum: int
    """Of its two ends, which hold the settings and the output rows. Any training changes those."""

    @classmethod
    def of(cls, path: File) -> Self | None:
        """None if what was mapped is a temporary copy."""
        if not is_plain_file(path):
            return None
        with open(path, "rb") as file:
            start = file.read(_CHECKED_BYTES)
            size = file.seek(-len(start), os.SEEK_END) + len(start)
            return cls(anchored(os.fspath(path)), size, zlib.crc32(start + file.read()))

    def stamp(self) -> tuple[int, int, int]:
        """What changes whenever the file does."""
        try:
            status = os.stat(self.path)
        except OSError as error:
            cause = f"a pickle names the model {self.path} ({error.strerror})"
            raise MissingFileError(f"{cause}; {_ADVICE}") from None
        return status.st_ino, status.st_size, status.st_mtime_ns

    def checked_path(self) -> str:
        self.stamp()
        if self.of(self.path) != self:
            raise InputError(f"the model {self.path} has changed since it was pickled; {_ADVICE}")
        return self.path
