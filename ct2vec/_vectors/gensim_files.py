"""What gensim adds to word2vec's files: counts, a rule for bad bytes, and writing in parts."""

from typing import Any

import numpy as np

from ct2vec._corpus.vocabulary import read_word_counts, write_numbered
from ct2vec._errors import InputError, warn
from ct2vec._files import File, display_name, open_output, write_all
from ct2vec._files.packed_words import are_integers, as_words
from ct2vec._files.writing import append_to
from ct2vec._vectors.formats import VectorFile, check_words, inspect_vectors
from ct2vec._vectors.formats.diagnostics import UNDECODABLE, some
from ct2vec._vectors.formats.fields import quote
from ct2vec._vectors.formats.writing import check_shape, write_named_rows
from ct2vec._vectors.keywords import refuse


class _UndecodableError(InputError, UnicodeDecodeError):
    """gensim raises a ``UnicodeDecodeError``. The message follows that class's five arguments."""

    def __init__(self, *arguments: Any) -> None:
        UnicodeDecodeError.__init__(self, *arguments[:5])
        self.args = arguments

    def __str__(self) -> str:
        return str(self.args[-1])


def read_as_gensim(
    path: File, counts_path: File | None, encoding: str, errors: str, limit: int | None
) -> VectorFile:
    """The file's vectors, with the counts in ``counts_path`` and words decoded by ``errors``."""
    if errors not in ("strict", "surrogateescape", "ignore", "replace"):
        refuse("unicode_errors", errors, "use 'strict', 'ignore' or 'replace'")
    name = display_name(path)
    counts: dict[str, int] = {}
    if counts_path is not None:
        for _, word, count in read_word_counts(counts_path, encoding, "surrogateescape"):
            counts.setdefault(word, count)
    file, notes = inspect_vectors(path, limit=limit, encoding=encoding)
    for note in notes:
        if errors == "surrogateescape" or not note.startswith(UNDECODABLE):
            warn(f"{name} {note}")
    if counts_path is not None:
        words = as_words(file.words)
        file.counts = np.array([counts.get(word, 0) for word in words], np.int64)
        if missing := [word for word in words if word not in counts]:
            warn(f"{display_name(counts_path)} has no count for {some(missing)}; 0 is used")
    if errors == "surrogateescape" or are_integers(file.words):
        return file
    rows: dict[str, int] = {}
    for row, word in enumerate(file.words):
        rows.setdefault(_decoded(name, word, encoding, errors), row)
    if len(rows) < len(file.words):
        warn(f"{name} lost {len(file.words) - len(rows)} words that unicode_errors made alike")
        file = file.select(list(rows.values()))
    file.words = list(rows)
    return file


def write_as_gensim(
    path: File, counts_path: File | None, file: VectorFile, header: int | None, *, append: bool
) -> None:
    """Write the vectors, and their counts to ``counts_path``. ``header`` is the rows to claim."""
    opened = append_to if append else open_output
    check_shape(path, file.words, file.vectors)
    check_words(path, file.words, file.layout)
    if counts_path is not None:
        check_words(counts_path, file.words, "text")

    def write_vectors() -> None:
        with opened(path) as output:
            write_named_rows(output, file.words, [file.vectors], file.layout, header)

    def write_counts() -> None:
        if counts_path is not None and file.counts is not None:
            with opened(counts_path) as output:
                write_numbered(output, file.words, file.counts)

    write_all(write_vectors, write_counts)


def _decoded(name: str, word: str, encoding: str, errors: str) -> str:
    if word.isprintable():  # an escaped byte is not
        return word
    try:
        return word.encode(encoding, "surrogateescape").decode(encoding, errors)
    except UnicodeEncodeError:  # a native file's words never were bytes in this encoding
        return word
    except UnicodeDecodeError as error:
        raise _UndecodableError(
            *error.args,
            f"{name}: the word {quote(word)} is not {encoding}; name the file's encoding, "
            "or leave out unicode_errors to keep the bytes",
        ) from None
