from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

ABSENT: int
LINE_END: int
MAX_WORD_BYTES: int
CHARACTER_KINDS: dict[str, int]

class NulByte(Exception):
    """The text holds a NUL. The argument is its offset."""

class LongWord(Exception):
    """A word is longer than MAX_WORD_BYTES. The argument is the offset of its start."""

def split_words(text: bytes, kinds: NDArray[np.uint16]) -> bytes:
    """The words of raw text, each with a NUL after it, and an LF for each line end.

    ``kinds`` has the bits of ``CHARACTER_KINDS`` for every code point. The GIL is released.
    """

class WordTable:
    """Words, numbered as first seen. Number 0 is the line end. For one thread at a time."""

    def __len__(self) -> int: ...
    def tokenize(self, text: bytes, nul_separates: bool) -> tuple[NDArray[np.uint32], int]:
        """Add and count the words of ``text``. Returns their numbers, and the line breaks met.

        The text must end with a separator or a line end. The GIL is released.
        """

    def spellings_from(self, first: int) -> bytes:
        """The words numbered ``first`` and up, each followed by a NUL."""

    def counts(self) -> NDArray[np.int64]: ...
    def words(self, ids: NDArray[np.int64]) -> list[Any]: ...
    def find(self, words: Sequence[Any]) -> NDArray[np.uint32]:
        """Each word's number, or ABSENT."""

class IntegerTable(WordTable):
    """A table whose words are integers of 64 bits, all signed or all unsigned."""

    def number(self, values: NDArray[Any], ends: NDArray[np.int64]) -> NDArray[np.uint32]:
        """Add and count ``values``. Returns their numbers, with a 0 put in before each of ``ends``.

        If no one type holds all the values so far, an OverflowError has the least and the greatest.
        """

class Shape:
    """The figures of a text so far. Only sentences that have a word count."""

    tokens: int
    sentences: int
    longest: int

    def add(self, ids: NDArray[np.uint32]) -> None:
        """Go on through ``ids``, in which 0 is a line end."""

def renumber(ids: NDArray[np.uint32], new_ids: NDArray[np.uint32], in_sentence: bool) -> int:
    """Map ``ids`` in place, dropping ABSENT and empty sentences. Returns how many are left."""
