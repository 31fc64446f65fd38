"""Chooses the rows of which each thread keeps its own copy, and how often each is merged.

A row that two cores keep writing bounces between their caches, and the top of the tree is written
for every word. So a thread trains on its own copy of such a row, and now and then merges its change
into the shared one. Words and nodes are numbered busiest first, so the hot rows are the first.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ct2vec._backends.step import Step
from ct2vec._core import train as core
from ct2vec._model.parameters import Architecture, Matrix, Parameters, Role

# A merge costs about as much as a few writes, and this many hide it.
_WRITES_PER_MERGE = 128
# A row that takes longer than this to gather them is seldom in another core's cache anyway.
_MAX_BATCHES_PER_MERGE = 512
# On a short text, a thread must still see the others' work this often in an epoch.
_MIN_MERGES_PER_EPOCH = 16
# For each matrix and thread: about one core's own cache.
_COPY_BYTES = 1 << 20


@dataclass(frozen=True, eq=False)
class SharedRows:
    """A matrix, and for each hot row the batches from one merge to the next, less one."""

    matrix: Matrix
    merge_masks: NDArray[np.uint32]


@dataclass(frozen=True, eq=False)
class SharedModel:
    inputs: SharedRows
    nodes: SharedRows | None = None
    outputs: SharedRows | None = None


def share_models(
    parameters: Parameters, step: Step, counts: NDArray[np.int64], threads: int
) -> dict[Architecture, SharedModel]:
    """The models of ``step`` as ``threads`` threads share them, on a text with ``counts``."""
    masks = dict.fromkeys(step.roles, np.zeros(0, np.uint32))
    if threads > 1:
        batches = (counts * step.keep_probabilities(counts)).sum() / core.BATCH_WORDS / threads
        longest = min(_MAX_BATCHES_PER_MERGE, batches / _MIN_MERGES_PER_EPOCH)
        room = _COPY_BYTES * len(counts) // parameters.matrix_bytes
        for role, uses in _uses_per_word(parameters, step, counts).items():
            masks[role] = _merge_masks(uses[:room] * core.BATCH_WORDS, longest)
    return {
        architecture: SharedModel(
            **{r: SharedRows(parameters.matrices[architecture, r], masks[r]) for r in step.roles}
        )
        for architecture in step.architectures
    }


def shared_write_share(
    parameters: Parameters, step: Step, counts: NDArray[np.int64], model: SharedModel
) -> float:
    """Of a thread's writes to the rows of ``model``, the part expected to land on shared ones."""
    shared = total = 0.0
    for role, writes in _uses_per_word(parameters, step, counts).items():
        if role == "inputs":
            writes = writes * (step.window + 1 if step.shrink else 2 * step.window)
        masks = getattr(model, role).merge_masks
        shared += writes[len(masks) :].sum() + (1 / (masks + 1) / core.BATCH_WORDS).sum()
        total += writes.sum()
    return shared / total


def _uses_per_word(
    parameters: Parameters, step: Step, counts: NDArray[np.int64]
) -> dict[Role, NDArray[np.float64]]:
    """How often each row is used, for each word that subsampling keeps."""
    kept = counts * step.keep_probabilities(counts)
    frequencies = kept / kept.sum()
    uses: dict[Role, NDArray[np.float64]] = {"inputs": frequencies}
    if step.tree_gain and parameters.tree:
        uses["nodes"] = parameters.tree.node_weights(frequencies)
    if step.negative:
        uses["outputs"] = frequencies + step.negative * step.noise_weights(counts)
    return uses


def _merge_masks(uses_per_batch: NDArray[np.float64], longest: float) -> NDArray[np.uint32]:
    periods = _WRITES_PER_MERGE / np.maximum(uses_per_batch, 1e-9)
    periods = np.clip(periods[: np.count_nonzero(periods <= longest)], 1, max(longest, 1))
    return np.asarray(2 ** np.round(np.log2(periods)) - 1, np.uint32)
