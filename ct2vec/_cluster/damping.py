"""How much of the ranks' summed change to a row is kept.

Near its optimum a row's loss is a quadratic bowl. Along a direction of curvature c, steps whose
rates add up to t take the row a part 1 - exp(-c t) of its way there. When n ranks share those
steps, each goes 1 - exp(-c t / n) of the way from the same start, so their sum has to be scaled by

    (1 - exp(-c t)) / (n (1 - exp(-c t / n)))

to land where one machine would have. For a rarely used row the factor is near 1, so the ranks'
changes add up. For a busy row, which every rank has moved all the way, it is near 1 / n, so they
are averaged. The curvature is the second moment of the vectors that the row is multiplied with,
and those share a few strong directions. One factor for the whole row would overshoot along these
or fall short along the others, so each strong direction gets a factor of its own.

Ranks seldom share a rare row's steps evenly. So n counts them by their changes' squared lengths s,
as (sum of s)^2 / (sum of s^2), which is near 1 if one rank did nearly all the work.

Some rows also have a steep direction of their own, which shows in that the ranks' changes agree.
As in AdaSum, such agreement limits the step.

This module measures the bowl, and ``csrc/cluster/settle.c`` applies the rule.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ct2vec._core.cluster import MAX_DIRECTIONS
from ct2vec._model.parameters import Matrix

_SLOPE = 0.1  # the sigmoid's, at a typical dot product
_SAMPLE_ROWS = 256
_POWER_STEPS = 2
MAX_OVERSHOOT = 1.8  # from 2 up, an overshoot would grow with each merge


def sample_rows(weights: NDArray[np.float32]) -> NDArray[np.intp]:
    """Rows drawn in proportion to ``weights``, at even steps rather than at random."""
    totals = np.cumsum(weights, dtype=np.float64)
    steps = (np.arange(_SAMPLE_ROWS) + 0.5) / _SAMPLE_ROWS
    return np.asarray(np.searchsorted(totals, steps * totals[-1]), np.intp)


@dataclass(frozen=True, eq=False)
class Curvature:
    directions: Matrix
    """The strong ones, as orthonormal rows."""
    strengths: NDArray[np.float32]
    """One for each of them, and then the mean of all other directions."""

    @classmethod
    def of(cls, samples: Sequence[tuple[float, Matrix]], size: int, blend: float) -> Self:
        """From each partner's share and sample. Vectors are met in means of ``blend``."""
        scaled = []
        for share, rows in samples:
            if blend > 1:
                mean = rows.mean(axis=0)
                rows = mean + (rows - mean) * blend**-0.5
            scaled.append(rows * (_SLOPE * share / len(rows)) ** 0.5)
        vectors = np.concatenate(scaled)
        count = min(MAX_DIRECTIONS, size)
        basis = vectors.T @ np.random.default_rng(0).standard_normal(
            (len(vectors), count), np.float32
        )
        for _ in range(_POWER_STEPS):
            basis = np.linalg.qr(vectors.T @ (vectors @ basis))[0]
        projected = vectors @ basis
        strengths, turn = np.linalg.eigh(projected.T @ projected)
        rest = (np.vdot(vectors, vectors) - strengths.sum()) / max(size - count, 1)
        return cls(turn.T @ basis.T, np.append(strengths, rest).clip(0).astype(np.float32))
