"""Makes users' words and file names safe to show on a terminal, or in a spreadsheet."""

import re
import unicodedata

# Controls, undecodable bytes, unassigned code points and line separators. Joiners are left alone,
# since Persian words and emoji need them.
_UNPRINTABLE = {"Cc", "Cs", "Cn", "Zl", "Zp"}
# These turn the rest of the line around.
_DIRECTIONS = set("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")

_LONGEST_MESSAGE = 800
# Some spreadsheets take the full-width signs too. A plain number is no formula.
_FORMULA = re.compile(r"(?![-+]?[0-9]*\.?[0-9]+\Z)\s*[-+=@\uff0d\uff0b\uff1d\uff20].", re.DOTALL)


def printable(text: str) -> str:
    """``text`` with anything that a terminal would act on written as an escape."""
    if text.isprintable():
        return text
    return "".join(ascii(each)[1:-1] if _is_acted_on(each) else each for each in text)


def one_line(message: str) -> str:
    """A printable message of bounded length. Its ends stay, which name the place and the cure."""
    if len(message) > _LONGEST_MESSAGE:
        message = f"{message[: _LONGEST_MESSAGE // 4]} ... {message[-_LONGEST_MESSAGE // 4 :]}"
    return printable(message)


def is_formula(cell: str) -> bool:
    """Whether a spreadsheet would work the cell out, and not show it."""
    return bool(_FORMULA.match(cell))


def _is_acted_on(character: str) -> bool:
    return unicodedata.category(character) in _UNPRINTABLE or character in _DIRECTIONS
