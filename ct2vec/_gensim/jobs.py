"""Runs a subclass's ``_do_train_job``, with which fastnode2vec and others make their sentences.

In gensim that method trains on a batch, and a subclass overrides it to change the batch first.
Here it only hands the batch back, and all the batches together are the text.
"""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from ct2vec._gensim.texts import TokenLists

Batch = list[Any]

_BATCHES_AHEAD_PER_THREAD = 2


@dataclass(frozen=True)
class Jobs:
    """The sentences that ``job`` hands on. It runs on several threads, as in gensim."""

    sentences: TokenLists
    job: Callable[[Batch], Batch]
    batch_words: int
    threads: int

    def __iter__(self) -> Iterator[Any]:
        with ThreadPoolExecutor(self.threads, "ct2vec-job") as pool:
            running: deque[Future[Batch]] = deque()
            for batch in self._batches():
                running.append(pool.submit(self.job, batch))
                if len(running) > _BATCHES_AHEAD_PER_THREAD * self.threads:
                    yield from running.popleft().result()
            for future in running:
                yield from future.result()

    def _batches(self) -> Iterator[Batch]:
        batch: Batch = []
        words = 0
        sentence: Any
        for sentence in self.sentences:
            if batch and words + len(sentence) > self.batch_words:
                yield batch
                batch, words = [], 0
            batch.append(sentence)
            words += len(sentence)
        if batch:
            yield batch
