"""Reads one column of a CSV or TSV file."""

import ast
import csv
import json
import re
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from ct2vec._corpus.columns import no_such_column
from ct2vec._errors import InputError

BY_NUMBER = ", or give its number from 1 if the file has no headings"
HEAD_LINES = 20

_DELIMITERS = "\t,;|"
# A quotation mark that never closes would otherwise take the rest of the file into memory.
_LONGEST_CELL = 1 << 26
# pandas writes a list as Python prints it, and an array the same way but without commas.
_ITEM = re.compile(r"""-?[0-9]+(?![0-9])|'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\"""")
_PRINTED_LIST = re.compile(rf"\[\s*+(?:(?:{_ITEM.pattern}|\.\.\.)[\s,]*+)*+\]")


@dataclass(frozen=True)
class Header:
    line: int
    """From 0."""
    delimiter: str
    names: list[str]


def find_header(head: list[str], column: str | None, usual: str) -> Header:
    """The first line with ``column`` or with several cells. Those above it are titles.

    ``usual`` is the delimiter that the file's name suggests. Another takes its place only where it
    does not split the line, as in the CSV files of a spreadsheet that uses semicolons.
    """
    headers = []
    for number, line in enumerate(head):
        if line.startswith("sep=") or not line.strip():  # Excel's own way to name the delimiter
            continue
        ways = [Header(number, each, _names(line, each)) for each in usual + _DELIMITERS]
        header = max(ways, key=lambda way: (column in way.names, len(way.names) > 1))
        if column in header.names or sum(map(bool, header.names)) > 1:
            return header
        headers.append(header)
    return headers[0] if headers else Header(0, usual, [])


def _names(line: str, delimiter: str) -> list[str]:
    with _long_cells():
        cells = next(csv.reader([line[:_LONGEST_CELL]], delimiter=delimiter, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def delimited_cells(
    name: str, lines: Iterator[str], column: str, usual: str
) -> Iterator[tuple[int, Any]]:
    """Each row's first line and its cell. A ``column`` of digits is a place, and not a heading."""
    head, is_number = list(islice(lines, HEAD_LINES)), column.isdecimal()
    header = find_header(head, None if is_number else column, usual)
    if not header.names:
        return
    if is_number and not 0 < int(column) <= len(header.names):
        raise InputError(f"{name} has no column {column}; they go from 1 to {len(header.names)}")
    if not is_number and column not in header.names:
        raise no_such_column(name, column, header.names, BY_NUMBER)
    if not is_number and header.names.count(column) > 1:
        raise InputError(f"{name} has several columns called {column!r}; rename the others")
    place = int(column) - 1 if is_number else header.names.index(column)
    skipped = 0 if is_number else header.line + 1
    holds_lists = None
    with _long_cells():
        for number, row in _rows(name, chain(head[skipped:], lines), skipped + 1, header):
            cell = row[place].strip()
            listed = None if holds_lists is False else _as_list(cell)
            if listed is not None and "..." in cell and "..." in _ITEM.sub("", cell):
                raise InputError(
                    f"{name}, line {number}: the list was cut short with ... when it was saved; "
                    "save lists and not arrays, or save the table as Parquet"
                )
            if holds_lists is None and cell:
                holds_lists = listed is not None
            yield number, cell if listed is None else listed


def _rows(
    name: str, lines: Iterator[str], number: int, header: Header
) -> Iterator[tuple[int, list[str]]]:
    """Some programs quote the cells of a TSV file and others never do, so a row may be either."""
    taken: list[str] = []
    put_back: deque[str] = deque()

    def next_line() -> str:
        taken.append(put_back.popleft() if put_back else next(lines, ""))
        return taken[-1]

    def new_reader() -> Iterator[list[str]]:
        return csv.reader(
            iter(next_line, ""), delimiter=header.delimiter, skipinitialspace=True, strict=True
        )

    reader = new_reader()
    while True:
        try:
            if (row := next(reader, None)) is None:
                return
            fault = _width_fault(row, header)
        except csv.Error:
            row, fault = [], "a quotation mark is not closed, or is not doubled inside its cell"
        if fault:
            row = taken[0].removesuffix("\n").split("\t")
            if header.delimiter != "\t" or _width_fault(row, header):
                raise InputError(f"{name}, line {number}: {fault}; mend the row, or remove it")
            put_back.extendleft(filter(None, reversed(taken[1:])))
            del taken[1:]
            reader = new_reader()
        if len(row) >= len(header.names):
            yield number, row
        number += len(taken)
        taken.clear()


def _width_fault(row: list[str], header: Header) -> str | None:
    """A blank line is no fault, nor are the empty cells that a spreadsheet adds at the end."""
    width = len(header.names)
    if len(row) == width or not "".join(row[width if len(row) > width else 0 :]).strip():
        return None
    cells = "1 cell" if len(row) == 1 else f"{len(row)} cells"
    return f"the row has {cells}, and line {header.line + 1} has {width}"


def _as_list(cell: str) -> list[Any] | None:
    if not (cell.startswith("[") and cell.endswith("]")):
        return None
    with suppress(ValueError, RecursionError):
        return list(json.loads(cell))
    if _PRINTED_LIST.fullmatch(cell):
        with suppress(SyntaxError, ValueError):
            return [_item(each) for each in _ITEM.findall(cell)]
    return None


def _item(printed: str) -> Any:
    if printed[0] not in "'\"":
        return int(printed)
    return ast.literal_eval(printed) if "\\" in printed else printed[1:-1]


@contextmanager
def _long_cells() -> Iterator[None]:
    """The csv module has one limit for the whole process, and by default it is 128 KiB."""
    old = csv.field_size_limit(_LONGEST_CELL)
    try:
        yield
    finally:
        csv.field_size_limit(old)
