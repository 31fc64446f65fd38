"""How often a word is trained, and how often it is drawn as noise."""

import numpy as np
from numpy.typing import NDArray


def keep_probabilities(counts: NDArray[np.int64], sample: float) -> NDArray[np.float64]:
    """word2vec's subsampling. As in gensim, a ``sample`` from 1 up is a count, not a share."""
    if sample <= 0:
        return np.ones(len(counts))
    ratio = sample * (counts.sum() if sample < 1 else 1) / np.maximum(counts, 1)
    return np.minimum(np.sqrt(ratio) + ratio, 1, dtype=np.float64)


def noise_weights(counts: NDArray[np.int64], exponent: float) -> NDArray[np.float64]:
    """How likely each word is as a negative. One that no text has is never drawn."""
    weights = np.where(counts > 0, np.maximum(counts, 1) ** float(exponent), 0)
    return np.asarray(weights / weights.sum(), np.float64)
