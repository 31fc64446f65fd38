"""The native layout: vectors with all that belongs to them. A saved model adds to it."""

from ct2vec._corpus.tokenizers import Tokenizer
from ct2vec._files.packed_words import count_words, pack_words, unpack_words
from ct2vec._row_blocks import non_finite_rows
from ct2vec._storage.container import Container
from ct2vec._storage.tensors import Tensors, damaged
from ct2vec._vectors.formats.attributes import pack_attributes, unpack_attributes
from ct2vec._vectors.formats.diagnostics import non_finite_note
from ct2vec._vectors.formats.layouts import VectorFile
from ct2vec._vectors.formats.subwords import pack_subwords, unpack_subwords


def pack_native(file: VectorFile, state: Tensors) -> Container:
    """``state`` is what a model has beside its vectors."""
    vectors, metadata = file.vectors.astype("<f4", copy=False), dict(file.tokenizer.metadata)
    tensors = {"vectors": vectors, **pack_attributes(file.attributes)}
    if file.counts is not None:
        tensors["counts"] = file.counts.astype("<i8", copy=False)
    if file.locks is not None:
        tensors["locks"] = file.locks
    for key, tensor in state.items():
        if tensor is vectors:
            metadata["vectors"] = key
        else:
            tensors[key] = tensor
    if file.subwords is not None:
        pack_subwords(file.subwords, tensors, metadata)
    if file.is_for_texts:
        metadata["for_texts"] = "true"
    if non_finite_rows(vectors):
        # Mapping does not touch the matrix, so it has to be told that there is something to find.
        metadata["non_finite"] = "true"
    # The words go last, where mapping also catches a download that never filled its file.
    tensors["words"] = pack_words(file.words)
    # With the widest numbers first, every tensor after the vectors is as aligned as they allow.
    order = sorted(tensors, key=lambda key: (key != "vectors", -min(tensors[key].itemsize, 4)))
    return Container({key: tensors[key] for key in order}, metadata)


def unpack_native(name: str, content: Container, limit: int | None) -> tuple[VectorFile, list[str]]:
    """The vectors, still mapped, and what is odd in them."""
    try:
        file = _vectors(content, limit).select(slice(limit))
    except ValueError as error:
        raise damaged(name, str(error)) from error
    if "vectors" in content.metadata:
        content.tensors[content.metadata["vectors"]] = content.tensors["vectors"]
    file.source = content
    odd = non_finite_rows(file.vectors) if "non_finite" in content.metadata else []
    return file, [non_finite_note([file.words[row] for row in odd])] if odd else []


def _vectors(content: Container, limit: int | None) -> VectorFile:
    tensors, vectors = content.tensors, content.tensor("vectors", "<f4", None, None)
    if not vectors.shape[1]:
        raise ValueError("its vectors have no dimensions")
    try:
        words = unpack_words(tensors["words"], limit)
    except (KeyError, ValueError):
        raise ValueError("its words cannot be read") from None
    if (found := count_words(tensors["words"])) != len(vectors):
        raise ValueError(f"it has {found:,} words for {len(vectors):,} vectors")
    return VectorFile(
        words,
        vectors,
        "native",
        content.tensor("counts", "<i8", len(vectors)) if "counts" in tensors else None,
        unpack_attributes(tensors, len(vectors)),
        Tokenizer.from_metadata(content.metadata),
        unpack_subwords(content.metadata, tensors, vectors.shape[1]),
        content.tensor("locks", "<f4", None) if "locks" in tensors else None,
        "for_texts" in content.metadata,
    )
