"""Reads synonym questions and analogies."""

import re
from string import ascii_lowercase
from typing import NamedTuple

from ct2vec._errors import InputError, SettingsError, option
from ct2vec._evaluation.pair_files import NUMBER, is_hashed
from ct2vec._files.columns import (
    SKIP,
    UNUSED_HEADING,
    WORD_HEADING,
    Naming,
    as_numbered,
    heading,
    overruled,
    with_role,
)
from ct2vec._files.table import NAME_THE_COLUMNS, Row, Table

SYNONYM_ROLES = ("word", "answer", "choice")
_CHOICE = "choice|option|candidate|alternative|[a-e]"
_HEADINGS = {
    "word": re.compile(f"question|stem|target|prompt|(target |question )?({WORD_HEADING.pattern})"),
    "answer": re.compile(
        r"((correct|right) )?(answer|synonym)( (key|index|letter))?|correct( (choice|option))?"
        "|key|label|gold|solution"
    ),
    "choice": re.compile(rf"{_CHOICE}|distractor|wrong( \w+)?"),
    SKIP: UNUSED_HEADING,
}
_SECTION_HEADING = re.compile("section|category|relation|type")
_QUESTION = "a word, its synonym, and one or more wrong choices"


class Analogy(NamedTuple):
    words: tuple[str, ...]  # a is to b as c is to d
    section: str


def synonym_questions(
    table: Table, naming: Naming | None, fewest: int = 3
) -> list[tuple[str, ...]]:
    """Each question's word, then its synonym, then the wrong choices: ``fewest`` words or more."""
    named = naming.locate(table, SYNONYM_ROLES) if naming else {}
    table.drop_title()
    rows = list(table)
    read = {column: _role(cell) for column, cell in enumerate(rows[0].cells)}
    is_header = has_choices(rows[0]) or (rows[1:] and _sure_roles(rows[0]) == ["word"] * 2)
    header = rows.pop(0) if is_header or (naming and naming.headings) else None
    rows = [row for row in rows if not is_hashed(row) or row.filled >= fewest]
    if not rows:
        raise InputError(f"{table.name} holds no questions")
    width = max(len(row.cells) for row in rows)
    if naming and not naming.headings:
        roles = named
    elif header:
        roles = overruled(_by_header(read, width), named)
    else:
        roles = _by_position(table, rows, width)

    words, answers, choices = (with_role(roles, role) for role in SYNONYM_ROLES)
    choices = as_numbered(choices, header)
    if fewest == 2 and len(words) == 2 and not answers:
        answers = [words.pop()]
    if len(words) != 1 or len(answers) != 1:
        raise (SettingsError if naming else InputError)(
            f"{table.name} needs one column of words and one of answers; "
            f"{NAME_THE_COLUMNS}, as in word,answer,choice,..."
        )
    offered = [list(map(row.cell, choices)) for row in rows]
    keys = [row.cell(answers[0]) for row in rows]
    places = _places(table, keys, offered, [header.cell(n) for n in choices] if header else [])
    questions = []
    for row, key, listed, place in zip(rows, keys, offered, places, strict=True):
        right = key if place is None else "".join(listed[place : place + 1])
        wrong = [each for each in listed if each and each.casefold() != right.casefold()]
        question = (row.cell(words[0]), right, *wrong)
        if not all(question) or len(question) < fewest:
            raise table.error(row, _QUESTION if fewest > 2 else "two words")
        questions.append(question)
    return questions


def has_choices(row: Row) -> bool:
    """Whether ``row`` is the header of synonym questions."""
    roles = _sure_roles(row)
    is_answered = roles.count("word") == 1 and ("answer" in roles or roles[1:2] == ["choice"])
    return is_answered or roles.count("choice") > 1


def _sure_roles(row: Row) -> list[str]:
    # A lone letter may be a word, so it takes more than that to make a header.
    return [_role(cell) for cell in row.cells if len(cell) > 1]


def _role(cell: str) -> str:
    text = heading(cell)
    return next((role for role, names in _HEADINGS.items() if names.fullmatch(text)), "unknown")


def _by_header(read: dict[int, str], width: int) -> dict[int, str]:
    """Other columns are the word's if it has none, and then the choices' if those have none."""
    roles = dict.fromkeys(range(width), "choice") | read
    unknown = with_role(read, "unknown")
    if unknown and "word" not in read.values():
        roles[unknown.pop(0)] = "word"
    return roles | dict.fromkeys(unknown, SKIP if "choice" in read.values() else "choice")


