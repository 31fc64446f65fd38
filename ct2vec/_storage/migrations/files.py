"""Turns the metadata and tensors of a file of version 1, 2 or 3 into those of version 4.

Those versions had a format for vectors alone, one for models, and one for a ``Word2Vec`` of under
two words. Among them, a later version only added entries.
"""

import json
import zlib
from typing import Any

import numpy as np

from ct2vec._files.packed_words import pack_words, unpack_words
from ct2vec._storage.tensors import Tensors, byte_blocks, json_tensor

VERSIONS = ("1", "2", "3")


def migrate(metadata: dict[str, str], tensors: Tensors, *, checks_matrices: bool) -> None:
    """Check the file as its version did, and change it in place. Damage is a ValueError."""
    kind = metadata["format"]
    if kind == "ct2vec-vectors" or (kind == "ct2vec-model" and not checks_matrices):
        _check_words(metadata, tensors)
    elif metadata.pop("crc32", None) != checksum(tensors, metadata):
        raise ValueError("it does not match its checksum")
    try:
        _move_notes(metadata, tensors)
    except (AttributeError, KeyError, TypeError, ValueError, RecursionError):
        raise ValueError("its notes cannot be read") from None
    if kind in ("ct2vec-vectors", "ct2vec-word2vec"):
        metadata["format"] = "ct2vec-model"


def checksum(tensors: Tensors, metadata: dict[str, str]) -> str:
    value = zlib.crc32(json.dumps(sorted(metadata.items())).encode())
    for key in sorted(tensors):
        value = zlib.crc32(ascii(key).encode(), value)
        for block in byte_blocks(tensors[key]):
            value = zlib.crc32(block, value)
    return f"{value:08x}"


def _check_words(metadata: dict[str, str], tensors: Tensors) -> None:
    packed = tensors.get("words", np.zeros(0, np.uint8))
    if "words_crc32" in metadata:
        if metadata["words_crc32"] != f"{zlib.crc32(packed.data):08x}":
            raise ValueError("its words do not match their checksum")
    elif len(set(words := unpack_words(packed))) < len(words):
        raise ValueError("it repeats a word")


def _move_notes(metadata: dict[str, str], tensors: Tensors) -> None:
    if "settings" in metadata:
        tensors["settings"] = json_tensor(json.loads(metadata.pop("settings")))
    if "notes" not in metadata:
        return
    notes = json.loads(metadata.pop("notes"))
    if metadata["format"] == "ct2vec-word2vec":
        tensors["words"] = pack_words(notes["words"])
        tensors["vectors"] = tensors["cbow.inputs"] = tensors["vectors"].astype(np.float32)
        tensors["settings"] = json_tensor({"vector_size": tensors["vectors"].shape[1]})
        notes = {"history": [], "word2vec": notes}
    if "word2vec" in notes:
        notes["attributes"] = _attributes(notes.pop("word2vec"), tensors)
    if "position" in notes:
        notes["checkpoint"] = _checkpoint(notes.pop("position"), notes.pop("origins"))
    tensors["notes"] = json_tensor(notes)


def _attributes(notes: dict[str, Any], tensors: Tensors) -> dict[str, Any]:
    """Those of a ``Word2Vec``, whose notes also held what belongs to its vectors."""
    tensors["locks"] = np.array(notes["vectors_lockf"], np.float32).reshape(-1)
    for attr, values in notes["word_attributes"].items():
        if set(map(type, values)) in ({bool}, {int}, {float}) and np.array(values).dtype != object:
            tensors[f"attribute.{attr}"] = np.array(values)
        else:
            tensors[f"attribute_json.{attr}"] = json_tensor(values)
    ngrams: dict[str, Any] = notes.get("vectors_settings", {})
    return upgraded_attributes(notes["attributes"]) | ngrams | {"raw_vocab": notes["raw_vocab"]}


def upgraded_attributes(attributes: dict[str, Any]) -> dict[str, Any]:
    """A ``Word2Vec`` kept its device, and a few settings of a model that it had loaded."""
    inherits = bool(attributes.pop("_loaded_fusion", None))
    attributes.pop("device", None)
    return attributes | {"_inherits_settings": inherits}


def _checkpoint(position: dict[str, Any], origins: dict[str, str]) -> dict[str, Any]:
    """The digests that are left out depended on the private layout of the run."""
    position["totals"].setdefault("bytes_sent", position.pop("bytes_sent", 0))
    digests = {"number of ranks": origins["number of ranks"]}
    if origins["number of ranks"] == "1":
        digests["corpus"] = origins["corpus"]
    return {"position": position, "digests": digests, "given": []}
