"""Takes texts a batch at a time, as numbers into the batch's distinct tokens."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ct2vec._core.text import LongWord, WordTable
from ct2vec._corpus.cells import is_empty
from ct2vec._corpus.columns import values_of
from ct2vec._corpus.token_lists import described
from ct2vec._corpus.tokenizers import Tokenizer
from ct2vec._corpus.unicode_words import find_words, normalized
from ct2vec._errors import InputError
from ct2vec._vectors.keys import plain_keys

# Each distinct token of a batch is looked up once, so larger batches save time.
_BATCH_TEXTS, _BATCH_SIZE = 1 << 14, 1 << 23


@dataclass(frozen=True, eq=False)
class TextBatch:
    """The tokens of a text are ``tokens[ids[starts[text] : starts[text + 1]]]``."""

    tokens: list[Any]
    ids: NDArray[np.integer[Any]]
    starts: NDArray[np.int64]
    are_words: bool = False
    """Whether the rule ``words`` found the tokens."""

    def first_text(self) -> list[Any]:
        """The tokens of the first text that has any."""
        end = self.starts[np.argmax(self.starts > 0)]
        return [self.tokens[each] for each in self.ids[:end].tolist()]


def each_text(texts: Any, name: str) -> Iterator[Any]:
    """The texts of a list or a column. A table of one column is taken, and a wider one is not."""
    shape = tuple(getattr(texts, "shape", ()))
    if len(shape) == 2 and (shape[1] == 1 or isinstance(texts, np.ndarray)):
        cells = np.asarray(texts)
        if shape[1] == 1 and cells.dtype.kind in "OUT":
            texts = cells[:, 0]
        elif cells.dtype.kind in "OUT" and any(isinstance(cell, str) for cell in cells.flat):
            raise InputError(
                f"{name} has {shape[1]:,} columns of text; choose one column, or join each row "
                "into one string. If the cells are tokens, pass array.tolist()"
            )
    return values_of(texts, name)


def text_batches(texts: Iterable[Any], tokenizer: Tokenizer) -> Iterator[TextBatch]:
    batch: list[Any] = []
    size = 0
    for number, text in enumerate(texts, 1):
        batch.append(text if type(text) is str else _checked(text, number))
        if (size := size + len(batch[-1])) >= _BATCH_SIZE or len(batch) >= _BATCH_TEXTS:
            yield _numbered(batch, tokenizer)
            batch, size = [], 0
    if batch:
        yield _numbered(batch, tokenizer)


def _checked(text: Any, number: int) -> str | list[Any]:
    if isinstance(text, str) or is_empty(text):
        return text if isinstance(text, str) else ""
    if isinstance(text, Iterable) and not isinstance(text, bytes | Mapping):
        tokens = list(text.compressed() if isinstance(text, np.ma.MaskedArray) else text)
        if all(issubclass(kind, str | int | np.integer) for kind in set(map(type, tokens))):
            return tokens
    raise InputError(f"text {number} is {described(text)}; give a string or a list of tokens")


def _numbered(batch: list[Any], tokenizer: Tokenizer) -> TextBatch:
    if tokenizer.edition and all(isinstance(text, str) for text in batch):
        with suppress(LongWord):  # which the tokenizer's own split names
            return _raw_texts(batch, tokenizer.edition)
    lists = [
        each if isinstance(each, list) else [] if is_empty(each) else tokenizer.split(each)
        for each in batch
    ]
    tokens = list(chain.from_iterable(lists))
    numbers = {token: number for number, token in enumerate(dict.fromkeys(tokens))}
    ids = np.fromiter(map(numbers.__getitem__, tokens), np.intp, len(tokens))
    return TextBatch(plain_keys(numbers), ids, np.cumsum([0, *map(len, lists)]))


def _raw_texts(texts: list[str], edition: int) -> TextBatch:
    """The core splits and numbers them, so that only the distinct words become Python's."""
    lines = "\n".join(text.replace("\n", " ") for text in texts).replace("\r", " ")
    table = WordTable()
    found = find_words(f"{lines}\n".replace("\0", " ").encode(errors="replace"), edition)
    ids, _ = table.tokenize(found, True)
    words = normalized(table.spellings_from(1).decode(), edition).split("\0")[:-1]
    ends = np.flatnonzero(ids == 0)
    starts = np.concatenate([[0], ends - np.arange(len(ends))])
    return TextBatch(words, ids[ids > 0] - 1, starts, are_words=True)
