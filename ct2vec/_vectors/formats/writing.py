"""Writes vectors in any layout."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, BinaryIO

import numpy as np

from ct2vec._core.numbers import print_rows
from ct2vec._errors import OutputError, warn
from ct2vec._files import File, open_output
from ct2vec._files.packed_words import as_words
from ct2vec._row_blocks import row_blocks
from ct2vec._vectors.formats.fasttext_writing import write_fasttext
from ct2vec._vectors.formats.fit_words import check_words, output_name
from ct2vec._vectors.formats.layouts import Layout, Matrix, VectorFile
from ct2vec._vectors.formats.limits import MAX_DIMENSIONS
from ct2vec._vectors.formats.native import pack_native


def write_file(path: File, file: VectorFile, first_row: tuple[str, Matrix] | None = None) -> None:
    """Write the file whole or not at all, with as much as its layout can hold.

    In word2vec's and GloVe's layouts, ``first_row`` goes before the others.
    """
    check_shape(path, file.words, file.vectors)
    if file.layout == "fasttext":
        return write_fasttext(path, file)
    if file.layout == "native":
        check_words(path, file.words, "native")
        return pack_native(file, {}).write(path, "ct2vec-model")
    words, parts = as_words(file.words), [file.vectors]
    if first_row is not None:
        words, parts = [first_row[0], *words], [first_row[1][None], *parts]
    check_words(path, words, file.layout)
    with open_output(path) as output:
        header = None if file.layout == "glove" else len(words)
        write_named_rows(output, words, parts, file.layout, header)


def write_named_rows(
    file: BinaryIO,
    words: Sequence[str],
    parts: Sequence[Matrix],
    layout: Layout,
    header: int | None,
) -> None:
    """As word2vec's text or binary, under a first line that claims ``header`` rows, if any."""
    if header is not None:
        file.write(b"%d %d\n" % (header, parts[0].shape[1]))
    labels = (word.encode("utf-8", "surrogateescape") for word in words)
    write_rows(file, labels, parts, None if layout == "binary" else b" ")


def write_vectors(
    path: File, words: Sequence[Any], vectors: Matrix, layout: Layout, **fields: Any
) -> None:
    """``write_file``, for the fields of a ``VectorFile``."""
    write_file(path, VectorFile(list(words), vectors, layout, **fields))


def warn_if_subwords_are_lost(has_subwords: bool, layout: str) -> None:
    """For a command. In Python, the name of the method says what is written."""
    if has_subwords and layout not in ("native", "fasttext"):
        warn(
            f"the {layout} layout has no subwords, so there a word that is not listed has no "
            "vector; to keep them, write a .ctv file, or add --format fasttext"
        )


def check_shape(path: File, words: Sequence[str], vectors: Matrix) -> None:
    if (
        vectors.ndim != 2
        or len(vectors) != len(words)
        or not 0 < vectors.shape[1] <= MAX_DIMENSIONS
    ):
        raise OutputError(
            f"cannot write {output_name(path)}: {len(words):,} words need a row each, of 1 to "
            f"{MAX_DIMENSIONS:,} numbers, and the matrix has the shape {vectors.shape}"
        )


def write_rows(
    file: BinaryIO, labels: Iterable[bytes], parts: Sequence[Matrix], separator: bytes | None
) -> None:
    remaining, buffer = iter(labels), bytearray()
    for part in parts:
        for rows in row_blocks(part):
            block = np.require(part[rows], np.float32, ("C", "A"))
            length = print_rows(list(islice(remaining, len(block))), block, separator, buffer)
            with memoryview(buffer)[:length] as printed:
                file.write(printed)
