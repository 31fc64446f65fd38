"""Everything that training changes, laid out as the core wants it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ct2vec import _core
from ct2vec._corpus import Vocabulary
from ct2vec._model.tree import Tree

Matrix = NDArray[np.float32]
Architecture = Literal["skipgram", "cbow"]
# The words' own vectors, the tree nodes', and the words' as targets of negative sampling.
Role = Literal["inputs", "nodes", "outputs"]

ARCHITECTURES: tuple[Architecture, ...] = ("skipgram", "cbow")
ROLES: tuple[Role, ...] = ("inputs", "nodes", "outputs")

_BLOCK_VALUES = 1 << 18


@dataclass(eq=False)
class Parameters:
    """The matrices of one model or of two, over one vocabulary and one tree.

    Their rows are padded with zeros, from ``size`` up to a whole number of cache lines.
    """

    vocabulary: Vocabulary
    size: int
    tree: Tree | None = None
    matrices: dict[tuple[Architecture, Role], Matrix] = field(default_factory=dict)

    def rows(self, architecture: Architecture, role: Role = "inputs") -> Matrix:
        """A view of a matrix without its padding."""
        return self.matrices[architecture, role][:, : self.size]

    @property
    def matrix_bytes(self) -> int:
        return len(self.vocabulary) * _core.aligned_zeros(1, self.size).nbytes

    def row_count(self, role: Role) -> int:
        return len(self.vocabulary) - (role == "nodes")

    def add_zeros(self, architecture: Architecture, role: Role) -> Matrix:
        """Add or replace a matrix, and return its view."""
        self.matrices.pop((architecture, role), None)
        self.matrices[architecture, role] = _core.aligned_zeros(self.row_count(role), self.size)
        return self.rows(architecture, role)


def randomize(rows: Matrix, seed: tuple[int, ...]) -> None:
    """Give input vectors their start: uniform within 1 / size, as in gensim."""
    random = np.random.default_rng(seed)
    for block in blocks_of(rows):
        values = random.random(block.shape, np.float32)
        values -= 0.5
        np.multiply(values, 2 / rows.shape[1], out=block)


def blocks_of(rows: Matrix) -> Iterator[Matrix]:
    """Views that cover the rows, each small enough that a temporary copy does not matter."""
    height = max(1, _BLOCK_VALUES // rows.shape[1])
    return (rows[first : first + height] for first in range(0, len(rows), height))
