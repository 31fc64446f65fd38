"""Gives tags their rows as gensim does: every integer up to the largest, and then the strings."""

from typing import Any, NamedTuple, Self

import numpy as np

from ct2vec._corpus.documents import Tagging
from ct2vec._errors import warn
from ct2vec._machine.memory import check_memory
from ct2vec._model.parameters import randomize
from ct2vec._vectors.tag_vectors import TagVectors

TAG_BYTES = 140  # for a key, its place in a list and a dictionary, and its two counts
_SEED_OFFSET = 7919  # gensim's, so that the tags start as its own do


class TagCounts(NamedTuple):
    """The tags of a text, as they first appear. They are lists, which a saved model can keep."""

    tags: list[Any]
    doc_count: list[int]
    word_count: list[int]

    @classmethod
    def of(cls, tagging: Tagging) -> Self:
        numbers = {tag: number for number, tag in enumerate(dict.fromkeys(tagging.tags))}
        uses = np.fromiter(map(numbers.__getitem__, tagging.tags), np.intp, len(tagging.tags))
        words = np.bincount(uses, np.repeat(tagging.word_counts, tagging.tag_counts))
        return cls(list(numbers), np.bincount(uses).tolist(), words.astype(np.int64).tolist())


def add_tags(dv: TagVectors, found: TagCounts, seed: int) -> None:
    """Known tags keep their vectors, though new integers move the strings to later rows."""
    old = list(dv.index_to_key)
    numbered = next((row for row, key in enumerate(old) if key != row), len(old))
    integers = [tag for tag in found.tags if isinstance(tag, int)]
    end = max(numbered, max(integers, default=-1) + 1)
    advice = f"every integer up to the tag {end - 1:,} gets a row, so use such tags as strings"
    check_memory(end * (4 * dv.vector_size + TAG_BYTES), advice)
    if end - numbered > 2 * len(integers) + 100:
        warn(f"most rows of dv will stay untrained: {advice}")
    keys = list(dict.fromkeys([*range(end), *old, *found.tags]))
    rows = dict(zip(keys, range(len(keys)), strict=True))
    kept, counted = (list(map(rows.__getitem__, each)) for each in (old, found.tags))

    def moved(values: Any, fill: int) -> Any:
        longer = np.full(len(keys), fill, values.dtype)
        longer[kept] = values
        return longer

    if np.size(dv.vectors_lockf) > 1:
        dv.vectors_lockf = moved(dv._lock_of_each(), 1)
    dv.expandos = {attr: moved(values, 0) for attr, values in dv.expandos.items()}
    for attr in ("doc_count", "word_count"):
        dv.expandos.setdefault(attr, np.zeros(len(keys), np.int64))[counted] += np.array(
            getattr(found, attr), np.int64
        )
    learnt, dv.index_to_key = dv.vectors[: len(old)], keys
    vars(dv).pop("key_to_index", None)
    start_vectors(dv, dv.vector_size, seed)
    dv.vectors[kept] = learnt


def forget_tags(dv: TagVectors, size: int) -> None:
    """``dv`` stays the same object, since a program may hold it."""
    dv.index_to_key, dv.expandos, dv.vectors = [], {}, np.zeros((0, size), np.float32)
    vars(dv).pop("key_to_index", None)


def start_vectors(dv: TagVectors, size: int, seed: int) -> None:
    dv.vectors = np.empty((len(dv), size), np.float32)
    randomize(dv.vectors, (seed + _SEED_OFFSET,))
