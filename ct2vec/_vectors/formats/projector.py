"""Writes the two files of TensorBoard's projector."""

import re
from collections.abc import Sequence
from itertools import repeat
from typing import Any

from ct2vec._files import StrPath, check_outputs, open_output
from ct2vec._files.packed_words import as_words
from ct2vec._printable import is_formula, printable
from ct2vec._vectors.formats.layouts import Matrix
from ct2vec._vectors.formats.writing import check_shape, write_rows

# The projector skips a blank label. In a spreadsheet, a quotation mark would start a quoted cell.
_BLANK_OR_QUOTED = re.compile(r'[\s\ufeff]*("|\Z)')


def write_projector(
    path: StrPath, metadata_path: StrPath, words: Sequence[Any], vectors: Matrix
) -> None:
    """Write the numbers to ``path``, and a label for each row to ``metadata_path``."""
    check_shape(path, words, vectors)
    check_outputs([path, metadata_path])
    with open_output(metadata_path) as metadata, open_output(path) as file:
        metadata.writelines(f"{_label(word)}\n".encode() for word in as_words(words))
        metadata.flush()  # so that a full disk is met before either file is replaced
        write_rows(file, repeat(b""), [vectors], b"\t")


def _label(word: str) -> str:
    """The word itself, or else in single quotation marks, which keep it text in any program."""
    is_unfit = printable(word) != word or is_formula(word) or _BLANK_OR_QUOTED.match(word)
    return f"'{repr(word)[1:-1]}'" if is_unfit else word
