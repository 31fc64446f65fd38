"""Keeps the arrays that gensim's users read and assign in step with the parameters that train.

The arrays are the truth: ``wv.vectors``, ``syn1neg`` and ``syn1``. Normally they are views of the
parameters, and a look at their identity shows that there is nothing to do. If a program has
replaced one, or changed the words, new parameters are made from what it left.

Fused vectors are no rows of the parameters. They stay as the program leaves them, and training adds
to them what it changes in the fusion.
"""

from dataclasses import dataclass, field, replace
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from ct2vec._core import train as core
from ct2vec._corpus import Vocabulary
from ct2vec._errors import SettingsError
from ct2vec._machine.memory import check_memory
from ct2vec._model.fusion import fuse, turned_onto
from ct2vec._model.growth import grow_tree
from ct2vec._model.parameters import Architecture, Matrix, MatrixKey, Parameters, Role, randomize
from ct2vec._model.settings import Settings
from ct2vec._model.tree import Tree
from ct2vec._row_blocks import non_finite_rows
from ct2vec._vectors.keyed_vectors import KeyedVectors
from ct2vec._vectors.keys import plain_keys

# gensim's name for each matrix that predicts words.
OUTPUTS: dict[Role, str] = {"outputs": "syn1neg", "nodes": "syn1"}


class Owner(Protocol):
    """A model, which may also have the attributes in ``OUTPUTS``."""

    wv: KeyedVectors


