"""The part of a table that gives a vector to a word that it does not list."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ct2vec._core.subwords import add_rows
from ct2vec._row_blocks import row_blocks
from ct2vec._vectors.ngrams import Ngrams
from ct2vec._vectors.search import Floats

Matrix = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class Subwords:
    """A word's vector is the mean of its n-grams' vectors.

    An n-gram's vector is the row of its bucket less ``offset``, or zeros if the bucket has no row.
    """

    ngrams: Ngrams
    buckets: NDArray[np.uint32] | None
    """The bucket of each row, ascending. None if every bucket has a row."""
    matrix: Matrix
    """Only read. It may be mapped, unaligned or a view of wider rows."""
    offset: Matrix | None = None

    def covers(self, word: str) -> bool:
        """Whether an n-gram of ``word`` has a row."""
        return bool(len(self._rows_of([word])[2]))

    def vectors(self, words: Sequence[str]) -> Matrix:
        sums, counts = self.sums(words)
        sums /= np.maximum(counts, 1)
        return sums

    def sums(self, words: Sequence[str]) -> tuple[Matrix, Matrix]:
        """For each word, the sum of its n-grams' vectors, and in a column their number."""
        counts, starts, rows = self._rows_of(words)
        sums = np.zeros((len(words), self.matrix.shape[1]), np.float32)
        add_rows(self.matrix.view(np.uint8), starts, rows, sums)
        if self.offset is not None:
            sums -= np.diff(starts)[:, None].astype(np.float32) * self.offset
        return sums, counts[:, None].astype(np.float32)

    def of_buckets(self, buckets: NDArray[np.uint32]) -> Matrix:
        """The vectors of these buckets, with or without rows."""
        has_row, rows = self._find(buckets)
        vectors = np.zeros((len(buckets), self.matrix.shape[1]), np.float32)
        vectors[has_row] = self._less_offset(self.matrix[rows])
        return vectors

    def buckets_in_use(self) -> NDArray[np.uint32]:
        """Those with a row. Where all have one, as in a fastText file, zeros stand for none."""
        if self.buckets is not None:
            return self.buckets
        in_use = [self.matrix[part].any(axis=1) for part in row_blocks(self.matrix)]
        return np.flatnonzero(np.concatenate(in_use)).astype(np.uint32)

    def transformed(self, linear: Floats, shift: Floats | None = None) -> Self:
        """With each row's vector ``v`` replaced by ``v @ linear + shift``."""
        linear = linear.astype(np.float32)
        matrix = np.empty((len(self.matrix), linear.shape[1]), np.float32)
        with np.errstate(invalid="ignore", over="ignore"):
            for rows in row_blocks(matrix):
                matrix[rows] = np.array(self._less_offset(self.matrix[rows])) @ linear
        offset = None if shift is None else -shift.astype(np.float32)
        return replace(self, matrix=matrix, offset=offset)

    def copy(self) -> Self:
        """The same, in memory of its own."""
        buckets = None if self.buckets is None else np.array(self.buckets)
        offset = None if self.offset is None else np.array(self.offset)
        return replace(self, buckets=buckets, matrix=np.array(self.matrix), offset=offset)

    def _less_offset(self, rows: Matrix) -> Matrix:
        return rows if self.offset is None else rows - self.offset

    def _rows_of(
        self, words: Sequence[str]
    ) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.uint32]]:
        """Each word's number of n-grams, where its rows start, with the end, and the rows."""
        starts, found = self.ngrams.buckets_of(words)
        has_row, rows = self._find(found)
        before = np.zeros(len(found) + 1, np.int64)
        np.cumsum(has_row, out=before[1:])
        return starts[1:] - starts[:-1], before[starts], rows

    def _find(self, buckets: NDArray[np.uint32]) -> tuple[NDArray[np.bool_], NDArray[np.uint32]]:
        """Which of ``buckets`` have a row, and those rows."""
        if self.buckets is None:
            return np.ones(len(buckets), bool), buckets
        rows = np.searchsorted(self.buckets, buckets)
        has_row = rows < len(self.buckets)
        has_row[has_row] = self.buckets[rows[has_row]] == buckets[has_row]
        return has_row, rows[has_row].astype(np.uint32)


@dataclass(frozen=True, eq=False)
class InputRows:
    """The words' own rows, which train. With the n-grams' rows they average to the word vectors."""

    words: list[str]
    own: Matrix
    vectors: Floats
    """The averages when they were last worked out, which show what a program has changed since."""
    center: Matrix | None = None
    """What is taken off each average."""
