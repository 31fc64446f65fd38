"""Finds the listed words nearest to the others, at a cost that follows the number of words.

Comparing every word with every listed one costs the product of their numbers. So a large job sorts
the listed words into cells by k-means, and the words around one cell search only the cells that
suit them best.
"""

import numpy as np

from ct2vec._lexicons.pairs import Rows
from ct2vec._model.parameters import Matrix
from ct2vec._row_blocks import row_blocks
from ct2vec._specializing.directions import BLOCK_ROWS, Directions, unit
from ct2vec._vectors import search

_CANDIDATES = 8192
_MOST_EXACT_COMPARISONS = 1 << 27
_CELL_WORDS = 128
_MOST_CELLS = 2048
_SAMPLE_FOR_EACH_CELL = 32
_ROUNDS = 3
_VOTES = 16


def nearest_anchors(
    anchors: Matrix, vectors: Directions, rows: Rows, count: int
) -> tuple[Rows, Matrix]:
    """For each of ``rows``, the places of about the nearest unit ``anchors``, and the cosines."""
    count = min(count, len(anchors))
    near = np.empty((len(rows), count), np.int64)
    cosines = np.empty((len(rows), count), np.float32)

    def look(places: Rows, among: Matrix) -> None:
        norms = search.lengths(among)
        for part in row_blocks(places, BLOCK_ROWS):
            at = places[part]
            near[at], cosines[at] = search.nearest(among, norms, vectors[rows[at]], count)

    if len(anchors) <= _CANDIDATES or len(anchors) * len(rows) <= _MOST_EXACT_COMPARISONS:
        look(np.arange(len(rows)), anchors)
        return near, cosines

    centres = _centres(anchors)
    members = _by_cell(_best_cells(centres, anchors, 1)[:, 0], len(centres))
    sizes = np.array(list(map(len, members)))
    parts = row_blocks(rows, BLOCK_ROWS)
    choices = np.vstack([_best_cells(centres, vectors[rows[part]], _VOTES) for part in parts])
    for places in _by_cell(choices[:, 0], len(centres)):
        if len(places):
            weights = np.tile(1 / np.arange(1, choices.shape[1] + 1), len(places))
            votes = np.bincount(choices[places].ravel(), weights, len(centres))
            order = np.argsort(-votes / np.maximum(sizes, 1), kind="stable")
            enough = np.searchsorted(np.cumsum(sizes[order]), _CANDIDATES) + 1
            candidates = np.concatenate([members[cell] for cell in order[:enough]])[:_CANDIDATES]
            look(places, anchors[candidates])
            near[places] = candidates[near[places]]
    return near, cosines


def _centres(anchors: Matrix) -> Matrix:
    """Spherical k-means on an even sample, so that no seed plays a part."""
    cells = min(len(anchors) // _CELL_WORDS, _MOST_CELLS)
    sample = anchors[:: len(anchors) // (cells * _SAMPLE_FOR_EACH_CELL)]
    centres = sample[::_SAMPLE_FOR_EACH_CELL][:cells].copy()
    for _ in range(_ROUNDS):
        groups = _by_cell(_best_cells(centres, sample, 1)[:, 0], cells)
        centres = unit(np.array([sample[group].sum(axis=0) for group in groups]))
    return centres


def _best_cells(centres: Matrix, directions: Matrix, count: int) -> Rows:
    return search.nearest(centres, search.lengths(centres), directions, count)[0].astype(np.int64)


def _by_cell(cell_of: Rows, cells: int) -> list[Rows]:
    """The places in ``cell_of`` that hold each cell's number."""
    order = np.argsort(cell_of, kind="stable")
    return np.split(order, np.searchsorted(cell_of[order], np.arange(1, cells)))
