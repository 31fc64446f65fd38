"""Sets of ordered pairs of rows. A pair is one integer, so that NumPy can sort and find them."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ct2vec._interruptible import interruptible

Pairs = NDArray[np.int64]
Rows = NDArray[np.int64]

NONE: Pairs = np.empty(0, np.int64)

_BITS = 32


def join(heads: ArrayLike, words: ArrayLike) -> Pairs:
    pairs: Pairs = np.asarray(heads, np.int64) << _BITS | np.asarray(words, np.int64)
    return pairs


def split(pairs: Pairs) -> tuple[Rows, Rows]:
    """The heads, and the words that they are paired with."""
    return pairs >> _BITS, pairs & (1 << _BITS) - 1


@interruptible
def union(parts: Iterable[Pairs]) -> Pairs:
    """Each pair once, sorted by head."""
    pairs: Pairs = np.sort(np.concatenate([NONE, *parts]))
    return pairs[np.flatnonzero(np.diff(pairs, prepend=-1))]


@interruptible
def both_ways(pairs: Pairs) -> Pairs:
    heads, words = split(pairs)
    return union([pairs, join(words, heads)])


def ascend(pairs: Pairs) -> NDArray[np.bool_]:
    """For each of ``pairs``, whether its head is the earlier row."""
    return np.less(*split(pairs))


@interruptible
def among(pairs: Pairs, sorted_pairs: Pairs) -> NDArray[np.bool_]:
    """For each of ``pairs``, whether ``sorted_pairs`` has it."""
    if not len(sorted_pairs):
        return np.zeros(pairs.shape, bool)
    nearest = sorted_pairs.take(np.searchsorted(sorted_pairs, pairs), mode="clip")
    return np.asarray(nearest == pairs)


def head_starts(sorted_pairs: Pairs, rows: int) -> NDArray[np.int64]:
    """Where the pairs of each of ``rows`` heads start, and the end."""
    return np.searchsorted(sorted_pairs, join(np.arange(rows + 1), 0)).astype(np.int64)


def rows_in(pairs: Pairs) -> Rows:
    """The rows that ``pairs`` mention, in order."""
    return union(split(pairs))


@interruptible
def renumbered(pairs: Pairs, sorted_rows: Rows) -> Pairs:
    """The pairs within ``sorted_rows``, with each row replaced by its place there."""
    sides = np.array(split(pairs))
    return join(*np.searchsorted(sorted_rows, sides[:, among(sides, sorted_rows).all(axis=0)]))
