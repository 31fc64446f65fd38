"""What the epoch loop asks of a back end, be it the processor, a GPU or a cluster."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np
from numpy.typing import NDArray

from ct2vec._backends.step import Step
from ct2vec._corpus.stream import EpochIds
from ct2vec._errors import DivergenceError
from ct2vec._model.parameters import Parameters
from ct2vec._model.tree import Counts

Rates = Callable[[float], tuple[float, float]]
"""The learning rates of skip-gram and CBOW at a point of the epoch, from 0 to 1."""

Baseline = tuple[float, int]
"""A running mean of the complementary reward, and the number of rewards so far."""

# Per prediction. Guessing among a billion words costs 21, and 256 untrained negatives cost 178.
_RUNAWAY_LOSS = 1000


@dataclass(frozen=True)
class Totals:
    """What some training read, predicted and sent to other ranks."""

    tokens: int = 0
    skipgram_log_likelihood: float = 0
    skipgram_predictions: int = 0
    cbow_log_likelihood: float = 0
    cbow_predictions: int = 0
    bytes_sent: int = 0

    def __add__(self, other: Self) -> Self:
        return type(self)(*map(sum, zip(vars(self).values(), vars(other).values(), strict=True)))

    @property
    def skipgram_loss(self) -> float:
        return abs(self.skipgram_log_likelihood) / max(self.skipgram_predictions, 1)

    @property
    def cbow_loss(self) -> float:
        return abs(self.cbow_log_likelihood) / max(self.cbow_predictions, 1)

    def check_loss(self) -> None:
        if not self.skipgram_loss + self.cbow_loss < _RUNAWAY_LOSS:
            raise diverged()


Watch = Callable[[Totals], object]
"""Gets the totals of a call so far, several times a second, on the calling thread."""


@dataclass(frozen=True, kw_only=True, eq=False)
class EpochPlan:
    """One pass over a stream of token ids."""

    ids: EpochIds
    seed: tuple[int, ...]
    rates: Rates
    index: int = 0
    """The epochs that this trainer's phase has had before."""
    rank: int = 0
    """On a cluster, which share of the text ``ids`` are. Each share has draws of its own."""
    rounds: int = 1
    """The equal parts in which the epoch will be asked for."""


class Trainer(Protocol):
    """Takes one kind of step on one set of parameters.

    It may keep the matrices where it likes, so nothing else uses them outside ``on_host``.
    """

    @property
    def reward_baselines(self) -> list[Baseline]:
        """All the state, beside the matrices, that a checkpoint has to keep."""

    @reward_baselines.setter
    def reward_baselines(self, baselines: list[Baseline]) -> None: ...

    def begin_epoch(self, plan: EpochPlan) -> None:
        """The calls of ``train`` that follow are for this epoch."""

    def next_pause(self, start: float) -> float:
        """The next point after ``start`` at which stopping is cheap and changes no result."""

    def train(self, start: float, stop: float, watch: Watch) -> Totals:
        """Train from one point of the epoch to another. Each is 0, 1 or a pause."""

    def on_host(self) -> AbstractContextManager[object]:
        """Inside, the parameters hold all that has been learnt, and may be changed."""

    def shared_write_share(self) -> float:
        """The part of the writes that threads can contend for."""


class Backend(Protocol):
    @property
    def description(self) -> str:
        """One process's hardware, as the first line of a run names it."""

    def trainer(
        self,
        parameters: Parameters,
        step: Step,
        counts: Counts,
        noise_weights: NDArray[np.float64] | None = None,
    ) -> Trainer:
        """``counts`` set the subsampling, and the noise unless ``noise_weights`` are given."""


def diverged() -> DivergenceError:
    return DivergenceError("training diverged; use a lower learning rate (alpha), such as 0.025")
