"""Finds the parts of any fastText file, and checks every size in it."""

import mmap
import struct
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ct2vec._core.fasttext_entries import split_entries
from ct2vec._errors import InputError, option
from ct2vec._storage.tensors import damaged
from ct2vec._vectors.formats import fasttext_fields as fields
from ct2vec._vectors.formats.fasttext_fields import Header
from ct2vec._vectors.formats.fasttext_quantised import Matrix, QuantisedMatrix
from ct2vec._vectors.formats.fasttext_sparse import SparseMatrix
from ct2vec._vectors.formats.limits import MAX_DIMENSIONS
from ct2vec._vectors.ngrams import MAX_NGRAM

Content = bytes | mmap.mmap | memoryview

_ENTRY_FIELDS = np.dtype([("count", "<i8"), ("kind", "u1")])
# floret's header has a mode and a number of hashes after maxn. Then come fastText's other fields.
_FLORET = struct.Struct("<52x2i12x3i")
HEAD_BYTES = _FLORET.size


@dataclass(frozen=True, eq=False)
class StoredModel:
    """All that a file holds. Dense matrices are views of ``content``, and seldom aligned."""

    name: str
    content: Content
    """Empty for a model that has not been a file."""
    header: Header
    spellings: bytes
    """Those of the words and then of the labels, each before a NUL."""
    word_count: int
    counts: NDArray[np.int64]
    """Of the words and then of the labels."""
    tokens: int
    kept_buckets: NDArray[np.uint32] | None
    """In a pruned model, the bucket of each row after the words'."""
    inputs: Matrix | QuantisedMatrix | SparseMatrix
    outputs: Matrix | QuantisedMatrix
    matrices_start: int = 0
    """The place in ``content`` at which the dictionary ends."""
    label_prefix: str = fields.LABEL_PREFIX

    def words(self, codec: str, limit: int | None = None) -> list[str]:
        count = len(range(self.word_count)[:limit])
        try:
            spelt = self.spellings.split(b"\0", count)[:count]
            return [word.decode(codec, "surrogateescape") for word in spelt]
        except UnicodeError as error:
            raise InputError(
                f"{self.name} has a word that is not {codec}; name its {option('encoding')}"
            ) from error


def parse_header(name: str, head: Content) -> Header:
    """From the start of a file, so that a compressed one can be refused before it is unpacked."""
    return _Reader(name, head).header()


def parse_model(name: str, content: Content) -> StoredModel:
    reader = _Reader(name, content)
    header = reader.header()
    entries, word_count, labels, tokens = reader.take(fields.SIZES)
    (pruned,) = reader.take(fields.PRUNED) if reader.is_signed else (-1,)
    if min(word_count, labels) < 0 or entries != word_count + labels:
        raise damaged(name, f"it claims {word_count:,} words among {entries:,} entries")
    spellings, counts = reader.dictionary(word_count, labels)
    is_classifier = header.model == fields.SUPERVISED
    if pruned >= 0 and not is_classifier:
        raise reader.quantised_vectors()
    kept_buckets = reader.kept_buckets(pruned, header.bucket) if pruned >= 0 else None
    matrices_start = reader.at

    is_quantised = reader.flag()
    if is_quantised and not is_classifier:
        raise reader.quantised_vectors()
    if kept_buckets is not None and not is_quantised:
        raise damaged(name, "it is pruned but not quantised, which fastText refuses too")
    rows = word_count + (header.bucket if kept_buckets is None else len(kept_buckets))
    inputs = reader.matrix("input", rows, header.dim, is_quantised)
    is_quantised &= reader.flag()  # fastText heeds the output's flag only after the input's
    outputs = reader.matrix(
        "output", labels if is_classifier else word_count, header.dim, is_quantised
    )
    if extra := len(content) - reader.at:
        raise damaged(name, f"{extra:,} bytes follow the end of the fastText model")
    dictionary = spellings, word_count, counts, tokens, kept_buckets
    return StoredModel(name, content, header, *dictionary, inputs, outputs, matrices_start)


