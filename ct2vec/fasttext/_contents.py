"""A model in memory. A file is held as its bytes, so that saving writes just what was loaded."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ct2vec._core.classify import aligned_empty
from ct2vec._errors import SettingsError
from ct2vec._machine.memory import check_memory
from ct2vec._row_blocks import row_blocks
from ct2vec._vectors.formats import fasttext_fields as fields
from ct2vec._vectors.formats.fasttext_parsing import StoredModel, parse_model
from ct2vec._vectors.formats.fasttext_sparse import SparseMatrix


def in_memory(model: StoredModel) -> StoredModel:
    """The same, whatever now becomes of its file. Its input matrix starts a cache line."""
    source = np.frombuffer(model.content, np.uint8)
    check_memory(len(source), "load it with mmap=True")
    is_signed = model.content[: len(fields.MAGIC)] == fields.MAGIC
    before = model.matrices_start + fields.QUANTISED.size * is_signed + fields.SHAPE.size
    content = aligned_empty(len(source), before)
    for part in row_blocks(source):
        content[part] = source[part]
    return parse_model(model.name, content.data)


def with_matrices(model: StoredModel, inputs: NDArray[Any], outputs: NDArray[Any]) -> StoredModel:
    """A model that is not quantised, with other numbers, which may have other dimensions."""
    matrices = [np.array(each, np.float32, order="C") for each in (inputs, outputs)]
    size = matrices[0].shape[-1]
    shapes = [(len(model.inputs), size), (len(model.outputs), size)]
    if [matrix.shape for matrix in matrices] != shapes or not size:
        raise SettingsError(
            f"the matrices must have {shapes[0][0]:,} and {shapes[1][0]:,} rows, of one length"
        )
    header = model.header._replace(dim=size)
    return replace(model, content=b"", header=header, inputs=matrices[0], outputs=matrices[1])


def plain_values(model: StoredModel) -> dict[str, Any]:
    """Those of a model without ``content``, so that a pickle names no class that may change."""
    values = vars(model) | {"header": tuple(model.header)}
    if isinstance(inputs := model.inputs, SparseMatrix):
        values["inputs"] = inputs.rows, inputs.buckets, inputs.bucket_count
    return values


def from_plain_values(values: dict[str, Any]) -> StoredModel:
    if isinstance(inputs := values["inputs"], tuple):
        inputs = SparseMatrix(*inputs)
    parts: dict[str, Any] = {"header": fields.Header(*values["header"]), "inputs": inputs}
    return StoredModel(**values | parts)
