"""Everything that training changes, laid out as the core wants it."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ct2vec._core import train as core
from ct2vec._corpus import Vocabulary
from ct2vec._model.tree import Tree
from ct2vec._row_blocks import row_blocks

Matrix = NDArray[np.float32]
Architecture = Literal["skipgram", "cbow"]
# The words' own vectors, the tree nodes', and the words' as targets of negative sampling.
Role = Literal["inputs", "nodes", "outputs"]

ARCHITECTURES: tuple[Architecture, ...] = ("skipgram", "cbow")
ROLES: tuple[Role, ...] = ("inputs", "nodes", "outputs")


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
        return len(self.vocabulary) * core.aligned_zeros(1, self.size).nbytes

    def row_count(self, role: Role) -> int:
        return len(self.vocabulary) - (role == "nodes")

    def add_zeros(self, architecture: Architecture, role: Role) -> Matrix:
        """Add or replace a matrix, and return its view."""
        self.matrices.pop((architecture, role), None)
        self.matrices[architecture, role] = core.aligned_zeros(self.row_count(role), self.size)
        return self.rows(architecture, role)


def randomize(rows: Matrix, seed: tuple[int, ...]) -> None:
    """Give input vectors their start: uniform within 1 / size, as in gensim."""
    random = np.random.default_rng(seed)
    for part in row_blocks(rows):
        values = random.random(rows[part].shape, np.float32)
        values -= 0.5
        np.multiply(values, 2 / rows.shape[1], out=rows[part])
