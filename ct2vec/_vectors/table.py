"""Keys with their rows, and looking them up."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ct2vec._corpus.tokenizers import SPACES, Tokenizer
from ct2vec._errors import SettingsError, warn
from ct2vec._files.packed_words import are_integers, spells_integer
from ct2vec._storage.migrations.pickles import vectors_state
from ct2vec._vectors import search
from ct2vec._vectors.composed_rows import ComposedRows
from ct2vec._vectors.keys import Key, plain_keys
from ct2vec._vectors.keywords import check_row_count
from ct2vec._vectors.query_words import respelled, tokens_by_rule
from ct2vec._vectors.search import Floats
from ct2vec._vectors.spelling import UnknownWordError
from ct2vec._vectors.subwords import InputRows, Subwords

# So many rows are measured again at each search, to notice a change to the whole matrix.
_WATCHED_ROWS = 16


class VectorTable:
    """The part of ``KeyedVectors`` that stores."""

    _tokenizer = SPACES
    _is_for_texts = False
    _subwords: Subwords | None = None
    _inputs: InputRows | None = None

    def __init__(
        self,
        vector_size: int,
        count: int = 0,
        dtype: DTypeLike = np.float32,
        mapfile_path: object = None,
    ) -> None:
        """A table of ``count`` blank rows, whose keys are None.

        Fill them in place, or add keys, which turns the blank rows into room to grow in. As in
        gensim, ``mapfile_path`` has no effect.
        """
        check_row_count("count", count)
        if vector_size < 1 or np.dtype(dtype).kind != "f":
            raise SettingsError("vectors need a vector_size of 1 or more and a floating dtype")
        self.index_to_key: list[Any] = [None] * count
        self.expandos: dict[str, NDArray[Any]] = {}
        self.vectors_lockf: Floats = np.ones(1, np.float32)
        self._room: Floats = np.zeros((count, vector_size), dtype)
        self._vectors: Floats | ComposedRows = self._room[:]
        self._norms: Floats | None = None

    @classmethod
    def _wrap(
        cls,
        words: Sequence[Any],
        vectors: Floats | ComposedRows,
        counts: ArrayLike | None = None,
        subwords: Subwords | None = None,
    ) -> Self:
        """Distinct ``words`` over ``vectors``, which may be read-only, mapped or strided.

        The words are all ``str`` or all ``int``.
        Neither the matrix nor a list of words is copied. Whoever changes the matrix afterwards
        calls ``fill_norms(force=True)``, or wraps it again.
        """
        table = cls(vectors.shape[1])
        table.index_to_key = words if isinstance(words, list) else plain_keys(words)
        table._vectors, table._subwords = vectors, subwords
        table._counts = None if counts is None else np.asarray(counts)
        return table

    def _plain_keys(self, keys: Iterable[Any], beside: Sequence[Any] = ()) -> list[Any]:
        return plain_keys(keys, beside)

    def _with_rule(self, tokenizer: Tokenizer) -> Self:
        """This table, with the rule that split the text into its words."""
        self._tokenizer = tokenizer
        return self

    @property
    def _counts(self) -> NDArray[np.int64] | None:
        return self.expandos.get("count")

    @_counts.setter
    def _counts(self, counts: NDArray[np.int64] | None) -> None:
        self.expandos.pop("count", None)
        if counts is not None:
            # A view, so that set_vecattr can tell that the numbers are not its own to change.
            self.expandos["count"] = np.asarray(counts, np.int64).view()

    @property
    def vectors(self) -> Floats:
        """The matrix, a row for each word. Searches follow a change that is made through it."""
        if self._matrix.flags.writeable:
            self._norms = None
        return self._matrix

    @vectors.setter
    def vectors(self, matrix: Floats) -> None:
        self._vectors, self._room, self._norms = matrix, matrix[:0], None
        if self._subwords is not None and matrix.shape[1:] != self._subwords.matrix.shape[1:]:
            warn("the new vectors have another size than the subwords, which are dropped")
            self._subwords = None

    @property
    def _matrix(self) -> Floats:
        """``vectors``, for code that only reads, so that the rows' lengths are kept."""
        if isinstance(self._vectors, ComposedRows):
            self._vectors = self._vectors[:]
        return self._vectors

    @property
    def vector_size(self) -> int:
        """The number of dimensions."""
        return int(self._vectors.shape[1])

    @vector_size.setter
    def vector_size(self, size: int) -> None:
        """It follows the matrix. Programs for gensim set it when they assign ``vectors``."""

    @property
    def has_subwords(self) -> bool:
        """Whether a word that is not listed gets a vector from its character n-grams.

        Example:
            >>> ct2vec.train("corpus.txt", max_n=6).wv.has_subwords
            True
        """
        return self._subwords is not None

    @cached_property
    def key_to_index(self) -> dict[Any, int]:
        """Each key's row."""
        rows = dict(zip(self.index_to_key, range(len(self)), strict=True))
        rows.pop(None, None)
        return rows

    @property
    def norms(self) -> Floats:
        """The length of each row."""
        if (norms := self._norms) is None:
            norms = self._norms = search.lengths(self._matrix)
        return norms

    @norms.setter
    def norms(self, lengths: Floats | None) -> None:
        self._norms = lengths

    def fill_norms(self, force: bool = False) -> None:
        """Measure the length of each row now, and not at the first search.

        Args:
            force: Whether to measure them again, which is needed only after changing single rows
                through a reference to ``vectors`` that is older than the last search.

        Example:
            >>> wv.fill_norms()
        """
        if force or self._norms is None:
            self._norms = search.lengths(self._matrix)

    def _current_norms(self) -> Floats:
        """``norms``, measured again if a sample shows that the matrix has changed under them."""
        norms, sample = self.norms, slice(None, None, len(self._matrix) // _WATCHED_ROWS + 1)
        if search.lengths(self._matrix[sample]).tobytes() != norms[sample].tobytes():
            norms = self._norms = search.lengths(self._matrix)
        return norms

    def __len__(self) -> int:
        return len(self.index_to_key)

    def __repr__(self) -> str:
        keys = f"{len(self)} keys" + ", with subwords" * self.has_subwords
        return f"{type(self).__name__}<vector_size={self.vector_size}, {keys}>"

    def __contains__(self, key: object) -> bool:
        if self._row(key) is not None:
            return True
        if not isinstance(key, str) or self._subwords is None:
            return False
        return self._subwords.covers(respelled(key, self._tokenizer))

    def __getitem__(self, key_or_keys: Key | Iterable[Key]) -> Floats:
        if isinstance(key_or_keys, str) or not isinstance(key_or_keys, Iterable):
            return self.get_vector(key_or_keys)
        if self._subwords is None:
            return self._vectors[[self.get_index(key) for key in key_or_keys]]
        return self._vectors_of(list(map(self._key, key_or_keys)))

    def _key(self, key: Any) -> Any:
        """The key as the table spells it. Only a word may be one that is not listed."""
        if not isinstance(key, str):
            return self.index_to_key[self.get_index(key)]
        return key if key in self.key_to_index else respelled(key, self._tokenizer)

    def _has_vector(self, key: Any) -> bool:
        """``in``, for a key that is spelled as the table spells it."""
        if key in self.key_to_index:
            return True
        return self._subwords is not None and self._subwords.covers(key)

    def _vectors_of(self, keys: list[Any]) -> Floats:
        """For keys that are spelled as the table spells them, and are listed or can be composed."""
        if self._subwords is None:
            return self._vectors[[self.key_to_index[key] for key in keys]]
        rows = np.array([self.key_to_index.get(key, -1) for key in keys], np.intp)
        vectors = np.empty((len(keys), self.vector_size), self._vectors.dtype)
        vectors[rows >= 0] = self._vectors[rows[rows >= 0]]
        if len(unlisted := np.flatnonzero(rows < 0)):
            vectors[unlisted] = _composed(self._subwords, [keys[place] for place in unlisted])
        return vectors

    def __iter__(self) -> Iterator[Floats]:
        # Without this, Python would call __getitem__ until it met an unknown row.
        return map(self._read_only, self._matrix)

    def __getstate__(self) -> dict[str, Any]:
        # A copy of the spare room would no longer share memory with the copy of the matrix.
        own = {"_vectors": self.vectors, "_room": self._room[:0], "expandos": dict(self.expandos)}
        return self.__dict__ | own

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(vectors_state(state))

    def has_index_for(self, key: Key) -> bool:
        """Whether a key has a row. With subwords, other words have vectors too.

        Args:
            key: A word or an id.

        Returns:
            True if it is listed.

        Example:
            >>> wv.has_index_for("france")
            True
        """
        return self._row(key) is not None

    def get_index(self, key: Key, default: int | None = None) -> int:
        """Find the row of a key.

        Args:
            key: A word or an id.
            default: What to return for an unknown key.

        Returns:
            Its place in ``index_to_key`` and ``vectors``.

        Raises:
            UnknownWordError: The key is unknown, and there is no ``default``.

        Example:
            >>> wv.index_to_key[wv.get_index("france")]
            'france'
        """
        if (row := self._row(key)) is not None:
            return row
        if default is None:
            raise self._unknown(key)
        return default

    def _unknown(self, key: object) -> UnknownWordError:
        parts = tokens_by_rule(key, self._tokenizer) if isinstance(key, str) else []
        return UnknownWordError(key, self.key_to_index, parts)

    def _row(self, key: object) -> int | None:
        if isinstance(key, str):
            row = self.key_to_index.get(key)
            return self.key_to_index.get(respelled(key, self._tokenizer)) if row is None else row
        if not isinstance(key, int | np.integer) or are_integers(self.index_to_key):
            return self.key_to_index.get(key)
        if not 0 <= key < len(self):
            return None
        # The first row may be word2vec's mark for the end of a line.
        if all(map(spells_integer, [*self.index_to_key[1:4], self.index_to_key[-1]])):
            warn(
                "these keys are strings of digits, so an integer means a row and not that key; "
                "ask with str(key), or use load_vectors(path, integer_keys=True)"
            )
        return int(key)

    def get_vector(self, key: Key, norm: bool = False) -> Floats:
        """Look up a key. With subwords, an unlisted word gets the mean of its n-grams' vectors.

        Args:
            key: A word or an id.
            norm: Whether the vector is scaled to length 1.

        Returns:
            The vector, read-only.

        Raises:
            UnknownWordError: The key has no vector.

        Example:
            >>> unit = wv.get_vector("france", norm=True)
        """
        vector: Floats
        if self._subwords is not None and isinstance(key, str) and self._row(key) is None:
            vector = _composed(self._subwords, [self._key(key)])[0]
        else:
            vector = self._vectors[self.get_index(key)]
        return self._read_only(search.unit(vector) if norm else vector)

    @staticmethod
    def _read_only(vector: Floats) -> Floats:
        vector.flags.writeable = False
        return vector

    def get_normed_vectors(self) -> Floats:
        """Scale a copy of the matrix.

        Returns:
            The copy, whose rows have length 1.

        Example:
            >>> units = wv.get_normed_vectors()
        """
        return search.unit(self._matrix)

    def _first_rows(self, count: int | None) -> Floats:
        """``vectors[:count]``, without working out the rest of a fastText file."""
        return self._matrix if count is None or count >= len(self) else self._vectors[:count]

    def _cosines(self, query: Floats, rows: slice = slice(None)) -> Floats:
        """The cosine of each of ``rows`` with a unit vector."""
        if isinstance(self._vectors, ComposedRows) and not self._vectors.is_worth_keeping:
            return self._vectors.cosines(query, rows)
        return search.cosines(self._matrix[rows], self._current_norms()[rows], query)

    def _named_rows(self) -> int:
        return count_named(self.index_to_key)


def _composed(subwords: Subwords, words: list[str]) -> Floats:
    vectors = subwords.vectors(words)
    if not vectors.any(axis=1).all():
        # Without the word, so that Python shows it once for a loop over a text.
        warn(
            "a word is not listed and has no n-gram with a vector, so it gets zeros; "
            "to leave out such words, test `word in wv` first"
        )
    return vectors


def count_named(keys: Sequence[object]) -> int:
    """The rows before the blank ones, which ``KeyedVectors(size, count)`` leaves at the end."""
    rows = len(keys)
    while rows and keys[rows - 1] is None:
        rows -= 1
    return rows
