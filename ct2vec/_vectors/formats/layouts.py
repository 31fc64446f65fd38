"""The layouts that a file of vectors can have, and what reading one gives."""

import os
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ct2vec._corpus.tokenizers import SPACES, Tokenizer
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
    """Distinct keys and their rows. Only the native layout has integers, counts or attributes."""

    words: list[Any]
    vectors: Matrix
    layout: Layout
    counts: NDArray[np.int64] | None = None
    attributes: dict[str, NDArray[Any]] = field(default_factory=dict)
    tokenizer: Tokenizer = SPACES

    def select(self, rows: slice | list[int]) -> "VectorFile":
        """Only these rows."""
        return VectorFile(
            self.words[rows] if isinstance(rows, slice) else [self.words[row] for row in rows],
            self.vectors[rows],
            self.layout,
            None if self.counts is None else self.counts[rows],
            {attr: values[rows] for attr, values in self.attributes.items()},
            self.tokenizer,
        )


def layout_for(path: StrPath) -> Layout | None:
    """The layout that the name of an output suggests, if it suggests one."""
    stem, extension = os.path.splitext(os.fspath(path).lower())
    if extension in _COMPRESSED:
        extension = os.path.splitext(stem)[1]
    return _EXTENSIONS.get(extension)
