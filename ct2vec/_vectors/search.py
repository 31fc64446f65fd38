"""Exact search by cosine. It never holds a normalised copy of the matrix.

A vector without a direction (zero, or not finite) has cosine 0 with everything. Of rows with equal
scores, the earlier comes first.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Rows = NDArray[np.intp]
Flags = NDArray[np.bool_]

# A tile of scores is large enough for an efficient matrix product, and stays in the cache.
_TILE_QUERIES = 1024
_TILE_ROWS = 2048
_BELOW_ANY_COSINE = -2


def lengths(vectors: Floats) -> Floats:
    """The Euclidean length of each vector."""
    precision = np.promote_types(vectors.dtype, np.float32)
    norms: Floats = np.sqrt(np.einsum("...i,...i->...", vectors, vectors, dtype=precision))
    if (overflowed := np.isinf(norms)).any():
        # The square of 1e30 does not fit in a float32, and hypot never forms it.
        norms = np.array(norms)
        with np.errstate(over="ignore"):
            norms[overflowed] = np.hypot.reduce(vectors[overflowed], axis=-1, initial=0)
    return norms


def unit(vectors: Floats, norms: Floats | None = None) -> Floats:
    """A copy with each vector scaled to length 1. ``norms`` saves measuring them again."""
    return _divide(vectors, (lengths(vectors) if norms is None else norms)[..., None])


def cosines(matrix: Floats, norms: Floats, query: Floats) -> Floats:
    """The cosine of each row with the unit vector ``query``."""
    with np.errstate(invalid="ignore", over="ignore"):
        # A wider query would make NumPy copy the whole matrix.
        return _divide(matrix @ query.astype(norms.dtype, copy=False), norms)


def highest(scores: Floats, count: int) -> Rows:
    """The places of the ``count`` highest scores, best first."""
    count = min(count, len(scores))
    if count == 0:
        return np.empty(0, np.intp)
    places = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
    return places[np.argsort(-scores[places], kind="stable")[:count]]


def nearest(
    matrix: Floats, norms: Floats, queries: Floats, count: int, allowed: Flags | None = None
) -> tuple[Rows, Floats]:
    """For each unit vector in ``queries``, its ``count`` nearest rows and their cosines.

    One query at a time is limited by reading the matrix. Many at once share each read.
    ``allowed`` marks the rows that may be chosen, of which there are ``count`` or more.
    """
    count = min(count, len(matrix))
    rows = np.empty((len(queries), count), np.intp)
    scores = np.empty((len(queries), count), norms.dtype)
    for start in range(0, len(queries) if count else 0, _TILE_QUERIES):
        part = slice(start, start + _TILE_QUERIES)
        block = queries[part].astype(norms.dtype)
        rows[part], scores[part] = _scan(matrix, norms, block, count, allowed)
    return rows, scores


def _scan(
    matrix: Floats, norms: Floats, queries: Floats, count: int, allowed: Flags | None
) -> tuple[Rows, Floats]:
    # Only a score above a query's count-th best so far is kept. Few are, so nearly all of the
    # time goes to the matrix product rather than to sorting.
    step = max(_TILE_ROWS, count)
    kept: list[tuple[Rows, Rows, Floats]] = []
    unsorted = 0
    for start in range(0, len(matrix), step):
        part = slice(start, start + step)
        tile = queries @ unit(matrix[part], norms[part]).T
        if allowed is not None:
            tile[:, ~allowed[part]] = _BELOW_ANY_COSINE
        if start == 0:
            floor = np.nextafter(np.partition(tile, -count, axis=1)[:, [-count]], -np.inf)
        hits = np.flatnonzero(tile > floor)
        query, column = np.divmod(hits, tile.shape[1])
        kept.append((query, column + start, tile.ravel()[hits]))
        unsorted += len(hits)
        if unsorted >= len(queries) * count:
            kept, unsorted = [_best(kept, len(queries), count)], 0
            floor = kept[0][2].reshape(-1, count)[:, -1:]
    _, rows, scores = _best(kept, len(queries), count)
    return rows.reshape(-1, count), scores.reshape(-1, count)


def _best(
    kept: list[tuple[Rows, Rows, Floats]], queries: int, count: int
) -> tuple[Rows, Rows, Floats]:
    """Of (query, row, score) triples, the best ``count`` for each query, in order."""
    query, row, score = (np.concatenate(column) for column in zip(*kept, strict=True))
    order = np.lexsort((-score, query))
    firsts = np.searchsorted(query[order], np.arange(queries))
    chosen = order[(firsts[:, None] + np.arange(count)).ravel()]
    return query[chosen], row[chosen], score[chosen]


def _divide(values: Floats, norms: Floats) -> Floats:
    usable = np.isfinite(norms) & (norms > 0)
    with np.errstate(invalid="ignore", divide="ignore"):
        quotient = values / norms
    if not usable.all():
        np.copyto(quotient, 0, where=~usable)
    return quotient
