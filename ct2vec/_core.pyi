from typing import Any

import numpy as np
from numpy.typing import NDArray

from ct2vec._model.tree import Tree
from ct2vec._training.hot_rows import SharedModel
from ct2vec._training.step import Step

ROW_ALIGNMENT: int
MAX_DEPTH: int
PATH_PADDING: int
MAX_NEGATIVE: int
MAX_SENTENCE: int
BATCH_WORDS: int
BLOCK_INPUTS: int
KEPT_ACTIONS: int

def kernel_names() -> list[str]: ...
def build_huffman(counts: NDArray[np.int64]) -> NDArray[np.int32]: ...
def build_alias(weights: NDArray[np.float64]) -> NDArray[np.uint32]: ...
def aligned_zeros(rows: int, size: int) -> NDArray[np.float32]: ...

class Plan:
    def __init__(
        self,
        kernel: str,
        size: int,
        step: Step,
        keep: NDArray[np.uint32],
        noise: NDArray[np.uint32] | None,
        decays: NDArray[np.float32] | None,
        tree: Tree | None,
    ) -> None: ...
    def stop(self) -> None: ...

class Worker:
    reward_baseline: tuple[float, int]
    def __init__(
        self, plan: Plan, skipgram: SharedModel | None, cbow: SharedModel | None
    ) -> None: ...
    def train(
        self, ids: NDArray[np.uint32], seed: int, skipgram_rate: float, cbow_rate: float
    ) -> tuple[int, float, int, float, int]: ...
    def merge(self) -> None: ...
    def batches(self, ids: NDArray[np.uint32], seed: int) -> list[tuple[NDArray[Any], ...]]: ...
