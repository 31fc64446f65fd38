from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float32]
Indices: TypeAlias = NDArray[np.intp]

MAX_DIRECTIONS: int

def mark_changed(rows: Floats, prefixes: Floats, asked: Indices, marks: NDArray[np.int32]) -> None:
    """Give each asked row a 1 if its first values differ from those in ``prefixes``."""

def pack(rows: Floats, grid: Indices, block: Floats, at: int) -> None:
    """Copy row ``grid[rank, column]``, unless that is -1, to ``block[rank, at + column]``."""

def unpack(rows: Floats, prefixes: Floats, grid: Indices, block: Floats, at: int) -> None:
    """The reverse of ``pack``. It renews the rows' prefixes too."""

def settle(
    copies: Floats,
    merged: Floats,
    at: int,
    *,
    bases: Floats,
    kept: Indices,
    rate_sums: Floats,
    directions: Floats,
    strengths: Floats,
    max_overshoot: float,
    axis: Floats | None,
) -> float:
    """Merge ``copies[:, at + i]`` into ``bases[kept[i]]`` and ``merged[at + i]``.

    Return the squared length that damping took from the rows along ``axis``.
    """
