"""Finds a lexicon's words among a vocabulary's."""

from collections.abc import Iterable, Sequence
from itertools import product

from ct2vec._corpus.unicode_words import normalized
from ct2vec._corpus.vocabulary import LINE_END_WORD
from ct2vec._lexicons import pairs

MISSING = -1


def fold(word: str) -> str:
    """What is left of a word under the rule ``words``. A phrase is joined with ``_``."""
    return normalized(word).casefold().replace(" ", "_")


class Matcher:
    def __init__(self, words: Sequence[str]) -> None:
        self._exact = {word: row for row, word in enumerate(words) if word != LINE_END_WORD}
        # Only the words that folding changes, so that lower-case vectors need no second table.
        self._cased: dict[str, list[int]] = {}
        for word, row in self._exact.items():
            if (folded := fold(word)) != word:
                self._cased.setdefault(folded, []).append(row)

    def row(self, word: str, all_capitals: bool = False) -> int:
        """The word as spelled; else in lower case; else in the earliest case that there is.

        In a lexicon of ``all_capitals``, "DOG" is rarely meant as such, so a lower-case "dog"
        that comes before it, and so is the more frequent, wins.
        """
        exact = self._exact.get(word, self._exact.get(word.replace(" ", "_"), MISSING))
        if exact != MISSING:
            return min(exact, self._exact.get(fold(word), exact)) if all_capitals else exact
        return next(iter(self.spellings(word)), MISSING)

    def spellings(self, word: str) -> list[int]:
        """The rows that spell ``word`` in any case."""
        folded = fold(word)
        lower = [self._exact[folded]] if folded in self._exact else []
        return lower + self._cased.get(folded, [])

    def every_spelling(self, word_pairs: Iterable[tuple[str, str]]) -> pairs.Pairs:
        """The pairs both ways round and in every case, since scoring ignores case."""
        rows = [rows for pair in word_pairs for rows in product(*map(self.spellings, pair))]
        return pairs.both_ways(pairs.join([row[0] for row in rows], [row[1] for row in rows]))
