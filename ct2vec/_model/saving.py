"""The saved model: a safetensors file, which every reader of native vectors opens too.

| Tensor | Holds |
| ``vectors``, ``counts``, ``words`` | what a native vectors file holds |
| ``skipgram.inputs`` and so on | each raw matrix, unless the metadata says it is ``vectors`` |
| ``skipgram.center`` and so on | since version 2: what centering takes off, if that is fixed |
| ``skipgram.buckets`` and so on | since version 2: the bucket of each n-gram's input row |
| ``subwords.offset`` and so on | since version 2: as in a native file, if not held above |
| ``tree`` | the two children of each node |

The metadata has ``format``, ``version``, ``settings`` and ``notes`` (both JSON), and checksums.
Since version 2 it may have ``tokenize``, the rule that split the text.
A model is written in the earliest version that can hold it.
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
from ct2vec._corpus.tokenizers import Tokenizer
from ct2vec._corpus.vocabulary import LINE_END_WORD
from ct2vec._errors import InputError, option
from ct2vec._files import StrPath, display_name, open_input, open_output
from ct2vec._files.checksums import check_whole, checksum
from ct2vec._files.packed_words import are_integers, pack_words, unpack_words
from ct2vec._files.tensors import (
    Tensors,
    damaged,
    is_safetensors,
    map_opened,
    map_tensors,
    write_tensors,
)
from ct2vec._model.choices import restore_settings
from ct2vec._model.fusion import fused_subwords
from ct2vec._model.parameters import ARCHITECTURES, ROLES, Architecture, Matrix, Parameters
from ct2vec._model.recipes import RECIPES
from ct2vec._model.settings import DECLARATIONS, FIELDS, Settings
from ct2vec._model.tree import Tree
from ct2vec._model.word_rows import WordRows, ngrams_of
from ct2vec._row_blocks import non_finite_rows
from ct2vec._vectors.formats.subwords import pack_subwords

_FORMAT = "ct2vec-model"
_VERSIONS = ("1", "2")
_MAX_TOTAL_COUNT = 2.0**62  # which leaves room to add the counts of further texts


@dataclass(frozen=True, eq=False)
class Saved:
    """What the file holds. ``notes`` are any further facts that JSON can carry."""

    parameters: Parameters
    settings: Settings
    notes: dict[str, Any]
    vectors: NDArray[Any]
    """Those that queries are to see."""


def write_model(path: StrPath, saved: Saved) -> None:
    parameters, vectors = saved.parameters, saved.vectors
    settings = {
        name: value
        for name, value in asdict(saved.settings).items()
        if DECLARATIONS[name].since == 1 or value != FIELDS[name].default
    }
    is_later = bool(parameters.centers) or are_integers(parameters.vocabulary.words)
    is_later |= RECIPES[saved.settings.recipe].since > 1
    is_later |= bool(parameters.tokenizer.metadata)
    version = max(1 + is_later, *(DECLARATIONS[name].since for name in settings))
    metadata = {
        "format": _FORMAT,
        "version": str(version),
        "settings": json.dumps(settings),
        "notes": json.dumps(saved.notes),
        **parameters.tokenizer.metadata,
    }
    tensors: Tensors = {"counts": parameters.vocabulary.counts, "vectors": vectors}
    for key in sorted(parameters.matrices):
        if parameters.rows(*key).__array_interface__ == vectors.__array_interface__:
            metadata["vectors"] = ".".join(key)
        else:
            tensors[".".join(key)] = parameters.rows(*key)
    for architecture, center in sorted(parameters.centers.items()):
        tensors[f"{architecture}.center"] = center
    for architecture, word_rows in sorted(parameters.word_rows.items()):
        tensors[f"{architecture}.buckets"] = word_rows.buckets
    own: Architecture = "skipgram" if saved.settings.sg else "cbow"
    if saved.settings.fusion:
        subwords = fused_subwords(parameters, vectors)
    else:
        subwords = parameters.subwords(own, centered=saved.settings.center)
    if subwords:
        pack_subwords(subwords, tensors, metadata)
    if parameters.tree is not None:
        tensors["tree"] = parameters.tree.children
    tensors["words"] = pack_words(parameters.vocabulary.words)
    metadata["words_crc32"] = f"{zlib.crc32(tensors['words'].data):08x}"
    metadata["crc32"] = checksum(tensors, metadata)
    with open_output(path) as file:
        write_tensors(file, tensors, metadata)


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
            f"start from it with {option('init_vectors')}, or open it with load_vectors"
        )
    check_whole(name, metadata, tensors, _VERSIONS)
    try:
        settings = restore_settings(_json_object(metadata, "settings"))
        if "vectors" in metadata and "vectors" in tensors:
            tensors[metadata["vectors"]] = tensors["vectors"]
        parameters = _parameters(tensors, settings)
        parameters.tokenizer = Tokenizer.from_metadata(metadata)
        vectors = _tensor(tensors, "vectors", "<f4", len(parameters.vocabulary), parameters.size)
        if settings.fusion:
            if non_finite_rows(vectors) or ("skipgram", "inputs") not in parameters.matrices:
                raise ValueError("its fused vectors hold nan or inf, or lack their model")
            parameters.fused = vectors
        return Saved(parameters, settings, _json_object(metadata, "notes"), vectors)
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
    parameters.position_count = 2 * settings.window * settings.positions
    for architecture in ARCHITECTURES:
        if (key := f"{architecture}.buckets") in tensors:
            buckets = _tensor(tensors, key, "<u4", np.size(tensors[key]))
            alike = (w for w in parameters.word_rows.values() if np.array_equal(w.buckets, buckets))
            word_rows = next(alike, None) or _word_rows(parameters, settings, buckets)
            parameters.word_rows[architecture] = word_rows
    for architecture, role in product(ARCHITECTURES, ROLES):
        if (key := f"{architecture}.{role}") in tensors:
            matrix: Matrix = _tensor(
                tensors, key, "<f4", parameters.row_count(architecture, role), parameters.size
            )
            if non_finite_rows(matrix):
                raise ValueError(f"its tensor {key} holds nan or inf")
            parameters.matrices[architecture, role] = matrix
    owners = {architecture for architecture, _ in parameters.matrices}
    owners.add("skipgram" if settings.sg else "cbow")
    for architecture in owners:
        if (architecture, "inputs") not in parameters.matrices:
            raise ValueError(f"it has no tensor {architecture}.inputs")
        if (key := f"{architecture}.center") in tensors:
            center = np.array(_tensor(tensors, key, "<f4", parameters.size))
            if not np.isfinite(center).all():
                raise ValueError(f"its tensor {key} holds nan or inf")
            parameters.centers[architecture] = center
    if "tree" in tensors or any(role == "nodes" for _, role in parameters.matrices):
        children = _tensor(tensors, "tree", "<i4", len(parameters.vocabulary) - 1, 2)
        parameters.tree = Tree.from_children(np.array(children))
    return parameters


def _word_rows(parameters: Parameters, settings: Settings, buckets: NDArray[Any]) -> WordRows:
    if (ngrams := ngrams_of(settings)) is None:
        raise ValueError("it has buckets for n-grams, and its settings have no n-grams")
    word_rows = WordRows.of(parameters.vocabulary.words, ngrams, buckets)
    if not np.array_equal(word_rows.buckets, buckets):
        raise ValueError("its buckets are not those of its words")
    return word_rows


def _vocabulary(tensors: Tensors) -> Vocabulary:
    try:
        words = unpack_words(tensors["words"])
    except (KeyError, ValueError):
        raise ValueError("its words cannot be read") from None
    if len(words) < 2 or len({LINE_END_WORD, *words}) <= len(words):
        raise ValueError("it has too few words, or repeats one")
    counts = np.array(_tensor(tensors, "counts", "<i8", len(words)), np.int64)
    if counts.min() < 0 or counts.sum(dtype=np.float64) > _MAX_TOTAL_COUNT:
        raise ValueError("its counts are out of range")
    return Vocabulary(words, counts)
