"""Streams the named columns of a CSV, TSV, JSON lines or Parquet file, a few rows at a time.

::

    for record in read_records("reviews.csv", ["text", "label"], whole=True):
        text, label = record.cells  # record.fields has the whole row, and record.place its line
"""

import difflib
import json
import os
import reprlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any, NamedTuple

from ct2vec._errors import InputError, SettingsError, option
from ct2vec._extras import needs_extra
from ct2vec._files.paths import StrPath, display_name, is_remote
from ct2vec._files.reading import format_suffix, open_input, open_text
from ct2vec._files.surrogates import Mender
from ct2vec._files.table import HEAD_ROWS, Lines, Row, Table, checked_text, not_blank, open_lines

ROWS_AT_ONCE = 4096

DELIMITED_SUFFIXES = {".csv": ",", ".tsv": "\t"}
JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
PARQUET_SUFFIXES = (".parquet", ".pq")
_READ_BYTES = 1 << 20
_LISTED_COLUMNS = 30
_BY_NUMBER = ", or give its number from 1 if the file has no headings"
_AS_LISTS = f"; if each line is a basket or a walk, set only {option('separator')}, to "


class Record(NamedTuple):
    """One row. The cells of CSV and TSV are strings, and a key that a JSON object lacks is None."""

    origin: str
    number: int
    cells: list[Any]
    """Those of the columns that were asked for."""
    fields: dict[str, Any] | None
    """The whole row by its headings, if that was asked for. Without headings they are 1, 2, ..."""

    @property
    def place(self) -> str:
        """Such as ``reviews.csv, line 7``."""
        return f"{self.origin} {self.number}"


def read_records(
    path: StrPath,
    columns: Sequence[str],
    encoding: str = "utf-8",
    separator: str | None = None,
    *,
    whole: bool = False,
) -> Iterator[Record]:
    """Each of ``columns`` is a heading, or in CSV or TSV without headings a number from 1."""
    name, suffix = display_name(path), format_suffix(path)
    if suffix in PARQUET_SUFFIXES:
        yield from _parquet_records(path, columns, whole)
        return
    with open_lines(path, encoding) as lines:
        first = list(islice(not_blank(lines), 1))
        lines = chain(first, lines)
        is_object = any(line.lstrip().startswith("{") for _, line in first)
        if suffix in JSON_SUFFIXES or (
            is_object and suffix not in DELIMITED_SUFFIXES and not separator
        ):
            yield from _json_records(name, _objects(name, lines, encoding), columns, whole)
        elif first:
            heading = next((column for column in columns if not column.isdecimal()), "")
            usual = DELIMITED_SUFFIXES.get(suffix, "\t")
            table = Table(name, lines, encoding, separator, heading=heading, usual=usual)
            yield from _delimited_records(table, columns, whole)


def refuse_table(path: StrPath, encoding: str, *, splits_at_spaces: bool) -> None:
    """For a file that is about to be read as text: list its columns if it is a table."""
    name, suffix = display_name(path), format_suffix(path)
    if not (is_remote(path) or os.path.isfile(path)):
        return
    if suffix in (*PARQUET_SUFFIXES, *JSON_SUFFIXES):
        for record in read_records(path, [], encoding, whole=True):
            raise no_such_column(name, None, list(record.fields or ()))
    if suffix not in DELIMITED_SUFFIXES:
        return
    with open_text(path, encoding, "replace") as file:
        head = file.read(_READ_BYTES).split("\n")[:HEAD_ROWS]
    table = Table(name, enumerate(head, 1), encoding, usual=DELIMITED_SUFFIXES[suffix])
    table.drop_title()
    for header in table.first[:1]:
        # A file of plain lines, or of single words between tabs, is a text whatever it is called.
        is_plain = header.width == 1 and " " in header.cells[0]
        is_words = splits_at_spaces and table.separator == "\t" and " " not in "".join(head)
        if not is_plain and not is_words:
            advice = f"{_BY_NUMBER}{_AS_LISTS}{table.separator!r}"
            raise no_such_column(name, None, header.cells, advice)


def checked_separator(separator: object) -> str | None:
    r"""The option's value. A tab is hard to type, so ``\t`` and ``tab`` stand for it."""
    character = "\t" if separator in (r"\t", "tab") else separator
    if character is None or (isinstance(character, str) and character not in '"\n'):
        return character
    raise SettingsError(f"{option('separator')} is {separator!r}; give one such as ',' or tab")


def find_column(name: str, column: object, headings: Sequence[Any], advice: str = "") -> int:
    """The place of ``column`` among ``headings``. Its case matters only if two are alike."""
    places = [n for n, each in enumerate(headings) if each == column] or [
        n for n, each in enumerate(headings) if _folded(each) == _folded(column)
    ]
    if len(places) > 1:
        raise InputError(f"{name} has several columns called {column!r}; rename the others")
    if not places:
        raise no_such_column(name, column, headings, advice)
    return places[0]


def no_such_column(name: str, column: object, columns: Sequence[Any], more: str = "") -> InputError:
    """The error for a table without ``column``, or for one whose column was not chosen."""
    listed = ", ".join(map(reprlib.repr, columns[:_LISTED_COLUMNS])) or "none"
    listed += ", and more" * (len(columns) > _LISTED_COLUMNS)
    if column is None:
        choice = f"choose one with {option('column')}"
        return InputError(f"{name} is a table, with the columns {listed}; {choice}{more}")
    folded = {_folded(each): each for each in columns}
    close = difflib.get_close_matches(_folded(column), folded, 1)
    advice = f"did you mean {folded[close[0]]!r}?" if close else f"choose one of them{more}"
    return InputError(f"{name} has no column {column!r}, but has {listed}; {advice}")


