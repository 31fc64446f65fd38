"""Writes every key's nearest keys as a table, a block of keys at a time."""

import csv
import io
from collections.abc import Iterator
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from ct2vec._corpus.vocabulary import LINE_END_WORD
from ct2vec._errors import OutputError, SettingsError
from ct2vec._extras import needs_extra
from ct2vec._files import open_output
from ct2vec._files.packed_words import are_integers
from ct2vec._files.reading import format_suffix
from ct2vec._files.records import DELIMITED_SUFFIXES, PARQUET_SUFFIXES
from ct2vec._printable import is_formula, printable
from ct2vec._vectors import search
from ct2vec._vectors.table import VectorTable

HEADINGS = ("key", "rank", "neighbor", "cosine")

_PAIRS_AT_ONCE = 1 << 16

# The four columns, with rows of the table in the place of keys.
_Block = tuple[NDArray[Any], NDArray[Any], NDArray[Any], NDArray[Any]]


def check_table_name(path: str) -> None:
    """Raise unless the name says a format that can be written. Standard output gets CSV."""
    if _suffix(path) in PARQUET_SUFFIXES:
        with needs_extra("parquet"):
            import pyarrow.parquet  # noqa: F401
    elif _suffix(path) not in DELIMITED_SUFFIXES:
        raise SettingsError(f"cannot write {path}: end its name with .csv, .tsv or .parquet")


def write_neighbors(path: str, vectors: VectorTable, count: int) -> int:
    """Write ``count`` neighbours of each key, and return the number of rows written."""
    keys, blocks = vectors.index_to_key, _blocks(vectors, count)
    with open_output(path) as file:
        if _suffix(path) in PARQUET_SUFFIXES:
            return _write_parquet(path, file, keys, blocks)
        return _write_text(file, keys, blocks, DELIMITED_SUFFIXES[_suffix(path)])


def _suffix(path: str) -> str:
    return ".csv" if path == "-" else format_suffix(path)


def _blocks(vectors: VectorTable, count: int) -> Iterator[_Block]:
    """A key without a direction has no neighbours and is none, like word2vec's line end."""
    matrix, norms = vectors._matrix, vectors.norms
    is_usable = np.isfinite(norms) & (norms > 0)
    if LINE_END_WORD in vectors.key_to_index:
        is_usable[vectors.key_to_index[LINE_END_WORD]] = False
    usable = np.flatnonzero(is_usable)
    count = min(count, len(usable) - 1)
    step = _PAIRS_AT_ONCE // max(count, 1) + 1
    for start in range(0, len(usable) if count > 0 else 0, step):
        own = usable[start : start + step]
        queries = search.unit(matrix[own], norms[own])
        rows, cosines = search.nearest(matrix, norms, queries, count + 1, is_usable)
        # Among equal vectors, a key need not be its own first neighbour.
        others = np.argsort(rows == own[:, None], axis=1, kind="stable")[:, :count]
        rows, cosines = np.take_along_axis(rows, others, 1), np.take_along_axis(cosines, others, 1)
        ranks = np.tile(np.arange(1, count + 1, dtype=np.int32), len(own))
        yield own.repeat(count), ranks, rows.ravel(), cosines.astype(np.float32).ravel()


def _write_text(file: BinaryIO, keys: list[Any], blocks: Iterator[_Block], separator: str) -> int:
    def write(rows: Any) -> None:
        text = io.StringIO()
        csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
        file.write(text.getvalue().encode())

    cells = np.array([_cell(str(key)) for key in keys], object)
    write([HEADINGS])
    total = 0
    for own, ranks, rows, cosines in blocks:
        numbers = map("{:.6f}".format, cosines.tolist())
        write(zip(cells[own], ranks.tolist(), cells[rows], numbers, strict=True))
        total += len(own)
    return total


def _cell(key: str) -> str:
    """An apostrophe before a formula makes it text for a spreadsheet."""
    return "'" * is_formula(key) + printable(key)


def _write_parquet(path: str, file: BinaryIO, keys: list[Any], blocks: Iterator[_Block]) -> int:
    import pyarrow
    import pyarrow.parquet

    try:
        is_unsigned = are_integers(keys) and max(keys) >= 1 << 63
        named = pyarrow.array(keys, pyarrow.uint64() if is_unsigned else None)
    except UnicodeEncodeError as error:
        raise OutputError(
            f"cannot write {path}: the word {error.object!r} is not UTF-8; "
            "name the encoding of the vectors with --encoding"
        ) from None
    kinds = (named.type, pyarrow.int32(), named.type, pyarrow.float32())
    schema, total = pyarrow.schema(zip(HEADINGS, kinds, strict=True)), 0
    with pyarrow.parquet.ParquetWriter(file, schema) as writer:
        for own, ranks, rows, cosines in blocks:
            columns = [named.take(own), ranks, named.take(rows), cosines]
            writer.write_table(pyarrow.table(columns, schema=schema))
            total += len(own)
    return total
