"""Writes labelled rows as text. A row that stays in its own format stays as it was written."""

import csv
import gzip
import io
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date, time, timedelta
from decimal import Decimal
from functools import cache
from itertools import chain
from typing import BinaryIO, NamedTuple
from uuid import UUID

from ct2vec._classifying.tables.reading import kind_by_name
from ct2vec._classifying.tables.rows import Labelled, Rows
from ct2vec._errors import InputError
from ct2vec._files import open_output
from ct2vec._printable import is_formula

_GZIP_LEVEL = 6  # gzip's own. Python's is 9, which is slower and saves next to nothing

_Lines = Callable[[Labelled], str]


@contextmanager
def text_writer(path: str, first: Rows, added: tuple[str, str]) -> Iterator["_TextWriter"]:
    """The name chooses the format, or else the ``first`` rows do."""
    wanted, own = kind_by_name(path), first.layout
    stays = not wanted or (wanted.kind, wanted.separator) == (own.kind, own.separator)
    stays |= own.kind == "delimited" and wanted == kind_by_name(first.name)
    if stays and own.kind != "parquet":
        start, lines = _as_written(first, added)
    elif wanted and wanted.kind == "delimited":
        start, lines = _as_delimited(first, added, wanted.separator)
    else:
        start, lines = "", lambda labelled: _json_lines(labelled, added)
    is_gzip = path.lower().endswith(".gz")
    with open_output(path, compress=not is_gzip) as file:
        writer = _TextWriter(file, lines, is_gzip)
        writer.write(writer.encoded(start))
        yield writer


class _TextWriter(NamedTuple):
    file: BinaryIO
    lines: _Lines
    is_gzip: bool
    """Pieces of gzip may follow one another, so that all threads can compress."""

    def encoded(self, text: str) -> bytes:
        content = text.encode("utf-8", "surrogateescape")
        return gzip.compress(content, _GZIP_LEVEL, mtime=0) if self.is_gzip else content

    def prepare(self, labelled: Labelled) -> bytes:
        return self.encoded(self.lines(labelled))

    def write(self, prepared: bytes) -> None:
        self.file.write(prepared)


def _as_text(cell: object) -> object:
    """An apostrophe before a formula makes it text for a spreadsheet."""
    return f"'{cell}" if isinstance(cell, str) and is_formula(cell) else cell


def _as_written(first: Rows, added: tuple[str, str]) -> tuple[str, _Lines]:
    separator, is_json = first.layout.separator, first.layout.kind == "json"
    keys = [json.dumps(heading) for heading in added]

    def cell(value: object) -> str:
        text = "" if value is None else str(value)
        is_plain = separator not in text and not set(text) & set('"\r\n')
        return text if is_plain else '"' + text.replace('"', '""') + '"'

    @cache
    def before_probability(label: object) -> str:
        if is_json:
            return f"{keys[0]}: {json.dumps(label)}, {keys[1]}: {'null' * (label is None)}"
        return f"{separator}{cell(_as_text(label))}{separator}"

    def extended(line: str, more: str) -> str:
        row = line.rstrip("\r\n")
        end = line[len(row) :] or "\n"
        if not is_json:
            return f"{row}{more}{end}"
        row = row.rstrip()[:-1].rstrip()
        return f"{row}{', ' * (row[-1] != '{')}{more}}}{end}"

    def lines(labelled: Labelled) -> str:
        written = labelled.rows.lines
        return "".join(
            extended(written[row], before_probability(label) + ("" if p is None else f"{p:g}"))
            for row, label, p in labelled.results()
        )

    headings = "".join(separator + cell(_as_text(heading)) for heading in added)
    return first.title + (first.heading_line and extended(first.heading_line, headings)), lines


def _json_lines(labelled: Labelled, added: tuple[str, str]) -> str:
    def spelt(value: object) -> str:
        if isinstance(value, date | time):
            return value.isoformat()
        if isinstance(value, Decimal | UUID | timedelta):
            return str(value)
        raise InputError(
            f"{labelled.rows.name} has values of the type {type(value).__name__}, which text "
            "cannot hold; write Parquet (.parquet)"
        )

    encode = json.JSONEncoder(ensure_ascii=False, default=spelt).encode
    return "".join(encode(record) + "\n" for record in labelled.records(added))


def _as_delimited(first: Rows, added: tuple[str, str], separator: str) -> tuple[str, _Lines]:
    own = first.layout.headings or dict.fromkeys(chain.from_iterable(first.values))
    headings = [*own, *added]

    def joined(rows: Sequence[Sequence[object]]) -> str:
        text = io.StringIO()
        # With this line end a lone CR in a cell is quoted too.
        writer = csv.writer(text, delimiter=separator, lineterminator="\r\n")
        writer.writerows(map(_as_text, row) for row in rows)
        return text.getvalue()

    def lines(labelled: Labelled) -> str:
        rows = []
        for record in labelled.records(added):
            rows.append([cell(record.pop(heading, None), labelled) for heading in headings])
            for key in record:
                raise InputError(
                    f"{labelled.rows.name} has a key {key!r} that its first rows lack; "
                    "write JSON lines (.jsonl)"
                )
        return joined(rows)

    def cell(value: object, labelled: Labelled) -> object:
        if isinstance(value, bytes):
            raise InputError(
                f"{labelled.rows.name} has bytes in a column; write Parquet (.parquet)"
            )
        is_nested = isinstance(value, dict | list)
        return json.dumps(value, ensure_ascii=False, default=str) if is_nested else value

    return joined([headings]), lines
