"""A table's keys are all strings or all integers."""

import reprlib
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ct2vec._errors import SettingsError

# A word or an item's id. Among words, an integer is the number of a row.
Key = str | int | np.integer[Any]


def plain_keys(keys: Iterable[Any], beside: Sequence[Any] = ()) -> list[Any]:
    """``keys`` as Python's own strings or integers, of the same kind as those ``beside`` them."""
    plain = list(keys)
    if set(map(type, plain)) not in ({str}, {int}):
        plain = list(map(plain_key, plain))
    for first in [*map(plain_key, beside[:1]), *plain[:1]][:1]:
        if set(map(type, plain)) - {type(first)}:
            other = next(key for key in plain if type(key) is not type(first))
            raise SettingsError(
                f"the keys {reprlib.repr(first)} and {reprlib.repr(other)} are of two kinds; "
                "make them all strings or all integers"
            )
    return plain


def plain_key(key: object) -> str | int:
    if isinstance(key, str):
        return str(key)
    if isinstance(key, int | np.integer) and not isinstance(key, bool):
        return int(key)
    raise SettingsError(f"{reprlib.repr(key)} cannot be a key; use a string or an integer")


def listed_keys(keyword: str, keys: Iterable[Any]) -> list[Any]:
    """``keys`` as a list. One string is refused, since its characters would be taken for keys."""
    if isinstance(keys, str | bytes) or not isinstance(keys, Iterable):
        raise SettingsError(
            f"{keyword} takes a list of keys, not {reprlib.repr(keys)}; "
            "put one key in a list, or split a text into words"
        )
    return list(keys)
