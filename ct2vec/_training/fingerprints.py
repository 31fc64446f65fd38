"""Digests that tell whether two runs are the same run. Checkpoints hold them, so they are fixed."""

import hashlib
from dataclasses import Field, fields, is_dataclass
from typing import Any

import numpy as np

from ct2vec._row_blocks import row_blocks


def fingerprint(*values: object, padded: bool = False) -> str:
    """A digest of arrays and plain values, which dataclasses, lists and dicts may hold.

    A field whose metadata has ``"later"`` was added after checkpoints were first written. It counts
    only when it is not at its default, so that those checkpoints still match. They also had their
    matrices' rows ``padded`` with zeros to a multiple of 16.
    """
    digest = hashlib.sha256()

    def add(value: object) -> None:
        if isinstance(value, np.ndarray):
            for rows in row_blocks(value):
                block = value[rows]
                if padded:
                    block = np.pad(block, ((0, 0), (0, -block.shape[1] % 16)))
                digest.update(np.ascontiguousarray(block).data)
        elif is_dataclass(value):
            held = vars(value)
            add(
                {
                    each.name: held[each.name]
                    for each in fields(value)
                    if "later" not in each.metadata or not _is_default(held[each.name], each)
                }
            )
        elif isinstance(value, dict):
            add(sorted(value.items()))
        elif isinstance(value, list) and value and isinstance(value[0], str):
            digest.update(ascii(value).encode())  # a vocabulary, at one go
        elif isinstance(value, list | tuple):
            for item in value:
                add(item)
        else:
            digest.update(f"{value!a},".encode())

    add(values)
    return digest.hexdigest()


def _is_default(value: object, field: Field[Any]) -> bool:
    return not isinstance(value, np.ndarray) and bool(value == field.default)
