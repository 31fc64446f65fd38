from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

# The words read; the bytes used; the lines (or binary rows) used; which of those had no word,
# counted from 0; and whether it stopped at one that cannot be read.
Parsed: TypeAlias = tuple[list[str], int, int, list[int], bool]

def is_number(field: bytes) -> bool:
    """Whether ``parse_text`` would read the whole field as a number."""

def parse_text(
    data: bytes | memoryview, room: NDArray[np.float32], encoding: bytes, line_end: int
) -> Parsed:
    """Read whole lines into the rows of ``room``, until either runs out."""

def parse_binary(data: bytes | memoryview, room: NDArray[np.float32], encoding: bytes) -> Parsed:
    """Read whole binary rows into the rows of ``room``, until either runs out."""

def print_rows(
    labels: list[bytes], vectors: NDArray[np.float32], separator: bytes | None, out: bytearray
) -> int:
    """Put a line for each row at the start of ``out``, which may grow, and return their length.

    Without a separator the numbers are binary. An empty label is left out.
    """

def split_words(packed: NDArray[np.uint8], word_end: int, limit: int) -> list[str]:
    """Decode up to ``limit`` words, each followed by the byte ``word_end``."""
