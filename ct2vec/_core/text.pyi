from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

ABSENT: int
LINE_END: int
MAX_WORD_BYTES: int

class NulByte(Exception):
    """The text holds a NUL. The argument is its offset."""

class LongWord(Exception):
    """A word is longer than MAX_WORD_BYTES. The argument is the offset of its start."""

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
    def words(self, ids: NDArray[np.int64]) -> list[str]: ...
    def find(self, words: Sequence[str]) -> NDArray[np.uint32]:
        """Each word's number, or ABSENT."""

def count_sentences(ids: NDArray[np.uint32], in_sentence: bool) -> int:
    """How many line ends (0) follow a word. ``in_sentence``: a word came just before ``ids``."""

def renumber(ids: NDArray[np.uint32], new_ids: NDArray[np.uint32], in_sentence: bool) -> int:
    """Map ``ids`` in place, dropping ABSENT and empty sentences. Returns how many are left."""
