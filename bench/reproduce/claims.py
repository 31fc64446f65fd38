"""Turns what a paper claims into a difference between cells, and judges it."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import stats

from .results import Cell

Terms = tuple[tuple[Cell, Cell], ...]


@dataclass(frozen=True)
class Claim:
    """That the first cell of each term is ahead of the second, on average."""

    text: str
    terms: Terms
    published_terms: Terms

    def against(self, text, *rows):
        """The same gain, asked of other baselines. The paper's figure stays what it was."""
        old = dict.fromkeys(behind[0] for _, behind in self.terms)
        new = dict(zip(old, rows, strict=True))
        terms = tuple((ahead, (new[row], column)) for ahead, (row, column) in self.terms)
        return replace(self, text=text, terms=terms)


def beats(text, columns, *pairs):
    """The claim that the first row of each pair beats the second in ``columns``."""
    terms = tuple(((a, column), (b, column)) for a, b in pairs for column in columns)
    return Claim(text, terms, terms)


@dataclass(frozen=True)
class Finding:
    published: float | None
    seeds: int
    difference: float | None = None
    interval: tuple[float, float] | None = None

    @property
    def verdict(self):
        if self.difference is None:
            return "not run"
        if self.interval is None:
            return "cannot be told"
        low, high = self.interval
        falls_short = high < (self.published or 0)
        if low > 0:
            return "holds, but smaller" if falls_short else "holds"
        return "does not hold" if falls_short or high < 0 else "cannot be told"


def judge(claim, results):
    """A 95% t interval over the seeds, or with one seed, over the partitions of a test set."""
    table, published = results.table, None
    if all(cell in table.published for term in claim.published_terms for cell in term):
        published = float(_gain(claim.published_terms, table.published.get))
    cells = [cell for term in claim.terms for cell in term]
    seeds = sorted(set.intersection(*(set(results.values(cell)) for cell in cells)))
    if not seeds:
        return Finding(published, 0)
    gains = _gain(claim.terms, lambda cell: [results.values(cell)[seed] for seed in seeds])
    difference = float(gains.mean())
    if len(seeds) == 1:
        only = {cell: results.found[cell][seeds[0]] for cell in cells}
        if not all("partitions" in result for result in only.values()):
            return Finding(published, 1, difference)
        gains = table.scale * _gain(claim.terms, lambda cell: only[cell]["partitions"])
    margin = float(stats.t.ppf(0.975, len(gains) - 1) * stats.sem(gains))
    return Finding(published, len(seeds), difference, (difference - margin, difference + margin))


def _gain(terms, values):
    return np.mean([np.subtract(values(ahead), values(behind)) for ahead, behind in terms], axis=0)
