"""Says what each column of a list or a sheet holds: by the user's word, a header, or its cells."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import cast

from ct2vec._errors import InputError, SettingsError
from ct2vec._files.columns import (
    PART_OF_SPEECH,
    SKIP,
    UNUSED_HEADING,
    WORD_HEADING,
    Naming,
    as_numbered,
    heading,
    overruled,
    with_role,
)
from ct2vec._files.table import NAME_THE_COLUMNS, Row, Table, Tally
from ct2vec._lexicons.entries import ANTONYM, SYNONYM, Relation, relation_named

ROLES = ("word", "synonym", "antonym", "association", "relation")

_TITLE_LINES = 10
_WIDEST_HEADER = 200
_ROWS_FOR_EACH_LABEL = 10
_UNKNOWN = "unknown"

_WORD = re.compile(
    rf"{WORD_HEADING.pattern}|head|entry|cue|source|first|from|target|second|to|neighbou?r|other"
    r"|noun|verb|adjective|adverb"
)
_LABEL = re.compile(r"rel|relation(ship)?( type)?|type|kind|label")
_STRENGTH = re.compile("score|weight")
_UNUSED = re.compile(rf"{_STRENGTH.pattern}|count|frequency|{UNUSED_HEADING.pattern}")
_NAMES_A_RELATION = re.compile(rf"\b({SYNONYM}|{ANTONYM}|(hyper|hypo|mero|holo)nym|paraphrase$)")
_OTHER_RELATION = re.compile(
    r"(hyper|hypo|co ?hypo|mero|holo)(nymy?)?|coord|unrelated|random|none|true|false"
)
_SIGN = re.compile(r"[-+]?[01]([.,]0+)?")
_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?%?")


@dataclass(frozen=True)
class SheetColumns:
    head: int
    relations: dict[int, Relation | None]
    """None for a column that holds no words."""
    rest: Relation | None
    """The relation of the other columns."""
    label: int | None
    """The column that names each row's relation."""


def find_columns(table: Table, relation: Relation, naming: Naming | None) -> SheetColumns:
    """Takes the header off ``table``. ``relation`` is that of words of which nothing is said."""
    header = None
    if naming is None:
        header, roles = _by_header(table) or (None, _by_cells(table))
        # A sheet names only the first of the columns that a long list runs on into.
        runs_on = True
    elif naming.headings:
        named = naming.locate(table, ROLES)
        roles, runs_on = overruled(_roles(table.first.pop(0)), named), False
    else:
        roles, runs_on = naming.locate(table, ROLES), naming.repeats
        table.drop_title()
        read = _roles(table.first[0])
        used = [column for column in read if roles.get(column, SKIP) != SKIP]
        if used[1:] and all(read[column] not in (SKIP, _UNKNOWN) for column in used[1:]):
            del table.first[0]

    words = as_numbered(with_role(roles, "word"), header)
    relations: dict[int, Relation | None] = {
        column: cast(Relation, role) if role in ROLES[1:4] else None
        for column, role in roles.items()
    }
    relations.update(dict.fromkeys(words[1:], relation))
    labels = with_role(roles, "relation")
    if not words or not any(relations.values()) or len(labels) > 1:
        raise (SettingsError if naming else InputError)(
            f"{table.name} needs a column of head words, one or more of their kin, and at most one "
            f"of relations; {NAME_THE_COLUMNS}, as in word,synonym,antonym"
        )
    rest = relations[max(roles)] if runs_on else None
    return SheetColumns(words[0], relations, rest, labels[0] if labels else None)


def are_headings(cells: Iterable[str]) -> bool:
    """Whether all are known headings, and one names a relation."""
    roles = set(map(_role, cells))
    return _UNKNOWN not in roles and bool(roles & {"synonym", "antonym"})


def _text(cell: str) -> str:
    """The heading, without a remark in brackets."""
    return heading(cell.partition("(")[0] or cell)


def _role(cell: str) -> str:
    text = _text(cell)
    for role, pattern in ("word", _WORD), ("relation", _LABEL), (SKIP, _UNUSED):
        if pattern.fullmatch(text) and (text or not cell):
            return role
    return relation_named(text) or _UNKNOWN


def _roles(header: Row) -> dict[int, str]:
    roles = dict(enumerate(map(_role, header.cells[:_WIDEST_HEADER])))
    used = [column for column, role in roles.items() if role != SKIP]
    if not used:
        return roles
    for column in range(used[0] + 1, len(roles)):
        if not header.cells[column]:
            roles[column] = roles[column - 1] if column - 1 > used[0] else SKIP
    words = with_role(roles, "word")
    if not words:  # the head's column may be called anything
        roles[used[0]] = "word"
    elif heading(header.cells[words[0]]) == "cue":
        roles.update(dict.fromkeys(words[1:], "association"))
    return roles


