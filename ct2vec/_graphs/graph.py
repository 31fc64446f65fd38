"""A graph in the one form that every source of edges is brought to."""

import reprlib
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from itertools import count, islice
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ct2vec._corpus.cells import is_empty
from ct2vec._corpus.token_lists import described
from ct2vec._errors import InputError, option
from ct2vec._files.packed_words import spells_integer
from ct2vec._files.records import ROWS_AT_ONCE

Row = tuple[Any, Any, Any, Any]
"""What a message calls an edge's place, such as its line, and its source, target and weight."""


@dataclass(frozen=True, eq=False)
class Edges:
    """Edges as they were listed. Nodes ascend, so that no result depends on the edges' order."""

    nodes: list[Any]
    sources: NDArray[np.int32]
    targets: NDArray[np.int32]
    weights: NDArray[np.float64] | None


@dataclass(frozen=True, eq=False)
class Graph:
    """The edges of a node are those from its place in ``starts`` up to the next node's."""

    nodes: list[Any]
    starts: NDArray[np.int64]
    targets: NDArray[np.uint32]
    weights: NDArray[np.float64] | None
    """None if they are all the same."""

    @classmethod
    def of(cls, edges: Edges, name: str, *, is_directed: bool) -> Self:
        """Repeated edges add up. One that weighs nothing is never taken, but its nodes stay."""
        from scipy.sparse import csr_array, diags

        size, given = max(len(edges.nodes), 1), edges.weights
        scaled = np.ones(len(edges.sources))
        if given is not None:  # The scale changes no walk, and on this one no sum overflows.
            np.divide(given, given.max(initial=0) or 1, out=scaled)
        matrix = csr_array((scaled, (edges.sources, edges.targets)), (size, size))
        del scaled
        matrix.eliminate_zeros()
        if matrix.nnz == np.count_nonzero(loops := matrix.diagonal()):
            kind = "edge" if given is None else "edge that weighs more than 0"
            raise InputError(f"{name} has no {kind} between two nodes; give a graph with some")
        if not is_directed:
            if loops.any():  # which would otherwise count twice
                matrix = matrix - diags(loops / 2, format="csr")
            matrix = matrix + matrix.T
        matrix.sort_indices()
        is_even = matrix.data.min() == matrix.data.max()
        return cls(
            edges.nodes,
            matrix.indptr.astype(np.int64),
            matrix.indices.astype(np.uint32),
            None if is_even else matrix.data,
        )


class EdgeCollector:
    """Numbers the nodes of rows as they come, and keeps only 8 or 16 bytes of each row."""

    def __init__(self) -> None:
        self._numbers: dict[Any, int] = defaultdict(count().__next__)
        self._sources, self._targets, self._weights = array("i"), array("i"), array("d")
        self._has_weights = False

    def add(self, origin: str, rows: Iterable[Row], *, has_weights: bool) -> None:
        """``origin`` goes before a row's place, as in ``edges.csv, line``."""
        rows = iter(rows)
        while batch := list(islice(rows, ROWS_AT_ONCE)):
            places, sources, targets, weights = zip(*batch, strict=True)
            if has_weights and not self._has_weights:
                self._weights, self._has_weights = array("d", [1]) * len(self._sources), True
            if self._has_weights:
                found = checked_weights(weights, origin, places) if has_weights else None
                self._weights.extend([1] * len(batch) if found is None else found.tolist())
            for numbers, cells in (self._sources, sources), (self._targets, targets):
                if not self._has_numbered(cells, numbers):
                    row, cell = next((r, c) for r in batch for c in r[1:3] if not _is_node(c))
                    raise _bad_node(cell, f"{origin} {row[0]}")

    def _has_numbered(self, cells: Sequence[Any], numbers: "array[int]") -> bool:
        known = len(self._numbers)
        try:
            numbers.extend(map(self._numbers.__getitem__, cells))
        except TypeError:  # a cell that cannot be hashed
            return False
        return all(map(_is_node, islice(reversed(self._numbers), len(self._numbers) - known)))

    def edges(self, *, reads_digits: bool) -> Edges:
        """Nodes are integers if all are, or if it ``reads_digits`` and all are spelt as such."""
        keys: list[Any] = [
            str(each) if isinstance(each, str) else int(each) for each in self._numbers
        ]
        self._numbers.clear()
        if any(isinstance(key, str) for key in keys):
            keys = list(map(str, keys))
            if reads_digits:
                keys = _as_integers(keys) or keys
        nodes = sorted(set(keys))
        places = dict(zip(nodes, range(len(nodes)), strict=True))
        numbers = np.array([places[key] for key in keys], np.int32)
        sources, targets = (numbers[np.asarray(each)] for each in (self._sources, self._targets))
        return Edges(
            nodes, sources, targets, np.asarray(self._weights) if self._has_weights else None
        )


def checked_weights(cells: Any, origin: str, places: Sequence[Any]) -> NDArray[np.float64]:
    try:
        is_real = getattr(cells, "dtype", np.dtype(float)).kind in "biuf"
        weights = np.asarray(cells if is_real else None, np.float64).reshape(len(places))
    except (TypeError, ValueError, OverflowError):
        weights = np.array([number_in(cell) for cell in cells], np.float64)
    for at in np.flatnonzero(~((weights >= 0) & (weights < np.inf)))[:1].tolist():
        cell = cells[at].item() if isinstance(cells[at], np.generic) else cells[at]
        found = "missing" if is_empty(cell) else reprlib.repr(cell)
        raise InputError(
            f"{origin} {places[at]}: the weight is {found}; give a number from 0 up, such as 2.5, "
            f"or set {option('weighted')} to 0 to ignore the weights"
        )
    return weights


def number_in(cell: Any) -> float | None:
    with suppress(TypeError, ValueError, OverflowError):
        return float(cell)
    return None


def _is_node(cell: Any) -> bool:
    if isinstance(cell, str):
        return bool(cell.strip()) and "\0" not in cell
    return (
        isinstance(cell, Real | Decimal) and not isinstance(cell, bool) and float(cell).is_integer()
    )


def _bad_node(cell: object, place: str) -> InputError:
    if is_empty(cell):
        return InputError(f"{place}: a node is missing; give each edge two, or leave the row out")
    return InputError(f"{place}: a node is {described(cell)}; name each by a string or an integer")


def _as_integers(words: list[str]) -> list[int] | None:
    """pandas writes 7.0 in a column that has had a gap, and NumPy writes 7.000e+00."""
    integers = []
    for word in words:
        if spells_integer(digits := word.removesuffix(".0")):
            integers.append(int(digits))
        elif "e+" in word and (number := number_in(word)) is not None and number.is_integer():
            integers.append(int(number))
        else:
            return None
    low, high = min(integers), max(integers)
    return integers if low >= -(2**63) and high < (2**63 if low < 0 else 2**64) else None
