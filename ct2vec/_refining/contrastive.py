"""Tunes word vectors so that the plain mean of a text's words finds texts of the same kind.

Each text in a batch has a partner, and is trained to pick it out from the partners of the others.
At first the pair is two halves of the text's own words. Later the partner is mostly one of the
text's nearest neighbours, which joins words that mean the same and so never share a text.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ct2vec._model.parameters import Matrix
from ct2vec._refining.text_samples import Ids, Texts, shuffled_texts
from ct2vec._vectors import search

Progress = Callable[[float], object]

_BATCH = 512
_RATE = 0.25
_MOST_TOKENS = 96  # of a text at one step, since more tell its kind no better
_EPOCHS_WITHOUT_NEIGHBOURS = 2
_EPOCHS_PER_SEARCH = 3
_NEIGHBOURS, _TEXTS_PER_NEIGHBOUR = 15, 100
# A corpus with more well-attested words than this has more subjects than a vector can hold apart.
_WELL_ATTESTED, _BROAD_VOCABULARY, _LEAST_STRENGTH = 5, 40_000, 0.1


@dataclass(frozen=True)
class _Pairing:
    sharpness: float
    """What a cosine is multiplied by in the softmax."""
    hops: int
    """From neighbour to neighbour, which keeps to a cluster better than one long hop does."""
    neighbour_share: float
    """Of the partners. The others are the text's own other half."""
    kept_share: float
    """Of the words of a text and of its neighbour."""


_ALONE = _Pairing(sharpness=4, hops=3, neighbour_share=0.75, kept_share=0.8)
# A teacher's neighbours are seldom wrong, so they can be followed more closely.
_TAUGHT = _Pairing(sharpness=12, hops=2, neighbour_share=1, kept_share=0.9)


def inverse_document_frequencies(stream: Ids, words: int) -> NDArray[np.float32]:
    texts, users = 0, np.zeros(words)
    for group in shuffled_texts(stream, np.random.default_rng(0)):
        pairs = np.unique(group.owners * words + group.ids)
        texts, users = texts + len(group), users + np.bincount(pairs % words, minlength=words)
    return np.asarray(np.log((texts + 2) / (users + 1)), np.float32)


def tuning_strength(counts: NDArray[np.int64]) -> float:
    """The part of the tuning to keep. In a broad corpus, its clusters would blur finer likeness."""
    words = max(int((counts >= _WELL_ATTESTED).sum()), _BROAD_VOCABULARY)
    return max((_BROAD_VOCABULARY / words) ** 4, _LEAST_STRENGTH)


class Tuner:
    """Changes ``rows`` in place, by Adagrad. A row moves by its length times its gain."""

    def __init__(self, rows: Matrix, gains: NDArray[np.float32], seed: int) -> None:
        self._rows, self._random = rows, np.random.default_rng(seed)
        self._steps = _RATE * gains * search.lengths(rows)
        self._squares = np.zeros(len(rows), np.float32)

    def tune(self, stream: Ids, epochs: int, progress: Progress) -> None:
        """A group of texts has all its epochs in a row, since neighbours are found within it."""
        done = 0
        for texts in shuffled_texts(stream, self._random):
            near = None
            for epoch in range(epochs):
                since = epoch - _EPOCHS_WITHOUT_NEIGHBOURS
                if since >= 0 and not since % _EPOCHS_PER_SEARCH:
                    near = _neighbours(texts.bags(len(self._rows)) @ self._rows)
                self._epoch(texts, near, _ALONE)
                done += len(texts.ids) + len(texts)
                progress(min(done / (epochs * len(stream)), 1))

    def follow(self, texts: Texts, teacher: Matrix, epochs: int, progress: Progress) -> None:
        """The neighbours are those of ``teacher``, which has a vector for each text."""
        near = _neighbours(teacher)
        for epoch in range(epochs):
            self._epoch(texts, near, _TAUGHT)
            progress((epoch + 1) / epochs)

    def _epoch(self, texts: Texts, near: NDArray[np.intp] | None, pairing: _Pairing) -> None:
        for batch in np.array_split(self._random.permutation(len(texts)), len(texts) // _BATCH + 1):
            pairs = _pairs(texts, batch, near, pairing, self._random)
            used, gradient = _gradient(pairs, self._rows, pairing.sharpness)
            self._squares[used] += np.einsum("ij,ij->i", gradient, gradient)
            gradient *= (self._steps[used] / np.sqrt(self._squares[used] + 1e-12))[:, None]
            self._rows[used] -= gradient


def _neighbours(vectors: Matrix) -> NDArray[np.intp]:
    """Each text's nearest texts, itself among them."""
    count, units = min(_NEIGHBOURS, len(vectors) // _TEXTS_PER_NEIGHBOUR + 1), search.unit(vectors)
    return search.nearest(units, search.lengths(units), units, count)[0]


def _pairs(
    texts: Texts,
    batch: NDArray[np.intp],
    near: NDArray[np.intp] | None,
    pairing: _Pairing,
    random: np.random.Generator,
) -> Texts:
    """A part of each text, and after them all a part of each one's partner."""
    partners = batch
    if near is not None:
        for _ in range(pairing.hops):
            partners = near[partners, random.integers(near.shape[1], size=len(batch))]
        partners = np.where(random.random(len(batch)) < pairing.neighbour_share, partners, batch)
    both = texts.some(np.concatenate([batch, partners]), _MOST_TOKENS, random)
    owners, is_own = both.owners, np.tile(partners == batch, 2)
    # All the uses of a word in a text draw alike, so that two halves have no word in common.
    salts = random.integers(2**63, size=2 * len(batch), dtype=np.uint64) * 2 + 1
    salts[len(batch) :][partners == batch] = salts[: len(batch)][partners == batch]
    draws = (both.ids + np.uint64(1)) * salts[owners]
    draws = (draws ^ draws >> np.uint64(29)) * salts[owners] / 2.0**64
    is_kept = np.where(
        is_own[owners], (draws < 0.5) == (owners < len(batch)), draws < pairing.kept_share
    )
    lengths = np.bincount(owners[is_kept], minlength=len(both))
    return Texts(both.ids[is_kept], np.cumsum([0, *lengths]))


def _gradient(pairs: Texts, rows: Matrix, sharpness: float) -> tuple[Ids, Matrix]:
    """The rows that ``pairs`` use, and for each the gradient of the softmax loss in both ways."""
    used, numbers = np.unique(pairs.ids, return_inverse=True)
    bags = Texts(numbers.astype(np.uint32), pairs.starts).bags(len(used))
    sums = bags @ rows[used]
    lengths = search.lengths(sums)
    units = search.unit(sums, lengths)
    first, second = np.split(units, 2)
    odds = np.exp(np.float32(sharpness) * first @ second.T)
    errors = odds / odds.sum(axis=1, keepdims=True) + odds / odds.sum(axis=0)
    errors[np.diag_indices_from(errors)] -= 2
    # A pair with an empty side says nothing.
    is_whole = np.logical_and(*np.split(lengths > 0, 2))
    errors *= is_whole & is_whole[:, None]
    pulls = np.concatenate([errors @ second, errors.T @ first])
    pulls -= units * np.einsum("ij,ij->i", pulls, units)[:, None]
    # A sum that is nearly zero would fling its words about.
    return used, bags.T @ (pulls / (lengths[:, None] + 0.005 * lengths.mean() + 1e-30))
