"""Brings the text to the card, and cuts it into the runs that warps take."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ct2vec._backends.chunks import Chunks, cut
from ct2vec._backends.cuda.card import Card
from ct2vec._backends.protocol import Rates
from ct2vec._core import train as core
from ct2vec._corpus import LINE_END

RUN_TOKENS = 512
# A longer text is sent piece by piece in every epoch, while the card trains on the piece before.
_MOST_RESIDENT_BYTES = 1 << 30
_MOST_RESIDENT_SHARE = 0.25  # of the free memory
_CHUNKS_IN_A_ROUND = 32

# The struct Run of workspace.cu.
_RUN = np.dtype([("start", "i8"), ("stop", "i8"), ("seed", "u8"), ("rates", "f4", 2)])

Ids = NDArray[np.uint32]
Bounds = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Runs:
    """The work of one launch, on the card: token ids, and the ranges of them that warps take."""

    ids: Any
    table: Any
    count: int

    @classmethod
    def of(
        cls, card: Card, ids: Any, starts: Bounds, stops: Bounds, seeds: Any, rates: Any
    ) -> Self:
        table = np.empty(len(starts), _RUN)
        table["start"], table["stop"], table["seed"], table["rates"] = starts, stops, seeds, rates
        return cls(ids, card.upload(table.view(np.uint8)), len(table))


class TextOnCard:
    """One stream of token ids, which is read in ``rounds`` parts an epoch."""

    def __init__(self, card: Card, ids: Ids, rounds: int) -> None:
        self._card, self.ids, self.rounds = card, ids, rounds
        # These are the processor's chunks, so either can finish an epoch that the other began.
        self.chunk_bounds = cut(ids, rounds * _CHUNKS_IN_A_ROUND * (rounds > 1))
        self._whole: tuple[Any, Bounds] | None = None
        if ids.nbytes <= min(_MOST_RESIDENT_BYTES, _MOST_RESIDENT_SHARE * card.free_bytes()):
            self._whole = card.upload(ids), run_bounds(ids, self.chunk_bounds)

    def runs(self, chunks: Chunks, rates: Rates) -> Runs:
        """They are shuffled, since neighbouring runs would all be busy with their topic's rows."""
        if self._whole:
            ids, bounds = self._whole
            ends = np.searchsorted(bounds, [chunks.starts, chunks.stops]).T.tolist()
            chosen = np.concatenate([np.arange(*each) for each in ends])
        else:
            parts = [self.ids[a:b] for a, b in zip(chunks.starts, chunks.stops, strict=True)]
            piece = np.concatenate(parts)
            bounds = run_bounds(piece, np.cumsum([0, *map(len, parts)]))
            ids, chosen = self._card.upload(piece), np.arange(len(bounds) - 1)
        random = np.random.default_rng(chunks.seeds)
        order = random.permutation(chosen)
        seeds = random.integers(2**64, size=len(order), dtype=np.uint64)
        falling = np.linspace(rates(chunks.progress[0]), rates(chunks.progress[-1]), len(order))
        return Runs.of(self._card, ids, bounds[order], bounds[order + 1], seeds, falling)


def run_bounds(ids: Ids, joins: Bounds) -> Bounds:
    """Runs are whole lines, unless those are very long, and none spans one of the ``joins``."""
    breaks = np.append(np.flatnonzero(ids == LINE_END) + 1, len(ids))
    even = np.arange(0, len(ids), RUN_TOKENS)
    ahead = breaks[np.searchsorted(breaks, even)]
    ahead = np.minimum(ahead, joins[np.searchsorted(joins, even)])
    return np.union1d(joins, np.where(ahead - even <= core.MAX_SENTENCE, ahead, even))
