"""Subwords as entries of the native layout.

The metadata ``subwords`` is JSON: the rule for n-grams, and the names of the tensors that hold the
rest. The rows are the last ones of their tensor, so that a model need not hold them twice.
"""

import json
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ct2vec._files.reading import word_codec
from ct2vec._storage.container import Container
from ct2vec._storage.tensors import Tensors
from ct2vec._vectors.ngrams import MAX_BUCKETS, MAX_NGRAM, Ngrams
from ct2vec._vectors.subwords import Subwords

_KEY = "subwords"
_UNREADABLE = "its subwords cannot be read"


def pack_subwords(subwords: Subwords, tensors: Tensors, metadata: dict[str, str]) -> None:
    """Add the metadata, and whatever is not in ``tensors`` already."""
    parts = {"rows": subwords.matrix, "buckets": subwords.buckets, "offset": subwords.offset}
    facts: dict[str, Any] = asdict(subwords.ngrams)
    for part, values in parts.items():
        if values is not None:
            holders = (key for key, tensor in tensors.items() if _ends_with(tensor, values))
            facts[part] = next(holders, f"{_KEY}.{part}")
            tensors.setdefault(facts[part], values)
    metadata[_KEY] = json.dumps(facts)


def _ends_with(tensor: NDArray[Any], rows: NDArray[Any]) -> bool:
    if tensor.ndim != 2 or rows.ndim != 2:
        return tensor.dtype == rows.dtype and np.array_equal(tensor, rows)
    return bool(tensor[-len(rows) :].__array_interface__ == rows.__array_interface__)


def unpack_subwords(metadata: Mapping[str, str], tensors: Tensors, size: int) -> Subwords | None:
    """The reverse of ``pack_subwords``. What it cannot have made is a ValueError."""
    if _KEY not in metadata:
        return None
    try:
        facts = json.loads(metadata[_KEY])
        rule = [facts[name] for name in ("min_n", "max_n", "bucket")]
        ngrams = Ngrams(rule[0], rule[1], rule[2], word_codec(facts["encoding"]))
        content = Container(tensors)
        rows = content.tensor(facts["rows"], "<f4", None, size)
        buckets = content.tensor(facts["buckets"], "<u4", None) if "buckets" in facts else None
        offset = content.tensor(facts["offset"], "<f4", size) if "offset" in facts else None
    except (KeyError, TypeError, ValueError, RecursionError) as error:
        raise ValueError(_UNREADABLE) from error
    count = ngrams.bucket if buckets is None else len(buckets)
    if not (
        set(map(type, rule)) == {int}
        and 0 <= ngrams.min_n <= ngrams.max_n <= MAX_NGRAM
        and 0 < ngrams.bucket <= MAX_BUCKETS
        and count <= len(rows)
        and (buckets is None or (np.diff(buckets.astype(np.int64), append=rule[2]) > 0).all())
    ):
        raise ValueError(_UNREADABLE)
    return Subwords(ngrams, buckets, rows[len(rows) - count :], offset)
