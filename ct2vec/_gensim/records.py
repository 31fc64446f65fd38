"""Saves an object's attributes without a pickle.

A record is a safetensors file whose metadata has ``format``, ``version``, ``notes`` (JSON) and a
checksum.
"""

import json
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from ct2vec._errors import InputError, warn
from ct2vec._files import File, display_name, open_input, open_output
from ct2vec._files.checksums import check_whole, checksum
from ct2vec._files.tensors import Tensors, damaged, is_safetensors, map_opened, write_tensors
from ct2vec._gensim.errors import WrongKindError

_VERSION = "1"
_PICKLE_START = b"\x80"


def plain(value: Any) -> Any:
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
            kept[name] = plain(attributes[name])
        except ValueError:
            lost.append(name)
    if lost:
        warn(
            f"save leaves out {', '.join(lost)}, since it keeps only numbers, strings, lists and "
            "dictionaries; name them in ignore=[...], or use pickle.dump"
        )
    return kept


def write_record(file: File, kind: str, notes: Mapping[str, Any], tensors: Tensors) -> None:
    metadata = {"format": kind, "version": _VERSION, "notes": json.dumps(notes)}
    metadata["crc32"] = checksum(tensors, metadata)
    with open_output(file) as output:
        write_tensors(output, tensors, metadata)


def open_saved(file: File, advice: str) -> tuple[dict[str, str], Tensors]:
    """The metadata and tensors of any file of ct2vec's. ``advice`` is for one of gensim's."""
    with open_input(file) as opened:
        head = opened.read(64)
        if is_safetensors(head):
            return map_opened(file, head, opened)
    if head.startswith(_PICKLE_START):
        raise InputError(
            f"{display_name(file)} is a pickle, which ct2vec never opens, since it can run any "
            f"code; if you trust it, {advice}"
        )
    raise WrongKindError(
        f"{display_name(file)} was not written by save; for vectors, use ct2vec.load_vectors"
    )


def record_notes(name: str, metadata: dict[str, str], tensors: Tensors) -> dict[str, Any]:
    """Check the whole record."""
    check_whole(name, metadata, tensors, [_VERSION])
    try:
        return {**json.loads(metadata["notes"])}
    except (KeyError, TypeError, ValueError, RecursionError):
        raise damaged(name, "its notes cannot be read") from None
