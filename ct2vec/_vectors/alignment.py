"""Rotates one space of vectors onto another, by orthogonal Procrustes.

Two trainings never share their axes, even on one text. A rotation, which may include a mirroring,
changes no cosine within a space, and makes those between the two spaces mean something.
"""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ct2vec._corpus.vocabulary import LINE_END_WORD
from ct2vec._errors import InputError, SettingsError, option, warn
from ct2vec._row_blocks import row_blocks
from ct2vec._vectors import search
from ct2vec._vectors.conversion import as_vectors, check_same_kind
from ct2vec._vectors.keyed_vectors import KeyedVectors
from ct2vec._vectors.keys import Key, listed_keys
from ct2vec._vectors.keywords import check_row_count
from ct2vec._vectors.search import Floats, Rows

# Rarer words differ between two trainings mostly by chance.
COMMON_WORDS = 5000

_PAIRS_AT_ONCE = 4096
# Spaces are unaligned if their words' mean cosine is under this share of what a rotation gives.
_ALIGNED_SHARE = 0.75
_FEWEST_TO_JUDGE, _MOST_TO_JUDGE = 10, 10_000


class Alignment:
    """What ``align_vectors`` returns.

    Attributes:
        wv: Every vector of the source, and its subwords, rotated into the target's space.
        rotation: The orthogonal matrix that ``source.vectors`` was multiplied by.
        shared: How many words have a vector in both.
        cosine_before: The mean cosine of a shared word's two vectors, before the rotation.
        cosine_after: The same after it.

    Example:
        >>> alignment = ct2vec.align_vectors(old, new)
        >>> new.similar_by_vector(alignment.wv["mouse"])
    """

    def __init__(
        self, source: KeyedVectors, target: KeyedVectors, pairs: Rows, rotation: Floats
    ) -> None:
        """Private: an alignment comes from ``ct2vec.align_vectors``."""
        self.rotation = rotation.astype(np.promote_types(source.vectors.dtype, np.float32))
        with np.errstate(invalid="ignore"):
            self.wv = KeyedVectors._wrap(list(source.index_to_key), source.vectors @ self.rotation)
        self.wv._with_rule(source._tokenizer)
        self.wv._subwords = source._subwords and source._subwords.transformed(self.rotation)
        self.wv.expandos = {attr: values.copy() for attr, values in source.expandos.items()}
        self.shared = len(pairs)
        self._words = [source.index_to_key[row] for row in pairs[:, 0].tolist()]
        self._cosines = _cosines(self.wv, target, pairs)
        self.cosine_before = float(_cosines(source, target, pairs).mean())
        self.cosine_after = float(self._cosines.mean())

    def __repr__(self) -> str:
        cosines = f"{self.cosine_before:.2f} to {self.cosine_after:.2f}"
        return f"Alignment<{self.shared} shared words, mean cosine from {cosines}>"

    def most_changed(
        self, topn: int | None = 10, restrict_vocab: int | None = COMMON_WORDS
    ) -> list[tuple[Any, float]]:
        """The words whose two vectors are least alike after the rotation.

        Args:
            topn: How many to list, or None for all.
            restrict_vocab: How many of the shared words to choose from, or None for all. Those
                that come early in both sets of vectors are taken, since they are the commonest.

        Returns:
            (word, cosine) pairs, the lowest cosine first.

        Raises:
            SettingsError: An argument is negative.

        Example:
            >>> ct2vec.align_vectors(old, new).most_changed(topn=3)
        """
        check_row_count("topn", topn)
        check_row_count("restrict_vocab", restrict_vocab)
        order = np.argsort(self._cosines[: restrict_vocab or None], kind="stable")[:topn]
        return [(self._words[place], float(self._cosines[place])) for place in order.tolist()]


def align_vectors(
    source: KeyedVectors, target: KeyedVectors, *, anchors: int | Iterable[Key] | None = None
) -> Alignment:
    """Rotate ``source`` so that its words lie as near as they can to the same words in ``target``.

    Args:
        source: The vectors to rotate, ct2vec's or gensim's. They are not changed.
        target: The vectors whose space is kept.
        anchors: The words that decide the rotation, each with the same weight: a list, or a
            number of the commonest. By default they are all the words that both have.

    Returns:
        An ``Alignment``, with the rotated vectors and the words that changed most.

    Raises:
        InputError: The two differ in size or in their kind of key, or have no anchor in common.
        SettingsError: An argument is not vectors, or ``anchors`` is a string or less than 1.

    Example:
        >>> alignment = ct2vec.align_vectors(old, new)
        >>> alignment.most_changed(topn=3)
    """
    source, target = as_vectors(source, "source"), as_vectors(target, "target")
    check_same_kind([source, target])
    if source.vector_size != target.vector_size:
        raise InputError(
            f"cannot rotate vectors of {source.vector_size} dimensions onto vectors of "
            f"{target.vector_size}; train both with one size"
        )
    pairs = _shared_rows(source, target, source.index_to_key)
    if not len(pairs):
        raise InputError("the vectors have no word in common; check their language and case")
    fitted = _anchor_rows(source, target, pairs, anchors)
    if len(fitted) < source.vector_size:
        warn(
            f"{len(fitted):,} anchor words cannot fix a rotation in {source.vector_size} "
            "dimensions, so part of it is arbitrary; use more shared words than dimensions"
        )
    return Alignment(source, target, pairs, _rotation(_products(source, target, fitted)))


