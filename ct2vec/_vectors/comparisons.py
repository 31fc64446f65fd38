"""How close given words, vectors and documents are, with gensim's names and results."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ct2vec._errors import InputError, SettingsError
from ct2vec._row_blocks import non_finite_rows
from ct2vec._vectors import search
from ct2vec._vectors.keys import Key, listed_keys
from ct2vec._vectors.search import Floats
from ct2vec._vectors.terms import Term, VectorTerms
from ct2vec._vectors.transport import earth_movers_distance


class VectorComparisons(VectorTerms):
    """The part of ``KeyedVectors`` that compares.

    A single result is a ``np.float64``, which is a ``float`` and has NumPy's methods too.
    """

    def similarity(self, w1: Key, w2: Key) -> np.float64:
        """Compare two words.

        Args:
            w1: A key.
            w2: Another.

        Returns:
            The cosine of their vectors, from -1 to 1. It is 0 if either is all zeros.

        Raises:
            UnknownWordError: A word has no vector.

        Example:
            >>> print(wv.similarity("france", "spain") > wv.similarity("france", "guitar"))
            True
        """
        return _cosine(self._asked(w1), self._asked(w2))

    def distance(self, w1: Key, w2: Key) -> np.float64:
        """Measure how far apart two words are.

        Args:
            w1: A key.
            w2: Another.

        Returns:
            One minus their cosine.

        Raises:
            UnknownWordError: A word has no vector.

        Example:
            >>> print(wv.distance("france", "france"))
            0.0
        """
        return 1 - self.similarity(w1, w2)

    def distances(self, word_or_vector: Term, other_words: Iterable[Key] = ()) -> Floats:
        """Measure how far one word or vector is from each of several words.

        Args:
            word_or_vector: A key or a vector.
            other_words: The keys to compare it with, by default all.

        Returns:
            One minus the cosine, for each.

        Raises:
            UnknownWordError: A word has no vector.

        Example:
            >>> wv.distances("france", ["spain", "guitar"])
        """
        query = search.unit(self._asked(word_or_vector))
        if not (others := listed_keys("other_words", other_words)):
            return 1 - self._cosines(query)
        vectors = self[others]
        return 1 - search.cosines(vectors, search.lengths(vectors), query)

    def n_similarity(self, ws1: Iterable[Term], ws2: Iterable[Term]) -> np.float64:
        """Compare two lists of words. Unknown words are skipped.

        Args:
            ws1: A list of keys or vectors, or a text.
            ws2: Another.

        Returns:
            The cosine of their two means.

        Raises:
            InputError: A list is empty.

        Example:
            >>> wv.n_similarity(["king", "france"], ["queen", "spain"])
        """
        means = (self.get_mean_vector(words, pre_normalize=False) for words in (ws1, ws2))
        return _cosine(*map(self._asked, means))

    @staticmethod
    def cosine_similarities(vector_1: ArrayLike, vectors_all: ArrayLike) -> Floats:
        """The cosine of one vector with each of several.

        Args:
            vector_1: A vector.
            vectors_all: A matrix with a row for each other vector.

        Returns:
            A cosine for each row.

        Raises:
            SettingsError: The shapes do not match.

        Example:
            >>> ct2vec.KeyedVectors.cosine_similarities([1, 0], [[2, 0], [0, 3]])
            array([1., 0.])
        """
        vector, matrix = np.asarray(vector_1), np.asarray(vectors_all)
        if matrix.ndim != 2 or vector.shape != matrix.shape[1:]:
            raise SettingsError(f"a vector of shape {vector.shape} does not fit {matrix.shape}")
        return search.cosines(matrix, search.lengths(matrix), search.unit(vector))

    def rank_by_centrality(
        self, words: Iterable[Key], use_norm: bool = True
    ) -> list[tuple[np.float64, Any]]:
        """Order words by how near each is to the mean of them all.

        Args:
            words: The keys to order. Unknown ones are skipped.
            use_norm: Whether each vector is scaled to length 1 first.

        Returns:
            (score, key) pairs, the most central first. With ``use_norm`` the score is a cosine.

        Raises:
            InputError: None of the words has a vector.

        Example:
            >>> wv.rank_by_centrality(["france", "spain", "guitar"])[-1][1]
            'guitar'
        """
        known = [word for word in listed_keys("words", words) if word in self]
        if not known:
            raise InputError("none of the words has a vector, so none can be chosen")
        vectors = np.array([self._asked(word, use_norm) for word in known])
        scores = vectors @ self.get_mean_vector(vectors, post_normalize=True)
        return sorted(zip(scores.astype(np.float64), known, strict=True), reverse=True)

    def doesnt_match(self, words: Iterable[Key]) -> Any:
        """Find the odd one out.

        Args:
            words: The keys to choose from. Unknown ones are skipped.

        Returns:
            The one that is furthest from the mean of them all.

        Raises:
            InputError: None of the words has a vector.

        Example:
            >>> wv.doesnt_match(["france", "spain", "guitar"])
            'guitar'
        """
        return self.rank_by_centrality(words)[-1][1]

    def most_similar_to_given(self, key1: Key, keys_list: Iterable[Key]) -> Any:
        """Choose the nearest of some given words.

        Args:
            key1: The key to compare them with.
            keys_list: The keys to choose from.

        Returns:
            The one with the highest cosine.

        Raises:
            UnknownWordError: A word has no vector.
            SettingsError: The list is empty.

        Example:
            >>> wv.most_similar_to_given("france", ["guitar", "spain"])
            'spain'
        """
        if not (keys := listed_keys("keys_list", keys_list)):
            raise SettingsError("keys_list is empty; give the keys to choose from")
        return max(keys, key=lambda key: float(self.similarity(key1, key)))

    def closer_than(self, key1: Key, key2: Key) -> list[Any]:
        """List the words that are nearer to one word than another is.

        Args:
            key1: The key to measure from.
            key2: The key that sets the bar.

        Returns:
            The nearer keys, in the order of their rows.

        Raises:
            UnknownWordError: A word has no vector.

        Example:
            >>> "spain" in wv.closer_than("france", "guitar")
            True
        """
        distances, own, other = self.distances(key1), self._row(key1), self._row(key2)
        bar = self.distances(key1, [key2])[0] if other is None else distances[other]
        rows = np.flatnonzero(distances < bar)
        return [self.index_to_key[row] for row in rows if row != own]

    def rank(self, key1: Key, key2: Key) -> int:
        """Find the place of one word among the neighbours of another.

        Args:
            key1: The key whose neighbours are ranked.
            key2: The key to find among them.

        Returns:
            Its place, which is 1 for the nearest.

        Raises:
            UnknownWordError: A word has no vector.

        Example:
            >>> wv.rank("france", "spain")
        """
        return len(self.closer_than(key1, key2)) + 1

    def wmdistance(
        self, document1: Iterable[Key], document2: Iterable[Key], norm: bool = True
    ) -> np.float64:
        """The Word Mover's Distance: how far the words of one document must move to be the other.

        Each word weighs its share of its document, and moves along straight lines.

        Args:
            document1: A list of words. Unknown ones are skipped.
            document2: Another.
            norm: Whether each vector is scaled to length 1 first.

        Returns:
            The least total of weight times distance, or infinity if a document has no known word.

        Raises:
            SettingsError: A document is one string.
            InputError: A word's vector holds nan or inf.

        Example:
            >>> print(wv.wmdistance("the king speaks".split(), "speaks the king".split()))
            0.0
        """
        first, second = (
            Counter(word for word in listed_keys("wmdistance", document) if word in self)
            for document in (document1, document2)
        )
        if not first or not second:
            return np.float64(np.inf)
        words = list(first | second)
        vectors = self[words].astype(np.float64)
        if odd := non_finite_rows(vectors):
            raise InputError(f"the vector of {words[odd[0]]!r} holds nan or inf; leave it out")
        counts = ([bag[word] for word in words] for bag in (first, second))
        return earth_movers_distance(search.unit(vectors) if norm else vectors, *counts)


def _cosine(first: Floats, second: Floats) -> np.float64:
    pair = np.array([first, second], np.float64)
    (own, shared), (_, other) = np.einsum("ik,jk->ij", pair, pair).tolist()
    # The root of a square is exact, so a vector's cosine with itself is exactly 1.
    return np.float64(shared / math.sqrt(own * other) if 0 < own * other < math.inf else 0)
