"""Opens fastText's ``.bin`` and ``.ftz``, whole or as word vectors."""

from dataclasses import dataclass
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from ct2vec._errors import InputError
from ct2vec._files import File, display_name, open_input
from ct2vec._files.mapping import mapped_bytes
from ct2vec._storage.tensors import is_safetensors
from ct2vec._vectors.composed_rows import ComposedRows
from ct2vec._vectors.formats.diagnostics import repeats_note, undecodable_notes
from ct2vec._vectors.formats.fasttext_fields import HEADER, MAGIC, SUPERVISED, Header
from ct2vec._vectors.formats.fasttext_parsing import (
    HEAD_BYTES,
    StoredModel,
    parse_header,
    parse_model,
)
from ct2vec._vectors.formats.foreign import refuse_by_likeness, refuse_by_signature
from ct2vec._vectors.formats.layouts import Matrix, VectorFile
from ct2vec._vectors.formats.limits import MAX_DIMENSIONS
from ct2vec._vectors.ngrams import Ngrams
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
        return map_fasttext(path, _checked_head(path, file.read(HEAD_BYTES)), file, codec)


def map_fasttext(
    path: File, head: bytes, file: BinaryIO, codec: str, limit: int | None = None
) -> FastTextFile:
    """The word vectors of the open ``file``, from which ``head`` has been read."""
    name = display_name(path)
    if parse_header(name, head).model == SUPERVISED:
        raise _SupervisedError(
            f"{name} is a supervised fastText model (a classifier, as a quantised .ftz is); "
            "run it with ct2vec classify or ct2vec.load_classifier, or use its .vec file"
        )
    model = parse_model(name, mapped_bytes(path, head, file))
    header, inputs, outputs = model.header, model.inputs[:], model.outputs[:]
    words = model.words(codec, limit)
    subwords = None
    if header.bucket and max(header.minn, 1) <= header.maxn:
        ngrams = Ngrams(max(header.minn, 0), header.maxn, header.bucket, codec)
        subwords = Subwords(ngrams, None, inputs[model.word_count :])
    kept = slice(len(words))
    counts = model.counts[kept]
    return FastTextFile(header, words, counts, model.tokens, inputs[kept], subwords, outputs[kept])


def map_stored_model(path: File) -> StoredModel:
    """A model of any kind, as its file has it."""
    with open_input(path) as file:
        return mapped_model(path, file.read(HEAD_BYTES), file)


def mapped_model(path: File, head: bytes, file: BinaryIO) -> StoredModel:
    """``map_stored_model`` for the open ``file``, from which ``head`` has been read."""
    parse_header(display_name(path), _checked_head(path, head))
    return parse_model(display_name(path), mapped_bytes(path, head, file))


def _checked_head(path: File, head: bytes) -> bytes:
    if is_safetensors(head) and b'"ct2vec-classifier"' in head:
        raise InputError(
            f"{display_name(path)} is a classifier in ct2vec's own format; run it with ct2vec "
            "classify or ct2vec.load_classifier, or save it under a name that ends in .ftz"
        )
    if not is_fasttext(head):
        refuse_by_signature(display_name(path), head)
        refuse_by_likeness(display_name(path), head)
        raise InputError(
            f"{display_name(path)} is not a fastText model (.bin); "
            "if it holds vectors, as a .vec does, open it with ct2vec.load_vectors"
        )
    return head
