"""Safetensors files, mapped and streamed.

The safetensors library parses and checks the header. The tensors are mapped and written here,
because it loads a NumPy tensor as a private copy, and saves one only if it is contiguous (a strided
view is silently saved wrong), and then only to a path or as a second copy in memory.
"""

import json
import math
import mmap
import os
from collections.abc import Iterator, Mapping
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from ct2vec._errors import InputError
from ct2vec._row_blocks import row_blocks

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


def foreign(name: str) -> InputError:
    return InputError(
        f"{name} is another program's safetensors file; export its vectors as word2vec text"
    )


def map_tensors(name: str, path: str) -> tuple[dict[str, str], Tensors]:
    """The metadata and the read-only tensors of a plain file, which messages call ``name``."""
    with open(path, "rb") as file:
        try:
            with safe_open(path, "numpy") as header:
                metadata = header.metadata() or {}
                slices = {key: header.get_slice(key) for key in header.offset_keys()}
                forms = {key: (part.get_dtype(), part.get_shape()) for key, part in slices.items()}
        except SafetensorError as error:
            raise damaged(name, f"it is cut, or its header is wrong ({str(error)!r})") from error
        if not os.path.samestat(os.fstat(file.fileno()), os.stat(path)):
            raise InputError(f"{name} was replaced while it was being opened; try again")
        content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)

    # The library has checked that the tensors lie end to end and fill the rest of the file.
    offset = _LENGTH_BYTES + int.from_bytes(content[:_LENGTH_BYTES], "little")
    tensors = {}
    for key, (dtype, shape) in forms.items():
        if dtype not in _DTYPES:
            raise foreign(name)
        try:
            tensor = np.frombuffer(content, _DTYPES[dtype], math.prod(shape), offset)
            tensors[key] = tensor.reshape(shape)
        except ValueError as error:  # an empty tensor can claim any shape
            raise damaged(name, f"its tensor {key!r} has an impossible shape") from error
        offset += tensor.nbytes
    return metadata, tensors


def write_tensors(file: BinaryIO, tensors: Tensors, metadata: Mapping[str, str]) -> None:
    """Write the tensors in their order."""
    header: dict[str, object] = {"__metadata__": dict(metadata)}
    offset = 0
    for key, tensor in tensors.items():
        dtype, span = _DTYPE_NAMES[tensor.dtype.newbyteorder("<")], [offset, offset + tensor.nbytes]
        header[key] = {"dtype": dtype, "shape": tensor.shape, "data_offsets": span}
        offset += tensor.nbytes
    text = json.dumps(header, separators=(",", ":")).encode()
    text += b" " * (-(_LENGTH_BYTES + len(text)) % _CACHE_LINE)  # aligns the first tensor
    file.write(len(text).to_bytes(_LENGTH_BYTES, "little") + text)
    for tensor in tensors.values():
        for block in byte_blocks(tensor):
            file.write(block)


def byte_blocks(tensor: NDArray[Any]) -> Iterator[memoryview]:
    """The bytes that a file holds of ``tensor``."""
    array, dtype = np.atleast_1d(tensor), tensor.dtype.newbyteorder("<")
    for rows in row_blocks(array) if array.size else ():
        yield np.ascontiguousarray(array[rows], dtype).reshape(-1).view(np.uint8).data


def json_tensor(value: object) -> NDArray[np.uint8]:
    """Unlike the metadata, a tensor may be of any length."""
    return np.frombuffer(json.dumps(value).encode(), np.uint8)
