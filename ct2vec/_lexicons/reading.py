"""Finds the files that a lexicon names, and reads each in the layout that it has."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from numbers import Real
from pathlib import Path
from typing import Any

from ct2vec._errors import InputError, SettingsError, option
from ct2vec._files import StrPath, display_name, resolve_path
from ct2vec._files.columns import Naming
from ct2vec._files.table import Lines, checked_text, not_blank, open_lines
from ct2vec._lexicons import mythes, published
from ct2vec._lexicons.entries import Entry, Relation
from ct2vec._lexicons.lists import read_list
from ct2vec._lexicons.sheet_columns import are_headings

_FIRST_LINES = 8
_PUBLISHED = {
    "PPDB": (published.is_ppdb, published.read_ppdb),
    "USF": (published.is_usf, published.read_usf),
    "MyThes": (mythes.is_mythes, mythes.read_mythes),
}
_JSON_OBJECT = re.compile(r'\s*\{\s*"[^"]*"\s*:')

# A file, a folder of files, or head words with their neighbours.
LexiconSource = str | Mapping[str, Iterable[str]]
LexiconSources = StrPath | LexiconSource | Iterable[StrPath | LexiconSource]
Paths = StrPath | Iterable[StrPath]
# The layout of one file or mapping, and its entries.
Part = tuple[str, Iterable[Entry]]


def listed_sources(keyword: str, sources: Any) -> list[LexiconSource]:
    """``sources`` as a list, whether it is one or several."""
    if isinstance(sources, str | Mapping) or not isinstance(sources, Iterable):
        sources = [sources]
    listed: list[LexiconSource] = []
    for source in sources:
        if not isinstance(source, str | os.PathLike | Mapping):
            raise SettingsError(
                f"{keyword} takes paths, or mappings such as {{'big': ['large', 'huge']}}, "
                f"not {type(source).__name__}"
            )
        listed.append(source if isinstance(source, Mapping) else resolve_path(source))
    return listed


def source_name(source: LexiconSource) -> str:
    return "the mapping" if isinstance(source, Mapping) else display_name(source)


def source_files(source: LexiconSource) -> list[str]:
    if isinstance(source, Mapping):
        return []
    if not os.path.isdir(source):
        return [source]
    files = [path for path in Path(source).iterdir() if path.is_file() and path.name[0] != "."]
    if not files:
        raise InputError(f"{display_name(source)} is a folder with no files in it")
    return list(map(os.fspath, sorted(files)))


def read_parts(
    source: LexiconSource, encoding: str, relation: Relation, namings: Mapping[str, Naming]
) -> Iterator[Part]:
    """Use up each part before taking the next. ``relation`` is that of a plain list's words."""
    if isinstance(source, Mapping):
        yield "list", (_entry(*item, relation) for item in source.items())
    for path in source_files(source):
        with open_lines(path, encoding) as lines:
            yield _part(display_name(path), lines, encoding, relation, namings.get(path))


def _part(
    name: str, lines: Lines, encoding: str, relation: Relation, naming: Naming | None
) -> Part:
    lines = not_blank(lines)
    first = list(islice(lines, _FIRST_LINES))
    if not first:
        raise InputError(f"{name} is empty")
    texts, lines = [line for _, line in first], chain(first, lines)
    for layout, (is_layout, read) in _PUBLISHED.items():
        if is_layout(texts):
            if naming:
                raise SettingsError(
                    f"{name} is in the layout {layout}, which takes no {option('columns')}"
                )
            return layout, read(name, lines, encoding)
    if _JSON_OBJECT.match("\n".join(texts)):
        return "JSON", _read_json(name, lines, encoding, relation)
    return "list", read_list(name, lines, encoding, relation, naming)


def _read_json(name: str, lines: Lines, encoding: str, relation: Relation) -> list[Entry]:
    text = "\n".join(checked_text(name, *numbered, encoding) for numbered in lines)
    try:
        mapping = json.loads(text)
        # An object such as {"word": "big", "antonyms": ["small"]} has headings for its keys.
        if any(isinstance(words, list) for words in mapping.values()) and not are_headings(mapping):
            entries = (_entry(head, words, relation) for head, words in mapping.items())
            return [
                Entry(head.strip(), list(map(str.strip, words)), relation)
                for head, words, _ in entries
            ]
    except (ValueError, RecursionError):
        pass
    raise InputError(
        f'{name} is JSON, but not one whole object such as {{"big": ["large", "huge"]}}; '
        "save it in that form, or as CSV"
    )


def _entry(head: str, words: Iterable[str], relation: Relation) -> Entry:
    # The keys of a nested mapping are more likely "synonyms" and "antonyms" than words.
    is_nested = isinstance(words, Mapping) and not all(isinstance(v, Real) for v in words.values())
    listed = list(words) if isinstance(words, Iterable) and not isinstance(words, str) else [words]
    if is_nested or not all(isinstance(word, str) for word in (head, *listed)):
        raise SettingsError(f"a lexicon maps a word to a list of words, and {head!r} does not")
    return Entry(head, listed, relation)
