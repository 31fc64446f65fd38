"""The processor as a back end: threads take chunks of the stream and train without locks."""

import os
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from itertools import cycle

import numpy as np
from numpy.typing import NDArray

from ct2vec._backends.bags import BagTrainer
from ct2vec._backends.chunks import Chunks, cut
from ct2vec._backends.hot_rows import (
    WRITES_PER_MERGE,
    SharedModel,
    share_models,
    shared_write_share,
)
from ct2vec._backends.jobs import Crew, Job, run_here, run_on_threads
from ct2vec._backends.protocol import Baseline, EpochPlan, Totals, Watch
from ct2vec._backends.step import Step
from ct2vec._core import train as core
from ct2vec._errors import SettingsError
from ct2vec._model.parameters import Architecture, Parameters
from ct2vec._model.tree import Counts

# At each stop the threads wait for one another, which costs each about half a chunk.
_CHUNKS_BETWEEN_PAUSES = 64
_CHUNKS_IN_A_ROUND = 32
# So few products of numbers are over before anybody could watch or interrupt them, and starting a
# thread would take a good part of that time.
_FEWEST_PRODUCTS_FOR_A_THREAD = 10**8


def kernel_name() -> str:
    """The widest kernel that this processor runs, unless CT2VEC_KERNEL names another."""
    usable = core.kernel_names()
    name = os.environ.get("CT2VEC_KERNEL") or usable[0]
    if name not in usable:
        raise SettingsError(f"CT2VEC_KERNEL is {name!r}; this processor runs {', '.join(usable)}")
    return name


@dataclass(frozen=True)
class Processor:
    threads: int
    in_order: bool = False
    """Whether the chunks follow the text, as gensim's batches do. Otherwise they are shuffled."""
    copies_words: bool = True
    """Whether a thread copies the hot rows of words, as it always does those of the tree. That
    gains a little speed, but merging them slows the start of learning."""
    writes_per_merge: int = WRITES_PER_MERGE
    """The higher this is, the fewer rows are used often enough to be copied."""

    def __post_init__(self) -> None:
        kernel_name()

    @property
    def description(self) -> str:
        return f"{self.threads} thread{'s' * (self.threads > 1)}; kernel {kernel_name()}"

    def trainer(
        self,
        parameters: Parameters,
        step: Step,
        counts: Counts,
        noise_weights: NDArray[np.float64] | None = None,
    ) -> "ProcessorTrainer | BagTrainer":
        if noise_weights is None:
            noise_weights = step.noise_weights(counts)
        if step.bags:
            noise = core.build_alias(noise_weights) if step.negative else None
            plan = new_plan(parameters, step, counts, noise)
            return BagTrainer(plan, parameters, step, counts, self.threads, in_order=self.in_order)
        return ProcessorTrainer(self, parameters, step, counts, noise_weights)


class ProcessorTrainer:
    def __init__(
        self,
        processor: Processor,
        parameters: Parameters,
        step: Step,
        counts: Counts,
        noise_weights: NDArray[np.float64],
    ) -> None:
        self._processor = processor
        noise = core.build_alias(noise_weights) if step.negative else None
        self._crews: list[Crew] = []
        self._products = 0  # roughly, for a token
        for part in step.parts:
            plan = new_plan(parameters, part, counts, noise)
            models = _shared_models(processor, parameters, part, counts)
            crew = Crew(plan, [new_worker(plan, models) for _ in range(processor.threads)])
            if step.apart and processor.threads > 1:
                crew.lone_worker = new_worker(plan, share_models(parameters, part, counts, 1))
            if not self._crews:
                first = models[part.architectures[0]]
                self.shared_write_share = partial(
                    shared_write_share, parameters, part, counts, first
                )
            self._crews.append(crew)
            targets = 1 + part.negative + core.PATH_PADDING * bool(part.tree_gain)
            self._products += part.mean_context * targets * parameters.size
        self.workers = self._crews[0].workers

    @property
    def reward_baselines(self) -> list[Baseline]:
        return [worker.reward_baseline for worker in self.workers]

    @reward_baselines.setter
    def reward_baselines(self, baselines: list[Baseline]) -> None:
        for worker, baseline in zip(self.workers, cycle(baselines)):
            worker.reward_baseline = baseline

    def begin_epoch(self, plan: EpochPlan) -> None:
        wanted = plan.rounds * len(self.workers) * _CHUNKS_IN_A_ROUND if plan.rounds > 1 else 0
        self._epoch = plan
        self._chunks = Chunks.shuffled(cut(plan.ids, wanted), (*plan.seed, 1 + plan.rank))
        if self._processor.in_order:
            starts, stops = np.sort(self._chunks.starts), np.sort(self._chunks.stops)
            self._chunks = Chunks(
                starts, stops, self._chunks.seeds, (starts + stops) / 2 / len(plan.ids)
            )

    def next_pause(self, start: float) -> float:
        chunks = _CHUNKS_BETWEEN_PAUSES * len(self.workers)
        return min(start + chunks / max(len(self._chunks), 1), 1)

    def on_host(self) -> AbstractContextManager[object]:
        """The threads work on the parameters themselves, and merge their copies as they stop."""
        return nullcontext()

    def train(self, start: float, stop: float, watch: Watch) -> Totals:
        chunks, threads = self._chunks.between(start, stop), self._processor.threads
        jobs = [Job(crew, self._epoch, chunks) for crew in self._crews]
        if threads == 1 and len(self._epoch.ids) * self._products < _FEWEST_PRODUCTS_FOR_A_THREAD:
            return run_here(jobs, watch)
        return run_on_threads(jobs, threads, watch)


def new_plan(
    parameters: Parameters, step: Step, counts: Counts, noise: NDArray[np.uint32] | None
) -> core.Plan:
    keep = (step.keep_probabilities(counts) * np.iinfo(np.uint32).max).astype(np.uint32)
    decays = step.decays(counts) if step.weight_decay else None
    return core.Plan(kernel_name(), parameters.size, step, keep, noise, decays, parameters.tree)


def _shared_models(
    processor: Processor, parameters: Parameters, step: Step, counts: Counts
) -> dict[Architecture, SharedModel]:
    models = share_models(parameters, step, counts, processor.threads, processor.writes_per_merge)
    if processor.copies_words:
        return models
    uncopied = share_models(parameters, step, counts, 1)
    return {key: replace(uncopied[key], nodes=models[key].nodes) for key in models}


def new_worker(plan: core.Plan, models: dict[Architecture, SharedModel]) -> core.Worker:
    return core.Worker(plan, models.get("skipgram"), models.get("cbow"))
