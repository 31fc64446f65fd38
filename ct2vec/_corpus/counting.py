"""Counts a corpus of words or of integers, and keeps it as numbers in a scratch file."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import chain
from typing import Any, TypeGuard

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
    is_from_spaces: bool
    is_from_words: bool

    @property
    def has_integers(self) -> bool:
        return isinstance(self.table, IntegerTable)

    def words(self, numbers: NDArray[np.int64]) -> list[Any]:
        return self.table.words(numbers)

    def find(self, words: Sequence[Any]) -> NDArray[np.uint32]:
        """Each word's number, or ABSENT."""
        return self.table.find(words)

    def blocks(
        self, new_ids: NDArray[np.uint32]
    ) -> Iterator[tuple[NDArray[np.uint32], NDArray[np.uint32]]]:
        """Each block in a numbering of its own, with ``new_ids`` rearranged for that numbering."""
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
    # Empty sentences come as blocks of no ids, so the first token decides the kind.
    blocks, head = iter(blocks), []
    for block in blocks:
        head.append(block)
        if not _is_empty(block):
            break
    numberer = _Integers() if head and isinstance(head[-1], IntegerBlock) else Lanes(threads)
    shape, stored, sentence_count = Shape(), [], 0
    with closing(numberer.numbered(_of_one_kind(head, blocks))) as numbered:
        for done in numbered:
            if len(done.ids):
                scratch.append(done.ids)
                stored.append((done.lane, len(done.ids)))
                shape.add(done.ids)
            sentence_count += done.sentence_count
            on_progress(shape.tokens)
    counts, lane_words = numberer.totals()
    counts[0] = 0
    spaced = any(not (each.source.nul_separates or each.source.edition) for each in head[-1:])
    is_raw = any(each.source.edition for each in head[-1:])
    return Tally(
        numberer.table, counts, shape, sentence_count, lane_words, stored, scratch, spaced, is_raw
    )


def _is_empty(block: Block | IntegerBlock) -> TypeGuard[IntegerBlock]:
    return isinstance(block, IntegerBlock) and not len(block.values)


def _of_one_kind(
    head: list[Block | IntegerBlock], rest: Iterator[Block | IntegerBlock]
) -> Iterator[Any]:
    """All the blocks, of the kind of the last in ``head``."""
    for block in chain(head, rest):
        if type(block) is type(first := head[-1]):
            yield block
        elif _is_empty(block):
            yield Block(block.source, b"\n" * len(block.ends))
        else:
            words, ids = (first, block) if isinstance(first, Block) else (block, first)
            raise InputError(
                f"{words.source.name} holds words, and {ids.source.name} holds integer ids; "
                "make them all strings or all integers"
            )
