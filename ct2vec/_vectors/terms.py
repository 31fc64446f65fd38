"""From the keys and vectors of a question to the one vector that stands for it."""

import math
import reprlib
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ct2vec._errors import InputError, SettingsError, warn
from ct2vec._files.packed_words import are_integers
from ct2vec._vectors import search
from ct2vec._vectors.embedding import TextEmbedding
from ct2vec._vectors.keys import Key
from ct2vec._vectors.search import Floats

Term = Key | Floats
Terms = Term | Iterable[Term | tuple[Term, float]] | None

# The square of a larger number overflows a float32. No training that went well gives one.
_HUGE = 1e19

_NOTHING_TO_AVERAGE = "there is nothing to average; give at least one word or vector"
_ODD_WEIGHT = "a weight is nan or inf; give each a finite number"


class _NothingToAverageError(InputError, ZeroDivisionError):
    """gensim's ``n_similarity`` raises a ``ZeroDivisionError``."""


class VectorTerms(TextEmbedding):
    """The part of ``KeyedVectors`` that reads a question."""

    def get_mean_vector(
        self,
        keys: Iterable[Term],
        weights: ArrayLike | None = None,
        pre_normalize: bool = True,
        post_normalize: bool = False,
        ignore_missing: bool = True,
    ) -> Floats:
        """Average words and vectors.

        Args:
            keys: A list of keys or vectors, or a text, which is split as ``embed`` splits it.
            weights: A weight for each.
            pre_normalize: Whether each word's vector is scaled to length 1 first.
            post_normalize: Whether the result is scaled to length 1.
            ignore_missing: Whether unknown words are skipped.

        Returns:
            The weighted mean, or zeros if no word is known.

        Raises:
            InputError: The list is empty.
            UnknownWordError: A word has no vector, and ``ignore_missing`` is false.
            SettingsError: The weights do not fit the keys.

        Example:
            >>> mean = wv.get_mean_vector(["king", "queen"], weights=[2, 1])
        """
        terms = self._words_of(keys) if isinstance(keys, str) else self._listed(keys)
        if not terms:
            raise _NothingToAverageError(_NOTHING_TO_AVERAGE)
        factors = np.ones(len(terms)) if weights is None else np.asarray(weights, np.float64)
        if factors.shape != (len(terms),):
            raise SettingsError(f"{len(terms)} keys need as many weights, not {factors.size}")
        if weights is not None and not np.isfinite(factors).all():
            raise SettingsError(_ODD_WEIGHT)
        places = [
            place
            for place, term in enumerate(terms)
            if isinstance(term, np.ndarray) or not ignore_missing or term in self
        ]
        vectors = np.array([self._vector(terms[place]) for place in places], np.float64)
        vectors, factors = vectors.reshape(-1, self.vector_size), factors[places]
        if pre_normalize and (named := [not isinstance(terms[p], np.ndarray) for p in places]):
            vectors[named] = search.unit(vectors[named])
        total = factors @ vectors
        result = search.unit(total) if post_normalize else total / (np.abs(factors).sum() or 1)
        return result.astype(self._precision)

    @property
    def _precision(self) -> np.dtype[Any]:
        return np.promote_types(self._vectors.dtype, np.float32)

    def _listed(self, terms: Terms) -> list[Any]:
        """One key or vector as a list of one. Among integer keys, an integer array lists keys."""
        if terms is None:
            return []
        if isinstance(terms, np.ndarray) and terms.ndim < 2:
            numbers = "f" if are_integers(self.index_to_key) and terms.ndim else "fiu"
            return [terms] if terms.dtype.kind in numbers else np.atleast_1d(terms).tolist()
        return [terms] if isinstance(terms, str) or not isinstance(terms, Iterable) else list(terms)

    def _vector(self, term: Term) -> Floats:
        """A key's vector, or the array itself."""
        if not isinstance(term, np.ndarray):
            return self.get_vector(term)
        if term.shape != (self.vector_size,):
            raise SettingsError(f"a vector has shape {term.shape}, not {(self.vector_size,)}")
        return term

    def _asked(self, term: Term, norm: bool = False) -> Floats:
        """``_vector``, for a term that is to be compared. ``norm`` never scales an array."""
        vector = self._vector(term)
        given = isinstance(term, np.ndarray)
        if not (largest := float(np.abs(vector).max())) < _HUGE:
            name = "the query's vector" if given else f"the vector of {reprlib.repr(term)}"
            if math.isfinite(largest):
                warn(f"{name} holds numbers as large as {largest:.0e}; check where it came from")
            elif given:
                raise InputError(f"{name} holds nan or inf, as the mean of no words does; mend it")
            else:
                warn(f"{name} holds nan or inf, so its similarities mean nothing")
        return search.unit(vector) if norm and not given else vector

    def _query(self, positive: Terms, negative: Terms) -> tuple[Floats, set[int]]:
        """The unit vector to search for, and the rows of the keys that made it."""
        weighted = [
            item if isinstance(item, tuple | list) else (item, sign)
            for items, sign in ((positive, 1.0), (negative, -1.0))
            for item in self._listed(items)
        ]
        for item in weighted:
            if len(item) != 2 or not isinstance(item[1], int | float | np.number):
                raise SettingsError(
                    f"{reprlib.repr(item)} is not a key and its weight; "
                    "give one flat list of keys, and a vector as a NumPy array"
                )
        if not weighted:
            raise _NothingToAverageError(_NOTHING_TO_AVERAGE)
        # A batch asks this of every query, so each term takes as few calls of NumPy as it can.
        total: Floats = np.zeros(self.vector_size)
        for term, weight in weighted:
            vector, given = self._vector(term), isinstance(term, np.ndarray)
            if not math.isfinite(weight):
                raise SettingsError(_ODD_WEIGHT)
            if not 0 < (norm := search.lengths(vector)) < _HUGE:
                vector = self._asked(term, norm=True)
            elif not given:
                vector = vector / norm
            total += np.multiply(vector, weight, dtype=np.float64)
        length = math.sqrt(np.vdot(total, total))
        total = total / length if 0 < length < math.inf else search.unit(total)
        if not 0 < length < math.inf and not total.any():
            warn("the query adds up to a vector of zeros, which is equally near to every word")
        return total.astype(self._precision), self._rows_of([term for term, _ in weighted])

    def _rows_of(self, terms: list[Term]) -> set[int]:
        rows = (self._row(term) for term in terms if not isinstance(term, np.ndarray))
        return {row for row in rows if row is not None}
