"""Slows the busiest rows, so that a full card stays stable.

A warp does not see the steps that the others have in flight. On a row that many of them hold, they
all correct the same error, and their sum overshoots. Such a row takes only a part of each change,
and it loses nothing by that, since it gets so many.
"""

import numpy as np
from numpy.typing import NDArray

from ct2vec._backends.hot_rows import uses_per_word
from ct2vec._backends.step import Step
from ct2vec._core import train as core
from ct2vec._model.parameters import Key, Parameters, Role
from ct2vec._model.tree import Counts

# The greatest sum of the rates of all the unseen steps on one row.
_LONGEST_STEP: dict[Role, float] = {"inputs": 6, "nodes": 1, "outputs": 3, "positions": 10}

Loads = dict[Key, NDArray[np.float64]]


def loads(parameters: Parameters, step: Step, counts: Counts) -> Loads:
    """For each row, the steps that one warp has in flight on it, at a rate of 1."""
    found: Loads = {}
    for architecture in step.architectures:
        uses = uses_per_word(parameters, architecture, step, counts)
        targets = step.tree_gain * uses.get("nodes", np.zeros(0)).sum() + step.negative + 1
        pairs = step.mean_context if architecture == "skipgram" else 1
        steps: dict[Role, float] = {
            # An input vector stays with its warp while the window passes over it.
            "inputs": step.mean_context * targets * (min(step.window, 10) + 1),
            "nodes": pairs * step.tree_gain,
            "outputs": pairs,
            "positions": step.position_gain * core.BATCH_WORDS / core.WINDOWS_PER_POSITION_STEP,
        }
        found |= {(architecture, role): steps[role] * each for role, each in uses.items()}
    return found


def dampings(key: Key, load: NDArray[np.float64], warps: int, rate: float) -> NDArray[np.float32]:
    """The part of a change that each row takes. A lone warp needs no damping."""
    unseen = load * ((warps - 1) * rate / _LONGEST_STEP[key[1]])
    return (1 / np.maximum(unseen, 1)).astype(np.float32)
