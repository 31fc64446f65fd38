"""Reads PPDB, MyThes and the USF norms, as their makers publish them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from ct2vec._errors import InputError, SettingsError
from ct2vec._files.reading import text_codec
from ct2vec._lexicons.entries import Entry, Lines, Relation, bad_line, checked_text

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

_MYTHES_HEAD = re.compile(r"([^|]*)\|([0-9]{1,9})\s*")
_MYTHES_SENSE = re.compile(r"(\([^|]*\)|-|)\s*\|")
# The thesauri of other languages translate their tags.
_MYTHES_TAGS: dict[Relation, re.Pattern[str]] = {
    "antonym": re.compile(r"ant[oóô]n[iíy]m|антоним|gegen(teil|satz)|contraire|opposite", re.I),
    "generic": re.compile(r"generic term|oberbegriff", re.I),
    "similar": re.compile(r"similar term|related term", re.I),
}
_PARENTHESES = re.compile(r"\([^()]*\)")

_USF_HEADER = re.compile(r'"?CUE"?\s*([,;\t])\s*"?TARGET"?\s*\1\s*"?NORMED', re.I)
_HTML_TAG = re.compile(r"\s*\"?<[!/a-zA-Z]")


def is_ppdb(first: list[str]) -> bool:
    return any(map(_PPDB_START.match, first))


def read_ppdb(name: str, lines: Lines, encoding: str) -> Iterator[Entry]:
    """The pairs of single words. Phrases and syntactic rules are passed over."""
    for number, line in lines:
        fields = line.split(" ||| ")
        if len(fields) < 3:
            raise bad_line(name, number, line, "[LHS] ||| phrase ||| paraphrase ||| features")
        head, word = checked_text(name, number, fields[1] + "\n" + fields[2], encoding).split("\n")
        relation = _PPDB_LABELS.get(fields[-1].strip(), "synonym")
        if relation and " " not in head and " " not in word:
            yield Entry(head, [word], relation)


def is_mythes(first: list[str]) -> bool:
    """Whether a head with its number of senses comes first, or after the encoding's name."""
    at = 0 if "|" in first[0] else 1
    if len(first) < at + 2 or not _MYTHES_HEAD.fullmatch(first[at]):
        return False
    return bool(_MYTHES_SENSE.match(first[at + 1]) or (at and "|" in first[at + 1]))


def read_mythes(name: str, lines: Lines, encoding: str) -> Iterator[Entry]:
    """Each ``head|count`` line is followed by that many ``(part of speech)|word|word`` lines."""
    declared, head, senses_left = encoding, None, 0
    for number, line in lines:
        if head is None and "|" not in line:
            # Saving the file again in another encoding leaves this line as it was.
            if text_codec(encoding) == "utf-8-sig":
                with suppress(SettingsError):
                    declared = text_codec(line.strip().removeprefix("microsoft-"))
            continue
        if declared != encoding:
            line = line.encode(errors="surrogateescape").decode(declared, "surrogateescape")
        checked_text(name, number, line, declared.removesuffix("-sig"))
        if senses_left and head is not None:
            if _MYTHES_HEAD.fullmatch(line) and not _MYTHES_SENSE.match(line):
                raise bad_line(name, number, line, f"a sense of {head!r}")
            senses_left -= 1
            yield from _sense(head, line)
        elif match := _MYTHES_HEAD.fullmatch(line):
            head, senses_left = _untagged(match[1]).strip(), int(match[2])
        else:
            raise bad_line(name, number, line, "a word, | and its number of senses")
    if senses_left:
        raise InputError(f"{name} ends inside the entry {head!r}; copy or download it again")


def _sense(head: str, line: str) -> Iterator[Entry]:
    label, *terms = line.split("|")
    are_antonyms = _tagged(label) == "antonym"
    groups: dict[Relation, list[str]] = {}
    for term in terms:
        word, bracket, tags = term.partition("(")
        relation = "antonym" if are_antonyms else _tagged(tags)
        groups.setdefault(relation, []).append((word + _untagged(bracket + tags)).strip())
    return (Entry(head, words, relation) for relation, words in groups.items())


@lru_cache
def _tagged(tags: str) -> Relation:
    return next((r for r, pattern in _MYTHES_TAGS.items() if pattern.search(tags)), "synonym")


@lru_cache
def _untagged(text: str) -> str:
    return _PARENTHESES.sub("", text)


def is_usf(first: list[str]) -> bool:
    return any(map(_USF_HEADER.match, first))


def is_html(first: list[str]) -> bool:
    return bool(re.match(r"\s*<(!doctype|html|\?xml)", first[0], re.I))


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
