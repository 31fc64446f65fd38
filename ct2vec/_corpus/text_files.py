"""Reads text files, or a share of them, as blocks of whole words."""

import codecs
import os
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from typing import BinaryIO, NamedTuple

from ct2vec._core.text import MAX_WORD_BYTES, LongWord, NulByte
from ct2vec._corpus import blocks
from ct2vec._corpus.blocks import Block, BlockOrigin
from ct2vec._corpus.shares import Cursor, file_parts
from ct2vec._corpus.unicode_words import find_words
from ct2vec._errors import InputError
from ct2vec._files import StrPath, display_name, open_input
from ct2vec._files.reading import is_compressed, text_codec

_UTF8 = text_codec("utf-8")

# Bytes that a codec refuses become a lone surrogate, which is not valid in UTF-8 either. So the
# fault is reported where the lines are counted, the same way for every encoding.
_MARK_FAULT = "ct2vec.mark_fault"
codecs.register_error(_MARK_FAULT, lambda error: ("\ud800", getattr(error, "end", 0)))


def shared_files(
    paths: Sequence[StrPath], share: tuple[int, int]
) -> Iterator[tuple[StrPath, Fraction, Fraction]]:
    """Each file of share ``(r, n)``, and how far through it to start and stop."""
    sizes = [stamp.size for stamp in map(_stamp, paths) if stamp]
    if len(sizes) < len(paths):
        sizes = [1] * len(paths)  # a remote file's size is unknown, so all count the same
    return ((paths[index], first, last) for index, first, last in file_parts(sizes, share))


def file_blocks(
    paths: Sequence[StrPath],
    encoding: str,
    share: tuple[int, int],
    edition: int = 0,
    blanks: bytes = b"",
) -> Generator[Block, None, None]:
    """The text of share ``(r, n)`` of the files, with a space for each of the ``blanks``.

    ``edition`` is that of the rule ``words``, if it is to split them.
    """
    for path, first, last in shared_files(paths, share):
        with unchanging(path):
            yield from _part_blocks(path, encoding, first, last, edition, blanks)


@contextmanager
def unchanging(path: StrPath) -> Iterator[None]:
    """Refuse what is read inside, if the file has changed by the end."""
    stamp = _stamp(path)
    try:
        yield
    except InputError:
        _check_unchanged(path, stamp)  # the likelier cause
        raise
    _check_unchanged(path, stamp)


class _Stamp(NamedTuple):
    size: int
    modified: int


def _stamp(path: StrPath) -> _Stamp | None:
    """None for standard input, a pipe or a remote file."""
    name = os.fspath(path)
    if name == "-" or not os.path.isfile(name):
        return None
    status = os.stat(name)
    return _Stamp(status.st_size, status.st_mtime_ns)


def _check_unchanged(path: StrPath, stamp: _Stamp | None) -> None:
    if _stamp(path) != stamp:
        raise InputError(
            f"{display_name(path)} changed while it was being read; try again once it is complete"
        )


def _part_blocks(
    path: StrPath, encoding: str, first: Fraction, last: Fraction, edition: int, blanks: bytes
) -> Iterator[Block]:
    name, codec = display_name(path), text_codec(encoding)
    is_whole = last - first == 1
    length, can_seek = (0, False) if is_whole else _measured(path, codec)
    start, stop = int(length * first), int(length * last)
    with open_input(path) as file:
        position = file.seek(start) if can_seek else 0
        chunks = _utf8_chunks(file, codec, name)
        if not is_whole:
            cursor = Cursor(chunks, position)
            if first > 0:
                deque(cursor.read_through(start), maxlen=0)
            position = cursor.position
            chunks = cursor.read_through(stop)
        source = BlockOrigin(name, encoding, edition=edition, first_byte=position)
        if blanks:
            chunks = (_spaced(chunk, blanks) for chunk in chunks)
        for index, text in enumerate(_whole_words(chunks, edition)):
            at_start = index == 0 and position == 0
            yield Block(source, text.removeprefix(codecs.BOM_UTF8) if at_start else text)


def _measured(path: StrPath, codec: str) -> tuple[int, bool]:
    """The text's length in UTF-8, and whether the file holds those very bytes."""
    if codec == _UTF8 and not is_compressed(path) and (stamp := _stamp(path)) and stamp.size:
        return stamp.size, True
    with open_input(path) as file:
        return sum(map(len, _utf8_chunks(file, codec, display_name(path)))), False


def _utf8_chunks(file: BinaryIO, codec: str, name: str) -> Iterator[bytes]:
    chunks = iter(lambda: file.read(blocks.BLOCK_BYTES), b"")
    return chunks if codec == _UTF8 else _as_utf8(chunks, codec, name)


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


def _spaced(chunk: bytes, blanks: bytes) -> bytes:
    if 4 * chunk.count(0) > len(chunk) > 8:  # which is UTF-16, and is left to be refused
        return chunk
    return chunk.translate(bytes.maketrans(blanks, b" " * len(blanks)))


def _whole_words(chunks: Iterable[bytes], edition: int) -> Iterator[bytes]:
    """The same bytes, cut only between words, and ended with a line end."""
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
            if edition and len(rest) > MAX_WORD_BYTES and (cut := _last_border(rest, edition)):
                yield rest[:cut] + b" "
                rest, line_ended = rest[cut:], False
            if len(rest) > 2 * MAX_WORD_BYTES + len(codecs.BOM_UTF8):
                yield rest  # for the tokeniser to refuse, rather than gathering it without end
                rest = b""
    if rest or not line_ended:
        yield rest + b"\n"


def _last_border(text: bytes, edition: int) -> int:
    """Where the rule ``words`` lets a text without spaces be cut, as Chinese is. 0 if nowhere."""
    # The last character may be cut short.
    whole = text.rstrip(bytes(range(0x80, 0xC0)))[:-1]
    try:
        last = find_words(whole, edition).rstrip(b"\0\n").rpartition(b"\0")[2].lstrip(b"\n")
    except (LongWord, NulByte):
        return 0
    start = whole.rfind(last)
    return len(whole) if len(whole) - start - len(last) > MAX_WORD_BYTES else start
