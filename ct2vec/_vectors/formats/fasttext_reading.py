"""Maps fastText's ``.bin``."""

import mmap
import struct
from dataclasses import dataclass
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from ct2vec._errors import InputError, option
from ct2vec._files import File, display_name, open_input
from ct2vec._files.mapping import mapped_bytes
from ct2vec._storage.tensors import damaged
from ct2vec._vectors.composed_rows import ComposedRows
from ct2vec._vectors.formats.diagnostics import repeats_note, undecodable_notes
from ct2vec._vectors.formats.fasttext_fields import (
    ENTRY_END,
    HEADER,
    MAGIC,
    PRUNED,
    QUANTISED,
    SHAPE,
    SIGNATURE,
    SIZES,
    SUPERVISED,
    VERSION,
    Header,
)
from ct2vec._vectors.formats.layouts import Matrix, VectorFile
from ct2vec._vectors.formats.limits import MAX_DIMENSIONS
from ct2vec._vectors.ngrams import MAX_NGRAM, Ngrams
from ct2vec._vectors.subwords import Subwords


class _SupervisedError(InputError, NotImplementedError):
    """gensim raises a ``NotImplementedError``."""


@dataclass(frozen=True, eq=False)
class FastTextFile:
    """All that a file holds. The matrices are mapped, and seldom aligned."""

    header: Header
    words: list[str]
    counts: NDArray[np.int64]
    tokens: int
    own_rows: Matrix
    subwords: Subwords | None
    outputs: Matrix

    def vectors(self, encoding: str) -> tuple[VectorFile, list[str]]:
        """The word vectors, which are not worked out yet, and what is odd in the words."""
        rows: Matrix | ComposedRows
        if self.subwords is None:
            rows = np.require(self.own_rows, np.float32, "A")
        else:
            rows = ComposedRows(self.words, self.own_rows, self.subwords)
        file = VectorFile(self.words, rows, "fasttext", self.counts, subwords=self.subwords)
        notes = undecodable_notes(self.words, encoding)
        if len(set(self.words)) < len(self.words):
            first: dict[str, int] = {}
            repeats = [w for row, w in enumerate(self.words) if first.setdefault(w, row) != row]
            file, notes = file.select(list(first.values())), [*notes, repeats_note(repeats)]
        return file, notes


def is_fasttext(head: bytes) -> bool:
    """An old file is known by its small numbers, whose bytes no other layout starts with."""
    if head.startswith(MAGIC) or len(head) < HEADER.size:
        return head.startswith(MAGIC)
    header = Header(*HEADER.unpack_from(head))
    return 0 < header.dim <= MAX_DIMENSIONS and 1 <= header.loss <= 4 and 1 <= header.model <= 3


def open_fasttext(path: File, codec: str = "utf-8") -> FastTextFile:
    with open_input(path) as file:
        if not is_fasttext(head := file.read(SIGNATURE.size + HEADER.size)):
            raise InputError(
                f"{display_name(path)} is not a fastText model (.bin); "
                "if it holds vectors, as a .vec does, open it with ct2vec.load_vectors"
            )
        return map_fasttext(path, head, file, codec)


def map_fasttext(
    path: File, head: bytes, file: BinaryIO, codec: str, limit: int | None = None
) -> FastTextFile:
    """The open ``file``, from which ``head`` has been read. Every size in it is checked."""
    reader = _Reader(display_name(path), head)
    header = reader.header()  # before a compressed file is unpacked
    reader.content = mapped_bytes(path, head, file)
    entries, word_count, labels, tokens = reader.take(SIZES)
    (pruned,) = reader.take(PRUNED) if reader.is_signed else (-1,)
    if min(word_count, labels) < 0 or entries != word_count + labels:
        raise damaged(reader.name, f"it claims {word_count:,} words among {entries:,} entries")
    words, counts = reader.dictionary(entries, len(range(word_count)[:limit]), codec)
    if pruned >= 0:
        raise reader.quantised()
    inputs = reader.matrix("input", word_count + header.bucket, header.dim)
    outputs = reader.matrix("output", word_count, header.dim)
    if extra := len(reader.content) - reader.at:
        raise damaged(reader.name, f"{extra:,} bytes follow the end of the fastText model")
    subwords = None
    if header.bucket and max(header.minn, 1) <= header.maxn:
        ngrams = Ngrams(max(header.minn, 0), header.maxn, header.bucket, codec)
        subwords = Subwords(ngrams, None, inputs[word_count:])
    kept = slice(len(words))
    return FastTextFile(header, words, counts, tokens, inputs[kept], subwords, outputs[kept])


