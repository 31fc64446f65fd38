"""Notices a long table that was given without ``group_by``, whose orders would train as items."""

import os
import reprlib
from collections.abc import Sequence
from itertools import islice, pairwise
from typing import Any

import numpy as np

from ct2vec._corpus.sources import corpus_paths, opened_if_encoded
from ct2vec._errors import InputError, option
from ct2vec._files import open_text

_FEWEST_ROWS, _MOST_ROWS = 20, 5000
_MOST_COLUMNS = 8
_LARGEST_MEAN_ORDER = 30
_MOSTLY = 0.75
_HEAD_CHARACTERS = 1 << 17


def refuse_two_columns(corpus: Any) -> None:
    """Orders and products are often numbered alike, so nothing could tell them from pairs."""
    if tuple(getattr(corpus, "shape", ()))[1:] == (2,):
        raise InputError(
            "the corpus is an array of two columns; if they are an order and its item, give "
            f"{option('group_by')}=0 and {option('column')}=1, if they are the edges of a graph, "
            "pass ct2vec.Walks(array), and if each row is a pair of items, pass array.tolist()"
        )


def refuse_rows_as_baskets(corpus: Any, name: str, encoding: str, separator: str | None) -> None:
    """For a corpus of baskets: its first rows must not be those of a table of orders."""
    rows = first_rows(corpus, encoding, separator)
    widths = set(map(len, rows))
    if len(rows) < _FEWEST_ROWS or len(widths) > 1 or not 2 <= widths.pop() <= _MOST_COLUMNS:
        return
    columns = [list(map(str, column)) for column in zip(*rows, strict=True)]
    # Baskets of one size recur, and an order seldom lists an item twice.
    if len(set(zip(*columns, strict=True))) < _MOSTLY * len(rows):
        return
    if any(
        _names_orders(each, columns[:at] + columns[at + 1 :]) for at, each in enumerate(columns)
    ):
        raise InputError(
            f"{name} seems to have a row for each item of an order, such as "
            f"{reprlib.repr(rows[1])}, and not for each basket; name the column of the orders "
            f"with {option('group_by')}, and that of the items with {option('column')}. If the "
            "rows are baskets, give them as an iterator, or on standard input"
        )


def _names_orders(column: list[str], others: list[list[str]]) -> bool:
    """Whether its many values come in runs, or are never found in another column."""
    values = set(column)
    if len(values) * _LARGEST_MEAN_ORDER < len(column):
        return False
    changes = sum(first != second for first, second in pairwise(column))
    is_in_runs = changes < len(values) < _MOSTLY * len(column)
    return is_in_runs or all(map(values.isdisjoint, others))


def first_rows(corpus: Any, encoding: str, separator: str | None) -> list[Sequence[Any]]:
    """None of a source that can be read only once."""
    if paths := corpus_paths(corpus):
        if not os.path.isfile(paths[0]) or opened_if_encoded(corpus) is not corpus:
            return []
        with open_text(paths[0], encoding, "replace") as file:
            lines = file.read(_HEAD_CHARACTERS).split("\n")[:-1]
        return [line.split(separator) for line in lines[:_MOST_ROWS] if line.strip()]
    if not isinstance(corpus, list | tuple | np.ndarray) or not getattr(corpus, "ndim", 1):
        return []
    rows = [
        row.tolist() if isinstance(row, np.ndarray) else row for row in islice(corpus, _MOST_ROWS)
    ]
    return rows if all(isinstance(row, list | tuple) for row in rows) else []
