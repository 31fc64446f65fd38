"""The unit of work that every kind of source is turned into."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

# Small enough to stay in the cache from reading to tokenising, and for Ctrl-C to land at once.
BLOCK_BYTES = 1 << 20


@dataclass(frozen=True)
class BlockOrigin:
    """Where text comes from, as a message tells it."""

    name: str
    encoding: str = "utf-8"
    # Token lists are joined by NULs, so that a token may hold spaces.
    nul_separates: bool = False
    # The edition of the rule "words" that is to split it, or 0.
    edition: int = 0
    # Where a share of a file starts. Its lines are numbered from there, and only a file's are.
    first_byte: int | None = None

    def place(self, line: int) -> str:
        if self.first_byte is None:
            return self.name
        return f"{self.name}, line {line}" + (
            f" after byte {self.first_byte}" if self.first_byte else ""
        )


@dataclass(frozen=True)
class Block:
    """Whole words, in UTF-8 that is not yet checked. A source's last block ends with a line end."""

    source: BlockOrigin
    text: bytes
    sentence_count: int | None = None
    """How many of its source's sentences end in it, if those are not simply its lines."""


@dataclass(frozen=True)
class IntegerBlock:
    """Ids, as int64 or uint64, and how many of them come before each end of a sentence."""

    source: BlockOrigin
    values: NDArray[Any]
    ends: NDArray[np.int64]


@dataclass(frozen=True)
class Numbered:
    """A block's words as numbers in the table of one lane, where 0 is the line end."""

    lane: int
    ids: NDArray[np.uint32]
    sentence_count: int
