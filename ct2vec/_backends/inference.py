"""Finds the vectors of new documents, by training a tag for each while all else is frozen."""

from collections import deque
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ct2vec._backends.hot_rows import share_models
from ct2vec._backends.processor import new_plan, new_worker
from ct2vec._backends.step import Step
from ct2vec._core import train as core
from ct2vec._model.parameters import Matrix, Parameters

_BLOCKS_AHEAD_PER_THREAD = 2


@dataclass(frozen=True, eq=False)
class Documents:
    """Document i is ``ids[starts[i]:starts[i + 1]]``: the first id after the words', then words."""

    ids: NDArray[np.uint32]
    starts: NDArray[np.int64]


class Inference:
    """It only reads the parameters, so any number of threads may call it at once."""

    def __init__(self, parameters: Parameters, step: Step, seed: int) -> None:
        step, counts = replace(step, is_inference=True), parameters.vocabulary.counts
        noise = core.build_alias(step.noise_weights(counts)) if step.negative else None
        self._plan = new_plan(parameters, step, counts, noise)
        self._models = share_models(parameters, step, counts, 1)
        self._size, self._seed = parameters.size, seed
        self._idle: deque[core.Worker] = deque()

    def vectors(self, documents: Documents, rates: NDArray[np.float32]) -> Matrix:
        """After a pass at each of the ``rates``. A document without words gets zeros."""
        try:
            worker = self._idle.pop()
        except IndexError:
            worker = new_worker(self._plan, self._models)
        rows = np.empty((len(documents.starts) - 1, self._size), np.float32)
        core.infer(worker, documents.ids, documents.starts, self._seed, rates, rows)
        self._idle.append(worker)
        return rows

    def vectors_of_blocks(
        self, blocks: Iterable[Documents], rates: NDArray[np.float32], threads: int
    ) -> Matrix:
        done = [np.empty((0, self._size), np.float32)]
        running: deque[Future[Matrix]] = deque()
        with ThreadPoolExecutor(threads, "ct2vec") as pool:
            for block in blocks:
                running.append(pool.submit(self.vectors, block, rates))
                if len(running) > _BLOCKS_AHEAD_PER_THREAD * threads:
                    done.append(running.popleft().result())
        return np.concatenate([*done, *(future.result() for future in running)])
