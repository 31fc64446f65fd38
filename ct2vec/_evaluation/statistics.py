"""Rank correlation, and intervals and tests that are paired across sets of vectors."""

from collections.abc import Callable
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from ct2vec._evaluation.results import Difference, Interval

Values = NDArray[np.float64]
# From a matrix with a sample of item numbers in each row, a score for each (vectors, sample).
Statistic = Callable[[NDArray[np.intp]], Values]

DEFAULT_RESAMPLES = 1000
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


def differences(
    names: list[str], values: Values, resampled: Values, partitions: Values | None = None
) -> tuple[Difference, ...]:
    """Each later score minus each earlier one. The arrays have a row for each name."""
    return tuple(
        Difference(
            first=names[i],
            second=names[j],
            value=float(values[j] - values[i]),
            interval=interval(resampled[j] - resampled[i]),
            p_value=None if partitions is None else _paired_t_test(partitions[i], partitions[j]),
        )
        for i, j in combinations(range(len(names)), 2)
    )


def _paired_t_test(first: Values, second: Values) -> float:
    from scipy.stats import ttest_rel

    gaps = second - first
    if np.allclose(gaps, gaps[0]):  # t has no spread to divide by
        return float(np.allclose(gaps, 0))
    return float(ttest_rel(first, second).pvalue)
