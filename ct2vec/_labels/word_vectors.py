"""Word vectors as a part of a classifier: what they say of a text folds into the words' rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from ct2vec._classifying.dictionary import Matrix
from ct2vec._classifying.rule import prepared
from ct2vec._errors import InputError, option
from ct2vec._files.packed_words import as_words
from ct2vec._labels.features import Features
from ct2vec._labels.linear import Block
from ct2vec._labels.texts import Numbers, TrainingTexts
from ct2vec._row_blocks import non_finite_rows
from ct2vec._vectors.keyed_vectors import KeyedVectors
from ct2vec._vectors.search import unit

# Of the vectors' words that no training text has, so many of the first get a row.
_MOST_WORDS = 100_000
_MOST_SAMPLED_TEXTS = 10_000
# Whitening stops short of the directions in which texts vary less than this part of the mean.
_SHRINKAGE = 1.0
_TEXTS_AT_ONCE = 2048


@dataclass(frozen=True, eq=False)
class WordVectors:
    table: KeyedVectors
    rows: dict[bytes, int]
    """For each word as the classifier spells it. Of several such keys, the first counts."""

    @classmethod
    def of(cls, table: KeyedVectors, texts: TrainingTexts, edition: int) -> Self:
        keys = [key.encode("utf-8", "replace") for key in as_words(table.index_to_key)]
        rows: dict[bytes, int] = {}
        for row, words in enumerate(prepared(keys, edition)):
            if words and words.count(b" ") == 1:
                rows.setdefault(words[:-1], row)
        if rows.keys().isdisjoint(texts.words):
            word = texts.words[0].decode("utf-8", "replace")
            raise InputError(
                f"the vectors have none of the texts' words, such as {word!r}; check that they "
                f"are in one language, or leave out {option('vectors')}"
            )
        return cls(table, rows)

    @property
    def first_words(self) -> list[bytes]:
        return list(self.rows)[:_MOST_WORDS]

    def matrix(self, features: Features, texts: TrainingTexts, seed: int) -> Matrix:
        """A row for each of the dictionary's words, such that texts' sums vary alike every way."""
        vectors = self._looked_up(features.dictionary.words(features.dictionary.word_count))
        sample = np.sort(np.random.default_rng(seed).permutation(len(texts))[:_MOST_SAMPLED_TEXTS])
        counts = features.counts(sample)[:, : len(vectors)]
        weights = np.linalg.norm(vectors, axis=1)
        if not self.table._is_for_texts:  # whose lengths are their weights already
            having = np.bincount(counts.indices, minlength=len(vectors))
            weights = (weights > 0) * (1 + np.log((len(sample) + 1) / (having + 1), dtype="f4"))
        vectors, uses = unit(vectors), weights * counts.sum(axis=0)
        vectors -= uses @ vectors / max(uses.sum(), 1e-9)
        vectors *= weights[:, None]
        sums = unit(counts @ vectors).astype(np.float64)
        variances, axes = np.linalg.eigh(sums.T @ sums)
        whitening = axes / np.sqrt(variances + _SHRINKAGE * variances.mean() + 1e-9)
        vectors = vectors @ whitening.astype(np.float32)
        return np.asarray(vectors / max(np.linalg.norm(counts @ vectors, axis=1).mean(), 1e-9))

    def _looked_up(self, words: list[bytes]) -> Matrix:
        rows = np.array([self.rows.get(word, -1) for word in words])
        vectors = np.zeros((len(words), self.table.vector_size), np.float32)
        vectors[rows >= 0] = self.table._vectors[rows[rows >= 0]]
        if (subwords := self.table._subwords) is not None:
            unlisted = np.flatnonzero(rows < 0)[1:].tolist()  # the first is </s>
            spelt = [words[row].decode("utf-8", "replace") for row in unlisted]
            vectors[unlisted] = subwords.vectors(spelt)
        if odd := non_finite_rows(vectors):
            word = words[odd[0]].decode("utf-8", "replace")
            raise InputError(f"the vector of {word!r} holds nan or inf; give other vectors")
        return vectors


def direction_blocks(features: Features, vectors: Matrix, chosen: Numbers) -> Iterator[Block]:
    """Each text as a bag of all the dimensions, weighted by the direction of its words' sum."""
    size = vectors.shape[1]
    for block in features.blocks(chosen):
        for some in np.array_split(block, len(block) // _TEXTS_AT_ONCE + 1):
            directions = unit(features.counts(some)[:, : len(vectors)] @ vectors)
            rows = np.tile(np.arange(size, dtype=np.uint32), len(some))
            yield some, np.arange(len(some) + 1) * size, rows, directions.ravel()
