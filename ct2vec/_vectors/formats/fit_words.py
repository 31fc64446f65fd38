"""Which words each layout can hold."""

from collections import Counter
from collections.abc import Sequence
from itertools import filterfalse
from typing import Any

from ct2vec._core.numbers import is_number
from ct2vec._errors import OutputError
from ct2vec._files import File, display_name
from ct2vec._files.packed_words import as_words
from ct2vec._vectors.formats.diagnostics import later_fields
from ct2vec._vectors.formats.fields import quote
from ct2vec._vectors.formats.layouts import Layout
from ct2vec._vectors.formats.limits import MAX_WORD_CHARACTERS


def check_words(path: File, words: Sequence[Any], layout: Layout) -> None:
    """Raise unless these words, written in this layout, would be read back as they are."""

    def refuse(word: str, cause: str, advice: str = "use the native layout (.ctv)") -> OutputError:
        return OutputError(
            f"cannot write {output_name(path)}: the word {quote(word)} {cause}, "
            f"which the {layout} layout cannot hold; rename it, or {advice}"
        )

    if layout == "native":
        if len(set(words)) < len(words):
            raise refuse(Counter(words).most_common(1)[0][0], "is repeated", "remove one")
        return
    words = as_words(words)
    if layout == "glove" and not words:
        raise OutputError(
            f"cannot write {output_name(path)}: the glove layout needs a word or more"
        )
    if layout == "glove" and words[0].startswith("\ufeff"):
        raise refuse(words[0], "starts the file with a byte-order mark")
    if max(map(len, words), default=0) > MAX_WORD_CHARACTERS:
        raise refuse(max(words, key=len), f"has over {MAX_WORD_CHARACTERS:,} characters")
    for word in filterfalse(str.isalnum, words):
        if cause := _fault(word, layout):
            raise refuse(word, cause)


def output_name(path: File) -> str:
    return "standard output" if path == "-" else display_name(path)


def _fault(word: str, layout: Layout) -> str | None:
    if layout == "fasttext":
        return "has a NUL" if "\0" in word else _encoding_fault(word)
    if not word:
        return "is empty"
    if "\n" in word:
        return "has a line break"
    if layout == "binary" and " " in word:
        return "has a space"
    if layout != "binary" and word != word.strip(" \t"):
        return "starts or ends with a space or tab"
    if layout == "glove" and any(map(is_number, later_fields(word)[-1:])):
        return "ends with a number"
    return _encoding_fault(word)


def _encoding_fault(word: str) -> str | None:
    try:
        if word.encode("utf-8", "surrogateescape").decode("utf-8", "surrogateescape") == word:
            return None
    except UnicodeEncodeError:
        pass
    return "has a lone surrogate"
