"""Splits a text table into rows of cells, for lexicons, test sets and labelled texts alike.

The ``csv`` module parses it. What each column means is for the caller to say.
"""

import csv
import re
import reprlib
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice, tee
from typing import NamedTuple, TextIO

from ct2vec._errors import InputError, InputWarning, option
from ct2vec._files.paths import StrPath, display_name
from ct2vec._files.reading import open_text

LONGEST_LINE = 1 << 24
NAME_THE_COLUMNS = f"name the columns with the option {option('columns')}"

# The lines that are not blank, each with its number and without its line end.
Lines = Iterator[tuple[int, str]]

# In order of trust: a file of semicolons may hold decimal commas, and any may hold spaces.
_SEPARATORS = "\t|;, "
_SAMPLE_LINES = 2000
_SAMPLE_CHARACTERS = 1 << 20
_SHOWN_CHARACTERS = 60

_COMMENT = re.compile(r"#+( |$)")
_EXCEL_SEPARATOR = re.compile(r'"?sep=(.)"?')
_HEAD_AND_COLON = re.compile(r'^([^\s,;|":]+): ')
_QUOTED_CELL = re.compile(r'(?<![^\t|;,\n]) *"(?:[^"]|"")*+" *(?![^\t|;,\n])')
_COMMA_IN_NUMBER = re.compile(r"(?<=\d),(?=\d)")
_SPACED_WORD = re.compile(r"[^ \t]+")
_NOT_TABLES = {
    "a web page or XML, not a table; download it again": r"(?i)<(!doctype|html|\?xml)",
    "JSON, not a table; save it as CSV": r'\[\s*[\[{"]|\{\s*"[^"]*"\s*:',
}


class Row(NamedTuple):
    """A row's cells, without the empty ones at its end."""

    line: int
    cells: list[str]
    is_split: bool
    """Whether the line has the table's separator, if only before empty cells."""

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))

    @property
    def shown(self) -> str:
        return " ".join(self.cells)[:_SHOWN_CHARACTERS]


class Table:
    """The rows of one file, less blank ones and comments. It can be gone through once.

    Unless ``separator`` is given, it is the first that splits most lines into ``widths[0]`` cells,
    or failing that ``widths[1]``. With ``head_colon``, ``big: large`` is two cells as well.
    """

    def __init__(
        self,
        name: str,
        lines: Lines,
        encoding: str,
        widths: Sequence[int],
        separator: str | None = None,
        *,
        comments: bool = True,
        head_colon: bool = False,
    ) -> None:
        self.name = name
        lines, ahead = tee(lines)
        texts = [line for line in _sample(ahead) if not (comments and _COMMENT.match(line))]
        for kind, start in _NOT_TABLES.items():
            if re.match(start, "\n".join(texts).lstrip()):
                raise InputError(f"{name} is {kind}")
        if texts and (stated := _EXCEL_SEPARATOR.fullmatch(texts[0])):
            separator, lines = separator or stated[1], islice(lines, 1, None)
        if head_colon:
            texts = [_HEAD_AND_COLON.sub("", line) or line for line in texts]
        self.separator = separator or _separator(texts, widths)
        if head_colon:
            lines = ((n, _HEAD_AND_COLON.sub(rf"\1{self.separator}", line)) for n, line in lines)
        self._later = (row for row in self._rows(lines, encoding, comments) if row.cells)
        self.first = list(islice(self._later, _SAMPLE_LINES))
        """The rows to judge the columns by. One that is deleted from here is not read."""
        if not self.first:
            raise InputError(f"{name} is empty")

    def __iter__(self) -> Iterator[Row]:
        return chain(self.first, self._later)

    def drop_title(self) -> None:
        """Start at the first row that fills two cells, if there is one."""
        del self.first[: next((n for n, row in enumerate(self.first) if row.filled > 1), 0)]

    def error(self, row: Row, expected: str) -> InputError:
        return bad_line(self.name, row.line, row.shown, expected)

    def _rows(self, lines: Lines, encoding: str, comments: bool) -> Iterator[Row]:
        separator = self.separator
        while numbered := next(lines, None):
            number, line = numbered
            if comments and _COMMENT.match(line):
                continue
            if separator == " ":
                # A word may hold a no-break space, unless the line has no other kind.
                cells = words if len(words := _SPACED_WORD.findall(line)) > 1 else line.split()
            elif '"' in line and len(separator) == 1:
                lines, ahead = tee(lines)
                cells, more = _parsed(line, (text for _, text in ahead), separator)
                del ahead  # else it would hold on to every later line
                for _ in range(more):
                    next(lines)
            else:
                cells = line.split(separator)
            checked_text(self.name, number, "".join(cells), encoding)
            is_split = len(cells) > 1
            if separator != " ":
                cells = list(map(str.strip, cells))
            while cells and not cells[-1]:
                cells.pop()
            yield Row(number, cells, is_split)


