"""Splits a small text table into cells, whichever separator it was published or saved with."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import dropwhile

from ct2vec._errors import InputError
from ct2vec._files import StrPath, display_name, open_text

# In order of trust: a file of semicolons may hold decimal commas, and any may hold spaces.
_SEPARATORS = ("\t", "|", ";", ",", " ")
_SAMPLE_LINES = 200
_QUOTED_CHARACTERS = 60


@dataclass(frozen=True)
class Row:
    """A line's cells, without the empty ones at its end."""

    source: str
    line: int
    separator: str
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def error(self, expected: str) -> InputError:
        found = " ".join(self.cells)[:_QUOTED_CHARACTERS]
        return InputError(f"{self.source}, line {self.line}: expected {expected}, not {found!r}")


def read_rows(
    path: StrPath, encoding: str, widths: Sequence[int], separator: str | None = None
) -> list[Row]:
    """The rows, less blank ones and ``#`` comments.

    The separator is the one that gives most lines at least the first of ``widths`` cells, or
    failing that the next.
    """
    source = display_name(path)
    with open_text(path, encoding) as file:
        lines = [
            (number, line.rstrip("\n"))
            for number, line in enumerate(file, 1)
            if line.strip() and not line.startswith("#")
        ]
    if any("\0" in line for _, line in lines):
        raise InputError(f"{source} is not {encoding} text; save it as CSV in UTF-8")
    try:
        separator = separator or _separator([line for _, line in lines[:_SAMPLE_LINES]], widths)
        rows = [Row(source, number, separator, _cells(line, separator)) for number, line in lines]
    except csv.Error as error:
        raise InputError(f"{source} is not a table of words: {error}") from error
    rows = [row for row in rows if row.cells]
    if not rows:
        raise InputError(f"{source} is empty")
    return rows


def without_title(rows: list[Row]) -> list[Row]:
    """The rows from the first that has two cells. If none has, all, for the caller to refuse."""
    return list(dropwhile(lambda row: len(row.cells) < 2, rows)) or rows


def _separator(sample: list[str], widths: Sequence[int]) -> str:
    for width in widths:
        for separator in _SEPARATORS:
            sizes = [size for line in sample if (size := len(_cells(line, separator)))]
            if 2 * sum(size >= width for size in sizes) >= len(sizes):
                return separator
    return " "


def _cells(line: str, separator: str) -> list[str]:
    if separator == " ":
        return re.findall(r"[^ \t]+", line)
    if len(separator) == 1:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    else:
        cells = line.split(separator)
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells
