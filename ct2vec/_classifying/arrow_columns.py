"""Takes a column of strings from Arrow, Polars or pandas without making Python strings of it."""

from collections.abc import Iterator
from importlib.util import find_spec
from typing import Any

import numpy as np

from ct2vec._core.classify import Texts

_ROWS_AT_ONCE = 8192


def arrow_strings(column: Any) -> Any:
    """The column as PyArrow has it, if it is one of strings that Arrow holds already."""
    is_arrow = hasattr(column, "__arrow_c_stream__") or hasattr(column, "__arrow_c_array__")
    dtype = getattr(column, "dtype", None)
    is_pythons = isinstance(dtype, np.dtype) or getattr(dtype, "storage", "") == "python"
    if not is_arrow or is_pythons or not find_spec("pyarrow"):
        return None
    import pyarrow

    try:
        chunks = pyarrow.chunked_array(
            column if hasattr(column, "__arrow_c_stream__") else [pyarrow.array(column)]
        )
    except pyarrow.ArrowException:
        return None
    return chunks if is_arrow_text(chunks.type) else None


def is_arrow_text(kind: Any) -> bool:
    values = kind.value_type if str(kind).startswith("dictionary") else kind
    return str(values).removeprefix("large_").removesuffix("_view") in ("string", "binary")


def arrow_parts(chunks: Any) -> Iterator[Texts]:
    for chunk in chunks.chunks:
        for first in range(0, len(chunk), _ROWS_AT_ONCE):
            yield arrow_texts(chunk.slice(first, _ROWS_AT_ONCE))


def _offset_type(array: Any) -> str | None:
    return {"string": "i4", "binary": "i4", "large_string": "i8", "large_binary": "i8"}.get(
        str(array.type)
    )


def arrow_texts(array: Any) -> Texts:
    """Where they lie, unless the array holds views or codes, and so must be written out first."""
    if hasattr(array, "dictionary"):
        array = array.dictionary.cast("large_binary").take(array.indices)
    elif not _offset_type(array):
        array = array.cast("large_binary")
    _, offsets, content = array.buffers()
    starts = np.frombuffer(offsets, _offset_type(array))[array.offset :][: len(array) + 1]
    is_missing = None
    if array.null_count:
        is_missing = array.is_null().to_numpy(zero_copy_only=False).view(np.uint8)
    return Texts.packed(
        np.frombuffer(content or b"", np.uint8), starts.astype(np.int64), is_missing
    )
