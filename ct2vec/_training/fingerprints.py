"""Digests that tell whether two runs are the same run.

Checkpoints hold those of arrays and plain values, so the way in which these are digested is fixed.
"""

import hashlib
from dataclasses import is_dataclass

import numpy as np

from ct2vec._storage.tensors import byte_blocks


def fingerprint(*values: object) -> str:
    """A digest of arrays and plain values, which dataclasses, lists and dicts may hold."""
    digest = hashlib.sha256()

    def add(value: object) -> None:
        if isinstance(value, np.ndarray):
            for block in byte_blocks(value):
                digest.update(block)
        elif is_dataclass(value):
            add(tuple(vars(value).values()))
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
