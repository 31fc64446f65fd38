"""Tokenises blocks on several threads, and numbers their words as one thread would have.

Blocks are dealt in turn to lanes. A lane is a thread with a table of its own, so nothing is
locked. With each block it reports the words that were new to it, and those go, in the text's
order, into one more table. A word's first use in the text is also its first in some lane, so that
table is in first-seen order however many lanes there are. The words of raw text are normalised on
the way, so several of a lane's may be one there.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import chain, cycle, islice

import numpy as np
from numpy.typing import NDArray

from ct2vec._core.text import MAX_WORD_BYTES, LongWord, NulByte, WordTable
from ct2vec._corpus.blocks import Block, Numbered
from ct2vec._corpus.lines import explained
from ct2vec._corpus.unicode_words import find_words, normalized

# Beyond this, the one thread that reads and writes is the limit, and more tables only cost memory.
_MAX_LANES = 8
_BLOCKS_AHEAD_PER_LANE = 2


@dataclass(frozen=True)
class _Tokenized:
    ids: NDArray[np.uint32]
    line_breaks: int
    new_words: bytes


class _Lane:
    def __init__(self) -> None:
        self.table = WordTable()
        self.merged_ids = [np.zeros(1, np.uint32)]

    def tokenize(self, block: Block) -> _Tokenized:
        known = len(self.table)
        if not (edition := block.source.edition):
            ids, line_breaks = self.table.tokenize(block.text, block.source.nul_separates)
        elif block.text[-1:].strip():  # no space came in time, so the block ends inside a word
            raise LongWord(0)
        else:
            ids, line_breaks = self.table.tokenize(find_words(block.text, edition), True)
        new_words = self.table.spellings_from(known)
        try:
            spellings = new_words.decode()  # text is valid if its words are, so they are checked
        except UnicodeDecodeError:
            block.text.decode()  # raises again, with the place in the block
            raise
        if edition:
            new_words = normalized(spellings, edition).encode()
            if len(new_words) > MAX_WORD_BYTES < max(map(len, new_words.split(b"\0"))):
                raise LongWord(0)
        return _Tokenized(ids, line_breaks, new_words)


_Job = tuple[Block, int, Callable[[], _Tokenized]]


class Lanes:
    """Numbers the words of a text. ``table`` has them all, in the order of first use."""

    def __init__(self, threads: int) -> None:
        self.table = WordTable()
        self._most = max(1, min(threads, _MAX_LANES))
        self._lanes: list[_Lane] = []

    def numbered(self, blocks: Iterator[Block]) -> Generator[Numbered, None, None]:
        """Each block in turn. Only here, in the text's order, is the line of a fault known."""
        source, line = None, 1
        with closing(self._jobs(blocks)) as jobs:
            for block, lane, result in jobs:
                if block.source is not source:
                    source, line = block.source, 1
                try:
                    done = result()
                except (NulByte, LongWord, UnicodeDecodeError) as fault:
                    raise explained(fault, block, line) from None
                line += done.line_breaks
                merged_ids, _ = self.table.tokenize(done.new_words, True)
                self._lanes[lane].merged_ids.append(merged_ids.copy())
                given = block.sentence_count
                yield Numbered(lane, done.ids, done.line_breaks if given is None else given)

    def totals(self) -> tuple[NDArray[np.int64], list[NDArray[np.uint32]]]:
        """The counts, and for each lane the number in ``table`` of each of its words."""
        counts = np.zeros(len(self.table), np.int64)
        lane_words = []
        while self._lanes:
            lane = self._lanes.pop(0)
            lane_words.append(np.concatenate(lane.merged_ids))
            np.add.at(counts, lane_words[-1], lane.table.counts())
        return counts, lane_words

    def _jobs(self, blocks: Iterator[Block]) -> Generator[_Job, None, None]:
        """Each block's job, handed on once enough later ones are queued to keep the lanes busy."""
        first = list(islice(blocks, 2))
        if len(first) == 1:  # which takes less time than starting a thread, if it is small
            self._lanes = [_Lane()]
            yield first[0], 0, partial(self._lanes[0].tokenize, first[0])
            return
        self._lanes = [_Lane() for _ in range(self._most)]
        threads = [ThreadPoolExecutor(1, "ct2vec-count") for _ in self._lanes]
        jobs: deque[_Job] = deque()
        try:
            for block, lane in zip(chain(first, blocks), cycle(range(self._most))):
                future = threads[lane].submit(self._lanes[lane].tokenize, block)
                jobs.append((block, lane, future.result))
                if len(jobs) > _BLOCKS_AHEAD_PER_LANE * self._most:
                    yield jobs.popleft()
            yield from jobs
        finally:
            for thread in threads:
                thread.shutdown(cancel_futures=True)
