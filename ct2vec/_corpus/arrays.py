"""Turns a two-dimensional array of ids, a sentence a row, into blocks."""

from collections.abc import Generator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ct2vec._corpus import blocks
from ct2vec._corpus.blocks import BlockOrigin, IntegerBlock
from ct2vec._corpus.token_lists import share_of
from ct2vec._errors import InputError
from ct2vec._row_blocks import row_blocks


def as_id_array(corpus: Any) -> NDArray[Any] | None:
    """``corpus`` if it is a matrix of numbers, NumPy's or another library's."""
    if getattr(corpus, "ndim", None) != 2 or not hasattr(corpus, "__array__"):
        return None
    array: NDArray[Any] = corpus if np.ma.isMaskedArray(corpus) else np.asarray(corpus)
    if array.dtype.kind in "bfc":
        raise InputError(
            f"the corpus is an array of {array.dtype}, but ids are integers; "
            "convert it, as in array.astype(int)"
        )
    return array if array.dtype.kind in "iu" else None


def array_blocks(
    array: NDArray[Any], share: tuple[int, int]
) -> Generator[IntegerBlock, None, None]:
    """The masked places of a masked array are left out, and so is -1 if it only pads rows."""
    source = BlockOrigin("the corpus", nul_separates=True)
    is_padded = _is_padded(array)
    array = array[share_of(array, share)]
    wide = np.uint64 if array.dtype.kind == "u" else np.int64
    most, width = max(blocks.BLOCK_BYTES // 8, 1), max(array.shape[1], 1)
    height = max(most // width, 1)
    for top in range(0, len(array), height):
        for left in range(0, width, most):  # more than once only for a giant row
            part = array[top : top + height, left : left + most]
            part = np.ma.masked_equal(part, -1) if is_padded else part
            if isinstance(part, np.ma.MaskedArray):
                values, lengths = part.compressed(), part.count(axis=1)
            else:
                values, lengths = part.ravel(), np.full(len(part), part.shape[1])
            ends = np.cumsum(lengths if left + most >= width else [], dtype=np.int64)
            yield IntegerBlock(source, np.ascontiguousarray(values, wide), ends)


def _is_padded(array: NDArray[Any]) -> bool:
    """Whether -1 is the only negative number, and only ends rows or only starts them."""
    if np.ma.isMaskedArray(array) or array.dtype.kind == "u" or not array.size:
        return False
    for rows in array, array[:, ::-1]:
        if (rows[:, -1] == -1).any() and rows.min() == -1:
            gaps = (rows[part] == -1 for part in row_blocks(rows))
            if all((each[:, :-1] <= each[:, 1:]).all() for each in gaps):
                return True
    return False
