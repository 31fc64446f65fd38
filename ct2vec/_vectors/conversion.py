"""Takes gensim's vectors wherever ct2vec's own are taken."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ct2vec._errors import InputError, SettingsError, option
from ct2vec._files.packed_words import are_integers
from ct2vec._vectors.keyed_vectors import KeyedVectors
from ct2vec._vectors.keys import plain_keys
from ct2vec._vectors.table import count_named


def is_vectors(source: object) -> bool:
    """Whether ``as_vectors`` takes it. gensim is never imported, so its class is told by shape."""
    return hasattr(source, "index_to_key") and hasattr(source, "vectors")


def as_vectors(source: Any, name: str = "the vectors") -> KeyedVectors:
    """ct2vec's or gensim's ``KeyedVectors`` as ct2vec's, with their counts and the same matrix.

    ``name`` is what a message calls them.
    """
    if not is_vectors(source):
        raise SettingsError(
            f"{name}: got {type(source).__name__}; pass ct2vec.load_vectors(path), model.wv, "
            "or gensim's KeyedVectors"
        )
    rows = count_named(source.index_to_key)
    if isinstance(source, KeyedVectors) and rows == len(source):
        return source
    matrix = np.asarray(source.vectors)
    if matrix.ndim != 2 or len(matrix) < rows or matrix.dtype.kind != "f":
        raise SettingsError(f"{name}: {rows:,} keys need a row of floating-point numbers each")
    counts = getattr(source, "expandos", {}).get("count")
    # gensim leaves keys that were added later without a count, and may hold None for one.
    if counts is not None and np.asarray(counts).dtype.kind in "iu":
        counts = np.pad(counts[:rows], (0, max(0, rows - len(counts))))
    else:
        counts = None
    return KeyedVectors._wrap(plain_keys(source.index_to_key[:rows]), matrix[:rows], counts)


def check_same_kind(tables: Iterable[KeyedVectors]) -> None:
    """Raise unless the keys of ``tables`` can be matched with each other."""
    if len({are_integers(table.index_to_key) for table in tables if len(table)}) > 1:
        raise InputError(
            "some of the vectors have integer keys and some have strings; load a text or binary "
            f"file of ids, or convert it to .ctv, with {option('integer_keys')}"
        )
