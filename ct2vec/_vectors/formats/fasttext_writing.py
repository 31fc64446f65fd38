"""Writes fastText's ``.bin`` and ``.ftz``, a block of rows at a time."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from ct2vec._errors import OutputError
from ct2vec._files import File, open_output
from ct2vec._files.packed_words import as_words
from ct2vec._row_blocks import BLOCK_BYTES, row_blocks
from ct2vec._vectors.formats import fasttext_fields as fields
from ct2vec._vectors.formats.fasttext_parsing import StoredModel
from ct2vec._vectors.formats.fasttext_quantised import QuantisedMatrix
from ct2vec._vectors.formats.fasttext_reading import FastTextFile
from ct2vec._vectors.formats.fields import quote
from ct2vec._vectors.formats.fit_words import check_words, output_name
from ct2vec._vectors.formats.layouts import VectorFile
from ct2vec._vectors.subwords import Matrix, Subwords


@dataclass(frozen=True, eq=False)
class Training:
    """What a ``.bin`` holds beside the vectors. The matrices have a row for each word."""

    header: fields.Header
    outputs: Matrix | None = None
    """By default they are zeros."""
    own_rows: Matrix | None = None
    """By default they are worked back from the vectors, which rounds them."""
    tokens: int = 0


def write_fasttext(
    path: File, file: VectorFile, training: Training | None = None, codec: str | None = None
) -> None:
    """By default, ``training`` is that of the ``.bin`` that ``file`` was read from, if any.

    The words are in the encoding that their n-grams were hashed in, unless ``codec`` names another.
    """
    words, subwords, size = as_words(file.words), file.subwords, file.rows.shape[1]
    check_words(path, words, "fasttext")
    training = training or _training_of(file)
    header, own_rows = training.header._replace(maxn=0, bucket=0), training.own_rows
    buckets: Iterable[Matrix] = ()
    if subwords is not None:
        ngrams, codec = subwords.ngrams, codec or subwords.ngrams.encoding
        if codec != ngrams.encoding:  # fastText hashes the bytes that it finds in the file
            subwords, own_rows = replace(subwords, ngrams=replace(ngrams, encoding=codec)), None
        header = header._replace(minn=ngrams.min_n, maxn=ngrams.max_n, bucket=ngrams.bucket)
        buckets = map(subwords.of_buckets, _ranges(ngrams.bucket, size))
    own = own_rows_for(words, file.vectors, subwords) if own_rows is None else _blocks(own_rows)
    zeros = np.broadcast_to(np.float32(0), (len(words), size))
    outputs = _blocks(zeros if training.outputs is None else training.outputs)
    # gensim drops a word that never occurred, and then fails.
    counts = np.arange(len(words), 0, -1) if file.counts is None else file.counts.clip(1)
    tokens = min(training.tokens or sum(counts.tolist()), 2**63 - 1)
    dictionary = _dictionary(path, words, counts, codec or "utf-8")
    with open_output(path) as output:
        output.write(fields.SIGNATURE.pack(fields.MAGIC, fields.VERSION))
        output.write(fields.HEADER.pack(*header))
        output.write(fields.SIZES.pack(len(words), len(words), 0, tokens) + fields.PRUNED.pack(-1))
        output.write(dictionary)
        _write_matrix(output, len(words) + header.bucket, size, chain(own, buckets))
        _write_matrix(output, len(words), size, outputs)


def write_stored_model(path: File, model: StoredModel) -> None:
    """A model of any kind. One that came from a file is written as that file was."""
    with open_output(path) as output:
        if len(model.content):
            output.write(model.content)
            return
        words, kept, counts = model.word_count, model.kept_buckets, model.counts.tolist()
        output.write(fields.SIGNATURE.pack(fields.MAGIC, fields.VERSION))
        output.write(fields.HEADER.pack(*model.header))
        output.write(fields.SIZES.pack(len(counts), words, len(counts) - words, model.tokens))
        output.write(fields.PRUNED.pack(-1 if kept is None else len(kept)))
        entries = enumerate(zip(model.spellings.split(b"\0"), counts, strict=False))
        end = fields.ENTRY_END.pack
        output.write(b"".join(word + end(count, at >= words) for at, (word, count) in entries))
        if kept is not None:
            output.write(np.column_stack([kept, np.arange(len(kept))]).astype("<u4").tobytes())
        for matrix in model.inputs, model.outputs:
            if isinstance(matrix, QuantisedMatrix):
                _write_quantised(output, matrix)
            else:
                rows, size = matrix.shape
                height = BLOCK_BYTES // (4 * size) + 1
                blocks = (matrix[first : first + height] for first in range(0, rows, height))
                _write_matrix(output, rows, size, blocks)


def _write_quantised(file: BinaryIO, matrix: QuantisedMatrix) -> None:
    file.write(fields.QUANTISED.pack(1))
    file.write(fields.CODED_SHAPE.pack(matrix.norms is not None, *matrix.shape, matrix.codes.size))
    _write_codes(file, matrix.codes, matrix.centroids, matrix.columns)
    if matrix.norms is not None and matrix.norm_codes is not None:
        _write_codes(file, matrix.norm_codes, matrix.norms.reshape(1, -1, 1), 1)


def _write_codes(file: BinaryIO, codes: NDArray[np.uint8], centroids: Matrix, size: int) -> None:
    pieces, _, width = centroids.shape
    last = size - (pieces - 1) * width
    file.write(codes.reshape(-1).data)
    file.write(fields.QUANTISER.pack(size, pieces, width, last))
    for part in centroids[:-1], centroids[-1, :, :last]:
        file.write(part.astype("<f4").tobytes())


def _training_of(file: VectorFile) -> Training:
    source = file.source
    is_model = isinstance(source, FastTextFile) and source.header.model != fields.SUPERVISED
    if is_model and isinstance(source, FastTextFile) and source.words == file.words:
        return Training(source.header, source.outputs, source.own_rows, source.tokens)
    return Training(fields.Header(file.rows.shape[1]))


def _blocks(matrix: Matrix) -> Iterator[Matrix]:
    return (matrix[part] for part in row_blocks(matrix))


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
