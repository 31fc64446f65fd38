"""The training state that a saved model adds to the native layout of its vectors."""

from dataclasses import asdict, dataclass
from itertools import product
from typing import Any

import numpy as np

from ct2vec._corpus import Vocabulary
from ct2vec._errors import option
from ct2vec._files import File, display_name
from ct2vec._model.choices import restore_settings
from ct2vec._model.parameters import ARCHITECTURES, ROLES, Matrix, Parameters
from ct2vec._model.rare_counts import RareCounts
from ct2vec._model.settings import Settings
from ct2vec._model.tree import Tree
from ct2vec._model.word_rows import WordRows, ngrams_of
from ct2vec._row_blocks import non_finite_rows
from ct2vec._storage.container import Container, WrongKindError, open_container
from ct2vec._storage.tensors import Tensors, damaged, json_tensor
from ct2vec._vectors.formats import VectorFile
from ct2vec._vectors.formats.native import pack_native, unpack_native
from ct2vec._vectors.tag_vectors import TagVectors

_TAGS = "tags."  # before the names of their tensors, which are those of any native vectors
_MAX_TOTAL_COUNT = 2.0**62  # which leaves room to add the counts of further texts


@dataclass(frozen=True, eq=False)
class Saved:
    """What the file holds. ``notes`` are any further facts that JSON can carry."""

    vectors: VectorFile
    parameters: Parameters
    settings: Settings
    notes: dict[str, Any]


def write_model(path: File, saved: Saved) -> None:
    parameters = saved.parameters
    state: Tensors = {".".join(key): parameters.rows(*key) for key in sorted(parameters.matrices)}
    for architecture, center in sorted(parameters.centers.items()):
        state[f"{architecture}.center"] = center
    for architecture, word_rows in sorted(parameters.word_rows.items()):
        state[f"{architecture}.buckets"] = word_rows.buckets
    if parameters.tree is not None:
        state["tree"] = parameters.tree.children
    state |= {f"rare.{name}": values for name, values in vars(parameters.rare_counts).items()}
    state |= {f"teacher.{name}": values for name, values in parameters.teacher_vectors.items()}
    if parameters.tags:
        tags = pack_native(parameters.tags._as_file("native"), {}).tensors
        state |= {_TAGS + key: tensor for key, tensor in tags.items()}
    state |= {"settings": json_tensor(asdict(saved.settings)), "notes": json_tensor(saved.notes)}
    pack_native(saved.vectors, state).write(path, "ct2vec-model")


def open_model(path: File, pickle_advice: str = "") -> Saved:
    """Check the whole file. The matrices stay mapped."""
    name, content = display_name(path), open_container(path, "ct2vec-model", pickle_advice)
    if saved := saved_model(name, content):
        return saved
    raise WrongKindError(
        f"{name} is not a model but vectors alone; start from them with {option('init_vectors')}, "
        "or open them with ct2vec.KeyedVectors.load"
    )


def saved_model(name: str, content: object) -> Saved | None:
    """The model in the opened file ``name``, or None if it is not a saved model."""
    if not isinstance(content, Container) or "settings" not in content.tensors:
        return None
    file, _ = unpack_native(name, content, None)
    try:
        settings = restore_settings(content.json("settings"))
        parameters = Parameters(checked_vocabulary(file), settings.vector_size)
        _fill(parameters, content, settings)
        parameters.tags = _tags(name, content, parameters.size)
        vectors = _finite(content, "vectors", len(file.words), parameters.size)
        if settings.fusion and ("skipgram", "inputs") not in parameters.matrices:
            raise ValueError("its fused vectors lack their model")
        parameters.fused = vectors if settings.fusion else None
        return Saved(file, parameters, settings, content.json("notes"))
    except ValueError as error:
        raise damaged(name, str(error)) from error


def checked_vocabulary(file: VectorFile) -> Vocabulary:
    if len(set(file.words)) < len(file.words):
        raise ValueError("it repeats a word")
    if file.counts is None or not _are_counts(file.counts):
        raise ValueError("its counts are missing or out of range")
    return Vocabulary(list(file.words), np.array(file.counts))


