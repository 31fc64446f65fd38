"""A safetensors file with a kind, a version and checksums. docs/reference/formats.md has each kind.

Only the newest version is written, and an older file is migrated as it is opened.
"""

import json
import zlib
from dataclasses import dataclass, field
from typing import Any, BinaryIO, Literal

import numpy as np
from numpy.typing import NDArray

from ct2vec._errors import InputError, option
from ct2vec._files import File, display_name, open_input, open_output
from ct2vec._files.mapping import on_disk
from ct2vec._storage.migrations import files as migrations
from ct2vec._storage.tensors import (
    Tensors,
    byte_blocks,
    damaged,
    foreign,
    is_safetensors,
    map_tensors,
    write_tensors,
)

Kind = Literal["ct2vec-model", "ct2vec-corpus", "ct2vec-phrases", "ct2vec-classifier"]
VERSION = "4"
_CONTENTS = {
    "ct2vec-model": "a model or vectors",
    "ct2vec-corpus": "a text",
    "ct2vec-phrases": "a list of phrases",
    "ct2vec-classifier": "a classifier",
}


class WrongKindError(InputError, AttributeError):
    """A file holds something else than was asked for. gensim raises an ``AttributeError``."""


@dataclass(frozen=True, eq=False)
class Container:
    """Reading from it raises a ValueError for whatever ct2vec cannot have written."""

    tensors: Tensors = field(default_factory=dict)
    metadata: dict[str, str] = field(default_factory=dict)

    def tensor(self, key: str, dtype: str, *shape: int | None) -> NDArray[Any]:
        """A length of None is any length. The tensor is read-only."""
        found = self.tensors.get(key)
        fits = found is not None and found.dtype == dtype and found.ndim == len(shape)
        if found is None or not fits or not all(map(_is_length, found.shape, shape)):
            raise ValueError(f"its tensor {key} is missing, or has the wrong type or shape")
        aligned = np.require(found, requirements="A")
        aligned.flags.writeable = False
        return aligned

    def json(self, key: str) -> dict[str, Any]:
        """The JSON object in a tensor."""
        try:
            return {**json.loads(self.tensors[key].tobytes())}
        except (KeyError, TypeError, ValueError, RecursionError):
            raise ValueError(f"its {key} cannot be read") from None

    def write(self, path: File, kind: Kind) -> None:
        metadata = {"format": kind, "version": VERSION, **self.metadata}
        metadata["matrices_crc32"] = _checksum(self.tensors, {}, of_matrices=True)
        metadata["crc32"] = _checksum(self.tensors, metadata, of_matrices=False)
        with open_output(path) as file:
            write_tensors(file, self.tensors, metadata)


def open_container(path: File, kind: Kind, pickle_advice: str = "") -> Container:
    """Check the whole file. Its tensors are mapped."""
    with open_input(path) as file:
        if is_safetensors(head := file.read(16)):
            return opened_container(path, head, file, kind)
    if pickle_advice and head.startswith(b"\x80"):
        raise InputError(
            f"{display_name(path)} is a pickle, which ct2vec never opens, since it can run any "
            f"code; if you trust it, {pickle_advice}"
        )
    advice = (
        f"; if it holds vectors, start from it with {option('init_vectors')}, or use load_vectors"
    )
    raise WrongKindError(
        f"{display_name(path)} is not {_CONTENTS[kind]} that ct2vec saved"
        + advice * (kind == "ct2vec-model")
    )


def opened_container(
    path: File, head: bytes, file: BinaryIO, kind: Kind, *, checks_matrices: bool = True
) -> Container:
    """``open_container`` for an open safetensors file, from which ``head`` has been read."""
    with on_disk(path, head, file) as plain:
        metadata, tensors = map_tensors(name := display_name(path), plain)
    if not metadata.get("format", "").startswith("ct2vec-"):
        raise foreign(name)
    if (version := metadata.get("version")) not in (VERSION, *migrations.VERSIONS):
        raise InputError(
            f"{name} has format version {version!r}, and this ct2vec reads up to version "
            f"{VERSION}; upgrade ct2vec"
        )
    try:
        if version != VERSION:
            migrations.migrate(metadata, tensors, checks_matrices=checks_matrices)
        elif metadata.pop("crc32", "") != _checksum(tensors, metadata, of_matrices=False) or (
            checks_matrices
            and metadata.get("matrices_crc32") != _checksum(tensors, {}, of_matrices=True)
        ):
            raise ValueError("it does not match its checksum")
    except ValueError as error:
        raise damaged(name, str(error)) from error
    if metadata["format"] != kind:
        found = _CONTENTS.get(metadata["format"], "something unknown")
        raise WrongKindError(f"{name} holds {found}, not {_CONTENTS[kind]}; name another file")
    return Container(tensors, metadata)


def _is_length(found: int, wanted: int | None) -> bool:
    return wanted in (None, found)


def _checksum(tensors: Tensors, metadata: dict[str, str], *, of_matrices: bool) -> str:
    """The matrices have a checksum of their own, so that mapping a file need not read them."""
    forms = [(key, each.dtype.str[1:], each.shape) for key, each in sorted(tensors.items())]
    value = zlib.crc32(json.dumps([sorted(metadata.items()), forms]).encode())
    for _, tensor in sorted(tensors.items()):
        for block in byte_blocks(tensor) if (tensor.ndim == 2) == of_matrices else ():
            value = zlib.crc32(block, value)
    return f"{value:08x}"
