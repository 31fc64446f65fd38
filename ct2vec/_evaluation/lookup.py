"""Finds a test set's words among the vectors, under one case rule and vocabulary cap."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ct2vec._checks import checked_count
from ct2vec._errors import SettingsError
from ct2vec._files.packed_words import as_words
from ct2vec._normal_forms import normal_form
from ct2vec._vectors.keywords import check_row_count
from ct2vec._vectors.query_words import respelled
from ct2vec._vectors.search import Floats
from ct2vec._vectors.table import VectorTable
from ct2vec._vectors.wrapping import as_table

# gensim's default, so that scores agree with its own.
DEFAULT_CAP = 300_000
# What a message calls vectors that are scored alone.
UNNAMED = "the vectors"
_MAX_RESAMPLES = 1_000_000


class Lookup:
    """The first ``restrict_vocab`` rows. Where case is ignored, a word is its earliest variant.

    To ``compose`` is to make other words from subwords. Their rows follow those of ``matrix``.
    """

    def __init__(
        self,
        table: VectorTable,
        case_insensitive: bool,
        restrict_vocab: int | None,
        compose: bool = False,
    ) -> None:
        check_row_count("restrict_vocab", restrict_vocab)
        self.matrix: Floats = table._first_rows(restrict_vocab or None)
        self._subwords = table._subwords if compose else None
        self._rule, self._ignores_case = table._tokenizer, case_insensitive
        self._composed: dict[str, int | None] = {}
        self._spellings: list[str] = []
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
        if (row := self._listed(word)) is not None or self._subwords is None:
            return row
        if (spelling := self._spell(word)) not in self._composed:
            self._composed[spelling] = None
            if self._subwords.covers(spelling):
                self._composed[spelling] = len(self.matrix) + len(self._spellings)
                self._spellings.append(spelling)
        return self._composed[spelling]

    def lists(self, word: str) -> bool:
        return self._listed(word) is not None

    def _spell(self, word: str) -> str:
        """As the vectors' rule spells it, unless case is to be matched and the rule changes it."""
        if self._ignores_case:
            # Most texts have few capitals, so lower case has the best-trained n-grams.
            return respelled(word, self._rule).lower()
        return respelled(word, self._rule) if word == word.lower() else word

    def _listed(self, word: str) -> int | None:
        if (row := self._first.get(self.fold(word))) is not None:
            return row
        # An accent may be part of its letter or follow it, and macOS often writes the second.
        accented = normal_form("NFC", word), normal_form("NFD", word)
        forms = map(self.fold, (self._spell(word), *accented))
        return next((self._first[form] for form in forms if form in self._first), None)

    def covers(self, words: Iterable[str]) -> bool:
        return all(self.find(word) is not None for word in words)

    def rows(self, words: Iterable[str]) -> list[int]:
        """Those of the words that are covered."""
        return [row for row in map(self.find, words) if row is not None]

    def vectors(self, rows: ArrayLike) -> Floats:
        rows = np.asarray(rows, np.intp)
        is_listed = rows < len(self.matrix)
        if self._subwords is None or is_listed.all():
            return np.asarray(self.matrix[rows])
        vectors = np.empty((len(rows), self.matrix.shape[1]), self.matrix.dtype)
        vectors[is_listed] = self.matrix[rows[is_listed]]
        places = (rows[~is_listed] - len(self.matrix)).tolist()
        vectors[~is_listed] = self._subwords.vectors([self._spellings[at] for at in places])
        return vectors

    def whole_matrix(self) -> Floats:
        """``matrix``, and then the words that have been composed so far."""
        if self._subwords is None or not self._spellings:
            return self.matrix
        return np.concatenate([self.matrix, self._subwords.vectors(self._spellings)])

    def variants(self, row: int) -> list[int]:
        """``row`` and the later rows that spell its word in another case."""
        return [row, *self._later.get(row, ())]


@dataclass(frozen=True)
class Scoring:
    """The options that every kind of test has."""

    case_insensitive: bool
    restrict_vocab: int | None
    resamples: int
    compose: bool

    def lookups(self, vectors: Mapping[str, VectorTable]) -> dict[str, Lookup]:
        """A lookup for each named set of vectors."""
        checked_count("resamples", self.resamples, 0, _MAX_RESAMPLES)
        if not isinstance(vectors, Mapping) or not vectors:
            raise SettingsError("name the vectors to compare, as in {'old': old, 'new': new}")
        rules = self.case_insensitive, self.restrict_vocab, self.compose
        return {
            name: Lookup(as_table(each, name, VectorTable), *rules)
            for name, each in vectors.items()
        }
