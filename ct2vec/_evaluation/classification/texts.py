"""Reads tables of labelled texts, and turns their texts into rows of a matrix of vectors."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import chain, groupby

import numpy as np
from numpy.typing import NDArray

from ct2vec._errors import InputError, SettingsError, warn
from ct2vec._evaluation.lookup import Lookup
from ct2vec._files import StrPath
from ct2vec._files.columns import SKIP, UNUSED_HEADING, Naming, heading, overruled, with_role
from ct2vec._files.table import NAME_THE_COLUMNS, Table, open_table
from ct2vec._normal_forms import normal_form

# The row of each token of one text.
Document = NDArray[np.int32]
UNKNOWN = -1

_HEADINGS = {
    "label": re.compile(r"(label|class|category)( (name|index))?|sentiment|topic|intent|target"),
    "text": re.compile(
        r"(\w+ )?text|sentence|review|document|content|body|title|description|message|tweet"
        "|question|utterance"
    ),
}
_UNKNOWN_ROLE = "unknown"
_ROWS_FOR_HEADER = 5
_LONGEST_HEADING = 40
_ROW = "a label, a tab or a comma, and a text"


@dataclass(frozen=True)
class LabelledTexts:
    name: str
    labels: list[str]
    texts: list[str]


def read_labelled(path: StrPath, encoding: str, naming: Naming | None = None) -> LabelledTexts:
    """A label and a text in each row. Without a header, the label comes first."""
    with open_table(path, encoding) as table:
        label, parts = _find_columns(table, naming)
        labels, texts = [], []
        joint = table.separator if table.separator == "\t" else f"{table.separator} "
        for row in table:
            if not (row.width > 1 and row.cell(label)):
                raise table.error(row, _ROW)
            labels.append(row.cell(label))
            if parts:
                texts.append(" ".join(map(row.cell, parts)))
            else:
                texts.append(joint.join(row.cells[1:]))
    if not labels:
        raise InputError(f"{table.name} holds no labelled texts")
    return LabelledTexts(table.name, labels, texts)


def reconciled(train: LabelledTexts, test: LabelledTexts) -> tuple[LabelledTexts, LabelledTexts]:
    """Both files without a header that they share, and with one spelling for each label."""
    counts = Counter(train.labels + test.labels)
    starts_alike = (train.labels[0], train.texts[0]) == (test.labels[0], test.texts[0])
    has_more = train.labels[1:] and test.labels[1:]
    start = 1 if starts_alike and has_more and counts[train.labels[0]] == 2 else 0
    first: dict[str, str] = {}
    spelled = {
        label: first.setdefault(normal_form("NFKC", label).casefold().rstrip(". ") or label, label)
        for label in counts
    }
    if odd := next((label for label in spelled if spelled[label] != label), None):
        warn(
            f"labels that differ only in case or by a full stop count as one, as {odd!r} and "
            f"{spelled[odd]!r} do in {train.name} and {test.name}; if they are two, rename one"
        )
    train, test = (
        LabelledTexts(each.name, [spelled[x] for x in each.labels[start:]], each.texts[start:])
        for each in (train, test)
    )
    return train, test


def _find_columns(table: Table, naming: Naming | None) -> tuple[int, list[int]]:
    """The label's column and the text's, or none if all after the label are. Drops the header."""
    named = naming.locate(table, tuple(_HEADINGS)) if naming else {}
    table.drop_title()
    at = 0 if naming and naming.headings else _header(table, with_role(named, "label"))
    roles = named
    if at is not None:
        header = table.first[at]
        if at:
            warn(f"{table.name}: passed over the rows above the header on line {header.line}")
        del table.first[: at + 1]
        if not naming or naming.headings:
            roles = overruled(dict(enumerate(map(_role, header.cells))), named)
            # A heading that is not known is the label's or the text's, if nothing else can be.
            lacking = [role for role in _HEADINGS if role not in roles.values()]
            unknown = with_role(roles, _UNKNOWN_ROLE)
            if lacking == ["text"] or len(lacking) == len(unknown) == 1:
                roles |= dict.fromkeys(unknown, lacking[0])
            elif unknown:
                names = ", ".join(repr(header.cell(column)) for column in unknown)
                warn(f"{table.name}: passed over the columns {names}; {NAME_THE_COLUMNS}")
    elif not naming:
        return 0, []
    labels, texts = with_role(roles, "label"), with_role(roles, "text")
    if len(labels) != 1 or not texts:
        raise (SettingsError if naming else InputError)(
            f"{table.name} needs one column of labels and one or more of text; "
            f"{NAME_THE_COLUMNS}, as in skip,text,label"
        )
    # An unquoted text runs on through its own separators.
    is_plain = labels == [0] and texts == [1] and len(roles) == 2 and not naming
    return labels[0], [] if is_plain else texts


def _header(table: Table, named_labels: list[int]) -> int | None:
    """The place of the row that has a heading for the labels, or that has one for the texts."""
    for at, row in enumerate(table.first[:_ROWS_FOR_HEADER]):
        for column, cell in enumerate(row.cells):
            role = _role(cell)
            # "sentiment" may also be a label, and "review" a whole text.
            is_once = role in _HEADINGS and [r.cell(column) for r in table.first].count(cell) == 1
            is_label = role == "label" and column in (named_labels or [0])
            if is_once and (is_label or at == 0):
                return at
    return None


def _role(cell: str) -> str:
    # "class_1" is a label and not a heading.
    if len(cell) > _LONGEST_HEADING or (re.search(r"\d", cell) and "unnamed" not in cell.lower()):
        return _UNKNOWN_ROLE
    text = heading(cell) or cell
    known = _HEADINGS | {SKIP: UNUSED_HEADING}
    return next((role for role, names in known.items() if names.fullmatch(text)), _UNKNOWN_ROLE)


def to_documents(texts: list[str], lookup: Lookup) -> list[Document]:
    """Split at spaces, and then at punctuation only as far as it takes to find a vector.

    So the tokens suit the vectors, whether or not their corpus kept ``don't``, ``u.s.`` or ``?``.
    """

    @cache
    def rows(chunk: str) -> list[int]:
        if lookup.lists(chunk):
            return lookup.rows([chunk])
        runs = ["".join(run) for _, run in groupby(chunk, _is_in_word)]
        words = [run for run in runs if _is_in_word(run[0])]
        if len(words) > 1:
            first, last = runs.index(words[0]), len(runs) - (not _is_in_word(runs[-1][0]))
            if lookup.lists(trimmed := "".join(runs[first:last])):
                return lookup.rows([trimmed])
        return [UNKNOWN if row is None else row for row in map(lookup.find, words)]

    return [np.fromiter(chain.from_iterable(map(rows, text.split())), np.int32) for text in texts]


def _is_in_word(character: str) -> bool:
    # Unlike \w, this keeps combining marks, without which Hindi or Thai words fall apart.
    return unicodedata.category(character)[0] in "LMN"