class _Reader:
    def __init__(self, name: str, head: bytes) -> None:
        self.name, self.at = name, 0
        self.content: bytes | mmap.mmap = head
        self.is_signed = head.startswith(MAGIC)

    def take(self, fields: struct.Struct) -> tuple[Any, ...]:
        self._pass(fields.size)
        return fields.unpack_from(self.content, self.at - fields.size)

    def header(self) -> Header:
        if self.is_signed and (version := self.take(SIGNATURE)[1]) > VERSION:
            raise InputError(
                f"{self.name} is a fastText model of version {version}, and ct2vec reads up to "
                f"version {VERSION}; use the .vec file that comes with it"
            )
        header = Header(*self.take(HEADER))
        if header.model == SUPERVISED:
            raise _SupervisedError(
                f"{self.name} is a supervised fastText model (a classifier, as a quantised .ftz "
                "is), and ct2vec reads those of skipgram and cbow; use its .vec file"
            )
        if not 0 < header.dim <= MAX_DIMENSIONS or header.bucket < 0:
            cause = f"it claims {header.dim:,} dimensions and {header.bucket:,} buckets"
            raise damaged(self.name, cause)
        if header.maxn > MAX_NGRAM:
            raise InputError(
                f"{self.name} has n-grams of up to {header.maxn:,} characters, and the limit is "
                f"{MAX_NGRAM}; use the .vec file that comes with it"
            )
        return header

    def dictionary(
        self, entries: int, wanted: int, codec: str
    ) -> tuple[list[str], NDArray[np.int64]]:
        """The first ``wanted`` entries, with their counts. Labels come after the words."""
        content, at, find = self.content, self.at, self.content.find
        if entries * ENTRY_END.size > len(content) - at:
            raise self._cut(f"its {entries:,} words")
        words, counts = [], bytearray()
        try:
            for entry in range(entries):
                end = find(b"\0", at)
                kind = content[end + 9 : end + 10]
                if end < 0 or not kind:
                    raise self._cut(f"its {entries:,} words")
                if kind > b"\1":
                    raise damaged(self.name, f"entry {entry + 1:,} of {entries:,} is no word")
                if entry < wanted:
                    words.append(content[at:end].decode(codec, "surrogateescape"))
                    counts += content[end + 1 : end + 9]
                at = end + 10
        except UnicodeError as error:
            raise InputError(
                f"{self.name} has a word that is not {codec}; name its {option('encoding')}"
            ) from error
        self.at = at
        return words, np.frombuffer(counts, "<i8").astype(np.int64)

    def matrix(self, role: str, rows: int, size: int) -> Matrix:
        (quantised,) = self.take(QUANTISED) if self.is_signed else (0,)
        if quantised == 1 and role == "input":  # fastText heeds the output's flag only then
            raise self.quantised()
        if (shape := self.take(SHAPE)) != (rows, size):
            raise damaged(
                self.name,
                f"its {role} matrix claims to be {shape[0]:,} x {shape[1]:,}, "
                f"and its header makes it {rows:,} x {size:,}",
            )
        start = self.at
        self._pass(4 * rows * size, f"its {role} matrix of {rows:,} x {size:,}")
        return np.frombuffer(self.content, "<f4", rows * size, start).reshape(rows, size)

    def quantised(self) -> InputError:
        return InputError(
            f"{self.name} is a quantised or pruned fastText model (.ftz), which ct2vec does not "
            "read; use the .bin that it was made from"
        )

    def _pass(self, size: int, what: str = "a header") -> None:
        self.at += size
        if self.at > len(self.content):
            raise self._cut(what)

    def _cut(self, what: str) -> InputError:
        return InputError(
            f"{self.name} is a fastText model that ends after {len(self.content):,} bytes, with no "
            f"room for {what}: the file is cut, or a size in it is false; download it again"
        )
