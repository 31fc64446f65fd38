"""How the processor's threads share the chunks of one call, and the models that train apart.

Threads on one model keep taking each other's cache lines, and threads on different models never do.
So each starts on one model, and turns to the other only when its own has no chunk left.
"""

import time
from collections import deque
from collections.abc import Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace

import numpy as np

from ct2vec._backends.chunks import Chunks
from ct2vec._backends.protocol import EpochPlan, Totals, Watch
from ct2vec._core import train as core

_WATCH_SECONDS = 0.1


@dataclass(eq=False)
class Crew:
    """The workers that take one step: one for each thread."""

    plan: core.Plan
    workers: list[core.Worker]
    lone_worker: core.Worker | None = None
    """Without copies of rows, for a thread that has the model to itself."""
    seconds: float = 1e-9
    """Those that its threads have spent so far, which tell its part of the cost."""


class Job:
    """A crew's work on some chunks."""

    def __init__(self, crew: Crew, epoch: EpochPlan, chunks: Chunks) -> None:
        self.crew, self._epoch, self._chunks = crew, epoch, chunks
        self._waiting = deque(range(len(chunks)))
        self._totals: dict[int, Totals] = {}

    @property
    def totals(self) -> Totals:
        return sum(list(self._totals.values()), Totals())

    def work(self, thread: int) -> None:
        """Take chunks until none is left."""
        crew, chunks, worker, start = self.crew, self._chunks, None, time.perf_counter()
        self._totals[thread] = Totals()
        while (at := self._next_chunk()) is not None:
            if crew.lone_worker and len(self._totals) == 1:
                worker = crew.lone_worker
            elif worker is not crew.workers[thread]:
                worker = crew.workers[thread]
                worker.merge()
            ids = self._epoch.ids[chunks.starts[at] : chunks.stops[at]]
            rates = self._epoch.rates(chunks.progress[at])
            done = Totals(*worker.train(ids, chunks.seeds[at], *rates))
            done.check_loss()
            self._totals[thread] += done
        if worker:
            worker.merge()
        crew.seconds += time.perf_counter() - start

    def stop(self) -> None:
        self._waiting.clear()
        self.crew.plan.stop()

    def _next_chunk(self) -> int | None:
        try:
            return self._waiting.popleft()
        except IndexError:
            return None


def run_here(jobs: Sequence[Job], watch: Watch) -> Totals:
    for job in jobs:
        job.work(0)
    watch(totals := _totals(jobs))
    return totals


def run_on_threads(jobs: Sequence[Job], threads: int, watch: Watch) -> Totals:
    def work(thread: int, first: int) -> None:
        for job in (*jobs[first:], *jobs[:first]):
            job.work(thread)

    firsts = first_jobs([job.crew.seconds for job in jobs], threads)
    with ThreadPoolExecutor(threads, "ct2vec") as pool:
        try:
            running = {pool.submit(work, *each) for each in enumerate(firsts)}
            while running:
                finished, running = wait(running, _WATCH_SECONDS, FIRST_EXCEPTION)
                for thread in finished:
                    thread.result()
                watch(_totals(jobs))
        except BaseException:
            for job in jobs:
                job.stop()
            raise
    return _totals(jobs)


def first_jobs(costs: Sequence[float], threads: int) -> list[int]:
    """The job that each thread starts on. Each job has one, and the rest go by the ``costs``."""
    firsts = list(range(len(costs)))
    while len(firsts) < threads:
        firsts.append(int(np.argmax(np.divide(costs, np.bincount(firsts)))))
    return firsts[:threads]


def _totals(jobs: Sequence[Job]) -> Totals:
    """Every job reads the same tokens, which count once."""
    totals = sum((job.totals for job in jobs), Totals())
    return replace(totals, tokens=totals.tokens // len(jobs))
