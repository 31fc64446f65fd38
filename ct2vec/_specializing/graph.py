"""The two moves that need no training step: towards neighbours, and away from antonyms."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ct2vec._interruptible import interruptible
from ct2vec._lexicons import pairs
from ct2vec._lexicons.pairs import Pairs, Rows
from ct2vec._model.parameters import Matrix
from ct2vec._row_blocks import row_blocks
from ct2vec._specializing.directions import BLOCK_ROWS, Directions
from ct2vec._vectors.search import lengths

# However many antonyms a word has, they turn it by no more than about 35 degrees.
_LONGEST_PUSH = 0.6


def retrofit(vectors: Directions, links: Pairs, rounds: int) -> None:
    """Faruqui et al.: each word goes halfway between its old place and its neighbours' mean.

    All words move at once, not in turn. The fixed point is the same, and the order plays no part.
    """
    # In a one-way list some words have no neighbours. As its own, such a word stays in place.
    rows = pairs.rows_in(links)
    lone = rows[~pairs.among(rows, pairs.split(links)[0])]
    rows, heads, others = _numbered(pairs.union([links, pairs.join(lone, lone)]))
    mean_of_neighbours = _sparse(1 / np.bincount(heads)[heads], heads, others)
    old = new = vectors[rows]
    for _ in range(rounds):
        new = _halfway(old, mean_of_neighbours, new)
    vectors[rows] = new


@interruptible
def _halfway(old: Matrix, mean_of_neighbours: Any, last: Matrix) -> Matrix:
    new: Matrix = mean_of_neighbours @ last
    new += old
    new /= 2
    return new


@interruptible
def push_apart(vectors: Directions, opposites: Pairs, strength: float) -> None:
    """Take from each word some of what it shares with its antonyms.

    As in counter-fitting, a pair that is at a right angle or more is left alone.
    """
    rows, heads, others = _numbered(opposites)
    old = vectors[rows]
    cosines = np.empty(len(heads), np.float32)
    for part in row_blocks(heads, BLOCK_ROWS):
        cosines[part] = np.einsum("ij,ij->i", old[heads[part]], old[others[part]])
    weights = strength * np.maximum(cosines, 0) / np.sqrt(np.bincount(heads))[heads]
    push: Matrix = _sparse(weights, heads, others) @ old
    push /= np.maximum(lengths(push) / _LONGEST_PUSH, 1)[:, None]
    vectors[rows] = old - push


@interruptible
def _numbered(links: Pairs) -> tuple[Rows, Rows, Rows]:
    """The rows that ``links`` mention, and each link's two places among them."""
    rows = pairs.rows_in(links)
    heads, others = np.searchsorted(rows, pairs.split(links))
    return rows, heads, others


@interruptible
def _sparse(weights: NDArray[Any], heads: Rows, others: Rows) -> Any:
    from scipy.sparse import csr_array

    return csr_array((weights.astype(np.float32), (heads, others)), shape=(heads.max() + 1,) * 2)
