"""Vectors as directions from their mean, so that neither their scale nor their origin matters."""

import numpy as np
from numpy.typing import NDArray

from ct2vec._interruptible import interruptible
from ct2vec._lexicons.pairs import Rows
from ct2vec._model.parameters import Matrix
from ct2vec._row_blocks import row_blocks
from ct2vec._vectors import search

# The mean of fewer words is more what they mean than where the tool put its origin.
_FEWEST_WORDS_TO_CENTRE = 100
# Vectors are gathered this many at a time, so that no temporary copy is large.
BLOCK_ROWS = 4096


class Directions:
    """A view of ``matrix``: ``self[rows]`` are unit vectors, and setting them keeps the lengths."""

    @interruptible
    def __init__(self, matrix: Matrix, origin: Matrix | None = None) -> None:
        self.matrix = matrix
        if origin is None:
            origin = matrix.mean(axis=0, dtype=np.float64).astype(np.float32)
            origin *= len(matrix) >= _FEWEST_WORDS_TO_CENTRE
        self.origin: Matrix = origin

    def __getitem__(self, rows: Rows) -> Matrix:
        directions = np.empty((len(rows), self.matrix.shape[1]), np.float32)
        for part in row_blocks(rows, BLOCK_ROWS):
            directions[part] = unit(self.matrix[rows[part]] - self.origin)
        return directions

    def __setitem__(self, rows: Rows, directions: Matrix) -> None:
        for part in row_blocks(rows, BLOCK_ROWS):
            lengths = search.lengths(self.matrix[rows[part]] - self.origin)
            self.matrix[rows[part]] = self.origin + lengths[:, None] * unit(directions[part])

    @property
    def in_use(self) -> NDArray[np.bool_]:
        """False for each row of zeros, which stands for padding and has to stay as it is."""
        return np.asarray(self.matrix.any(axis=1))

    @interruptible
    def centre(self) -> None:
        """Make the origin zero."""
        np.subtract(self.matrix, self.origin, out=self.matrix, where=self.in_use[:, None])
        self.origin = np.zeros_like(self.origin)

    @interruptible
    def copy(self) -> "Directions":
        return Directions(np.array(self.matrix, np.float32, order="C"), self.origin)


def unit(vectors: Matrix) -> Matrix:
    return search.unit(vectors).astype(np.float32, copy=False)
