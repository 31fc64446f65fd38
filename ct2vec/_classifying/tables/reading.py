"""Reads rows with the one reader of tables, and keeps each as it was written, to write it again."""

import os
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any, TextIO, cast

from ct2vec._classifying.arrow_columns import arrow_texts, is_arrow_text
from ct2vec._classifying.sources import as_text
from ct2vec._classifying.tables.rows import Layout, Rows
from ct2vec._core.classify import Texts
from ct2vec._files import display_name, open_text, records
from ct2vec._files.reading import format_suffix
from ct2vec._files.table import Lines, Row, Table, _lines, checked_text, not_blank

_BATCH_ROWS, _BATCH_SIZE = 4096, 1 << 21

# A row's text, its values, and the row as it was written.
_Read = tuple[str | bytes | None, Any, str]


def kind_by_name(path: str) -> Layout | None:
    suffix = format_suffix(path)
    if suffix in records.DELIMITED_SUFFIXES:
        return Layout("delimited", separator=records.DELIMITED_SUFFIXES[suffix])
    if suffix in records.PARQUET_SUFFIXES:
        return Layout("parquet")
    return Layout("json") if suffix in records.JSON_SUFFIXES else None


def read_rows(
    path: str, column: str | None, separator: str | None, encoding: str
) -> Iterator[Rows]:
    """Without a ``column``, each line is a text. A file without even headings gives nothing."""
    name, named = display_name(path), kind_by_name(path)
    if column is None:
        records.refuse_table(path, encoding, splits_at_spaces=False)
    elif named and named.kind == "parquet":
        yield from _parquet_rows(path, column)
        return
    with open_text(path, encoding, "surrogateescape") as file:
        written = _Recorder(file)
        lines = _lines(name, cast(TextIO, written), encoding)
        title = heading_line = ""
        if column is None:
            layout, rows = Layout("text", ("text",)), _text_rows(name, lines, written, encoding)
        elif not (first := list(islice(not_blank(lines), 1))):
            return
        elif named.kind == "json" if named else first[0][1].lstrip()[0] == "{" and not separator:
            objects = records._objects(name, chain(first, lines), encoding)
            layout, rows = Layout("json"), _json_rows(name, objects, written, column)
        else:
            table = _WatchedTable(
                name,
                chain(first, lines),
                encoding,
                separator,
                heading="" if column.isdecimal() else column,
                usual=named.separator if named else "\t",
            )
            layout, title, heading_line, rows = _delimited_rows(table, written, column)
        for batch in _batches(rows):
            texts, values = Texts([row[0] for row in batch]), [row[1] for row in batch]
            start = title, heading_line, _share_read(file)
            yield Rows(name, layout, texts, values, [row[2] for row in batch], *start)


class _Recorder:
    """Stands between a file and its reader, and holds the lines with the ends that they had."""

    def __init__(self, file: Any) -> None:
        file.reconfigure(newline="")
        self._file, self._taken = file, 0
        self._lines: deque[str] = deque()

    def readline(self, limit: int) -> str:
        line: str = self._file.readline(limit)
        if line:
            self._lines.append(line.removeprefix("\ufeff"))
        return line.rstrip("\r\n") + "\n" if "\r" in line[-2:] else line

    def take_before(self, number: int | None) -> list[str]:
        """The lines that are left before that of ``number``, or all of them."""
        count = len(self._lines) if number is None else number - 1 - self._taken
        self._taken += count
        return [self._lines.popleft() for _ in range(count)]


class _WatchedTable(Table):
    last_row: Row

    def __iter__(self) -> Iterator[Row]:
        for self.last_row in super().__iter__():
            yield self.last_row


def _text_rows(name: str, lines: Lines, written: _Recorder, encoding: str) -> Iterator[_Read]:
    for number, line in lines:
        text = line if line.isascii() else checked_text(name, number, line, encoding)
        yield text, [text], written.take_before(number + 1)[-1]


