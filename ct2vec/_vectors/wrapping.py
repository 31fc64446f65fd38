"""gensim's vectors as a table of ct2vec's. Scoring, which KeyedVectors imports, needs no more."""

from typing import Any, TypeVar

import numpy as np

from ct2vec._errors import SettingsError
from ct2vec._vectors.keys import plain_keys
from ct2vec._vectors.ngrams import Ngrams
from ct2vec._vectors.subwords import Subwords
from ct2vec._vectors.table import VectorTable, count_named

Table = TypeVar("Table", bound=VectorTable)


def is_vectors(source: object) -> bool:
    """Whether ``as_table`` takes it. gensim is never imported, so its class is told by shape."""
    if isinstance(source, VectorTable):  # whose matrix may not be worked out yet
        return True
    return hasattr(source, "index_to_key") and hasattr(source, "vectors")


def as_table(source: Any, name: str, kind: type[Table]) -> Table:
    """ct2vec's or gensim's ``KeyedVectors`` as a ``kind``, with their counts and their matrices.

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
    keys = plain_keys(source.index_to_key[:rows])
    table = kind._wrap(keys, matrix[:rows], counts, _subwords_of(source))
    return table._with_rule(source._tokenizer) if isinstance(source, VectorTable) else table


def _subwords_of(source: Any) -> Subwords | None:
    if isinstance(source, VectorTable):
        return source._subwords
    rows = getattr(source, "vectors_ngrams", None)  # of gensim's FastTextKeyedVectors
    if rows is None or not len(rows) or source.max_n < max(source.min_n, 1):
        return None
    ngrams = Ngrams(source.min_n, source.max_n, len(rows))
    return Subwords(ngrams, None, np.ascontiguousarray(rows, np.float32))
