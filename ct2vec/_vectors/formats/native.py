"""The native layout: a safetensors file of ``vectors``, ``words`` and perhaps ``counts``."""

import zlib
from collections.abc import Mapping, Sequence
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from ct2vec._corpus.tokenizers import Tokenizer
from ct2vec._files.packed_words import count_words, holds_integers, pack_words, unpack_words
from ct2vec._files.tensors import Tensors, check_version, damaged, foreign, write_tensors
from ct2vec._row_blocks import non_finite_rows
from ct2vec._vectors.formats.attributes import pack_attributes, unpack_attributes
from ct2vec._vectors.formats.diagnostics import non_finite_note
from ct2vec._vectors.formats.layouts import Matrix, VectorFile
from ct2vec._vectors.formats.subwords import pack_subwords, unpack_subwords
from ct2vec._vectors.subwords import Subwords

_VECTORS_FORMAT = "ct2vec-vectors"
_MODEL_FORMAT = "ct2vec-model"
# Version 2 adds integer keys, attributes and the tokenising rule, and version 3 subwords. Each is
# written only for them.
_VERSIONS = ("1", "2", "3")


def write_native(
    file: BinaryIO,
    words: Sequence[Any],
    parts: Sequence[Matrix],
    counts: NDArray[np.int64] | None,
    attributes: Mapping[str, NDArray[Any]],
    tokenizer: Tokenizer,
    subwords: Subwords | None,
) -> None:
    packed, others = pack_words(words), pack_attributes(attributes)
    version = (
        "3" if subwords else "2" if holds_integers(packed) or others or tokenizer.metadata else "1"
    )
    metadata = {"format": _VECTORS_FORMAT, "version": version, "words_crc32": _checksum(packed)}
    metadata |= tokenizer.metadata
    if subwords is not None:
        pack_subwords(subwords, others, metadata)
    if any(map(non_finite_rows, parts)):
        # Opening does not touch the matrix, so it has to be told that there is something to find.
        metadata["non_finite"] = "true"
    # The words go last, where their checksum also catches a download that never filled its file.
    optional = {} if counts is None else {"counts": np.asarray(counts, np.int64)}
    write_tensors(file, {"vectors": parts, **optional, **others, "words": packed}, metadata)


def read_native(
    name: str, metadata: dict[str, str], tensors: Tensors, limit: int | None
) -> tuple[VectorFile, list[str]]:
    """The vectors, still mapped, and what is odd in them."""
    if metadata.get("format") not in (_VECTORS_FORMAT, _MODEL_FORMAT):
        raise foreign(name)
    check_version(name, metadata, _VERSIONS)
    vectors, packed, counts = (tensors.get(key) for key in ("vectors", "words", "counts"))
    if vectors is None or vectors.dtype != "<f4" or vectors.ndim != 2 or not vectors.shape[1]:
        raise damaged(name, "it has no float32 matrix of vectors")
    if (
        packed is None
        or packed.ndim != 1
        or not (packed.dtype == np.uint8 or holds_integers(packed))
    ):
        raise damaged(name, "it has no list of words")
    if counts is not None and (counts.dtype != "<i8" or counts.shape != (len(vectors),)):
        raise damaged(name, "it does not have one count for each vector")
    if "words_crc32" in metadata and metadata["words_crc32"] != _checksum(packed):
        raise damaged(name, "its words do not match their checksum")
    if (found := count_words(packed)) != len(vectors):
        raise damaged(name, f"it has {found:,} words for {len(vectors):,} vectors")
    try:
        words = unpack_words(packed, limit)
    except ValueError as error:
        raise damaged(name, "its words cannot be read") from error
    # Words that match their checksum were found distinct when they were written.
    if "words_crc32" not in metadata and len(set(words)) < len(words):
        raise damaged(name, "it repeats a word")
    try:
        attributes = unpack_attributes(tensors, len(vectors))
    except (ValueError, RecursionError) as error:
        raise damaged(name, "its attributes cannot be read") from error
    try:
        subwords = unpack_subwords(metadata, tensors, vectors.shape[1])
    except ValueError as error:
        raise damaged(name, "its subwords cannot be read") from error
    attributes = {attr: values[:limit] for attr, values in attributes.items()}
    if counts is not None:
        counts = np.require(counts[:limit], np.int64, "A")
    vectors = np.require(vectors[:limit], np.float32, "A")
    odd = [words[row] for row in non_finite_rows(vectors)] if "non_finite" in metadata else []
    tokenizer = Tokenizer.from_metadata(metadata)
    file = VectorFile(words, vectors, "native", counts, attributes, tokenizer, subwords)
    return file, [non_finite_note(odd)] if odd else []


def _checksum(packed: NDArray[Any]) -> str:
    return f"{zlib.crc32(packed.data):08x}"