def _folded(heading: object) -> str:
    return str(heading).strip().casefold()


def _delimited_records(table: Table, columns: Sequence[str], whole: bool) -> Iterator[Record]:
    if not table.first:
        return
    header = _header(table, columns)
    if _are_places(table, header, columns):
        headings = [str(number + 1) for number in range(header.width)]
    else:
        headings = list(map(header.cell, range(header.width)))
        del table.first[: table.first.index(header) + 1]
    places = [find_column(table.name, column, headings, _BY_NUMBER) for column in columns]
    origin = f"{table.name}, line"
    for row in table:
        if row.is_broken or not len(row.cells) <= header.width <= row.width:
            fault = (
                "a quotation mark is not closed, or is not doubled inside its cell"
                if row.is_broken
                else f"the row has {row.width} cell{'s' * (row.width > 1)}, and line {header.line} "
                f"has {header.width}"
            )
            raise InputError(
                f"{origin} {row.line}: {fault}; mend the row, or if {table.separator!r} does not "
                f"separate the columns, set {option('separator')}{_AS_LISTS}{table.separator!r}"
            )
        fields = {each: row.cell(n) for n, each in enumerate(headings)} if whole else None
        yield Record(origin, row.line, list(map(row.cell, places)), fields)


def _header(table: Table, columns: Sequence[str]) -> Row:
    """The row that has ``columns``, or else the first of several cells. Those above are titles."""
    rows, widest = [], 1
    for row in table.first[:HEAD_ROWS]:
        if row.filled > widest or widest == 1:
            rows.append(row)
            widest = row.filled
    names = {_folded(column) for column in columns if not column.isdecimal()}
    headed = [row for row in rows if names and names <= set(map(_folded, row.cells))]
    if headed:
        return max(headed, key=lambda row: row.filled)
    return next((row for row in rows if row.filled > 1), rows[0])


def _are_places(table: Table, header: Row, columns: Sequence[str]) -> bool:
    """Whether ``columns`` count from 1. A number is a heading unless it tops a column of them."""
    if not columns or not all(column.isdecimal() for column in columns):
        return False
    if not set(columns) <= set(header.cells):
        return True
    # pandas numbers all the columns that have no name.
    is_numbered = "".join(header.cells).isdecimal()
    judged = range(header.width) if is_numbered else map(header.cells.index, columns)
    below = [[row.cell(at) for row in table.first if row.line > header.line] for at in judged]
    return all(0 < int(column) <= header.width for column in columns) and all(
        2 * sum(not cell.strip("-.0123456789") for cell in cells) >= len(cells) for cells in below
    )


def _objects(name: str, lines: Lines, encoding: str) -> Iterator[tuple[int, dict[str, Any]]]:
    mender = Mender()
    for number, line in not_blank(lines):
        if not line.isascii():
            checked_text(name, number, line, encoding)
        try:
            row, cause = json.loads(line), ""
            if "\\ud" in line or "\\uD" in line:
                row = mender.mended(row, f"{name}, line {number}")
        except (ValueError, RecursionError) as error:
            row, cause = None, f" ({getattr(error, 'msg', 'too large')})"
        if not isinstance(row, dict):
            raise InputError(
                f"{name}, line {number}: not a whole JSON object{cause}; put one on each line, "
                "as pandas does with to_json(orient='records', lines=True)"
            )
        yield number, row


def _json_records(
    name: str, rows: Iterator[tuple[int, dict[str, Any]]], columns: Sequence[str], whole: bool
) -> Iterator[Record]:
    """Writers leave out a key that has no value, so it is missing only if no row has it."""
    origin, missing, first = f"{name}, line", set(columns), None
    for number, row in rows:
        first, cells = first or list(row), []
        for column in columns:
            key = column if column in row else _key_like(column, row)
            cells.append(row.get(key))
            if missing and key in row:
                missing.discard(column)
        yield Record(origin, number, cells, row if whole else None)
    if missing and first:
        raise no_such_column(name, min(missing), first)


def _key_like(column: str, row: dict[str, Any]) -> str:
    return next((key for key in row if _folded(key) == _folded(column)), column)


def _parquet_records(path: StrPath, columns: Sequence[str], whole: bool) -> Iterator[Record]:
    name = display_name(path)
    with _parquet(path) as file:
        headings = file.schema_arrow.names
        keys = [headings[find_column(name, column, headings)] for column in columns]
        wanted = None if whole else list(dict.fromkeys(keys))
        batches = file.iter_batches(ROWS_AT_ONCE, columns=wanted, use_threads=False)
        origin, number = f"{name}, row", 0
        for batch in batches:
            values = [batch.column(key).to_pylist() for key in keys]
            for fields, *cells in zip(
                batch.to_pylist() if whole else [None] * len(batch), *values, strict=True
            ):
                number += 1
                yield Record(origin, number, cells, fields)


@contextmanager
def _parquet(path: StrPath) -> Iterator[Any]:
    with needs_extra("parquet"):
        import pyarrow.parquet
    with open_input(path) as file:
        try:
            # Without a buffer, the column of a whole row group would be read at one go.
            yield pyarrow.parquet.ParquetFile(file, buffer_size=_READ_BYTES, pre_buffer=False)
        except (pyarrow.ArrowException, OSError, UnicodeDecodeError) as error:
            cause = str(error).strip().partition("\n")[0]
            raise InputError(
                f"cannot read {display_name(path)} as Parquet ({cause}); copy or save it again"
            ) from error
