"""Tells text, binary and GloVe files apart by their first bytes."""

import codecs
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ct2vec._core.numbers import parse_binary
from ct2vec._errors import InputError
from ct2vec._vectors.formats.fields import explain_line, final_numbers, split_fields
from ct2vec._vectors.formats.foreign import refuse_by_likeness, refuse_by_signature
from ct2vec._vectors.formats.layouts import Layout
from ct2vec._vectors.formats.limits import MAX_DIMENSIONS, MAX_ROW_BYTES, MAX_ROWS, too_long

HEAD_BYTES = 1 << 16
_SAMPLE_LINES = 100

_HEADER = re.compile(rb"\s*(\d{1,30})[ \t]+(\d{1,30})[ \t]*(\r*\n|\r|\Z)")
_NUMBER_LIKE = re.compile(rb"(?i)[-+]?([.,]?\d[-+.,\de]*|nan|inf|infinity)")
_CONTROL = re.compile(rb"[\0-\x08\x0b\x0c\x0e-\x1f]")


@dataclass(frozen=True)
class Preamble:
    """What the start of a file says about the rest."""

    layout: Layout
    rows: int | None  # as the header claims
    size: int
    line_end: bytes
    header_lines: int
    body: bytes  # what was read beyond the header


def detect(name: str, head: bytes, read: Callable[[int], bytes]) -> Preamble:
    """``head`` is the first ``HEAD_BYTES`` of the file, and ``read`` gives more."""
    refuse_by_signature(name, head)
    whole = len(head) < HEAD_BYTES
    head = head.removeprefix(codecs.BOM_UTF8)
    header = _HEADER.match(head)
    body = head[header.end() :] if header else head
    while not whole and not (b"\n" in body or b"\r" in body):
        if len(body) > MAX_ROW_BYTES:
            if header:  # binary rows need no line ends
                break
            refuse_by_likeness(name, head)
            raise too_long(name, "line 1")
        more = read(min(len(body) + HEAD_BYTES, MAX_ROW_BYTES + 1 - len(body)))
        body, whole = body + more, not more

    # A carriage return ends lines only where no line feed does, since a word may hold one.
    first_lines = header[0] if header else body
    line_end = b"\r" if b"\r" in first_lines and b"\n" not in first_lines else b"\n"
    lines = body.split(line_end)
    if not whole and len(lines) > 1:
        lines.pop()
    sample = [line for line in lines if line.strip(b" \t\r\n")][:_SAMPLE_LINES]

    if header:
        rows, size = int(header[1]), int(header[2])
        if rows > MAX_ROWS or not 1 <= size <= MAX_DIMENSIONS:
            raise InputError(
                f"{name}: its header claims {rows:,} words of {size:,} dimensions, and the limits "
                f"are {MAX_ROWS:,} words and 1 to {MAX_DIMENSIONS:,} dimensions; mend the header"
            )
        layout: Layout = "binary" if _is_binary(body, sample, size, whole) else "text"
        return Preamble(layout, rows, size, line_end, header[0].count(line_end), body)

    votes = Counter(map(final_numbers, sample))
    # On a tie the longer row wins: a short row is then an error, not a word with a number in it.
    size = max(votes, key=lambda size: (votes[size], size), default=0)
    if votes[0] or not sample:
        refuse_by_likeness(name, head)
    if not sample or (not size and _CONTROL.search(body)):
        raise InputError(
            f"{name} is not a file of word vectors: it is not text, and it lacks the header "
            "'WORDS DIMENSIONS' of a binary file; export the vectors as word2vec text"
        )
    if not size:
        line = next(line for line in sample if not final_numbers(line))
        raise InputError(
            f"{name} is not a file of word vectors: on line {lines.index(line) + 1}, "
            + explain_line(line, None)
        )
    if size > MAX_DIMENSIONS:
        raise InputError(f"{name} has more dimensions than the limit of {MAX_DIMENSIONS:,}")
    return Preamble("glove", None, size, line_end, 0, body)


def _is_binary(body: bytes, lines: list[bytes], size: int, whole: bool) -> bool:
    """Floats can hold any byte and text can be damaged, so no one sign decides."""
    textual = sum(map(_looks_like_text_row, lines))
    if lines and textual == len(lines):
        return False
    signs = (2 * textual < len(lines), not _is_plain_text(body), _fits_binary(body, size, whole))
    return sum(signs) >= 2


def _looks_like_text_row(line: bytes) -> bool:
    fields = split_fields(line[-200:])[0 if line.startswith((b" ", b"\t")) else 1 :][-2:]
    return any(map(_NUMBER_LIKE.fullmatch, fields)) and _is_plain_text(b" ".join(fields[-1:]))


def _is_plain_text(data: bytes) -> bool:
    try:
        codecs.utf_8_decode(data, "strict", False)  # the last character may be cut
    except UnicodeDecodeError:
        return False
    return not _CONTROL.search(data)


def _fits_binary(body: bytes, size: int, whole: bool) -> bool:
    room = np.empty((len(body) // (4 * size) + 1, size), np.float32)
    _, used, _, _, failed = parse_binary(body, room, b"latin-1")
    return not failed and (used == len(body) or not whole)
