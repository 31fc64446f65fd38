"""A back end that keeps its trainers from one call of ``train`` to the next.

A trainer's tables take time in proportion to the vocabulary, which a loop of small calls must not
spend on each.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from ct2vec._backends.protocol import Backend, Totals, Trainer, Watch
from ct2vec._backends.step import Step
from ct2vec._model.parameters import Architecture, Parameters
from ct2vec._model.tree import Counts

_KEPT_TRAINERS = 2  # a recipe has two phases, or two models that train apart


class Reusing:
    """It serves one set of parameters with one set of counts, and is dropped with them."""

    def __init__(self, backend: Backend) -> None:
        self.description = backend.description
        self.on_trained: Callable[[Totals], object] | None = None
        """Gets the sums of which an epoch's record has only the mean."""
        self.keep_probabilities: dict[Architecture, NDArray[np.float64]] = {}
        """Those of the trainer that was last handed out for each model."""
        self._backend = backend
        self._kept: list[_Kept] = []

    def trainer(
        self,
        parameters: Parameters,
        step: Step,
        counts: Counts,
        noise_weights: NDArray[np.float64] | None = None,
    ) -> Trainer:
        plain = replace(step, word_gains=None)  # since arrays cannot be compared with ==
        for kept in self._kept:
            if kept.word_gains is step.word_gains and kept.step == plain:
                break
        else:
            trainer = self._backend.trainer(parameters, step, counts, noise_weights)
            kept = _Kept(trainer, plain, step.word_gains, step.keep_probabilities(counts))
            self._kept = [*self._kept, kept][-_KEPT_TRAINERS:]
        self.keep_probabilities |= dict.fromkeys(step.architectures, kept.keep_probabilities)
        return cast(Trainer, _Reporting(kept.trainer, self.on_trained))


@dataclass(frozen=True, eq=False)
class _Kept:
    trainer: Trainer
    step: Step
    word_gains: NDArray[np.float32] | None
    keep_probabilities: NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class _Reporting:
    trainer: Trainer
    on_trained: Callable[[Totals], object] | None

    def __getattr__(self, name: str) -> Any:
        return getattr(self.trainer, name)

    def train(self, start: float, stop: float, watch: Watch) -> Totals:
        totals = self.trainer.train(start, stop, watch)
        if self.on_trained:
            self.on_trained(totals)
        return totals
