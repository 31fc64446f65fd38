"""Reads a list with a head word and its neighbours on each line, typed or saved from a sheet."""

import re
from collections.abc import Iterator

from ct2vec._errors import InputError
from ct2vec._files.columns import Naming, heading
from ct2vec._files.printed_lists import printed_list
from ct2vec._files.table import NAME_THE_COLUMNS, Lines, Table, Tally
from ct2vec._lexicons.entries import Entry, Relation, relation_named
from ct2vec._lexicons.keyed_lists import keyed_as_table
from ct2vec._lexicons.sheet_columns import find_columns

# Between the words of one cell. "1,800" is a word.
_WITHIN_CELL = re.compile(r"(?<!\d),|,(?!\d)|[;\n]|=>")
# The first word of a printed list, if the table's separator has cut the list up.
_PART_OF_PRINTED_LIST = re.compile(r"""[\[{]['"]\w|^[\[{]\w[^\]}]*$""")
_ANY_SEPARATOR = re.compile(r"\w[ \t]+\w|[^\W\d][,;|] ?\w")


def read_list(
    name: str, lines: Lines, encoding: str, relation: Relation, naming: Naming | None
) -> Iterator[Entry]:
    """``relation`` is that of the words which no heading or label says otherwise of."""
    table = Table(name, keyed_as_table(name, lines), encoding, words=2)
    table.check()
    columns = find_columns(table, relation, naming)
    odd_labels = Tally(
        name,
        "left out rows whose relation is not synonym, antonym or association",
        f"relabel those that you want, or {NAME_THE_COLUMNS}",
    )
    odd_lines = Tally(
        name,
        "left out lines that are not a head word and its neighbours",
        f"start each with its head, and put {table.separator!r} between words, without brackets",
    )
    long_rows = Tally(
        name,
        "left out rows with cells beyond the header, which may be of either relation",
        "quote a cell that holds several words, or give each column a heading",
    )
    is_mixed = columns.rest and not naming and len({*columns.relations.values()} - {None}) > 1
    is_spaced, is_empty = table.separator == " ", True
    for row in table:
        groups: dict[Relation, list[str]] = {}
        for column, cell in enumerate(row.cells):
            if cell and (each := columns.relations.get(column, columns.rest)):
                groups.setdefault(each, []).extend([cell] if is_spaced else _words(cell))
        head = row.cell(columns.head)
        head, *fellows = ([head] if is_spaced else _words(head)) or [""]
        if fellows:
            groups.setdefault(relation, [])[:0] = fellows
        if row.filled == 1 and not fellows:
            if row.width == 1 and _ANY_SEPARATOR.search(head):
                odd_lines.add(row.line, row.shown)
            continue
        listed = [word for words in groups.values() for word in words]
        if listed and (not head or any(map(_PART_OF_PRINTED_LIST.search, [head, *listed]))):
            odd_lines.add(row.line, row.shown)
            continue
        if columns.label is not None and listed:
            label = row.cell(columns.label)
            if not (labelled := relation_named(heading(label))):
                odd_labels.add(row.line, label)
                continue
            groups = {labelled: listed}
        if is_mixed and len(row.cells) > len(columns.relations):
            long_rows.add(row.line, row.shown)
            continue
        for each, words in groups.items():
            is_empty = False
            yield Entry(head, words, each)
    for tally in odd_labels, odd_lines, long_rows:
        if is_empty and tally.counts:
            raise InputError(str(tally))
        tally.report()


def _words(cell: str) -> list[str]:
    if (listed := printed_list(cell)) is not None:
        return [str(word) for word in listed if word not in (None, ...)]
    return [word for word in map(str.strip, _WITHIN_CELL.split(cell)) if word]
