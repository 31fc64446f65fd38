"""Changes to a table: adding, replacing, sorting and choosing rows."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ct2vec._errors import SettingsError
from ct2vec._row_blocks import row_blocks
from ct2vec._vectors import search
from ct2vec._vectors.attributes import VectorAttributes
from ct2vec._vectors.keys import Key, listed_keys
from ct2vec._vectors.keywords import refuse


class EditableVectors(VectorAttributes):
    """The part of ``KeyedVectors`` that changes."""

    def __setitem__(self, keys: Key | Iterable[Key], weights: ArrayLike) -> None:
        self.add_vectors(keys, weights, replace=True)

    def add_vector(self, key: Key, vector: ArrayLike) -> int:
        """Add one key, unless it is known.

        Args:
            key: A word or an id.
            vector: Its numbers.

        Returns:
            The key's row.

        Raises:
            SettingsError: The vector has another size.

        Example:
            >>> row = wv.add_vector("royalty", wv["king"] + wv["queen"])
        """
        self.add_vectors([key], vector)
        return self.get_index(key)

    def add_vectors(
        self,
        keys: Key | Iterable[Key],
        weights: ArrayLike,
        extras: None = None,
        replace: bool = False,
    ) -> None:
        """Add keys with their vectors.

        Args:
            keys: Words or ids, of the same kind as those of the table.
            weights: A matrix with a row for each key.
            extras: Must be None. Use ``set_vecattr`` instead.
            replace: Whether a key that is known gets the new vector too.

        Raises:
            SettingsError: The matrix does not fit the keys or the table.

        Example:
            >>> wv.add_vectors(["gaul", "iberia"], wv[["france", "spain"]])
        """
        refuse("extras", extras, "use set_vecattr")
        several = isinstance(keys, Iterable) and not isinstance(keys, str | bytes)
        given: Any = keys if several else [keys]
        words = self._plain_keys(given, self.index_to_key[: min(1, self._named_rows())])
        matrix = np.atleast_2d(np.asarray(weights, self._vectors.dtype))
        if not words and not matrix.size:
            return
        if matrix.shape != (len(words), self.vector_size):
            raise SettingsError(
                f"{len(words)} keys need weights of shape {(len(words), self.vector_size)}, "
                f"not {matrix.shape}"
            )
        known = self.key_to_index
        sources: dict[Key, int] = {}
        for source, word in enumerate(words):
            if replace or (word not in known and word not in sources):
                sources[word] = source
        if not sources:
            return
        if new := [word for word in sources if word not in known]:
            self._append(new)
        self._writable()[[known[word] for word in sources]] = matrix[list(sources.values())]

    def _append(self, words: list[Key]) -> None:
        """Give ``words`` rows, in memory that is this table's own to change."""
        old = self._named_rows()
        new = old + len(words)
        if len(self._room) < new:
            if not len(self._room):
                # Until now the words and the matrix may have been a model's or a file's.
                self.index_to_key = list(self.index_to_key)
            # Growing by a share keeps one-at-a-time additions linear.
            self._room = np.zeros((new + old // 4, self.vector_size), self._vectors.dtype)
            self._room[:old] = self.vectors[:old]
        self._vectors, self._norms = self._room[:new], None
        self.key_to_index.update(zip(words, range(old, new), strict=True))
        self.index_to_key[old:] = words
        for attr, values in self.expandos.items():
            if len(values) != new:
                zeros = np.zeros(len(words), values.dtype)
                self.expandos[attr] = np.concatenate([values[:old], zeros])

    def vectors_for_all(
        self, keys: Iterable[Key], allow_inference: bool = True, copy_vecattrs: bool = False
    ) -> Self:
        """Copy the vectors of some keys into a new table, which has no subwords.

        Args:
            keys: The keys to take, in their new order. Unknown ones are skipped.
            allow_inference: With subwords, whether words that are not listed are taken too.
            copy_vecattrs: Whether the attributes are copied. Those of unlisted words are 0.

        Returns:
            The new table.

        Example:
            >>> len(wv.vectors_for_all(["france", "spain"]))
            2
        """
        has_vector = self.__contains__ if allow_inference else self.has_index_for
        known = filter(has_vector, listed_keys("keys", keys))
        spelled = (
            key if (row := self._row(key)) is None else self.index_to_key[row] for key in known
        )
        kept = self._plain_keys(dict.fromkeys(spelled))
        table = self._wrap(kept, self[kept])._with_rule(self._tokenizer)
        if copy_vecattrs:
            rows = np.array([self.get_index(key, -1) for key in kept], np.intp)
            for attr in ("count", *self.expandos):
                values = self._attribute(attr)
                table.expandos[attr] = np.zeros(len(kept), values.dtype)
                table.expandos[attr][rows >= 0] = values[rows[rows >= 0]]
        return table

    def sort_by_descending_frequency(self) -> None:
        """Put the rows in order of falling count, so that ``restrict_vocab`` keeps the commonest.

        As in gensim, of two keys with one count the later comes first. Vectors without counts
        keep their order, with a warning.

        Example:
            >>> wv.set_vecattr("france", "count", 10**9)
            >>> wv.sort_by_descending_frequency()
            >>> wv.index_to_key[0]
            'france'
        """
        if not len(self):
            return
        order = np.argsort(self._attribute("count"), kind="stable")[::-1]
        self.index_to_key = [self.index_to_key[row] for row in order.tolist()]
        self.__dict__.pop("key_to_index", None)
        self.vectors = self.vectors[order]
        self.expandos = {attr: values[order] for attr, values in self.expandos.items()}
        if len(self.vectors_lockf) > 1:
            self.vectors_lockf = self._lock_of_each()[order]

    def _lock_of_each(self) -> NDArray[np.float32]:
        """``vectors_lockf`` at full length. A lone one is every word's; later words are free."""
        locks = np.ascontiguousarray(self.vectors_lockf, np.float32).reshape(-1)
        if len(locks) == len(self):
            return locks
        fill, lacking = locks[0] if len(locks) == 1 else 1, max(len(self) - len(locks), 0)
        return np.pad(locks[: len(self)], (0, lacking), constant_values=fill)

    def unit_normalize_all(self) -> None:
        """Scale every vector to length 1, in place. A vector of zeros stays as it is.

        Example:
            >>> wv.unit_normalize_all()
        """
        matrix = self._writable()
        for rows in row_blocks(matrix):
            matrix[rows] = search.unit(matrix[rows])

    def _writable(self) -> search.Floats:
        """The matrix, for a change in place. A mapped file is copied first."""
        if not self.vectors.flags.writeable:
            self.vectors = np.array(self.vectors)
        self._norms = None
        return self.vectors
