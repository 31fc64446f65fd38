"""Notices what pandas, R and spreadsheets add to the words of a table that they save."""

import re
import reprlib
from collections.abc import Sequence

# A word may look like one of these, but not every word of a file.
_ADDITIONS = {
    r'"?[0-9]+"?[ \t].+|.+[ \t]"?[0-9]+"?': ("an index column", "index=False in pandas"),
    r'".+"': ("quotation marks around its words", "quote=FALSE in R"),
}


def export_note(words: Sequence[str]) -> str | None:
    """If every word has such an addition, a sentence that goes on from the file's name."""
    # The first line may hold the headings.
    rest = words[1:] or words
    for pattern, (addition, advice) in _ADDITIONS.items():
        if rest and all(map(re.compile(pattern, re.DOTALL).fullmatch, rest)):
            return (
                f"seems to have {addition}, so a word was read as {reprlib.repr(rest[0])}; "
                f"save it without, as with {advice}"
            )
    return None
