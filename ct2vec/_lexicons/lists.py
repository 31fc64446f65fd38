"""Reads a list with a head word and its neighbours on each line, typed or saved from a sheet."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain

from ct2vec._errors import InputError
from ct2vec._lexicons.entries import Entry, Lines, Relation, checked_text

_SAMPLE_LINES = 2000
_SAMPLE_CHARACTERS = 1 << 20
_TITLE_LINES = 10
_WIDEST_HEADER = 200

# In order of trust: a file of tabs may hold commas, and any may hold spaces. "1,800" is a word.
_SEPARATORS = {
    "\t": re.compile(r"\t"),
    "|": re.compile(r"\|"),
    ";": re.compile(r";"),
    ",": re.compile(r"(?<!\d),|,(?!\d)"),
}
_HEAD_AND_COLON = re.compile(r'^([^\s,;|":]+): ')
# Between the words of one cell.
_WITHIN_CELL = re.compile(r"(?<!\d),|,(?!\d)|;|=>")
_SPACED_WORD = re.compile(r"[^ \t]+")
# A line that would look the same with any separator.
_UNTELLING = re.compile(r"([^ \t]+: +)?[^ \t]+")
_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?%?")

_HEAD_HEADING = re.compile(r"(head ?)?word|head|term|lemma|entry|cue|source|first|from")
_WORDS_HEADING = re.compile(r"(other |second )?word|term|target|second|to|neighbou?r|other")
_RELATION_HEADINGS: dict[Relation, re.Pattern[str]] = {
    "synonym": re.compile(r"syn(onym)?|paraphrase|similar|equivalent|variant|alternative|alias"),
    "antonym": re.compile(r"ant(onym)?|opposite"),
    "association": re.compile(r"associat(e|ion)|related|response"),
}
_LABEL_HEADING = re.compile(r"relation(ship)?( type)?|type|kind|label")
_NAMES_A_RELATION = re.compile(r"synonym|antonym|paraphrase|relation(ship)?( type)?")
_ANY_HEADING = re.compile(
    "|".join(
        each.pattern
        for each in (_HEAD_HEADING, _WORDS_HEADING, _LABEL_HEADING, *_RELATION_HEADINGS.values())
    )
    + "|id|no|index|score|weight|count|pos|part of speech|note|comment|"
)


@dataclass
class _Columns:
    """What each column holds. One that is not named holds words, if ``rest`` says so."""

    head: int
    rest: Relation | None
    relations: dict[int, Relation | None] = field(default_factory=dict)
    label: int | None = None
    """The column that names each row's relation."""

    def entries(self, cells: list[str]) -> Iterator[Entry]:
        if len(cells) <= self.head:
            return
        label = cells[self.label] if self.label is not None and self.label < len(cells) else ""
        labelled = _relation_named(label) if label else None
        groups: dict[Relation, list[str]] = {}
        for column, cell in enumerate(cells):
            relation = self.relations.get(column, self.rest)
            if relation and cell and column != self.head:
                groups.setdefault(labelled or relation, []).append(cell)
        for relation, words in groups.items():
            yield Entry(cells[self.head], words, relation)


def read_list(name: str, lines: Lines, encoding: str, relation: Relation) -> Iterator[Entry]:
    """``relation`` is that of the words which no heading or label says otherwise of."""
    lines = ((number, line) for number, line in lines if not line.startswith(("# ", "##")))
    sample = _sample(lines)
    separator = _separator([line for _, line in sample])
    rows = _rows(name, chain(sample, lines), encoding, separator)
    first = [cells for _, cells in zip(sample, rows, strict=False)]
    start, columns = _header(first, relation) or (0, _unnamed_columns(first, relation))
    for cells in chain(first[start:], rows):
        for entry in columns.entries(cells):
            yield _split_cells(entry) if separator else entry


def _sample(lines: Lines) -> list[tuple[int, str]]:
    sample, characters = [], 0
    for numbered in lines:
        sample.append(numbered)
        characters += len(numbered[1])
        if len(sample) == _SAMPLE_LINES or characters > _SAMPLE_CHARACTERS:
            break
    return sample


def _separator(sample: list[str]) -> str | None:
    """The first that most lines of several words have. None stands for spaces."""
    sample = [line.strip() for line in sample]
    spaced = [line for line in sample if not _UNTELLING.fullmatch(line)]
    counts = {s: sum(map(bool, map(each.search, sample))) for s, each in _SEPARATORS.items()}
    for separator, pattern in _SEPARATORS.items():
        lacking = sum(not pattern.search(line) for line in spaced)
        if counts[separator] >= lacking and 2 * counts[separator] > max(counts.values()):
            return separator
    return None


