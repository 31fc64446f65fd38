"""The encoded examples that every epoch and thread reads: bags of rows, each with its targets.

An example is the number of its targets, the number of its rows, the targets, the rows, and the bits
of each row's float32 weight. Examples lie end to end in a stream of uint32.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ct2vec._core.train import pack_examples
from ct2vec._corpus.scratch import Scratch
from ct2vec._files import StrPath


@dataclass(frozen=True, eq=False)
class Examples:
    ids: NDArray[np.uint32]
    """Read-only. It maps a file that goes when it does."""
    counts: NDArray[np.int64]
    """Of each target."""
    count: int
    tokens: int
    """The targets and the rows of all the examples."""


class ExampleWriter:
    """Takes examples a block at a time, so that memory need not hold them all."""

    def __init__(self, target_count: int, scratch_dir: StrPath | None = None) -> None:
        self._scratch = Scratch(scratch_dir)
        self._counts = np.zeros(target_count, np.int64)
        self._count = self._tokens = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._scratch.close()

    def add(
        self,
        row_starts: NDArray[np.int64],
        rows: NDArray[np.uint32],
        target_starts: NDArray[np.int64],
        targets: NDArray[np.uint32],
        weights: NDArray[np.float32] | None = None,
    ) -> None:
        """Each list of starts has the end too. By default, the weights make a bag's mean."""
        self._scratch.append(pack_examples(row_starts, rows, target_starts, targets, weights))
        np.add.at(self._counts, targets, 1)
        self._count += len(row_starts) - 1
        self._tokens += len(rows) + len(targets)

    def finish(self) -> Examples:
        ids = np.frombuffer(self._scratch.mapped(), np.uint32)
        return Examples(ids, self._counts, self._count, self._tokens)
