"""Reads PPDB and the USF norms, as their makers publish them."""

import re
from collections.abc import Iterator

from ct2vec._files.table import Lines, Tally, bad_line, checked_text
from ct2vec._lexicons.entries import Entry, Relation

_PPDB_START = re.compile(r"\[[^ ]*\] \|\|\| ")
# Version 2.0 ends a line with one of these. None marks a pair that is no paraphrase.
_PPDB_LABELS: dict[str, Relation | None] = {
    "Equivalence": "synonym",
    "ForwardEntailment": "similar",
    "ReverseEntailment": "similar",
    "OtherRelated": "association",
    "Exclusion": None,
    "Independent": None,
}

_USF_HEADER = re.compile(r'"?CUE"?\s*([,;\t])\s*"?TARGET"?\s*\1\s*"?NORMED', re.I)
_HTML_TAG = re.compile(r"\s*\"?<[!/a-zA-Z]")


def is_ppdb(first: list[str]) -> bool:
    return any(map(_PPDB_START.match, first))


def read_ppdb(name: str, lines: Lines, encoding: str) -> Iterator[Entry]:
    """The pairs of single words. Phrases and syntactic rules are passed over."""
    unknown = Tally(name, "left out pairs with a label that PPDB 2.0 lacks", "relabel them")
    for number, line in lines:
        fields = line.split(" ||| ")
        if len(fields) < 3:
            raise bad_line(name, number, line, "[LHS] ||| phrase ||| paraphrase ||| features")
        head, word = checked_text(name, number, fields[1] + "\n" + fields[2], encoding).split("\n")
        label = fields[-1].strip()
        if len(fields) > 3 and label.isalpha() and label not in _PPDB_LABELS:
            unknown.add(number, label)
        elif (relation := _PPDB_LABELS.get(label, "synonym")) and " " not in head + word:
            yield Entry(head, [word], relation)
    unknown.report()


def is_usf(first: list[str]) -> bool:
    return any(map(_USF_HEADER.match, first))


def read_usf(name: str, lines: Lines, encoding: str) -> Iterator[Entry]:
    """Cues with their targets. The other columns may hold bytes of any encoding."""
    separator = None
    for number, line in lines:
        if header := _USF_HEADER.match(line):
            separator = header[1]
        elif separator and not _HTML_TAG.match(line) and line.strip(separator):
            cells = [cell.strip(' "') for cell in line.split(separator, 2)]
            if len(cells) < 3:
                raise bad_line(name, number, line, "CUE, TARGET and the other columns")
            cue, target = (checked_text(name, number, cell, encoding) for cell in cells[:2])
            yield Entry(cue, [target], "association")
