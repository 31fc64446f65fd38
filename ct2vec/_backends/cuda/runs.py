"""Lays out the GPU's work: how many warps train at once, and the runs of text that they take."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ct2vec._backends.chunks import Chunks
from ct2vec._backends.protocol import EpochPlan
from ct2vec._backends.step import Step
from ct2vec._core import train as core
from ct2vec._corpus import LINE_END
from ct2vec._model.tree import Counts

_RUN_TOKENS = 1024
# About as many as a multiprocessor's shared memory holds. Any more only wait, and find no work.
_WARPS_PER_MULTIPROCESSOR = 16
# An epoch must stay a long sequence of steps, each of which sees the earlier ones.
_FEWEST_TOKENS_PER_WARP = 2048
# Warps do not see each other's steps in flight, so on a busy row these add up to one long step. At
# the usual rate, a small vocabulary runs away somewhere between two and four times this many.
_MOST_PAIRS_ON_A_ROW = 120
_USUAL_RATE = 0.025
# A launch cannot be interrupted, and a GPU that drives a display ends one that takes seconds.
_PRODUCTS_PER_WARP_AND_LAUNCH = 6 * 10**7
_MOST_RUNS_PER_WARP_AND_LAUNCH = 8


def busiest_row(step: Step, counts: Counts, noise_weights: NDArray[np.float64]) -> float:
    """The pairs in a window that are expected to move the most used output row."""
    kept = counts * step.keep_probabilities(counts)
    uses = kept / kept.sum() + step.negative * noise_weights / noise_weights.sum()
    return float(step.mean_context * uses.max())


def first_rate(plan: EpochPlan) -> float:
    """That of the phase's first epoch, from which it has fallen in a straight line."""
    (end, _), (start, _) = plan.rates(1), plan.rates(0)
    return start + plan.index * max(start - end, 0)


def warps_in_flight(multiprocessors: int, tokens: int, busiest: float, rate: float) -> int:
    # A higher rate counts twice, since it also lengthens the vectors. A lower one earns nothing,
    # since it is most often given to a model whose vectors are long already.
    stable = _MOST_PAIRS_ON_A_ROW / busiest / max(rate / _USUAL_RATE, 1) ** 2
    room = multiprocessors * _WARPS_PER_MULTIPROCESSOR
    return max(int(min(room, tokens / _FEWEST_TOKENS_PER_WARP, stable)), 1)


def piece_count(step: Step, size: int, warps: int, tokens: int) -> int:
    """The pieces of an epoch, each one launch. A power of two, so that their bounds are exact."""
    products = step.mean_context * (1 + step.negative) * size * _RUN_TOKENS
    runs = min(max(_PRODUCTS_PER_WARP_AND_LAUNCH // products, 1), _MOST_RUNS_PER_WARP_AND_LAUNCH)
    return 1 << (tokens // (warps * runs * _RUN_TOKENS)).bit_length()


@dataclass(frozen=True, eq=False)
class Runs:
    """A piece of the text, as the ranges of ``ids`` that warps take, in order."""

    ids: NDArray[np.uint32]
    starts: NDArray[np.int64]
    stops: NDArray[np.int64]
    seeds: NDArray[np.uint64]
    rates: NDArray[np.float32]

    @classmethod
    def of(cls, plan: EpochPlan, chunks: Chunks) -> Self:
        """They are shuffled, since neighbouring runs would all be busy with their topic's rows."""
        parts = [plan.ids[slice(*ends)] for ends in zip(chunks.starts, chunks.stops, strict=True)]
        ids, joins = np.concatenate(parts), np.cumsum([0, *map(len, parts)])
        breaks = np.sort(np.concatenate([joins, np.flatnonzero(ids == LINE_END) + 1]))
        even = np.arange(0, len(ids), _RUN_TOKENS)
        ahead = breaks[np.searchsorted(breaks, even)]
        bounds = np.union1d(joins, np.where(ahead - even <= core.MAX_SENTENCE, ahead, even))

        random = np.random.default_rng(chunks.seeds)
        order = random.permutation(len(bounds) - 1)
        rates = [plan.rates(progress)[0] for progress in chunks.progress.tolist()]
        places = np.linspace(0, len(rates) - 1, len(order))
        return cls(
            ids,
            bounds[order].astype(np.int64),
            bounds[order + 1].astype(np.int64),
            random.integers(2**64, size=len(order), dtype=np.uint64),
            np.interp(places, np.arange(len(rates)), rates).astype(np.float32),
        )
