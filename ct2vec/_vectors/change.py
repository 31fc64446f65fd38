"""Tells a word's change of meaning from the noise between two trainings.

The rarer a word, the more its two vectors differ by chance, so each word is held against words of
like frequency. Most of that chance lies in directions in which words hardly differ from each other,
so a move is measured by what it does to the word's cosines with the common words.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ct2vec._vectors import search
from ct2vec._vectors.search import Floats, Rows

# Between random halves of English and German texts, at most four of 5,000 words score more.
CHANCE_SCORE = 3.5

_PEERS = 201
# Where most words have not moved at all, as in a continued model, these keep a trifle from scoring.
_LEAST_MOVE, _LEAST_SPREAD = 0.005, 0.2
_DEVIATION_PER_MEDIAN = 1.4826  # of a normal distribution


@dataclass(frozen=True)
class WordChange:
    """How a word differs between two sets of vectors.

    Attributes:
        word: The key.
        cosine: That of its two vectors, after the rotation.
        score: How far it moved, in standard deviations above words of like frequency.
        source_count: How often the source's text has it, or None if the vectors have no counts.
        target_count: The same for the target.
        source_rank: Its place in the source, from 1 for the commonest. Without counts, its row's.
        target_rank: The same for the target.

    Example:
        >>> change = ct2vec.align_vectors(old, new).changes(min_score=None)[0]
        >>> change.word, change.source_count, change.target_count
    """

    word: Any
    cosine: float
    score: float
    source_count: int | None
    target_count: int | None
    source_rank: int
    target_rank: int


def moves(common: tuple[Floats, Floats], blocks: Iterable[tuple[Floats, Floats]]) -> Floats:
    """How far each word moved, squared. Each pair holds words' unit vectors, before and after."""
    means = [each.mean(axis=0) for each in common]

    def centred(pair: tuple[Floats, Floats]) -> list[Floats]:
        return [search.unit(each - mean) for each, mean in zip(pair, means, strict=True)]

    landmarks = np.add(*centred(common))
    spread = landmarks.T @ landmarks
    # So scaled, the move from one common word to another is about 2, as between unit vectors.
    spread *= np.trace(spread) / (np.square(spread).sum() or 1)
    steps = (np.subtract(*centred(pair)) for pair in blocks)
    return np.concatenate([np.einsum("ij,ij->i", step @ spread, step) for step in steps])


def scores(moves: Floats, ranks: Rows) -> NDArray[np.float64]:
    """Each move against its peers', on a logarithmic scale. A word has a rank in either space.

    Noise follows the sum of the counts' reciprocals, and so by Zipf's law the sum of the ranks.
    """
    order = np.argsort(ranks.sum(axis=1), kind="stable")
    logs = np.log(moves[order].astype(np.float64) + _LEAST_MOVE)
    excess = logs - _running_median(logs, _PEERS)
    spread = _DEVIATION_PER_MEDIAN * _running_median(np.abs(excess), 2 * _PEERS + 1)
    found = np.empty(len(order))
    found[order] = excess / np.maximum(spread, _LEAST_SPREAD)
    return found


def _running_median(values: NDArray[np.float64], width: int) -> NDArray[np.float64]:
    from scipy.ndimage import median_filter

    if len(values) <= width:
        return np.full(len(values), np.median(values))
    return np.asarray(median_filter(values, width, mode="mirror"))