@dataclass(eq=False)
class Weights:
    parameters: Parameters = field(
        default_factory=lambda: Parameters(Vocabulary([], np.zeros(0, np.int64)), 1)
    )
    architecture: Architecture = "cbow"
    """That of the model whose matrices the arrays are. A recipe trains another beside it."""
    _shown: dict[str, Any] = field(default_factory=dict)
    """What the owner was last given, by name."""
    is_fused: bool = False
    """Whether ``wv.vectors`` are fused ones. Until an epoch has made them so, they are inputs."""
    _fusion: Matrix | None = None
    """The fusion that they were made from, on their axes, if it is known."""

    @classmethod
    def over(cls, wv: KeyedVectors, tree: Tree | None) -> Self:
        """For arrays from elsewhere, with the words of ``wv`` as the leaves of ``tree``."""
        words = Vocabulary(list(wv.index_to_key), np.zeros(len(wv), np.int64))
        return cls(Parameters(words, wv.vector_size, tree))

    def __getstate__(self) -> dict[str, Any]:
        # The owner's arrays are copied with it, and a copy of a view is no view.
        others = {k: m for k, m in self.parameters.matrices.items() if not self._is_shown(k)}
        return vars(self) | {"parameters": replace(self.parameters, matrices=others), "_shown": {}}

    def take(self, owner: Owner, settings: Settings, *, is_training: bool = False) -> Parameters:
        """The parameters, as the owner's arrays have them. A trainer's stay where they are."""
        wv = owner.wv
        if self.is_fused and not settings.fusion:
            raise SettingsError("wv holds fused vectors; keep recipe='fused' and sg=1")
        has_same_words = wv.index_to_key is self._shown.get("keys") and len(wv) == len(self._words)
        if is_training:
            if not has_same_words and wv.index_to_key != self._words:
                raise SettingsError("the words cannot change while the model trains; do it after")
            self._take_arrays(owner, self.parameters, slice(None))
        elif not has_same_words or not self._is_current(owner, settings):
            self._rebuild(owner, settings)
        elif self.architecture in self.parameters.centers:
            self._take_inputs(wv, self.parameters)
        else:
            return self.parameters
        self.show(owner)
        return self.parameters

    def start(self, owner: Owner, settings: Settings) -> None:
        """Give the owner's words the starting vectors that gensim would, and outputs of 0."""
        # These zeros take no memory, and the parameters get a copy of whatever stands here.
        owner.wv.vectors = np.broadcast_to(np.float32(0), (len(owner.wv), settings.vector_size))
        self._rebuild(owner, settings)
        randomize(self.parameters.rows(self.architecture), (settings.seed,))
        self.show(owner)

    def show(self, owner: Owner) -> None:
        """Give the owner arrays that hold what the parameters do."""
        wv = owner.wv
        self._show_inputs(wv)
        wv._counts = self.parameters.vocabulary.counts
        self._shown |= {"keys": wv.index_to_key, "counts": wv._counts, "vectors": wv.vectors}
        vars(owner).update({n: self._shown[n] for n in OUTPUTS.values() if n in self._shown})

    def recenter(self) -> None:
        """Let the centering of a recipe follow the mean, which training has moved."""
        self.parameters.centers = {}
        self.parameters.centers = {self.architecture: self.parameters.center(self.architecture)}

    def hold_fusion(self, wv: KeyedVectors, settings: Settings) -> None:
        """Call before training, so that its changes can be told from the program's."""
        if self.is_fused and self._fusion is None:
            fusion = fuse(self.parameters, settings.spelling)
            self._fusion = turned_onto(fusion, wv.vectors, self.parameters.vocabulary.counts)

    def fuse_into(self, wv: KeyedVectors, settings: Settings) -> None:
        """Bring the fused vectors up to date with an epoch."""
        parameters, before = self.parameters, self._fusion
        after, parameters.fused = parameters.fused, None  # the loop leaves its last one there
        if after is None:
            after = fuse(parameters, settings.spelling)
        if before is None:
            wv.vectors = after.copy()
        else:
            after = turned_onto(after, before, parameters.vocabulary.counts)
            wv.vectors = after + (wv.vectors - before)
        self.is_fused, self._fusion = True, after

    def _is_shown(self, key: MatrixKey) -> bool:
        """Whether one of the owner's arrays holds this matrix."""
        return key[0] == self.architecture and not (self.is_fused and key[1] == "inputs")

    @property
    def _words(self) -> list[Any]:
        return self.parameters.vocabulary.words

    @property
    def _center(self) -> Matrix | None:
        return self.parameters.centers.get(self.architecture)

    def _is_current(self, owner: Owner, settings: Settings) -> bool:
        now = {"counts": owner.wv._counts, "vectors": owner.wv.vectors}
        now |= {name: getattr(owner, name, None) for name in OUTPUTS.values()}
        return (
            self.architecture == _architecture(settings)
            and self.parameters.position_count == _position_count(settings)
            and all(self._shown.get(name) is array for name, array in now.items())
            and all(OUTPUTS[role] in self._shown for role in _roles(settings))
        )

    def _new_parameters(self, vocabulary: Vocabulary, settings: Settings) -> Parameters:
        return Parameters(
            vocabulary, settings.vector_size, position_count=_position_count(settings)
        )

    def _lay_out(self, parameters: Parameters, wv: KeyedVectors, settings: Settings) -> None:
        """Give new parameters any rows that they need beside one for each word."""

    def _show_inputs(self, wv: KeyedVectors) -> None:
        if not self.is_fused:
            wv.vectors = self.parameters.read(self.architecture, slice(None), self._center)
        elif not wv.vectors.flags.writeable:  # those of a file
            wv.vectors = np.array(wv.vectors)

    def _take_inputs(self, wv: KeyedVectors, parameters: Parameters) -> None:
        center = parameters.centers.get(self.architecture)
        if center is None and parameters.is_inputs(self.architecture, wv.vectors):
            return
        vectors = checked_matrix("wv.vectors", wv.vectors, parameters.size, len(wv))
        if self.is_fused:
            wv.vectors = vectors
            return
        shown = parameters.read(self.architecture, slice(None), center)
        if center is None:
            shown[:] = vectors
        else:  # adding the center and taking it off again would change the others' last bits
            changed = np.flatnonzero((vectors != shown).any(axis=1))
            parameters.write(self.architecture, changed, vectors[changed], center)

    def _take_arrays(
        self, owner: Owner, parameters: Parameters, sources: NDArray[np.intp] | slice
    ) -> None:
        """``sources`` has the row that each word had before, or -1."""
        self._take_inputs(owner.wv, parameters)
        for role, name in OUTPUTS.items():
            array = getattr(owner, name, None)
            if name in self._shown and array is not None and array is not self._shown[name]:
                array = checked_matrix(name, array, parameters.size)
                _copy_rows(array, self._shown[name], sources, role)

    def _rebuild(self, owner: Owner, settings: Settings) -> None:
        wv, old, was = owner.wv, self.parameters, self.architecture
        words = plain_keys(wv.index_to_key)
        counts = np.array(wv._attribute("count"), np.int64)
        if len(counts) != len(words):
            raise SettingsError("wv has keys without counts; add keys with wv.add_vectors")
        new = self._new_parameters(Vocabulary(words, counts), settings)
        self._lay_out(new, wv, settings)
        roles = _roles(settings) | {r for r, name in OUTPUTS.items() if hasattr(owner, name)}
        check_memory(
            (new.row_count(_architecture(settings), "inputs") + len(roles) * len(words))
            * (1 + settings.has_two_models)
            * new.row_bytes,
            "lower vector_size, or raise min_count",
        )
        sources: NDArray[np.intp] | slice = slice(None)
        if words[: len(self._words)] != self._words:
            rows = dict(zip(self._words, range(len(self._words)), strict=True))
            sources = np.array([rows.get(word, -1) for word in words], np.intp)
        if "nodes" in roles and len(words) > 1:
            tree = old.tree if isinstance(sources, slice) else None
            new.tree = grow_tree(tree, counts) if tree else Tree.huffman(counts)

        # Nothing of this object changes until all the arrays have passed their checks.
        fresh = replace(self, parameters=new, architecture=_architecture(settings), _shown={})
        if old.size != new.size:
            fresh.is_fused, fresh._fusion = False, None
        elif self._fusion is not None:
            fresh._fusion = np.zeros((len(words), new.size), np.float32)
            _copy_rows(self._fusion, fresh._fusion, sources, "inputs")
        center = old.centers.get(was) if old.size == new.size else None
        if settings.center or center is not None:
            zeros = np.zeros(new.size, np.float32)
            new.centers = {fresh.architecture: zeros if center is None else center}
        new.add_zeros(fresh.architecture, "inputs")
        for role in roles:
            # gensim gives the tree a row for each word, which is one more than it has nodes.
            matrix = core.aligned_zeros(len(words), new.size)
            new.matrices[fresh.architecture, role] = matrix[
                : new.row_count(fresh.architecture, role)
            ]
            fresh._shown[OUTPUTS[role]] = matrix[:, : new.size]
        fresh._take_arrays(owner, new, sources)
        for key in old.matrices if settings.has_two_models and old.size == new.size else ():
            if self._is_shown(key) or fresh._is_shown(key):
                continue
            if key[1] == "positions":
                if new.position_count:
                    new.add_zeros(*key)[:] = 1
                    new.extend_from(old, key[0], key)
            elif key[1] != "inputs" or not (old.word_rows or new.word_rows):
                _copy_rows(old.rows(*key), new.add_zeros(*key), sources, key[1])
            elif isinstance(sources, slice):  # else training starts that matrix afresh
                new.add_zeros(*key)
                new.extend_from(old, key[0], key)
        vars(self).update(vars(fresh))


