"""Notices a column of row numbers, which pandas, R and spreadsheets save beside the words."""

import re
import reprlib
from collections.abc import Sequence

_NUMBERED = re.compile(r'"?[0-9]+"?[ \t].+|.+[ \t]"?[0-9]+"?', re.DOTALL)


def index_column_note(words: Sequence[str]) -> str | None:
    """If every word has a number beside it, a sentence that goes on from the file's name."""
    # The first line may hold the headings.
    rest = words[1:] or words
    if not rest or not all(map(_NUMBERED.fullmatch, rest)):
        return None
    return (
        f"seems to have an index column, which was read as part of words such as "
        f"{reprlib.repr(rest[0])}; save it without one, as pandas does with index=False"
    )
