"""Reads a text as fastText does: as bytes, in which only a line feed ends a line."""

import codecs
import re
from collections.abc import Iterator

from ct2vec._errors import InputError
from ct2vec._files import File, display_name, open_input
from ct2vec._vectors.formats.foreign import refuse_by_signature

_BLOCK_BYTES = 1 << 22
_WIDE_TEXT = re.compile(rb"\xff\xfe|\xfe\xff|([^\0]\0){8}|(\0[^\0]){8}")
# fastText reads what follows this word as a line of its own.
_LINE_END_WORD = re.compile(rb"(?<![^ \t-\r\0])</s>(?![^ \t-\r\0])")


def line_blocks(path: File, k: int = 1, size: int = _BLOCK_BYTES) -> Iterator[bytes]:
    """Whole lines, as soon as they arrive, so that another program may ask one at a time.

    Where each will get many labels, ``k`` makes the blocks smaller.
    """
    size = max(size // max(k // 8, 1), 1 << 12)
    name, is_first = display_name(path), True
    pieces: list[bytes] = []
    with open_input(path) as file:
        # A file gives a whole block at once, and a pipe what it has. A decompressor needs read.
        read = getattr(file, "read1", file.read) if hasattr(file, "raw") else file.read
        while piece := read(size):
            if end := piece.rfind(b"\n") + 1:
                block = b"".join([*pieces, memoryview(piece)[:end]])
                yield _checked_start(name, block) if is_first else block
                pieces, is_first = [], False
            pieces.append(piece[end:])
    if block := b"".join(pieces):
        yield _checked_start(name, block) if is_first else block


def with_line_ends(block: bytes) -> bytes:
    return _LINE_END_WORD.sub(b"\n", block) if b"</s>" in block else block


def _checked_start(name: str, block: bytes) -> bytes:
    if _WIDE_TEXT.match(block):
        raise InputError(f"{name} is UTF-16 text; save it as UTF-8")
    if b"\0" in block[:512]:
        refuse_by_signature(name, block[:512])
    if b"\n" not in block and b"\r" in block.rstrip(b"\r"):
        raise InputError(f"{name} ends its lines with carriage returns; save it with line feeds")
    return block.removeprefix(codecs.BOM_UTF8)
