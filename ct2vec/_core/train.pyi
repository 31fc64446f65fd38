from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

ROW_ALIGNMENT: int
MAX_DEPTH: int
PATH_PADDING: int
MAX_NEGATIVE: int
MAX_SENTENCE: int
BATCH_WORDS: int
BATCH_BAGS: int
POINTS_AT_ONCE: int
BLOCK_INPUTS: int
MAX_TILE: int
GROUP_WINDOWS: int
WINDOWS_PER_POSITION_STEP: int
KEPT_ACTIONS: int

def kernel_names() -> list[str]: ...
def build_huffman(counts: NDArray[np.int64]) -> NDArray[np.int32]: ...
def build_alias(weights: NDArray[np.float64]) -> NDArray[np.uint32]: ...
def nearest_centroids(
    kernel: str, points: NDArray[np.float32], centroids: NDArray[np.float32]
) -> NDArray[np.uint8]: ...
def aligned_zeros(rows: int, size: int) -> NDArray[np.float32]: ...
def pack_examples(
    row_starts: NDArray[np.int64],
    rows: NDArray[np.uint32],
    target_starts: NDArray[np.int64],
    targets: NDArray[np.uint32],
    weights: NDArray[np.float32] | None,
) -> NDArray[np.uint32]: ...

class Examples:
    starts: NDArray[np.int64]
    """Where each starts in the stream, and the end."""
    def __init__(self, ids: NDArray[np.uint32], feature_count: int, target_count: int) -> None: ...
    def __len__(self) -> int: ...
    def row_uses(self, stride: int) -> NDArray[np.float32]: ...

class UsedFeatures:
    count: int
    def __init__(self, feature_count: int, kept: int) -> None: ...
    def others(self) -> NDArray[np.uint32]: ...
    def means(
        self, starts: NDArray[np.int64], features: NDArray[np.uint32]
    ) -> tuple[NDArray[np.int64], NDArray[np.uint32], NDArray[np.float32]]: ...

class _Tree(Protocol):
    @property
    def children(self) -> NDArray[np.int32]: ...
    @property
    def path_starts(self) -> NDArray[np.int64]: ...
    @property
    def path_steps(self) -> NDArray[np.uint32]: ...

class _WordRows(Protocol):
    @property
    def buckets(self) -> NDArray[np.uint32]: ...
    @property
    def starts(self) -> NDArray[np.int64]: ...
    @property
    def rows(self) -> NDArray[np.uint32]: ...

class _SharedRows(Protocol):
    @property
    def matrix(self) -> NDArray[np.float32]: ...
    @property
    def hot_rows(self) -> NDArray[np.uint32]: ...
    @property
    def places(self) -> NDArray[np.uint32] | None: ...
    @property
    def merge_masks(self) -> NDArray[np.uint32]: ...
    @property
    def adds_changes(self) -> bool: ...

class _SharedModel(Protocol):
    @property
    def inputs(self) -> _SharedRows: ...
    @property
    def nodes(self) -> _SharedRows | None: ...
    @property
    def outputs(self) -> _SharedRows | None: ...
    @property
    def positions(self) -> _SharedRows | None: ...
    @property
    def features(self) -> _SharedRows | None: ...
    @property
    def word_rows(self) -> _WordRows | None: ...
    @property
    def tags(self) -> NDArray[np.float32] | None: ...

class Plan:
    """``step`` has an attribute for each option in ``ct_sampling`` and ``ct_objective``."""

    def __init__(
        self,
        kernel: str,
        size: int,
        step: Any,
        keep: NDArray[np.uint32],
        noise: NDArray[np.uint32] | None,
        decays: NDArray[np.float32] | None,
        tree: _Tree | None,
    ) -> None: ...
    def stop(self) -> None: ...

class Worker:
    reward_baseline: tuple[float, int]
    def __init__(
        self, plan: Plan, skipgram: _SharedModel | None, cbow: _SharedModel | None
    ) -> None: ...
    def train(
        self, ids: NDArray[np.uint32], seed: int, skipgram_rate: float, cbow_rate: float
    ) -> tuple[int, float, int, float, int]: ...
    def use_examples(self, examples: Examples) -> None: ...
    def merge(self) -> None: ...
    def batches(
        self, ids: NDArray[np.uint32], seed: int, cbow_rate: float
    ) -> list[dict[str, Any]]: ...

def infer(
    worker: Worker,
    ids: NDArray[np.uint32],
    starts: NDArray[np.int64],
    seed: int,
    rates: NDArray[np.float32],
    rows: NDArray[np.float32],
) -> None: ...
