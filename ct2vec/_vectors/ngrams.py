"""A word's character n-grams, and the buckets that they fall into."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ct2vec._core.subwords import ngram_buckets
from ct2vec._corpus.vocabulary import LINE_END_WORD

MAX_NGRAM = 100
MAX_BUCKETS = 2**31 - 1


@dataclass(frozen=True)
class Ngrams:
    """fastText's rule: the pieces of ``<word>`` of ``min_n`` to ``max_n`` characters, hashed."""

    min_n: int
    max_n: int
    bucket: int
    encoding: str = "utf-8"
    """fastText hashes the bytes that it read, whatever their encoding."""

    def buckets_of(self, words: Sequence[str]) -> tuple[NDArray[np.int64], NDArray[np.uint32]]:
        """Where each word's buckets start, with the end, and the buckets. Repeats are kept."""
        return ngram_buckets(list(map(self._marked, words)), self.min_n, self.max_n, self.bucket)

    def _marked(self, word: str) -> bytes:
        if word == LINE_END_WORD:
            return b""
        try:
            return f"<{word}>".encode(self.encoding, "surrogateescape")
        except UnicodeEncodeError:  # no text in that encoding had this word, so any bytes will do
            return f"<{word}>".encode("utf-8", "surrogatepass")
