"""Finds what is odd in rows that could be read, and describes each kind in one line."""

import re
from collections.abc import Iterator, Sequence
from itertools import filterfalse
from statistics import median_low

from ct2vec._core.numbers import is_number, print_rows
from ct2vec._errors import InputError
from ct2vec._files.exported_words import export_note
from ct2vec._row_blocks import row_blocks
from ct2vec._vectors.formats.detection import Preamble
from ct2vec._vectors.formats.fields import quote, split_fields
from ct2vec._vectors.formats.limits import MAX_WORD_CHARACTERS
from ct2vec._vectors.formats.rows import Rows

UNDECODABLE = "has bytes that are not"

# Digits beyond these are past the precision of a float32, or nearly.
_DECIMALS_THAT_MATTER = 6
_ESCAPED_BYTE = re.compile("[\udc80-\udcff]")


def some(words: Sequence[str], noun: str = "word") -> str:
    """A count with an example: ``2 words (the first is 'ika')``."""
    if len(words) == 1:
        return f"1 {noun} ({quote(words[0])})"
    return f"{len(words):,} {noun}s (the first is {quote(words[0])})"


def non_finite_note(words: Sequence[str]) -> str:
    return f"has nan or inf in the vectors of {some(words)}; their similarities mean nothing"


def repeats_note(repeats: Sequence[str]) -> str:
    return f"repeats a word on {some(repeats, 'row')}; each keeps its first vector"


def undecodable_notes(words: Sequence[str], encoding: str) -> list[str]:
    if not (found := list(filter(_ESCAPED_BYTE.search, filterfalse(str.isascii, words)))):
        return []
    return [
        f"{UNDECODABLE} {encoding} in {some(found)}; they are kept as they "
        "are, but if the file has another encoding, name it with --encoding"
    ]


def later_fields(word: str) -> list[bytes]:
    """The parts of a word after its first space or tab, which could be mistaken for numbers."""
    return split_fields(word.encode(errors="replace"))[1:]


def diagnose(name: str, start: Preamble, rows: Rows, encoding: str) -> Iterator[str]:
    """Each continues a sentence that starts with the file's name. A misread file is refused."""
    if start.rows is not None and len(rows) > start.rows:
        yield f"has more rows than the {start.rows:,} of its header; {len(rows):,} were read"
    if rows.wordless:
        place = "row" if start.layout == "binary" else "line"
        others = f" and {len(rows.wordless) - 1:,} more" * (len(rows.wordless) > 1)
        yield f"has numbers but no word on {place} {rows.wordless[0]}{others}, left out"
    if rows.non_finite:
        yield non_finite_note(rows.non_finite)

    unusual = list(filterfalse(str.isalpha, rows.words))
    yield from undecodable_notes(unusual, encoding)
    if start.layout == "binary":
        return
    spaced = [word for word in unusual if " " in word or "\t" in word]
    if _ends_inside_a_number(start, rows.unended):
        yield (
            f"may be cut inside its last number, {quote(rows.unended.split()[-1])}, which is short "
            "and has no line end after it; download it again, or end the line if it is whole"
        )
    numbered = [word for word in spaced if any(map(is_number, later_fields(word)))]
    if misreading := _misreading(start, rows, numbered):
        if not _is_as_ct2vec_writes(start, rows):
            raise InputError(f"{name} {misreading}")
        yield misreading
    elif note := _export_note(rows.words):
        yield note
    elif numbered:
        yield (
            f"has more than {start.size:,} numbers on some rows; "
            f"the first were read as part of {some(numbered)}"
        )


def _misreading(start: Preamble, rows: Rows, numbered: list[str]) -> str | None:
    """A sign that what stands in the place of the words is something else, and the cure."""
    words = rows.words
    if len(numbered) == len(words) > 1 and all(_is_decimal(word.split()[-1]) for word in words):
        return f"seems to have more than {start.size:,} numbers on every row; mend its header"
    for word in numbered:
        if sum(b"." in field and is_number(field) for field in later_fields(word)) > 1:
            return f"seems to have too many numbers on the row {quote(word)}; mend or remove it"
    if start.layout != "glove" or not words:
        return None
    if note := _export_note(words):
        cause = note
    elif all(map(_is_decimal, words)):
        cause = "seems to be a matrix without words; start each row with its word"
    elif start.size == 1 and b"." not in b"".join(start.body.split()[1::2]):
        cause = "seems to be a list of words with counts; name the file of their vectors"
    elif _starts_with_headings(start):
        cause = "seems to start with column headings; remove them"
    else:
        return None
    return f"{cause}. If it is right as it is, add the first line '{len(words)} {start.size}'"


def _export_note(words: list[str]) -> str | None:
    # If a number ends every word, the rows are likelier too long than indexed.
    is_too_long = all(any(map(is_number, later_fields(word)[-1:])) for word in words[1:] or words)
    return None if is_too_long else export_note(words)


def _is_decimal(field: str) -> bool:
    return "." in field and is_number(field.encode(errors="replace"))


def _is_as_ct2vec_writes(start: Preamble, rows: Rows) -> bool:
    """Whatever ct2vec has saved must open, however odd its words are."""
    line, word = bytearray(), rows.words[0].encode(errors="surrogateescape")
    length = print_rows([word], rows.vectors[:1], b" ", line)
    return start.body.startswith(line[:length]) and max(map(len, rows.words)) <= MAX_WORD_CHARACTERS


def _ends_inside_a_number(start: Preamble, line: bytes) -> bool:
    """Whether a last line that has no end stops in a number with fewer digits than the others.

    The missing line end alone is no sign, since editors and ``"\\n".join`` leave it out too.
    """
    if not line[-1:].strip():
        return False
    first = start.body.lstrip().partition(start.line_end)[0]
    *others, last = (
        field.lower().lstrip(b"+-0123456789").removeprefix(b".")
        for row in (first, line)
        for field in split_fields(row)[-start.size :]
    )
    usual = median_low(map(len, others))
    if all(b"e" in other for other in others):
        return len(last) < usual
    if b"e" in last:
        return last.endswith((b"e-0", b"e+0"))
    return len(last) < min(usual, _DECIMALS_THAT_MATTER)


def _starts_with_headings(start: Preamble) -> bool:
    """Whether the first row counts the columns, as a data frame's does, above real numbers."""
    first, _, rest = start.body.lstrip().partition(start.line_end)
    headings = split_fields(first)[1:]
    counted = ([b"%d" % (column + base) for column in range(start.size)] for base in (0, 1))
    return start.size > 2 and b"." in rest and headings in counted


def drop_repeats(rows: Rows) -> list[str]:
    """Keep the first row of each word, in place, and return the words of the others."""
    if len(set(rows.words)) == len(rows.words):
        return []
    first: dict[str, int] = {}
    repeats = [word for row, word in enumerate(rows.words) if first.setdefault(word, row) != row]
    kept = list(first.values())
    vectors = rows.vectors[: len(kept)]
    for block in row_blocks(vectors):
        vectors[block] = rows.vectors[kept[block]]
    rows.words, rows.vectors = list(first), vectors
    return repeats
