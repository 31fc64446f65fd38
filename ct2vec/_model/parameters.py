"""Everything that training changes, laid out as the core wants it."""

from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from ct2vec._core import train as core
from ct2vec._corpus import Vocabulary
from ct2vec._model.rare_counts import RareCounts
from ct2vec._model.tree import Tree
from ct2vec._model.word_rows import WordRows
from ct2vec._row_blocks import non_finite_rows, row_blocks
from ct2vec._storage.migrations.pickles import parameters_state
from ct2vec._vectors.subwords import Subwords
from ct2vec._vectors.tag_vectors import TagVectors

Matrix = NDArray[np.float32]
Architecture = Literal["skipgram", "cbow"]
# The words' own vectors, the tree nodes', and the words' as targets of negative sampling,
# CBOW's weights for the positions in a window, and the rows that bags are made of.
Role = Literal["inputs", "nodes", "outputs", "positions", "features"]
MatrixKey = tuple[Architecture, Role]

ARCHITECTURES: tuple[Architecture, ...] = ("skipgram", "cbow")
ROLES: tuple[Role, ...] = ("inputs", "nodes", "outputs", "positions", "features")


@dataclass(eq=False)
class Parameters:
    """The matrices of one model or of two, over one vocabulary and one tree."""

    vocabulary: Vocabulary
    size: int
    tree: Tree | None = None
    matrices: dict[MatrixKey, Matrix] = field(default_factory=dict)
    centers: dict[Architecture, Matrix] = field(default_factory=dict)
    """What centering takes off a model's vectors, where that is fixed and no longer their mean."""
    word_rows: dict[Architecture, WordRows] = field(default_factory=dict)
    """For each model with subwords, the input rows of each word. Otherwise a word has one."""
    position_count: int = 0
    feature_count: int = 0
    fused: Matrix | None = None
    """The word vectors of a model with fusion, once they have been made from the matrices."""
    fused_from: Vocabulary | None = None
    """The counts that weighed the words in that fusion, since an update changes them."""
    rare_counts: RareCounts = field(default_factory=RareCounts)
    """The uses so far of words that have been too rare to get a row."""
    teacher_vectors: dict[str, NDArray[Any]] = field(default_factory=dict)
    """What a teacher has said of the words and of some texts, until the run has used it."""
    tags: TagVectors | None = None
    """The input rows of documents' tags. The table holds the very matrix that is trained."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(vars(Parameters(state["vocabulary"], 1)) | parameters_state(state))
        self._copy(key for key in self.matrices if key[1] == "nodes")

    def rows(self, architecture: Architecture, role: Role = "inputs") -> Matrix:
        return self.matrices[architecture, role]

    @property
    def row_bytes(self) -> int:
        return 4 * self.size

    def bytes_for(self, keys: Iterable[MatrixKey]) -> int:
        return self.row_bytes * sum(self.row_count(*key) for key in keys)

    def row_count(self, architecture: Architecture, role: Role) -> int:
        if role == "positions":
            return self.position_count
        if role == "features":
            return self.feature_count
        if role == "inputs" and architecture in self.word_rows:
            return len(self.vocabulary) + len(self.word_rows[architecture].buckets)
        return max(len(self.vocabulary) - (role == "nodes"), 0)

    def add_zeros(self, architecture: Architecture, role: Role) -> Matrix:
        """Add or replace a matrix."""
        self.matrices.pop((architecture, role), None)
        count = self.row_count(architecture, role)
        matrix: Matrix = core.aligned_zeros(count + (role == "nodes"), self.size)[:count]
        self.matrices[architecture, role] = matrix
        return matrix

    def to_overwrite(self, architecture: Architecture, role: Role, *, is_training: bool) -> Matrix:
        """A trainer holds its matrix. Otherwise it is a new one, as a program may keep the old."""
        return self.rows(architecture, role) if is_training else self.add_zeros(architecture, role)

    def nodes_for_gensim(self, architecture: Architecture) -> Matrix:
        """gensim gives the tree a row for each word, and so ``add_zeros`` leaves one to spare."""
        nodes, shape = self.rows(architecture, "nodes"), (len(self.vocabulary), self.size)
        if not nodes.flags.writeable:
            return np.broadcast_to(np.pad(nodes, ((0, shape[0] - len(nodes)), (0, 0))), shape)
        return np.lib.stride_tricks.as_strided(nodes, shape, (self.row_bytes, 4))

    def make_writable(self) -> None:
        """Copy the matrices that are mapped from a file."""
        self._copy(key for key, matrix in self.matrices.items() if not matrix.flags.writeable)

    def copy(self) -> Self:
        fused = None if self.fused is None else np.array(self.fused)
        twin = replace(self, matrices=dict(self.matrices), fused=fused, tags=deepcopy(self.tags))
        twin._copy(self.matrices)
        return twin

    def _copy(self, keys: Iterable[MatrixKey]) -> None:
        for key in list(keys):
            old = self.matrices[key]
            self.add_zeros(*key)[:] = old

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
        tags = [self.tags._matrix] if self.tags else []
        return not any(map(non_finite_rows, [*self.matrices.values(), *tags]))

    def center(self, architecture: Architecture) -> Matrix:
        if architecture in self.centers:
            return self.centers[architecture]
        if (architecture, "inputs") not in self.matrices or not len(self.vocabulary):
            return np.zeros(self.size, np.float32)
        vectors = self.read(architecture, slice(None), None)
        return np.asarray(vectors.mean(axis=0, dtype=np.float64), np.float32)

    def fix_center(self, architecture: Architecture) -> None:
        """From now on, the center no longer follows the mean."""
        self.centers = {**self.centers, architecture: self.center(architecture)}

    def vectors(self, architecture: Architecture, *, centered: bool) -> Matrix:
        """A model's word vectors: its very inputs if possible, and else a new matrix."""
        if not centered and architecture not in self.word_rows:
            return self.rows(architecture)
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
            rows = word_rows.means(self.matrices[architecture, "inputs"], words)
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


def randomize(rows: Matrix, seed: tuple[int, ...]) -> None:
    """Give input vectors their start: uniform within 1 / size, as in gensim."""
    random = np.random.default_rng(seed)
    for part in row_blocks(rows):
        values = random.random(rows[part].shape, np.float32)
        values -= 0.5
        np.multiply(values, 2 / rows.shape[1], out=rows[part])
