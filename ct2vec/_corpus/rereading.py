"""Presents an encoded corpus, or a rank's share of one, as a text that has just been counted."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ct2vec._core.text import ABSENT, LINE_END, Shape
from ct2vec._corpus.encoded import EncodedCorpus
from ct2vec._files.packed_words import are_integers
from ct2vec._row_blocks import row_blocks

# A sentence that goes on for this many more tokens is cut, or text8 would go to one rank.
_GIANT_SENTENCE = 1 << 18


class ListedWords:
    """Words that have been counted elsewhere, numbered from 1 as a tally's are."""

    def __init__(self, words: Sequence[Any], counts: NDArray[np.int64]) -> None:
        self._words, self.counts = words, np.concatenate([[0], counts]).astype(np.int64)
        self.shape, self.has_integers, self.source_sentences = Shape(), are_integers(words), 0

    def words(self, numbers: NDArray[np.int64]) -> list[Any]:
        return [self._words[number - 1] for number in numbers.tolist()]

    def find(self, words: Sequence[Any]) -> NDArray[np.uint32]:
        numbers = dict(zip(self._words, range(1, len(self.counts)), strict=True))
        return np.array([numbers.get(word, ABSENT) for word in words], np.uint32)

    def blocks(
        self, new_ids: NDArray[np.uint32]
    ) -> Iterator[tuple[NDArray[np.uint32], NDArray[np.uint32]]]:
        return iter(())


class EncodedShare(ListedWords):
    """The corpus sorts its words stably by count, so ties are still in the order of first use."""

    def __init__(self, corpus: EncodedCorpus, share: tuple[int, int]) -> None:
        rank, size = share
        start, stop = (_border(corpus.ids, len(corpus.ids) * r // size) for r in (rank, rank + 1))
        super().__init__(corpus.words, corpus.counts * (size == 1))
        self._ids = corpus.ids[start:stop]
        for ids in self._numbers():
            self.shape.add(ids)
            if size > 1:
                np.add.at(self.counts, ids, 1)
        self.counts[0] = 0
        self.source_sentences = self.shape.sentences

    def blocks(
        self, new_ids: NDArray[np.uint32]
    ) -> Iterator[tuple[NDArray[np.uint32], NDArray[np.uint32]]]:
        return ((ids, new_ids) for ids in self._numbers())

    def _numbers(self) -> Iterator[NDArray[np.uint32]]:
        for part in row_blocks(self._ids):
            yield self._ids[part] + np.uint32(1)  # which wraps the line end round to 0
        if len(self._ids) and self._ids[-1] != LINE_END:  # a share may end inside a sentence
            yield np.zeros(1, np.uint32)


def _border(ids: NDArray[np.uint32], place: int) -> int:
    """The start of the first sentence from ``place`` on, if that is near."""
    if not place:
        return 0
    ends = np.flatnonzero(ids[place - 1 : place + _GIANT_SENTENCE] == LINE_END)
    return place + (int(ends[0]) if len(ends) else 0)
