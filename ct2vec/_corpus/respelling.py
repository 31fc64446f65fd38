"""Reads a text's ids as the kind of key that a model has, since a file holds an id as digits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from ct2vec._corpus.scan import Counted, Ids, Scan
from ct2vec._files.packed_words import are_integers, spells_integer


def match_keys(scan: Scan, keys: Sequence[Any]) -> None:
    """If one side has integers and the other only digits, give ``scan`` the kind of ``keys``."""
    if not keys or not scan.token_count or scan.has_integers == are_integers(keys):
        return
    if all(map(spells_integer, keys if scan.has_integers else scan.first_seen().words)):
        conversions = (str, int) if scan.has_integers else (int, str)
        scan._open = cast(Counted, _Respelled(scan._counted, *conversions))
        scan.has_integers, scan.may_be_raw = not scan.has_integers, False


@dataclass(frozen=True)
class _Respelled:
    counted: Counted
    as_key: Callable[[Any], Any]
    as_token: Callable[[Any], Any]

    def __getattr__(self, name: str) -> Any:
        return getattr(self.counted, name)

    def words(self, numbers: NDArray[np.int64]) -> list[Any]:
        return list(map(self.as_key, self.counted.words(numbers)))

    def find(self, words: Sequence[Any]) -> Ids:
        return self.counted.find(list(map(self.as_token, words)))
