"""What ``classify``, ``embed`` and ``search`` share: a model, and files of texts."""

import argparse
from collections.abc import Iterator, Sequence
from typing import Any

from ct2vec._classifying.sources import cells_of_files
from ct2vec._corpus.file_names import check_readable, expanded
from ct2vec._errors import SettingsError
from ct2vec._files.packed_words import as_words
from ct2vec._files.records import checked_separator
from ct2vec._vectors.keyed_vectors import KeyedVectors, load_vectors
from ct2vec.cli._options import add_encoding

VECTORS_HELP = "best of the recipe texts; a file in any layout, or a saved model"
FILE_HELP = "text, JSON lines, CSV, TSV or Parquet, or a folder; - is standard input"


def add_file_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--column", metavar="NAME", help="that holds the texts; without it, each line is one")
    add("--separator", metavar="CHARACTER", help="between the cells of CSV, such as ';' or tab")
    add_encoding(parser, "texts")


def checked_files(model: str | None, names: Sequence[str]) -> list[str]:
    paths = expanded(names)
    if [model, *paths].count("-") > 1:
        raise SettingsError("standard input can be read only once; give - for one file")
    for path in paths:
        check_readable(path, is_alone=True, is_divided=False)
    return paths


def open_texts(args: argparse.Namespace, paths: list[str]) -> tuple[KeyedVectors, Iterator[Any]]:
    """A file spells an id as digits, so the keys are spelled so too."""
    separator, vectors = checked_separator(args.separator), load_vectors(args.vectors)
    vectors.index_to_key = list(as_words(vectors.index_to_key))
    cells = cells_of_files(paths, args.column, separator, args.encoding)
    return vectors, (list(map(str, each)) if isinstance(each, list) else each for each in cells)