def _rows(name: str, lines: Lines, encoding: str, separator: str | None) -> Iterator[list[str]]:
    for number, line in lines:
        checked_text(name, number, line, encoding)
        line = _HEAD_AND_COLON.sub(rf"\1{separator or ' '}", line)
        if separator is None:
            # A word may hold a no-break space, unless the line has no other kind.
            cells = _SPACED_WORD.findall(line)
            yield cells if len(cells) > 1 else line.split()
        elif '"' not in line:
            yield [cell.strip() for cell in line.split(separator)]
        else:
            try:
                cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            except csv.Error as error:
                raise InputError(f"{name}, line {number}: {error}; split that cell") from error
            yield [cell.strip() for cell in cells]


def _split_cells(entry: Entry) -> Entry:
    parts = (part for cell in (entry.head, *entry.words) for part in _WITHIN_CELL.split(cell))
    head, *words = [word for word in map(str.strip, parts) if word] or [""]
    return Entry(head if entry.head else "", words, entry.relation)


def _heading(cell: str) -> str:
    """A heading without its case, its number and its plural: "Synonyms_2" is "synonym"."""
    words = re.findall(r"[^\W\d_]+", cell.lower().replace("(s)", ""))
    return re.sub(r"(?<!alia)(?<!po)s$| [ab]$", "", " ".join(words))


def _relation_named(cell: str) -> Relation | None:
    heading = _heading(cell).removesuffix(" word").removesuffix(" term")
    return next((r for r, names in _RELATION_HEADINGS.items() if names.fullmatch(heading)), None)


def _header(rows: list[list[str]], relation: Relation) -> tuple[int, _Columns] | None:
    """The row after the header, and its columns."""
    for at, cells in enumerate(rows[:_TITLE_LINES]):
        headings = [_heading(cell) for cell in cells[:_WIDEST_HEADER]]
        head = next((n for n, text in enumerate(headings) if _HEAD_HEADING.fullmatch(text)), None)
        if head is None:
            continue
        # "word term saying" is an entry, though it starts like a header.
        names_a_relation = any(_NAMES_A_RELATION.fullmatch(text) for text in headings)
        is_all_headings = all(_ANY_HEADING.fullmatch(text) for text in headings)
        follows_titles = all(sum(map(bool, above)) < 2 for above in rows[:at])
        if names_a_relation or (is_all_headings and follows_titles):
            columns = _named_columns(headings, head, relation)
            if any(columns.relations.values()):
                return at + 1, columns
    return None


def _named_columns(headings: list[str], head: int, relation: Relation) -> _Columns:
    """A column whose heading does not speak of words is passed over."""
    columns = _Columns(head, None)
    for column, heading in enumerate(headings):
        if _LABEL_HEADING.fullmatch(heading):
            columns.label = column
        # A sheet names only the first of the columns that a long list runs on into.
        if column != head and heading:
            columns.rest = _relation_named(heading)
            if _WORDS_HEADING.fullmatch(heading):
                columns.rest = "association" if headings[head] == "cue" else relation
        columns.relations[column] = None if column == head else columns.rest
    return columns


def _unnamed_columns(rows: list[list[str]], relation: Relation) -> _Columns:
    """A column of numbers in nearly all rows counts or scores them, and holds no words."""
    rows = [cells for cells in rows if sum(map(bool, cells)) > 1]
    numbers: Counter[int] = Counter()
    labels: Counter[int] = Counter()
    for cells in rows:
        numbers.update(n for n, cell in enumerate(cells) if _NUMBER.fullmatch(cell))
        labels.update(n for n, cell in enumerate(cells[:4]) if n and _relation_named(cell))
    filled = {n for cells in rows for n, cell in enumerate(cells) if cell}
    skipped = {n for n in numbers if numbers[n] >= 0.9 * len(rows)}
    label = next((n for n in labels if labels[n] == len(rows) and len(filled) > 2), None)
    if len(filled - skipped) < 2:  # the numbers are words, as in "seven 7"
        skipped = set()
    skipped.update(range(min(filled, default=0)))
    head = next(n for n in range(len(skipped) + 1) if n not in skipped)
    unused = skipped if label is None else {*skipped, label}
    return _Columns(head, relation, dict.fromkeys(unused), label)
