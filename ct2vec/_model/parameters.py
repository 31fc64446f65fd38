"""Everything that training changes, laid out as the core wants it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ct2vec._core import train as core
from ct2vec._corpus import Vocabulary
from ct2vec._corpus.tokenizers import SPACES, Tokenizer
from ct2vec._model.tree import Tree
from ct2vec._model.word_rows import WordRows
from ct2vec._row_blocks import non_finite_rows, row_blocks
from ct2vec._vectors.subwords import Subwords

Matrix = NDArray[np.float32]
Architecture = Literal["skipgram", "cbow"]
# The words' own vectors, the tree nodes', and the words' as targets of negative sampling,
# and CBOW's weights for the positions in a window.
Role = Literal["inputs", "nodes", "outputs", "positions"]
MatrixKey = tuple[Architecture, Role]

ARCHITECTURES: tuple[Architecture, ...] = ("skipgram", "cbow")
ROLES: tuple[Role, ...] = ("inputs", "nodes", "outputs", "positions")


@dataclass(eq=False)
class Parameters:
    """The matrices of one model or of two, over one vocabulary and one tree.

    Their rows are padded with zeros, from ``size`` up to a whole number of cache lines.
    """

    vocabulary: Vocabulary
    size: int
    tree: Tree | None = None
    matrices: dict[MatrixKey, Matrix] = field(default_factory=dict)
    centers: dict[Architecture, Matrix] = field(default_factory=dict)
    """What centering takes off a model's vectors, where that is fixed and no longer their mean."""
    word_rows: dict[Architecture, WordRows] = field(default_factory=dict)
    """For each model with subwords, the input rows of each word. Otherwise a word has one."""
    position_count: int = 0
    fused: Matrix | None = None
    """The word vectors of a model with fusion, once they have been made from the matrices."""
    tokenizer: Tokenizer = SPACES
    """The rule that split the text into these words."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        # A pickle of an earlier release lacks the later fields.
        vars(self).update(vars(Parameters(state["vocabulary"], state["size"])) | state)

    def rows(self, architecture: Architecture, role: Role = "inputs") -> Matrix:
        """A view of a matrix without its padding."""
        return self.matrices[architecture, role][:, : self.size]

    @property
    def row_bytes(self) -> int:
        return core.aligned_zeros(1, self.size).nbytes

    def bytes_for(self, keys: Iterable[MatrixKey]) -> int:
        return self.row_bytes * sum(self.row_count(*key) for key in keys)

    def row_count(self, architecture: Architecture, role: Role) -> int:
        if role == "positions":
            return self.position_count
        if role == "inputs" and architecture in self.word_rows:
            return len(self.vocabulary) + len(self.word_rows[architecture].buckets)
        return len(self.vocabulary) - (role == "nodes")

    def add_zeros(self, architecture: Architecture, role: Role) -> Matrix:
        """Add or replace a matrix, and return its view."""
        self.matrices.pop((architecture, role), None)
        self.matrices[architecture, role] = core.aligned_zeros(
            self.row_count(architecture, role), self.size
        )
        return self.rows(architecture, role)

    def copy_from(self, other: "Parameters") -> None:
        """Take the tree and a copy of the matrices of ``other``, which has the same words."""
        self.tree, self.centers = other.tree, dict(other.centers)
        self.fused = None if other.fused is None else np.array(other.fused)
        for key in other.matrices:
            self.add_zeros(*key)[:] = other.rows(*key)

    def extend_from(self, other: "Parameters", source: Architecture, key: MatrixKey) -> None:
        """Copy a matrix of the model ``source`` in ``other``, whose words are the first of these.

        The other rows are left as they are.
        """
        architecture, role = key
        rows, old = self.rows(*key), other.rows(source, role)
        theirs, ours = other.word_rows.get(source), self.word_rows.get(architecture)
        known = len(other.vocabulary)
        if role != "inputs" or not (theirs or ours):
            rows[: len(old)] = old[: len(rows)]
        elif theirs and ours and theirs.ngrams == ours.ngrams:
            rows[:known] = old[:known]
            rows[len(self.vocabulary) + np.searchsorted(ours.buckets, theirs.buckets)] = old[known:]
        else:
            self.write(architecture, np.arange(known), other.read(source, slice(None), None), None)

    def are_finite(self) -> bool:
        return not any(map(non_finite_rows, self.matrices.values()))

    def center(self, architecture: Architecture) -> Matrix:
        if architecture in self.centers:
            return self.centers[architecture]
        vectors = self.read(architecture, slice(None), None)
        return np.asarray(vectors.mean(axis=0, dtype=np.float64), np.float32)

    def vectors(self, architecture: Architecture, *, centered: bool) -> Matrix:
        """A model's word vectors: a view of its inputs if possible, and else a new matrix."""
        return self.read(architecture, slice(None), self.center(architecture) if centered else None)

    def subwords(self, architecture: Architecture, *, centered: bool) -> Subwords | None:
        """What gives a vector to a word outside the vocabulary. Its rows are a view."""
        if (word_rows := self.word_rows.get(architecture)) is None:
            return None
        rows = self.rows(architecture)[len(self.vocabulary) :]
        offset = self.center(architecture) if centered else None
        return Subwords(word_rows.ngrams, word_rows.buckets, rows, offset)

    def read(
        self, architecture: Architecture, words: NDArray[np.intp] | slice, center: Matrix | None
    ) -> Matrix:
        if word_rows := self.word_rows.get(architecture):
            rows = word_rows.means(self.matrices[architecture, "inputs"], words)[:, : self.size]
        else:
            rows = self.rows(architecture)[words]
        return rows if center is None else rows - center

    def write(
        self,
        architecture: Architecture,
        words: NDArray[np.intp],
        vectors: Matrix,
        center: Matrix | None,
    ) -> None:
        """Change the words' own rows so that ``read`` gives ``vectors``. No other word moves."""
        if word_rows := self.word_rows.get(architecture):
            changes = vectors - self.read(architecture, words, center)
            self.rows(architecture)[words] += word_rows.lengths[words, None] * changes
        else:
            self.rows(architecture)[words] = vectors if center is None else vectors + center

    def is_inputs(self, architecture: Architecture, vectors: NDArray[Any]) -> bool:
        """Whether ``vectors`` are the very memory of a model's inputs."""
        return bool(self.rows(architecture).__array_interface__ == vectors.__array_interface__)


def randomize(rows: Matrix, seed: tuple[int, ...]) -> None:
    """Give input vectors their start: uniform within 1 / size, as in gensim."""
    random = np.random.default_rng(seed)
    for part in row_blocks(rows):
        values = random.random(rows[part].shape, np.float32)
        values -= 0.5
        np.multiply(values, 2 / rows.shape[1], out=rows[part])
