"""What a table knows of each key beside its vector: its count, and whatever the user sets."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ct2vec._errors import SettingsError, warn
from ct2vec._vectors.keys import Key
from ct2vec._vectors.table import VectorTable


class _Integer(int):
    """An int with the methods of a NumPy scalar. NumPy's own is no int, so JSON refuses it."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(np.int64(self), name)

    def __reduce__(self) -> tuple[Any, ...]:
        return int, (int(self),)


class _UnknownAttributeError(SettingsError, KeyError):
    """gensim raises a ``KeyError``."""

    __str__ = SettingsError.__str__


class VectorAttributes(VectorTable):
    """The part of ``KeyedVectors`` that keeps a value for each key."""

    def get_vecattr(self, key: Key, attr: str) -> Any:
        """Look up an attribute, which is a value that each key has beside its vector.

        Vectors from a text or binary file have no counts. Asking them for one gives a warning, and
        gensim's stand-in: a number that falls from ``len(wv)`` to 1.

        Args:
            key: A key of the table.
            attr: ``"count"``, or a name that was given to ``set_vecattr``.

        Returns:
            The key's value.

        Raises:
            UnknownWordError: The key is not listed.
            SettingsError: There is no such attribute. The error is also a ``KeyError``.

        Example:
            >>> model.wv.get_vecattr("france", "count")
        """
        row = self.get_index(key)
        if attr == "count" and self._counts is None:
            self._warn_of_no_counts()
            return _Integer(len(self) - row)
        value = self._attribute(attr)[row]
        return _Integer(value) if isinstance(value, np.int64) else value

    def set_vecattr(self, key: Key, attr: str, val: Any) -> None:
        """Give ``key`` a value for the attribute ``attr``. Keys without one have 0.

        Args:
            key: A key of the table.
            attr: The attribute's name. ``"count"`` is how often the key occurs.
            val: Any value. A count is a whole number.

        Raises:
            UnknownWordError: ``key`` has no vector.
            SettingsError: ``attr`` is no string, or a count is not a whole number of 0 or more.

        Example:
            >>> wv.set_vecattr("france", "tag", "NOUN")
            >>> wv.get_vecattr("france", "tag")
            'NOUN'
        """
        row = self.get_index(key)
        if not isinstance(attr, str):
            raise SettingsError(f"attr is {attr!r}; name an attribute with a string")
        if attr == "count":
            if _dtype_for(val).kind not in "if" or not 0 <= val < 2**63 or val != int(val):
                raise SettingsError(f"a count is a whole number of 0 or more, not {val!r}")
            val = int(val)
        dtype = _dtype_for(val)
        values = self.expandos.get(attr)
        if values is None:
            values = np.zeros(len(self), dtype)
        elif not np.can_cast(dtype, values.dtype):
            values = values.astype(np.promote_types(dtype, values.dtype))
        elif not values.flags.owndata:  # they are a model's or a file's
            values = values.copy()
        values[row] = val
        self.expandos[attr] = values

    def _attribute(self, attr: str) -> NDArray[Any]:
        """Every key's value, with ranks in place of counts that are not known."""
        if attr == "count" and self._counts is None:
            self._warn_of_no_counts()
            return np.arange(len(self), 0, -1)
        if attr not in self.expandos:
            raise _UnknownAttributeError(f"no key has the attr {attr!r}; set it with set_vecattr")
        return self.expandos[attr]

    def _warn_of_no_counts(self) -> None:
        warn(
            "these vectors have no counts, so numbers that fall with the row stand in for them; "
            "for real counts, load a .ctv file or a model, or give load_word2vec_format an fvocab"
        )


def _dtype_for(value: object) -> np.dtype[Any]:
    if isinstance(value, bool | np.bool_):
        return np.dtype(bool)
    if isinstance(value, int | np.integer) and -(2**63) <= int(value) < 2**63:
        return np.dtype(np.int64)
    return np.dtype(np.float64 if isinstance(value, float | np.floating) else object)
