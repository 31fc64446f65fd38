"""Reads one column of CSV, TSV, JSON lines or Parquet files, a few rows at a time."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice
from typing import Any

from ct2vec._corpus.cells import Placed
from ct2vec._corpus.columns import ROWS_AT_ONCE, no_such_column
from ct2vec._corpus.delimited import BY_NUMBER, HEAD_LINES, delimited_cells, find_header
from ct2vec._corpus.text_files import shared_files, unchanging
from ct2vec._errors import InputError
from ct2vec._extras import needs_extra
from ct2vec._files import StrPath, display_name, is_remote, open_input, open_text
from ct2vec._files.reading import is_compressed

_DELIMITED = {".csv": ",", ".tsv": "\t"}
_JSON = (".jsonl", ".ndjson", ".json")
_PARQUET = (".parquet", ".pq")
_READ_BYTES = 1 << 20


def refuse_table(path: StrPath, encoding: str, *, splits_at_spaces: bool) -> None:
    """For a file that is about to be read as text: list its columns if it is a table."""
    name, suffix = display_name(path), _suffix(path)
    if suffix not in (*_DELIMITED, *_JSON, *_PARQUET) or not (
        is_remote(path) or os.path.isfile(path)
    ):
        return
    if suffix in _PARQUET:
        with _parquet(path) as file:
            raise no_such_column(name, None, file.schema_arrow.names)
    with open_text(path, encoding) as lines:
        if suffix in _JSON:
            for _, row in _json_rows(name, lines):
                raise no_such_column(name, None, list(row))
            return
        head = list(islice(iter(lambda: lines.readline(_READ_BYTES), ""), HEAD_LINES))
    header = find_header(head, None, _DELIMITED[suffix])
    # A file of plain lines, or of single words between tabs, is a text whatever it is called.
    is_plain = len(header.names) == 1 and " " in header.names[0]
    is_words = splits_at_spaces and header.delimiter == "\t" and not any(" " in x for x in head)
    if header.names and not is_plain and not is_words:
        raise no_such_column(name, None, header.names, BY_NUMBER)


def table_cells(
    paths: Sequence[StrPath], column: str, encoding: str, share: tuple[int, int]
) -> Iterator[Placed]:
    """The cells of share ``(r, n)``. A file that a border falls in is first read to count them."""
    for path, first, last in shared_files(paths, share):
        unit = "row" if _suffix(path) in _PARQUET else "line"
        place = partial(_place, f"{display_name(path)}, {unit}")
        with unchanging(path):
            start, stop = 0, None
            if last - first < 1:
                count = sum(1 for _ in _cells(path, column, encoding))
                start, stop = int(count * first), int(count * last)
            for number, cell in islice(_cells(path, column, encoding), start, stop):
                yield place, number, cell


def _place(file_and_unit: str, number: int) -> str:
    return f"{file_and_unit} {number}: the cell"


def _suffix(path: StrPath) -> str:
    stem = os.path.splitext(path)[0] if is_compressed(path) else path
    return os.path.splitext(stem)[1].lower()


def _cells(path: StrPath, column: str, encoding: str) -> Iterator[tuple[int, Any]]:
    name, suffix = display_name(path), _suffix(path)
    if suffix in _PARQUET:
        yield from enumerate(_parquet_cells(path, column), 1)
        return
    with open_text(path, encoding) as file:
        lines = chain([first := file.readline()], file)
        if suffix in _JSON or (suffix not in _DELIMITED and first.lstrip().startswith("{")):
            yield from _json_cells(name, lines, column)
        else:
            yield from delimited_cells(name, lines, column, _DELIMITED.get(suffix, "\t"))


def _json_rows(name: str, lines: Iterable[str]) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
        except (ValueError, RecursionError) as error:
            row, cause = None, f" ({getattr(error, 'msg', 'too large')})"
        else:
            cause = ""
        if not isinstance(row, dict):
            raise InputError(
                f"{name}, line {number}: not a whole JSON object{cause}; put one on each line, "
                "as pandas does with to_json(orient='records', lines=True)"
            )
        yield number, row


def _json_cells(name: str, lines: Iterable[str], column: str) -> Iterator[tuple[int, Any]]:
    """Writers leave out a key that has no value, so it is missing only if no row has it."""
    others: list[str] | None = []
    for number, row in _json_rows(name, lines):
        others = None if others is None or column in row else others or list(row)
        yield number, row.get(column)
    if others:
        raise no_such_column(name, column, others)


def _parquet_cells(path: StrPath, column: str) -> Iterator[Any]:
    with _parquet(path) as file:
        if column not in file.schema_arrow.names:
            raise no_such_column(display_name(path), column, file.schema_arrow.names)
        for batch in file.iter_batches(ROWS_AT_ONCE, columns=[column], use_threads=False):
            yield from batch.column(0).to_pylist()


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
