"""A counted text, from which a vocabulary is chosen and a token stream is made."""

from collections.abc import Iterator, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ct2vec._core.text import ABSENT, LINE_END, renumber
from ct2vec._corpus.counting import Tally
from ct2vec._corpus.rereading import ListedWords
from ct2vec._corpus.scratch import Scratch
from ct2vec._corpus.stream import TokenStream
from ct2vec._corpus.tokenizers import SPACES, Tokenizer
from ct2vec._corpus.vocabulary import Vocabulary, most_frequent
from ct2vec._files.packed_words import are_integers, spells_integer
from ct2vec._row_blocks import row_blocks

Ids = NDArray[np.uint32]
# A text as numbers. Number 0 is the line end, and the words follow as they were first met.
Counted = Tally | ListedWords


class Scan:
    """A counted text. ``encode``, or leaving the ``with`` block, frees all but these figures.

    ``token_count`` counts every word, and ``line_count`` the lines that have one.
    ``source_sentences`` counts the lists or lines as the source gave them, empty ones too, and
    ``longest_sentence`` is in words. ``has_integers`` says that the words are integer ids, and
    ``may_be_raw`` that the text was split at spaces by default.
    """

    def __init__(
        self,
        counted: Counted,
        scratch: Scratch,
        tokenizer: Tokenizer = SPACES,
        *,
        may_be_raw: bool = False,
    ) -> None:
        """The stream is written to ``scratch``, which may be where ``counted`` keeps its blocks."""
        self.token_count = int(counted.counts.sum())
        self.line_count = counted.shape.sentences
        self.source_sentences = counted.source_sentences
        self.longest_sentence = counted.shape.longest
        self.has_integers = counted.has_integers
        self.tokenizer, self.may_be_raw = tokenizer, may_be_raw
        self._open: Counted | None = counted
        self._scratch = scratch

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._open = None
        self._scratch.close()

    def match_keys(self, keys: Sequence[Any]) -> None:
        """If one side has integers and the other only digits, take on the kind of ``keys``."""
        if not keys or not self.token_count or self.has_integers == are_integers(keys):
            return
        if all(map(spells_integer, keys if self.has_integers else self.first_seen().words)):
            self.has_integers, self.may_be_raw = not self.has_integers, False

    def vocabulary(self, min_count: int, max_words: int | None = None) -> Vocabulary:
        """The words used at least ``min_count`` times, by descending count, then as first seen."""
        kept = most_frequent(self._counted.counts, max(min_count, 1), max_words)
        return self._vocabulary_of(kept)

    def first_seen(self) -> Vocabulary:
        """Every word, in the order of first use: the form that ``merge_vocabularies`` takes."""
        return self._vocabulary_of(np.arange(1, len(self._counted.counts), dtype=np.int64))

    def _vocabulary_of(self, numbers: NDArray[np.int64]) -> Vocabulary:
        words = self._respelled(self._counted.words(numbers), self.has_integers)
        return Vocabulary(words, self._counted.counts[numbers])

    def _respelled(self, words: Any, as_integers: bool) -> Any:
        is_alike = self.has_integers == self._counted.has_integers
        return words if is_alike else list(map(int if as_integers else str, words))

    def encode(self, words: Sequence[Any], shuffle_over: int | None = None) -> TokenStream:
        """The text as indices into ``words``. The stream stays valid once the scan is closed.

        ``</s>`` and a word's later repeats in ``words`` get a count of 0 and never occur. Each
        sentence of more than ``shuffle_over`` words is put in a random order, always the same one.
        """
        new_ids = self._new_ids(words)
        counts = self._counts_of(new_ids, len(words))
        try:
            # No block grows, so writing never overtakes reading.
            self._scratch.start_over()
            in_sentence = False
            for ids, own_new_ids in self._counted.blocks(new_ids):
                if kept := renumber(ids, own_new_ids, in_sentence):
                    self._scratch.append(ids[:kept])
                    in_sentence = bool(ids[kept - 1] != LINE_END)
            if shuffle_over is not None and self.longest_sentence > shuffle_over:
                _shuffle_long_sentences(self._scratch, shuffle_over)
            return TokenStream(self._scratch.mapped(), counts)
        finally:
            self.close()

    def replay(self, words: Sequence[Any]) -> Iterator[Ids]:
        """The text in blocks of indices into ``words``, with every LINE_END and ABSENT left in."""
        for ids, own_new_ids in self._counted.blocks(self._new_ids(words)):
            yield own_new_ids[ids]

    def _counts_of(self, new_ids: Ids, size: int) -> NDArray[np.int64]:
        used, counts = new_ids < ABSENT, np.zeros(size, np.int64)
        counts[new_ids[used]] = self._counted.counts[used]
        return counts

    def _new_ids(self, words: Sequence[Any]) -> Ids:
        found = self._counted.find(self._respelled(words, self._counted.has_integers))
        indices = np.flatnonzero(found != ABSENT)
        new_ids = np.full(len(self._counted.counts), ABSENT, np.uint32)
        np.minimum.at(new_ids, found[indices], indices.astype(np.uint32))
        new_ids[0] = LINE_END
        return new_ids

    @property
    def _counted(self) -> Counted:
        if self._open is None:
            raise RuntimeError("this scan has been encoded or closed")
        return self._open


def _shuffle_long_sentences(scratch: Scratch, longest_left: int) -> None:
    ids, random, last_end = np.frombuffer(scratch.mapped(), np.uint32), np.random.default_rng(0), -1
    for part in row_blocks(ids):
        ends = np.concatenate([[last_end], part.start + np.flatnonzero(ids[part] == LINE_END)])
        for index in np.flatnonzero(np.diff(ends) - 1 > longest_left):
            start = int(ends[index]) + 1
            scratch.write(start, random.permutation(ids[start : ends[index + 1]]))
        last_end = ends[-1]
