import numpy as np
from numpy.typing import NDArray

def ngram_buckets(
    marked: list[bytes], shortest: int, longest: int, bucket_count: int
) -> tuple[NDArray[np.int64], NDArray[np.uint32]]:
    """For words between < and >: where each one's buckets start, with the end, and the buckets."""
