"""Weighs a model's earlier texts against the new one that it is continued on.

The earlier texts are gone, and training on the new one alone would make the model forget them. But
a row's old value sums up its old uses, and its value after training sums up the new ones. So it
keeps only the part of its change that the new text has of all its uses. A new word keeps it all.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ct2vec._model.parameters import MatrixKey, Parameters
from ct2vec._model.settings import Settings
from ct2vec._model.tree import Counts
from ct2vec._row_blocks import row_blocks
from ct2vec._training.phases import Phase


class Continuation:
    def __init__(
        self, old: Parameters, settings: Settings, counts: Counts, is_held: NDArray[np.bool_]
    ) -> None:
        """``counts`` are the new text's, first for the words of ``old`` and then for new ones.

        ``is_held`` marks the old words whose vectors are to stay as they are.
        """
        self._old, self._settings, self._held = old, settings, np.flatnonzero(is_held)
        self._new_uses = counts.astype(np.float64)
        # A word that was added by hand has no count, but its vector is worth something.
        earlier = settings.old_weight * np.maximum(old.vocabulary.counts, 1)
        self._old_uses = np.pad(earlier, (0, len(counts) - len(earlier)))

    def adapted(self, phases: Sequence[Phase]) -> list[Phase]:
        """The phases, with the frequencies of all the texts.

        New words learn their places from old ones, which therefore must not stray far meanwhile.
        So an input vector trains at the square root of its share, and later keeps that much again.
        """
        gains = np.sqrt(_shares(self._new_uses, self._old_uses), dtype=np.float32)
        counts = np.ceil(self._old_uses).astype(np.int64)
        return [
            phase.with_steps(lambda step: replace(step, earlier_counts=counts, word_gains=gains))
            for phase in phases
        ]

    def finish(self, parameters: Parameters) -> None:
        """Take back the part of each change that the earlier texts outweigh."""
        old = self._old
        for key in parameters.matrices.keys() & old.matrices.keys():
            self._weigh(parameters, key)
        for model, role in parameters.matrices.keys() & old.matrices.keys():
            if role == "inputs" and model in parameters.word_rows:  # whose n-grams have moved
                parameters.write(model, self._held, old.read(model, self._held, None), None)
            if role == "inputs" and self._settings.center:
                parameters.centers = {**parameters.centers, model: old.center(model)}

    def _weigh(self, parameters: Parameters, key: MatrixKey) -> None:
        before = replace(parameters, matrices={})
        before.add_zeros(*key)[:] = parameters.rows(*key)
        before.extend_from(self._old, key[0], key)
        rows, old_rows = parameters.rows(*key), before.rows(*key)
        uses = (_row_uses(parameters, key, each) for each in (self._new_uses, self._old_uses))
        shares = (_shares(*uses) ** (0.5 if key[1] == "inputs" else 1)).astype(np.float32)
        for part in row_blocks(rows):
            rows[part] = old_rows[part] + shares[part, None] * (rows[part] - old_rows[part])


def _shares(new: NDArray[np.float64], old: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(np.divide(new, new + old, out=np.zeros_like(new), where=new > 0), np.float64)


def _row_uses(
    parameters: Parameters, key: MatrixKey, uses: NDArray[np.float64]
) -> NDArray[np.float64]:
    """How often each row of a matrix is used, from how often each word is."""
    model, role = key
    if role == "positions":
        return np.full(parameters.position_count, uses.sum())
    if role == "nodes" and parameters.tree:
        return parameters.tree.node_weights(uses)
    if role == "inputs" and model in parameters.word_rows:
        return parameters.word_rows[model].row_uses(uses)
    return uses
