"""What becomes of subwords, and so of the words that only they give a vector."""

import numpy as np

from ct2vec._errors import warn
from ct2vec._interruptible import interruptible
from ct2vec._specializing.options import Options
from ct2vec._vectors.keyed_vectors import KeyedVectors
from ct2vec._vectors.subwords import Subwords

_MOST_WORDS_TO_FIT = 50_000
# As many words as this count for staying put, so that a few words cannot fling the rest about.
_RIDGE = 10


@interruptible
def _fitted(old: KeyedVectors, new: KeyedVectors, subwords: Subwords) -> Subwords:
    """Moved by the affine map that comes closest to the move of the words."""
    step = len(old) // _MOST_WORDS_TO_FIT + 1
    before = old.vectors[::step].astype(np.float64)
    moves = new.vectors[::step] - before
    origin, shared = before.mean(axis=0), moves.mean(axis=0)
    before -= origin
    products, identity = before.T @ before, np.eye(old.vector_size)
    ridge = _RIDGE * (np.trace(products) / len(before) or 1) * identity
    linear = np.linalg.solve(products + ridge, before.T @ moves)
    return subwords.transformed(identity + linear, shared - origin @ linear)


def moved_subwords(old: KeyedVectors, new: KeyedVectors, options: Options) -> Subwords | None:
    """No lexicon lists a composed word, so it follows the others or stays, as unlisted words do."""
    if old._subwords is None:
        return None
    if options.method == "fit":
        warn("the method fit starts from nothing, so the new vectors have no subwords")
        return None
    return old._subwords.copy() if options.unlisted == "keep" else _fitted(old, new, old._subwords)