def word_gains(wv: KeyedVectors) -> NDArray[np.float32] | None:
    """``wv.vectors_lockf`` with a factor for each word, or None if it is the lone 1 of a new model.

    It is that very array afterwards, so a trainer sees what is changed in it later.
    """
    gains = np.ascontiguousarray(wv.vectors_lockf, np.float32).reshape(-1)
    if len(gains) == 1 and gains[0] == 1:
        return None
    if len(gains) != len(wv):
        fill = gains[0] if len(gains) == 1 else 1  # words that came later are free
        gains = np.pad(gains[: len(wv)], (0, max(len(wv) - len(gains), 0)), constant_values=fill)
    if gains.__array_interface__ != getattr(wv.vectors_lockf, "__array_interface__", None):
        wv.vectors_lockf = gains
    return wv.vectors_lockf


def _architecture(settings: Settings) -> Architecture:
    return "skipgram" if settings.sg else "cbow"


def _position_count(settings: Settings) -> int:
    return 2 * settings.window * settings.positions


def _roles(settings: Settings) -> set[Role]:
    used: dict[Role, int] = {"outputs": settings.negative, "nodes": settings.hs}
    return {role for role, on in used.items() if on}


def checked_matrix(name: str, array: Any, size: int, rows: int | None = None) -> Matrix:
    matrix: Matrix = np.asarray(array, np.float32)
    if matrix.ndim != 2 or matrix.shape[1] != size or rows not in (None, len(matrix)):
        raise SettingsError(f"{name} has the shape {matrix.shape}; give it a row of {size} a word")
    if odd := non_finite_rows(matrix):
        raise SettingsError(f"{name} has nan or inf in row {odd[0]}; replace them")
    return matrix


def _copy_rows(old: Matrix, new: Matrix, sources: NDArray[np.intp] | slice, role: Role) -> None:
    """Words that have moved take their rows along, but they have a new tree, whose nodes are 0."""
    if isinstance(sources, slice):
        new[: len(old)] = old[: len(new)]
    elif role != "nodes":
        known = (sources >= 0) & (sources < len(old))
        new[known] = old[sources[known]]
