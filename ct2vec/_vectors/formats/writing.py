"""Writes vectors in any layout."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from ct2vec._core.numbers import print_rows
from ct2vec._corpus.tokenizers import SPACES, Tokenizer
from ct2vec._errors import OutputError, warn
from ct2vec._files import File, open_output
from ct2vec._files.packed_words import as_words
from ct2vec._row_blocks import row_blocks
from ct2vec._vectors.formats.fasttext_fields import Header
from ct2vec._vectors.formats.fasttext_writing import own_rows_for, write_fasttext
from ct2vec._vectors.formats.fit_words import check_words, output_name
from ct2vec._vectors.formats.layouts import Layout, Matrix, VectorFile
from ct2vec._vectors.formats.limits import MAX_DIMENSIONS
from ct2vec._vectors.formats.native import write_native
from ct2vec._vectors.subwords import Subwords


def write_vectors(
    path: File,
    words: Sequence[Any],
    vectors: Matrix,
    layout: Layout,
    *,
    counts: NDArray[np.int64] | None = None,
    attributes: Mapping[str, NDArray[Any]] | None = None,
    tokenizer: Tokenizer = SPACES,
    subwords: Subwords | None = None,
    first_row: tuple[str, Matrix] | None = None,
) -> None:
    """Write the file whole or not at all, with as much as its layout can hold.

    ``first_row`` goes before the others, with count 0.
    """
    check_shape(path, words, vectors)
    parts = [vectors.astype(np.float32, copy=False)]
    if layout != "native" or first_row is not None:
        words = as_words(words)
    if first_row is not None:
        words = [first_row[0], *words]
        parts.insert(0, np.asarray(first_row[1], np.float32).reshape(1, vectors.shape[1]))
        counts = None if counts is None else np.insert(counts, 0, 0)
    if layout == "fasttext":
        matrix = np.concatenate(parts) if len(parts) > 1 else parts[0]
        own_rows = own_rows_for(words, matrix, subwords)
        write_fasttext(path, Header(matrix.shape[1]), words, counts, own_rows, subwords)
        return
    check_words(path, words, layout)
    with open_output(path) as file:
        if layout == "native":
            write_native(file, words, parts, counts, attributes or {}, tokenizer, subwords)
            return
        if layout != "glove":
            file.write(b"%d %d\n" % (len(words), vectors.shape[1]))
        labels = (word.encode("utf-8", "surrogateescape") for word in words)
        write_rows(file, labels, parts, None if layout == "binary" else b" ")


def write_file(path: File, file: VectorFile) -> None:
    """``write_vectors`` for all that ``file`` has, in its layout."""
    write_vectors(
        path,
        file.words,
        file.vectors,
        file.layout,
        counts=file.counts,
        attributes=file.attributes,
        tokenizer=file.tokenizer,
        subwords=file.subwords,
    )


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
