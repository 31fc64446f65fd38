"""Reads the test sets: scored word pairs, analogies and synonym questions."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from ct2vec._evaluation.tables import Row, read_rows, without_title
from ct2vec._files import StrPath

_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d{1,2})?")
# Starts with a letter, and is neither a missing number nor a number with a remark.
_HEADING = re.compile(r"(?!(nan?|n/a|null|none|inf)$|.*\d[.,]\d)[^\W\d]", re.IGNORECASE)
_SCORE_HEADING = re.compile(r"score|sim|related|mean|rating|gold|human", re.IGNORECASE)
_QUESTION_HEADING = re.compile(
    r"(question|word|stem|target|prompt)\t(answer|correct|synonym|(choice|option).?[1a]\b)",
    re.IGNORECASE,
)
_PAIR = "two words and a score"


class Pair(NamedTuple):
    words: tuple[str, str]
    score: float


class Analogy(NamedTuple):
    words: tuple[str, ...]  # a is to b as c is to d
    section: str


def read_pairs(path: StrPath, encoding: str = "utf-8", separator: str | None = None) -> list[Pair]:
    """Word pairs with the scores that people gave them. Other columns are passed over."""
    return _pairs(without_title(read_rows(path, encoding, [3], separator)))


def read_synonym_questions(path: StrPath, encoding: str = "utf-8") -> list[tuple[str, ...]]:
    """Each question's word, then its synonym, then the wrong choices."""
    rows = _questions(without_title(read_rows(path, encoding, [3])))
    has_scores = _columns(rows)[1]
    for row in rows:
        if has_scores or len(row.cells) < 3 or not all(row.cells):
            raise row.error("a word, its synonym, and one or more wrong choices")
    return [tuple(row.cells) for row in rows]


def read_analogies(path: StrPath, encoding: str = "utf-8") -> list[Analogy]:
    """Questions of four words, each in the section that the last ``: name`` line began."""
    section, questions = "", []
    rows = read_rows(path, encoding, [4])
    for row in rows:
        if row.cells[0] == ":" or row.cells[0].startswith(": ") or _is_tight_heading(row):
            section = " ".join(row.cells)[1:].strip()
        elif len(row.cells) == 4 and all(row.cells):
            questions.append(Analogy(tuple(row.cells), section))
        else:
            raise row.error("four words, or ': ' and a section's name")
    if not questions:
        raise rows[-1].error("four words after this line")
    return questions


def read_tested_pairs(path: StrPath, encoding: str = "utf-8") -> list[tuple[str, str]]:
    """The pairs whose closeness a file tests, so that a lexicon can be kept from holding them.

    The file has scored pairs, bare pairs, or synonym questions (each word with its answer).
    """
    rows = without_title(read_rows(path, encoding, [3, 2]))
    if _columns(rows)[1]:
        return [pair.words for pair in _pairs(rows)]
    rows = _questions(rows)
    for row in rows:
        if not (row.cell(0) and row.cell(1)):
            raise row.error("two words")
    return [(row.cells[0], row.cells[1]) for row in rows]


def _questions(rows: list[Row]) -> list[Row]:
    """The rows without a header, or a first column that numbers them."""
    if all(_NUMBER.fullmatch(row.cells[0]) for row in rows[1:] or rows):
        rows = [replace(row, cells=row.cells[1:]) for row in rows]
    is_heading = len(rows) > 1 and _QUESTION_HEADING.match("\t".join(rows[0].cells))
    return rows[1:] if is_heading else rows


def _is_tight_heading(row: Row) -> bool:
    return len(row.cells) == 1 and row.cells[0].startswith(":")


def _pairs(rows: list[Row]) -> list[Pair]:
    texts, numbers = _columns(rows)
    if not numbers:
        raise rows[:2][-1].error(f"{_PAIR}, in that order")  # the first row may be a header
    headings = rows[0]
    has_header = len(rows) > 1 and _HEADING.match(headings.cell(numbers[0]))
    if has_header:
        rows = rows[1:]
        numbers = [n for n in numbers if _SCORE_HEADING.search(headings.cell(n))] or numbers
    # A third column of text is a tag such as the part of speech, which has few distinct values.
    texts.sort(key=lambda column: -len({row.cell(column) for row in rows}))
    first, second = sorted(texts[:2])
    column = numbers[0]
    is_named = has_header and headings.cell(column + 1)
    if not is_named and all(row.cell(column).lstrip("-").isdecimal() for row in rows):
        for row in rows:
            if row.separator == "," and row.cell(column + 1).isdecimal():
                raise row.error("one score (quote a decimal comma, or use a point)")
    for row in rows:
        if not (row.cell(first) and row.cell(second) and _NUMBER.fullmatch(row.cell(column))):
            raise row.error(_PAIR)
    return [
        Pair((row.cell(first), row.cell(second)), float(row.cell(column).replace(",", ".")))
        for row in rows
    ]


def _columns(rows: list[Row]) -> tuple[list[int], list[int]]:
    """The columns of text before the first score, and the columns of numbers from there on."""
    body = rows[1:] or rows  # the first may be a header

    def mostly(test: Callable[[str], object], column: int) -> bool:
        return 2 * sum(bool(test(row.cell(column))) for row in body) >= len(body)

    texts: list[int] = []
    numbers: list[int] = []
    for column in range(max(len(row.cells) for row in body)):
        if mostly(_NUMBER.fullmatch, column):
            if len(texts) >= 2:  # numbers before the words only count the rows
                numbers.append(column)
        elif not numbers and mostly(bool, column):
            texts.append(column)
    return texts, numbers
