"""Reads a long table, which has a row for each item, as one sentence for each basket."""

import reprlib
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from itertools import islice
from numbers import Real
from operator import itemgetter
from typing import Any, Self

import numpy as np

from ct2vec._corpus.blocks import Block, IntegerBlock
from ct2vec._corpus.cells import is_empty
from ct2vec._corpus.columns import table_rows
from ct2vec._corpus.grouping import gathered
from ct2vec._corpus.scratch import Scratch
from ct2vec._corpus.text_files import unchanging
from ct2vec._corpus.token_lists import described, share_of, token_list_blocks
from ct2vec._errors import InputError, SettingsError, option, warn
from ct2vec._files import StrPath
from ct2vec._files.packed_words import spells_integer
from ct2vec._files.records import ROWS_AT_ONCE, read_records

Column = str | int

# Where a row is, as in "orders.csv, line" and 7, and then its item, its group and its time.
_Row = tuple[str, int, Sequence[Any]]


@dataclass(frozen=True)
class LongTable:
    """The columns of the items, of their baskets, and of their order within a basket."""

    column: Column
    group_by: Column
    order_by: Column | None

    @classmethod
    def of(
        cls, column: Column | None, group_by: Column | None, order_by: Column | None
    ) -> Self | None:
        if group_by is None:
            if order_by is not None:
                raise SettingsError(
                    f"{option('order_by')} orders the items of a group; add {option('group_by')}"
                )
            return None
        if column is None or column == group_by:
            raise SettingsError(
                f"{option('group_by')} names the column of the baskets; "
                f"name that of their items with {option('column')}"
            )
        for keyword, given in ("column", column), ("group_by", group_by), ("order_by", order_by):
            if not isinstance(given, str | int | np.integer | None):
                raise SettingsError(f"{option(keyword)} is {reprlib.repr(given)}; name one column")
        return cls(column, group_by, order_by)

    @property
    def _columns(self) -> list[Column]:
        return [each for each in (self.column, self.group_by, self.order_by) if each is not None]

    def file_rows(
        self, paths: Sequence[StrPath], encoding: str, separator: str | None
    ) -> Iterator[_Row]:
        for path in paths:
            with unchanging(path):
                for each in read_records(path, list(map(str, self._columns)), encoding, separator):
                    yield each[:3]

    def rows_of(self, table: Any) -> Iterator[_Row]:
        """Those of a data frame, or of any iterable of rows."""
        rows = table_rows(table, self._columns) or self._picked(table)
        return (("the corpus, row", number, row) for number, row in enumerate(rows, 1))

    def _picked(self, rows: Any) -> Iterator[Sequence[Any]]:
        if not isinstance(rows, Iterable):
            raise InputError(f"the corpus is {described(rows)}, which has no rows to group")
        pick = itemgetter(*self._columns)
        for row in _as_lists(rows) if isinstance(rows, np.ndarray) else rows:
            try:
                yield pick(None if isinstance(row, str | bytes) else row)  # type: ignore[arg-type]
            except (LookupError, TypeError):
                advice = "name its keys" if isinstance(row, Mapping) else "number its cells from 0"
                raise InputError(
                    f"the corpus has the row {reprlib.repr(row)}, which lacks one of the columns "
                    f"{self._columns}; {advice}"
                ) from None

    def blocks(
        self, name: str, rows: Iterable[_Row], folder: str | None, share: tuple[int, int]
    ) -> Generator[Block | IntegerBlock, None, None]:
        """The baskets, in the order of their first rows. Every share reads the whole table."""
        cells = _Cells(name, rows)
        with closing(Scratch(folder)) as scratch:
            count, baskets = gathered(cells, scratch)
            part = share_of(range(count), share)
            baskets = islice(baskets, part.start, part.stop)
            if self.order_by is not None:
                baskets = ([item for _, item in sorted(b, key=itemgetter(0))] for b in baskets)
            key = cells.final_keys().__getitem__
            baskets = (list(map(key, basket)) for basket in baskets)
            yield from token_list_blocks(
                baskets, name, lambda index: f"{name}, basket {part.start + index + 1}"
            )


class _Cells:
    """Gives each row's group with its item, or with its time and its item."""

    def __init__(self, name: str, rows: Iterable[_Row]) -> None:
        self._name, self._rows = name, rows
        self._items: dict[Any, str | int] = {}  # so that the rows of an item share one object

    def final_keys(self) -> dict[str | int, str | int]:
        """Once all are read: digits are ids if every item is one, from a file as from a frame."""
        words = {item: str(item) for item in self._items.values()}
        # pandas writes 7.0 in a column of integers that has an empty cell.
        digits = {item: word.removesuffix(".0") for item, word in words.items()}
        are_integers = all(map(spells_integer, digits.values()))
        return {item: int(digits[item]) if are_integers else words[item] for item in words}

    def __iter__(self) -> Iterator[tuple[str, Any]]:
        count, skipped, known = 0, 0, self._items
        for origin, number, (item, group, *when) in self._rows:
            count += 1
            key = known.get(item) if type(item) in (str, int) else None
            is_lacking = key is None and _is_missing(item)
            if is_lacking or _is_missing(group) or (when and _is_missing(when[0])):
                skipped += 1
                continue
            if key is None:
                key = known[key] = _item(item, f"{origin} {number}")
            yield str(group), ((_time(when[0], origin, number), key) if when else key)
        if skipped == count > 0:
            raise InputError(
                f"{self._name} has an empty cell in every row; check the columns' names"
            )
        if skipped:
            warn(f"{self._name}: skipped {skipped:,} of {count:,} rows, which have an empty cell")


def _item(cell: object, place: str) -> str | int:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, Real | Decimal) and not isinstance(cell, bool) and cell % 1 == 0:
        return int(cell)  # type: ignore[arg-type]
    raise InputError(f"{place}: the item is {described(cell)}; give a string or an integer")


def _is_missing(cell: Any) -> bool:
    if type(cell) in (str, int):  # the usual cells, told quickly
        return isinstance(cell, str) and not cell.strip()
    # pandas's missing time differs from itself.
    return is_empty(cell) or (isinstance(cell, date) and cell != cell)


def _time(cell: Any, origin: str, number: int) -> Any:
    """A number that sorts as ``cell`` does."""
    value = _parsed(cell.strip()) if isinstance(cell, str) else cell
    if isinstance(value, Real | Decimal) and value == value:
        return value
    if isinstance(value, timedelta):
        return value.total_seconds()
    if isinstance(value, time):
        value = datetime.combine(date(2000, 1, 1), value)
    elif isinstance(value, date) and not isinstance(value, datetime):
        value = datetime.combine(value, time())
    if isinstance(value, datetime):
        return (value if value.tzinfo else value.replace(tzinfo=UTC)).timestamp()
    raise InputError(
        f"{origin} {number}: {option('order_by')} has {described(cell)}; "
        "write a number, or a time in the form 2024-12-31 23:59:59"
    )


def _parsed(text: str) -> object:
    for parse in int, float, datetime.fromisoformat, time.fromisoformat:
        if parse != time.fromisoformat or ":" in text:  # else 10,5 would be a time of day
            with suppress(ValueError):
                return parse(text)
    return None


def _as_lists(array: np.ndarray[Any, Any]) -> Iterator[Any]:
    for start in range(0, len(array), ROWS_AT_ONCE):
        yield from array[start : start + ROWS_AT_ONCE].tolist()
