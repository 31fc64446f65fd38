"""Tokenises blocks on several threads, and numbers their words as one thread would have.

Blocks are dealt in turn to lanes. A lane is a thread with a table of its own, so nothing is
locked. With each block it reports the words that were new to it, and those go, in the text's
order, into one more table. A word's first use in the text is also its first in some lane, so that
table is in first-seen order however many lanes there are.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import cycle

import numpy as np
from numpy.typing import NDArray

from ct2vec._core.text import MAX_WORD_BYTES, LongWord, NulByte, WordTable, count_sentences
from ct2vec._corpus.blocks import Block
from ct2vec._corpus.scratch import Scratch
from ct2vec._errors import InputError

# Beyond this, the one thread that reads and writes is the limit, and more tables only cost memory.
_MAX_LANES = 8
_BLOCKS_AHEAD_PER_LANE = 2


@dataclass(frozen=True)
class Tally:
    """What reading the text found. In every numbering here, 0 is the line end."""

    table: WordTable
    counts: NDArray[np.int64]
    line_count: int
    # For each lane, the number in `table` of each of its words.
    lane_words: list[NDArray[np.uint32]]
    # For each block in the scratch file, the lane whose numbers it is in, and how many it holds.
    stored: list[tuple[int, int]]
    scratch: Scratch

    def words(self, numbers: NDArray[np.int64]) -> list[str]:
        return self.table.words(numbers)

    def find(self, words: Sequence[str]) -> NDArray[np.uint32]:
        return self.table.find(words)

    def blocks(
        self, new_ids: NDArray[np.uint32]
    ) -> Iterator[tuple[NDArray[np.uint32], NDArray[np.uint32]]]:
        by_lane = [new_ids[words] for words in self.lane_words]
        start = 0
        for lane, count in self.stored:
            yield self.scratch.read(start, count), by_lane[lane]
            start += count


@dataclass(frozen=True)
class _Tokenized:
    ids: NDArray[np.uint32]
    line_breaks: int
    new_words: bytes


class _Lane:
    def __init__(self, index: int) -> None:
        self.index = index
        self.thread = ThreadPoolExecutor(1, "ct2vec-count")
        self.table = WordTable()
        self.merged_ids = [np.zeros(1, np.uint32)]

    def tokenize(self, block: Block) -> _Tokenized:
        known = len(self.table)
        ids, line_breaks = self.table.tokenize(block.text, block.source.nul_separates)
        new_words = self.table.spellings_from(known)
        try:
            new_words.decode()  # text is valid if its words are, so each is checked only once
        except UnicodeDecodeError:
            block.text.decode()  # raises again, with the place in the block
            raise
        return _Tokenized(ids, line_breaks, new_words)


def count_words(
    blocks: Iterable[Block], scratch: Scratch, threads: int, on_progress: Callable[[int], object]
) -> Tally:
    """Count the words of ``blocks``, and write their lanes' numbers for them to ``scratch``."""
    lanes = [_Lane(index) for index in range(max(1, min(threads, _MAX_LANES)))]
    merged = WordTable()
    written = []
    token_count = line_count = 0
    in_sentence = False
    try:
        for lane, done in _in_order(_submitted(blocks, lanes)):
            lane.merged_ids.append(merged.tokenize(done.new_words, True)[0].copy())
            if len(done.ids):
                scratch.append(done.ids)
                written.append((lane.index, len(done.ids)))
                token_count += int(np.count_nonzero(done.ids))
                line_count += count_sentences(done.ids, in_sentence)
                in_sentence = bool(done.ids[-1])
            on_progress(token_count)
    finally:
        for lane in lanes:
            lane.thread.shutdown(cancel_futures=True)

    counts = np.zeros(len(merged), np.int64)
    lane_words = []
    for lane in lanes:
        lane_words.append(np.concatenate(lane.merged_ids))
        counts[lane_words[-1]] += lane.table.counts()
        del lane.table, lane.merged_ids
    counts[0] = 0
    return Tally(merged, counts, line_count, lane_words, written, scratch)


_Job = tuple[Block, _Lane, Future[_Tokenized]]


def _submitted(blocks: Iterable[Block], lanes: list[_Lane]) -> Iterator[_Job]:
    """Each block's job, handed on once enough later ones are queued to keep the lanes busy."""
    jobs: deque[_Job] = deque()
    for block, lane in zip(blocks, cycle(lanes)):
        jobs.append((block, lane, lane.thread.submit(lane.tokenize, block)))
        if len(jobs) > _BLOCKS_AHEAD_PER_LANE * len(lanes):
            yield jobs.popleft()
    yield from jobs


def _in_order(jobs: Iterable[_Job]) -> Iterator[tuple[_Lane, _Tokenized]]:
    """Each job's result. Only here, in the text's order, is the line of a fault known."""
    source, line = None, 1
    for block, lane, future in jobs:
        if block.source is not source:
            source, line = block.source, 1
        try:
            done = future.result()
        except (NulByte, LongWord, UnicodeDecodeError) as fault:
            raise _explained(fault, block, line) from None
        line += done.line_breaks
        yield lane, done


def _explained(fault: Exception, block: Block, first_line: int) -> InputError:
    offset = fault.start if isinstance(fault, UnicodeDecodeError) else fault.args[0]
    before = block.text[:offset]
    line = first_line + before.count(b"\n") + before.count(b"\r") - before.count(b"\r\n")
    if isinstance(fault, LongWord):
        start = block.text[offset : offset + 30].decode(errors="ignore")
        cause = (
            f"the word that starts {start!r} is over the limit of {MAX_WORD_BYTES >> 20} MiB; "
            "split the text into words"
        )
    elif isinstance(fault, NulByte):
        cause = (
            "a NUL byte, so this is UTF-16, binary or compressed data; name its encoding with "
            "-encoding (such as utf-16), unpack it, or give it its extension (.gz, .bz2, .xz)"
        )
    else:
        cause = (
            f"not {block.source.encoding} text; name its encoding with -encoding "
            "(such as cp1252 or utf-16), or unpack it if it is compressed"
        )
    return InputError(f"{block.source.place(line)}: {cause}")
