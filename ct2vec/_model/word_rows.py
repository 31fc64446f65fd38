"""The rows of an input matrix that make up each word: its own, and those of its n-grams."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ct2vec._model.settings import Settings
from ct2vec._vectors.ngrams import Ngrams


def ngrams_of(settings: Settings) -> Ngrams | None:
    """None if the settings have no subwords."""
    if not settings.max_n or not settings.bucket:
        return None
    return Ngrams(settings.min_n, settings.max_n, settings.bucket)


@dataclass(frozen=True, eq=False)
class WordRows:
    """A word's vector is the mean of ``rows[starts[word]:starts[word + 1]]``, which ascend.

    The matrix has a row for each word, and then one for each of ``buckets``. Those ascend, and are
    only the buckets that some word uses.
    """

    ngrams: Ngrams
    buckets: NDArray[np.uint32]
    starts: NDArray[np.int64]
    rows: NDArray[np.uint32]

    @classmethod
    def of(
        cls, words: Sequence[str], ngrams: Ngrams, kept: NDArray[np.uint32] | None = None
    ) -> Self:
        """The buckets ``kept`` get rows too, whether or not ``words`` use them."""
        starts, found = ngrams.buckets_of(words)
        buckets = np.unique(found if kept is None else np.concatenate([found, kept]))
        owners = np.repeat(np.arange(len(words), dtype=np.int64), np.diff(starts))
        ngram_rows = len(words) + np.searchsorted(buckets, found)
        ngram_rows = np.sort(owners << 32 | ngram_rows).astype(np.uint32)
        own = np.arange(len(words) + 1)
        return cls(ngrams, buckets, starts + own, np.insert(ngram_rows, starts[:-1], own[:-1]))

    @property
    def lengths(self) -> NDArray[np.int64]:
        return np.diff(self.starts)

    def row_uses(self, word_uses: NDArray[np.float64]) -> NDArray[np.float64]:
        """For each row, the total uses of the words that it is in."""
        row_count = len(word_uses) + len(self.buckets)
        return np.asarray(
            np.bincount(self.rows, np.repeat(word_uses, self.lengths), row_count), np.float64
        )

    def means(
        self, matrix: NDArray[np.float32], words: NDArray[np.intp] | slice
    ) -> NDArray[np.float32]:
        """The vectors of ``words``, as wide as the rows of ``matrix``."""
        from scipy.sparse import csr_array

        starts, stops = self.starts[:-1][words], self.starts[1:][words]
        lengths = stops - starts
        ends = np.concatenate([[0], np.cumsum(lengths)])
        rows = self.rows[np.repeat(starts - ends[:-1], lengths) + np.arange(ends[-1])]
        chosen = csr_array((np.ones(len(rows), np.float32), rows, ends), (len(starts), len(matrix)))
        sums: NDArray[np.float32] = chosen @ matrix
        sums /= lengths[:, None].astype(np.float32)
        return sums
