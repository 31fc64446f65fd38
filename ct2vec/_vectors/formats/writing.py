"""Writes vectors in any layout."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ct2vec._errors import OutputError
from ct2vec._files import StrPath, open_output
from ct2vec._vectors.formats.layouts import Layout, Matrix
from ct2vec._vectors.formats.native import write_native


def write_vectors(
    path: StrPath,
    words: Sequence[str],
    vectors: Matrix,
    layout: Layout,
    *,
    counts: NDArray[np.int64] | None = None,
    first_row: tuple[str, Matrix] | None = None,
) -> None:
    """Write the file whole or not at all. ``first_row`` goes before the others, with count 0."""
    parts = [vectors]
    if first_row is not None:
        words = [first_row[0], *words]
        parts.insert(0, np.asarray(first_row[1], np.float32).reshape(1, -1))
        counts = None if counts is None else np.insert(counts, 0, 0)
    for word in words:
        if layout != "native" and ("\n" in word or (layout == "binary" and " " in word)):
            raise OutputError(f"cannot write {path}: the {layout} layout cannot hold {word!r}")
    with open_output(path) as file:
        if layout == "native":
            write_native(file, words, parts, counts, None)
            return
        if layout != "glove":
            file.write(b"%d %d\n" % (len(words), vectors.shape[1]))
        for word, row in zip(words, (row for part in parts for row in part), strict=True):
            numbers = row.tobytes() if layout == "binary" else " ".join(map(str, row)).encode()
            file.write(word.encode("utf-8", "surrogateescape") + b" " + numbers + b"\n")
