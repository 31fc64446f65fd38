"""The processor as a back end: threads take chunks of the stream and train without locks."""

import os
from collections import deque
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from itertools import cycle

import numpy as np
from numpy.typing import NDArray

from ct2vec._backends.chunks import Chunks, cut
from ct2vec._backends.hot_rows import WRITES_PER_MERGE, share_models, shared_write_share
from ct2vec._backends.protocol import Baseline, EpochPlan, Totals, Watch
from ct2vec._backends.step import Step
from ct2vec._core import train as core
from ct2vec._errors import SettingsError
from ct2vec._model.parameters import Parameters
from ct2vec._model.tree import Counts

_WATCH_SECONDS = 0.1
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
    ) -> "ProcessorTrainer":
        if noise_weights is None:
            noise_weights = step.noise_weights(counts)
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
        self._in_order = processor.in_order
        keep = (step.keep_probabilities(counts) * np.iinfo(np.uint32).max).astype(np.uint32)
        noise = core.build_alias(noise_weights) if step.negative else None
        decays = step.decays(counts) if step.weight_decay else None
        self._plan = core.Plan(
            kernel_name(), parameters.size, step, keep, noise, decays, parameters.tree
        )
        targets = 1 + step.negative + core.PATH_PADDING * bool(step.tree_gain)
        self._products = step.mean_context * targets * parameters.size  # roughly, for a token
        models = share_models(
            parameters, step, counts, processor.threads, processor.writes_per_merge
        )
        if not processor.copies_words:
            uncopied = share_models(parameters, step, counts, 1)
            models = {key: replace(uncopied[key], nodes=models[key].nodes) for key in models}
        self.shared_write_share = partial(
            shared_write_share, parameters, step, counts, models[step.architectures[0]]
        )
        self.workers = [
            core.Worker(self._plan, models.get("skipgram"), models.get("cbow"))
            for _ in range(processor.threads)
        ]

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
        if self._in_order:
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
        ids, rates, chunks = self._epoch.ids, self._epoch.rates, self._chunks.between(start, stop)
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
                done.check_loss()
                totals[thread] += done

        if len(self.workers) == 1 and len(ids) * self._products < _FEWEST_PRODUCTS_FOR_A_THREAD:
            work(0)
            watch(totals[0])
            return totals[0]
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
