"""Opening inputs and writing outputs, for every stage."""

from ct2vec._files.outputs import check_outputs, write_all
from ct2vec._files.paths import File, StrPath, display_name, is_remote, resolve_file, resolve_path
from ct2vec._files.reading import is_plain_file, open_input, open_text
from ct2vec._files.writing import is_standard_output, is_stream, open_output

__all__ = [
    "File",
    "StrPath",
    "check_outputs",
    "display_name",
    "is_plain_file",
    "is_remote",
    "is_standard_output",
    "is_stream",
    "open_input",
    "open_output",
    "open_text",
    "resolve_file",
    "resolve_path",
    "write_all",
]
