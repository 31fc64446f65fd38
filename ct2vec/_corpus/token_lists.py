"""Turns an iterable of token lists into blocks, reading it once."""

import os
import reprlib
from collections.abc import Generator, Iterable, Iterator, Sized
from itertools import islice
from typing import Any

from ct2vec._corpus import blocks
from ct2vec._corpus.blocks import Block, Source
from ct2vec._errors import InputError

# A giant sentence is taken this many tokens at a time.
_PIECE_TOKENS = 1 << 16


def token_list_blocks(
    sentences: Iterable[object], share: tuple[int, int]
) -> Generator[Block, None, None]:
    """Share ``(r, n)`` is the r-th of n runs of sentences."""
    rank, share_count = share
    start, stop = 0, None
    if share_count > 1:
        if not isinstance(sentences, Sized):
            raise InputError(
                "a corpus of unknown length cannot be divided among workers; pass a list or files"
            )
        start, stop = (len(sentences) * r // share_count for r in (rank, rank + 1))
    source = Source("the corpus", nul_separates=True)
    pieces: list[bytes] = []
    size = 0
    for index, sentence in islice(enumerate(sentences), start, stop):
        tokens = _tokens_of(sentence, index)
        ended = False
        while not ended:
            some = list(islice(tokens, _PIECE_TOKENS))
            ended = len(some) < _PIECE_TOKENS
            pieces.append(_joined(some, index) + (b"\n" if ended else b"\0"))
            size += len(pieces[-1])
            if size >= blocks.BLOCK_BYTES:
                yield Block(source, b"".join(pieces))
                pieces, size = [], 0
    if pieces:
        yield Block(source, b"".join(pieces))


def _tokens_of(sentence: Any, index: int) -> Iterator[str]:
    if isinstance(sentence, str | bytes):
        advice = "split it, as in sentence.split()"
    elif isinstance(sentence, os.PathLike):
        advice = "to read files, pass a list that holds only paths"
    else:
        try:
            tokens: Iterator[str] = iter(sentence)
        except TypeError:
            advice = "leave it out"
        else:
            return tokens
    raise InputError(
        f"sentence {index + 1} of the corpus is {_described(sentence)}, "
        f"not a list of tokens; {advice}"
    )


def _joined(tokens: list[str], index: int) -> bytes:
    try:
        text = "\0".join(tokens)
        if not tokens or text.count("\0") < len(tokens):
            return text.encode()
        token = next(token for token in tokens if "\0" in token)
        fault = "which holds a NUL character; remove it"
    except TypeError:
        token = next(token for token in tokens if not isinstance(token, str))
        fault = "but every token must be a str; convert it"
    except UnicodeEncodeError as error:
        token = next(token for token in tokens if text[error.start] in token)
        fault = "which holds a lone surrogate; decode the text with its true encoding"
    raise InputError(f"sentence {index + 1} of the corpus has {_described(token)}, {fault}")


def _described(value: object) -> str:
    return f"the {type(value).__name__} {reprlib.repr(value)}"
