"""Checks of the values that users give, for every stage."""

import numbers
from typing import get_args

from ct2vec._errors import SettingsError, option


def checked_count(keyword: str, value: object, low: int, high: int) -> int:
    """``value``, if it is a whole number from ``low`` to ``high``."""
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise SettingsError(f"{option(keyword)} must be a whole number, not {value!r}")
    if not low <= int(value) <= high:
        raise SettingsError(f"{option(keyword)} is {value}; it must be from {low:,} to {high:,}")
    return int(value)


def checked_choice(keyword: str, value: object, kind: object) -> str:
    """``value``, if it is one of the strings of the ``Literal`` type ``kind``."""
    if value not in get_args(kind):
        choices = ", ".join(get_args(kind))
        raise SettingsError(f"{option(keyword)} is {value!r}; choose from {choices}")
    return str(value)