def _by_header(table: Table) -> tuple[Row, dict[int, str]] | None:
    rows = [row for row in table.first if row.filled > 1]
    for at, row in enumerate(rows[:_TITLE_LINES]):
        read = [_role(cell) for cell in row.cells[:_WIDEST_HEADER] if cell]
        is_all_headings = _UNKNOWN not in read and "word" in read
        # Below other rows, a row of plain headings is an entry, as "word term synonym" is.
        if at and not (is_all_headings and {"antonym", "relation", SKIP} & set(read)):
            continue
        if is_all_headings or _names_a_relation(table, row, rows[1:]):
            roles = _roles(row)
            if len([role for role in roles.values() if role in ROLES[:4]]) > 1 or not at:
                return row, _below_header(table, row, rows[:at], roles)
    return None


def _names_a_relation(table: Table, row: Row, below: list[Row]) -> bool:
    """Whether ``row`` is a header, though some of its headings are unknown."""
    read = list(map(_role, row.cells[:_WIDEST_HEADER]))
    if read[0] == "antonym":  # as in the entry "opposite antonym reverse"
        return False
    if {"synonym", "antonym"} <= set(read[1:]):
        return True
    # Where the rows below name relations too, this one has a label and not a heading.
    texts = [
        _text(row.cells[n])
        for n in range(1, len(read))
        if not _are_labels([each.cell(n) for each in below[:_TITLE_LINES]])
    ]
    if any(map(_NAMES_A_RELATION.search, texts)):
        return True
    has_opposites = "antonym" in map(relation_named, texts)
    if has_opposites and "word" not in read:
        raise InputError(
            f"{table.name}, line {row.line}: {row.shown!r} may be a header or an entry; "
            + NAME_THE_COLUMNS
        )
    return has_opposites or ("word" in read and "relation" in read)


def _below_header(
    table: Table, header: Row, above: list[Row], roles: dict[int, str]
) -> dict[int, str]:
    del table.first[: table.first.index(header) + 1]
    titles = Tally(table.name, "passed over the rows above the header", "move any entry below it")
    for row in above:
        titles.add(row.line, row.shown)
    titles.report()
    unknown = Tally(table.name, "passed over columns with unknown headings", NAME_THE_COLUMNS)
    for column in with_role(roles, _UNKNOWN):
        # A column such as is_antonym would decide what the others mean.
        if re.search(ANTONYM, _text(header.cells[column])):
            raise InputError(
                f"{table.name}, line {header.line}: the heading {header.cells[column][:40]!r} is "
                f"not understood; {NAME_THE_COLUMNS}"
            )
        unknown.add(header.line, header.cells[column])
    unknown.report()
    # "Type" may be the word's or the pair's.
    for column in with_role(roles, "relation"):
        values = {row.cell(column) for row in table.first} - {""}
        is_stated = len(with_role(roles, "word")) == 1 and not any(map(_is_label, values))
        if heading(header.cells[column]) in ("type", "kind") and (
            is_stated or all(map(PART_OF_SPEECH.fullmatch, values))
        ):
            roles[column] = SKIP
    for column, cell in enumerate(header.cells[:_WIDEST_HEADER]):
        values = {row.cell(column) for row in table.first} - {""}
        if _STRENGTH.fullmatch(_text(cell)) and _are_signs(values):
            raise _may_be_labels(table, column, values, "head it relation and give each in words")
    return roles


def _are_signs(values: set[str]) -> bool:
    """Whether they are two or more of -1, 0 and 1, as when 1 marks the synonyms."""
    return all(map(_SIGN.fullmatch, values)) and len(values) > 1


def _may_be_labels(table: Table, column: int, values: set[str], advice: str) -> InputError:
    return InputError(
        f"{table.name}: column {column + 1} holds only {', '.join(sorted(values)[:5])}, which "
        f"may say what kind of pair each is; {advice}, or {NAME_THE_COLUMNS}"
    )


def _is_label(cell: str) -> bool:
    text = heading(cell)
    return bool(relation_named(text) or _OTHER_RELATION.fullmatch(text))


def _are_labels(cells: list[str]) -> bool:
    return 2 * sum(map(_is_label, cells)) >= len(cells)


def _by_cells(table: Table) -> dict[int, str]:
    """Without a header every column holds words, but for those of numbers or of relations."""
    rows = [row for row in table.first if row.filled > 1]
    width = min(max((len(row.cells) for row in rows), default=0), _WIDEST_HEADER)
    columns = {n: [row.cell(n) for row in rows] for n in range(width)}
    filled = [n for n, cells in columns.items() if any(cells)]
    numbers = [n for n in filled if sum(map(_is_number, columns[n])) >= 0.9 * len(rows)]
    words = [n for n in filled if n not in numbers]
    if len(words) < 2:  # the numbers are words, as in "seven 7"
        words, numbers = filled or [0], []
    roles = dict.fromkeys(range(max(width, 2) + 1), "word")
    roles.update(dict.fromkeys([*range(words[0]), *numbers], SKIP))
    for n in words[:4] if len(words) > 2 else ():
        if _are_labels(columns[n]):
            if _role(rows[0].cell(n)) == "relation":
                table.first.remove(rows[0])
            return roles | {n: "relation"}
    for n in [*words[2:], *numbers]:
        values = set(columns[n])
        is_tag = "" not in values and len(values) <= len(rows) / _ROWS_FOR_EACH_LABEL
        if _are_signs(values) or (is_tag and len(values) > 1 and n in words):
            raise _may_be_labels(table, n, values, "add a header")
    return roles


def _is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))
