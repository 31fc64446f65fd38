"""Reads vectors in any layout, which it tells from the content."""

import re

import numpy as np

from ct2vec._errors import InputError
from ct2vec._files import StrPath, display_name, open_input
from ct2vec._vectors.formats.layouts import Layout, VectorFile
from ct2vec._vectors.formats.native import read_native
from ct2vec._vectors.formats.tensors import is_safetensors, map_opened


def read_vectors(path: StrPath, *, limit: int | None = None, encoding: str = "utf-8") -> VectorFile:
    """The first ``limit`` rows of a file, or all of them."""
    name = display_name(path)
    with open_input(path) as file:
        head = file.read(64)
        if is_safetensors(head):
            return read_native(name, *map_opened(path, head, file), limit)
        data = head + file.read()
    header = re.match(rb"(\d+) (\d+)\s*?\n", data)
    at = header.end() if header else 0
    layout: Layout = "text" if header else "glove"
    words, rows = [], []
    try:
        if header and not re.match(rb".*( [-\d.e]+) ?\r?\n", data[at : at + 100_000]):
            layout, size = "binary", int(header[2])
            for _ in range(int(header[1]))[:limit]:
                space = data.index(b" ", at)
                words.append(data[at:space].lstrip(b"\n"))
                rows.append(np.frombuffer(data, "<f4", size, space + 1))
                at = space + 1 + 4 * size
        else:
            lines = data[at:].splitlines()
            size = int(header[2]) if header else len(lines[0].split()) - 1
            for line in lines[:limit]:
                word, *numbers = line.rsplit(None, size)
                words.append(word)
                rows.append(np.array(numbers, np.float32))
        vectors = np.array(rows, np.float32).reshape(len(rows), size)
    except (ValueError, IndexError) as error:
        raise InputError(f"{name} is not a file of word vectors: {error}") from error
    return VectorFile([word.decode(encoding, "surrogateescape") for word in words], vectors, layout)