class _Reader:
    def __init__(self, name: str, content: Content) -> None:
        self.name, self.content, self.at = name, content, 0
        self.is_signed = content[: len(fields.MAGIC)] == fields.MAGIC

    def take(self, layout: struct.Struct) -> tuple[Any, ...]:
        self._pass(layout.size)
        return layout.unpack_from(self.content, self.at - layout.size)

    def header(self) -> Header:
        version = self.take(fields.SIGNATURE)[1] if self.is_signed else 0
        if version > fields.VERSION:
            raise InputError(
                f"{self.name} is a fastText model of version {version}, and ct2vec reads up to "
                f"version {fields.VERSION}; use the .vec file that comes with it"
            )
        if self._is_florets():
            raise InputError(
                f"{self.name} is a model of floret, whose .bin is not fastText's; "
                "use the .vec file that comes with it"
            )
        header = Header(*self.take(fields.HEADER))
        if not 0 < header.dim <= MAX_DIMENSIONS or header.bucket < 0:
            cause = f"it claims {header.dim:,} dimensions and {header.bucket:,} buckets"
            raise damaged(self.name, cause)
        if not 1 <= header.loss <= fields.ONE_VS_ALL or not 1 <= header.model <= fields.SUPERVISED:
            raise damaged(self.name, "its kind of model or of loss is not one of fastText's")
        if header.model == fields.SUPERVISED and version < fields.VERSION:
            header = header._replace(maxn=0)  # older classifiers recorded n-grams, and had none
        if header.maxn > MAX_NGRAM:
            raise InputError(
                f"{self.name} has n-grams of up to {header.maxn:,} characters, and the limit is "
                f"{MAX_NGRAM}; use the .vec file that comes with it"
            )
        return header

    def _is_florets(self) -> bool:
        """Where it has its number of hashes, fastText has the last bits of the threshold t."""
        if not self.is_signed or len(self.content) < _FLORET.size:
            return False
        mode, hashes, entries, words, labels = _FLORET.unpack_from(self.content)
        return mode in (1, 2) and 1 <= hashes <= 4 and bool(entries == words + labels)

    def dictionary(self, words: int, labels: int) -> tuple[bytes, NDArray[np.int64]]:
        entries = words + labels
        try:
            if entries * fields.ENTRY_END.size > len(self.content) - self.at:
                raise EOFError
            spellings, rest = split_entries(self.content, self.at, entries)
        except EOFError:
            raise self._cut(f"its {entries:,} words") from None
        self.at += len(spellings) + len(rest)
        found = np.frombuffer(rest, _ENTRY_FIELDS)
        for entry in np.flatnonzero(found["kind"] != (np.arange(entries) >= words))[:1].tolist():
            kind = "word" if entry < words else "label"
            raise damaged(self.name, f"entry {entry + 1:,} of {entries:,} is no {kind}")
        return spellings, found["count"].astype(np.int64)

    def kept_buckets(self, count: int, bucket_count: int) -> NDArray[np.uint32]:
        buckets, places = self._array("<u4", count, 2, f"its {count:,} pruned n-grams").T
        order = np.argsort(places)
        is_each_once = np.array_equal(places[order], np.arange(count))
        if not is_each_once or len(np.unique(buckets[buckets < bucket_count])) < count:
            raise damaged(self.name, "its pruned n-grams do not each have a bucket and a row")
        return np.array(buckets[order], np.uint32)

    def flag(self) -> bool:
        return self.is_signed and bool(self.take(fields.QUANTISED)[0])

    def matrix(
        self, role: str, rows: int, size: int, is_quantised: bool
    ) -> Matrix | QuantisedMatrix:
        has_norms, *shape, code_count = (
            self.take(fields.CODED_SHAPE) if is_quantised else (0, *self.take(fields.SHAPE), 0)
        )
        if shape != [rows, size]:
            raise damaged(
                self.name,
                f"its {role} matrix claims to be {shape[0]:,} x {shape[1]:,}, "
                f"and its header makes it {rows:,} x {size:,}",
            )
        what = f"its {role} matrix of {rows:,} x {size:,}"
        if not is_quantised:
            return self._array("<f4", rows, size, what)
        codes = self._array(np.uint8, code_count, 1, what).copy()
        centroids = self._centroids(size, what)
        if code_count != rows * len(centroids):
            raise damaged(self.name, f"{what} has {code_count:,} codes")
        codes = codes.reshape(rows, len(centroids))
        if not has_norms:
            return QuantisedMatrix(codes, centroids, size)
        norm_codes = self._array(np.uint8, rows, 1, what).flatten()
        return QuantisedMatrix(codes, centroids, size, norm_codes, self._centroids(1, what).ravel())

    def _centroids(self, size: int, what: str) -> Matrix:
        columns, pieces, width, last = self.take(fields.QUANTISER)
        if (
            columns != size
            or pieces < 1
            or not 0 < last <= width
            or (pieces - 1) * width + last != size
        ):
            raise damaged(self.name, f"the pieces of {what} do not make up its rows")
        width = min(width, size)
        first = self._array("<f4", (pieces - 1) * fields.CENTROIDS, width, what)
        rest = self._array("<f4", fields.CENTROIDS, last, what)
        centroids = np.zeros((pieces, fields.CENTROIDS, width), np.float32)
        centroids[:-1], centroids[-1, :, :last] = first.reshape(centroids[:-1].shape), rest
        return centroids

    def quantised_vectors(self) -> InputError:
        return InputError(
            f"{self.name} is a quantised or pruned fastText model (.ftz) of word vectors, which "
            "ct2vec does not read; use the .bin that it was made from"
        )

    def _array(self, kind: DTypeLike, rows: int, columns: int, what: str) -> NDArray[Any]:
        start = self.at
        self._pass(np.dtype(kind).itemsize * rows * columns, what)
        return np.frombuffer(self.content, kind, rows * columns, start).reshape(rows, columns)

    def _pass(self, size: int, what: str = "a header") -> None:
        self.at += size
        if size < 0 or self.at > len(self.content):
            raise self._cut(what)

    def _cut(self, what: str) -> InputError:
        return InputError(
            f"{self.name} is a fastText model that ends after {len(self.content):,} bytes, with no "
            f"room for {what}: the file is cut, or a size in it is false; download it again"
        )
