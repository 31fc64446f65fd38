"""Writes vectors in any layout."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import filterfalse, islice, repeat
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from ct2vec._core.numbers import is_number, print_rows
from ct2vec._corpus.tokenizers import SPACES, Tokenizer
from ct2vec._errors import OutputError
from ct2vec._files import File, StrPath, check_outputs, display_name, open_output
from ct2vec._files.packed_words import as_words
from ct2vec._row_blocks import row_blocks
from ct2vec._vectors.formats.fields import quote
from ct2vec._vectors.formats.layouts import Layout, Matrix
from ct2vec._vectors.formats.limits import MAX_DIMENSIONS, MAX_WORD_CHARACTERS
from ct2vec._vectors.formats.native import write_native
from ct2vec._vectors.formats.oddities import later_fields

# The projector skips a blank label, splits one at a tab or a line end, and reads only UTF-8.
_UNFIT_LABEL = re.compile("[\t\n\r\ud800-\udfff]|\\A[\\s\ufeff]*\\Z")


def write_vectors(
    path: File,
    words: Sequence[Any],
    vectors: Matrix,
    layout: Layout,
    *,
    counts: NDArray[np.int64] | None = None,
    attributes: Mapping[str, NDArray[Any]] | None = None,
    tokenizer: Tokenizer = SPACES,
    first_row: tuple[str, Matrix] | None = None,
) -> None:
    """Write the file whole or not at all. ``first_row`` goes before the others, with count 0."""
    _check_shape(path, words, vectors)
    parts = [vectors.astype(np.float32, copy=False)]
    if layout != "native" or first_row is not None:
        words = as_words(words)
    if first_row is not None:
        words = [first_row[0], *words]
        parts.insert(0, np.asarray(first_row[1], np.float32).reshape(1, vectors.shape[1]))
        counts = None if counts is None else np.insert(counts, 0, 0)
    check_words(path, words, layout)
    with open_output(path) as file:
        if layout == "native":
            write_native(file, words, parts, counts, attributes or {}, tokenizer)
            return
        if layout != "glove":
            file.write(b"%d %d\n" % (len(words), vectors.shape[1]))
        labels = (word.encode("utf-8", "surrogateescape") for word in words)
        _write_rows(file, labels, parts, None if layout == "binary" else b" ")


def write_projector(
    path: StrPath, metadata_path: StrPath, words: Sequence[Any], vectors: Matrix
) -> None:
    """Write the two files of TensorBoard's projector: the numbers, and a label for each row."""
    _check_shape(path, words, vectors)
    check_outputs([path, metadata_path])
    with open_output(metadata_path) as metadata, open_output(path) as file:
        labels = (repr(word) if _UNFIT_LABEL.search(word) else word for word in as_words(words))
        metadata.writelines(f"{label}\n".encode() for label in labels)
        metadata.flush()  # so that a full disk is met before either file is replaced
        _write_rows(file, repeat(b""), [vectors], b"\t")


def check_words(path: File, words: Sequence[Any], layout: Layout) -> None:
    """Raise unless these words, written in this layout, would be read back as they are."""

    def refuse(word: str, cause: str, advice: str = "use the native layout (.ctv)") -> OutputError:
        return OutputError(
            f"cannot write {_name(path)}: the word {quote(word)} {cause}, "
            f"which the {layout} layout cannot hold; rename it, or {advice}"
        )

    if layout == "native":
        if len(set(words)) < len(words):
            raise refuse(Counter(words).most_common(1)[0][0], "is repeated", "remove one")
        return
    words = as_words(words)
    if layout == "glove" and not words:
        raise OutputError(f"cannot write {_name(path)}: the glove layout needs a word or more")
    if layout == "glove" and words[0].startswith("\ufeff"):
        raise refuse(words[0], "starts the file with a byte-order mark")
    if max(map(len, words), default=0) > MAX_WORD_CHARACTERS:
        raise refuse(max(words, key=len), f"has over {MAX_WORD_CHARACTERS:,} characters")
    for word in filterfalse(str.isalnum, words):
        if cause := _fault(word, layout):
            raise refuse(word, cause)


def _name(path: File) -> str:
    return "standard output" if path == "-" else display_name(path)


def _fault(word: str, layout: Layout) -> str | None:
    if not word:
        return "is empty"
    if "\n" in word:
        return "has a line break"
    if layout == "binary" and " " in word:
        return "has a space"
    if layout != "binary" and word != word.strip(" \t"):
        return "starts or ends with a space or tab"
    if layout == "glove" and any(map(is_number, later_fields(word)[-1:])):
        return "ends with a number"
    try:
        if word.encode("utf-8", "surrogateescape").decode("utf-8", "surrogateescape") == word:
            return None
    except UnicodeEncodeError:
        pass
    return "has a lone surrogate"


def _check_shape(path: File, words: Sequence[str], vectors: Matrix) -> None:
    if (
        vectors.ndim != 2
        or len(vectors) != len(words)
        or not 0 < vectors.shape[1] <= MAX_DIMENSIONS
    ):
        raise OutputError(
            f"cannot write {_name(path)}: {len(words):,} words need a row each, of 1 to "
            f"{MAX_DIMENSIONS:,} numbers, and the matrix has the shape {vectors.shape}"
        )


def _write_rows(
    file: BinaryIO, labels: Iterable[bytes], parts: Sequence[Matrix], separator: bytes | None
) -> None:
    remaining, buffer = iter(labels), bytearray()
    for part in parts:
        for rows in row_blocks(part):
            block = np.require(part[rows], np.float32, ("C", "A"))
            length = print_rows(list(islice(remaining, len(block))), block, separator, buffer)
            with memoryview(buffer)[:length] as printed:
                file.write(printed)
