"""Turns an iterable of token lists into blocks, reading it once."""

import os
import reprlib
from collections.abc import Callable, Generator, Iterable, Iterator, Sized
from typing import Any

import numpy as np

from ct2vec._core.token_lists import BadToken, Packer
from ct2vec._corpus import blocks
from ct2vec._corpus.blocks import Block, BlockOrigin, IntegerBlock
from ct2vec._errors import InputError, option
from ct2vec._files.surrogates import Mender, holds_bytes

# An array of more tokens is not turned into a list at one go.
_LONGEST_COPIED = 1 << 16


def share_of(sentences: Iterable[Any], share: tuple[int, int]) -> slice:
    """Share ``(r, n)`` is the r-th of n runs of sentences."""
    rank, share_count = share
    if share_count == 1:
        return slice(0, None)
    if not isinstance(sentences, Sized):
        raise InputError(
            "a corpus of unknown length cannot be divided among workers; pass a list or files"
        )
    return slice(*(len(sentences) * r // share_count for r in (rank, rank + 1)))


def token_list_blocks(
    sentences: Iterable[object], name: str, place: Callable[[int], str]
) -> Generator[Block | IntegerBlock, None, None]:
    """``place`` says in a message where the sentence of an index is."""
    source = BlockOrigin(name, nul_separates=True)
    mender = Mender()

    def mended(token: str) -> str:
        if holds_bytes(token) or "\0" in token:
            raise BadToken(token)
        return str(mender.mended(token, place(packer.sentence_count)))

    packer = Packer(sentences, lambda sentence, index: _tokens_of(sentence, index, place), mended)
    done = 0
    while True:
        try:
            tokens, ends = packer.pack(blocks.BLOCK_BYTES)
        except BadToken as fault:
            raise _refused(fault.args[0], packer, place) from None
        if not tokens and not ends:
            return
        if packer.kind is not str:
            values = np.frombuffer(tokens, np.uint64 if packer.has_unsigned else np.int64)
            yield IntegerBlock(source, values, np.frombuffer(ends, np.int64))
        else:
            yield Block(source, tokens, packer.sentence_count - done)
        done = packer.sentence_count


def _tokens_of(sentence: Any, index: int, place: Callable[[int], str]) -> list[Any] | Iterator[Any]:
    if hasattr(sentence, "as_py"):  # a cell of Arrow, which may be null
        sentence = sentence.as_py() or []
    if isinstance(sentence, np.ndarray) and sentence.ndim == 1:
        array = sentence.compressed() if isinstance(sentence, np.ma.MaskedArray) else sentence
        return list(array.tolist()) if len(array) < _LONGEST_COPIED else iter(array)
    if isinstance(sentence, str | bytes):
        advice = (
            f"split it, as in sentence.split(), or give only texts and set {option('tokenize')}"
        )
    elif isinstance(sentence, os.PathLike):
        advice = "to read files, pass a list that holds only paths"
    elif isinstance(sentence, int | np.integer):
        advice = "put the ids of each sentence in a list, or in a row of an array"
    else:
        try:
            tokens: Iterator[Any] = iter(sentence)
        except TypeError:
            advice = "leave it out"
        else:
            return tokens
    raise InputError(f"{place(index)} is {described(sentence)}, not a list of tokens; {advice}")


def _refused(token: object, packer: Packer, place: Callable[[int], str]) -> InputError:
    if isinstance(token, bool) or not isinstance(token, str | int | np.integer):
        fault = "but every token must be a str, or every token an int; convert it"
    elif isinstance(token, str) != (packer.kind is str):
        others = "strings" if packer.kind is str else "integers"
        fault = f"but the tokens before it are {others}; make them all strings or all integers"
    elif isinstance(token, str):
        fault = string_fault(token)
    else:
        fault = "and the ids do not all fit in one 64-bit type; use them as strings"
    return InputError(f"{place(packer.sentence_count)} has {described(token)}, {fault}")


def string_fault(text: str) -> str:
    """Why ``text`` cannot be read, to go on from its description."""
    if "\0" in text:
        return "which holds a NUL character; remove it"
    return "which holds a lone surrogate; decode the text with its true encoding"


def described(value: object) -> str:
    return f"the {type(value).__name__} {reprlib.repr(value)}"
