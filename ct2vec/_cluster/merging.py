"""Merges the ranks' changes to the matrices, each row as often as it needs.

Of n ranks, rank r keeps rows r, r + n and so on: it remembers them as they were last merged, is
sent every rank's copy, and sends back the result. So all ranks end with the very same values, and
the work and the memory are shared.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ct2vec._cluster.damping import MAX_OVERSHOOT, Curvature, sample_rows
from ct2vec._cluster.schedule import Schedule
from ct2vec._cluster.team import Team
from ct2vec._core import cluster as core
from ct2vec._model.parameters import Matrix

# Rows travel in blocks, with a part for each rank, that fit in the cache.
_PART_BYTES = 1 << 18
_MAX_BLOCK_BYTES = 4 << 20
_BLOCKS_FOR_A_THREAD = 2
# One thread sends for them all, and each has blocks in memory.
_MOST_THREADS = 8
# A step moves every value of a row, so its first cache line tells whether it has changed.
_PREFIX_COLUMNS = 16

Indices = NDArray[np.intp]


@dataclass(eq=False, kw_only=True)
class Table:
    """A matrix that every rank trains a copy of, and what an epoch of all the text does to it."""

    team: Team
    rows: Matrix
    exposures: NDArray[np.float32]
    """For each row, the dot products that it takes part in, each weighted by its relative rate."""
    partners: list[tuple[float, "Table"]] = field(default_factory=list)
    """The tables on the other side of those products, each with its share of them."""
    blend: float = 1
    """How many of the partners' rows are averaged for each product."""

    def __post_init__(self) -> None:
        self.schedule = Schedule.for_ranks(self.team.size)
        self.bases = np.empty_like(self.rows[self.team.rank :: self.team.size])
        self.prefixes = np.empty_like(self.rows[:, :_PREFIX_COLUMNS])
        self.remember()
        self.axis: Matrix | None = None  # along which to count, in ``lost``, what damping takes
        self.typical_rows = sample_rows(self.exposures)
        self.tiers: dict[int, Indices] = {}
        self.pending: dict[int, float] = {}  # for each tier, the rates since its last merge

    def remember(self) -> None:
        """Take the rows, which are the same on every rank, as merged, and start ``lost`` again."""
        self.take_edits()
        self.lost = 0.0

    def take_edits(self) -> None:
        """Take the rows as merged. Else an edit that every rank made would count once for each."""
        self.bases[:] = self.rows[self.team.rank :: self.team.size]
        self.prefixes[:] = self.rows[:, :_PREFIX_COLUMNS]

    def plan(self, rate: float) -> None:
        """Sort the rows into tiers by the rounds between their merges."""
        periods = self.schedule.periods(self.exposures * np.float32(rate))
        self.tiers = {int(p): np.flatnonzero(periods == p) for p in np.unique(periods)}
        self.pending = dict.fromkeys(self.tiers, 0.0)

    def take_due(self, round_number: int, rate: float) -> tuple[Indices, NDArray[np.float32]]:
        """The rows to merge after this round, each with the sum of its rates since the last."""
        rows, rate_sums = [np.zeros(0, np.intp)], [np.zeros(0, np.float32)]
        for period, tier in self.tiers.items():
            self.pending[period] += rate / self.schedule.rounds
            if round_number % period == 0 or self.schedule.merges_all(round_number):
                rows.append(tier)
                rate_sums.append(self.exposures[tier] * np.float32(self.pending[period]))
                self.pending[period] = 0
        return np.concatenate(rows), np.concatenate(rate_sums)

    def changed(self, rows: Indices) -> NDArray[np.int32]:
        marks = np.empty(len(rows), np.int32)
        core.mark_changed(self.rows, self.prefixes, rows, marks)
        return marks

    def curvature(self) -> Curvature:
        samples = [(share, table.rows[table.typical_rows]) for share, table in self.partners]
        return Curvature.of(samples, self.rows.shape[1], self.blend)


@dataclass(frozen=True, eq=False)
class _Changes:
    """The rows of a table that some rank has changed."""

    table: Table
    curvature: Curvature
    grid: Indices
    """A line for each rank, with the rows that it keeps and then -1."""
    rate_sums: NDArray[np.float32]
    """For this rank's line."""

    @classmethod
    def of(
        cls, table: Table, rows: Indices, rate_sums: NDArray[np.float32], movers: NDArray[np.int32]
    ) -> Self:
        rank, size = table.team.rank, table.team.size
        keepers = np.where(movers > 0, rows % size, size).astype(np.min_scalar_type(size))
        lengths = np.bincount(keepers, minlength=size)[:size]
        order = np.argsort(keepers, kind="stable")[: lengths.sum()]
        grid = np.full((size, lengths.max()), -1)
        grid[np.arange(lengths.max()) < lengths[:, None]] = rows[order]
        return cls(table, table.curvature(), grid, rate_sums[keepers == rank])


