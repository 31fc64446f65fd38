"""Searches for the nearest words, with gensim's names, arguments and results."""

from collections.abc import Iterable
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike

from ct2vec._errors import InputError, SettingsError
from ct2vec._vectors import search
from ct2vec._vectors.comparisons import VectorComparisons
from ct2vec._vectors.keys import Key
from ct2vec._vectors.keywords import check_row_count, refuse
from ct2vec._vectors.search import Floats, Rows
from ct2vec._vectors.terms import Term, Terms

Neighbors = list[tuple[Any, float]]

# Keeps the quotient of 3CosMul finite (Levy and Goldberg, 2014). gensim uses the same value.
_COSMUL_EPSILON = 1e-6


class VectorQueries(VectorComparisons):
    """The part of ``KeyedVectors`` that searches."""

    @overload
    def most_similar(
        self,
        positive: Terms = ...,
        negative: Terms = ...,
        topn: int = ...,
        clip_start: int = ...,
        clip_end: int | None = ...,
        restrict_vocab: int | None = ...,
        indexer: Any = ...,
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
        indexer: Any = None,
    ) -> Neighbors | Floats:
        """Find the words that are nearest to ``positive`` minus ``negative``. The search is exact.

        Args:
            positive: A key, a vector, or a list of those or of (item, weight) pairs. Keys count as
                vectors of length 1, and are left out of the answer.
            negative: The same, to be subtracted.
            topn: How many words to return.
            clip_start: The first row to search.
            clip_end: The row before which the search ends.
            restrict_vocab: In place of those two, only the first so many rows are searched.
            indexer: One of gensim's approximate indexes, which then answers in place of the search.

        Returns:
            (key, cosine) pairs, the nearest first. If ``topn`` is None, an array of every row's
            cosine.

        Raises:
            UnknownWordError: A word has no vector.
            InputError: The query is empty, or a vector in it holds nan or inf.
            SettingsError: An argument is out of range or has the wrong shape.

        Example:
            >>> wv.most_similar("france", topn=5)
            >>> wv.most_similar(positive=["king", "woman"], negative=["man"])
        """
        if not hasattr(indexer, "most_similar"):
            refuse("indexer", indexer, "give one of gensim's, or leave it out for an exact search")
        check_row_count("clip_start", clip_start)
        check_row_count("clip_end", clip_end)
        part = _first(restrict_vocab) if restrict_vocab else slice(clip_start, clip_end or None)
        query, asked = self._query(positive, negative)
        if indexer is not None and topn is not None:
            return list(indexer.most_similar(query, topn))
        return self._top(self._cosines(query, part), topn, asked, part.start)

    def most_similar_batch(
        self,
        positive: Iterable[Terms],
        negative: Iterable[Terms] | None = None,
        topn: int = 10,
        restrict_vocab: int | None = None,
    ) -> list[Neighbors]:
        """Answer many queries at once, many times faster than a loop over ``most_similar``.

        Args:
            positive: For each query, what ``most_similar`` would take.
            negative: If it is given, an item for each query too.
            topn: How many words to return for each.
            restrict_vocab: Only the first so many rows are searched.

        Returns:
            A list of (key, cosine) pairs for each query.

        Raises:
            UnknownWordError: A word has no vector.
            SettingsError: The queries are not lists of one length.

        Example:
            >>> answers = wv.most_similar_batch(["france", "guitar", ["river", "bank"]])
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
            self._matrix[part],
            self._current_norms()[part],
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
        """Like ``most_similar``, but multiplying and dividing the similarities (3CosMul).

        Args:
            positive: A key, a vector or a list of those, without weights.
            negative: The same, to divide by.
            topn: How many words to return, or None for every row's score.
            restrict_vocab: Only the first so many rows are searched.

        Returns:
            (key, score) pairs, the best first.

        Raises:
            UnknownWordError: A word has no vector.
            SettingsError: There is no positive term, or a term has a weight.

        Example:
            >>> wv.most_similar_cosmul(["king", "woman"], ["man"])
        """
        added, subtracted = self._listed(positive), self._listed(negative)
        if not added or any(isinstance(term, tuple) for term in added + subtracted):
            raise SettingsError("most_similar_cosmul needs a positive term, and takes no weights")
        part = _first(restrict_vocab)

        def product(terms: list[Term]) -> Any:
            vectors = (self._asked(term, norm=True) for term in terms)
            cosines = [self._cosines(v, part) for v in vectors]
            return np.prod([(1 + cosine) / 2 for cosine in cosines], axis=0, dtype=self._precision)

        with np.errstate(all="ignore"):
            scores = product(added) / (product(subtracted) + _COSMUL_EPSILON)
        if not np.isfinite(scores).all():
            raise InputError("the product of the similarities overflows; scale each vector to 1")
        return self._top(scores, topn, self._rows_of(added + subtracted))

    def similar_by_word(
        self, word: Key, topn: int | None = 10, restrict_vocab: int | None = None
    ) -> Any:
        """``most_similar`` for one word.

        Args:
            word: A key.
            topn: How many words to return.
            restrict_vocab: Only the first so many rows are searched.

        Returns:
            (key, cosine) pairs, the nearest first.

        Raises:
            UnknownWordError: The word has no vector.

        Example:
            >>> wv.similar_by_word("france", topn=3)
        """
        return self.most_similar([word], topn=topn, restrict_vocab=restrict_vocab)

    def similar_by_key(
        self, key: Key, topn: int | None = 10, restrict_vocab: int | None = None
    ) -> Any:
        """gensim's other name for ``similar_by_word``.

        Args:
            key: A word or an id.
            topn: How many keys to return.
            restrict_vocab: Only the first so many rows are searched.

        Returns:
            (key, cosine) pairs, the nearest first.

        Raises:
            UnknownWordError: The key has no vector.

        Example:
            >>> wv.similar_by_key("france", topn=3)
        """
        return self.similar_by_word(key, topn, restrict_vocab)

    def similar_by_vector(
        self, vector: ArrayLike, topn: int | None = 10, restrict_vocab: int | None = None
    ) -> Any:
        """``most_similar`` for one vector.

        Args:
            vector: As many numbers as the table has dimensions.
            topn: How many words to return.
            restrict_vocab: Only the first so many rows are searched.

        Returns:
            (key, cosine) pairs, the nearest first.

        Raises:
            InputError: The vector holds nan or inf.
            SettingsError: It has another size.

        Example:
            >>> wv.similar_by_vector(wv["france"])[0][0]
            'france'
        """
        return self.most_similar([np.asarray(vector)], topn=topn, restrict_vocab=restrict_vocab)

    def relative_cosine_similarity(self, wa: Key, wb: Key, topn: int = 10) -> np.float64:
        """The cosine of two words, over the sum of those of the first with its nearest words.

        Args:
            wa: The word whose neighbours set the scale.
            wb: The word to compare with it.
            topn: How many neighbours are summed.

        Returns:
            The quotient. Above ``1 / topn``, ``wb`` is nearer than the average neighbour.

        Raises:
            UnknownWordError: A word has no vector.
            InputError: ``wa`` has no neighbours, or their cosines add up to 0.

        Example:
            >>> print(wv.relative_cosine_similarity("france", "spain") > 0.1)
            True
        """
        if not (total := sum(cosine for _, cosine in self.most_similar([wa], topn=topn))):
            raise InputError(f"{wa!r} has no neighbours to compare {wb!r} with")
        return self.similarity(wa, wb) / total

    def _top(
        self, scores: Floats, topn: int | None, asked: set[int], first_row: int = 0
    ) -> Neighbors | Floats:
        if topn is None:
            return scores
        places = search.highest(scores, int(topn) + len(asked) if topn > 0 else 0)
        return self._named(places + first_row, scores[places], asked)[:topn]

    def _named(self, rows: Rows, scores: Floats, asked: set[int]) -> Neighbors:
        pairs = zip(rows.tolist(), scores.tolist(), strict=True)
        named = ((self.index_to_key[row], score) for row, score in pairs if row not in asked)
        return [pair for pair in named if pair[0] is not None]


def _first(restrict_vocab: int | None) -> slice:
    check_row_count("restrict_vocab", restrict_vocab)
    return slice(0, restrict_vocab or None)
