"""Deals the encoded text out to the ranks, in chunks.

Each rank reads one stretch of the text. If it trained on that, a text that is sorted by subject
would give each rank subjects of its own, and subjects on different ranks would end too close.
"""

import mmap
from contextlib import closing

import numpy as np
from numpy.typing import NDArray

from ct2vec._backends.chunks import cut
from ct2vec._cluster.team import Team
from ct2vec._core.text import ABSENT
from ct2vec._corpus import LINE_END, TokenStream
from ct2vec._corpus.scratch import Scratch
from ct2vec._graphs.stream import WalkStream
from ct2vec._model.tree import Counts

_CHUNKS_FOR_A_RANK = 16  # at least, from each rank to each
_IDS_IN_A_ROUND = 1 << 22

Ids = NDArray[np.uint32]


def dealt(team: Team, stretch: TokenStream, scratch_dir: str | None) -> TokenStream:
    """This rank's share of the text: an even part of every rank's ``stretch``."""
    if team.size == 1 or isinstance(stretch, WalkStream):  # whose first nodes were dealt
        return stretch
    rounds = max(team.allgather(len(stretch.ids))) // _IDS_IN_A_ROUND + 1
    bounds = cut(stretch.ids, team.size * max(rounds, _CHUNKS_FOR_A_RANK))
    # Each run of as many chunks as there are ranks goes round in an order of its own, so that no
    # period in the text can match the deal.
    turns = np.tile(np.arange(team.size), (len(bounds) // team.size + 1, 1))
    owners = np.random.default_rng(team.rank).permuted(turns, axis=1).ravel()
    counts = np.zeros_like(stretch.counts)
    with closing(Scratch(scratch_dir)) as scratch:
        for chunks in np.array_split(np.arange(len(bounds) - 1), rounds):
            hands = [
                _joined(stretch.ids, bounds, chunks[owners[chunks] == rank])
                for rank in range(team.size)
            ]
            ids = _exchanged(team, hands)
            scratch.append(ids)
            counts += np.bincount(ids[ids != LINE_END], minlength=len(counts))
            stretch.release()
        return _Share(scratch.mapped(), counts, stretch.digest())


class _Share(TokenStream):
    """A checkpoint knows its text by the stretches that were read, however those were dealt."""

    def __init__(self, mapped: mmap.mmap | bytes, counts: Counts, digest: str) -> None:
        super().__init__(mapped, counts)
        self._digest = digest


def _joined(ids: Ids, bounds: NDArray[np.int64], chunks: NDArray[np.intp]) -> Ids:
    """A chunk that stops within a very long line gets a line end, since another text follows it."""
    pieces = [np.zeros(0, np.uint32)]
    for start, stop in zip(bounds[chunks], bounds[chunks + 1], strict=True):
        first = start + (ids[start] == LINE_END)
        if first < stop:
            pieces += [
                ids[first:stop],
                np.full(int(ids[stop - 1] != LINE_END), LINE_END, np.uint32),
            ]
    return np.concatenate(pieces)


def _exchanged(team: Team, hands: list[Ids]) -> Ids:
    """Give each rank its hand, and return those that this rank was given."""
    parts = np.full((team.size, max(team.allgather(max(map(len, hands))))), ABSENT, np.uint32)
    for part, hand in zip(parts, hands, strict=True):
        part[: len(hand)] = hand
    with team.exchange():
        parts = team.alltoall(parts)
    return np.asarray(parts[parts != ABSENT], np.uint32)
