"""A list of keys as one tensor, which is how all of ct2vec's own formats hold them.

Words are bytes. Integer keys are 64-bit integers.
"""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ct2vec._core.numbers import split_words
from ct2vec._errors import OutputError

WORD_END = b"\xff"  # no UTF-8 holds this byte, so a word may hold any character

# Only as str() spells an integer, so that 007 and 7 never become one key.
_DIGITS = re.compile("0|-?[1-9][0-9]{0,99}")


def are_integers(keys: Sequence[object]) -> bool:
    """Whether these are integer keys. The keys of one list are all of a kind."""
    return len(keys) > 0 and isinstance(keys[0], int | np.integer)


def as_words(keys: Sequence[Any]) -> Sequence[str]:
    """The keys as text spells them: integers become digits."""
    return list(map(str, keys)) if are_integers(keys) else keys


def spells_integer(word: object) -> bool:
    """Whether ``word`` is what a text file holds for an integer key."""
    return isinstance(word, str) and bool(_DIGITS.fullmatch(word))


def pack_words(words: Iterable[str] | Iterable[int]) -> NDArray[Any]:
    """The keys as one tensor.

    Words are uint8: each in UTF-8, lone surrogates included, and then the byte ff. Integers are
    int64, or uint64 if one needs it, as ids made by hashing do.
    """
    keys: list[Any] = list(words)
    if not are_integers(keys):
        encoded = [word.encode("utf-8", "surrogatepass") for word in keys]
        return np.frombuffer(WORD_END.join([*encoded, b""]), np.uint8)
    low, high = min(keys), max(keys)
    for dtype in ("<i8", "<u8"):
        if np.iinfo(dtype).min <= low and high <= np.iinfo(dtype).max:
            return np.array(keys, dtype)
    raise OutputError(f"keys from {low} to {high} do not fit in 64 bits; use them as strings")


def holds_integers(packed: NDArray[Any]) -> bool:
    """Whether ``pack_words`` was given integers."""
    return packed.dtype in ("<i8", "<u8")


def count_words(packed: NDArray[Any]) -> int:
    """How many keys the tensor holds, without unpacking them."""
    return len(packed) if holds_integers(packed) else int(np.count_nonzero(packed == WORD_END[0]))


def unpack_words(packed: NDArray[Any], limit: int | None = None) -> list[Any]:
    """The reverse of ``pack_words``. A tensor that it cannot have made is a ValueError."""
    if packed.ndim != 1 or not (packed.dtype == np.uint8 or holds_integers(packed)):
        raise ValueError("keys are packed as a row of bytes or of 64-bit integers")
    if holds_integers(packed):
        return list(packed[:limit].tolist())
    return split_words(packed, WORD_END[0], len(packed[:limit]))
