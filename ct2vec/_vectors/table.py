"""Words with their rows: looking them up, and adding to them."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ct2vec._errors import SettingsError
from ct2vec._vectors import search
from ct2vec._vectors.keywords import check_row_count, refuse
from ct2vec._vectors.search import Floats
from ct2vec._vectors.spelling import UnknownWordError

# A word, or the number of its row.
Key = str | int | np.integer[Any]


class VectorTable:
    """The part of ``KeyedVectors`` that stores."""

    def __init__(self, vector_size: int, count: int = 0, dtype: DTypeLike = np.float32) -> None:
        """An empty table, with room for ``count`` words before it has to grow."""
        check_row_count("count", count)
        if vector_size < 1 or np.dtype(dtype).kind != "f":
            raise SettingsError("vectors need a vector_size of 1 or more and a floating dtype")
        self.index_to_key: list[str] = []
        self._counts: NDArray[np.int64] | None = None
        self._room: Floats = np.zeros((count, vector_size), dtype)
        self._vectors = self._room[:0]
        self._norms: Floats | None = None

    @classmethod
    def _wrap(cls, words: Sequence[str], vectors: Floats, counts: ArrayLike | None = None) -> Self:
        """Distinct ``words`` over ``vectors``, which may be read-only, mapped or strided.

        Neither the matrix nor a list of words is copied. Whoever changes the matrix afterwards
        calls ``fill_norms(force=True)``, or wraps it again.
        """
        table = cls(vectors.shape[1])
        table.index_to_key = words if isinstance(words, list) else list(words)
        table.vectors = vectors
        table._counts = None if counts is None else np.asarray(counts, np.int64)
        return table

    @property
    def vectors(self) -> Floats:
        """The matrix, a row for each word."""
        return self._vectors

    @vectors.setter
    def vectors(self, matrix: Floats) -> None:
        self._vectors, self._room, self._norms = matrix, matrix[:0], None

    @property
    def vector_size(self) -> int:
        """The number of dimensions."""
        return int(self._vectors.shape[1])

    @cached_property
    def key_to_index(self) -> dict[str, int]:
        """Each word's row."""
        return dict(zip(self.index_to_key, range(len(self)), strict=True))

    @property
    def norms(self) -> Floats:
        """The length of each row."""
        if self._norms is None:
            self._norms = search.lengths(self._vectors)
        return self._norms

    def fill_norms(self, force: bool = False) -> None:
        """Measure the rows now. Use ``force`` after changing ``vectors`` in place."""
        if force or self._norms is None:
            self._norms = search.lengths(self._vectors)

    def __len__(self) -> int:
        return len(self.index_to_key)

    def __repr__(self) -> str:
        return f"{type(self).__name__}<vector_size={self.vector_size}, {len(self)} keys>"

    def __contains__(self, key: object) -> bool:
        if isinstance(key, int | np.integer):
            return bool(0 <= key < len(self))
        return key in self.key_to_index

    def __getitem__(self, key_or_keys: Key | Iterable[Key]) -> Floats:
        if isinstance(key_or_keys, str) or not isinstance(key_or_keys, Iterable):
            return self.get_vector(key_or_keys)
        return self._vectors[[self.get_index(key) for key in key_or_keys]]

    def __iter__(self) -> Iterator[Floats]:
        # Without this, Python would call __getitem__ until it met an unknown row.
        return map(self.get_vector, range(len(self)))

    def __setitem__(self, keys: str | Sequence[str], weights: ArrayLike) -> None:
        self.add_vectors(keys, weights, replace=True)

    def __getstate__(self) -> dict[str, Any]:
        # A copy of the spare room would no longer share memory with the copy of the matrix.
        return {**self.__dict__, "_room": self._room[:0]}

    def has_index_for(self, key: Key) -> bool:
        """Whether ``key`` has a vector."""
        return key in self

    def get_index(self, key: Key, default: int | None = None) -> int:
        """The row of ``key``. For an unknown one, ``default``, or else ``UnknownWordError``."""
        if key in self:
            return self.key_to_index[key] if isinstance(key, str) else int(key)
        if default is None:
            raise UnknownWordError(key, self.key_to_index)
        return default

    def get_vector(self, key: Key, norm: bool = False) -> Floats:
        """The read-only vector of ``key``, scaled to length 1 if ``norm``."""
        vector: Floats = self._vectors[self.get_index(key)]
        if norm:
            vector = search.unit(vector)
        vector.flags.writeable = False
        return vector

    def get_normed_vectors(self) -> Floats:
        """A copy of the matrix with rows of length 1."""
        return search.unit(self._vectors, self.norms)

    def get_vecattr(self, key: Key, attr: str) -> int:
        """The ``"count"`` of ``key``. Without stored counts, they fall from ``len(self)`` to 1."""
        refuse("attr", attr, "the only attribute is 'count'", allowed="count")
        row = self.get_index(key)
        return len(self) - row if self._counts is None else int(self._counts[row])

    def add_vector(self, key: str, vector: ArrayLike) -> int:
        """Add one word, unless it is known, and return its row."""
        self.add_vectors(key, vector)
        return self.get_index(key)

    def add_vectors(
        self,
        keys: str | Sequence[str],
        weights: ArrayLike,
        extras: None = None,
        replace: bool = False,
    ) -> None:
        """Add words with their vectors. A known word keeps its vector unless ``replace``."""
        refuse("extras", extras, "keep other attributes in a dict of your own")
        words = list(keys) if isinstance(keys, Iterable) and not isinstance(keys, str) else [keys]
        if not all(isinstance(word, str) for word in words):
            raise SettingsError("keys must be strings, since a number means a row; use str(key)")
        matrix = np.atleast_2d(np.asarray(weights, self._vectors.dtype))
        if not words and not matrix.size:
            return
        if matrix.shape != (len(words), self.vector_size):
            raise SettingsError(
                f"{len(words)} keys need weights of shape {(len(words), self.vector_size)}, "
                f"not {matrix.shape}"
            )
        known = self.key_to_index
        sources: dict[str, int] = {}
        for source, word in enumerate(map(str, words)):
            if replace or (word not in known and word not in sources):
                sources[word] = source
        if not sources:
            return
        self._append([word for word in sources if word not in known])
        self._vectors[[known[word] for word in sources]] = matrix[list(sources.values())]

    def _append(self, words: list[str]) -> None:
        """Give ``words`` rows, in memory that is this table's own to change."""
        old, new = len(self), len(self) + len(words)
        if len(self._room) < new:
            if not len(self._room):
                # Until now the words and the matrix may have been a model's or a file's.
                self.index_to_key = list(self.index_to_key)
            # Growing by a share keeps one-at-a-time additions linear.
            self._room = np.zeros((new + old // 4, self.vector_size), self._vectors.dtype)
            self._room[:old] = self._vectors
        self._vectors, self._norms = self._room[:new], None
        self.key_to_index.update(zip(words, range(old, new), strict=True))
        self.index_to_key.extend(words)
        if self._counts is not None:
            self._counts = np.pad(self._counts, (0, len(words)))

    def vectors_for_all(
        self, keys: Iterable[str], allow_inference: bool = True, copy_vecattrs: bool = False
    ) -> Self:
        """A new table of the known ``keys``, in their order, with counts if ``copy_vecattrs``.

        As in gensim, there is nothing for ``allow_inference`` to infer without subwords.
        """
        words = [word for word in dict.fromkeys(keys) if word in self]
        counts = [self.get_vecattr(word, "count") for word in words] if copy_vecattrs else None
        return self._wrap(words, self[words], counts)
