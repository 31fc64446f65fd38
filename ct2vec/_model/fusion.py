"""Makes one set of word vectors out of both models.

Skip-gram's inputs, CBOW's inputs and CBOW's outputs each describe a word, in axes of their own and
with errors of their own. Their unit rows are laid side by side, and the principal components of
that wider table keep what they agree on.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import compress
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ct2vec._corpus import Vocabulary
from ct2vec._interruptible import interruptible
from ct2vec._model.parameters import Matrix, MatrixKey, Parameters
from ct2vec._model.settings import Settings
from ct2vec._model.spelling import add_spelling
from ct2vec._row_blocks import row_blocks
from ct2vec._vectors.search import lengths, nearest, unit
from ct2vec._vectors.subwords import Subwords

# The weight of each table. Skip-gram's outputs add nothing to these.
_TABLES: dict[MatrixKey, float] = {
    ("skipgram", "inputs"): 1,
    ("cbow", "inputs"): 0.7,
    ("cbow", "outputs"): 0.7,
}
# Each component is divided by its variance to this power. At 0.5 all would count the same.
_WHITENING = 0.2
_LEAST_VARIANCE = 1e-3  # of the greatest; a short vocabulary leaves some components empty
# Words that the text says little about lie near the direction that all of skip-gram's vectors
# share. Keeping some of it, as a last dimension, helps to tell similar words from related ones.
_COMMON_WEIGHT = 0.8
_STEEPEST_COMMON = 1.0
_FEWEST_DIMENSIONS_TO_SPARE_ONE = 32
# Axes and maps are fitted to so many of the most frequent words.
_FITTED_WORDS = 50_000
_NEIGHBOURS, _LEAST_TURN = 5, 0.01
_WIDEST_MISS = 3  # times the median

_eigh = interruptible(np.linalg.eigh)


def fuse(parameters: Parameters, spelling: float) -> Matrix:
    """The word vectors. A word that joined the model after its training has no say, and gets 0."""
    vocabulary = parameters.vocabulary
    tables = {key: _table(parameters, key) for key in _TABLES if key in parameters.matrices}
    is_trained = np.asarray(parameters.rows("skipgram")[: len(vocabulary)].any(axis=1))
    if is_trained.all() or not is_trained.any():
        return _fuse(tables, vocabulary, spelling)
    trained = Vocabulary(
        list(compress(vocabulary.words, is_trained)), vocabulary.counts[is_trained]
    )
    fused = np.zeros((len(vocabulary), parameters.size), np.float32)
    fused[is_trained] = _fuse(
        {k: rows[is_trained] for k, rows in tables.items()}, trained, spelling
    )
    return fused


@dataclass(frozen=True, eq=False)
class Anchor:
    """Fused vectors from before some training, whose axes and edits later ones keep."""

    shown: Matrix
    """As the user may have edited them."""
    fusion: Matrix
    """What the matrices fused into at that time, on the same axes."""
    counts: NDArray[np.int64]
    is_held: NDArray[np.bool_]
    """Which words keep their vectors, whatever changes."""
    earlier_counts: NDArray[np.int64]
    """Those of the texts that ``shown`` was trained on."""
    is_for_texts: bool

    @classmethod
    def of(
        cls, parameters: Parameters, settings: Settings, is_held: NDArray[np.bool_] | None = None
    ) -> Self | None:
        if (shown := parameters.fused) is None:
            return None
        words, counts = parameters.vocabulary.words, parameters.vocabulary.counts
        if then := parameters.fused_from:
            parameters = replace(parameters, vocabulary=Vocabulary(words, then.counts_of(words)))
        fusion = turned_onto(fuse(parameters, settings.spelling), shown, counts)
        is_held = np.zeros(len(shown), bool) if is_held is None else is_held
        earlier = parameters.vocabulary.counts
        return cls(shown, fusion, counts, is_held, earlier, bool(settings.text_epochs))

    def moved_to(self, fusion: Matrix) -> Matrix:
        """The old vectors, plus all that has changed in the fusion, which may have more words."""
        moved = turned_onto(fusion, self.fusion, self.counts)
        moved[: len(self.shown)] += self.shown - self.fusion
        moved[np.flatnonzero(self.is_held)] = self.shown[self.is_held]
        if len(moved) > len(self.shown):
            self._follow_neighbours(moved[len(self.shown) :])
        return moved

    def _follow_neighbours(self, new: Matrix) -> None:
        """If a teacher or tuning has turned most old words, new ones must turn with them.

        They take the linear map that fits the old words, and what it misses of their nearest.
        """
        old = most_used(self.counts[: len(self.shown)])
        fusion, shown = unit(self.fusion[old]), unit(self.shown[old])
        if not len(old) or np.median(lengths(shown - fusion)) < _LEAST_TURN:
            return
        moments = fusion.T @ fusion + np.eye(fusion.shape[1], dtype=np.float32)
        linear = np.linalg.solve(moments, fusion.T @ shown)
        misses, norms = shown - fusion @ linear, lengths(fusion)
        for part in row_blocks(new, 4096):
            own = unit(new[part])
            near = nearest(fusion, norms, own, _NEIGHBOURS)[0]
            new[part] = unit(own @ linear + misses[near].mean(axis=1)) * lengths(new[part])[:, None]


def turned_onto(source: Matrix, target: Matrix, counts: NDArray[np.int64]) -> Matrix:
    """``source``, turned so that its words with ``counts`` lie nearest to those of ``target``.

    Each fusion has axes of its own, so two are comparable only after this.
    """
    from scipy.linalg import orthogonal_procrustes

    anchors = most_used(counts)
    anchors = anchors[source[anchors].any(axis=1) & target[anchors].any(axis=1)]
    if not len(anchors):
        return source
    ours, theirs = unit(source[anchors]), unit(target[anchors])
    rotation = orthogonal_procrustes(ours, theirs)[0]
    # A word that the user has moved says nothing about the axes.
    misses = lengths(ours @ rotation - theirs)
    fits = misses <= _WIDEST_MISS * np.median(misses)
    rotation = orthogonal_procrustes(ours[fits], theirs[fits])[0]
    return source @ np.asarray(rotation, np.float32)


def fused_subwords(parameters: Parameters, fused: Matrix) -> Subwords | None:
    """Skip-gram's n-grams, through the linear map that best takes its words to ``fused``."""
    subwords = parameters.subwords("skipgram", centered=True)
    if subwords is None:
        return None
    words = most_used(parameters.vocabulary.counts)
    own = parameters.read("skipgram", words, subwords.offset).astype(np.float64)
    mean = fused[words].mean(axis=0)
    squares = own.T @ own
    squares += np.eye(len(squares)) * (1e-6 * np.trace(squares) + 1e-30)
    linear = np.linalg.solve(squares, own.T @ (fused[words] - mean))
    return subwords.transformed(linear, mean - own.mean(axis=0) @ linear)


