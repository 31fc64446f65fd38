"""How ct2vec's own classifiers split raw text, in training and ever after."""

import re
from collections.abc import Sequence

from ct2vec._core.text import MAX_WORD_BYTES, LongWord
from ct2vec._corpus.unicode_words import find_words_and_signs, normalized
from ct2vec._errors import InputError

# fastText would not read these as words, and a text's label must never be one of its features.
_NO_WORD = re.compile(rb"(?<![^ \n])(?:__label__[^ \n]*|</s>(?![^ \n]))")
_AS_SPACES = bytes.maketrans(b"\0\t\n\v\f\r", b"      ")


def prepared(texts: Sequence[bytes | None], edition: int) -> list[bytes | None]:
    """The words of each text, with a space after each. Edition 0 splits at spaces alone."""
    lines = prepared_lines([text or b"" for text in texts], edition).split(b"\n")
    return [None if text is None else line for text, line in zip(texts, lines, strict=False)]


def prepared_lines(texts: Sequence[bytes], edition: int) -> bytes:
    """The same, with a line feed after each text."""
    lines = b"\n".join([*(text.translate(_AS_SPACES) for text in texts), b""])
    if b"__label__" in lines or b"</s>" in lines:
        lines = _NO_WORD.sub(b"", lines)
    if not edition:
        return b"".join(b" ".join([*line.split(), b"\n"]) for line in lines.split(b"\n")[:-1])
    try:
        lines = find_words_and_signs(lines, edition).lower()
    except LongWord:
        raise InputError(
            f"a text has a word of over {MAX_WORD_BYTES >> 20} MiB; split it"
        ) from None
    if not lines.isascii():
        lines = b"\n".join(_normalized(line, edition) for line in lines.split(b"\n"))
    return lines.replace(b"\0", b" ")


def _normalized(line: bytes, edition: int) -> bytes:
    if line.isascii():
        return line
    text = normalized(line.decode("utf-8", "surrogateescape"), edition)
    return text.encode("utf-8", "surrogateescape")
