"""The word vectors of a fastText file, which holds only what they are the means of."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from ct2vec._core.subwords import add_rows
from ct2vec._machine.cores import usable_cores
from ct2vec._row_blocks import BLOCK_BYTES, row_blocks
from ct2vec._vectors import search
from ct2vec._vectors.search import Floats
from ct2vec._vectors.subwords import Matrix, Subwords


class ComposedRows:
    """Stands in for a matrix, and works out only the rows that are asked for.

    A row is the mean of the word's own row and its n-grams' vectors.
    """

    dtype = np.dtype(np.float32)

    def __init__(self, words: Sequence[str], own: Matrix, subwords: Subwords) -> None:
        self._words, self._own, self._subwords = tuple(words), own, subwords
        self.shape = own.shape
        self._searched = 0

    def over(self, subwords: Subwords) -> "ComposedRows":
        """The same rows, from ``subwords`` and a copy of the words' own rows."""
        return ComposedRows(self._words, np.array(self._own), subwords)

    def __len__(self) -> int:
        return len(self._words)

    def __getitem__(self, rows: int | slice | Sequence[int] | NDArray[np.intp]) -> Matrix:
        if isinstance(rows, int | np.integer):
            return np.asarray(self._composed(np.array([rows]))[0])
        chosen = self._numbers(rows)
        matrix = np.empty((len(chosen), self.shape[1]), np.float32)
        self._fill(matrix, chosen, lambda block: block)
        return matrix

    @property
    def is_worth_keeping(self) -> bool:
        """Whether searches have by now done all the work of making the whole matrix.

        So one search takes no memory, and many take at most one pass more than they had to.
        """
        return self._searched >= len(self)

    def cosines(self, query: Floats, rows: slice) -> Floats:
        """The cosine of each of ``rows`` with a unit vector."""
        chosen = self._numbers(rows)
        self._searched += len(chosen)
        scores = np.empty(len(chosen), np.float32)
        self._fill(
            scores, chosen, lambda block: search.cosines(block, search.lengths(block), query)
        )
        return scores

    def _numbers(self, rows: slice | Sequence[int] | NDArray[np.intp]) -> NDArray[np.intp]:
        if isinstance(rows, slice):
            return np.arange(*rows.indices(len(self)))
        return np.asarray(rows, np.intp)

    def _fill(
        self, out: Floats, rows: NDArray[np.intp], finish: Callable[[Matrix], Floats]
    ) -> None:
        def fill(part: slice) -> None:
            out[part] = finish(self._composed(rows[part]))

        parts = list(row_blocks(rows, BLOCK_BYTES // (4 * self.shape[1]) + 1))
        if len(parts) <= 1:
            fill(slice(None))
            return
        with ThreadPoolExecutor(usable_cores(), "ct2vec-compose") as pool:
            list(pool.map(fill, parts))

    def _composed(self, rows: NDArray[np.intp]) -> Matrix:
        sums, counts = self._subwords.sums([self._words[row] for row in rows.tolist()])
        # NumPy is slow to gather rows that are not aligned.
        starts = np.arange(len(rows) + 1, dtype=np.int64)
        add_rows(self._own.view(np.uint8), starts, rows.astype(np.uint32), sums)
        sums /= counts + 1
        return sums
