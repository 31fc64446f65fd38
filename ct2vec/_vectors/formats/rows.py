"""Reads the rows of a text or binary file, a block at a time, straight into their matrix."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from ct2vec._core.numbers import parse_binary, parse_text
from ct2vec._errors import CutFileError, InputError
from ct2vec._row_blocks import BLOCK_BYTES, non_finite_rows
from ct2vec._vectors.formats.detection import Preamble
from ct2vec._vectors.formats.fields import explain_line
from ct2vec._vectors.formats.layouts import Matrix
from ct2vec._vectors.formats.limits import MAX_ROW_BYTES, too_long

_READ_BYTES = 1 << 18  # stays in cache between being read and being parsed


@dataclass
class Rows:
    """The rows as the file has them, repeated words included."""

    vectors: Matrix
    words: list[str] = field(default_factory=list)
    wordless: list[int] = field(default_factory=list)  # the lines or binary rows left out, from 1
    non_finite: list[str] = field(default_factory=list)
    unended: bytes = b""  # the last line of text, if nothing ends it

    def __len__(self) -> int:
        return len(self.words) + len(self.wordless)


def read_rows(
    name: str,
    start: Preamble,
    read: Callable[[int], bytes],
    encoding: str,
    limit: int | None,
    file_bytes: int | None,
) -> Rows:
    """Read on from ``start``. ``file_bytes`` is the size of the whole, where that is known."""
    binary = start.layout == "binary"
    wanted = sys.maxsize if limit is None else limit
    rows = Rows(_first_room(name, start, wanted, file_bytes))
    passed = 0 if binary else start.header_lines
    data, ended = start.body, False
    while len(rows.words) < wanted:
        filled = len(rows.words)
        if filled == len(rows.vectors):
            _resize(name, rows.vectors, min(wanted, filled + filled // 8 + _block_rows(start)))
        room = rows.vectors[filled:]
        words, used, lines, wordless, failed = (
            parse_binary(data, room, encoding.encode())
            if binary
            else parse_text(data, room, encoding.encode(), start.line_end[0])
        )
        rows.words += words
        rows.wordless += [passed + 1 + line for line in wordless]
        rows.non_finite += [words[row] for row in non_finite_rows(room[: len(words)])]
        passed += lines
        data = data[used:]
        if failed:
            raise _bad_row(name, start, passed + 1, data)
        if len(words) == len(room):
            continue
        if ended:
            _check_end(name, start, len(rows), data)
            break
        if len(data) > MAX_ROW_BYTES:
            raise too_long(name, f"{'row' if binary else 'line'} {passed + 1}")
        more = read(min(max(_READ_BYTES, len(data)), MAX_ROW_BYTES + 1 - len(data)))
        ended = not more
        if ended and not binary:
            rows.unended = data
        data += more or (b"" if binary else start.line_end)
    _resize(name, rows.vectors, len(rows.words))
    return rows


def _block_rows(start: Preamble) -> int:
    return BLOCK_BYTES // (4 * start.size) + 1


def _first_room(name: str, start: Preamble, wanted: int, file_bytes: int | None) -> Matrix:
    """Room for what the header claims, but never for more than the file could hold."""
    # GloVe's header leaves out its last row, and the end is only found with room for one more.
    count = min(wanted, 0 if start.rows is None else start.rows + 2)
    if file_bytes is not None:
        number_bytes = 4 if start.layout == "binary" else 2
        most = file_bytes // (number_bytes * start.size + 1)
        if start.rows and not most and start.size > file_bytes:
            raise CutFileError(
                f"{name}: its header claims {start.rows:,} words of {start.size:,} dimensions, "
                f"but it has only {file_bytes:,} bytes; download or save it again"
            )
        count = min(count, most + 1)
    try:
        return np.empty((count, start.size), np.float32)
    except MemoryError:
        raise _too_large(name, count - 2 * (count != wanted), start.size) from None


def _resize(name: str, vectors: Matrix, count: int) -> None:
    """Unlike a copy, realloc moves pages, so the matrix is never in memory twice."""
    try:
        vectors.resize((count, vectors.shape[1]), refcheck=False)
    except MemoryError:
        raise _too_large(name, count, vectors.shape[1]) from None


def _too_large(name: str, count: int, size: int) -> InputError:
    return InputError(
        f"{name} does not fit in memory: {count:,} words of {size:,} dimensions take "
        f"{4 * count * size / 1e9:,.1f} GB; read fewer with a limit"
    )


def _bad_row(name: str, start: Preamble, number: int, data: bytes) -> InputError:
    if start.layout == "binary":
        return InputError(
            f"{name}, binary row {number}: expected a word, so the row before it does not have "
            f"{start.size:,} float32 numbers or its word holds a space; download or save it again"
        )
    line = data.partition(start.line_end)[0]
    return InputError(f"{name}, line {number}: {explain_line(line, start.size)}")


def _check_end(name: str, start: Preamble, found: int, rest: bytes) -> None:
    if start.rows is None:
        return
    if found < start.rows:
        raise CutFileError(
            f"{name} ends early: its header promises {start.rows:,} words, but it has {found:,}; "
            "download or save it again, or mend the header"
        )
    if rest.strip():
        raise InputError(
            f"{name} has {len(rest):,} stray bytes after row {found:,}, so its rows do not have "
            f"{start.size:,} float32 numbers each; download or save it again"
        )
