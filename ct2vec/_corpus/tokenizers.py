"""The rules that split a text into words, and what is saved of them."""

import pickle
import re
import reprlib
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, Self

from ct2vec._core.text import MAX_WORD_BYTES, LongWord
from ct2vec._corpus.unicode_words import NEWEST_EDITION, find_words, normalized
from ct2vec._errors import InputError, SettingsError, option, warn

Splitter = Callable[[str], Iterable[str] | Iterable[int]]
Tokenize = Literal["spaces", "words"] | Splitter
"""The name of a rule, or a function from a text to its tokens."""

_BETWEEN_SPACES = re.compile(r"[^ \t\r\n]+")
# A text looks raw if, of so many of its commonest words, this share is another with punctuation.
_COMMON_WORDS = 2000
_RAW_SHARE = 0.02


class Tokenizer:
    """A function cannot be saved, so one that comes from a file has only its ``name``."""

    def __init__(self, name: str, function: Splitter | None = None, edition: int = 1) -> None:
        self.name, self.function = name, function
        self.edition = edition if name == "words" else 0
        """That of the rule ``words``. A file or a pickle that names none has the first."""

    @classmethod
    def of(cls, tokenize: Tokenize) -> Self:
        if isinstance(tokenize, str) and tokenize in ("spaces", "words"):
            return cls(tokenize, edition=NEWEST_EDITION)
        if not callable(tokenize):
            raise SettingsError(
                f"{option('tokenize')} is {reprlib.repr(tokenize)}; "
                "choose spaces or words, or in Python give a function"
            )
        name = getattr(tokenize, "__qualname__", type(tokenize).__name__)
        return cls(f"the function {name}", tokenize)

    @classmethod
    def from_metadata(cls, metadata: Mapping[str, str]) -> Self:
        editions = {str(each): each for each in range(1, NEWEST_EDITION + 1)}
        edition = editions.get(metadata.get("words_edition", "1"), NEWEST_EDITION)
        return cls(metadata.get("tokenize", "spaces"), edition=edition)

    @property
    def metadata(self) -> dict[str, str]:
        """What a file holds of it."""
        edition = {"words_edition": str(self.edition)} if self.edition else {}
        return {} if self.name == "spaces" else {"tokenize": self.name} | edition

    def unless(self, chosen: Self | None) -> Self:
        """The rule for more text. To choose ``words`` again is to keep its edition."""
        return self if chosen is None or (chosen.edition and self.edition) else chosen

    @property
    def is_function(self) -> bool:
        return self.name not in ("spaces", "words")

    def __repr__(self) -> str:
        return f"Tokenizer({self.name!r})"

    def __deepcopy__(self, _: object) -> Self:
        return self

    def __reduce__(self) -> tuple[type[Self], tuple[Any, ...]]:
        # A lambda, or a segmenter that holds a lock, must not keep the vectors from being pickled.
        try:
            pickle.dumps(self.function)
        except (pickle.PicklingError, AttributeError, TypeError):
            return type(self), (self.name,)
        return type(self), (self.name, self.function, self.edition)

    def check_usable(self) -> None:
        if self.is_function and self.function is None:
            raise SettingsError(
                f"the text of these vectors was split by {self.name}, which no file can hold; "
                f"give it again as {option('tokenize')} in Python, or give lists of tokens"
            )

    def split(self, text: str) -> list[Any]:
        """The tokens of one text, whatever its lines."""
        if self.name == "spaces":
            return _BETWEEN_SPACES.findall(text)
        if self.function is None:
            self.check_usable()
            return _words_of(text, self.edition)
        tokens = self.function(text)
        if isinstance(tokens, str | bytes) or not isinstance(tokens, Iterable):
            raise SettingsError(
                f"{self.name} gave {reprlib.repr(tokens)} for {reprlib.repr(text)}; "
                f"{option('tokenize')} must return a list of tokens"
            )
        # Segmenters give the spaces between words as tokens too.
        return [token for token in tokens if not (isinstance(token, str) and token.isspace())]


SPACES = Tokenizer("spaces")


def _words_of(text: str, edition: int) -> list[str]:
    try:
        found = find_words(text.replace("\0", " ").encode(errors="replace"), edition)
    except LongWord:
        raise InputError(
            f"the text {reprlib.repr(text)} has a word of over {MAX_WORD_BYTES >> 20} MiB; split it"
        ) from None
    words = normalized(found.decode(), edition)
    return words.replace("\n", "").split("\0")[:-1]


def warn_of_other_rule(old: Tokenizer, new: Tokenizer, words: Sequence[Any]) -> None:
    """For a model with ``words`` that goes on under another rule. Clean text suits any rule."""
    if old.name == new.name:
        return
    common = [str(word) for word in words[:_COMMON_WORDS]] if new.edition else []
    if old.name != "spaces" or any(new.split(word) != [word] for word in common):
        warn(
            f"the model's words were split by {old.name}, and the new text and all later queries "
            f"go by {new.name}, so one word may get two vectors; leave out {option('tokenize')}"
        )


def hint_if_raw(words: Sequence[str], name: str) -> None:
    """``words`` came from splitting at spaces, and fall by count. Capitals alone may be meant."""
    common = dict.fromkeys(words[:_COMMON_WORDS])
    raw = [word for word in common if word[:-1] in common and _ends_in_punctuation(word)]
    if len(raw) > max(_RAW_SHARE * len(common), 1):
        warn(
            f"{name} looks like raw text, in which {reprlib.repr(raw[0])} and "
            f"{reprlib.repr(raw[0][:-1])} are two words; set {option('tokenize')} to words to "
            "split off punctuation and lower the case, or to spaces to keep them"
        )


def _ends_in_punctuation(word: str) -> bool:
    return unicodedata.category(word[-1]) == "Po" and unicodedata.category(word[-2])[0] in "LM"
