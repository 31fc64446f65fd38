"""Product quantisation: cuts rows into pieces, and codes each by one of 256 centroids."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ct2vec._backends.processor import kernel_name
from ct2vec._core.train import POINTS_AT_ONCE, nearest_centroids
from ct2vec._row_blocks import row_blocks
from ct2vec._vectors.formats.fasttext_fields import CENTROIDS
from ct2vec._vectors.formats.fasttext_quantised import Matrix, QuantisedMatrix

# As in fastText.
_ROUNDS = 25
_MOST_POINTS = 256 * CENTROIDS
_ROWS_AT_ONCE = 1 << 14


def row_norms(matrix: Matrix) -> Matrix:
    norms = np.empty(len(matrix), np.float32)
    for rows in row_blocks(matrix):
        block = np.require(matrix[rows], np.float32, "A")
        norms[rows] = np.sqrt(np.einsum("ij,ij->i", block, block))
    return norms


def quantised(matrix: Matrix, width: int, threads: int, *, codes_norms: bool) -> QuantisedMatrix:
    """A row of zeros, such as an unused bucket has, stays one. Any ``threads`` give the same."""
    norms, size = row_norms(matrix), matrix.shape[1]
    width, filled = min(width, size), np.flatnonzero(norms)
    pieces = -(-size // width)
    # The first centroid is zero, where a row needs that and its norm does not see to it.
    keeps_zero = len(filled) < len(matrix) and not codes_norms

    def points(rows: NDArray[np.intp]) -> Matrix:
        """For each piece and each of its columns, the rows' numbers, and then zeros."""
        found = np.zeros((pieces * width, len(rows) + -len(rows) % POINTS_AT_ONCE), np.float32)
        for part in row_blocks(rows, 256):
            block = matrix[rows[part]] / (norms[rows[part], None] if codes_norms else 1)
            found[:size, : len(rows)][:, part] = block.T
        return found.reshape(pieces, width, found.shape[1])

    def code(part: slice) -> None:
        rows = filled[part]
        found = [_nearest(*each) for each in zip(points(rows), centroids, strict=True)]
        codes[rows] = np.transpose(found)[: len(rows)]

    sample = np.random.default_rng(0).permutation(filled)[:_MOST_POINTS]
    codes = np.zeros((len(matrix), pieces), np.uint8)
    with ThreadPoolExecutor(threads, "ct2vec-quantise") as pool:
        k_means = partial(_k_means, count=len(sample), keeps_zero=keeps_zero)
        centroids = np.stack(list(pool.map(k_means, points(sample))))
        list(pool.map(code, row_blocks(filled, _ROWS_AT_ONCE)))
    if not codes_norms:
        return QuantisedMatrix(codes, centroids, size)
    coded = quantised(norms[:, None], 1, 1, codes_norms=False)
    return QuantisedMatrix(codes, centroids, size, coded.codes.ravel(), coded.centroids.ravel())


def _k_means(points: Matrix, count: int, keeps_zero: bool) -> Matrix:
    """The centroids of the first ``count`` points, which are in a random order."""
    centroids = np.zeros((CENTROIDS, len(points)), np.float32)
    free = centroids[keeps_zero:]
    free[:count] = points.T[: min(count, len(free))]
    if count <= len(free):
        return centroids
    random, columns = np.random.default_rng(0), points[:, :count].astype(np.float64)
    for _ in range(_ROUNDS):
        codes = _nearest(points, centroids)[:count].astype(np.intp)
        sizes = np.bincount(codes, minlength=CENTROIDS)
        sums = np.transpose([np.bincount(codes, column, CENTROIDS) for column in columns])
        means = sums / np.maximum(sizes, 1)[:, None]
        means[sizes == 0] = points.T[random.integers(count, size=np.count_nonzero(sizes == 0))]
        free[:] = means[keeps_zero:]
    return centroids


def _nearest(points: Matrix, centroids: Matrix) -> NDArray[np.uint8]:
    return nearest_centroids(kernel_name(), points, centroids)
