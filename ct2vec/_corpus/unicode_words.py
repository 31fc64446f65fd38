"""The rule ``words``: Unicode's word boundaries, and then one spelling for each word.

The two steps are apart so that the slow one, in Python, is taken once for each distinct word.
Vectors keep the *edition* of the rule that spelled their words, so that they always find them.
"""

import sys
import unicodedata
from functools import cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from ct2vec._core.text import CHARACTER_KINDS, split_words
from ct2vec._normal_forms import normal_form

NEWEST_EDITION = 2

# Planes 4 to 13 are empty, and the last two are private.
_ASSIGNED = (range(0x20000), range(0xE0000, 0xE1000))
# A surrogate counts as a letter so that it reaches the check of the text's encoding.
_CATEGORIES = {
    **dict.fromkeys(("Lu", "Ll", "Lt", "Lm", "Lo", "Nl", "Cs"), "letter"),
    **dict.fromkeys(("Mn", "Mc", "Me", "Cf"), "extends"),
    "Nd": "digit",
    "Pc": "joins any",
}
_WORD_KINDS = sum(map(CHARACTER_KINDS.__getitem__, {*_CATEGORIES.values(), "katakana", "alone"}))
_IDEOGRAPHIC_PLANES = slice(0x20000, 0x40000)
_ZERO_WIDTH_SPACE = 0x200B

# Python's tables lack the property Word_Break, so what sets characters apart is listed from
# UAX #29, as ranges of code points. Each entry starts with the edition that brought it.
_LETTERS_OF_OTHER_KINDS = [
    (1, "katakana", "3031-3035 30A1-30FF 31F0-31FF FF66-FF9F"),
    (1, "alone", "3006-3029 3041-309F 3400-9FFF F900-FAFF"),
    (2, "katakana", "1AFF0-1B000 1B120-1B122 1B155 1B164-1B167"),
    (2, "alone", "3038-303A 17000-18D7F 1B001-1B2FF"),
]
_MORE_KINDS = [
    (1, "joins letters", "27 2E B7 387 55F 5F3-5F4 2018-2019 2024 2027 FE52 FF07 FF0E"),
    (1, "joins digits", "27 2C 2E 60C 66B-66C 2018-2019 2024 FE52 FF07 FF0E"),
    (2, "letter", "2C2-2D7 2DE-2FF 55A 58A 24B6-24E9 A708-A721 A789-A78A AB5B"),
    (2, "letter", "1F130-1F149 1F150-1F169 1F170-1F189"),
    (2, "digit", "19DA"),
    (2, "katakana", "309B-309C 30A0 32D0-32FE 3300-3357"),
    (2, "joins digits", "589 60D 7F8 2044"),
    (2, "hebrew", "5D0-5EA 5EF-5F2 FB1D FB1F-FB28 FB2A-FB4F"),
    (2, "joins hebrew", "22"),
    (2, "ends hebrew", "27 5F3"),
]
# From edition 2 these are no part of a spelling: variation selectors and the other invisible
# marks, what turns a character into an emoji, and the punctuation that Armenian puts inside a word.
_IGNORED = (
    "34F 55B-55C 55E 115F-1160 17B4-17B5 180B-180F 20E3 3164 FE00-FE0F FFA0 1F3FB-1F3FF E0100-E01EF"
)
_REPLACED = [
    (1, {"\u2018": "'", "\u2019": "'"}),
    (2, {"\u05f3": "'", "\u05f4": '"', "\u309b": "\u3099", "\u309c": "\u309a"}),
]


def find_words(text: bytes, edition: int = NEWEST_EDITION) -> bytes:
    """Each word as it is spelled and a NUL, with an LF for each line end. The GIL is released."""
    return split_words(text, character_tables(edition)[0])


def find_words_and_signs(text: bytes, edition: int) -> bytes:
    """The same, with each symbol and punctuation mark as a word, but apostrophes and ``_``."""
    return split_words(text, _kinds_with_signs(edition))


@cache
def _kinds_with_signs(edition: int) -> NDArray[np.uint16]:
    kinds = character_tables(edition)[0].copy()
    is_sign = np.zeros(len(kinds), bool)
    codes = np.flatnonzero(kinds[: _ASSIGNED[0].stop] & _WORD_KINDS == 0).tolist()
    is_sign[codes] = [unicodedata.category(chr(code))[0] in "PS" for code in codes]
    is_sign[list(map(ord, "'\u2018\u2019"))] = False
    kinds[is_sign] = CHARACTER_KINDS["alone"]
    return kinds


def normalized(words: str, edition: int = NEWEST_EDITION) -> str:
    """Without invisible marks, with the plain apostrophe, in the form NFKC and in lower case."""
    if words.isascii():
        return words.lower()
    words = normal_form("NFKC", words.translate(character_tables(edition)[1])).lower()
    # A few ligatures stand for several words, and Turkish İ leaves its dot behind.
    return words.replace(" ", "_").replace("i\u0307", "i")


@cache
def character_tables(edition: int) -> tuple[NDArray[np.uint16], dict[int, str | None]]:
    """The kind of every character, and the characters that are replaced inside a word."""
    kinds = np.zeros(sys.maxunicode + 1, np.uint16)
    codes = list(chain(*_ASSIGNED))
    categories = list(map(unicodedata.category, map(chr, codes)))
    bits = {category: CHARACTER_KINDS[kind] for category, kind in _CATEGORIES.items()}
    kinds[codes] = [bits.get(category, 0) for category in categories]
    for since, kind, ranges in _LETTERS_OF_OTHER_KINDS:
        if since <= edition:
            listed = _code_points(ranges)
            kinds[listed[kinds[listed] == CHARACTER_KINDS["letter"]]] = CHARACTER_KINDS[kind]
    for since, kind, ranges in _MORE_KINDS:
        if since <= edition:
            kinds[_code_points(ranges)] |= CHARACTER_KINDS[kind]
    ignored = [code for code, each in zip(codes, categories, strict=True) if each == "Cf"]
    ignored += _code_points(_IGNORED).tolist() if edition > 1 else []
    kinds[ignored] = CHARACTER_KINDS["extends"]
    kinds[_IDEOGRAPHIC_PLANES] = CHARACTER_KINDS["alone"]
    kinds[_ZERO_WIDTH_SPACE] = 0
    replaced = [each.items() for since, each in _REPLACED if since <= edition]
    return kinds, dict.fromkeys(ignored) | {ord(old): new for old, new in chain(*replaced)}


def _code_points(ranges: str) -> NDArray[np.int64]:
    ends = [[int(end, 16) for end in each.split("-")] for each in ranges.split()]
    return np.concatenate([np.arange(each[0], each[-1] + 1) for each in ends])
