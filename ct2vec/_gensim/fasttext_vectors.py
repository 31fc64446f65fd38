"""``ct2vec.FastTextKeyedVectors``: vectors with subwords, and gensim's names for their parts."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ct2vec._errors import SettingsError
from ct2vec._vectors.composed_rows import ComposedRows
from ct2vec._vectors.formats.fasttext_writing import own_rows_for
from ct2vec._vectors.keyed_vectors import KeyedVectors
from ct2vec._vectors.ngrams import Ngrams
from ct2vec._vectors.search import Floats
from ct2vec._vectors.subwords import InputRows, Matrix, Subwords


class FastTextKeyedVectors(KeyedVectors):
    """A ``KeyedVectors`` with the further attributes of gensim's class of this name.

    It is the ``wv`` of a ``FastText``, and what ``load_facebook_vectors`` gives.

    Args:
        vector_size: The number of dimensions.
        min_n: The shortest character n-gram.
        max_n: The longest.
        bucket: The buckets that n-grams are hashed into.
        count: As in ``KeyedVectors``.
        dtype: As in ``KeyedVectors``.

    Attributes:
        compatible_hash: Always true, since n-grams are hashed as in fastText.

    Raises:
        SettingsError: ``vector_size``, ``count`` or ``dtype`` is out of range.

    Example:
        >>> wv = ct2vec.load_facebook_vectors("model.bin")
        >>> wv.vectors_ngrams.shape == (wv.bucket, wv.vector_size)
        True
    """

    compatible_hash = True

    def __init__(
        self,
        vector_size: int,
        min_n: int = 3,
        max_n: int = 6,
        bucket: int = 2_000_000,
        count: int = 0,
        dtype: DTypeLike = np.float32,
    ) -> None:
        super().__init__(vector_size, count, dtype)
        self.min_n, self.max_n, self.bucket = min_n, max_n, bucket
        self.vectors_vocab_lockf = np.ones(1, np.float32)
        self.vectors_ngrams_lockf = np.ones(1, np.float32)

    @classmethod
    def _wrap(
        cls,
        words: Sequence[Any],
        vectors: Floats | ComposedRows,
        counts: ArrayLike | None = None,
        subwords: Subwords | None = None,
    ) -> Self:
        table = super()._wrap(words, vectors, counts, subwords)
        table.min_n, table.max_n, table.bucket = rule_of(subwords)
        return table

    @property
    def vectors_vocab(self) -> Matrix:
        """Each word's own row. After changing it, call ``adjust_vectors`` or train."""
        return self._input_rows().own

    @vectors_vocab.setter
    def vectors_vocab(self, matrix: ArrayLike) -> None:
        rows = self._input_rows()
        self._inputs = replace(rows, own=self._checked("vectors_vocab", matrix, len(rows.words)))
        if self._subwords is None:
            self.vectors, self._inputs = self._inputs.own, None

    @property
    def vectors_ngrams(self) -> Matrix:
        """A read-only row for every bucket, with zeros for those not in use. Assign a whole one."""
        rows = self._subwords
        if rows is not None and self._inputs is not None and self._inputs.center is not None:
            rows = replace(rows, offset=None)
        if rows is not None and rows.buckets is None and rows.offset is None:
            matrix = rows.matrix.view()
        elif rows is not None:
            matrix = rows.of_buckets(np.arange(rows.ngrams.bucket, dtype=np.uint32))
        else:
            matrix = np.zeros((self.bucket, self.vector_size), np.float32)
        matrix.flags.writeable = False
        return matrix

    @vectors_ngrams.setter
    def vectors_ngrams(self, matrix: ArrayLike) -> None:
        if not self.bucket:
            raise SettingsError("bucket is 0, so there are no vectors_ngrams to set")
        rows, matrix = self._input_rows(), self._checked("vectors_ngrams", matrix, self.bucket)
        ngrams = Ngrams(self.min_n, self.max_n, self.bucket)
        self._subwords = Subwords(ngrams, None, matrix, rows.center)

    @property
    def buckets_word(self) -> list[NDArray[np.uint32]]:
        """The buckets of each word's n-grams."""
        if self._subwords is None:
            return [np.zeros(0, np.uint32) for _ in self.index_to_key]
        starts, buckets = self._subwords.ngrams.buckets_of(self.index_to_key)
        return np.split(buckets, starts[1:])[:-1]

    @buckets_word.setter
    def buckets_word(self, _: object) -> None:
        """They follow the words. gensim's ``recalc_char_ngram_buckets`` sets them."""

    def adjust_vectors(self) -> None:
        """Work out ``vectors`` again, after a change to ``vectors_vocab`` or ``vectors_ngrams``.

        Example:
            >>> model.wv.vectors_vocab[0] = 0
            >>> model.wv.adjust_vectors()
        """
        rows = self._input_rows()
        own = rows.own - (0 if rows.center is None else rows.center)
        self.vectors = (
            own if self._subwords is None else ComposedRows(rows.words, own, self._subwords)[:]
        )
        self._inputs = replace(rows, vectors=self.vectors.copy())

    def get_sentence_vector(self, sentence: Iterable[str]) -> Floats:
        """The mean of the words' vectors, each scaled to length 1, as fastText's is.

        Args:
            sentence: A list of words, or a text, which is split as that of the training was.

        Returns:
            The sentence's vector.

        Raises:
            InputError: It has no words.

        Example:
            >>> model.wv.get_sentence_vector(["a", "small", "text"])
        """
        return self.get_mean_vector(sentence)

    def _input_rows(self) -> InputRows:
        """For the present words. Rows that are not known are worked back from the vectors."""
        if self._inputs is None or self._inputs.words != self.index_to_key:
            words, vectors = list(self.index_to_key), np.array(self.vectors, np.float32)
            if self._subwords is None:
                return InputRows(words, self.vectors, vectors)
            own = np.concatenate([vectors[:0], *own_rows_for(words, vectors, self._subwords)])
            center = self._inputs.center if self._inputs else None
            self._inputs = InputRows(
                words, own + (0 if center is None else center), vectors, center
            )
        return self._inputs

    def _checked(self, name: str, array: ArrayLike, rows: int) -> Matrix:
        matrix = np.ascontiguousarray(array, np.float32)
        if matrix.shape != (rows, self.vector_size):
            raise SettingsError(
                f"{name} needs the shape {(rows, self.vector_size)}, not {matrix.shape}"
            )
        return matrix


def rule_of(subwords: Subwords | None) -> tuple[int, int, int]:
    """``min_n``, ``max_n`` and ``bucket``."""
    if subwords is None:
        return 3, 0, 0
    return subwords.ngrams.min_n, subwords.ngrams.max_n, subwords.ngrams.bucket
