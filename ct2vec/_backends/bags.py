"""The processor's trainer for a step with bags. Its threads take chunks of shuffled examples."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import cast

import numpy as np
from numpy.typing import NDArray

from ct2vec._backends.chunks import Chunks
from ct2vec._backends.hot_rows import share_bag_model
from ct2vec._backends.jobs import Crew, Job, run_here, run_on_threads
from ct2vec._backends.protocol import Baseline, EpochPlan, Totals, Watch
from ct2vec._backends.step import Step
from ct2vec._core import train as core
from ct2vec._model.parameters import Parameters
from ct2vec._model.tree import Counts

# A chunk has one rate, and taking the next needs the GIL. Its length is that of its examples.
_WANTED_CHUNKS = 64
_SHORTEST, _LONGEST = 1 << 10, 1 << 18
_CHUNKS_BETWEEN_PAUSES = 32
_FEWEST_PRODUCTS_FOR_A_THREAD = 10**8


class BagTrainer:
    """With ``in_order``, the examples are not shuffled."""

    def __init__(
        self,
        plan: core.Plan,
        parameters: Parameters,
        step: Step,
        counts: Counts,
        threads: int,
        *,
        in_order: bool,
    ) -> None:
        self.reward_baselines: list[Baseline] = [(0, 0)]
        self._plan, self._parameters, self._step, self._counts = plan, parameters, step, counts
        self._threads, self._in_order = threads, in_order
        self._ids: NDArray[np.uint32] | None = None
        self.workers: list[core.Worker] = []

    def begin_epoch(self, plan: EpochPlan) -> None:
        if plan.ids is not self._ids:
            self._use(cast(NDArray[np.uint32], plan.ids))  # examples are stored, and never drawn
        random = np.random.default_rng(plan.seed)
        order = np.arange(len(self._lengths), dtype=np.uint32)
        if not self._in_order:
            random.shuffle(order)
        ends = np.concatenate([[0], np.cumsum(self._lengths[order])])
        length = min(max(len(plan.ids) // _WANTED_CHUNKS, _SHORTEST), _LONGEST)
        bounds = np.union1d(np.searchsorted(ends, np.arange(0, ends[-1], length)), len(order))
        starts, stops = bounds[:-1], bounds[1:]
        seeds = random.integers(2**64, size=len(starts), dtype=np.uint64)
        self._chunks = Chunks(starts, stops, seeds, (ends[starts] + ends[stops]) / 2 / ends[-1])
        self._epoch = replace(plan, ids=order)  # since a worker takes the numbers of examples

    def next_pause(self, start: float) -> float:
        return min(start + _CHUNKS_BETWEEN_PAUSES * self._threads / max(len(self._chunks), 1), 1)

    def train(self, start: float, stop: float, watch: Watch) -> Totals:
        jobs = [Job(Crew(self._plan, self.workers), self._epoch, self._chunks.between(start, stop))]
        if self._threads == 1 and self._products < _FEWEST_PRODUCTS_FOR_A_THREAD:
            return run_here(jobs, watch)
        return run_on_threads(jobs, self._threads, watch)

    def on_host(self) -> AbstractContextManager[object]:
        return nullcontext()

    def shared_write_share(self) -> float:
        """Which rows the threads copy is not known before the examples are."""
        return 1

    def _use(self, ids: NDArray[np.uint32]) -> None:
        parameters, step, counts = self._parameters, self._step, self._counts
        examples = core.Examples(ids, parameters.feature_count, len(counts))
        model = share_bag_model(parameters, step, counts, examples, self._threads)
        self.workers = [core.Worker(self._plan, None, model) for _ in range(self._threads)]
        for worker in self.workers:
            worker.use_examples(examples)
        self._ids, self._lengths = ids, np.diff(examples.starts)
        scored = step.negative + core.PATH_PADDING * bool(step.tree_gain) or len(counts)
        self._products = (len(ids) + len(examples) * scored) * parameters.size
