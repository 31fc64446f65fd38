from collections.abc import Callable, Iterable, Iterator
from typing import Any

class BadToken(Exception):
    """The argument is of the wrong kind, holds a NUL, or does not fit in 64 bits."""

class Packer:
    """Reads sentences whose tokens are all strings or all integers, as the first one is."""

    kind: type[str] | type[int] | None
    """None until there has been a token."""
    has_unsigned: bool
    """Whether an integer has been 2**63 or more. Then none is negative."""
    sentence_count: int
    """Those that have been read to their end."""

    def __init__(
        self,
        sentences: Iterable[object],
        tokens_of: Callable[[Any, int], list[Any] | Iterator[Any]],
        mended: Callable[[str], str],
    ) -> None:
        """``tokens_of`` gets each sentence that is not a list or a tuple, and its index.

        ``mended`` gets each token that UTF-8 cannot hold, and gives what is to stand for it.
        """

    def pack(self, limit: int) -> tuple[bytes, bytes]:
        """About ``limit`` more bytes of tokens, and where sentences end. Both are empty at the end.

        Strings are UTF-8, with a NUL after each and an LF after each sentence. Integers take 64
        bits each, and so does each end, which is the number of integers before it in this block.
        """
