"""Gathers rows by their groups, in memory that hardly grows with their number.

Rows that do not fit are dealt by group into the parts of a scratch file. Each part is small enough
to gather alone, and the parts are then merged into the order of each group's first row.
"""

import heapq
import pickle
from collections.abc import Hashable, Iterable, Iterator
from itertools import chain, islice
from operator import itemgetter
from typing import Any

import numpy as np

from ct2vec._corpus.scratch import ID_BYTES, Scratch

_ROWS_IN_MEMORY = 1 << 19
_PARTS = 256
_GROUPS_IN_A_PIECE = 64

# For each group, the number of its first row and then its values.
_Held = dict[Hashable, list[Any]]
_Piece = tuple[int, int]  # where it starts in the scratch file, and its length


def gathered(
    rows: Iterable[tuple[Hashable, Any]], scratch: Scratch
) -> tuple[int, Iterator[list[Any]]]:
    """The number of groups among (group, value) rows, and then each group's values."""
    numbered, shelf = enumerate(rows), _Shelf(scratch)
    parts: list[list[_Piece]] = [[] for _ in range(_PARTS)]
    held = _held(numbered)
    if sum(map(len, held.values())) - len(held) < _ROWS_IN_MEMORY:
        return len(held), (each[1:] for each in held.values())
    while held:
        dealt: list[_Held] = [{} for _ in parts]
        for group, values in held.items():
            dealt[hash((group,)) % _PARTS][group] = values  # a tuple's hash scatters round numbers
        for part, each in zip(parts, dealt, strict=True):
            part.append(shelf.put(each))
        del dealt, held
        held = _held(numbered)
    count, runs = 0, []
    for part in parts:
        groups = list(_joined(map(shelf.get, part)).values())
        count += len(groups)
        starts = range(0, len(groups), _GROUPS_IN_A_PIECE)
        pieces = [shelf.put(groups[at : at + _GROUPS_IN_A_PIECE]) for at in starts]
        runs.append(chain.from_iterable(map(shelf.get, pieces)))
    return count, (each[1:] for each in heapq.merge(*runs, key=itemgetter(0)))


def _held(numbered: Iterator[tuple[int, tuple[Hashable, Any]]]) -> _Held:
    held: _Held = {}
    for number, (group, value) in islice(numbered, _ROWS_IN_MEMORY):
        if (values := held.get(group)) is None:
            held[group] = [number, value]
        else:
            values.append(value)
    return held


def _joined(pieces: Iterable[_Held]) -> _Held:
    joined: _Held = {}
    for group, values in chain.from_iterable(piece.items() for piece in pieces):
        if (earlier := joined.setdefault(group, values)) is not values:
            earlier += values[1:]
    return joined


class _Shelf:
    """Keeps values in a scratch file, which no other process can reach."""

    def __init__(self, scratch: Scratch) -> None:
        self._scratch, self._end = scratch, 0

    def put(self, value: object) -> _Piece:
        data = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
        padded = np.frombuffer(data + bytes(-len(data) % ID_BYTES), np.uint32)
        self._scratch.append(padded)
        self._end += len(padded)
        return self._end - len(padded), len(padded)

    def get(self, piece: _Piece) -> Any:
        return pickle.loads(self._scratch.read(*piece).data)
