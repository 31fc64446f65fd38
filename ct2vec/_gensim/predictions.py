"""What a trained model says of a text: the word that a context predicts, and a text's score."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ct2vec._model.parameters import Matrix
from ct2vec._model.tree import Tree

_WORDS_AT_ONCE = 32  # of a sentence, since each is first set against the contexts of them all


def word_probabilities(hidden: Matrix, outputs: Matrix) -> Matrix:
    """The softmax over all words, which negative sampling only approximates."""
    logits = outputs @ hidden
    shares: Matrix = np.exp(logits - logits.max())
    shares /= shares.sum()
    return shares


def log_likelihood(
    rows: Sequence[int], inputs: Matrix, nodes: Matrix, tree: Tree, window: int, mode: str
) -> float:
    """Of each word of a sentence under hierarchical softmax, given its whole window.

    ``mode`` is ``"each"`` for skip-gram, and ``"mean"`` or ``"sum"`` for CBOW.
    """
    words, total = np.array(rows, np.intp), 0.0
    for first in range(0, len(words) if len(words) > 1 else 0, _WORDS_AT_ONCE):
        centres = np.arange(first, min(first + _WORDS_AT_ONCE, len(words)))
        around = np.arange(max(first - window, 0), min(centres[-1] + window + 1, len(words)))
        distances = np.abs(centres[:, None] - around)
        is_context = (distances > 0) & (distances <= window)
        owners, steps = _paths(tree, words[centres])
        signs = np.where(steps % 2, np.float32(-1), np.float32(1))
        logits = signs[:, None] * (nodes[steps // 2] @ inputs[words[around]].T)
        if mode == "each":
            logits = logits[is_context[owners]]
        else:
            sizes = is_context.sum(axis=1)[owners] if mode == "mean" else 1
            logits = (logits * is_context[owners]).sum(axis=1) / sizes
        total -= float(np.logaddexp(0, -logits).sum())
    return total


def _paths(tree: Tree, words: NDArray[np.intp]) -> tuple[NDArray[np.intp], NDArray[np.uint32]]:
    """The steps of all their paths, and for each step the place of its word in ``words``."""
    starts = tree.path_starts[words]
    lengths = tree.path_starts[words + 1] - starts
    owners = np.repeat(np.arange(len(words)), lengths)
    within = np.arange(len(owners)) - (np.cumsum(lengths) - lengths)[owners]
    return owners, tree.path_steps[starts[owners] + within]
