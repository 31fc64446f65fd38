"""Rotates one space of vectors onto another, by orthogonal Procrustes.

Two trainings never share their axes, even on one text. A rotation, which may include a mirroring,
changes no cosine within a space, and makes those between the two spaces mean something.
"""

from collections.abc import Iterable
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ct2vec._corpus.vocabulary import LINE_END_WORD
from ct2vec._errors import InputError, SettingsError, option, warn
from ct2vec._row_blocks import row_blocks
from ct2vec._storage.migrations.pickles import alignment_state
from ct2vec._vectors import change, search
from ct2vec._vectors.change import CHANCE_SCORE, WordChange
from ct2vec._vectors.conversion import as_vectors, check_same_kind
from ct2vec._vectors.keyed_vectors import KeyedVectors
from ct2vec._vectors.keys import Key, listed_keys
from ct2vec._vectors.keywords import check_row_count
from ct2vec._vectors.search import Floats, Rows

# The vectors of rarer words are too noisy to show any but the largest change.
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
            self.wv = source._with_vectors(source.vectors @ self.rotation)
        self.wv._subwords = source._subwords and source._subwords.transformed(self.rotation)
        self.shared = len(pairs)
        self._words = [source.index_to_key[row] for row in pairs[:, 0].tolist()]
        self._cosines = _cosines(self.wv, target, pairs)
        self.cosine_before = float(_cosines(source, target, pairs).mean())
        self.cosine_after = float(self._cosines.mean())
        self._ranks = _ranks(source, target, pairs)
        self._counts = [
            None if each._counts is None else each._counts[rows]
            for each, rows in zip((source, target), pairs.T, strict=True)
        ]
        common = _unit_vectors(self.wv, target, pairs[:COMMON_WORDS])
        moves = change.moves(common, _unit_blocks(self.wv, target, pairs))
        self._scores = change.scores(moves, self._ranks)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(alignment_state(state))

    def __repr__(self) -> str:
        cosines = f"{self.cosine_before:.2f} to {self.cosine_after:.2f}"
        return f"Alignment<{self.shared} shared words, mean cosine from {cosines}>"

    def changes(
        self,
        topn: int | None = 10,
        restrict_vocab: int | None = COMMON_WORDS,
        *,
        min_score: float | None = CHANCE_SCORE,
    ) -> list[WordChange]:
        """The words that moved further than chance moves words of like frequency.

        Vectors without counts are taken to list their words from the commonest down.

        Args:
            topn: The most to list, or None for no limit.
            restrict_vocab: How many of the commonest shared words to choose from, or None for all.
            min_score: The least ``score`` that counts as a change, or None to rank every word.

        Returns:
            A ``WordChange`` for each word, the highest score first.

        Raises:
            SettingsError: ``topn`` or ``restrict_vocab`` is negative.

        Example:
            >>> ct2vec.align_vectors(old, new).changes(topn=3)
        """
        check_row_count("topn", topn)
        check_row_count("restrict_vocab", restrict_vocab)
        places = np.argsort(-self._scores[: restrict_vocab or None], kind="stable")[:topn]
        if min_score is not None:
            places = places[self._scores[places] >= min_score]
        return list(map(self._change, places.tolist()))

    def most_changed(
        self,
        topn: int | None = 10,
        restrict_vocab: int | None = COMMON_WORDS,
        *,
        min_score: float | None = CHANCE_SCORE,
    ) -> list[tuple[Any, float]]:
        """``changes``, with only each word and its cosine.

        Args:
            topn: As in ``changes``.
            restrict_vocab: As in ``changes``.
            min_score: As in ``changes``.

        Returns:
            (word, cosine) pairs, the highest score first.

        Raises:
            SettingsError: ``topn`` or ``restrict_vocab`` is negative.

        Example:
            >>> ct2vec.align_vectors(old, new).most_changed(topn=3)
        """
        found = self.changes(topn, restrict_vocab, min_score=min_score)
        return [(each.word, each.cosine) for each in found]

    def _change(self, place: int) -> WordChange:
        ours, theirs = (None if each is None else int(each[place]) for each in self._counts)
        cosine, score = float(self._cosines[place]), float(self._scores[place])
        ranks = self._ranks[place].tolist()
        return WordChange(self._words[place], cosine, score, ours, theirs, *ranks)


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
        An ``Alignment``, with the rotated vectors and the words that changed.

    Raises:
        InputError: The two differ in size or in their kind of key, or have fewer anchors than
            dimensions.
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
    # Fewer anchors than dimensions fix the rotation for themselves, but for no other word.
    words = len(source) - (LINE_END_WORD in source.key_to_index)
    if len(fitted) < min(source.vector_size, words):
        raise InputError(
            f"{len(fitted):,} anchor words cannot fix a rotation in {source.vector_size} "
            "dimensions; use more shared words than dimensions"
        )
    return Alignment(source, target, pairs, _rotation(_products(source, target, fitted)))


