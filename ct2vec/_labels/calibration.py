"""Weighs a classifier's parts so that its probabilities are right on texts that it has not seen."""

import numpy as np
from numpy.typing import NDArray

from ct2vec._classifying.parameters import Link

Floats = NDArray[np.float64]

_MOST_STEPS, _TOLERANCE = 30, 1e-3
_KNEE = -2.0


def fitted_link(log_odds: Floats, truths: NDArray[np.bool_], bias: float) -> tuple[float, Link]:
    """A factor on the scores, and the link after it. ``log_odds`` are the scores plus ``bias``."""
    beyond = (log_odds - _KNEE).astype(np.float32)
    sides = np.stack([np.minimum(beyond, 0), np.maximum(beyond, 0), np.ones_like(beyond)])
    usual, spreads, least = np.array([[1, 1, _KNEE], [0.5, 0.5, 1], [0.1, 0.1, -np.inf]])
    found = fitted_factors(sides, truths, usual, spreads, least, is_softmax=False)
    lower, upper, knee = found.tolist()
    return lower, Link(lower * (bias - _KNEE) + knee, knee, upper / lower)


def fitted_factors(
    scores: NDArray[np.float32],
    truths: NDArray[np.bool_],
    usual: Floats,
    spreads: Floats,
    least: Floats,
    *,
    is_softmax: bool,
) -> Floats:
    """The likeliest factor on each part, by Newton's method, and none under its ``least``.

    ``scores`` has each part's for each text and label, and ``truths`` the right labels. At first a
    factor is believed to be about ``usual``, within its spread, which decides when texts are few.
    """
    stiffness, flat = spreads**-2, scores.reshape(len(scores), -1)
    right = flat[:, truths.ravel()].sum(axis=1, dtype=np.float64)

    def loss_at(factors: Floats) -> tuple[float, NDArray[np.float32]]:
        sums = (factors.astype(np.float32) @ flat).reshape(truths.shape)
        highest = sums.max(axis=1, keepdims=True) if is_softmax else np.maximum(sums, 0)
        odds = np.exp(np.maximum(sums - highest, -30))
        totals = odds.sum(axis=1, keepdims=True) if is_softmax else odds + np.exp(-highest)
        loss = (highest + np.log(totals)).sum(dtype=np.float64) - factors @ right
        return float(loss + stiffness @ (factors - usual) ** 2 / 2), odds / totals

    factors = usual
    loss, chances = loss_at(factors)
    for _ in range(_MOST_STEPS):
        weighted = scores * chances
        means = weighted.sum(axis=2).astype(np.float64)
        slope = means.sum(axis=1) - right + stiffness * (factors - usual)
        if not is_softmax:
            weighted *= 1 - chances
        curvature = weighted.reshape(flat.shape) @ flat.T + np.diag(stiffness)
        curvature -= is_softmax * means @ means.T
        is_free = (factors > least) | (slope < 0)
        step = np.zeros(len(factors))
        step[is_free] = np.linalg.lstsq(curvature[is_free][:, is_free], slope[is_free])[0]
        while step @ slope > _TOLERANCE:
            if (tried := loss_at(moved := np.maximum(factors - step, least)))[0] < loss:
                break
            step /= 2
        else:
            break
        factors, (loss, chances) = moved, tried
    return factors
