"""``Weights`` for a model with subwords, whose ``wv.vectors`` are not the rows that train."""

from dataclasses import replace
from typing import cast

import numpy as np

from ct2vec._errors import SettingsError
from ct2vec._gensim.subword_vectors import FastTextKeyedVectors, InputRows
from ct2vec._gensim.weights import Owner, Weights, checked_matrix
from ct2vec._model.parameters import Architecture, Parameters
from ct2vec._model.settings import Settings
from ct2vec._model.word_rows import ngrams_of
from ct2vec._row_blocks import row_blocks
from ct2vec._training.initializers import new_parameters
from ct2vec._vectors.keyed_vectors import KeyedVectors
from ct2vec._vectors.ngrams import Ngrams
from ct2vec._vectors.search import Floats
from ct2vec._vectors.subwords import Subwords


class SubwordWeights(Weights):
    """The truth is the ``InputRows`` of ``wv``, and what a program has changed in its vectors."""

    def _lay_out(self, parameters: Parameters, wv: KeyedVectors, settings: Settings) -> None:
        rows = _ngram_rows(wv, ngrams_of(settings))
        kept = None if rows is None else rows.buckets_in_use()
        parameters.word_rows = new_parameters(parameters.vocabulary, settings, kept).word_rows

    def _is_current(self, owner: Owner, settings: Settings) -> bool:
        wv, rows = cast(FastTextKeyedVectors, owner.wv), self._shown.get("inputs")
        return (
            super()._is_current(owner, settings)
            and wv._inputs is rows
            and rows is not None
            and (rows.ngrams and rows.ngrams.ngrams) == ngrams_of(settings)
            and np.array_equal(wv.vectors, rows.shown)
        )

    def _show_inputs(self, wv: KeyedVectors) -> None:
        super()._show_inputs(wv)
        self._shown["inputs"] = show_rows(wv, self.parameters, self.architecture, wv.vectors.copy())

    def _take_inputs(self, wv: KeyedVectors, parameters: Parameters) -> None:
        wv = cast(FastTextKeyedVectors, wv)
        rows, word_rows = wv._inputs, parameters.word_rows.get(self.architecture)
        is_view = parameters is self.parameters and rows is self._shown.get("inputs")
        if rows is not None and is_view and np.array_equal(wv.vectors, rows.shown):
            return
        checked_matrix("wv.vectors", wv.vectors, parameters.size, len(wv))
        rows, inputs = wv._with_edits(rows), parameters.rows(self.architecture)
        inputs[: len(wv)] = checked_matrix("wv.vectors_vocab", rows.own, parameters.size)
        center = parameters.centers.get(self.architecture)
        if word_rows and (ngrams := _ngram_rows(wv, word_rows.ngrams)):
            for part in row_blocks(inputs[len(wv) :]):
                found = ngrams.of_buckets(word_rows.buckets[part])
                if center is not None:  # which a bucket without a row has stood for until now
                    found[~found.any(axis=1)] = center
                inputs[len(wv) :][part] = checked_matrix(
                    "wv.vectors_ngrams", found, parameters.size
                )
        if (rows.ngrams and rows.ngrams.ngrams) != (word_rows and word_rows.ngrams):
            # The words have other n-grams than before, and keep their vectors.
            parameters.write(self.architecture, np.arange(len(wv)), rows.means(), center)


def show_rows(
    wv: KeyedVectors, parameters: Parameters, architecture: Architecture, shown: Floats
) -> InputRows:
    """Give ``wv`` views of the rows from which its vectors, which equal ``shown``, were made."""
    words, center = parameters.vocabulary.words, parameters.centers.get(architecture)
    inputs, ngrams = parameters.rows(architecture), None
    if word_rows := parameters.word_rows.get(architecture):
        ngrams = Subwords(word_rows.ngrams, word_rows.buckets, inputs[len(words) :])
    wv._subwords = ngrams if center is None else parameters.subwords(architecture, centered=True)
    rows = InputRows(words, inputs[: len(words)], ngrams, shown, center)
    cast(FastTextKeyedVectors, wv)._inputs = rows
    return rows


def check_no_locks(wv: FastTextKeyedVectors) -> None:
    for name in ("vectors_vocab_lockf", "vectors_ngrams_lockf"):
        if (np.asarray(getattr(wv, name)) != 1).any():
            raise SettingsError(
                f"ct2vec does not support {name}; set wv.vectors_lockf, which scales all that a "
                "word changes, in its own row and in its n-grams"
            )


def _ngram_rows(wv: KeyedVectors, ngrams: Ngrams | None) -> Subwords | None:
    """Those of ``wv``, if they are of these n-grams. ASCII hashes alike in any encoding."""
    inputs = cast(FastTextKeyedVectors, wv)._inputs
    rows = wv._subwords if inputs is None else inputs.ngrams
    return rows if rows and replace(rows.ngrams, encoding="utf-8") == ngrams else None
