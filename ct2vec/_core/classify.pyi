from collections.abc import Iterable
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

_Name = TypeVar("_Name")

AS_TEXT: int
"""Line ends are spaces, and ``</s>`` follows the last word."""
AS_LINE: int
"""The first line end is ``</s>``, and ends the text. Without one there is no ``</s>``."""
AS_WORD: int
"""The text is one word, whatever it holds."""

def kernel_names() -> list[str]: ...
def fasttext_hash(word: bytes) -> int: ...
def aligned_empty(size: int, offset: int = 0) -> NDArray[np.uint8]: ...

class Texts:
    size: int
    """Of all of them, in characters or bytes."""
    def __init__(self, texts: Iterable[str | bytes | None]) -> None: ...
    def __len__(self) -> int: ...
    def encoded(self, start: int, stop: int) -> list[bytes | None]:
        """Those texts in UTF-8, with a question mark for half a surrogate pair."""

    @staticmethod
    def packed(
        content: NDArray[np.uint8],
        starts: NDArray[np.int64],
        is_missing: NDArray[np.uint8] | None = None,
    ) -> Texts: ...
    @staticmethod
    def lines(content: bytes) -> Texts: ...
    @staticmethod
    def joined(parts: Iterable[Texts]) -> Texts: ...

class Dictionary:
    row_count: int
    def __init__(
        self,
        kernel: str,
        spellings: bytes,
        word_count: int,
        shortest: int,
        longest: int,
        word_ngrams: int,
        buckets: int,
        kept_buckets: NDArray[np.uint32] | None,
        label_prefix: bytes,
        has_spare_row: bool = False,
    ) -> None: ...
    def find(self, word: bytes) -> int:
        """The number of the entry, or -1."""

    def features(
        self, texts: Texts, reading: int, with_rows: bool = True
    ) -> tuple[NDArray[np.int64], NDArray[np.uint32], NDArray[np.int64], NDArray[np.uint32]]:
        """Where each text's rows start, with the end, and the rows; then the same for labels."""

    def add_rows(
        self,
        texts: Texts,
        reading: int,
        inputs: NDArray[np.uint8],
        sums: NDArray[np.float32],
        counts: NDArray[np.uint32] | None = None,
    ) -> None:
        """Add each text's rows to its sum. Without ``counts`` to fill, divide by their number."""

class Predictor:
    """Its methods raise a FloatingPointError for a score that is not finite."""

    label_count: int
    def __init__(
        self,
        dictionary: Dictionary,
        inputs: NDArray[np.uint8],
        word_sums: NDArray[np.uint8],
        word_row_counts: NDArray[np.uint32],
        loss: str,
        outputs: NDArray[np.float32],
        children: NDArray[np.int32] | None,
        prior_scores: NDArray[np.float32] | None = None,
        bias: float = 0,
        knee: float = 0,
        upper_slope: float = 1,
    ) -> None: ...
    def predict(
        self,
        texts: Texts,
        reading: int,
        threshold: float,
        labels: NDArray[np.int32],
        probabilities: NDArray[np.float32],
        start: int,
        stop: int,
    ) -> None:
        """Fill those rows of ``labels`` and ``probabilities``, which have ``k`` columns."""

    def predict_one(
        self, text: str | bytes, reading: int, k: int, threshold: float, names: tuple[_Name, ...]
    ) -> tuple[tuple[_Name, ...], NDArray[np.float64]]: ...

def count_uses(rows: NDArray[np.uint32], uses: NDArray[np.uint8]) -> None:
    """Add 1 to ``uses`` for each of ``rows``, up to 255."""

def merge_repeats(
    starts: NDArray[np.int64], rows: NDArray[np.uint32], places: NDArray[np.uint32]
) -> tuple[NDArray[np.int64], NDArray[np.uint32], NDArray[np.float32]]:
    """The same bags with each row once, and how often it came.

    ``places`` is room for a number for each row. What it holds does not matter.
    """

class CountedBags:
    """Bags as ``merge_repeats`` gives them. ``chosen`` is always the numbers of some of them."""

    def __init__(
        self,
        starts: NDArray[np.int64],
        rows: NDArray[np.uint32],
        counts: NDArray[np.float32],
        row_count: int,
    ) -> None: ...
    def tally(
        self, chosen: NDArray[np.int64], room: NDArray[np.float32]
    ) -> tuple[NDArray[np.uint32], NDArray[np.float32], NDArray[np.float32]]:
        """The rows that these bags have, in how many of them each is, and how often in all.

        ``room`` has two zeros for each row, and is left so.
        """

    def scaled(
        self, chosen: NDArray[np.int64], squares: NDArray[np.float32], floor: float
    ) -> tuple[NDArray[np.int64], NDArray[np.uint32], NDArray[np.float32]]:
        """Their starts, rows and counts, each bag's divided by its length.

        That is the root of ``floor`` plus the sum of each count squared times its row's square.
        """
