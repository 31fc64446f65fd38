"""A back end that keeps its trainers from one call of ``train`` to the next.

A trainer's tables take time in proportion to the vocabulary, which a loop of small calls must not
spend on each.
"""

from dataclasses import dataclass, replace
from operator import is_

import numpy as np
from numpy.typing import NDArray

from ct2vec._backends.protocol import Backend, Trainer
from ct2vec._backends.step import Step
from ct2vec._model.parameters import Architecture, Parameters
from ct2vec._model.tree import Counts

# A recipe has two phases, or two models that train apart, and a short text has fewer threads.
_KEPT_TRAINERS = 4


class Reusing:
    def __init__(self) -> None:
        self.keep_probabilities: dict[Architecture, NDArray[np.float64]] = {}
        """Those of the trainer that was last handed out for each model."""
        self._kept: list[_Kept] = []

    def use(self, backend: Backend) -> None:
        self._backend = backend

    @property
    def description(self) -> str:
        return self._backend.description

    def trainer(
        self,
        parameters: Parameters,
        step: Step,
        counts: Counts,
        noise_weights: NDArray[np.float64] | None = None,
    ) -> Trainer:
        # Arrays cannot be compared with ==, and a trainer works on the very ones that it was given.
        work = self._backend, replace(step, word_gains=None, tag_gains=None)
        tags = parameters.tags._matrix if parameters.tags else None
        arrays = counts, step.word_gains, tags, step.tag_gains, *parameters.matrices.values()
        self._kept = [each for each in self._kept if all(map(is_, each.arrays, arrays))]
        if not (kept := next((each for each in self._kept if each.work == work), None)):
            trainer = self._backend.trainer(parameters, step, counts, noise_weights)
            kept = _Kept(trainer, work, arrays, step.keep_probabilities(counts))
            self._kept = [*self._kept, kept][-_KEPT_TRAINERS:]
        self.keep_probabilities |= dict.fromkeys(step.architectures, kept.keep_probabilities)
        return kept.trainer


@dataclass(frozen=True, eq=False)
class _Kept:
    trainer: Trainer
    work: tuple[Backend, Step]
    arrays: tuple[object, ...]
    keep_probabilities: NDArray[np.float64]
