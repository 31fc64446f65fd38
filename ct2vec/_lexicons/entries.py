"""What every reader gives: a head word, some other words, and how they are related."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

# A "similar" word is almost a synonym. A "generic" one names the head's kind, as feline for cat,
# or the other way round.
Relation = Literal["synonym", "similar", "generic", "association", "antonym"]
ATTRACTING: tuple[Relation, ...] = ("synonym", "similar", "generic", "association")

# Most languages borrow these two words. The Spanish thesaurus is published with a damaged accent.
SYNONYM = "s[iy]n[oóôò]n[iíy]m|синон[иі]м"
ANTONYM = "ant([oóôò]|ï¿½)n[iíy]m|антон[иі]м|gegen(teil|satz)|contraire|protipomenk|andheiti"

_NAMES: dict[Relation, str] = {
    "synonym": rf"({SYNONYM})\w*|syn|paraphrase|similar|equivalent|variant|alternative|alias",
    "antonym": rf"({ANTONYM})\w*|ant|opposite",
    "association": "associat(e|ed|ion)|related|response",
}


class Entry(NamedTuple):
    head: str
    words: list[str]
    relation: Relation


@lru_cache
def relation_named(heading: str) -> Relation | None:
    """The relation that a sheet's heading or label names, as "list of antonym" does."""
    name = re.sub(r"^(list of|near) | (word|term|list|meaning)$", "", heading)
    return next((r for r, names in _NAMES.items() if re.fullmatch(names, name)), None)
