"""The unit of work that every kind of source is turned into."""

from dataclasses import dataclass

# Small enough to stay in the cache from reading to tokenising, and for Ctrl-C to land at once.
BLOCK_BYTES = 1 << 20


@dataclass(frozen=True)
class Source:
    """Where text comes from, as a message tells it."""

    name: str
    encoding: str = "utf-8"
    # Token lists are joined by NULs, so that a token may hold spaces.
    nul_separates: bool = False
    # Where a share of a file starts. Its lines are numbered from there.
    first_byte: int = 0

    def place(self, line: int) -> str:
        if self.nul_separates:
            return self.name
        return f"{self.name}, line {line}" + (
            f" after byte {self.first_byte}" if self.first_byte else ""
        )


@dataclass(frozen=True)
class Block:
    """Whole words, in UTF-8 that is not yet checked. A source's last block ends with a line end."""

    source: Source
    text: bytes
