"""An object's attributes as JSON, so that they are saved without a pickle."""

import json
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from ct2vec._errors import warn


def _plain(value: Any) -> Any:
    """``value`` as JSON gives it back. If that is not what it was, it is a ValueError."""
    try:
        copy = json.loads(json.dumps(value, default=np.generic.item))
        is_same = json.dumps(copy) == "NaN" or bool(copy == value)
    except (TypeError, RecursionError):
        is_same = False
    if not is_same:
        raise ValueError("JSON cannot hold it")
    return copy


def plain_attributes(attributes: Mapping[str, Any], ignore: Collection[str]) -> dict[str, Any]:
    """Those that JSON can hold. The others are left out with a warning."""
    kept, lost = {}, []
    for name in [name for name in attributes if name not in ignore]:
        try:
            kept[name] = _plain(attributes[name])
        except ValueError:
            lost.append(name)
    if lost:
        warn(
            f"save leaves out {', '.join(lost)}, since it keeps only numbers, strings, lists and "
            "dictionaries; name them in ignore=[...], or use pickle.dump"
        )
    return kept
