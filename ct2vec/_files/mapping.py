"""Maps an input into memory, from a temporary copy if it is compressed, remote or piped."""

import mmap
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from ct2vec._files.paths import File
from ct2vec._files.reading import is_plain_file
from ct2vec._row_blocks import BLOCK_BYTES


@contextmanager
def on_disk(path: File, head: bytes, file: BinaryIO) -> Iterator[str]:
    """The name of a plain file with the bytes of ``file``, from which ``head`` has been read."""
    if is_plain_file(path):
        yield os.fspath(path)
        return
    # A map outlives the copy's name, except on Windows, which cannot delete a mapped file.
    with tempfile.TemporaryDirectory(prefix="ct2vec-", ignore_cleanup_errors=True) as folder:
        with open(os.path.join(folder, "copy"), "wb") as copy:
            copy.write(head)
            shutil.copyfileobj(file, copy, BLOCK_BYTES)
        yield copy.name


def mapped_bytes(path: File, head: bytes, file: BinaryIO) -> mmap.mmap:
    """All the bytes of ``file``, read-only."""
    with on_disk(path, head, file) as name, open(name, "rb") as plain:
        return mmap.mmap(plain.fileno(), 0, access=mmap.ACCESS_READ)