def _are_counts(counts: Any) -> bool:
    return bool(counts.min(initial=0) >= 0 and counts.sum(dtype=np.float64) <= _MAX_TOTAL_COUNT)


def _finite(content: Container, key: str, *shape: int | None) -> Matrix:
    tensor = content.tensor(key, "<f4", *shape)
    if non_finite_rows(np.atleast_2d(tensor)):
        raise ValueError(f"its tensor {key} holds nan or inf")
    return tensor


def _teacher_vectors(content: Container, words: int) -> Tensors:
    found: Tensors = {"words": _finite(content, "teacher.words", words, None)}
    if "teacher.texts" in content.tensors:
        found["texts"] = texts = _finite(content, "teacher.texts", None, found["words"].shape[1])
        found["text_ids"] = ids = content.tensor("teacher.text_ids", "<u4", None)
        found["text_starts"] = starts = content.tensor("teacher.text_starts", "<i8", len(texts) + 1)
        are_texts = starts[0] == 0 and starts[-1] == len(ids) and (np.diff(starts) > 0).all()
        if not are_texts or ids.max(initial=0) >= words:
            raise ValueError("its teacher's texts cannot be read")
    return {name: np.array(values) for name, values in found.items()}


def _tags(name: str, content: Container, size: int) -> TagVectors | None:
    tensors = {k.removeprefix(_TAGS): t for k, t in content.tensors.items() if k.startswith(_TAGS)}
    if not tensors:
        return None
    file, _ = unpack_native(name, Container(tensors), None)
    _finite(content, f"{_TAGS}vectors", len(file.words), size)
    tags = TagVectors._from_file(file)
    if len(set(tags.index_to_key)) < len(tags):
        raise ValueError("it repeats a tag")
    return tags


def _fill(parameters: Parameters, content: Container, settings: Settings) -> None:
    words, tensors = parameters.vocabulary.words, content.tensors
    parameters.position_count = 2 * settings.window * settings.positions
    for architecture in ARCHITECTURES:
        if (key := f"{architecture}.buckets") in tensors:
            if (ngrams := ngrams_of(settings)) is None:
                raise ValueError("it has buckets for n-grams, and its settings have no n-grams")
            buckets = content.tensor(key, "<u4", None)
            alike = (w for w in parameters.word_rows.values() if np.array_equal(w.buckets, buckets))
            word_rows = next(alike, None) or WordRows.of(words, ngrams, buckets)
            if not np.array_equal(word_rows.buckets, buckets):
                raise ValueError("its buckets are not those of its words")
            parameters.word_rows[architecture] = word_rows
    for architecture, role in product(ARCHITECTURES, ROLES):
        if (key := f"{architecture}.{role}") in tensors:
            if role == "features" and not parameters.feature_count:
                parameters.feature_count = len(content.tensor(key, "<f4", None, parameters.size))
            shape = parameters.row_count(architecture, role), parameters.size
            parameters.matrices[architecture, role] = _finite(content, key, *shape)
    for architecture in {settings._architecture, *(each for each, _ in parameters.matrices)}:
        if (architecture, "inputs") not in parameters.matrices:
            raise ValueError(f"it has no tensor {architecture}.inputs")
        if (key := f"{architecture}.center") in tensors:
            parameters.centers[architecture] = np.array(_finite(content, key, parameters.size))
    has_nodes = len(words) > 1 and any(role == "nodes" for _, role in parameters.matrices)
    if "tree" in tensors or has_nodes:
        children = content.tensor("tree", "<i4", len(words) - 1, 2)
        parameters.tree = Tree.from_children(np.array(children))
    if "teacher.words" in tensors:
        parameters.teacher_vectors = _teacher_vectors(content, len(words))
    if "rare.hashes" in tensors:
        hashes = content.tensor("rare.hashes", "<u8", None)
        if not _are_counts(counts := content.tensor("rare.counts", "<i8", len(hashes))):
            raise ValueError("its counts are out of range")
        parameters.rare_counts = RareCounts(np.array(hashes), np.array(counts))
