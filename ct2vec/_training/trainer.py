"""The one training loop: threads take chunks of the stream and train on them without locks."""

import os
from collections import deque
from collections.abc import Callable
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ct2vec._core import train as core
from ct2vec._errors import DivergenceError, SettingsError
from ct2vec._model.parameters import Parameters
from ct2vec._training.chunks import Chunks
from ct2vec._training.hot_rows import share_models, shared_write_share
from ct2vec._training.step import Step

# The rates of skip-gram and CBOW at a point of the epoch, from 0 to 1.
Rates = Callable[[float], tuple[float, float]]

_WATCH_SECONDS = 0.1
# Per prediction. Guessing among a billion words costs 21, and 256 untrained negatives cost 178.
_RUNAWAY_LOSS = 1000


def kernel_name() -> str:
    """The widest kernel that this processor runs, unless CT2VEC_KERNEL names another."""
    usable = core.kernel_names()
    name = os.environ.get("CT2VEC_KERNEL") or usable[0]
    if name not in usable:
        raise SettingsError(f"CT2VEC_KERNEL is {name!r}; this processor runs {', '.join(usable)}")
    return name


@dataclass(frozen=True)
class Totals:
    """What some training read and predicted."""

    tokens: int = 0
    skipgram_log_likelihood: float = 0
    skipgram_predictions: int = 0
    cbow_log_likelihood: float = 0
    cbow_predictions: int = 0

    def __add__(self, other: Self) -> Self:
        return type(self)(*map(sum, zip(vars(self).values(), vars(other).values(), strict=True)))

    @property
    def skipgram_loss(self) -> float:
        return abs(self.skipgram_log_likelihood) / max(self.skipgram_predictions, 1)

    @property
    def cbow_loss(self) -> float:
        return abs(self.cbow_log_likelihood) / max(self.cbow_predictions, 1)


class Trainer:
    """Takes one kind of step on ``parameters``. ``counts`` set subsampling, and the noise unless
    ``noise_weights`` are given."""

    def __init__(
        self,
        parameters: Parameters,
        step: Step,
        counts: NDArray[np.int64],
        threads: int,
        noise_weights: NDArray[np.float64] | None = None,
    ) -> None:
        if noise_weights is None:
            noise_weights = step.noise_weights(counts)
        keep = (step.keep_probabilities(counts) * np.iinfo(np.uint32).max).astype(np.uint32)
        noise = core.build_alias(noise_weights) if step.negative else None
        decays = step.decays(counts) if step.weight_decay else None
        self._plan = core.Plan(
            kernel_name(), parameters.size, step, keep, noise, decays, parameters.tree
        )
        models = share_models(parameters, step, counts, threads)
        self.shared_writes = partial(
            shared_write_share, parameters, step, counts, models[step.architectures[0]]
        )
        self.workers = [
            core.Worker(self._plan, models.get("skipgram"), models.get("cbow"))
            for _ in range(threads)
        ]

    def train(
        self,
        ids: NDArray[np.uint32],
        chunks: Chunks,
        rates: Rates,
        watch: Callable[[Totals], object] = lambda _: None,
    ) -> Totals:
        """Train on ``chunks`` of ``ids``. The shared matrices then hold every change.

        ``watch`` gets the totals so far, several times a second, on the calling thread.
        """
        waiting = deque(range(len(chunks)))
        totals = [Totals()] * len(self.workers)

        def work(thread: int) -> None:
            worker = self.workers[thread]
            worker.merge()
            while True:
                try:
                    at = waiting.popleft()
                except IndexError:
                    return worker.merge()
                tokens = ids[chunks.starts[at] : chunks.stops[at]]
                done = Totals(*worker.train(tokens, chunks.seeds[at], *rates(chunks.progress[at])))
                if not done.skipgram_loss + done.cbow_loss < _RUNAWAY_LOSS:
                    raise diverged()
                totals[thread] += done

        with ThreadPoolExecutor(len(self.workers), "ct2vec") as pool:
            try:
                running = {pool.submit(work, thread) for thread in range(len(self.workers))}
                while running:
                    finished, running = wait(running, _WATCH_SECONDS, FIRST_EXCEPTION)
                    for thread in finished:
                        thread.result()
                    watch(sum(totals, Totals()))
            except BaseException:
                waiting.clear()
                self._plan.stop()
                raise
        return sum(totals, Totals())


def diverged() -> DivergenceError:
    return DivergenceError("training diverged; use a lower learning rate (alpha), such as 0.025")