def is_unaligned(source: KeyedVectors, target: KeyedVectors) -> bool:
    """Whether a rotation would bring the words of ``source`` much closer to those of ``target``."""
    shared = filter(source.key_to_index.__contains__, target.index_to_key)
    pairs = _shared_rows(source, target, islice(shared, _MOST_TO_JUDGE))
    if len(pairs) < _FEWEST_TO_JUDGE:
        return False
    products = _products(source, target, pairs)
    return bool(np.trace(products) < _ALIGNED_SHARE * np.sum(products * _rotation(products)))


def _shared_rows(source: KeyedVectors, target: KeyedVectors, words: Iterable[Any]) -> Rows:
    """The two rows of each word that has a direction in both. Those common in both come first."""
    ours, theirs = source.key_to_index, target.key_to_index
    shared = (word for word in words if word in ours and word in theirs and word != LINE_END_WORD)
    pairs = np.array([(ours[word], theirs[word]) for word in shared], np.intp).reshape(-1, 2)
    # Measured afresh, since a program may have changed the vectors since their last query.
    lengths = [
        search.lengths(each.vectors)[rows]
        for each, rows in zip((source, target), pairs.T, strict=True)
    ]
    pairs = pairs[(np.isfinite(lengths) & np.greater(lengths, 0)).all(axis=0)]
    return pairs[np.argsort(_ranks(source, target, pairs).max(axis=1), kind="stable")]


def _ranks(source: KeyedVectors, target: KeyedVectors, pairs: Rows) -> Rows:
    """Each word's place by frequency in either set, from 1."""
    ranks = pairs + 1
    for column, each in enumerate((source, target)):
        if each._counts is not None:
            by_count = np.argsort(-each._counts, kind="stable")
            ranks[:, column] = np.argsort(by_count)[pairs[:, column]] + 1
    return ranks


def _anchor_rows(
    source: KeyedVectors, target: KeyedVectors, pairs: Rows, anchors: int | Iterable[Key] | None
) -> Rows:
    if anchors is None:
        return pairs
    if isinstance(anchors, int | np.integer):
        if anchors < 1:
            raise SettingsError(f"{option('anchors')} is {anchors}; give 1 or more")
        return pairs[:anchors]
    given = listed_keys("anchors", anchors)
    words = dict.fromkeys(_shared_spelling(source, target, word) for word in given)
    if not len(chosen := _shared_rows(source, target, words)):
        raise InputError("none of the anchors has a vector in both; check their spelling and case")
    if len(chosen) < len(words):
        warn(f"only {len(chosen):,} of the {len(words):,} anchors have a vector in both")
    return chosen


def _shared_spelling(source: KeyedVectors, target: KeyedVectors, word: Any) -> Any:
    if not isinstance(word, str):
        return word
    spelled = source._key(word)
    return spelled if spelled in target.key_to_index else target._key(word)


def _unit_vectors(source: KeyedVectors, target: KeyedVectors, pairs: Rows) -> tuple[Floats, Floats]:
    return search.unit(source._matrix[pairs[:, 0]]), search.unit(target._matrix[pairs[:, 1]])


def _unit_blocks(
    source: KeyedVectors, target: KeyedVectors, pairs: Rows
) -> Iterable[tuple[Floats, Floats]]:
    for block in row_blocks(pairs, _PAIRS_AT_ONCE):
        yield _unit_vectors(source, target, pairs[block])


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
