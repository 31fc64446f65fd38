"""Numbers the lines of text files: for a message about a fault, or to hand each to a function."""

from collections.abc import Iterable, Iterator

from ct2vec._core.text import MAX_WORD_BYTES, LongWord, NulByte
from ct2vec._corpus.blocks import Block
from ct2vec._corpus.cells import Placed
from ct2vec._errors import InputError, option

# A longer line is handed on in pieces, which end at spaces.
_LONGEST_LINE = 1 << 24


def line_cells(blocks: Iterable[Block]) -> Iterator[Placed]:
    source, number, rest = None, 1, b""
    for block in blocks:
        if block.source is not source:
            source, number = block.source, 1
        lines = (rest + block.text).splitlines(keepends=True)
        is_open = bool(lines) and not lines[-1].endswith((b"\r", b"\n"))
        is_cut = is_open and len(lines[-1]) > _LONGEST_LINE and lines[-1].endswith((b" ", b"\t"))
        rest = lines.pop() if is_open and not is_cut else b""
        for line in lines:
            try:
                if b"\0" in line:
                    raise NulByte(0)
                text = line.decode()
            except (NulByte, UnicodeDecodeError) as fault:
                raise explained(fault, Block(source, line), number) from None
            yield source.place, number, text.rstrip("\r\n")
            number += 1
        number -= is_cut


def explained(fault: Exception, block: Block, first_line: int) -> InputError:
    offset = fault.start if isinstance(fault, UnicodeDecodeError) else fault.args[0]
    before = block.text[:offset]
    line = first_line + before.count(b"\n") + before.count(b"\r") - before.count(b"\r\n")
    if isinstance(fault, LongWord):
        start = block.text[offset : offset + 30].decode(errors="ignore")
        cause = (
            f"the word that starts {start!r} is over the limit of {MAX_WORD_BYTES >> 20} MiB; "
            f"put spaces between its words, or set {option('tokenize')} if punctuation parts them"
        )
    elif isinstance(fault, NulByte):
        cause = (
            "a NUL byte, so this is UTF-16, binary or compressed data; name its encoding with "
            "-encoding (such as utf-16), unpack it, or give it its extension (.gz, .bz2, .xz)"
        )
    else:
        cause = (
            f"not {block.source.encoding} text; name its encoding with -encoding "
            "(such as cp1252 or utf-16), or unpack it if it is compressed"
        )
    return InputError(f"{block.source.place(line)}: {cause}")
