"""Finds the files that a lexicon names, and reads each in the layout that it has."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

from ct2vec._errors import InputError, SettingsError
from ct2vec._files import StrPath, display_name, open_text
from ct2vec._lexicons import published
from ct2vec._lexicons.entries import Entry, Lines, Relation, not_text
from ct2vec._lexicons.lists import read_list

LONGEST_LINE = 1 << 24
_FIRST_LINES = 8

# A file, a folder of files, or head words with their neighbours.
Source = StrPath | Mapping[str, Iterable[str]]
Sources = Source | Iterable[Source]
Paths = StrPath | Iterable[StrPath]


@dataclass(frozen=True)
class Part:
    """The entries of one file or mapping."""

    layout: str
    entries: Iterator[Entry]


def listed_sources(keyword: str, sources: Any) -> list[Source]:
    """``sources`` as a list, whether it is one or several."""
    if isinstance(sources, str | Mapping) or not isinstance(sources, Iterable):
        sources = [sources]
    listed: list[Source] = []
    for source in sources:
        if not isinstance(source, str | os.PathLike | Mapping):
            raise SettingsError(
                f"{keyword} takes paths, or mappings such as {{'big': ['large', 'huge']}}, "
                f"not {type(source).__name__}"
            )
        listed.append(source)
    return listed


def source_name(source: Source) -> str:
    return "the mapping" if isinstance(source, Mapping) else display_name(source)


def source_files(source: Source) -> list[StrPath]:
    if isinstance(source, Mapping):
        return []
    if not os.path.isdir(source):
        return [source]
    files = [path for path in Path(source).iterdir() if path.is_file() and path.name[0] != "."]
    if not files:
        raise InputError(f"{display_name(source)} is a folder with no files in it")
    return [*sorted(files)]


def read_parts(source: Source, encoding: str, relation: Relation) -> Iterator[Part]:
    """Use up each part before taking the next. ``relation`` is that of a plain list's words."""
    if isinstance(source, Mapping):
        yield Part("list", (_entry(*item, relation) for item in source.items()))
    for path in source_files(source):
        name = display_name(path)
        with open_text(path, encoding, "surrogateescape") as file:
            lines = _lines(name, file, encoding)
            first = list(islice(lines, _FIRST_LINES))
            if not first:
                raise InputError(f"{name} is empty")
            texts, lines = [line for _, line in first], chain(first, lines)
            if published.is_ppdb(texts):
                yield Part("PPDB", published.read_ppdb(name, lines, encoding))
            elif published.is_usf(texts):
                yield Part("USF", published.read_usf(name, lines, encoding))
            elif published.is_html(texts):
                raise InputError(f"{name} is a web page, not a lexicon; download it again")
            elif published.is_mythes(texts):
                yield Part("MyThes", published.read_mythes(name, lines, encoding))
            else:
                yield Part("list", read_list(name, lines, encoding, relation))


def _entry(head: str, words: Iterable[str], relation: Relation) -> Entry:
    listed = list(words) if isinstance(words, Iterable) and not isinstance(words, str) else [words]
    if not isinstance(head, str) or not all(isinstance(word, str) for word in listed):
        raise SettingsError(f"a lexicon maps a word to a list of words, and {head!r} does not")
    return Entry(head, listed, relation)


def _lines(name: str, file: TextIO, encoding: str) -> Lines:
    for number, line in enumerate(iter(partial(file.readline, LONGEST_LINE + 1), ""), 1):
        if "\0" in line:
            raise not_text(name, number, encoding)
        line = line.rstrip("\n").removeprefix("\ufeff")  # where two files were joined
        if len(line) > LONGEST_LINE:
            raise InputError(
                f"{name}, line {number}: over {LONGEST_LINE:,} characters; "
                "split it, and start each line with the head word"
            )
        if not line.isspace() and line:
            yield number, line
