"""The checksum of a whole file of tensors, for formats that are checked before they are used."""

import json
import zlib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ct2vec._files.tensors import Tensors, check_version, damaged
from ct2vec._row_blocks import row_blocks


def checksum(tensors: Mapping[str, NDArray[Any]], metadata: Mapping[str, str]) -> str:
    value = zlib.crc32(json.dumps(sorted(metadata.items())).encode())
    for key in sorted(tensors):
        value = zlib.crc32(ascii(key).encode(), value)
        array = np.atleast_1d(tensors[key])
        for rows in row_blocks(array) if array.size else ():
            value = zlib.crc32(np.ascontiguousarray(array[rows]).data, value)
    return f"{value:08x}"


def check_whole(
    name: str, metadata: dict[str, str], tensors: Tensors, versions: Sequence[str]
) -> None:
    """Refuse a later version or a changed file. The checksum is taken out of ``metadata``."""
    check_version(name, metadata, versions)
    if metadata.pop("crc32", None) != checksum(tensors, metadata):
        raise damaged(name, "it does not match its checksum")
