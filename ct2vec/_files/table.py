"""The one reader of delimited text: corpora, lexicons, test sets and labelled texts alike.

The ``csv`` module parses what is quoted. What each column means is for the caller to say.
"""

import csv
import re
import reprlib
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice, tee
from statistics import mode
from typing import Any, NamedTuple, TextIO

from ct2vec._errors import InputError, option, warn
from ct2vec._files.paths import StrPath, display_name
from ct2vec._files.reading import open_text

LONGEST_ROW = 1 << 26
HEAD_ROWS = 20
NAME_THE_COLUMNS = f"name the columns with the option {option('columns')}"

# Each line with its number, and without its line end.
Lines = Iterator[tuple[int, str]]

# In order of trust: a file of semicolons may hold decimal commas.
_SEPARATORS = "\t|;,"
# Programs that write the other separators often quote nothing.
_ALWAYS_QUOTED = (";", ",")
_SAMPLE_LINES = 2000
_SAMPLE_CHARACTERS = 1 << 20
_SHOWN_CHARACTERS = 60

_COMMENT = re.compile(r"#+( |$)")
_EXCEL_SEPARATOR = re.compile(r'"?sep=(.)"?')
_QUOTED_CELL = re.compile(r'(?<![^\t|;,\n]) *+"(?:[^"]++|"")*+" *+(?![^\t|;,\n])')
_COMMA_IN_NUMBER = re.compile(r"(?<=\d),(?=\d)")
_SPACED_WORD = re.compile(r"[^ \t]+")
_NOT_TABLES = {
    "a web page or XML, not a table; download it again": r"(?i)<(!doctype|html|\?xml)",
    "JSON, not a table; save it as CSV": r'\[\s*[\[{"]|\{\s*"[^"]*"\s*:',
}


class Row(NamedTuple):
    """A row's cells, without the spaces around them, and without the empty ones at its end."""

    line: int
    cells: list[str]
    width: int
    """The number of its cells, with the empty ones."""
    is_broken: bool
    """Whether it is a row of CSV with a quotation mark that had to be taken for text."""

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))

    @property
    def shown(self) -> str:
        return " ".join(self.cells)[:_SHOWN_CHARACTERS]


