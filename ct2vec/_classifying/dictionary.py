"""Which rows of the input matrix stand for a text."""

import os
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ct2vec._core import classify as core
from ct2vec._core import train

MAX_WORD_NGRAM = 100

Matrix = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class Dictionary:
    """A text's features are its known words, and its character and word n-grams, with repeats.

    Each word has a row. N-grams are hashed into buckets, whose rows follow those of the words.
    """

    spellings: bytes
    """Those of the words, and then of the tokens that name labels, each before a NUL."""
    word_count: int
    bucket: int = 0
    min_n: int = 0
    max_n: int = 0
    """The longest character n-gram, or 0 for none."""
    word_ngrams: int = 1
    """The most words in a word n-gram."""
    kept_buckets: NDArray[np.uint32] | None = None
    """The bucket of each row after the words'. None if every bucket has a row."""
    label_prefix: bytes = b""
    """An unknown token that starts with this is no feature."""
    has_spare_row: bool = False
    """Whether the buckets that are not kept share one last row. Otherwise they are no features."""

    @cached_property
    def table(self) -> core.Dictionary:
        """What finds the rows. Its ``features`` lists them, with the labels that a text names."""
        return core.Dictionary(
            _kernel_name(),
            self.spellings,
            self.word_count,
            self.min_n,
            self.max_n,
            self.word_ngrams,
            self.bucket,
            self.kept_buckets,
            self.label_prefix,
            self.has_spare_row,
        )

    def means(self, texts: core.Texts, reading: int, inputs: Matrix) -> Matrix:
        """The mean of each text's rows, or zeros if it has none."""
        means = np.zeros((len(texts), inputs.shape[1]), np.float32)
        self.table.add_rows(texts, reading, inputs.view(np.uint8), means)
        return means

    def words(self, count: int) -> list[bytes]:
        """The first ``count`` entries."""
        return self.spellings.split(b"\0", count)[:count]


def _kernel_name() -> str:
    """The widest that this processor runs, unless CT2VEC_KERNEL names another of them."""
    usable = [name for name in train.kernel_names() if name in core.kernel_names()]
    return chosen if (chosen := os.environ.get("CT2VEC_KERNEL", "")) in usable else usable[0]
