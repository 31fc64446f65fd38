"""Safetensors files, mapped and streamed.

The safetensors library copies every NumPy tensor, both on loading and on saving. A matrix that
processes share, or that fills most of the memory, can afford neither.
"""

import json
import math
import mmap
import os
from collections.abc import Mapping, Sequence
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from ct2vec._errors import InputError
from ct2vec._files import StrPath, display_name, open_input
from ct2vec._vectors.formats.blocks import BLOCK_BYTES, row_ranges

Tensors = dict[str, NDArray[Any]]

_LENGTH_BYTES = 8
_CACHE_LINE = 64
_DTYPES = {
    f"{kind.upper()}{8 * size}": np.dtype(f"<{kind}{size}")
    for kind, sizes in (("f", (2, 4, 8)), ("i", (1, 2, 4, 8)), ("u", (1, 2, 4, 8)))
    for size in sizes
} | {"BOOL": np.dtype(bool)}
_DTYPE_NAMES = {dtype: name for name, dtype in _DTYPES.items()}


def is_safetensors(head: bytes) -> bool:
    """Whether a file starts with the 64-bit length of a JSON object."""
    return head[4:9] == b"\0\0\0\0{"


def damaged(name: str, cause: str) -> InputError:
    return InputError(f"{name} is damaged: {cause}; copy or save it again")


def map_tensors(path: StrPath) -> tuple[dict[str, str], Tensors]:
    """The metadata and the read-only tensors of a file. A stream is read, not mapped."""
    with open_input(path) as file:
        return map_opened(path, file.read(_CACHE_LINE), file)


def map_opened(path: StrPath, head: bytes, file: BinaryIO) -> tuple[dict[str, str], Tensors]:
    """``map_tensors`` for an open file, from which ``head`` has been read."""
    name = display_name(path)
    if not is_safetensors(head):
        raise InputError(f"{name} is not a file that ct2vec saved in its own format")
    content = _map(path, head) or _read(head, file)
    start = _LENGTH_BYTES + int.from_bytes(content[:_LENGTH_BYTES], "little")
    if start > len(content):
        raise damaged(name, "it ends inside its header")
    try:
        header = json.loads(bytes(content[_LENGTH_BYTES:start]))
        metadata = dict(header.pop("__metadata__", {}))
        places = sorted(_place(key, entry) for key, entry in header.items())
        if not all(isinstance(value, str) for value in metadata.values()):
            raise ValueError(metadata)
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise damaged(name, "its header cannot be read") from error

    ends = [0] + [end for _, end, *_ in places]
    if [begin for begin, *_ in places] != ends[:-1]:
        raise damaged(name, "its tensors overlap or leave gaps")
    if start + ends[-1] != len(content):
        raise damaged(name, f"it has {len(content):,} bytes, not {start + ends[-1]:,}")
    try:
        return metadata, {
            key: np.frombuffer(content[start + begin : start + end], dtype).reshape(shape)
            for begin, end, key, dtype, shape in places
        }
    except (ValueError, TypeError) as error:
        raise damaged(name, "a tensor's shape does not match its size") from error


def _place(key: str, entry: Any) -> tuple[int, int, str, np.dtype[Any], list[int]]:
    begin, end = entry["data_offsets"]
    shape = list(entry["shape"])
    if not all(type(number) is int and number >= 0 for number in (begin, end - begin, *shape)):
        raise ValueError(entry)
    return begin, end, key, _DTYPES[entry["dtype"]], shape


def _map(path: StrPath, head: bytes) -> memoryview | None:
    if os.fspath(path) == "-" or not os.path.isfile(path):
        return None
    with open(path, "rb") as file:
        if file.read(len(head)) != head:  # it is compressed
            return None
        return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))


def _read(head: bytes, file: BinaryIO) -> memoryview:
    content = bytearray(head)
    while block := file.read(BLOCK_BYTES):
        content += block
    return memoryview(content).toreadonly()


def write_tensors(
    file: BinaryIO,
    tensors: Mapping[str, NDArray[Any] | Sequence[NDArray[Any]]],
    metadata: Mapping[str, str],
) -> None:
    """Write the tensors in order. A list of arrays is one tensor, with their rows end to end."""
    header: dict[str, object] = {"__metadata__": dict(metadata)}
    arrays = []
    offset = 0
    for key, value in tensors.items():
        parts = [value] if isinstance(value, np.ndarray) else value
        dtype = parts[0].dtype.newbyteorder("<")
        shape = [sum(map(len, parts)), *parts[0].shape[1:]] if parts[0].ndim else []
        end = offset + math.prod(shape) * dtype.itemsize
        header[key] = {"dtype": _DTYPE_NAMES[dtype], "shape": shape, "data_offsets": [offset, end]}
        arrays += [(np.atleast_1d(part), dtype) for part in parts]
        offset = end

    text = json.dumps(header, separators=(",", ":")).encode()
    text += b" " * (-(_LENGTH_BYTES + len(text)) % _CACHE_LINE)  # aligns the first tensor
    file.write(len(text).to_bytes(_LENGTH_BYTES, "little") + text)
    for array, dtype in arrays:
        for rows in row_ranges(array):
            file.write(np.ascontiguousarray(array[rows], dtype).reshape(-1).view(np.uint8).data)
