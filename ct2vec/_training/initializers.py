"""The parameters that training starts from: random ones, a saved model's, or anyone's vectors."""

import os
from collections.abc import Mapping
from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np

from ct2vec._backends.step import Step
from ct2vec._corpus import Vocabulary
from ct2vec._corpus.tokenizers import SPACES
from ct2vec._corpus.vocabulary import rows_in
from ct2vec._errors import InputError, SettingsError, option
from ct2vec._files import StrPath, display_name, resolve_path
from ct2vec._files.packed_words import are_integers, as_words
from ct2vec._model.choices import Choices
from ct2vec._model.fusion import Anchor
from ct2vec._model.growth import carry_over
from ct2vec._model.model import Model, load_model, parameters_of
from ct2vec._model.parameters import (
    ARCHITECTURES,
    Architecture,
    MatrixKey,
    Parameters,
    randomize,
)
from ct2vec._model.recipes import RECIPES, recipe_of
from ct2vec._model.settings import DECLARATIONS, FIELDS, Settings
from ct2vec._model.tree import Counts, Tree
from ct2vec._model.view import locks_of
from ct2vec._model.word_rows import ngrams_of
from ct2vec._row_blocks import non_finite_rows, row_blocks
from ct2vec._training.continuing import Continuation
from ct2vec._vectors.conversion import as_vectors
from ct2vec._vectors.keyed_vectors import KeyedVectors, load_vectors
from ct2vec._vectors.subwords import Subwords

Needed = set[MatrixKey]


def add_missing(parameters: Parameters, step: Step, seed: int) -> None:
    """Add what ``step`` needs and ``parameters`` lacks. Inputs and features start at random."""
    if step.tree_gain and parameters.tree is None:
        parameters.tree = Tree.huffman(parameters.vocabulary.counts)
    for key in sorted(step.matrices - parameters.matrices.keys()):
        _add(parameters, key, seed)


def _add(parameters: Parameters, key: MatrixKey, seed: int) -> None:
    rows = parameters.add_zeros(*key)
    if key[1] == "inputs":
        randomize(rows, (seed, ARCHITECTURES.index(key[0])))
    elif key[1] == "features":
        randomize(rows, (seed, len(ARCHITECTURES)))
    elif key[1] == "positions":
        rows[:] = 1


