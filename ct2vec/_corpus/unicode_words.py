"""The rule ``words``: Unicode's word boundaries, and then one spelling for each word.

The two steps are apart so that the slow one, in Python, is taken once for each distinct word.
"""

import sys
import unicodedata
from functools import cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from ct2vec._core.text import CHARACTER_KINDS, split_words

# Planes 4 to 13 are empty, and the last two are private.
_ASSIGNED = (range(0x20000), range(0xE0000, 0xE1000))
# A surrogate counts as a letter so that it reaches the check of the text's encoding.
_CATEGORIES = {
    **dict.fromkeys(("Lu", "Ll", "Lt", "Lm", "Lo", "Nl", "Cs"), "letter"),
    **dict.fromkeys(("Mn", "Mc", "Me", "Cf"), "extends"),
    "Nd": "digit",
    "Pc": "joins any",
}
# Python's tables lack the property Word_Break, so what sets these apart is listed from UAX #29.
# The colon does not join letters, as in ICU.
_JOINERS = {
    "joins letters": ".'\u2018\u2019\u2024\ufe52\uff07\uff0e\u00b7\u0387\u055f\u05f3\u05f4\u2027",
    "joins digits": ".'\u2018\u2019\u2024\ufe52\uff07\uff0e,\u060c\u066b\u066c",
}
_LETTER_RANGES = {
    "katakana": ((0x3031, 0x3036), (0x30A1, 0x3100), (0x31F0, 0x3200), (0xFF66, 0xFFA0)),
    "alone": ((0x3006, 0x302A), (0x3041, 0x30A0), (0x3400, 0xA000), (0xF900, 0xFB00)),
}
_IDEOGRAPHIC_PLANES = slice(0x20000, 0x40000)
_ZERO_WIDTH_SPACE = 0x200B


def find_words(text: bytes) -> bytes:
    """Each word as it is spelled and a NUL, with an LF for each line end. The GIL is released."""
    return split_words(text, _tables()[0])


def normalized(words: str) -> str:
    """Without invisible marks, with the plain apostrophe, in the form NFKC and in lower case."""
    if words.isascii():
        return words.lower()
    words = unicodedata.normalize("NFKC", words.translate(_tables()[1])).lower()
    # A few ligatures stand for several words, and Turkish İ leaves its dot behind.
    return words.replace(" ", "_").replace("i\u0307", "i")


@cache
def _tables() -> tuple[NDArray[np.uint8], dict[int, str | None]]:
    """The kind of every character, and the characters that are replaced inside a word."""
    kinds = np.zeros(sys.maxunicode + 1, np.uint8)
    codes = list(chain(*_ASSIGNED))
    categories = list(map(unicodedata.category, map(chr, codes)))
    bits = {category: CHARACTER_KINDS[kind] for category, kind in _CATEGORIES.items()}
    kinds[codes] = [bits.get(category, 0) for category in categories]
    for kind, ranges in _LETTER_RANGES.items():
        for start, stop in ranges:
            part = kinds[start:stop]
            part[part == CHARACTER_KINDS["letter"]] = CHARACTER_KINDS[kind]
    for kind, characters in _JOINERS.items():
        kinds[list(map(ord, characters))] |= CHARACTER_KINDS[kind]
    kinds[_IDEOGRAPHIC_PLANES] = CHARACTER_KINDS["alone"]
    kinds[_ZERO_WIDTH_SPACE] = 0
    invisible = [code for code, each in zip(codes, categories, strict=True) if each == "Cf"]
    return kinds, dict.fromkeys(invisible) | dict.fromkeys(map(ord, "\u2018\u2019"), "'")