class Table:
    """The rows of one file, less the blank ones. It can be gone through once.

    Unless ``separator`` is given, it is the one that sets ``heading`` apart, or else the one that
    splits the most lines, or else the ``usual`` one. A list has ``words`` words or more in a row:
    it may also be split at spaces, have comments, and have rows of any length.
    """

    def __init__(
        self,
        name: str,
        lines: Lines,
        encoding: str,
        separator: str | None = None,
        *,
        words: int = 0,
        heading: str = "",
        usual: str = "\t",
    ) -> None:
        self.name, self._is_list = name, words > 0
        lines, ahead = tee(lines)
        sample = _sample(each for each in ahead if not self._is_passed_over(each[1]))
        if sample and (stated := _EXCEL_SEPARATOR.fullmatch(sample[0][1])):
            separator, stated_on = separator or stated[1], sample.pop(0)[0]
            lines = (numbered for numbered in lines if numbered[0] > stated_on)
        self._start = "\n".join(line for _, line in sample)[:_SAMPLE_CHARACTERS]
        # The added mark closes a cell in which the sample ends.
        bare = _QUOTED_CELL.sub("x", self._start + '"').split("\n")
        self.separator = (
            separator
            or _separator_of_heading(self._start, heading, usual)
            or _commonest_separator(bare, words)
            or (" " if words else usual)
        )
        self._width = 2 if words else mode(line.count(self.separator) + 1 for line in bare)
        self._later = self._rows(lines, encoding)
        self.first: list[Row] = []
        """The rows to judge the columns by. One that is deleted from here is not read."""
        for row in self._later:
            self.first.append(row)
            if row.line >= sample[-1][0]:
                break

    def __iter__(self) -> Iterator[Row]:
        return chain(self.first, self._later)

    def check(self) -> None:
        """Refuse a file that has no rows, or that is no table at all."""
        for kind, start in _NOT_TABLES.items():
            if re.match(start, self._start.lstrip()):
                raise InputError(f"{self.name} is {kind}")
        if not self.first:
            raise InputError(f"{self.name} is empty")

    def drop_title(self) -> None:
        """Start at the first row that fills two cells, if there is one."""
        del self.first[: next((n for n, row in enumerate(self.first) if row.filled > 1), 0)]

    def error(self, row: Row, expected: str) -> InputError:
        return bad_line(self.name, row.line, row.shown, expected)

    def _is_passed_over(self, line: str) -> bool:
        return not line or line.isspace() or bool(self._is_list and _COMMENT.match(line))

    def _rows(self, lines: Lines, encoding: str) -> Iterator[Row]:
        separator = self.separator
        ahead: deque[tuple[int, str]] = deque()
        alone = self._parser_of_single_lines()
        while numbered := ahead.popleft() if ahead else next(lines, None):
            (number, line), is_broken = numbered, False
            if self._is_passed_over(line):
                continue
            if separator == " ":
                # A word may hold a no-break space, unless the line has no other kind.
                cells = words if len(words := _SPACED_WORD.findall(line)) > 1 else line.split()
            elif '"' not in line or len(separator) > 1:
                cells = line.split(separator)
            elif not (cells := alone(line) or self._quoted(number, line, ahead, lines)):
                cells, is_broken = line.split(separator), separator in _ALWAYS_QUOTED
            if not all(map(str.isascii, cells)):
                checked_text(self.name, number, "".join(cells), encoding)
            width = len(cells)
            if separator != " ":
                cells = list(map(str.strip, cells))
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield Row(number, cells, width, is_broken)

    def _parser_of_single_lines(self) -> Callable[[str], list[str]]:
        """Most rows are one sound line, and for those one reader is quicker than a new one each."""
        slot: list[str] = []
        reader = _reader(iter(slot.pop, None), self.separator[0])

        def parsed(line: str) -> list[str]:
            slot.append(line)
            try:
                cells: list[str] = next(reader)
            except (csv.Error, IndexError):  # the second when it asks for another line
                return []
            return cells if len(cells) == self._width else []

        return parsed

    def _quoted(
        self, number: int, line: str, ahead: deque[tuple[int, str]], lines: Lines
    ) -> list[str]:
        """The cells of the row that starts with ``line``, or none if its marks are only text.

        Lines that were looked at in vain stay in ``ahead``. No cell may run on from those, so that
        marks which chain from row to row take linear time.
        """
        may_run_on, size = not ahead, len(line)

        def texts() -> Iterator[str]:
            nonlocal size
            yield line
            if may_run_on:
                yield from (text for _, text in ahead)
                while size <= LONGEST_ROW and (numbered := next(lines, None)):
                    ahead.append(numbered)
                    size += len(numbered[1]) + 1
                    yield numbered[1]

        cells, count = _parsed(texts(), self.separator)
        if not cells or not (self._is_list or len(cells) == self._width):
            other, its_count = _parsed(map(self._as_csv, texts()), self.separator)
            if not cells or len(other) == self._width:
                cells, count = other, its_count
        if self.separator not in _ALWAYS_QUOTED and self._width > 1:
            spanned = [line, *(text for _, text in islice(ahead, count - 1) if text)]
            are_rows = all(text.count(self.separator) + 1 >= self._width for text in spanned)
            if are_rows and (count > 1 or len(cells) < self._width):
                return []
        if size > LONGEST_ROW and not cells:
            raise _too_long(self.name, number, "close its quotation mark, or split it")
        for _ in range(count - 1 if cells else 0):
            ahead.popleft()
        return cells

    def _as_csv(self, line: str) -> str:
        """``line`` without Spark's backslashes, and without spaces after a closing mark."""
        line = re.sub(r'\\([\\"])', lambda match: match[1].replace('"', '""'), line)
        return re.sub(f'" +(?={re.escape(self.separator)}|$)', '"', line)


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


