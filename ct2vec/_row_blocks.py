"""Works through a matrix a few rows at a time, so that it is never copied whole."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

BLOCK_BYTES = 1 << 20  # small enough to stay in a core's cache between one pass and the next


def row_blocks(array: NDArray[Any], height: int | None = None) -> Iterator[slice]:
    """Slices that cover the rows in order, each of ``height`` rows or about ``BLOCK_BYTES``."""
    step = height or max(1, BLOCK_BYTES // max(1, array[:1].nbytes))
    return (slice(start, start + step) for start in range(0, len(array), step))


def non_finite_rows(vectors: NDArray[Any]) -> list[int]:
    """The numbers of the rows that hold nan or inf."""
    found: list[int] = []
    for rows in row_blocks(vectors):
        finite = np.isfinite(vectors[rows])
        if not finite.all():
            found += (rows.start + np.flatnonzero(~finite.all(axis=1))).tolist()
    return found
