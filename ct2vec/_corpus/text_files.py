"""Reads text files, or a share of them, as blocks of whole words."""

import codecs
import os
import re
from collections.abc import Generator, Iterable, Iterator, Sequence
from itertools import count
from typing import BinaryIO

from ct2vec._core_text import MAX_WORD_BYTES
from ct2vec._corpus import blocks
from ct2vec._corpus.blocks import Block, Source
from ct2vec._errors import InputError
from ct2vec._files import StrPath, display_name, open_input
from ct2vec._files.reading import text_codec

# Bytes that a codec refuses become a lone surrogate, which is not valid in UTF-8 either. So the
# fault is reported where the lines are counted, the same way for every encoding.
_MARK_FAULT = "ct2vec.mark_fault"
codecs.register_error(_MARK_FAULT, lambda error: ("\ud800", getattr(error, "end", 0)))


def file_blocks(
    paths: Sequence[StrPath], encoding: str, share: tuple[int, int]
) -> Generator[Block, None, None]:
    """Share ``(r, n)`` is a byte range of each plain UTF-8 file, and every n-th other file."""
    rank, share_count = share
    codec = text_codec(encoding)
    is_utf8 = codec == "utf-8-sig"
    turns = count()
    for path in paths:
        name = display_name(path)
        size = _size_on_disk(path)
        divisible = share_count > 1 and is_utf8 and size is not None and not _is_compressed(path)
        if not divisible and next(turns) % share_count != rank:
            continue
        with open_input(path) as file:
            start, length = 0, None
            if divisible and size:
                start, stop = (_border(file, size * r // share_count) for r in (rank, rank + 1))
                length = stop - start
                file.seek(start)
            chunks = _chunks(file, length)
            if not is_utf8:
                chunks = _as_utf8(chunks, codec, name)
            source = Source(name, encoding, first_byte=start)
            for index, text in enumerate(_whole_words(chunks)):
                at_start = index == 0 and start == 0
                yield Block(source, text.removeprefix(codecs.BOM_UTF8) if at_start else text)
        if _size_on_disk(path) != size:
            raise InputError(
                f"{name} changed size while it was being read; try again once it is complete"
            )


def _size_on_disk(path: StrPath) -> int | None:
    """None for standard input, a pipe or a remote file."""
    name = os.path.expanduser(path)
    return os.path.getsize(name) if name != "-" and os.path.isfile(name) else None


def _is_compressed(path: StrPath) -> bool:
    from smart_open.compression import get_supported_extensions

    return os.path.splitext(path)[1].lower() in get_supported_extensions()


def _border(file: BinaryIO, offset: int) -> int:
    """Where one share ends and the next starts: after a line or, inside a giant one, a word."""
    if offset == 0:
        return 0
    file.seek(offset - 1)
    ahead = file.read(MAX_WORD_BYTES + 1)
    found = re.search(rb"[\r\n]", ahead)
    if not found and len(ahead) > MAX_WORD_BYTES:
        found = re.search(rb"[ \t]", ahead)
    # With neither, the file has ended, or the share before holds a word that it will refuse.
    return offset - 1 + (found.end() if found else len(ahead))


def _chunks(file: BinaryIO, length: int | None) -> Iterator[bytes]:
    while chunk := file.read(min(blocks.BLOCK_BYTES, 1 << 62 if length is None else length)):
        yield chunk
        if length is not None:
            length -= len(chunk)


def _as_utf8(chunks: Iterable[bytes], codec: str, name: str) -> Iterator[bytes]:
    decoder = codecs.getincrementaldecoder(codec)(_MARK_FAULT)
    try:
        for chunk in chunks:
            yield decoder.decode(chunk).encode("utf-8", "surrogatepass")
        yield decoder.decode(b"", final=True).encode("utf-8", "surrogatepass")
    except UnicodeError as error:  # a fault of the whole stream, such as a missing byte-order mark
        raise InputError(
            f"{name}, line 1: not {codec} text ({error}); name its encoding with -encoding"
        ) from error


def _whole_words(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """The same bytes, cut only after a separator, and ended with a line end."""
    rest = b""
    line_ended = True
    for chunk in chunks:
        cut = 0
        # A final CR waits, since the next chunk may start with its LF.
        limit = len(chunk) - chunk.endswith(b"\r")
        for separator in b" \n\t\r":
            cut = max(cut, chunk.rfind(separator, cut, limit) + 1)
        if cut:
            yield b"".join((rest, memoryview(chunk)[:cut]))
            rest = chunk[cut:]
            line_ended = chunk[cut - 1] in b"\r\n"
        else:
            rest += chunk
            if len(rest) > 2 * MAX_WORD_BYTES + len(codecs.BOM_UTF8):
                yield rest  # for the tokeniser to refuse, rather than gathering it without end
                rest = b""
    if rest or not line_ended:
        yield rest + b"\n"