def most_used(counts: NDArray[np.int64]) -> NDArray[np.intp]:
    return np.argsort(-counts, kind="stable")[:_FITTED_WORDS]


def _fuse(tables: Mapping[MatrixKey, Matrix], vocabulary: Vocabulary, spelling: float) -> Matrix:
    """Each vector is as long as skip-gram's centered one, so means weigh words alike."""
    skipgram = tables["skipgram", "inputs"]
    size = skipgram.shape[1]
    mean = skipgram.mean(axis=0, dtype=np.float64).astype(np.float32)
    has_common = size >= _FEWEST_DIMENSIONS_TO_SPARE_ONE
    fused = np.zeros(skipgram.shape, np.float32)
    components = fused[:, : size - has_common]
    _project([(_TABLES[key], rows) for key, rows in tables.items()], vocabulary.counts, components)
    add_spelling(components, vocabulary, spelling)
    for rows in row_blocks(fused):
        components[rows] = unit(components[rows])
        if has_common:
            fused[rows, -1] = _COMMON_WEIGHT * _slopes(skipgram[rows], mean)
        fused[rows] = unit(fused[rows]) * lengths(skipgram[rows] - mean)[:, None]
    return fused


def _project(tables: list[tuple[float, Matrix]], counts: NDArray[np.int64], out: Matrix) -> None:
    """Fill ``out`` with the unit rows of the leading components of the weighted ``tables``."""
    # Rows are scaled before they are centered, or the longest would decide the mean.
    means = [
        sum(unit(table[rows]).sum(axis=0) for rows in row_blocks(table)) / len(table)
        for _, table in tables
    ]

    def side_by_side(rows: NDArray[np.intp] | slice) -> Matrix:
        parts = zip(tables, means, strict=True)
        wide = [weight * unit(unit(table[rows]) - mean) for (weight, table), mean in parts]
        return np.hstack(wide, dtype=np.float32)

    fitted = most_used(counts)
    moments = np.zeros((sum(table.shape[1] for _, table in tables),) * 2)
    for part in row_blocks(fitted, 4096):
        weighted = side_by_side(fitted[part]) * (counts[fitted[part], None] ** 0.25).astype("f4")
        moments += weighted.T @ weighted
    projection = principal_axes(moments, out.shape[1], _WHITENING)
    for rows in row_blocks(out):
        out[rows] = unit(side_by_side(rows) @ projection)


def principal_axes(moments: NDArray[np.floating], count: int, whitening: float) -> Matrix:
    """The leading ones as columns, each divided by its variance to the power ``whitening``."""
    variances, axes = (each[..., ::-1][..., :count] for each in _eigh(moments))
    axes = axes * np.sign(axes.sum(axis=0) + 1e-30)  # either sign is an answer
    floor = max(_LEAST_VARIANCE * variances[0], 1e-30)
    return np.asarray(axes * np.maximum(variances, floor) ** -whitening, np.float32)


def _table(parameters: Parameters, key: MatrixKey) -> Matrix:
    return (
        parameters.read(key[0], slice(None), None) if key[1] == "inputs" else parameters.rows(*key)
    )


def _slopes(vectors: Matrix, mean: Matrix) -> Matrix:
    """Each vector's length along ``mean``, over its length across it."""
    cosines = np.clip(unit(vectors) @ unit(mean), -0.999, 0.999)
    slopes: Matrix = np.clip(cosines / np.sqrt(1 - cosines**2), -_STEEPEST_COMMON, _STEEPEST_COMMON)
    return slopes