def _by_position(table: Table, rows: list[Row], width: int) -> dict[int, str]:
    first = int(all(NUMBER.fullmatch(row.cells[0]) for row in rows))  # the rows are numbered
    if width > first + 2:
        is_keyed = all(
            NUMBER.fullmatch(row.cells[-1])
            or row.cells[-1] in row.cells[first + 1 : -1]
            or row.cells[-1].lower() in [*ascii_lowercase[: len(row.cells) - first - 2]]
            for row in rows[1:] or rows
        )
        if is_keyed:
            expected = f"{_QUESTION} (if the answer comes last, {NAME_THE_COLUMNS})"
            raise table.error(rows[0], expected)
    return dict.fromkeys(range(first, width), "choice") | {first: "word", first + 1: "answer"}


def _places(
    table: Table, keys: list[str], offered: list[list[str]], headings: list[str]
) -> list[int | None]:
    """Which choice each answer points to by a letter or a number. None where it is a word."""
    most = max(map(len, offered))
    marks = [key.strip("().").lower() for key in keys]
    if most > 1 and not all(key in listed for key, listed in zip(keys, offered, strict=True)):
        numbers = [str(number) for number in range(most + 1)]
        names = [each.lower() for each in headings]
        fitting = [
            each
            for each in ([*ascii_lowercase[:most]], numbers[1:], numbers[:-1], names)
            if set(marks) - {""} <= set(each)
        ]
        if len(fitting) > 1 and fitting[0] == numbers[1:]:
            fitting = [each for each in fitting if names and names[0].endswith(each[0])]
            if not fitting:
                raise InputError(
                    f"{table.name}: its answers may count the choices from 0 or from 1; "
                    "give each as a letter, or as the word itself"
                )
        if fitting:
            return [fitting[0].index(mark) if mark else None for mark in marks]
        is_lettered = 2 * sum(len(mark) == 1 for mark in marks) > len(marks)
        if is_lettered and any(re.fullmatch(_CHOICE, heading(each)) for each in headings):
            raise InputError(
                f"{table.name}: its answers ({', '.join(sorted(set(keys))[:8])}) do not all "
                f"name one of the {most} choices; give each as a letter, or as the word itself"
            )
    return [None] * len(keys)


def analogies(table: Table, naming: Naming | None) -> list[Analogy]:
    """Questions of four words, each in the section that the last ``: name`` line began."""
    roles = naming.locate(table, ("word", "section")) if naming else {}
    rows = list(table)
    header = rows.pop(0) if naming and naming.headings else _take_analogy_header(rows)
    if header and (not naming or naming.headings):
        roles = overruled(_analogy_roles(header), roles)
    words, sections = as_numbered(with_role(roles, "word"), header), with_role(roles, "section")
    if header and not naming and len(words) != 4:
        raise table.error(header, f"the headings word1 to word4 (or {NAME_THE_COLUMNS})")
    if naming and len(words) != 4:
        raise SettingsError(
            f"{option('columns')} must give {table.name} four words, "
            "as in section,word,word,word,word"
        )
    section, questions = "", []
    for row in rows:
        cells = [row.cell(column) for column in words] or row.cells
        if not sections and _starts_section(row):
            section = " ".join(row.cells)[1:].strip()
        elif len(cells) == 4 and all(cells):
            section = row.cell(sections[0]).removeprefix(":").strip() if sections else section
            questions.append(Analogy(tuple(cells), section))
        elif not is_hashed(row):
            expected = f"four words, or ': ' and a section's name (or {NAME_THE_COLUMNS})"
            raise table.error(row, expected)
    if not questions:
        raise table.error(table.first[-1], "four words after this line")
    return questions


def _take_analogy_header(rows: list[Row]) -> Row | None:
    """Take the header off ``rows``, with any title above it."""
    at = next((n for n, row in enumerate(rows) if row.filled > 1), 0)
    headings = [cell for cell in rows[at].cells if WORD_HEADING.fullmatch(heading(cell))]
    # "word term name title" may be a question, but one with "word1" and "word2" is not.
    if len(headings) != 4 and sum(cell[-1].isdigit() for cell in headings) < 2:
        return None
    header = rows.pop(at)
    rows[:at] = filter(_starts_section, rows[:at])
    return header


def _analogy_roles(header: Row) -> dict[int, str]:
    titles = dict(enumerate(map(heading, header.cells)))
    words = [n for n, text in titles.items() if WORD_HEADING.fullmatch(text)]
    if len(words) == 3:  # the next may be headed "answer" or "expected"
        others = (_SECTION_HEADING, UNUSED_HEADING)
        if not any(each.fullmatch(titles.get(words[-1] + 1, "")) for each in others):
            words.append(words[-1] + 1)
    sections = [n for n, text in titles.items() if _SECTION_HEADING.fullmatch(text)]
    return dict.fromkeys(words, "word") | dict.fromkeys(sections, "section")


def _starts_section(row: Row) -> bool:
    first = row.cells[0]
    return first == ":" or first.startswith(": " if len(row.cells) > 1 else ":")
