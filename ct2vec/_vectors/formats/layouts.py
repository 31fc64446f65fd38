"""The layouts that a file of vectors can have, and what reading one gives."""

import os
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ct2vec._files import StrPath

Layout = Literal["text", "binary", "glove", "native"]
Matrix = NDArray[np.float32]

_EXTENSIONS: dict[str, Layout] = {
    ".txt": "text",
    ".vec": "text",
    ".bin": "binary",
    ".ctv": "native",
}
_COMPRESSED = (".gz", ".bz2", ".xz", ".zst", ".lz4")


@dataclass
class VectorFile:
    """Distinct words and a row for each. Only the native layout holds counts."""

    words: list[str]
    vectors: Matrix
    layout: Layout
    counts: NDArray[np.int64] | None = None


def layout_for(path: StrPath) -> Layout | None:
    """The layout that the name of an output suggests, if it suggests one."""
    stem, extension = os.path.splitext(os.fspath(path).lower())
    if extension in _COMPRESSED:
        extension = os.path.splitext(stem)[1]
    return _EXTENSIONS.get(extension)
