"""Divides text files among a cluster's workers, who agree on the borders without talking.

The files are laid end to end, and each worker gets one stretch, so the shares are in the text's
order. Both neighbours move a border forward by the same rule, to where the text may be cut.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import accumulate

from ct2vec._core.text import MAX_WORD_BYTES

# A line that goes on for this much longer is cut between words, or text8 would go to one worker.
GIANT_LINE_BYTES = 1 << 20

_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))
_SEPARATOR = re.compile(rb"[ \t\r\n]")
_LINE_END = re.compile(rb"[\r\n]")


def file_parts(
    sizes: Sequence[int], share: tuple[int, int]
) -> Iterator[tuple[int, Fraction, Fraction]]:
    """Each file that the share touches: its index, and how far through it to start and stop."""
    rank, share_count = share
    weights = [max(size, 1) for size in sizes]  # files in /proc claim to be empty, and are not
    start, stop = (Fraction(sum(weights) * r, share_count) for r in (rank, rank + 1))
    for index, (weight, end) in enumerate(zip(weights, accumulate(weights), strict=True)):
        begin = end - weight
        if begin < stop and start < end:
            first, last = (start - begin) / weight, (stop - begin) / weight
            yield index, max(first, Fraction(0)), min(last, Fraction(1))


class Cursor:
    """Goes through text that can only be read forwards, as a compressed file's is."""

    def __init__(self, chunks: Iterable[bytes], position: int) -> None:
        self.position = position
        self._chunks = filter(None, chunks)
        self._ahead = b""

    def read_through(self, offset: int) -> Iterator[bytes]:
        """The text from here to the first border after ``offset``: none if that has been passed."""
        if self.position <= offset:
            yield from self._read_to(offset)
            yield from self._read_to(offset + self._distance_to_border())

    def _read_to(self, offset: int) -> Iterator[bytes]:
        while self.position < offset and self._peek(1):
            wanted = offset - self.position
            chunk, self._ahead = self._ahead[:wanted], self._ahead[wanted:]
            self.position += len(chunk)
            yield chunk

    def _peek(self, size: int) -> bytes:
        while len(self._ahead) < size and (chunk := next(self._chunks, b"")):
            self._ahead += chunk
        return self._ahead[:size]

    def _distance_to_border(self) -> int:
        # Whether a separator is a border depends only on what follows it, not on where the search
        # began. That is what lets two workers agree.
        word = self._peek(2 * MAX_WORD_BYTES)
        if not (separator := _SEPARATOR.search(word)):
            # The text ends, or goes on without spaces, as Chinese may. A character stays whole.
            rest = self._peek(len(word) + 3)[len(word) : len(word) + 3]
            return len(word) + len(rest) - len(rest.lstrip(_CONTINUATION_BYTES))
        line = self._peek(separator.start() + GIANT_LINE_BYTES)
        if line_end := _LINE_END.search(line):
            return line_end.end()
        return separator.end() if len(line) == separator.start() + GIANT_LINE_BYTES else len(line)
