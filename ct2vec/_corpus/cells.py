"""Turns a column of cells into blocks. The cells are all texts, or all lists of tokens."""

import math
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sized
from itertools import chain, islice, repeat, tee
from typing import Any

import numpy as np

from ct2vec._corpus import blocks
from ct2vec._corpus.blocks import Block, BlockOrigin, IntegerBlock
from ct2vec._corpus.token_lists import described, string_fault, token_list_blocks
from ct2vec._corpus.tokenizers import SPACES, Tokenizer
from ct2vec._errors import InputError, SettingsError, option, warn
from ct2vec._files.printed_lists import printed_list
from ct2vec._files.surrogates import Mender, holds_bytes

# A cell, after a function and a number that it turns into the cell's place for a message.
Placed = tuple[Callable[[int], str], int, Any]

_JUDGED_CELLS = 200


class Cells:
    """Gives each cell, or None for an empty one, and knows where the last one was."""

    def __init__(self, name: str, placed: Iterable[Placed], *, tells_of_empty: bool) -> None:
        self.name = name
        self._placed, self._tells_of_empty = placed, tells_of_empty
        self._last: Placed = (str, 0, None)

    def place(self, _: int = 0) -> str:
        return self._last[0](self._last[1])

    def __iter__(self) -> Iterator[Any]:
        count = empty = 0
        for placed in self._placed:
            self._last, count, cell = placed, count + 1, placed[2]
            if type(cell) in (str, list) and not is_empty(cell):  # the usual, without slow tests
                yield cell
                continue
            cell = cell.as_py() if hasattr(cell, "as_py") else cell  # as Arrow's iterators give
            if is_empty(cell):
                empty, cell = empty + 1, None
            elif isinstance(cell, Mapping) or not isinstance(cell, Iterable):
                raise InputError(
                    f"{self.place()} is {described(cell)}, not a text or a list of tokens; "
                    f"give each row a whole text, basket or walk, or add {option('group_by')}"
                )
            yield cell
        if self._tells_of_empty and 0 < empty < count:
            warn(f"{self.name}: skipped {empty:,} of {count:,} cells as empty")


def with_lists_read(placed: Iterable[Placed], rule: Tokenizer = SPACES) -> Iterator[Placed]:
    """A column. If most of its first cells are printed lists, each becomes its items.

    A function gets the cells as they are, and the rule ``words`` gets the items as one text.
    """
    placed, ahead = tee(placed)
    lead = size = 0
    for cell in islice((each[2] for each in ahead if not is_empty(each[2])), _JUDGED_CELLS):
        if rule.is_function or not isinstance(cell, str) or size > blocks.BLOCK_BYTES:
            break
        items, size = printed_list(cell.strip()), size + len(cell)
        # A cell such as [deleted] is found among texts as well as among lists.
        lead += -1 if items is None else items != [cell.strip()[1:-1]]
    return (_list_read(*each, rule) for each in placed) if lead > 0 else placed


def _list_read(place: Callable[[int], str], number: int, cell: Any, rule: Tokenizer) -> Placed:
    if not isinstance(cell, str) or (items := printed_list(cell.strip())) is None:
        return place, number, cell
    if ... in items:
        raise InputError(
            f"{place(number)} is a list that was cut short with ... when it was saved; "
            "save lists and not arrays, or save the table as Parquet"
        )
    return place, number, " ".join(map(str, items)) if rule.name == "words" else items


def is_empty(cell: object) -> bool:
    if isinstance(cell, str):
        return not cell or cell.isspace()
    if isinstance(cell, Sized):
        return not len(cell)
    if isinstance(cell, float | np.floating):
        return math.isnan(cell)
    return cell is None or type(cell).__name__ == "NAType"  # pandas's, which is not imported


def cell_blocks(
    cells: Cells, tokenizer: Tokenizer, *, is_chosen: bool, are_whole: bool = False
) -> Generator[Block | IntegerBlock, None, None]:
    """``is_chosen`` says that the user named the rule, which must then have something to split."""
    rest, empty, first = iter(cells), 0, None
    for first in rest:
        if first is not None:
            break
        empty += 1
    every = chain(repeat(None, empty), [first], rest) if first is not None else repeat(None, empty)
    if isinstance(first, str):
        tokenizer.check_usable()
        texts = _texts(every, cells)
        if are_whole:
            texts = (text.replace("\n", " ").replace("\r", " ") for text in texts)
        if not tokenizer.is_function:
            yield from _text_blocks(texts, cells, tokenizer)
            return
        lists = (tokenizer.split(text) if text else () for text in texts)
    elif first is not None and is_chosen and tokenizer.name != "spaces":
        raise SettingsError(
            f"{cells.place()} is a list of tokens already, so {option('tokenize')} has no effect; "
            "leave it out, or give whole texts"
        )
    else:
        lists = (() if cell is None else cell for cell in every)
    yield from token_list_blocks(lists, cells.name, cells.place)


def _texts(every: Iterable[object], cells: Cells) -> Iterator[str]:
    for cell in every:
        if not isinstance(cell, str | None):
            raise InputError(
                f"{cells.place()} is {described(cell)}, but texts come before it; "
                "make them all texts or all lists of tokens"
            )
        yield cell or ""


def _text_blocks(texts: Iterable[str], cells: Cells, tokenizer: Tokenizer) -> Iterator[Block]:
    source = BlockOrigin(cells.name, edition=tokenizer.edition)
    lines: list[bytes] = []
    size, mender = 0, Mender()
    for text in texts:
        try:
            lines.append(text.encode())
        except UnicodeEncodeError:
            if holds_bytes(text):
                raise _unreadable(text, cells) from None
            lines.append(mender.mended(text, cells.place()).encode())
        if "\0" in text:
            raise _unreadable(text, cells)
        if (size := size + len(lines[-1]) + 1) >= blocks.BLOCK_BYTES:
            yield Block(source, b"\n".join([*lines, b""]), len(lines))
            lines, size = [], 0
    if lines:
        yield Block(source, b"\n".join([*lines, b""]), len(lines))


def _unreadable(text: str, cells: Cells) -> InputError:
    return InputError(f"{cells.place()} is {described(text)}, {string_fault(text)}")
