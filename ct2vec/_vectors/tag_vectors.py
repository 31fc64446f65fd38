"""The vectors of documents' tags, which unlike any other keys may be of both kinds at once."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np

from ct2vec._vectors.formats import Layout, VectorFile
from ct2vec._vectors.keyed_vectors import KeyedVectors
from ct2vec._vectors.keys import plain_key

# A file's keys are of one kind, so among strings the integers are digits with this attribute.
_IS_INTEGER = "is_integer"


class _NamedRows(dict[Any, int]):
    """As in gensim, it does not list the first ``numbered`` keys, which are their own rows."""

    numbered = 0

    def __missing__(self, key: Any) -> int:
        if key not in self:
            raise KeyError(key)
        return int(key)

    def __contains__(self, key: object) -> bool:
        is_numbered = isinstance(key, int | np.integer) and 0 <= key < self.numbered
        return bool(is_numbered) or super().__contains__(key)

    def get(self, key: Any, default: Any = None) -> Any:
        return self[key] if self.__contains__(key) else default


class TagVectors(KeyedVectors):
    """``KeyedVectors`` whose keys are integers, strings, or the first and then the second."""

    @classmethod
    def copy_of(cls, theirs: Any) -> Self:
        """``theirs`` are ct2vec's or gensim's vectors."""
        keys = list(map(plain_key, theirs.index_to_key))
        tags = cls._wrap(keys, np.array(theirs.vectors[: len(keys)], np.float32))
        tags.expandos = {attr: np.array(values) for attr, values in theirs.expandos.items()}
        tags.vectors_lockf = np.array(getattr(theirs, "vectors_lockf", [1]), np.float32)
        return tags

    @cached_property
    def key_to_index(self) -> dict[Any, int]:
        """Each key's row."""
        keys = self.index_to_key
        if not _are_mixed(keys):
            return dict(zip(keys, range(len(keys)), strict=True))
        numbered = next(row for row, key in enumerate(keys) if key != row)
        rows = _NamedRows(zip(keys[numbered:], range(numbered, len(keys)), strict=True))
        rows.numbered = numbered
        return rows

    def _row(self, key: object) -> int | None:
        row = self.key_to_index.get(key)
        return super()._row(key) if row is None else row

    def _plain_keys(self, keys: Iterable[Any], beside: Sequence[Any] = ()) -> list[Any]:
        return list(map(plain_key, keys))

    def _as_file(self, layout: Layout) -> VectorFile:
        file = super()._as_file(layout)
        if _are_mixed(file.words):
            file.attributes[_IS_INTEGER] = np.array([type(key) is int for key in file.words])
            file.words = list(map(str, file.words))
        return file

    @classmethod
    def _from_file(cls, file: VectorFile) -> Self:
        tags = super()._from_file(file)
        if (marks := tags.expandos.pop(_IS_INTEGER, None)) is not None:
            pairs = zip(tags.index_to_key, marks.tolist(), strict=True)
            tags.index_to_key = [int(key) if is_integer else key for key, is_integer in pairs]
        return tags


def _are_mixed(keys: Sequence[Any]) -> bool:
    return len({issubclass(kind, str) for kind in set(map(type, keys))}) > 1
