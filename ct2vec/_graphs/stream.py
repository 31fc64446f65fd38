"""Walks in the place of an encoded text. Whoever trains on a chunk draws it, and then drops it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ct2vec._core import walks as core
from ct2vec._corpus import TokenStream
from ct2vec._graphs.walks import Walks


@dataclass(frozen=True, eq=False)
class DrawnWalks:
    """The ``DrawnIds`` of one epoch."""

    walker: core.Walker
    count: int
    stride: int

    def __len__(self) -> int:
        return self.count * self.stride

    def __getitem__(self, part: slice) -> NDArray[np.uint32]:
        start, stop, _ = part.indices(len(self))
        if start % self.stride or stop % self.stride:
            raise ValueError("a slice of walks must hold whole ones")
        return self.walker.draw(start // self.stride, (stop - start) // self.stride).ravel()


class Share:
    """The walks of one rank, which are those from its part of the nodes."""

    def __init__(self, walks: Walks, share: tuple[int, int]) -> None:
        self.walks, self._rank, self._tables = walks, share[0], walks._tables()
        self.firsts = np.ascontiguousarray(walks._firsts()[share[0] :: share[1]])
        self.count = walks._count * len(self.firsts)

    def drawn(self, rows: NDArray[np.uint32], seed: int, epoch: int) -> DrawnWalks:
        """``rows`` has the id of each node."""
        random, length = np.random.default_rng((seed, epoch, self._rank)), self.walks._length
        bits = int(random.integers(2**64, dtype=np.uint64))
        walker = core.Walker(self._tables, random.permutation(self.firsts), rows, length, bits)
        return DrawnWalks(walker, self.count, length + 1)


class WalkStream(TokenStream):
    """It stores no ``ids``, and its ``counts`` are the visits that an epoch is expected to make."""

    def __init__(self, share: Share, rows: NDArray[np.uint32], counts: NDArray[np.int64]) -> None:
        super().__init__(b"", counts)
        self._share, self._rows, self.sentence_count = share, rows, share.count

    def ids_for(self, seed: int, epoch: int) -> DrawnWalks:
        return self._share.drawn(self._rows, seed, epoch)

    def digest(self) -> str:
        return self._share.walks._digest()
