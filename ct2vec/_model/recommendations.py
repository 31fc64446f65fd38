"""Recommends from a model: users' items in, and the best of the model's other items out."""

import reprlib
from collections.abc import Iterable, Iterator
from operator import is_
from typing import Any

import numpy as np

from ct2vec._checks import checked_count
from ct2vec._corpus.cells import is_empty
from ct2vec._corpus.columns import is_column, values_of
from ct2vec._errors import SettingsError
from ct2vec._files.packed_words import are_integers, spells_integer
from ct2vec._model.parameters import Architecture, Parameters
from ct2vec._model.sampling import keep_probabilities, noise_weights
from ct2vec._model.settings import Settings
from ct2vec._vectors.keys import Key, listed_keys
from ct2vec._vectors.queries import Neighbors, VectorQueries
from ct2vec._vectors.recommending import Scorer


class Recommender:
    """For as long as a model stays as it is. ``wv`` has the words of ``parameters``, in order."""

    def __init__(self, parameters: Parameters, settings: Settings, wv: VectorQueries) -> None:
        if len(wv) < 2:
            raise SettingsError("a model needs two items or more to recommend from")
        self._wv, self._scorer = wv, _scorer(parameters, settings, wv)
        self._marks = _marks(wv)

    def is_for(self, wv: VectorQueries) -> bool:
        return all(map(is_, self._marks, _marks(wv)))

    def recommend(
        self,
        baskets: Iterable[Iterable[Key]],
        topn: int,
        among: Iterable[Key] | None,
        exclude: Iterable[Key] | None,
    ) -> list[Neighbors]:
        checked_count("topn", topn, 0, 2**63 - 1)
        wv = self._wv
        allowed = np.full(len(wv), among is None)
        for keyword, items in ("among", among), ("exclude", exclude):
            if items is not None:
                allowed[_rows(wv, keyword, items)] = keyword == "among"
        if isinstance(baskets, str):
            raise SettingsError("baskets is one string; give a list of lists of items")
        asked = [
            [] if is_empty(each) else _rows(wv, "a basket", each)
            for each in values_of(baskets, "baskets")
        ]
        best = self._scorer.best(asked, topn, allowed)
        return [wv._named(rows, chances, set()) for rows, chances in best]


def _marks(wv: VectorQueries) -> tuple[object, ...]:
    """Training and edits replace one of these. The norms are dropped whenever rows may change."""
    return wv, wv._current_norms(), wv._counts


def _scorer(parameters: Parameters, settings: Settings, wv: VectorQueries) -> Scorer:
    """Only skip-gram's output vectors say how likely one item is beside one other."""
    own: Architecture = "skipgram"
    counts = np.maximum(parameters.vocabulary.counts, 1)
    outputs = parameters.matrices.get((own, "outputs"))
    if outputs is None or not settings.negative or not outputs[0].any():
        return Scorer(wv._matrix, None, counts, np.ones(len(counts)))
    trained = counts * keep_probabilities(counts, settings.sample)
    excess = trained / trained.sum() / noise_weights(counts, settings.ns_exponent)
    return Scorer(parameters.read(own, slice(None), None), outputs, counts, excess)


def _rows(wv: VectorQueries, name: str, items: Any) -> list[int]:
    """The distinct rows of the known items. An id may be an integer or its digits, never a row."""
    given = values_of(items, name) if is_column(items) else listed_keys(name, items)
    rows = map(wv._row, _keys(given, name, as_integers=are_integers(wv.index_to_key)))
    return [row for row in dict.fromkeys(rows) if row is not None]


def _keys(items: Iterable[Any], name: str, *, as_integers: bool) -> Iterator[Key]:
    for item in items:
        if isinstance(item, str):
            yield int(item) if as_integers and spells_integer(item) else item
        elif _is_id(item):
            yield int(item) if as_integers else str(int(item))
        elif item is not None and (isinstance(item, Iterable) or not is_empty(item)):
            raise SettingsError(
                f"{name} has {reprlib.repr(item)}, which is no item; give strings or integers"
            )


def _is_id(item: object) -> bool:
    if isinstance(item, float | np.floating):  # as in a column of pandas that has an empty cell
        return float(item).is_integer()
    return isinstance(item, int | np.integer) and not isinstance(item, bool)
