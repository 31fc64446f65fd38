"""Finds a test set's words among the vectors, under one case rule and vocabulary cap."""

from collections.abc import Iterable, Mapping

import numpy as np

from ct2vec._errors import SettingsError
from ct2vec._files.packed_words import as_words
from ct2vec._vectors.keywords import check_row_count
from ct2vec._vectors.search import Floats
from ct2vec._vectors.table import VectorTable
from ct2vec._vectors.wrapping import as_table

# gensim's default, so that scores agree with its own.
DEFAULT_CAP = 300_000
# What a message calls vectors that are scored alone.
UNNAMED = "the vectors"


class Lookup:
    """The first ``restrict_vocab`` rows. Where case is ignored, a word is its earliest variant."""

    def __init__(
        self, table: VectorTable, case_insensitive: bool, restrict_vocab: int | None
    ) -> None:
        check_row_count("restrict_vocab", restrict_vocab)
        self.matrix: Floats = table.vectors[: restrict_vocab or None]
        self.fold = str.upper if case_insensitive else str
        self._first: dict[str, int] = {}
        self._later: dict[int, list[int]] = {}
        # For each row, the first that spells the same word.
        self.earliest = np.arange(len(self.matrix))
        for row, word in enumerate(
            map(self.fold, as_words(table.index_to_key[: len(self.matrix)]))
        ):
            if (first := self._first.setdefault(word, row)) != row:
                self._later.setdefault(first, []).append(row)
                self.earliest[row] = first

    def find(self, word: str) -> int | None:
        return self._first.get(self.fold(word))

    def covers(self, words: Iterable[str]) -> bool:
        return all(self.fold(word) in self._first for word in words)

    def rows(self, words: Iterable[str]) -> list[int]:
        return [self._first[self.fold(word)] for word in words]

    def variants(self, row: int) -> list[int]:
        """``row`` and the later rows that spell its word in another case."""
        return [row, *self._later.get(row, ())]


def look_up_all(
    vectors: Mapping[str, VectorTable], case_insensitive: bool, restrict_vocab: int | None
) -> dict[str, Lookup]:
    """A lookup for each named set of vectors."""
    if not isinstance(vectors, Mapping) or not vectors:
        raise SettingsError("name the vectors to compare, as in {'old': old, 'new': new}")
    return {
        name: Lookup(as_table(each, name, VectorTable), case_insensitive, restrict_vocab)
        for name, each in vectors.items()
    }
