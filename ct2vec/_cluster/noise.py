"""Which negatives a rank draws.

A rare word tends to have all its uses in one rank's share. If every rank drew it as a negative,
that rank would pull its row one way and the others would push it back, each unopposed until the
next merge, and the frequent words would be bent to fit both. So a rank draws a word as far as its
share holds the word's uses. Over all the ranks, a word is drawn about as often as on one machine.
"""

import numpy as np
from numpy.typing import NDArray

# The rest follow the whole text, so that words which share no rank still learn to keep apart.
_OWN_DRAWS = 0.8


def own_noise(
    weights: NDArray[np.float64], own_counts: NDArray[np.int64], counts: NDArray[np.int64]
) -> NDArray[np.float64]:
    """One rank's version of ``weights``, from the words' counts in its share and in all."""
    # A word that only the vocabulary file knows is everyone's.
    held = np.full(len(counts), own_counts.sum() / counts.sum())
    own = weights * np.divide(own_counts, counts, out=held, where=counts > 0)
    if not own.any():
        return weights
    return np.asarray(_OWN_DRAWS * own / own.sum() + (1 - _OWN_DRAWS) * weights, np.float64)