@contextmanager
def open_table(
    path: StrPath, encoding: str, separator: str | None = None, *, words: int = 0
) -> Iterator[Table]:
    """A table with one row or more. For columns that are chosen by heading, see ``records``."""
    with open_lines(path, encoding) as lines:
        table = Table(display_name(path), lines, encoding, separator, words=words)
        table.check()
        yield table


@contextmanager
def open_lines(path: StrPath, encoding: str) -> Iterator[Lines]:
    """Bytes that ``encoding`` lacks are let through, for ``checked_text`` to find."""
    with open_text(path, encoding, "surrogateescape") as file:
        yield _lines(display_name(path), file, encoding)


def not_blank(lines: Lines) -> Lines:
    return (numbered for numbered in lines if numbered[1].strip())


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


def _not_text(name: str, number: int, encoding: str, sign: str = "") -> InputError:
    return InputError(
        f"{name}, line {number}: this is not {encoding} text{sign}; "
        f"save it as text or CSV in UTF-8, or name its encoding with {option('encoding')}"
    )


def _too_long(name: str, number: int, advice: str) -> InputError:
    return InputError(
        f"{name}, line {number}: the row is over the limit of {LONGEST_ROW:,} characters; {advice}"
    )


def _lines(name: str, file: TextIO, encoding: str) -> Lines:
    for number, line in enumerate(iter(partial(file.readline, LONGEST_ROW + 1), ""), 1):
        if "\0" in line:
            raise _not_text(name, number, encoding, ", since it holds a NUL character")
        line = line.rstrip("\n").removeprefix("\ufeff")  # where two files were joined
        if len(line) > LONGEST_ROW:
            raise _too_long(name, number, "split it")
        yield number, line


def _sample(lines: Lines) -> list[tuple[int, str]]:
    sample, characters = [], 0
    for numbered in islice(lines, _SAMPLE_LINES):
        sample.append(numbered)
        if (characters := characters + len(numbered[1])) > _SAMPLE_CHARACTERS:
            break
    return sample


def _separator_of_heading(start: str, heading: str, usual: str) -> str | None:
    widths = {
        (separator, len(cells)): None
        for separator in usual + _SEPARATORS
        for cells in (line.split(separator) for line in start.split("\n")[:HEAD_ROWS])
        if heading and heading.casefold() in (cell.strip(' "').casefold() for cell in cells)
    }
    return max(widths, key=lambda each: each[1])[0] if widths else None


def _commonest_separator(lines: list[str], words: int) -> str | None:
    """The one that splits the most lines, if it splits half of them."""
    if words:  # between spaces, 1,800 is a word
        lines = [_COMMA_IN_NUMBER.sub("", line) if line.split()[1:] else line for line in lines]
    for width in max(words, 2), 2:
        votes = {s: sum(line.count(s) + 1 >= width for line in lines) for s in _SEPARATORS}
        if 2 * votes[best := max(votes, key=votes.__getitem__)] >= len(lines):
            return best
        if words and 2 * sum(len(line.split()) >= width for line in lines) >= len(lines):
            return " "
    return None


def _reader(lines: Iterable[str], separator: str) -> Any:
    return csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ", strict=True)


def _parsed(lines: Iterable[str], separator: str) -> tuple[list[str], int]:
    """The cells of the first row, or none if it is not CSV, and how many lines were read."""
    reader = _reader((line + "\n" for line in lines), separator)
    limit = csv.field_size_limit(LONGEST_ROW)  # one for the whole process, by default 128 KiB
    try:
        return next(reader), reader.line_num
    except csv.Error:
        return [], reader.line_num
    finally:
        csv.field_size_limit(limit)
