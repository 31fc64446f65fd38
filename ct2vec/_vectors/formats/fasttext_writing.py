"""Writes fastText's ``.bin``, a block of rows at a time."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from ct2vec._errors import OutputError
from ct2vec._files import File, open_output
from ct2vec._row_blocks import BLOCK_BYTES, row_blocks
from ct2vec._vectors.formats import fasttext_fields as fields
from ct2vec._vectors.formats.fields import quote
from ct2vec._vectors.formats.fit_words import check_words, output_name
from ct2vec._vectors.subwords import Matrix, Subwords


def write_fasttext(
    path: File,
    header: fields.Header,
    words: Sequence[str],
    counts: NDArray[np.int64] | None,
    own_rows: Iterable[Matrix],
    subwords: Subwords | None,
    outputs: Iterable[Matrix] | None = None,
    *,
    tokens: int | None = None,
    codec: str | None = None,
) -> None:
    """``own_rows`` and ``outputs`` come in blocks, and have a row for each word.

    Without ``outputs`` that matrix is zeros. The words are in the encoding that their n-grams were
    hashed in, unless ``codec`` names another.
    """
    check_words(path, words, "fasttext")
    buckets: Iterable[Matrix] = ()
    if subwords is None:
        header = header._replace(maxn=0, bucket=0)
    else:
        ngrams, codec = subwords.ngrams, codec or subwords.ngrams.encoding
        header = header._replace(minn=ngrams.min_n, maxn=ngrams.max_n, bucket=ngrams.bucket)
        buckets = map(subwords.of_buckets, _ranges(ngrams.bucket, header.dim))
    if outputs is None:
        heights = map(len, _ranges(len(words), header.dim))
        outputs = (np.zeros((height, header.dim), np.float32) for height in heights)
    # gensim drops a word that never occurred, and then fails.
    counts = np.arange(len(words), 0, -1) if counts is None else counts.clip(1)
    tokens = min(tokens or sum(counts.tolist()), 2**63 - 1)
    dictionary = _dictionary(path, words, counts, codec or "utf-8")
    with open_output(path) as file:
        file.write(
            fields.SIGNATURE.pack(fields.MAGIC, fields.VERSION) + fields.HEADER.pack(*header)
        )
        file.write(fields.SIZES.pack(len(words), len(words), 0, tokens) + fields.PRUNED.pack(-1))
        file.write(dictionary)
        _write_matrix(file, len(words) + header.bucket, header.dim, chain(own_rows, buckets))
        _write_matrix(file, len(words), header.dim, outputs)


def own_rows_for(
    words: Sequence[str], vectors: Matrix, subwords: Subwords | None
) -> Iterator[Matrix]:
    """In blocks, the own rows with which ``words`` come out as ``vectors``."""
    for part in row_blocks(vectors):
        if subwords is None:
            yield vectors[part]
        else:
            sums, counts = subwords.sums(words[part])
            yield vectors[part] * (counts + 1) - sums


def _dictionary(
    path: File, words: Sequence[str], counts: NDArray[np.int64], codec: str
) -> bytearray:
    entries = bytearray()
    for word, count in zip(words, counts.tolist(), strict=True):
        try:
            entries += word.encode(codec, "surrogateescape") + fields.ENTRY_END.pack(count, 0)
        except UnicodeEncodeError:
            raise OutputError(
                f"cannot write {output_name(path)}: {codec} cannot spell the word {quote(word)}; "
                "rename it, or use the native layout (.ctv)"
            ) from None
    return entries


def _write_matrix(file: BinaryIO, rows: int, size: int, blocks: Iterable[Matrix]) -> None:
    file.write(fields.QUANTISED.pack(0) + fields.SHAPE.pack(rows, size))
    for block in blocks:
        file.write(np.ascontiguousarray(block, "<f4").reshape(-1).view(np.uint8).data)


def _ranges(rows: int, size: int) -> Iterator[NDArray[np.uint32]]:
    height = BLOCK_BYTES // (4 * size) + 1
    return (
        np.arange(first, min(first + height, rows), dtype=np.uint32)
        for first in range(0, rows, height)
    )
