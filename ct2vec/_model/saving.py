"""The saved model: a safetensors file, which every reader of native vectors opens too.

| Tensor | Holds |
| ``vectors``, ``counts``, ``words`` | what a native vectors file holds |
| ``skipgram.inputs`` and so on | each raw matrix, unless the metadata says it is ``vectors`` |
| ``tree`` | the two children of each node |

The metadata has ``format``, ``version``, ``settings`` and ``notes`` (both JSON), and checksums.
"""

import json
import os
import zlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ct2vec._corpus import Vocabulary
from ct2vec._corpus.vocabulary import LINE_END_WORD
from ct2vec._errors import InputError
from ct2vec._files import StrPath, display_name, open_input, open_output
from ct2vec._files.packed_words import pack_words, unpack_words
from ct2vec._files.tensors import (
    Tensors,
    damaged,
    is_safetensors,
    map_opened,
    map_tensors,
    write_tensors,
)
from ct2vec._model.parameters import ARCHITECTURES, ROLES, Matrix, Parameters
from ct2vec._model.settings import Settings, restore_settings
from ct2vec._model.tree import Tree
from ct2vec._row_blocks import non_finite_rows, row_blocks

_FORMAT = "ct2vec-model"
_VERSION = "1"
_MAX_TOTAL_COUNT = 2.0**62  # which leaves room to add the counts of further texts


@dataclass(frozen=True, eq=False)
class Saved:
    """What the file holds. ``notes`` are any further facts that JSON can carry."""

    parameters: Parameters
    settings: Settings
    notes: dict[str, Any]


def write_model(path: StrPath, saved: Saved, vectors: NDArray[Any]) -> None:
    """``vectors`` are what queries are to see."""
    parameters = saved.parameters
    metadata = {
        "format": _FORMAT,
        "version": _VERSION,
        "settings": json.dumps(asdict(saved.settings)),
        "notes": json.dumps(saved.notes),
    }
    tensors: Tensors = {"counts": parameters.vocabulary.counts, "vectors": vectors}
    for key in sorted(parameters.matrices):
        if parameters.rows(*key).__array_interface__ == vectors.__array_interface__:
            metadata["vectors"] = ".".join(key)
        else:
            tensors[".".join(key)] = parameters.rows(*key)
    if parameters.tree is not None:
        tensors["tree"] = parameters.tree.children
    tensors["words"] = pack_words(parameters.vocabulary.words)
    metadata["words_crc32"] = f"{zlib.crc32(tensors['words'].data):08x}"
    metadata["crc32"] = checksum(tensors, metadata)
    with open_output(path) as file:
        write_tensors(file, tensors, metadata)


def checksum(tensors: Mapping[str, NDArray[Any]], metadata: Mapping[str, str]) -> str:
    value = zlib.crc32(json.dumps(sorted(metadata.items())).encode())
    for key in sorted(tensors):
        value = zlib.crc32(ascii(key).encode(), value)
        array = np.atleast_1d(tensors[key])
        for rows in row_blocks(array) if array.size else ():
            value = zlib.crc32(np.ascontiguousarray(array[rows]).data, value)
    return f"{value:08x}"


def is_model(path: StrPath) -> bool:
    """Whether a native file holds a whole model. A pipe, which reads only once, does not count."""
    return os.path.isfile(path) and map_tensors(path)[0].get("format") == _FORMAT


def map_model(path: StrPath) -> Saved:
    """Check the whole file. The matrices stay mapped, so they are read-only and not padded."""
    name = display_name(path)
    with open_input(path) as file:
        head = file.read(64)
        metadata, tensors = map_opened(path, head, file) if is_safetensors(head) else ({}, {})
    if metadata.get("format") != _FORMAT:
        raise InputError(
            f"{name} is not a model that ct2vec saved; if it holds vectors, "
            "start from it with -init-vectors, or open it with load_vectors"
        )
    if metadata.get("version") != _VERSION:
        raise InputError(
            f"{name} has format version {metadata.get('version')!r}, and this ct2vec reads "
            f"version {_VERSION}; upgrade ct2vec"
        )
    if metadata.pop("crc32", None) != checksum(tensors, metadata):
        raise damaged(name, "it does not match its checksum")
    try:
        settings = restore_settings(_json_object(metadata, "settings"))
        if "vectors" in metadata and "vectors" in tensors:
            tensors[metadata["vectors"]] = tensors["vectors"]
        return Saved(_parameters(tensors, settings), settings, _json_object(metadata, "notes"))
    except ValueError as error:
        raise damaged(name, str(error)) from error


def _json_object(metadata: Mapping[str, str], key: str) -> dict[str, Any]:
    try:
        return {**json.loads(metadata[key])}
    except (KeyError, TypeError, ValueError, RecursionError):
        raise ValueError(f"its {key} cannot be read") from None


def _tensor(tensors: Tensors, key: str, dtype: str, *shape: int) -> NDArray[Any]:
    found = tensors.get(key)
    if found is None or found.dtype != dtype or found.shape != shape:
        raise ValueError(f"its tensor {key} is missing, or has the wrong type or shape")
    return found


def _parameters(tensors: Tensors, settings: Settings) -> Parameters:
    parameters = Parameters(_vocabulary(tensors), settings.vector_size)
    for architecture, role in product(ARCHITECTURES, ROLES):
        if (key := f"{architecture}.{role}") in tensors:
            matrix: Matrix = _tensor(
                tensors, key, "<f4", parameters.row_count(role), parameters.size
            )
            if non_finite_rows(matrix):
                raise ValueError(f"its tensor {key} holds nan or inf")
            parameters.matrices[architecture, role] = matrix
    owners = {architecture for architecture, _ in parameters.matrices}
    owners.add("skipgram" if settings.sg else "cbow")
    for architecture in owners:
        if (architecture, "inputs") not in parameters.matrices:
            raise ValueError(f"it has no tensor {architecture}.inputs")
    if "tree" in tensors or any(role == "nodes" for _, role in parameters.matrices):
        children = _tensor(tensors, "tree", "<i4", parameters.row_count("nodes"), 2)
        parameters.tree = Tree.from_children(np.array(children))
    return parameters


def _vocabulary(tensors: Tensors) -> Vocabulary:
    packed = _tensor(tensors, "words", "u1", np.size(tensors.get("words", ())))
    try:
        words = unpack_words(packed)
    except ValueError:
        raise ValueError("its words cannot be read") from None
    if len(words) < 2 or len({LINE_END_WORD, *words}) <= len(words):
        raise ValueError("it has too few words, or repeats one")
    counts = np.array(_tensor(tensors, "counts", "<i8", len(words)), np.int64)
    if counts.min() < 0 or counts.sum(dtype=np.float64) > _MAX_TOTAL_COUNT:
        raise ValueError("its counts are out of range")
    return Vocabulary(words, counts)
