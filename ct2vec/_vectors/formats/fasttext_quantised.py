"""A matrix of fastText's ``.ftz``, whose rows are cut into pieces and coded by their centroids."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ct2vec._vectors.formats.fasttext_fields import CENTROIDS

Matrix = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class QuantisedMatrix:
    """Stands in for a matrix, and decodes only the rows that are asked for."""

    codes: NDArray[np.uint8]
    """For each row and each of its pieces."""
    centroids: Matrix
    """For each piece and each code. Zeros fill up those of a last piece that is narrower."""
    columns: int
    norm_codes: NDArray[np.uint8] | None = None
    norms: Matrix | None = None
    """For each code. A row is its centroids times its norm."""

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.codes), self.columns

    @property
    def nbytes(self) -> int:
        return self.codes.nbytes + self.centroids.nbytes

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: slice) -> Matrix:
        pieces, _, width = self.centroids.shape
        places = self.codes[rows] + np.arange(pieces) * CENTROIDS
        joined = self.centroids.reshape(-1, width).take(places, axis=0)
        matrix = joined.reshape(len(places), pieces * width)[:, : self.columns]
        if self.norms is None or self.norm_codes is None:
            return np.ascontiguousarray(matrix)
        with np.errstate(over="ignore", invalid="ignore"):
            return matrix * self.norms[self.norm_codes[rows], None]
