"""What every reader gives: a head word, some other words, and how they are related."""

import reprlib
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ct2vec._errors import InputError

# A "similar" word is almost a synonym. A "generic" one names the head's kind, as feline for cat.
Relation = Literal["synonym", "similar", "generic", "association", "antonym"]
ATTRACTING: tuple[Relation, ...] = ("synonym", "similar", "generic", "association")

# The lines that are not blank, each with its number and without its line end.
Lines = Iterator[tuple[int, str]]


class Entry(NamedTuple):
    head: str
    words: list[str]
    relation: Relation


def bad_line(name: str, number: int, line: str, expected: str) -> InputError:
    return InputError(f"{name}, line {number}: expected {expected}, not {reprlib.repr(line)}")


def checked_text(name: str, number: int, text: str, encoding: str) -> str:
    """``text``, unless it holds bytes that ``encoding`` could not decode."""
    try:
        text.encode()
    except UnicodeEncodeError:
        raise not_text(name, number, encoding) from None
    return text


def not_text(name: str, number: int, encoding: str) -> InputError:
    return InputError(
        f"{name}, line {number}: this is not {encoding} text; "
        "save it as text or CSV in UTF-8, or name its encoding"
    )
