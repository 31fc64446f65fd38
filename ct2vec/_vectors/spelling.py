"""The error for a word that has no vector, and the close spellings that it suggests."""

import reprlib
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from functools import cached_property
from itertools import islice
from typing import Any

from ct2vec._corpus.unicode_words import normalized
from ct2vec._errors import Error
from ct2vec._files.packed_words import spells_integer

_SUGGESTIONS = 3
# These bound the work, so that a suggestion costs the same in a vocabulary of any size.
_LONGEST_WORD = 40
_WORDS_FOR_ALPHABET = 1000
_MOST_LETTERS = 200
_COMMON_WORDS = 20_000

_SHORT = reprlib.Repr()
_SHORT.maxstring = _SHORT.maxother = 100


class UnknownWordError(Error, KeyError):
    """A word has no vector. It is a ``KeyError``, as in gensim.

    Attributes:
        word: The key that was asked for.
    """

    def __init__(
        self, word: object, known: Mapping[Any, int] | None = None, parts: Sequence[Any] = ()
    ) -> None:
        """``parts`` are the tokens that the vectors' rule makes of the word."""
        super().__init__(word)
        self.args, self.word = (word,), word
        self._known, self._parts = known or {}, list(parts)

    @cached_property
    def suggestions(self) -> list[Any]:
        """Close spellings that have a vector. Found on first use, so catching the error is free."""
        if not isinstance(self.word, str):
            return [str(self.word)] * (str(self.word) in self._known)
        if isinstance(next(iter(self._known), None), str):
            return _close_spellings(self.word, self._known)
        return (
            [int(self.word)] if spells_integer(self.word) and int(self.word) in self._known else []
        )

    def __str__(self) -> str:
        message = f"{_SHORT.repr(self.word)} is not in the vocabulary"
        if len(self._parts) > 1:
            parts = _SHORT.repr(self._parts)
            return f"{message}, since its rule splits that into {parts}; ask for those words"
        if not self.suggestions:
            return message
        return f"{message}; did you mean {' or '.join(map(repr, self.suggestions))}?"

    def __reduce__(self) -> tuple[Any, ...]:
        # A worker process sends back the suggestions, not the whole vocabulary.
        return type(self), (self.word, None, self._parts), {"suggestions": self.suggestions}


def _close_spellings(word: str, known: Mapping[str, int]) -> list[str]:
    if not 0 < len(word) <= _LONGEST_WORD:
        return []
    joined = "_".join(word.split())
    retyped = {joined, joined.lower(), joined.title(), joined.upper(), normalized(joined)}
    sample = "".join(map(str, islice(known, _WORDS_FOR_ALPHABET)))
    alphabet = "".join(islice(dict.fromkeys(sample), _MOST_LETTERS))
    mistyped = {edit for form in {word, word.lower()} for edit in _single_edits(form, alphabet)}
    for guesses in (retyped, mistyped):
        if found := [guess for guess in guesses if guess in known]:
            return sorted(found, key=known.__getitem__)[:_SUGGESTIONS]
    start = word[:2].lower()
    alike = [other for other in islice(known, _COMMON_WORDS) if str(other)[:2].lower() == start]
    return get_close_matches(word, alike, _SUGGESTIONS, cutoff=0.75)


def _single_edits(word: str, alphabet: str) -> Iterator[str]:
    for cut in range(len(word) + 1):
        head, tail = word[:cut], word[cut:]
        yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        for letter in alphabet:
            yield head + letter + tail
            yield head + letter + tail[1:]