def merge(
    team: Team, tables: Sequence[Table], rates: Sequence[float], round_number: int, threads: int
) -> None:
    """After this round of a phase, from 1, in which each table had its rate.

    ``threads`` sets the order of the messages, so it must be the same on every rank.
    """
    threads = min(threads, _MOST_THREADS)
    with ThreadPoolExecutor(threads, "ct2vec") as pool:
        spread = pool.map if threads > 1 else map
        due = [table.take_due(round_number, r) for table, r in zip(tables, rates, strict=True)]
        rows, rate_sums = zip(*due, strict=True)
        mine = list(spread(Table.changed, tables, rows))
        counted = team.allreduce(np.concatenate(mine))
        movers = np.split(counted, np.cumsum([len(flags) for flags in mine])[:-1])
        changes = list(spread(_Changes.of, tables, rows, rate_sums, movers))

        part_bytes = min(_PART_BYTES, _MAX_BLOCK_BYTES // team.size)
        width = max(part_bytes // tables[0].rows.strides[0], 1)
        total = sum(part.grid.shape[1] for part in changes)
        blocks = [list(_pieces(changes, at, at + width)) for at in range(0, total, width)]
        # The threads work on some blocks while this one, which alone calls MPI, sends others.
        at_once = _BLOCKS_FOR_A_THREAD * threads if threads > 1 else 1
        for first in range(0, len(blocks), at_once):
            packed = spread(_Block, blocks[first : first + at_once])
            settled = spread(_Block.settled, map(_Block.scattered, packed))
            list(spread(_Block.unpack, map(_Block.gathered, settled)))


# Some columns of a table's grid, and their place in a block.
_Piece = tuple[_Changes, slice, slice]


def _pieces(changes: Sequence[_Changes], first: int, stop: int) -> Iterator[_Piece]:
    """Columns ``first`` to ``stop`` of the grids, when those are laid side by side."""
    begin = 0
    for part in changes:
        low, high = max(first, begin), min(stop, begin + part.grid.shape[1])
        if low < high:
            yield part, slice(low - begin, high - begin), slice(low - first, high - first)
        begin += part.grid.shape[1]


class _Block:
    """Some rows on their way through a merge. No two blocks share a row."""

    def __init__(self, pieces: Sequence[_Piece]) -> None:
        last, _, end = pieces[-1]
        self._pieces, self._team = pieces, last.table.team
        # The grids' gaps are sent too, so they must not hold whatever the memory did.
        self._rows = np.zeros((self._team.size, end.stop, last.table.rows.shape[1]), np.float32)
        for part, columns, place in pieces:
            core.pack(part.table.rows, part.grid[:, columns], self._rows, place.start)

    def scattered(self) -> Self:
        """With every rank's copy of the rows that this rank keeps."""
        self._rows = self._team.alltoall(self._rows)
        return self

    def settled(self) -> Self:
        self._merged = np.zeros_like(self._rows[0])
        self._lost = [self._settle(*piece) for piece in self._pieces]
        return self

    def gathered(self) -> Self:
        """With the merged rows of every rank."""
        self._team.allgather_into(self._merged, self._rows)
        for (part, _, _), lost in zip(self._pieces, self._lost, strict=True):
            part.table.lost += lost
        return self

    def unpack(self) -> None:
        for part, columns, place in self._pieces:
            table = part.table
            core.unpack(table.rows, table.prefixes, part.grid[:, columns], self._rows, place.start)

    def _settle(self, part: _Changes, columns: slice, place: slice) -> float:
        rate_sums = part.rate_sums[columns]
        return core.settle(
            self._rows,
            self._merged,
            place.start,
            bases=part.table.bases,
            kept=part.grid[self._team.rank, columns][: len(rate_sums)] // self._team.size,
            rate_sums=rate_sums,
            directions=part.curvature.directions,
            strengths=part.curvature.strengths,
            max_overshoot=MAX_OVERSHOOT,
            axis=part.table.axis,
        )
