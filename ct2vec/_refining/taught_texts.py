"""Fits word vectors so that the mean of a text's words points as the teacher's vector of it."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ct2vec._model.parameters import Matrix
from ct2vec._refining.text_samples import Texts

_ROUNDS = 40


def fit_to_texts(
    start: Matrix,
    stiffness: NDArray[np.float32],
    texts: Texts,
    targets: Matrix,
    progress: Callable[[float], object],
) -> Matrix:
    """Least squares, in which ``stiffness`` holds each row to its ``start``.

    Conjugate gradients need only products with the sparse matrix of texts by words, so the work
    follows the tokens, and no matrix of texts by texts or of words by words is made.
    """
    scales = np.diff(texts.starts).astype(np.float32) ** -0.5
    bags = texts.bags(len(start), scales[texts.owners]).copy()
    bags.sum_duplicates()
    diagonal = (np.asarray(bags.power(2).sum(axis=0)) + stiffness)[:, None].astype(np.float32)
    rows, residual = start.copy(), bags.T @ (targets - bags @ start)
    direction, last = np.zeros_like(rows), np.ones(rows.shape[1], np.float32)
    for done in range(_ROUNDS):
        scaled = residual / diagonal
        size = np.einsum("ij,ij->j", residual, scaled)
        direction = scaled + direction * (size / np.maximum(last, 1e-30))
        product = bags.T @ (bags @ direction) + stiffness[:, None] * direction
        step = size / np.maximum(np.einsum("ij,ij->j", direction, product), 1e-30)
        rows += step * direction
        residual -= step * product
        last = size
        progress((done + 1) / _ROUNDS)
    return rows
