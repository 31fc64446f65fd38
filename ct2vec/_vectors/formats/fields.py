"""The fields of a line of text, for telling layouts apart and for explaining a bad line."""

import re
from itertools import islice, takewhile

from ct2vec._core.numbers import is_number
from ct2vec._vectors.formats.limits import MAX_DIMENSIONS

_QUOTED_CHARACTERS = 40


def split_fields(line: bytes) -> list[bytes]:
    """Of a line with far too many fields, only the last are given, which are still too many."""
    backwards = re.finditer(rb"[^ \t]+", line.rstrip(b" \t\r")[::-1])
    return [field[0][::-1] for field in islice(backwards, MAX_DIMENSIONS + 2)][::-1]


def final_numbers(line: bytes) -> int:
    """How many numbers end the line. The first field is a word, unless a separator precedes it."""
    fields = split_fields(line)[0 if line.startswith((b" ", b"\t")) else 1 :]
    return sum(1 for _ in takewhile(is_number, reversed(fields)))


def quote(text: str | bytes | int) -> str:
    """The start of a key or line, fit for a one-line message."""
    if isinstance(text, int):
        return str(text)
    if isinstance(text, bytes):
        text = text[: 4 * _QUOTED_CHARACTERS + 4].decode(errors="replace")
    return repr(text[:_QUOTED_CHARACTERS]) + "..." * (len(text) > _QUOTED_CHARACTERS)


def explain_line(line: bytes, size: int | None) -> str:
    """Why the line is not a word and ``size`` numbers, and what to do about it."""
    fields, found = split_fields(line), final_numbers(line)
    last = fields[-1 - found] if len(fields) > found else b""
    numbers = "numbers" if size is None else f"{size:,} number{'s' * (size != 1)}"
    if len(fields) > 1 and re.fullmatch(rb"[-+]?\d+,\d+([eE][-+]?\d+)?", last):
        return f"{quote(last)} has a decimal comma; save the numbers with decimal points"
    if re.search(rb'[,;|] ?"?[-+]?\d', line):
        cause = "commas, semicolons or bars separate its fields; use spaces or tabs"
    elif len(fields) > 1 and last.startswith(b'"') and is_number(last.strip(b'"')):
        cause = "its numbers are in quotation marks; save it without them"
    elif size is None:
        cause = f"it ends with {quote(last)}; if this is a corpus, ct2vec-train makes its vectors"
    elif len(fields) > max(found + 1, size):
        cause = f"{quote(last)} is not a number; mend or remove the line"
    else:
        cause = f"it has {found:,}; mend or remove the line, or download the file again"
    return f"expected a word and {numbers} in {quote(line.strip())}, but {cause}"
