"""word2vec's ``-classes``: k-means over the vectors, with no randomness."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ct2vec._corpus.vocabulary import write_numbered
from ct2vec._files import StrPath, open_output

_ROUNDS = 10
_SCORES_AT_ONCE = 1 << 22


def find_classes(vectors: NDArray[np.float32], count: int) -> NDArray[np.intp]:
    """Each row's class. Row i starts in class i mod ``count``, and an empty class stays so."""
    from scipy.sparse import csr_array

    rows = np.arange(len(vectors))
    count = min(count, len(vectors))
    classes = rows % count
    height = max(1, _SCORES_AT_ONCE // count)
    for _ in range(_ROUNDS):
        used, members = np.unique(classes, return_inverse=True)
        sums = csr_array((np.ones(len(rows), np.float32), (members, rows))) @ vectors
        centres = sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-30)
        for first in range(0, len(rows), height):
            block = slice(first, first + height)
            classes[block] = used[(vectors[block] @ centres.T).argmax(axis=1)]
    return classes


def write_classes(
    path: StrPath, words: Sequence[str] | Sequence[int], classes: NDArray[np.intp]
) -> None:
    with open_output(path) as file:
        write_numbered(file, words, classes)
