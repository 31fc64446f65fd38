"""What a table is, and the figures that the cache has for it."""

from collections.abc import Callable
from dataclasses import dataclass, field

Cell = tuple[str, str]  # a row and a column


@dataclass(frozen=True, kw_only=True)
class Table:
    name: str
    cells: Callable
    """Given the data, the size and a seed, the work behind each cell."""
    seeds: Callable
    describe: Callable
    """Given the size, what is run."""
    published: dict[Cell, float] = field(default_factory=dict)
    claims: tuple = ()
    scale: float = 100
    decimals: int = 1


def by_cell(columns, rows):
    """A paper's figures, from a tuple for each row. None is a gap."""
    return {
        (row, column): value
        for row, values in rows.items()
        for column, value in zip(columns, values, strict=True)
        if value is not None
    }


class Results:
    """``found[cell][seed]`` is the result of each run that has finished."""

    def __init__(self, table, data, size, cache):
        self.table, self.size, self.found = table, size, {}
        for seed in range(1, table.seeds(size) + 1):
            for cell, work in table.cells(data, size, seed).items():
                by_seed = self.found.setdefault(cell, {})
                if (result := cache.result(work)) is not None:
                    by_seed[seed] = result

    def values(self, cell):
        results = self.found.get(cell, {})
        return {seed: self.table.scale * result["value"] for seed, result in results.items()}
