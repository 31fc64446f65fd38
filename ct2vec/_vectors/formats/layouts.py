"""The layouts that a file of vectors can have, and what reading one gives."""

import os
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ct2vec._corpus.tokenizers import SPACES, Tokenizer
from ct2vec._files import StrPath
from ct2vec._vectors.composed_rows import ComposedRows
from ct2vec._vectors.subwords import Subwords

Layout = Literal["text", "binary", "glove", "native", "fasttext"]
Matrix = NDArray[np.float32]

_EXTENSIONS: dict[str, Layout] = {
    ".txt": "text",
    ".vec": "text",
    ".bin": "binary",
    ".ctv": "native",
    ".ct2vec": "native",
}
_COMPRESSED = (".gz", ".bz2", ".xz", ".zst", ".lz4")


@dataclass
class VectorFile:
    """Distinct keys and their rows. Only the native layout has integers or attributes."""

    words: list[Any]
    rows: Matrix | ComposedRows
    layout: Layout
    counts: NDArray[np.int64] | None = None
    attributes: dict[str, NDArray[Any]] = field(default_factory=dict)
    tokenizer: Tokenizer = SPACES
    subwords: Subwords | None = None
    locks: NDArray[np.float32] | None = None
    """``vectors_lockf``, unless every word trains freely."""
    is_for_texts: bool = False
    """Whether they were trained for ``embed``, which then scales its results to length 1."""
    source: object = None
    """The opened file, which may hold more than vectors."""

    @property
    def vectors(self) -> Matrix:
        """The rows as a matrix."""
        if isinstance(self.rows, ComposedRows):
            self.rows = self.rows[:]
        return self.rows

    def select(self, rows: slice | list[int]) -> "VectorFile":
        """Only these rows."""
        locks = self.locks
        return VectorFile(
            self.words[rows] if isinstance(rows, slice) else [self.words[row] for row in rows],
            self.rows[rows],
            self.layout,
            None if self.counts is None else self.counts[rows],
            {attr: values[rows] for attr, values in self.attributes.items()},
            self.tokenizer,
            self.subwords,
            locks[rows] if locks is not None and len(locks) == len(self.rows) else locks,
            self.is_for_texts,
        )

    def in_memory(self) -> "VectorFile":
        """A copy of whatever is mapped, so that it can be changed and the file can be too."""
        subwords = self.subwords and self.subwords.copy()
        return VectorFile(
            self.words,
            self.rows.over(subwords)
            if isinstance(self.rows, ComposedRows) and subwords
            else _owned(self.vectors),
            self.layout,
            None if self.counts is None else _owned(self.counts),
            {attr: _owned(values) for attr, values in self.attributes.items()},
            self.tokenizer,
            subwords,
            self.locks,
            self.is_for_texts,
        )


def _owned(array: NDArray[Any]) -> NDArray[Any]:
    return np.require(array, requirements=("C", "W"))


def layout_for(path: StrPath) -> Layout | None:
    """The layout that the name of an output suggests, if it suggests one."""
    stem, extension = os.path.splitext(os.fspath(path).lower())
    if extension in _COMPRESSED:
        extension = os.path.splitext(stem)[1]
    return _EXTENSIONS.get(extension)
