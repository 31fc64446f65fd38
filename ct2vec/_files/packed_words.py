"""A list of words as one tensor of bytes, which is how all of ct2vec's own formats hold them."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from ct2vec._core.numbers import split_words

WORD_END = b"\xff"  # no UTF-8 holds this byte, so a word may hold any character


def pack_words(words: Iterable[str]) -> NDArray[np.uint8]:
    """The words as one tensor: each in UTF-8, lone surrogates included, and then the byte ff."""
    encoded = [word.encode("utf-8", "surrogatepass") for word in words]
    return np.frombuffer(WORD_END.join([*encoded, b""]), np.uint8)


def unpack_words(packed: NDArray[np.uint8], limit: int | None = None) -> list[str]:
    """The reverse of ``pack_words``. Bytes that it cannot have made are a ValueError."""
    if packed.dtype != np.uint8 or packed.ndim != 1:
        raise ValueError("words are packed as a row of bytes")
    return split_words(packed, WORD_END[0], len(packed[:limit]))
