"""From whatever holds a user's texts to batches of them, with one text for each row or line."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np

from ct2vec._classifying.arrow_columns import arrow_parts, arrow_strings
from ct2vec._core.classify import Texts
from ct2vec._corpus.cells import is_empty
from ct2vec._corpus.columns import chosen_column, values_of
from ct2vec._corpus.encoded import EncodedCorpus
from ct2vec._corpus.file_names import expanded
from ct2vec._corpus.sources import opened_if_encoded
from ct2vec._corpus.token_lists import described
from ct2vec._errors import InputError, SettingsError, option
from ct2vec._files import StrPath, display_name, is_remote, resolve_path
from ct2vec._files.reading import unreadable
from ct2vec._files.records import checked_separator, read_records, refuse_table
from ct2vec._files.table import checked_text, open_lines

# A batch is large enough to keep many threads busy.
_BATCH_TEXTS, _BATCH_CHARACTERS = 1 << 16, 1 << 25
_CELLS_AT_ONCE = 256


class Files(list[str]):
    """Names that are known to be those of files."""


def text_batches(
    source: Any, column: str | int | None, separator: str | None, encoding: str
) -> Iterable[Texts]:
    if type(source) in (list, tuple) and column is None and separator is None:
        try:
            if not _are_files(source):
                return [Texts(source)]
        except TypeError:  # which the slower way will name, or mend
            pass
    return _gathered(_parts(source, column, checked_separator(separator), encoding))


def named_files(source: Any, column: str | int | None) -> Sequence[StrPath] | None:
    """None if the source holds the texts itself."""
    if isinstance(source, str | os.PathLike):
        return [_checked_path(source)]
    is_list = isinstance(source, list | tuple)
    are_names = is_list and len(source) and all(isinstance(x, str | os.PathLike) for x in source)
    if are_names and (column is not None or isinstance(source, Files) or _are_files(source)):
        return list(source)
    return None


def as_text(cell: Any, place: str) -> str | bytes | None:
    """A list of tokens is the text that has them. None is for a missing value."""
    if isinstance(cell, str | bytes):
        return cell
    if isinstance(cell, Iterable) and not isinstance(cell, Mapping):
        tokens = list(cell.compressed() if isinstance(cell, np.ma.MaskedArray) else cell)
        if all(isinstance(token, str | int | np.integer) for token in tokens):
            return " ".join(map(str, tokens))
    elif is_empty(cell):
        return None
    raise InputError(f"{place} is {described(cell)}; give a string or a list of tokens")


def text_lines(path: StrPath, encoding: str) -> Iterator[str]:
    refuse_table(path, encoding, splits_at_spaces=False)
    name = display_name(path)
    with open_lines(path, encoding) as lines:
        for number, line in lines:
            yield line if line.isascii() else checked_text(name, number, line, encoding)


def _are_files(items: Sequence[Any]) -> bool:
    """Strings are texts, which may come from anybody, unless each is the name of a data file."""
    for item in items:
        if type(item) is str and (len(item) > 4096 or "." not in item[-9:-1]):
            return False
        if not isinstance(item, os.PathLike) and not (
            isinstance(item, str) and os.path.isfile(item)
        ):
            return False
    return len(items) > 0


def _parts(
    source: Any, column: str | int | None, separator: str | None, encoding: str
) -> Iterator[Texts]:
    if (files := named_files(source, column)) is not None:
        cells = cells_of_files(files, column, separator, encoding)
    elif separator:
        raise SettingsError(f"{option('separator')} is only for files; leave it out")
    elif isinstance(source, bytes):
        raise InputError(f"texts is a {type(source).__name__}; give a list of texts")
    elif (arrow := arrow_strings(source := chosen_column(source, column))) is not None:
        yield from arrow_parts(arrow)
        return
    else:
        cells = values_of(source, "texts")
    count = 0
    while some := list(islice(cells, _CELLS_AT_ONCE)):
        try:
            part = Texts(some)
        except TypeError:
            part = Texts([as_text(cell, f"text {n}") for n, cell in enumerate(some, count + 1)])
        count += len(some)
        yield part


def _checked_path(path: StrPath) -> StrPath:
    name = resolve_path(path)
    may_be_text = name != "-" and (" " in name or not os.path.splitext(name)[1])
    if may_be_text and not is_remote(name) and not os.path.lexists(expanded([name])[0]):
        missing = FileNotFoundError(2, "there is no such file; for one text, give a list, [text]")
        raise unreadable(repr(name[:60]), missing)
    return path


def cells_of_files(
    paths: Sequence[StrPath], column: str | int | None, separator: str | None, encoding: str
) -> Iterator[Any]:
    if separator and column is None:
        raise SettingsError(
            f"{option('separator')} needs {option('column')}, the one with the texts"
        )
    files = expanded(paths)
    if column is None and isinstance(encoded := opened_if_encoded(files), EncodedCorpus):
        yield from encoded
        return
    for path in files:
        if column is None:
            yield from text_lines(path, encoding)
            continue
        for record in read_records(path, [str(column)], encoding, separator):
            cell = record.cells[0]
            yield cell if type(cell) is str else as_text(cell, f"{record.place}: the cell")


def _gathered(parts: Iterable[Texts]) -> Iterator[Texts]:
    waiting: list[Texts] = []
    count = size = 0
    for part in parts:
        waiting.append(part)
        count, size = count + len(part), size + part.size
        if count >= _BATCH_TEXTS or size >= _BATCH_CHARACTERS:
            yield Texts.joined(waiting)
            waiting, count, size = [], 0, 0
    yield Texts.joined(waiting)
