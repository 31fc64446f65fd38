"""Shows a model's parameters as ``KeyedVectors``, and takes in what a program changes there.

The vectors are the very input matrix where they can be, and then an edit in place needs no work.
Centred vectors and means of subwords are worked out from it, and an edit is found by comparing.
Fused vectors are a matrix of their own, to which training adds what it changes in the fusion.
"""

from dataclasses import dataclass, replace
from operator import is_
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ct2vec._corpus import Vocabulary
from ct2vec._corpus.vocabulary import rows_in
from ct2vec._errors import OutputError, SettingsError
from ct2vec._model.fusion import fused_subwords
from ct2vec._model.growth import rebuilt
from ct2vec._model.parameters import Architecture, Matrix, Parameters
from ct2vec._model.settings import Settings
from ct2vec._model.spelling import subwords_from_spelling
from ct2vec._model.word_rows import WordRows
from ct2vec._row_blocks import non_finite_rows, row_blocks
from ct2vec._vectors.keyed_vectors import KeyedVectors
from ct2vec._vectors.keys import plain_keys
from ct2vec._vectors.search import Floats
from ct2vec._vectors.subwords import InputRows, Subwords


class UnusableEditError(SettingsError, OutputError):
    """A model's array holds what it can neither train on nor save."""


@dataclass(eq=False)
class View:
    wv: KeyedVectors
    is_stale: bool = False
    """Whether training has moved on since ``wv`` was filled in, so that it holds no edits."""
    _shown: tuple[Any, ...] = (None,) * 5

    def show(self, parameters: Parameters, settings: Settings, *, is_training: bool) -> None:
        """Fill in the vectors, for the words that ``wv`` has already."""
        if (fused := parameters.fused) is None:
            self.wv.vectors = parameters.vectors(settings._architecture, centered=settings.center)
        else:  # while the model trains, a copy shows whether a callback has edited it
            self.wv.vectors = fused.copy() if is_training else fused
            self.wv._inputs, self.wv._is_for_texts = None, bool(settings.text_epochs)
            self.wv._subwords = (
                subwords_from_spelling(fused, parameters.vocabulary)
                if settings.text_epochs
                else fused_subwords(parameters, fused)
            )
        self.link(parameters, settings)

    def link(self, parameters: Parameters, settings: Settings) -> None:
        """Note that the vectors of ``wv`` are those of ``parameters``, and give it the rest."""
        wv, own, vocabulary = self.wv, settings._architecture, parameters.vocabulary
        wv._counts = vocabulary.counts
        if parameters.fused is None:
            wv._subwords, wv._inputs = parameters.subwords(own, centered=settings.center), None
            if wv._subwords is not None:
                # A view is another object, and so becomes another array in a pickle or a copy.
                vectors = wv.vectors.copy() if wv.vectors.flags.writeable else wv.vectors.view()
                rows = parameters.rows(own)[: len(vocabulary)]
                wv._inputs = InputRows(vocabulary.words, rows, vectors, wv._subwords.offset)
        self.is_stale, self._shown = False, self._parts()

    def take(
        self, parameters: Parameters, settings: Settings, *, is_training: bool, is_quick: bool
    ) -> Parameters:
        """The parameters that give ``wv``. They are new ones only if its words have changed.

        A check that ``is_quick`` misses a key that was replaced within the very list of keys.
        """
        wv, own, old = self.wv, settings._architecture, parameters.vocabulary
        if self.is_stale:
            return parameters
        kept_keys, kept_counts, *kept_rows = map(is_, self._parts(), self._shown)
        has_same_words = len(wv) == len(old) and (
            (is_quick and kept_keys) or wv.index_to_key == old.words
        )
        inputs = parameters.matrices.get((own, "inputs"))
        is_shared = wv.vectors is inputs or wv.vectors is parameters.fused
        is_unedited = all(kept_rows) and (
            is_shared
            or not wv.vectors.flags.writeable
            or np.array_equal(wv.vectors, self._unedited(parameters, settings))
        )
        if has_same_words and kept_counts and is_unedited:
            return parameters
        if is_training and not has_same_words:
            raise SettingsError("the words cannot change while the model trains; do it after")
        vectors = checked_matrix("wv.vectors", wv.vectors, parameters.size, len(wv))
        words = old.words if has_same_words else plain_keys(wv.index_to_key)
        if not has_same_words and kept_rows[0] and len(words) == len(old):
            parameters = _renamed(parameters, words)
            old = parameters.vocabulary
        counts = old.counts if has_same_words and kept_counts else _counts(wv, old)
        parameters.make_writable()
        if self._shown[4] and self._shown[4].center is not None:  # an edit of rows moves the mean
            parameters.centers = {**parameters.centers, own: self._shown[4].center}
        if has_same_words and inputs is not None:
            parameters.vocabulary = old if counts is old.counts else Vocabulary(words, counts)
        else:
            if settings.center and parameters.fused is None:
                parameters.fix_center(own)
            parameters = rebuilt(parameters, settings, Vocabulary(words, counts))
        if parameters.fused is not None:
            wv.vectors = parameters.fused = np.require(vectors, requirements=("C", "W"))
        elif settings.center or parameters.word_rows:
            center = parameters.center(own) if settings.center else None
            if wv._subwords is not None and wv._subwords is not self._shown[3]:
                _take_ngram_rows(parameters, own, wv._subwords, center, may_add=not is_training)
            self._take_means(parameters, own, vectors, center)
            wv.vectors = np.require(vectors, requirements=("C", "W"))
        else:
            if vectors is not parameters.rows(own):
                parameters.to_overwrite(own, "inputs", is_training=is_training)[:] = vectors
            wv.vectors = parameters.rows(own)
        self.link(parameters, settings)
        return parameters

    def _take_means(
        self, parameters: Parameters, own: Architecture, vectors: Matrix, center: Matrix | None
    ) -> None:
        """Only what has changed is written, since the way back changes a vector's last bits."""
        words, rows, subwords = parameters.vocabulary.words, self.wv._inputs, self.wv._subwords
        is_foreign, word_rows = rows is not self._shown[4], parameters.word_rows.get(own)
        if not (rows and subwords and word_rows and subwords.ngrams == word_rows.ngrams) or (
            is_foreign and not np.array_equal(rows.center, center)  # type: ignore[arg-type]
        ):
            rows = InputRows([], vectors[:0], vectors[:0])
        sources = rows_in(rows.words, words)
        if is_foreign:
            given = checked_matrix("wv.vectors_vocab", rows.own, parameters.size)
            parameters.rows(own)[np.flatnonzero(sources >= 0)] = given[sources[sources >= 0]]
        for part in row_blocks(vectors):
            places, known = np.arange(*part.indices(len(words))), sources[part] >= 0
            before = np.empty_like(vectors[part])
            before[known] = rows.vectors[sources[part][known]]
            before[~known] = parameters.read(own, places[~known], center)
            if len(changed := places[(vectors[part] != before).any(axis=1)]):
                parameters.write(own, changed, vectors[changed], center)
                if center is not None:  # the mean has moved, and must not take the others along
                    parameters.centers = {**parameters.centers, own: center}

    def _unedited(self, parameters: Parameters, settings: Settings) -> Floats:
        if self.wv._inputs is not None:
            return self.wv._inputs.vectors
        if parameters.fused is not None:
            return parameters.fused
        return parameters.vectors(settings._architecture, centered=settings.center)

    def _parts(self) -> tuple[Any, ...]:
        wv = self.wv
        return wv.index_to_key, wv._counts, wv._vectors, wv._subwords, wv._inputs


