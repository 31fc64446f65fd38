"""A word's character n-grams, and the rows that hold their vectors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ct2vec._core.subwords import ngram_buckets
from ct2vec._corpus.vocabulary import LINE_END_WORD


@dataclass(frozen=True)
class Ngrams:
    """fastText's rule: the pieces of ``<word>`` of ``min_n`` to ``max_n`` characters, hashed."""

    min_n: int
    max_n: int
    bucket: int

    def buckets_of(self, words: Sequence[str]) -> tuple[NDArray[np.int64], NDArray[np.uint32]]:
        """Where each word's buckets start, with the end, and the buckets. Repeats are kept."""
        marked = [
            b"" if word == LINE_END_WORD else f"<{word}>".encode(errors="surrogateescape")
            for word in words
        ]
        return ngram_buckets(marked, self.min_n, self.max_n, self.bucket)
