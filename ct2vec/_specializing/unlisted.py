"""Moves the words that no lexicon lists, so that they stay comparable with those that moved."""

import numpy as np

from ct2vec._interruptible import interruptible
from ct2vec._lexicons.pairs import Rows
from ct2vec._model.parameters import Matrix
from ct2vec._row_blocks import row_blocks
from ct2vec._specializing.directions import BLOCK_ROWS, Directions
from ct2vec._specializing.neighbours import nearest_anchors

# Against the sum over the listed words, so that a short list gives a map close to no move at all.
_RIDGE = 10
_NEIGHBOURS = 15
# A neighbour's say grows e-fold with each tenth of cosine. Staying put has the say of one at 0.4.
_TEMPERATURE = 0.1
_COSINE_OF_STAYING = 0.4
# The search is the costliest part, so it has a bound. Later, and so rarer, words take only the map.
_MOST_SEARCHES = 25 * BLOCK_ROWS


def follow(before: Directions, after: Directions, listed: Rows) -> None:
    """Give the other rows of ``after`` the move that the ``listed`` rows suggest for them.

    A linear map, fitted to the moves, gives what they have in common. The nearest listed words add
    what is left of theirs.
    """
    anchors, moves = before[listed], after[listed]
    moves -= anchors
    linear = _fitted_map(anchors, moves)
    for part in row_blocks(listed, BLOCK_ROWS):
        moves[part] -= anchors[part] @ linear

    follows = before.in_use
    follows[listed] = False
    others = np.flatnonzero(follows)
    near, cosines = nearest_anchors(anchors, before, others[:_MOST_SEARCHES], _NEIGHBOURS)
    for part in row_blocks(others, BLOCK_ROWS):
        old = before[others[part]]
        new = old + old @ linear
        if part.start < _MOST_SEARCHES:
            says = np.exp((cosines[part] - _COSINE_OF_STAYING) / _TEMPERATURE)
            says /= 1 + says.sum(axis=1, keepdims=True)
            for rank in range(near.shape[1]):
                new += says[:, rank, None] * moves[near[part, rank]]
        after[others[part]] = new


@interruptible
def _fitted_map(anchors: Matrix, moves: Matrix) -> Matrix:
    ridge = _RIDGE * np.eye(anchors.shape[1])
    return np.linalg.solve(anchors.T @ anchors + ridge, anchors.T @ moves).astype(np.float32)
