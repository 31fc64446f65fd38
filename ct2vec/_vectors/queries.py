"""Questions about closeness, with gensim's names, arguments and results."""

from collections.abc import Iterable, Sequence
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike

from ct2vec._errors import InputError, SettingsError
from ct2vec._vectors import search
from ct2vec._vectors.keywords import check_row_count, refuse
from ct2vec._vectors.search import Floats, Rows
from ct2vec._vectors.table import Key, VectorTable

Term = Key | Floats
Terms = Term | Iterable[Term | tuple[Term, float]] | None
Neighbors = list[tuple[str, float]]

# Keeps the quotient of 3CosMul finite (Levy and Goldberg, 2014). gensim uses the same value.
_COSMUL_EPSILON = 1e-6


class VectorQueries(VectorTable):
    """The part of ``KeyedVectors`` that compares."""

    @overload
    def most_similar(
        self,
        positive: Terms = ...,
        negative: Terms = ...,
        topn: int = ...,
        clip_start: int = ...,
        clip_end: int | None = ...,
        restrict_vocab: int | None = ...,
        indexer: None = ...,
    ) -> Neighbors: ...

    @overload
    def most_similar(
        self,
        positive: Terms = ...,
        negative: Terms = ...,
        *,
        topn: None,
        clip_start: int = ...,
        clip_end: int | None = ...,
        restrict_vocab: int | None = ...,
    ) -> Floats: ...

    def most_similar(
        self,
        positive: Terms = None,
        negative: Terms = None,
        topn: int | None = 10,
        clip_start: int = 0,
        clip_end: int | None = None,
        restrict_vocab: int | None = None,
        indexer: None = None,
    ) -> Neighbors | Floats:
        """The ``topn`` (word, cosine) pairs nearest to ``positive`` minus ``negative``.

        Each is a word, a vector, or a list of those or of (item, weight) pairs. Words count as
        unit vectors and are left out of the answer. ``topn=None`` gives every row's cosine.
        Only the first ``restrict_vocab`` rows are searched, or those between the two clips.
        """
        refuse("indexer", indexer, "the search is exact, and most_similar_batch is the fast way")
        check_row_count("clip_start", clip_start)
        check_row_count("clip_end", clip_end)
        part = _first(restrict_vocab) if restrict_vocab else slice(clip_start, clip_end or None)
        query, asked = self._query(positive, negative)
        scores = search.cosines(self.vectors[part], self.norms[part], query)
        return self._top(scores, topn, asked, part.start)

    def most_similar_batch(
        self,
        positive: Iterable[Terms],
        negative: Iterable[Terms] | None = None,
        topn: int = 10,
        restrict_vocab: int | None = None,
    ) -> list[Neighbors]:
        """``most_similar`` for each item of ``positive``, many times faster than a loop.

        ``negative``, if given, has an item for each query too.
        """
        if isinstance(positive, str) or isinstance(negative, str) or topn is None:
            raise SettingsError("most_similar_batch takes lists of queries and a number for topn")
        added = list(positive)
        subtracted = [None] * len(added) if negative is None else list(negative)
        if len(subtracted) != len(added):
            raise SettingsError(f"{len(added)} positive queries but {len(subtracted)} negative")
        queries = list(map(self._query, added, subtracted))
        if not queries or topn < 1:
            return [[] for _ in queries]
        part = _first(restrict_vocab)
        rows, scores = search.nearest(
            self.vectors[part],
            self.norms[part],
            np.stack([query for query, _ in queries]),
            topn + max(len(asked) for _, asked in queries),
        )
        return [
            self._named(rows[place], scores[place], asked)[:topn]
            for place, (_, asked) in enumerate(queries)
        ]

    def most_similar_cosmul(
        self,
        positive: Terms = None,
        negative: Terms = None,
        topn: int | None = 10,
        restrict_vocab: int | None = None,
    ) -> Any:
        """Like ``most_similar``, but multiplying and dividing the similarities (3CosMul)."""
        added, subtracted = _listed(positive), _listed(negative)
        if not added or any(isinstance(term, tuple) for term in added + subtracted):
            raise SettingsError("most_similar_cosmul needs a positive term, and takes no weights")
        part = _first(restrict_vocab)

        def product(terms: list[Term]) -> Any:
            vectors = (self._vector(term, norm=True) for term in terms)
            cosines = [search.cosines(self.vectors[part], self.norms[part], v) for v in vectors]
            return np.prod([(1 + cosine) / 2 for cosine in cosines], axis=0, dtype=self.norms.dtype)

        scores = product(added) / (product(subtracted) + _COSMUL_EPSILON)
        return self._top(scores, topn, self._rows_of(added + subtracted))

    def similar_by_word(
        self, word: Key, topn: int | None = 10, restrict_vocab: int | None = None
    ) -> Any:
        """``most_similar`` for one word."""
        return self.most_similar([word], topn=topn, restrict_vocab=restrict_vocab)

    def similar_by_key(
        self, key: Key, topn: int | None = 10, restrict_vocab: int | None = None
    ) -> Any:
        """gensim's other name for ``similar_by_word``."""
        return self.similar_by_word(key, topn, restrict_vocab)

    def similar_by_vector(
        self, vector: ArrayLike, topn: int | None = 10, restrict_vocab: int | None = None
    ) -> Any:
        """``most_similar`` for one vector."""
        return self.most_similar([np.asarray(vector)], topn=topn, restrict_vocab=restrict_vocab)

    def similarity(self, w1: Key, w2: Key) -> float:
        """The cosine of two words."""
        return float(self.get_vector(w1, norm=True) @ self.get_vector(w2, norm=True))

    def distance(self, w1: Key, w2: Key) -> float:
        """One minus the cosine of two words."""
        return 1 - self.similarity(w1, w2)

    def distances(self, word_or_vector: Term, other_words: Iterable[Key] = ()) -> Floats:
        """One minus the cosine with each of ``other_words``, or else with every word."""
        query = search.unit(self._vector(word_or_vector))
        rows = [self.get_index(word) for word in other_words] or slice(None)
        return 1 - search.cosines(self.vectors[rows], self.norms[rows], query)

    def n_similarity(self, ws1: Iterable[Term], ws2: Iterable[Term]) -> float:
        """The cosine of the means of two lists of words. Unknown words are skipped."""
        first, second = (self.get_mean_vector(words, pre_normalize=False) for words in (ws1, ws2))
        return float(search.unit(first) @ search.unit(second))

    def doesnt_match(self, words: Iterable[str]) -> str:
        """The word furthest from the mean of them all. Unknown words are skipped."""
        known = [word for word in _listed(words) if word in self]
        if not known:
            raise InputError("none of the words has a vector, so none can be chosen")
        cosines = search.unit(self[known]) @ self.get_mean_vector(known, post_normalize=True)
        return str(min(zip(cosines.tolist(), known, strict=True))[1])

    def most_similar_to_given(self, key1: Key, keys_list: Sequence[str]) -> str:
        """The one of ``keys_list`` that is nearest to ``key1``."""
        return max(keys_list, key=lambda key: self.similarity(key1, key))

    def closer_than(self, key1: Key, key2: Key) -> list[str]:
        """The words that are nearer to ``key1`` than ``key2`` is."""
        distances, own = self.distances(key1), self.get_index(key1)
        rows = np.flatnonzero(distances < distances[self.get_index(key2)])
        return [self.index_to_key[row] for row in rows if row != own]

    def rank(self, key1: Key, key2: Key) -> int:
        """The place of ``key2`` among the neighbours of ``key1``, counted from 1."""
        return len(self.closer_than(key1, key2)) + 1

    def get_mean_vector(
        self,
        keys: Iterable[Term],
        weights: ArrayLike | None = None,
        pre_normalize: bool = True,
        post_normalize: bool = False,
        ignore_missing: bool = True,
    ) -> Floats:
        """The weighted mean of words and vectors: zeros if no word is known.

        ``pre_normalize`` scales each word to length 1, and ``post_normalize`` the result.
        """
        terms = _listed(keys)
        if not terms:
            raise InputError("there is nothing to average; give at least one word or vector")
        factors = np.ones(len(terms)) if weights is None else np.asarray(weights, np.float64)
        if factors.shape != (len(terms),):
            raise SettingsError(f"{len(terms)} keys need as many weights, not {factors.size}")
        mean, total = np.zeros(self.vector_size), 0.0
        for term, factor in zip(terms, factors, strict=True):
            if isinstance(term, np.ndarray) or not ignore_missing or term in self:
                mean += factor * self._vector(term, norm=pre_normalize)
                total += abs(factor)
        result = search.unit(mean) if post_normalize else mean / (total or 1)
        return result.astype(np.promote_types(self.vectors.dtype, np.float32))

    def _vector(self, term: Term, norm: bool = False) -> Floats:
        """A word's vector. One that is given as an array is never scaled."""
        if not isinstance(term, np.ndarray):
            return self.get_vector(term, norm)
        if term.shape != (self.vector_size,):
            raise SettingsError(f"a vector has shape {term.shape}, not {(self.vector_size,)}")
        return term

    def _query(self, positive: Terms, negative: Terms) -> tuple[Floats, set[int]]:
        """The unit vector to search for, and the rows of the words that made it."""
        weighted = [
            item if isinstance(item, tuple | list) else (item, sign)
            for items, sign in ((positive, 1.0), (negative, -1.0))
            for item in _listed(items)
        ]
        terms, weights = [item[0] for item in weighted], [item[1] for item in weighted]
        mean = self.get_mean_vector(terms, weights, post_normalize=True, ignore_missing=False)
        return mean, self._rows_of(terms)

    def _rows_of(self, terms: list[Term]) -> set[int]:
        return {self.get_index(term) for term in terms if not isinstance(term, np.ndarray)}

    def _top(
        self, scores: Floats, topn: int | None, asked: set[int], first_row: int = 0
    ) -> Neighbors | Floats:
        if topn is None:
            return scores
        places = search.highest(scores, topn + len(asked) if topn > 0 else 0)
        return self._named(places + first_row, scores[places], asked)[:topn]

    def _named(self, rows: Rows, scores: Floats, asked: set[int]) -> Neighbors:
        pairs = zip(rows.tolist(), scores.tolist(), strict=True)
        return [(self.index_to_key[row], score) for row, score in pairs if row not in asked]


def _first(restrict_vocab: int | None) -> slice:
    check_row_count("restrict_vocab", restrict_vocab)
    return slice(0, restrict_vocab or None)


def _listed(terms: Terms) -> list[Any]:
    """One word or vector as a list of one."""
    if terms is None:
        return []
    is_vector = isinstance(terms, np.ndarray) and terms.ndim == 1 and terms.dtype.kind in "fiu"
    if is_vector or isinstance(terms, str) or not isinstance(terms, Iterable):
        return [terms]
    return list(terms)
