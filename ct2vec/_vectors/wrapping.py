"""gensim's vectors as a table of ct2vec's. Scoring, which KeyedVectors imports, needs no more."""

from typing import Any, TypeVar

import numpy as np

from ct2vec._errors import SettingsError
from ct2vec._vectors.keys import plain_keys
from ct2vec._vectors.table import VectorTable, count_named

Table = TypeVar("Table", bound=VectorTable)


def is_vectors(source: object) -> bool:
    """Whether ``as_table`` takes it. gensim is never imported, so its class is told by shape."""
    return hasattr(source, "index_to_key") and hasattr(source, "vectors")


def as_table(source: Any, name: str, kind: type[Table]) -> Table:
    """ct2vec's or gensim's ``KeyedVectors`` as a ``kind``, with their counts and the same matrix.

    ``name`` is what a message calls them.
    """
    if not is_vectors(source):
        raise SettingsError(
            f"{name}: got {type(source).__name__}; pass ct2vec.load_vectors(path), model.wv, "
            "or gensim's KeyedVectors"
        )
    rows = count_named(source.index_to_key)
    if isinstance(source, kind) and rows == len(source):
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
    table = kind._wrap(plain_keys(source.index_to_key[:rows]), matrix[:rows], counts)
    return table._with_rule(source._tokenizer) if isinstance(source, VectorTable) else table