def _json_rows(
    name: str, objects: Iterator[tuple[int, dict[str, Any]]], written: _Recorder, column: str
) -> Iterator[_Read]:
    for record in records._json_records(name, objects, [column], True):
        cell = record.cells[0]
        text = cell if type(cell) is str else as_text(cell, f"{record.place}: the cell")
        yield text, record.fields, written.take_before(record.number + 1)[-1]


def _delimited_rows(
    table: _WatchedTable, written: _Recorder, column: str
) -> tuple[Layout, str, str, Iterator[_Read]]:
    """The layout, the title, the line of the headings, and the rows."""
    above, separator = list(table.first), table.separator
    found = records._delimited_records(table, [column], False)
    record = next(found, None)
    if not above:
        return Layout("delimited", (), separator), "", "", iter(())
    header = above[len(above) - len(table.first) - 1] if len(table.first) < len(above) else None
    top = header or table.last_row
    headings = tuple(header.cell(n) if header else str(n + 1) for n in range(top.width))
    title = "".join(written.take_before(top.line))

    def finish(row: Row) -> tuple[str, list[_Read]]:
        """``row`` as it was written, and the rows of empty cells that the reader passed over."""
        lines = written.take_before(record.number if record else None)
        empty: list[_Read] = []
        while len(lines) > 1 and not lines[-1].replace('""', "").replace(separator, "").strip():
            if (line := lines.pop()).strip(" \r\n"):
                cells = separator * (top.width - 1) or '""'
                empty.append((None, [], cells + line[len(line.rstrip("\r\n")) :]))
        whole = "".join(lines)
        if row.width > top.width:  # with empty cells, which would push the label out of its column
            cells = whole.rstrip("\r\n")
            whole = cells.rsplit(separator, row.width - top.width)[0] + whole[len(cells) :]
        return whole, empty[::-1]

    heading_line, first_empty = finish(header) if header else ("", [])

    def rows() -> Iterator[_Read]:
        nonlocal record
        yield from first_empty
        while record:
            text, row = record.cells[0], table.last_row
            record = next(found, None)
            line, empty = finish(row)
            yield text, row.cells, line
            yield from empty

    return Layout("delimited", headings, separator), title, heading_line, rows()


def _batches(rows: Iterator[_Read]) -> Iterator[list[_Read]]:
    """The last may be empty."""
    batch: list[_Read] = []
    size = 0
    for row in rows:
        batch.append(row)
        size += len(row[2])
        if size >= _BATCH_SIZE or len(batch) == _BATCH_ROWS:
            yield batch
            batch, size = [], 0
    yield batch


def _share_read(file: TextIO) -> float | None:
    """A decompressor gives the descriptor of the file beneath it."""
    with suppress(OSError, AttributeError, ZeroDivisionError):
        return os.lseek(file.fileno(), 0, os.SEEK_CUR) / os.fstat(file.fileno()).st_size
    return None


def _parquet_rows(path: str, column: str) -> Iterator[Rows]:
    name = display_name(path)
    with records._parquet(path) as file:
        schema, facts, done = file.schema_arrow, file.metadata, 0
        place = records.find_column(name, column, schema.names)
        layout = Layout("parquet", tuple(schema.names))
        size = sum(facts.row_group(n).total_byte_size for n in range(facts.num_row_groups))
        height = min(_BATCH_SIZE * facts.num_rows // max(size, 1) + 1, _BATCH_ROWS)
        for batch in file.iter_batches(height, use_threads=False):
            if is_arrow_text((cells := batch.column(place)).type):
                texts = arrow_texts(cells)
            else:
                numbered = enumerate(cells.to_pylist(), done + 1)
                texts = Texts([as_text(cell, f"{name}, row {n}: the cell") for n, cell in numbered])
            done += len(batch)
            yield Rows(name, layout, texts, batch, share_read=done / facts.num_rows)
        if not done:
            yield Rows(name, layout, Texts([]), schema.empty_table())
