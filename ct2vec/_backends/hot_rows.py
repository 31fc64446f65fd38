"""Chooses the rows of which each thread keeps its own copy, and how often each is merged.

A row that two cores keep writing bounces between their caches, and the top of the tree is written
for every word. So a thread trains on its own copy of such a row, and now and then merges its change
into the shared one. The hot rows are those that this text uses most, wherever they lie.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ct2vec._backends.step import Step
from ct2vec._core import train as core
from ct2vec._model.parameters import Architecture, Matrix, Parameters, Role
from ct2vec._model.tree import Counts
from ct2vec._model.word_rows import WordRows

# A merge costs about as much as a few writes, and this many hide it.
WRITES_PER_MERGE = 128
# A row that takes longer than this to gather them is seldom in another core's cache anyway.
_MAX_BATCHES_PER_MERGE = 512
# On a short text, a thread must still see the others' work this often in an epoch.
_MIN_MERGES_PER_EPOCH = 16
# For each matrix and thread: about one core's own cache.
_COPY_BYTES = 1 << 20
# The first rows need no table to find them, so they serve if they have nearly as many uses.
_SHARE_OF_THE_BUSIEST = 0.95
# Enough to tell which features are busy.
_SAMPLED_EXAMPLES = 2048

Uses = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class SharedRows:
    matrix: Matrix
    hot_rows: NDArray[np.uint32]
    merge_masks: NDArray[np.uint32]
    """For each hot row, the batches from one merge to the next, less one."""
    places: NDArray[np.uint32] | None = None
    """Each row's place in ``hot_rows``, or 2**32 - 1. None if the hot rows are the first."""
    adds_changes: bool = False
    """Whether threads' changes add up even where they agree. Otherwise those count once."""


@dataclass(frozen=True, eq=False)
class SharedModel:
    inputs: SharedRows
    nodes: SharedRows | None = None
    outputs: SharedRows | None = None
    positions: SharedRows | None = None
    features: SharedRows | None = None
    word_rows: WordRows | None = None
    tags: Matrix | None = None


def share_models(
    parameters: Parameters,
    step: Step,
    counts: Counts,
    threads: int,
    writes_per_merge: int = WRITES_PER_MERGE,
) -> dict[Architecture, SharedModel]:
    """The models of ``step`` as ``threads`` threads share them, on a text with ``counts``."""
    batches = (counts * step.keep_probabilities(counts)).sum() / core.BATCH_WORDS / threads
    longest = min(_MAX_BATCHES_PER_MERGE, batches / _MIN_MERGES_PER_EPOCH)
    room = _COPY_BYTES // parameters.row_bytes
    tags = parameters.tags.vectors if parameters.tags and step.trains_tags else None
    models = {}
    for architecture in step.architectures:
        uses = _uses_per_word(parameters, architecture, step, counts) if threads > 1 else {}
        shared = {
            role: _shared(
                parameters.matrices[architecture, role],
                uses.get(role, np.zeros(0)) * core.BATCH_WORDS,
                writes_per_merge,
                room,
                longest,
            )
            for role in step.roles(architecture)
        }
        models[architecture] = SharedModel(
            **shared, word_rows=parameters.word_rows.get(architecture), tags=tags
        )
    return models


def share_bag_model(
    parameters: Parameters, step: Step, counts: Counts, examples: core.Examples, threads: int
) -> SharedModel:
    """The model of a step with bags, as ``threads`` threads share it."""
    uses: dict[Role, Uses] = {}  # for each example
    if step.bags and threads > 1 and len(examples) and counts.any():
        if step.bags.output_gain:
            uses = _uses_per_word(parameters, "cbow", step, counts)
            del uses["inputs"]
            uses.setdefault("outputs", np.ones(len(counts)))
        stride = len(examples) // _SAMPLED_EXAMPLES + 1
        uses["features"] = examples.row_uses(stride).astype(float) * stride / len(examples)
    batches = len(examples) / core.BATCH_BAGS / threads
    shared = {}
    for role in step.roles("cbow"):
        rows = _shared(
            parameters.rows("cbow", role),
            uses.get(role, np.zeros(0)) * core.BATCH_BAGS,
            WRITES_PER_MERGE,
            _COPY_BYTES // parameters.row_bytes,
            min(_MAX_BATCHES_PER_MERGE, batches / _MIN_MERGES_PER_EPOCH),
        )
        # A classifier stops long before its rows settle, so every thread's step must count.
        shared[role] = replace(rows, adds_changes=True)
    return SharedModel(**shared, word_rows=None, tags=None)


def shared_write_share(
    parameters: Parameters, step: Step, counts: Counts, model: SharedModel
) -> float:
    """Of a thread's writes to the step's first model, the part expected to land on shared rows."""
    shared = total = 0.0
    for role, writes in _uses_per_word(parameters, step.architectures[0], step, counts).items():
        if (step.architectures[0], role) == ("skipgram", "inputs") and not model.word_rows:
            writes = writes * step.mean_context
        rows: SharedRows = getattr(model, role)
        merges = (1 / (rows.merge_masks + 1) / core.BATCH_WORDS).sum()
        shared += writes.sum() - writes[rows.hot_rows].sum() + merges
        total += writes.sum()
    return shared / total


def _uses_per_word(
    parameters: Parameters, architecture: Architecture, step: Step, counts: Counts
) -> dict[Role, Uses]:
    """How often each row is used, for each word that subsampling keeps."""
    kept = counts * step.keep_probabilities(counts)
    frequencies = kept / kept.sum()
    word_rows = parameters.word_rows.get(architecture)
    uses: dict[Role, Uses] = {
        "inputs": word_rows.row_uses(frequencies) if word_rows else frequencies
    }
    if step.tree_gain and parameters.tree:
        uses["nodes"] = parameters.tree.node_weights(frequencies)
    if step.negative:
        uses["outputs"] = frequencies + step.negative * step.noise_weights(counts)
    if "positions" in step.roles(architecture):
        uses["positions"] = np.ones(parameters.position_count)
    return uses


def _shared(
    matrix: Matrix, uses_per_batch: Uses, writes_per_merge: int, room: int, longest: float
) -> SharedRows:
    periods = writes_per_merge / np.maximum(uses_per_batch, 1e-9)
    worthy = np.flatnonzero(periods <= longest)
    hot = worthy[np.argsort(periods[worthy], kind="stable")[:room]]
    places = None
    if uses_per_batch[: len(hot)].sum() >= _SHARE_OF_THE_BUSIEST * uses_per_batch[hot].sum():
        hot = np.arange(len(hot))
    else:
        places = np.full(len(matrix), np.iinfo(np.uint32).max, np.uint32)
        places[hot] = np.arange(len(hot))
    masks = 2 ** np.round(np.log2(np.clip(periods[hot], 1, max(longest, 1)))) - 1
    return SharedRows(matrix, hot.astype(np.uint32), masks.astype(np.uint32), places)
