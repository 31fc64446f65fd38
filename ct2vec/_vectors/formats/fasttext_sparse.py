"""The input matrix of a classifier that has just been trained, whose unused buckets are zeros."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ct2vec._vectors.formats.fasttext_quantised import Matrix


@dataclass(frozen=True, eq=False)
class SparseMatrix:
    """Stands in for a matrix with a row for each word and each bucket."""

    rows: Matrix
    """Those of the words, those of ``buckets``, and one of zeros for all the other buckets."""
    buckets: NDArray[np.uint32]
    bucket_count: int

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), self.rows.shape[1]

    def __len__(self) -> int:
        return len(self.rows) - 1 - len(self.buckets) + self.bucket_count

    def __getitem__(self, rows: slice | NDArray[np.intp]) -> Matrix:
        return self.rows.take(self.places[rows], axis=0)

    @cached_property
    def places(self) -> NDArray[np.uint32]:
        """Where in ``rows`` each row is."""
        words, zeros = len(self) - self.bucket_count, len(self.rows) - 1
        places = np.full(len(self), zeros, np.uint32)
        places[:words] = np.arange(words)
        places[words:][self.buckets] = np.arange(words, zeros)
        return places
