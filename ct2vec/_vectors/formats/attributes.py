"""The attributes that users give keys, as tensors of the native layout."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ct2vec._errors import OutputError
from ct2vec._storage.tensors import Tensors

_NUMBERS, _JSON = "attribute.", "attribute_json."


def pack_attributes(attributes: Mapping[str, NDArray[Any]]) -> Tensors:
    """Numbers as they are, and other values as the bytes of a JSON list."""
    tensors = {}
    for attr, values in attributes.items():
        if values.dtype.kind in "biuf":
            tensors[_NUMBERS + attr] = values
            continue
        plain = [value.item() if isinstance(value, np.generic) else value for value in values]
        try:
            text = json.dumps(plain)
            # JSON would turn a tuple into a list, and a dictionary's numbers into strings.
            if repr(json.loads(text)) != repr(plain):
                raise ValueError
        except (TypeError, ValueError):
            raise OutputError(
                f"cannot save the attribute {attr!r}: it holds more than JSON's strings, numbers, "
                f"lists and dictionaries; change it, or remove it with del wv.expandos[{attr!r}]"
            ) from None
        tensors[_JSON + attr] = np.frombuffer(text.encode(), np.uint8)
    return tensors


def unpack_attributes(tensors: Tensors, rows: int) -> Tensors:
    """The reverse of ``pack_attributes``. What it cannot have made is a ValueError."""
    attributes = {}
    for key, values in tensors.items():
        if key.startswith(_JSON):
            with suppress(ValueError, RecursionError):
                if isinstance(listed := json.loads(values.tobytes()), list):
                    values = np.fromiter(listed, object, len(listed))
        elif not key.startswith(_NUMBERS):
            continue
        if values.shape != (rows,) or key.startswith(_JSON) != (values.dtype == object):
            raise ValueError("its attributes cannot be read")
        attributes[key.partition(".")[2]] = values
    return attributes
