"""Opening inputs and writing outputs, for every stage."""

from ct2vec._files.reading import (
    StrPath,
    display_name,
    is_plain_file,
    is_remote,
    local_name,
    open_input,
    open_text,
)
from ct2vec._files.writing import check_output, is_standard_output, is_stream, open_output

__all__ = [
    "StrPath",
    "check_output",
    "display_name",
    "is_plain_file",
    "is_remote",
    "is_standard_output",
    "is_stream",
    "local_name",
    "open_input",
    "open_output",
    "open_text",
]
