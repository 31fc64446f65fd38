"""The parameters that training starts from: random ones, a saved model's, or anyone's vectors."""

import os
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ct2vec._backends.step import Step
from ct2vec._corpus import Vocabulary
from ct2vec._corpus.tokenizers import SPACES
from ct2vec._errors import InputError, SettingsError, option
from ct2vec._files import StrPath, display_name, resolve_path
from ct2vec._files.packed_words import are_integers, as_words
from ct2vec._model.choices import WORD2VEC_KEYWORDS, Choices
from ct2vec._model.fasttext_files import map_any_model
from ct2vec._model.growth import grow_tree
from ct2vec._model.model import Model, parameters_of
from ct2vec._model.parameters import (
    ARCHITECTURES,
    Architecture,
    MatrixKey,
    Parameters,
    Role,
    randomize,
)
from ct2vec._model.recipes import RECIPES, recipe_of
from ct2vec._model.settings import DECLARATIONS, Settings
from ct2vec._model.tree import Counts, Tree
from ct2vec._model.word_rows import WordRows, ngrams_of
from ct2vec._row_blocks import non_finite_rows, row_blocks
from ct2vec._training.continuing import Continuation
from ct2vec._vectors.conversion import as_vectors
from ct2vec._vectors.keyed_vectors import KeyedVectors, load_vectors
from ct2vec._vectors.subwords import Subwords

Needed = set[MatrixKey]


def new_parameters(
    vocabulary: Vocabulary, settings: Settings, buckets: NDArray[np.uint32] | None = None
) -> Parameters:
    """Laid out for ``settings``, with no matrix yet. ``buckets`` keep rows even if unused."""
    parameters = Parameters(vocabulary, settings.vector_size)
    parameters.position_count = 2 * settings.window * settings.positions
    if ngrams := ngrams_of(settings):
        if are_integers(vocabulary.words):
            raise SettingsError(f"integer keys have no subwords; set {option('max_n')} to 0")
        word_rows = WordRows.of(vocabulary.words, ngrams, buckets)
        own: Architecture = "skipgram" if settings.sg else "cbow"
        architectures = ARCHITECTURES if settings.has_two_models else (own,)
        parameters.word_rows = dict.fromkeys(architectures, word_rows)
    return parameters


def add_missing(parameters: Parameters, step: Step, seed: int) -> None:
    """Add what ``step`` needs and ``parameters`` lacks. Only input vectors start at random."""
    if step.tree_gain and parameters.tree is None:
        parameters.tree = Tree.huffman(parameters.vocabulary.counts)
    for architecture, role in sorted(step.matrices - parameters.matrices.keys()):
        _add(parameters, architecture, role, seed)


def _add(parameters: Parameters, architecture: Architecture, role: Role, seed: int) -> None:
    rows = parameters.add_zeros(architecture, role)
    if role == "inputs":
        randomize(rows, (seed, ARCHITECTURES.index(architecture)))
    elif role == "positions":
        rows[:] = 1


class Initializer:
    """Starts from nothing. The other kinds let go of their source once they have filled in."""

    path: StrPath | None = None
    name = ""
    tokenizer = SPACES
    known = Vocabulary([], np.zeros(0, np.int64))
    """The words that keep their rows and their counts, whatever the text holds."""

    def choices(self, given: Mapping[str, Any]) -> Choices:
        return Choices(given)

    def continuation(self, settings: Settings, counts: Counts) -> Continuation | None:
        """What keeps the earlier texts from being forgotten, if there are any to keep."""
        return None

    def buckets(self, settings: Settings) -> NDArray[np.uint32] | None:
        """The n-grams' buckets that keep their rows, whatever the words are."""
        return None

    def fill(self, parameters: Parameters, needed: Needed, counts: Counts, seed: int) -> int:
        """Put in what this start has of ``needed``, and return the number of words it knew."""
        return 0

    def _with_size(self, size: int, given: Mapping[str, Any]) -> dict[str, Any]:
        if given.get("vector_size") not in (None, size):
            raise SettingsError(
                f"{self.name} has {size} dimensions, and {option('vector_size')} is "
                f"{given['vector_size']}; leave it out"
            )
        return {**given, "vector_size": size}


def open_initializer(
    model: StrPath | Model | None, vectors: StrPath | KeyedVectors | None
) -> Initializer:
    if model is not None and vectors is not None:
        raise SettingsError(f"give {option('init_model')} or {option('init_vectors')}, not both")
    if not isinstance(model, str | os.PathLike | Model | None):
        raise SettingsError("init_model takes a path or a Model; for vectors, use init_vectors")
    if not isinstance(vectors, str | os.PathLike | None):
        vectors = as_vectors(vectors, "init_vectors")
    if model is not None:
        return _FromModel(model)
    return Initializer() if vectors is None else _FromVectors(vectors)