class Initializer:
    """Starts from nothing. The other kinds let go of their source once they have filled in."""

    path: StrPath | None = None
    name = ""
    tokenizer = SPACES
    parameters: Parameters | None = None
    """Those of the model that is continued."""
    known = Vocabulary([], np.zeros(0, np.int64))
    """The words that keep their rows and their counts, whatever the text holds."""

    def choices(self, given: Mapping[str, Any]) -> Choices:
        return Choices(given)

    def is_for_texts(self, given: Mapping[str, Any]) -> bool:
        """Whether the run makes vectors for whole texts, which decides how the corpus is read."""
        return bool(self.choices(given).provisional.text_epochs)

    def memory(
        self, settings: Settings, counts: Counts
    ) -> tuple[Anchor | None, Continuation | None]:
        """What keeps the axes of fused vectors, and what keeps the earlier texts in mind."""
        return None, None

    def fill(self, model: Model, needed: Needed, counts: Counts) -> int:
        """Put in what this start has of ``needed``, and return the number of words it knew."""
        return 0

    def _size(self, size: int, given: Mapping[str, Any]) -> dict[str, Any]:
        if given.get("vector_size") not in (None, size):
            raise SettingsError(
                f"{self.name} has {size} dimensions, and {option('vector_size')} is "
                f"{given['vector_size']}; leave it out"
            )
        return {"vector_size": size}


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
        self.name = "init_model"
        if not isinstance(source, Model):
            self.path = resolve_path(source)
            self.name, source = display_name(self.path), load_model(self.path)
        self._source, self.parameters = source, parameters_of(source)
        self.known, self.tokenizer = self.parameters.vocabulary, source.wv._tokenizer

    def choices(self, given: Mapping[str, Any]) -> Choices:
        """Unless another method or recipe is named, the model's own choices are the defaults."""
        old = self._source.settings
        size = self._size(old.vector_size, given)
        if given.get("recipe") not in (None, recipe_of(old)):
            fits = given["recipe"] in RECIPES and old.method in RECIPES[given["recipe"]].methods
            return Choices(given, size | ({"method": old.method} if fits else {}))
        if given.get("method", old.method) != old.method:
            return Choices(given, size)
        kind = {"method": old.method} | ({"recipe": old.recipe} if recipe_of(old) else {})
        defaults = asdict(Choices(kind).resolve(int(self.known.counts.sum()), len(self.known)))
        chosen = {
            name: value
            for name, value in asdict(old).items()
            if value != defaults[name] and not DECLARATIONS[name].of_one_run
        }
        choices = Choices(given, size | kind | chosen | {"old_weight": 1})
        before, after = _meaning_of_rows(old), _meaning_of_rows(choices.provisional)
        changed = [name for name in before if before[name] != after[name]]
        if not changed or "old_weight" in given:
            return choices
        if given.keys() & {"method", "recipe"}:
            return Choices(given, size | kind | chosen)
        name = next((name for name in changed if name in given), changed[0])
        raise SettingsError(
            f"{self.name} cannot keep what it has learnt under another {option(name)}; leave "
            f"that out, or set {option('old_weight')} to 0 to let the new text alone decide"
        )

    def memory(
        self, settings: Settings, counts: Counts
    ) -> tuple[Anchor | None, Continuation | None]:
        old, was, anchor = self._source._parameters, self._source.settings, None
        locks, uses = locks_of(self._source.wv), counts[: len(self.known)]
        is_held = (uses == 0) | (locks is not None and locks == 0)
        if settings.fusion and (settings.old_weight or settings.recipe == was.recipe):
            anchor = Anchor.of(old, was, is_held)
        return anchor, Continuation(old, settings, counts, is_held) if settings.old_weight else None

    def fill(self, model: Model, needed: Needed, counts: Counts) -> int:
        source, old, new = self._source, self._source._parameters, model._parameters
        del self._source, self.parameters
        # What this run does not train is left out, since it would no longer match the rest.
        roles = {role for _, role in old.matrices}
        keys = {key for key in needed if key[1] in roles}
        carry_over(old, new, keys, counts, partial(_add, seed=model.settings.seed))
        wv, added = model._view.wv, len(new.vocabulary) - len(old.vocabulary)
        for attr, values in source.wv._as_file("native").attributes.items():
            wv.expandos[attr] = np.concatenate([values, np.zeros(added, values.dtype)])
        if (locks := locks_of(source.wv)) is not None:
            wv.vectors_lockf = np.pad(locks, (0, added), constant_values=1)
            if source.settings.center:
                new.centers = {
                    model.settings._architecture: old.center(source.settings._architecture)
                }
        model._attributes = {
            name: value
            for name, value in source._attributes.items()
            if name not in FIELDS and not name.startswith("_")  # which describe its last training
        }
        return len(self.known)


def _meaning_of_rows(settings: Settings) -> dict[str, Any]:
    """The settings under which a row that was learnt means what it does."""
    ngrams = ngrams_of(settings)
    return {
        **{name: getattr(settings, name) for name in ("sg", "center", "fusion", "positions")},
        **{name: ngrams and getattr(ngrams, name) for name in ("max_n", "min_n", "bucket")},
        "cbow_mean": settings.cbow_mean or (settings.sg and not settings.has_two_models),
        "text_epochs": bool(settings.text_epochs),
        "spelling": settings.fusion and settings.spelling,
        "negative": settings.fusion and bool(settings.negative),  # whose outputs are fused too
    }


class _FromVectors(Initializer):
    def __init__(self, source: StrPath | KeyedVectors) -> None:
        if isinstance(source, KeyedVectors):
            self.name, self._vectors = "init_vectors", source
        else:
            self.path = resolve_path(source)
            self.name, self._vectors = display_name(self.path), load_vectors(self.path)
        self._size_of_vectors, self.tokenizer = self._vectors.vector_size, self._vectors._tokenizer

    def choices(self, given: Mapping[str, Any]) -> Choices:
        """Fusion would turn the result away from the axes of the given vectors."""
        size = self._size(self._size_of_vectors, given)
        choices = Choices(given, size)
        has_two_models = choices.provisional.has_two_models
        return Choices(given, size | {"recipe": "tuned"}) if has_two_models else choices

    def fill(self, model: Model, needed: Needed, counts: Counts) -> int:
        parameters, seed = model._parameters, model.settings.seed
        vectors = self._vectors
        del self._vectors
        words = parameters.vocabulary.words
        # A text file holds an integer key as digits.
        sources = rows_in(list(as_words(vectors.index_to_key)), list(as_words(words)))
        if (sources < 0).all() and not any(map(vectors.__contains__, as_words(words))):
            raise InputError(
                f"{self.name} has none of the text's words, such as {words[0]!r}; "
                "check that they are in the same language and case"
            )
        for architecture in sorted({architecture for architecture, _ in needed}):
            _add(parameters, (architecture, "inputs"), seed)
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
