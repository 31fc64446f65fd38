"""Chooses the rows of which each thread keeps its own copy, and how often each is merged.

A row that two cores keep writing bounces between their caches, and the top of the tree is written
for every word. So a thread trains on its own copy of such a row, and now and then adds its change
to the shared one.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ct2vec import _core
from ct2vec._model.parameters import Architecture, Matrix, Parameters, Role
from ct2vec._training.step import Step

_TOUCHES_PER_MERGE = 64
_MAX_BATCHES_PER_MERGE = 256
_COPY_BYTES = 1 << 20
_SHARE = 1.5
_MIN_MERGES = 16


@dataclass(frozen=True, eq=False)
class SharedRows:
    """A matrix, and its hot rows as ``ct_rows`` in the core describes them."""

    matrix: Matrix
    hot_rows: NDArray[np.uint32]
    merge_masks: NDArray[np.uint32]
    merge_shares: NDArray[np.float32]
    slots: NDArray[np.uint16]


@dataclass(frozen=True, eq=False)
class SharedModel:
    inputs: SharedRows
    nodes: SharedRows | None = None
    outputs: SharedRows | None = None


def share_models(
    parameters: Parameters, step: Step, counts: NDArray[np.int64], threads: int
) -> dict[Architecture, SharedModel]:
    """The models of ``step`` as ``threads`` threads share them, on a text with ``counts``."""
    kept = counts * step.keep_probabilities(counts)
    frequencies = kept / kept.sum()
    touches: dict[Role, NDArray[np.float64]] = {"inputs": frequencies}
    if step.tree_gain and parameters.tree and threads > 1:
        touches["nodes"] = parameters.tree.node_weights(frequencies)
    if step.negative:
        touches["outputs"] = frequencies + step.negative * step.noise_weights(counts)
    batches = kept.sum() / _core.BATCH_WORDS / threads
    return {
        architecture: SharedModel(
            **{
                role: _share_rows(
                    parameters.matrices[architecture, role],
                    touches[role] * _core.BATCH_WORDS if threads > 1 else np.zeros(0),
                    batches,
                    threads,
                )
                for role in step.roles
            }
        )
        for architecture in step.architectures
    }


def _share_rows(
    matrix: Matrix, touches: NDArray[np.float64], batches: float, threads: int
) -> SharedRows:
    longest = min(_MAX_BATCHES_PER_MERGE, batches / _MIN_MERGES)
    rows = np.flatnonzero(touches * longest >= _TOUCHES_PER_MERGE)
    room = min(_COPY_BYTES // matrix.strides[0], np.iinfo(np.uint16).max)
    rows = rows[np.argsort(-touches[rows], kind="stable")[:room]]
    periods = 2 ** np.round(np.log2(np.maximum(_TOUCHES_PER_MERGE / touches[rows], 1)))
    slots = np.zeros(rows.max(initial=-1) + 2, np.uint16)
    slots[rows] = np.arange(1, len(rows) + 1)
    return SharedRows(
        matrix,
        rows.astype(np.uint32),
        (periods - 1).astype(np.uint32),
        np.full(len(rows), min(1, _SHARE / threads), np.float32),
        slots,
    )
