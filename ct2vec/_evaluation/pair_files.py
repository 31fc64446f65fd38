"""Reads word pairs with the scores that people gave them."""

import re
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from ct2vec._errors import InputError, SettingsError, option
from ct2vec._files.columns import PART_OF_SPEECH, WORD_HEADING, Naming, heading, with_role
from ct2vec._files.table import NAME_THE_COLUMNS, Row, Table

ROLES = ("word", "score")
NUMBER = re.compile(r"[-+]?(\d++[.,]?\d*|[.,]\d+)([eE][-+]?\d{1,2})?")

# Starts with a letter, and is neither a missing number nor a number with a remark.
_HEADING = re.compile(r"(?!(nan?|n/a|null|none|inf)$|.*\d[.,]\d)[^\W\d]", re.IGNORECASE)
_NOT_A_SCORE = re.compile(
    r"\b(sd|st?d ?(dev)?|stdev|dev(iation)?|var(iance)?|se|sem|err(or)?|ci|min|max|n|num(ber)?"
    r"|count|raters?|freq(uency)?|id|index)\b"
)
_MEAN = "mean|average|avg|gold"
_SCORE = f"score|sim(ilarity|lex)?|related(ness)?|rating|human|{_MEAN}"
# Each narrows down the headings that may be the score's, unless it would leave none.
_SIGNS_OF_SCORE = [re.compile(each) for each in (_SCORE, f"^(({_SCORE}) ?)+$", _MEAN)]
_PAIR = "two words and a score"


class Pair(NamedTuple):
    words: tuple[str, str]
    score: float


def scored_pairs(table: Table, naming: Naming | None, *, uses_scores: bool = True) -> list[Pair]:
    """Other columns than those of the two words and the score are passed over."""
    named = naming.locate(table, ROLES) if naming else {}
    is_headed = bool(naming and naming.headings)
    words, scores = with_role(named, "word"), with_role(named, "score")
    if (
        len(words) not in (0, 2)
        or len(scores) > 1
        or (naming and not is_headed and not (words and scores))
    ):
        raise SettingsError(
            f"{option('columns')} must give {table.name} two words and one score, "
            "as in word,word,skip,score"
        )
    table.drop_title()
    rows = list(table)
    header = rows.pop(0) if is_headed else None
    # "#nlp" is a word, and "#from a paper" a comment.
    rows = [r for r in rows if not is_hashed(r) or any(map(NUMBER.fullmatch, r.cells[1:]))]
    if not rows:
        raise InputError(f"{table.name} holds no pairs")
    texts, numbers = (
        [column for column in columns if column not in named] for columns in kinds_of_column(rows)
    )
    after_words = [column for column in numbers if texts[1:] and column > texts[1]]
    if not header and rows[1:]:
        telling = scores or after_words[:1] or numbers
        if any(_HEADING.match(rows[0].cell(column)) for column in telling):
            header = rows.pop(0)
    if header and not words:
        titled = [n for n, cell in enumerate(header.cells) if WORD_HEADING.fullmatch(heading(cell))]
        words = titled if len(titled) == 2 and not named.keys() & titled else []
    if words:
        after_words = [column for column in numbers if column > words[1]]
    if header:
        numbers = [
            n
            for n in numbers
            if n not in words and (n in after_words or names_a_score(header.cell(n)))
        ]
    else:
        numbers = after_words or [n for n in numbers if not counts_rows(rows, n)]
    if not (scores or numbers) or not (words or texts[1:]):
        raise table.error(rows[0], f"{_PAIR} (or {NAME_THE_COLUMNS})")
    if not scores and table.separator == ",":
        _check_decimal_commas(table, rows, header, numbers[0])
    scores = scores or _score_columns(table, header, numbers)
    if len(scores) > 1 and uses_scores and (header or not _sums_up(rows, scores)):
        names = [repr(header.cell(n)) if header else str(n + 1) for n in scores[:5]]
        raise InputError(
            f"{table.name}: the score may be in any of the columns {', '.join(names)}; "
            f"{NAME_THE_COLUMNS}"
        )
    before = [column for column in texts if not after_words or column < after_words[0]]
    first, second = words or _word_columns(table, rows, before)

    pairs = []
    for row in rows:
        if row.cell(first) and row.cell(second) and NUMBER.fullmatch(score := row.cell(scores[0])):
            pairs.append(Pair((row.cell(first), row.cell(second)), float(score.replace(",", "."))))
        elif not is_hashed(row) or (row is rows[-1] and not pairs):
            raise table.error(row, _PAIR)
    return pairs


