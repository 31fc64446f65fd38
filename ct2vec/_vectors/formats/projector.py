"""Writes the two files of TensorBoard's projector."""

import re
from collections.abc import Sequence
from itertools import repeat
from typing import Any

from ct2vec._files import StrPath, check_outputs, open_output
from ct2vec._files.packed_words import as_words
from ct2vec._vectors.formats.layouts import Matrix
from ct2vec._vectors.formats.writing import check_shape, write_rows

# The projector skips a blank label, splits one at a tab or a line end, and reads only UTF-8.
_UNFIT_LABEL = re.compile("[\t\n\r\ud800-\udfff]|\\A[\\s\ufeff]*\\Z")


def write_projector(
    path: StrPath, metadata_path: StrPath, words: Sequence[Any], vectors: Matrix
) -> None:
    """Write the numbers to ``path``, and a label for each row to ``metadata_path``."""
    check_shape(path, words, vectors)
    check_outputs([path, metadata_path])
    with open_output(metadata_path) as metadata, open_output(path) as file:
        labels = (repr(word) if _UNFIT_LABEL.search(word) else word for word in as_words(words))
        metadata.writelines(f"{label}\n".encode() for label in labels)
        metadata.flush()  # so that a full disk is met before either file is replaced
        write_rows(file, repeat(b""), [vectors], b"\t")