class _FromModel(Initializer):
    def __init__(self, source: StrPath | Model) -> None:
        if isinstance(source, Model):
            self.name = "init_model"
            self._old, self._settings = parameters_of(source), source.settings
        else:
            self.path = resolve_path(source)
            self.name, saved = display_name(self.path), map_any_model(self.path)
            self._old, self._settings = saved.parameters, saved.settings
        self.known, self.tokenizer = self._old.vocabulary, self._old.tokenizer

    def choices(self, given: Mapping[str, Any]) -> Choices:
        """Unless the method or the recipe changes, the model's own choices are the defaults."""
        old = self._settings
        given = self._with_size(old.vector_size, given)
        kind = {"method": old.method} | ({"recipe": old.recipe} if recipe_of(old) else {})
        if given.keys() & WORD2VEC_KEYWORDS:
            given.setdefault("method", "word2vec")
        if given.get("recipe") not in (None, recipe_of(old)):
            fits = given["recipe"] in RECIPES and old.method in RECIPES[given["recipe"]].methods
            return Choices(({"method": old.method} if fits else {}) | given)
        if given.get("method", old.method) != old.method:
            return Choices(given)
        defaults = asdict(Choices(kind).resolve(int(self.known.counts.sum()), len(self.known)))
        chosen = {
            name: value
            for name, value in asdict(old).items()
            if value != defaults[name] and not DECLARATIONS[name].of_one_run
        }
        # Old rows say nothing about matrices of another kind. And the paper adapts a model to a
        # new text, which is to outweigh the old one.
        is_same_kind = all(given.get(name, value) == value for name, value in _kind_of(old).items())
        remembers = is_same_kind and recipe_of(old) != "paper"
        return Choices(kind | chosen | given, old_weight=1 if remembers else None)

    def continuation(self, settings: Settings, counts: Counts) -> Continuation | None:
        if not settings.old_weight:
            return None
        return Continuation(self._old, self._settings, settings, counts)

    def buckets(self, settings: Settings) -> NDArray[np.uint32] | None:
        old = next(iter(self._old.word_rows.values()), None)
        return old.buckets if old and old.ngrams == ngrams_of(settings) else None

    def fill(self, parameters: Parameters, needed: Needed, counts: Counts, seed: int) -> int:
        # What this run does not train is left out, since it would no longer match the rest.
        old = self._old
        del self._old
        owners = {architecture for architecture, _ in old.matrices}
        for architecture, role in sorted(needed):
            # A model that the old one lacks starts as a copy of the model that it has.
            source = (architecture if architecture in owners else min(owners), role)
            if source in old.matrices:
                _add(parameters, architecture, role, seed)
                parameters.extend_from(old, source[0], (architecture, role))
        if old.tree and any(role == "nodes" for _, role in parameters.matrices):
            parameters.tree = grow_tree(old.tree, counts)
        return len(self.known)


def _kind_of(settings: Settings) -> dict[str, Any]:
    """The settings that decide which rows a model has."""
    return {name: getattr(settings, name) for name in ("sg", "min_n", "max_n", "bucket", "fusion")}


class _FromVectors(Initializer):
    def __init__(self, source: StrPath | KeyedVectors) -> None:
        if isinstance(source, KeyedVectors):
            self.name, self._vectors = "init_vectors", source
        else:
            self.path = resolve_path(source)
            self.name, self._vectors = display_name(self.path), load_vectors(self.path)
        self._size, self.tokenizer = self._vectors.vector_size, self._vectors._tokenizer

    def choices(self, given: Mapping[str, Any]) -> Choices:
        """Fusion would turn the result away from the axes of the given vectors."""
        return Choices(self._with_size(self._size, given), recipe="tuned")

    def fill(self, parameters: Parameters, needed: Needed, counts: Counts, seed: int) -> int:
        vectors = self._vectors
        del self._vectors
        words = parameters.vocabulary.words
        if are_integers(words) == are_integers(vectors.index_to_key):
            sources = np.array([vectors.get_index(word, -1) for word in words])
        else:  # a text file holds an integer key as digits
            rows_of = {word: row for row, word in enumerate(as_words(vectors.index_to_key))}
            sources = np.array([rows_of.get(word, -1) for word in as_words(words)])
        if (sources < 0).all() and not any(map(vectors.__contains__, as_words(words))):
            raise InputError(
                f"{self.name} has none of the text's words, such as {words[0]!r}; "
                "check that they are in the same language and case"
            )
        for architecture in sorted({architecture for architecture, _ in needed}):
            _add(parameters, architecture, "inputs", seed)
            if vectors._subwords is not None and not are_integers(words):
                _take_subwords(parameters, architecture, vectors._subwords, self.name)
            for part in row_blocks(parameters.rows(architecture)[: len(words)]):
                rows = part.start + np.flatnonzero(sources[part] >= 0)
                found = vectors._vectors[sources[rows]].astype(np.float32, copy=False)
                if odd := non_finite_rows(found):
                    raise InputError(
                        f"{self.name}: the vector of {words[rows[odd[0]]]!r} holds nan or inf; "
                        "remove it"
                    )
                parameters.write(architecture, rows, found, None)
        return int(np.count_nonzero(sources >= 0))


def _take_subwords(
    parameters: Parameters, architecture: Architecture, subwords: Subwords, name: str
) -> None:
    """Start each word from its n-grams, and keep their rows if the model has the same n-grams."""
    words, rows = parameters.vocabulary.words, parameters.rows(architecture)
    if (own := parameters.word_rows.get(architecture)) and own.ngrams == subwords.ngrams:
        for part in row_blocks(rows[len(words) :]):
            rows[len(words) :][part] = subwords.of_buckets(own.buckets[part])
    for part in row_blocks(rows[: len(words)]):
        composed = subwords.vectors(words[part])
        if non_finite_rows(composed):
            raise InputError(f"{name}: its subwords hold nan or inf; start from other vectors")
        made = np.flatnonzero(composed.any(axis=1))
        parameters.write(architecture, part.start + made, composed[made], None)