def names_a_score(cell: str) -> bool:
    return bool(_SIGNS_OF_SCORE[0].search(heading(cell)))


def is_hashed(row: Row) -> bool:
    """Whether ``row`` is a comment, should it not be an item."""
    return row.cells[0].startswith("#")


def kinds_of_column(rows: list[Row]) -> tuple[list[int], list[int]]:
    """The columns that mostly hold text, and those that mostly hold numbers."""
    body = rows[1:] or rows  # the first may be a header

    def mostly(test: Callable[[str], object], column: int) -> bool:
        return 2 * sum(bool(test(row.cell(column))) for row in body) >= len(body)

    width = sorted(len(row.cells) for row in body)[len(body) // 2]
    filled = [column for column in range(width) if mostly(bool, column)]
    numbers = [column for column in filled if mostly(NUMBER.fullmatch, column)]
    return sorted({*filled} - {*numbers}), numbers


def counts_rows(rows: list[Row], column: int) -> bool:
    """Whether the column holds rising whole numbers, and so numbers the rows."""
    cells = [row.cell(column).rstrip(".") for row in rows]
    return all(map(str.isdecimal, cells)) and all(a < b for a, b in pairwise(map(float, cells)))


def _sums_up(rows: list[Row], columns: list[int]) -> bool:
    """Whether the first column always lies among the others, as a mean does before its ratings."""
    cells = ([cell for cell in map(row.cell, columns) if NUMBER.fullmatch(cell)] for row in rows)
    values = ([float(cell.replace(",", ".")) for cell in each] for each in cells)
    return all(min(each[1:]) <= each[0] <= max(each[1:]) for each in values if each[1:])


def _score_columns(table: Table, header: Row | None, numbers: list[int]) -> list[int]:
    if header is None:
        return numbers
    # "RatingSD" is two words.
    titles = {n: heading(re.sub("(?<=[a-z])(?=S[DE]|Std)", " ", header.cell(n))) for n in numbers}
    if not (numbers := [n for n in numbers if not _NOT_A_SCORE.search(titles[n])]):
        raise table.error(header, f"the heading of a score (or {NAME_THE_COLUMNS})")
    for sign in _SIGNS_OF_SCORE:
        numbers = [n for n in numbers if sign.search(titles[n])] or numbers
    return numbers


def _word_columns(table: Table, rows: list[Row], texts: list[int]) -> list[int]:
    """Any further column of text has to be a tag, such as the part of speech."""
    values = {column: {row.cell(column) for row in rows} for column in texts}
    ranked = sorted(texts, key=lambda column: -len(values[column]))
    for column in ranked[2:]:
        is_tag = all(len(each) < 2 or PART_OF_SPEECH.fullmatch(each) for each in values[column])
        if not is_tag and 2 * len(values[column]) > len(values[ranked[1]]):
            raise InputError(
                f"{table.name} has {len(texts)} columns that may hold the two words; "
                f"head two of them word1 and word2, or {NAME_THE_COLUMNS}"
            )
    return sorted(ranked[:2])


def _check_decimal_commas(table: Table, rows: list[Row], header: Row | None, column: int) -> None:
    is_named = header and header.cell(column + 1)
    if not is_named and all(row.cell(column).lstrip("-").isdecimal() for row in rows):
        for row in rows:
            if row.cell(column + 1).isdecimal():
                raise table.error(row, f"one score (quote a decimal comma, or {NAME_THE_COLUMNS})")
