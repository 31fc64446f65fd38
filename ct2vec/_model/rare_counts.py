"""Counts the words that are too rare for a vector, so that several texts together can admit them.

A word is kept only as a hash. That takes little room, and keeps a text's rare words, which are
often names and addresses, out of a model that is passed on.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ct2vec._corpus.vocabulary import Vocabulary, most_frequent

MOST_RARE_WORDS = 1_000_000


@dataclass(frozen=True, eq=False)
class RareCounts:
    hashes: NDArray[np.uint64] = field(default_factory=lambda: np.zeros(0, np.uint64))
    """By falling count. Of equal counts, the latest text's come first."""
    counts: NDArray[np.int64] = field(default_factory=lambda: np.zeros(0, np.int64))

    def admit(
        self, seen: Vocabulary, known: Sequence[Any], min_count: int, max_words: int | None
    ) -> tuple[Vocabulary, NDArray[np.int64], Self]:
        """Choose among the words of a new text, by their uses in it and before it.

        Returns:
            Those words with their counts in the text, their earlier counts, and what is left over.
        """
        hashes = _hashes(seen.words)
        _, ours, theirs = np.intersect1d(self.hashes, hashes, return_indices=True)
        earlier = np.zeros(len(seen), np.int64)
        earlier[theirs] = self.counts[ours]
        admitted = most_frequent(seen.counts + earlier, min_count, max_words)
        listed = set(known)
        is_left = np.array([word not in listed for word in seen.words], bool)
        is_left[admitted] = False
        counts = np.concatenate([(seen.counts + earlier)[is_left], np.delete(self.counts, ours)])
        hashes = np.concatenate([hashes[is_left], np.delete(self.hashes, ours)])
        kept = most_frequent(counts, 1, MOST_RARE_WORDS)
        words = Vocabulary([seen.words[row] for row in admitted.tolist()], seen.counts[admitted])
        return words, earlier[admitted], type(self)(hashes[kept], counts[kept])


def _hashes(words: Sequence[Any]) -> NDArray[np.uint64]:
    spellings = (str(word).encode("utf-8", "surrogatepass") for word in words)
    return np.frombuffer(
        b"".join([blake2b(each, digest_size=8).digest() for each in spellings]), "<u8"
    )
