"""Counts a corpus of words or of integers, and keeps it as numbers in a scratch file."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ct2vec._core.text import IntegerTable, Shape, WordTable
from ct2vec._corpus.blocks import Block, IntegerBlock, Numbered
from ct2vec._corpus.lanes import Lanes
from ct2vec._corpus.scratch import Scratch
from ct2vec._errors import InputError


@dataclass(frozen=True)
class Tally:
    """What reading the text found. In every numbering here, 0 is the line end."""

    table: WordTable
    counts: NDArray[np.int64]
    shape: Shape
    source_sentences: int
    # For each lane, the number in `table` of each of its words.
    lane_words: list[NDArray[np.uint32]]
    # For each block in the scratch file, the lane whose numbers it is in, and how many it holds.
    stored: list[tuple[int, int]]
    scratch: Scratch

    @property
    def has_integers(self) -> bool:
        return isinstance(self.table, IntegerTable)

    def words(self, numbers: NDArray[np.int64]) -> list[Any]:
        return self.table.words(numbers)

    def find(self, words: Sequence[Any]) -> NDArray[np.uint32]:
        return self.table.find(words)

    def blocks(
        self, new_ids: NDArray[np.uint32]
    ) -> Iterator[tuple[NDArray[np.uint32], NDArray[np.uint32]]]:
        by_lane = [new_ids[words] for words in self.lane_words]
        start = 0
        for lane, count in self.stored:
            yield self.scratch.read(start, count), by_lane[lane]
            start += count


class _Integers:
    """``Lanes`` for ids. They need no tokenising, so the thread that reads numbers them too."""

    def __init__(self) -> None:
        self.table = IntegerTable()

    def numbered(self, blocks: Iterator[IntegerBlock]) -> Generator[Numbered, None, None]:
        for block in blocks:
            try:
                ids = self.table.number(block.values, block.ends)
            except OverflowError as error:
                low, high = error.args
                raise InputError(
                    f"{block.source.name}: no 64-bit type holds ids from {low} to {high}; "
                    "use them as strings"
                ) from None
            yield Numbered(0, ids, len(block.ends))

    def totals(self) -> tuple[NDArray[np.int64], list[NDArray[np.uint32]]]:
        return self.table.counts(), [np.arange(len(self.table), dtype=np.uint32)]


def count_words(
    blocks: Iterable[Block | IntegerBlock],
    scratch: Scratch,
    threads: int,
    on_progress: Callable[[int], object],
) -> Tally:
    """Count the words of ``blocks``, and write their lanes' numbers for them to ``scratch``."""
    blocks, sentence_count = iter(blocks), 0
    # Empty sentences are of no kind, so the first token decides.
    while isinstance(first := next(blocks, None), Block) and not first.text:
        sentence_count += first.sentence_count or 0
    numberer = _Integers() if isinstance(first, IntegerBlock) else Lanes(threads)
    shape, stored = Shape(), []
    with closing(numberer.numbered(_of_one_kind(first, blocks))) as numbered:
        for done in numbered:
            if len(done.ids):
                scratch.append(done.ids)
                stored.append((done.lane, len(done.ids)))
                shape.add(done.ids)
            sentence_count += done.sentence_count
            on_progress(shape.tokens)
    counts, lane_words = numberer.totals()
    counts[0] = 0
    return Tally(numberer.table, counts, shape, sentence_count, lane_words, stored, scratch)


def _of_one_kind(
    first: Block | IntegerBlock | None, rest: Iterator[Block | IntegerBlock]
) -> Iterator[Any]:
    if first is None:
        return
    for block in chain([first], rest):
        if type(block) is type(first):
            yield block
        elif isinstance(block, Block) and not block.text:
            ends = np.zeros(block.sentence_count or 0, np.int64)
            yield IntegerBlock(block.source, ends[:0], ends)
        else:
            words, ids = (first, block) if isinstance(first, Block) else (block, first)
            raise InputError(
                f"{words.source.name} holds words, and {ids.source.name} holds integer ids; "
                "make them all strings or all integers"
            )
