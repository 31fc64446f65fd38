"""Rank correlation, and bootstrap intervals that are paired across sets of vectors."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ct2vec._evaluation.results import Interval

Values = NDArray[np.float64]
# From a matrix with a sample of item numbers in each row, a score for each (vectors, sample).
Statistic = Callable[[NDArray[np.intp]], Values]

_DRAWS_AT_ONCE = 500_000


def spearman(gold: Values, answers: Values) -> Values:
    """Rank correlation along the last axis. NaN where either side is constant."""
    from scipy.stats import rankdata

    middle = (gold.shape[-1] + 1) / 2
    x, y = rankdata(gold, axis=-1) - middle, rankdata(answers, axis=-1) - middle
    with np.errstate(invalid="ignore"):
        correlation: Values = (x * y).sum(-1) / np.sqrt((x * x).sum(-1) * (y * y).sum(-1))
    return correlation


def resample(statistic: Statistic, items: int, resamples: int) -> Values:
    """``statistic`` on samples drawn with replacement: the same ones on every call."""
    generator = np.random.default_rng(0)
    step = max(1, _DRAWS_AT_ONCE // items)
    sizes = [min(step, resamples - done) for done in range(0, resamples, step)] or [0]
    samples = (generator.integers(items, size=(size, items), dtype=np.intp) for size in sizes)
    return np.hstack([statistic(sample) for sample in samples])


def interval(resampled: Values) -> Interval | None:
    """The middle 95% of the resampled scores."""
    defined = resampled[~np.isnan(resampled)]
    if not len(defined):
        return None
    low, high = np.percentile(defined, [2.5, 97.5])
    return float(low), float(high)
