import numpy as np
from numpy.typing import NDArray

def ngram_buckets(
    marked: list[bytes], shortest: int, longest: int, bucket_count: int
) -> tuple[NDArray[np.int64], NDArray[np.uint32]]:
    """For words between < and >: where each one's buckets start, with the end, and the buckets."""

def add_rows(
    matrix: NDArray[np.uint8],
    starts: NDArray[np.int64],
    rows: NDArray[np.uint32],
    sums: NDArray[np.float32],
) -> None:
    """Add ``rows[starts[i]:starts[i + 1]]`` of a float32 matrix, given as bytes, to ``sums[i]``."""
