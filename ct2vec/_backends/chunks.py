"""Cuts the token stream into the pieces that threads take, each with its own seed and rate."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ct2vec._corpus import LINE_END
from ct2vec._corpus.stream import EpochIds

# Short enough that the rate falls smoothly and threads finish together; long enough that taking
# the next chunk, which needs the GIL, costs nothing.
_WANTED_CHUNKS = 512
_SHORTEST, _LONGEST = 256, 1 << 16
# A longer line is cut, which loses the few pairs that span the cut.
_LONGEST_WHOLE_LINE = 4096


def cut(ids: EpochIds, wanted: int = 0) -> NDArray[np.int64]:
    """Where each chunk starts, and the end. A cluster asks for ``wanted`` chunks."""
    length = min(max(len(ids) // max(wanted, _WANTED_CHUNKS), _SHORTEST), _LONGEST)
    if not isinstance(ids, np.ndarray):
        length = max(length // ids.stride, 1) * ids.stride
        return np.append(np.arange(0, len(ids), length, dtype=np.int64), len(ids))
    bounds = [0]
    while bounds[-1] < len(ids):
        end = min(bounds[-1] + length, len(ids))
        ahead = ids[end - 1 : end + _LONGEST_WHOLE_LINE] == LINE_END
        bounds.append(end + (int(ahead.argmax()) if ahead.any() else len(ahead) - 1))
    return np.array(bounds, np.int64)


@dataclass(frozen=True, eq=False)
class Chunks:
    """Chunks in the order of training. ``progress`` is how far through the epoch each is."""

    starts: NDArray[np.int64]
    stops: NDArray[np.int64]
    seeds: NDArray[np.uint64]
    progress: NDArray[np.float64]

    @classmethod
    def shuffled(cls, bounds: NDArray[np.int64], seed: tuple[int, ...]) -> Self:
        """One epoch. It is shuffled so that a text's last topic does not get the last word."""
        random = np.random.default_rng(seed)
        order = random.permutation(len(bounds) - 1)
        lengths = np.diff(bounds)[order]
        return cls(
            bounds[order],
            bounds[order + 1],
            random.integers(2**64, size=len(order), dtype=np.uint64),
            (np.cumsum(lengths) - lengths / 2) / bounds[-1],
        )

    def between(self, start: float, stop: float) -> Self:
        """Those from one fraction of the epoch up to another."""
        return self[slice(*np.searchsorted(self.progress, (start, stop)))]

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, part: slice) -> Self:
        return type(self)(
            self.starts[part], self.stops[part], self.seeds[part], self.progress[part]
        )
