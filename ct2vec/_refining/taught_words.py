"""Fuses a teacher's word vectors with the corpus's own, weighing the two word by word.

A linear map takes the teacher's space onto the corpus's. Where a word's two vectors agree far less
than those of words that are as frequent, the corpus uses the word in its own way, and the teacher
has no say. Elsewhere the corpus's say grows with the word's count.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ct2vec._model.fusion import most_used, principal_axes, turned_onto
from ct2vec._model.parameters import Matrix
from ct2vec._model.tree import Counts
from ct2vec._row_blocks import row_blocks
from ct2vec._vectors.search import lengths, unit

_RIDGE = 2.0  # against unit rows, so that a map needs several words for each of its dimensions
_FEWEST_WORDS = 20
_BAND = 400  # words of like frequency, among which the usual agreement is measured
_OWN_MEANING_PRIOR = 0.2
# A word with a meaning of its own may keep this part of the usual agreement, as by its word class.
_AGREEMENT_KEPT = 1 / 3
_HALF_SAY_COUNT = 30
_WEIGHT = 1.0
_WHITENING = 0.25


@dataclass(frozen=True, eq=False)
class Comparison:
    """Both learners' unit vectors around their means. A word that the teacher lacks has zeros."""

    own: Matrix
    taught: Matrix
    trust: NDArray[np.float32]
    """For each word, how likely it is that both mean the same by it."""
    to_teacher: Matrix
    """The linear map from ``own`` to ``taught``."""

    @classmethod
    def of(cls, own: Matrix, teacher: Matrix, counts: Counts, weight: float | None) -> Self:
        """If the user has chosen the teacher's ``weight``, it is trusted with all that it knows."""
        is_known = np.asarray(teacher.any(axis=1))
        own, taught = _centered(own), _centered(teacher)
        ranked = np.argsort(-counts, kind="stable")
        ranked = ranked[is_known[ranked] & own[ranked].any(axis=1)]
        trust, fitted = is_known.astype(np.float32), ranked[most_used(counts[ranked])]
        is_judged = weight is None and len(ranked) >= _FEWEST_WORDS
        for _ in range(2 * is_judged):  # the second time without the words that did not agree
            guesses = _left_out_guesses(taught, own, fitted, trust[fitted])
            trust[ranked] = _trust(guesses[ranked], own[ranked])
        to_teacher = _ridge(own[fitted], taught[fitted], trust[fitted])[0]
        return cls(own, taught, trust, to_teacher)

    def in_teachers_space(self, words: NDArray[np.intp] | slice) -> Matrix:
        """The teacher's vectors, or as far as it is not trusted, the corpus's in their place."""
        trust = self.trust[words, None]
        return unit(
            trust * self.taught[words] + (1 - trust) * unit(self.own[words] @ self.to_teacher)
        )


def taught_words(own: Matrix, both: Comparison, counts: Counts, weight: float | None) -> Matrix:
    """New vectors, on the axes and with the lengths of ``own``.

    ``weight`` is the teacher's beside the corpus's 1, for every word that it knows.
    """
    evidence = counts / (counts + _HALF_SAY_COUNT) if weight is None else 1
    own_say = np.asarray(1 - both.trust * (1 - evidence), np.float32)[:, None]
    teachers_say = _WEIGHT if weight is None else weight

    def side_by_side(words: NDArray[np.intp] | slice) -> Matrix:
        parts = own_say[words] * both.own[words], teachers_say * both.in_teachers_space(words)
        return unit(np.hstack(parts, dtype=np.float32))

    fitted, size = most_used(counts), own.shape[1]
    moments = np.zeros((size + both.taught.shape[1],) * 2)
    for part in row_blocks(fitted, 4096):
        wide = side_by_side(fitted[part]) * (counts[fitted[part], None] ** 0.25).astype(np.float32)
        moments += wide.T @ wide
    projection = principal_axes(moments, size, _WHITENING)
    fused = np.empty(own.shape, np.float32)
    for part in row_blocks(fused):
        fused[part] = unit(side_by_side(part) @ projection) * lengths(own[part])[:, None]
    return turned_onto(fused, own, counts)


def _centered(vectors: Matrix) -> Matrix:
    units = unit(vectors)
    has_one = units.any(axis=1, keepdims=True)
    return unit(units - has_one * (units.sum(axis=0) / max(has_one.sum(), 1)).astype(np.float32))


def _ridge(source: Matrix, target: Matrix, weights: NDArray[np.float32]) -> tuple[Matrix, Matrix]:
    """The map, and the inverse of the moments that it came from."""
    weighted = source * weights[:, None]
    inverse = np.linalg.inv(weighted.T @ source + _RIDGE * np.eye(source.shape[1]))
    return (inverse @ (weighted.T @ target)).astype(np.float32), inverse.astype(np.float32)


def _left_out_guesses(
    source: Matrix, target: Matrix, fitted: NDArray[np.intp], weights: NDArray[np.float32]
) -> Matrix:
    """The direction of each row of ``target`` by a map that was fitted without that word."""
    linear, inverse = _ridge(source[fitted], target[fitted], weights)
    guesses = source @ linear
    leverages = weights * np.einsum("ij,ij->i", source[fitted] @ inverse, source[fitted])
    guesses[fitted] -= leverages[:, None] * target[fitted]
    return unit(guesses)


def _trust(guesses: Matrix, own: Matrix) -> NDArray[np.float32]:
    """For words by falling count. Two unrelated words show what disagreement looks like."""
    agreement = np.einsum("ij,ij->i", guesses, own)
    chance = np.einsum("ij,ij->i", np.roll(guesses, 7, axis=0), own)
    trust = np.empty(len(own), np.float32)
    for band in np.array_split(np.arange(len(own)), len(own) // _BAND + 1):
        usual = np.median(agreement[band])
        spread = max(1.48 * np.median(np.abs(agreement[band] - usual)), 0.02)
        middle, scatter = np.median(chance[band]), max(chance[band].std(), 0.02)
        middle += _AGREEMENT_KEPT * (usual - middle)
        found = np.clip(agreement[band], middle, max(usual, middle))
        log_odds = ((found - middle) / scatter) ** 2 / 2 - ((found - usual) / spread) ** 2 / 2
        log_odds += np.log(scatter / spread * (1 - _OWN_MEANING_PRIOR) / _OWN_MEANING_PRIOR)
        trust[band] = 1 / (1 + np.exp(-np.clip(log_odds, -30, 30)))
    return trust