def warn_if_unaligned(parts: Sequence[KeyedVectors]) -> None:
    """Warn if a rotation would bring one of the later parts much closer to the first."""
    first = parts[0]
    for number, other in enumerate(parts[1:], 2):
        shared = filter(other.key_to_index.__contains__, first.index_to_key)
        pairs = _shared_rows(first, other, islice(shared, _MOST_TO_JUDGE))
        if len(pairs) < _FEWEST_TO_JUDGE:
            continue
        products = _products(first, other, pairs) / len(pairs)
        now, best = np.trace(products), np.sum(products * _rotation(products))
        if now < _ALIGNED_SHARE * best:
            warn(
                f"sets 1 and {number} of the averaged vectors are not aligned: a word's vectors "
                f"have a mean cosine of {now:.2f}, and a rotation would make it {best:.2f}; "
                "use align_vectors or ct2vec align first, or concatenate them"
            )
            return


def _shared_rows(source: KeyedVectors, target: KeyedVectors, words: Iterable[Any]) -> Rows:
    """The two rows of each word that has a direction in both. Those early in both come first."""
    ours, theirs = source.key_to_index, target.key_to_index
    shared = (word for word in words if word in ours and word in theirs and word != LINE_END_WORD)
    pairs = np.array([(ours[word], theirs[word]) for word in shared], np.intp).reshape(-1, 2)
    # Measured afresh, since a program may have changed the vectors since their last query.
    lengths = [
        search.lengths(each.vectors)[rows]
        for each, rows in zip((source, target), pairs.T, strict=True)
    ]
    pairs = pairs[(np.isfinite(lengths) & np.greater(lengths, 0)).all(axis=0)]
    return pairs[np.argsort(pairs.max(axis=1), kind="stable")]


def _anchor_rows(
    source: KeyedVectors, target: KeyedVectors, pairs: Rows, anchors: int | Iterable[Key] | None
) -> Rows:
    if anchors is None:
        return pairs
    if isinstance(anchors, int | np.integer):
        if anchors < 1:
            raise SettingsError(f"{option('anchors')} is {anchors}; give 1 or more")
        return pairs[:anchors]
    words = dict.fromkeys(listed_keys("anchors", anchors))
    if not len(chosen := _shared_rows(source, target, words)):
        raise InputError("none of the anchors has a vector in both; check their spelling and case")
    if len(chosen) < len(words):
        warn(f"only {len(chosen):,} of the {len(words):,} anchors have a vector in both")
    return chosen


def _unit_blocks(
    source: KeyedVectors, target: KeyedVectors, pairs: Rows
) -> Iterable[tuple[Floats, Floats]]:
    for block in row_blocks(pairs, _PAIRS_AT_ONCE):
        ours, theirs = pairs[block].T
        yield search.unit(source.vectors[ours]), search.unit(target.vectors[theirs])


def _products(source: KeyedVectors, target: KeyedVectors, pairs: Rows) -> NDArray[np.float64]:
    """The sum of each pair's outer product, which is all that the best rotation depends on."""
    total = np.zeros((source.vector_size, source.vector_size))
    for ours, theirs in _unit_blocks(source, target, pairs):
        total += ours.T @ theirs
    return total


def _rotation(products: NDArray[np.float64]) -> NDArray[np.float64]:
    from scipy.linalg import orthogonal_procrustes

    # SciPy starts by multiplying its two matrices, which has been done a block at a time.
    rotation: NDArray[np.float64] = orthogonal_procrustes(np.eye(len(products)), products)[0]
    return rotation


def _cosines(source: KeyedVectors, target: KeyedVectors, pairs: Rows) -> Floats:
    blocks = _unit_blocks(source, target, pairs)
    return np.concatenate([np.einsum("ij,ij->i", ours, theirs) for ours, theirs in blocks])
