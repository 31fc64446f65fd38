"""Scores the items that might join a basket.

Training makes the product of one item's input vector and another's output vector the logarithm of
how much likelier than chance the two meet. Added to the second's log count, that gives its chance
beside the first. A basket serves several needs, so each of its items casts one vote, which it
shares out by those chances. What the items have in common then tilts the sum.

The constants were chosen on the last tenth of the training baskets of ``bench/items.py``.
"""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ct2vec._vectors import search
from ct2vec._vectors.search import Flags, Floats, Rows

# Weight decay has shrunk the products, and this makes up for it.
_SHARPNESS = 1.4
_TILT = 0.25
# Without output vectors, a cosine stands in for the product.
_COSINE_SHARPNESS, _COSINE_POPULARITY = 12, 0.75
_SCORES_AT_ONCE = 1 << 22


class Scorer:
    """``excess`` is how much more often each item was trained as a neighbour than as noise."""

    def __init__(
        self, inputs: Floats, outputs: Floats | None, counts: NDArray[Any], excess: Floats
    ) -> None:
        counts = np.maximum(counts, 1)
        self._log_counts = np.log(counts).astype(np.float32)
        shares = (counts / counts.sum(dtype=np.float64)).astype(np.float32)
        # In each pair, the basket's rows of the first matrix meet all rows of the second.
        if outputs is None:
            units = search.unit(inputs - inputs.mean(axis=0))
            self._pairs, self._sharpness = [(units, units)], float(_COSINE_SHARPNESS)
            self._prior, self._tilt = _COSINE_POPULARITY * self._log_counts, 0.0
        else:
            # Either way round estimates the same thing, and only one holds the candidate's excess.
            self._pairs, self._sharpness = [(inputs, outputs), (outputs, inputs)], _SHARPNESS / 2
            bias = self._sharpness * np.log(excess).astype(np.float32)
            self._prior, self._tilt = self._log_counts - bias, _TILT / 2
        self._usual = [shares @ asking for asking, _ in self._pairs]

    def best(
        self, baskets: Sequence[Sequence[int]], count: int, allowed: Flags
    ) -> Iterator[tuple[Rows, Floats]]:
        """For each basket of distinct rows, the best allowed rows outside it, and their chances."""
        height = _SCORES_AT_ONCE // len(allowed) + 1
        for start in range(0, len(baskets), height):
            block = baskets[start : start + height]
            for basket, logs in zip(block, self._log_scores(block, height), strict=True):
                logs[list(basket)] = -np.inf
                rows = np.flatnonzero(allowed & (logs > -np.inf))
                rows = rows[search.highest(logs[rows], count)]
                yield rows, _softmax(logs)[rows] if len(rows) else logs[rows]

    def _log_scores(self, baskets: Sequence[Sequence[int]], height: int) -> Floats:
        from scipy.sparse import csc_array

        sizes = np.array(list(map(len, baskets)))
        voters, columns = np.unique(np.fromiter(chain(*baskets), np.intp), return_inverse=True)
        owners = np.repeat(np.arange(len(baskets)), sizes)
        weights = (1 / sizes[owners]).astype(np.float32)
        means = csc_array((weights, (owners, columns)), (len(baskets), len(voters)))
        votes = np.full((len(baskets), len(self._prior)), np.finfo(np.float32).tiny)
        for start in range(0, len(voters), height):
            part = slice(start, start + height)
            votes += means[:, part] @ self._votes(voters[part])
        logs: Floats = np.log(votes, out=votes)
        if self._tilt and (sizes > 1).any():
            # The more items, the surer their mean.
            tilts = self._tilt * np.sqrt(np.maximum(sizes - 1, 0), dtype=np.float32)[:, None]
            for (asking, candidates), usual in zip(self._pairs, self._usual, strict=True):
                logs += (tilts * (means @ asking[voters] - usual)) @ candidates.T
        logs[sizes == 0] = self._log_counts
        return logs

    def _votes(self, voters: Rows) -> Floats:
        logs = np.tile(self._prior, (len(voters), 1))
        for asking, candidates in self._pairs:
            logs += (self._sharpness * asking[voters]) @ candidates.T
        logs[np.arange(len(voters)), voters] = -np.inf
        return _softmax(logs)


def _softmax(logs: Floats) -> Floats:
    """In place, along the last axis."""
    logs -= logs.max(axis=-1, keepdims=True)
    np.exp(logs, out=logs)
    logs /= logs.sum(axis=-1, keepdims=True)
    return logs
