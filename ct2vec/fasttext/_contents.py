"""The bytes of a fastText file, held in memory, so that saving writes just what was loaded."""

import struct
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ct2vec._core.classify import aligned_empty
from ct2vec._errors import SettingsError
from ct2vec._machine.memory import check_memory
from ct2vec._row_blocks import row_blocks
from ct2vec._vectors.formats import fasttext_fields as fields
from ct2vec._vectors.formats.fasttext_parsing import StoredModel, parse_model


def in_memory(model: StoredModel) -> StoredModel:
    """The same, whatever now becomes of its file."""
    return _joined(model, [np.frombuffer(model.content, np.uint8)])


def with_matrices(model: StoredModel, inputs: NDArray[Any], outputs: NDArray[Any]) -> StoredModel:
    """A model that is not quantised, with other numbers, which may have other dimensions."""
    matrices = [np.ascontiguousarray(each, "<f4") for each in (inputs, outputs)]
    size = matrices[0].shape[-1]
    shapes = [(len(model.inputs), size), (len(model.outputs), size)]
    if [matrix.shape for matrix in matrices] != shapes or not size:
        raise SettingsError(
            f"the matrices must have {shapes[0][0]:,} and {shapes[1][0]:,} rows, of one length"
        )
    start = bytearray(model.content[: model.matrices_start])
    struct.pack_into("<i", start, fields.SIGNATURE.size * _is_signed(model), size)
    pieces = [np.frombuffer(start, np.uint8)]
    for matrix in matrices:
        shape = fields.QUANTISED.pack(0) * _is_signed(model) + fields.SHAPE.pack(*matrix.shape)
        pieces += [np.frombuffer(shape, np.uint8), matrix.reshape(-1).view(np.uint8)]
    return _joined(model, pieces)


def _is_signed(model: StoredModel) -> bool:
    return model.content[: len(fields.MAGIC)] == fields.MAGIC


def _joined(model: StoredModel, pieces: Sequence[NDArray[np.uint8]]) -> StoredModel:
    """They are placed so that the input matrix starts a cache line."""
    size, at = sum(map(len, pieces)), 0
    check_memory(size, "load it with mmap=True")
    before = model.matrices_start + fields.QUANTISED.size * _is_signed(model) + fields.SHAPE.size
    content = aligned_empty(size, before)
    for piece in pieces:
        for part in row_blocks(piece):
            content[at : at + len(piece)][part] = piece[part]
        at += len(piece)
    return parse_model(model.name, content.data)