def locks_of(wv: KeyedVectors) -> NDArray[np.float32] | None:
    """``wv.vectors_lockf`` with a factor for each word, or None if it is the lone 1 of a new model.

    It is that very array afterwards, so a trainer sees what is changed in it later.
    """
    if np.size(wv.vectors_lockf) == 1 and np.ravel(wv.vectors_lockf)[0] == 1:
        return None
    locks = wv._lock_of_each()
    if locks.__array_interface__ != getattr(wv.vectors_lockf, "__array_interface__", None):
        wv.vectors_lockf = locks
    return wv.vectors_lockf


def checked_matrix(name: str, array: Any, size: int, rows: int | None = None) -> Matrix:
    matrix: Matrix = np.asarray(array, np.float32)
    if matrix.ndim != 2 or matrix.shape[1] != size or rows not in (None, len(matrix)):
        raise SettingsError(f"{name} has the shape {matrix.shape}; give it a row of {size} a word")
    if odd := non_finite_rows(matrix):
        raise UnusableEditError(f"{name} has nan or inf in row {odd[0]}; replace them")
    return matrix


def _renamed(parameters: Parameters, words: list[Any]) -> Parameters:
    """A new key in the very row of a key that is gone is its new name, and keeps all it had."""
    old, then = parameters.vocabulary, parameters.fused_from
    gone, come = set(old.words) - set(words), set(words) - set(old.words)
    names = {a: b for a, b in zip(old.words, words, strict=True) if a in gone and b in come}

    def respelled(each: Vocabulary) -> Vocabulary:
        return Vocabulary([names.get(word, word) for word in each.words], each.counts)

    return replace(parameters, vocabulary=respelled(old), fused_from=then and respelled(then))


def _counts(wv: KeyedVectors, old: Vocabulary) -> NDArray[np.int64]:
    """Vectors without a count for each key leave the model's words the counts that they had."""
    if len(old) and (wv._counts is None or len(wv._counts) != len(wv)):
        return old.counts_of(wv.index_to_key)
    counts: NDArray[np.int64] = np.array(wv._attribute("count"), np.int64).clip(0)
    if len(counts) != len(wv):
        raise SettingsError("wv has keys without counts; add keys with wv.add_vectors")
    return counts


def _take_ngram_rows(
    parameters: Parameters,
    own: Architecture,
    subwords: Subwords,
    center: Matrix | None,
    *,
    may_add: bool,
) -> None:
    """Take the rows if they are of the model's n-grams. ASCII hashes alike in any encoding."""
    words, ours = parameters.vocabulary.words, parameters.word_rows.get(own)
    if ours is None or replace(subwords.ngrams, encoding="utf-8") != ours.ngrams:
        return
    if may_add and not np.isin(in_use := subwords.buckets_in_use(), ours.buckets).all():
        own_rows, ours = parameters.rows(own)[: len(words)], WordRows.of(words, ours.ngrams, in_use)
        parameters.word_rows = {**parameters.word_rows, own: ours}
        parameters.add_zeros(own, "inputs")[: len(words)] = own_rows
    rows, zeros = parameters.rows(own)[len(words) :], np.zeros(parameters.size, np.float32)
    offset, center = (zeros if each is None else each for each in (subwords.offset, center))
    for part in row_blocks(rows):
        found = replace(subwords, offset=None).of_buckets(ours.buckets[part])
        found += np.where(found.any(axis=1, keepdims=True), center - offset, center)
        rows[part] = checked_matrix("wv.vectors_ngrams", found, parameters.size)