class Tally:
    """Counts what a file holds that is not understood, to say so once."""

    def __init__(self, name: str, what: str, advice: str) -> None:
        self._name, self._what, self._advice = name, what, advice
        self.counts: Counter[str] = Counter()
        self._line = 0

    def add(self, line: int, example: str) -> None:
        self._line = self._line or line
        self.counts[example] += 1

    def __str__(self) -> str:
        examples = ", ".join(reprlib.repr(each) for each, _ in self.counts.most_common(3))
        return (
            f"{self._name}: {self._what} ({self.counts.total():,}, first on line {self._line}: "
            f"{examples}{', ...' * (len(self.counts) > 3)}); {self._advice}"
        )

    def report(self) -> None:
        if self.counts:
            warn(str(self))


def warn(message: str) -> None:
    warnings.warn(InputWarning(message), stacklevel=2)


@contextmanager
def open_lines(path: StrPath, encoding: str) -> Iterator[Lines]:
    """Bytes that ``encoding`` lacks are let through, for ``checked_text`` to find."""
    with open_text(path, encoding, "surrogateescape") as file:
        yield _lines(display_name(path), file, encoding)


def bad_line(name: str, number: int, line: str, expected: str) -> InputError:
    found = line[:_SHOWN_CHARACTERS]
    return InputError(f"{name}, line {number}: expected {expected}; found {found!r}")


def checked_text(name: str, number: int, text: str, encoding: str) -> str:
    """``text``, unless it holds bytes that ``encoding`` could not decode."""
    try:
        text.encode()
    except UnicodeEncodeError:
        raise _not_text(name, number, encoding) from None
    return text


def _not_text(name: str, number: int, encoding: str) -> InputError:
    return InputError(
        f"{name}, line {number}: this is not {encoding} text; "
        f"save it as text or CSV in UTF-8, or name its encoding with {option('encoding')}"
    )


def _lines(name: str, file: TextIO, encoding: str) -> Lines:
    for number, line in enumerate(iter(partial(file.readline, LONGEST_LINE + 1), ""), 1):
        if "\0" in line:
            raise _not_text(name, number, encoding)
        line = line.rstrip("\n").removeprefix("\ufeff")  # where two files were joined
        if len(line) > LONGEST_LINE:
            raise InputError(f"{name}, line {number}: over {LONGEST_LINE:,} characters; split it")
        if line and not line.isspace():
            yield number, line


def _sample(lines: Lines) -> Iterator[str]:
    characters = 0
    for _, line in islice(lines, _SAMPLE_LINES):
        yield line
        if (characters := characters + len(line)) > _SAMPLE_CHARACTERS:
            return


def _separator(sample: list[str], widths: Sequence[int]) -> str:
    lines = _QUOTED_CELL.sub("x", "\n".join(sample)).split("\n")
    sizes = [_sizes(line.strip()) for line in lines]
    for width in widths:
        split = [each for each in sizes if max(each.values()) >= width]
        if 2 * len(split) >= len(lines):
            break
    votes = {s: sum(each[s] >= width for each in split) for s in _SEPARATORS}
    most = (s for s in _SEPARATORS if 2 * votes[s] > len(split))
    return next(most, max(votes, key=votes.__getitem__) if split else " ")


def _sizes(line: str) -> dict[str, int]:
    """The cells that each separator would give. Between spaces, 1,800 is a word."""
    words = len(line.split())
    if words > 1:
        line = _COMMA_IN_NUMBER.sub("", line)
    return {separator: line.count(separator) + 1 for separator in _SEPARATORS} | {" ": words}


def _parsed(line: str, later: Iterator[str], separator: str) -> tuple[list[str], int]:
    """The cells of the row that starts on ``line``, and how many ``later`` lines it runs over."""
    line = re.sub(f'" +(?={re.escape(separator)}|$)', '"', line)
    texts = (text + "\n" for text in chain([line], later))
    reader = csv.reader(texts, delimiter=separator, skipinitialspace=True, strict=True)
    limit = csv.field_size_limit(LONGEST_LINE)
    try:
        cells = next(reader)
        # Files of tabs are seldom quoted, so a cell that takes in whole rows is no cell.
        if not any("\n" in cell and separator == "\t" and "\t" in cell for cell in cells):
            return cells, reader.line_num - 1
    except csv.Error:
        pass
    finally:
        csv.field_size_limit(limit)
    return line.split(separator), 0  # its quotation marks are part of the text
