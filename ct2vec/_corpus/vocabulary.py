"""Words with their counts, and word2vec's file for them."""

import re
import reprlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import filterfalse
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from ct2vec._errors import InputError, option, warn
from ct2vec._files import File, StrPath, display_name, open_output, open_text
from ct2vec._files.exported_words import export_note
from ct2vec._files.packed_words import spells_integer

LINE_END_WORD = "</s>"

_MAX_TOTAL = 2**63 - 1
_WORD_AND_COUNT = re.compile(r"([^\0]*[^\0 \t])[ \t]+([0-9]{1,30})")


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Distinct words, and how often each occurs."""

    words: list[Any]
    """All ``str`` or all ``int``."""
    counts: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.words)

    def counts_of(self, words: list[Any]) -> NDArray[np.int64]:
        """0 for a word that it lacks."""
        return np.append(self.counts, 0)[rows_in(self.words, words)]

    def pruned(self, min_count: int, max_words: int | None = None) -> "Vocabulary":
        """The words with at least ``min_count``, by descending count. Ties keep their order."""
        kept = most_frequent(self.counts, min_count, max_words)
        return Vocabulary([self.words[index] for index in kept.tolist()], self.counts[kept])


def rows_in(known: list[Any], words: list[Any]) -> NDArray[np.intp]:
    """The place of each of ``words`` among those ``known``, or -1."""
    if words == known:
        return np.arange(len(words))
    rows = dict(zip(known, range(len(known)), strict=True))
    return np.array([rows.get(word, -1) for word in words], np.intp)


def merge_vocabularies(parts: Iterable[Vocabulary]) -> Vocabulary:
    """From each share's ``Scan.first_seen``, in rank order, that of the whole text.

    Parts already sorted by count would give the right counts, but ties in another order.
    ``parts`` is read once, so a generator that receives them holds only one at a time.
    """
    counts: dict[Any, int] = {}
    for part in parts:
        for word, count in zip(part.words, part.counts.tolist(), strict=True):
            counts[word] = counts.get(word, 0) + count
    return Vocabulary(list(counts), np.array(list(counts.values()), np.int64))


def most_frequent(
    counts: NDArray[np.int64], min_count: int, max_words: int | None
) -> NDArray[np.int64]:
    """Indices of the counts that reach ``min_count``, largest first. Ties keep their order."""
    kept = np.flatnonzero(counts >= min_count).astype(np.int64, copy=False)
    return kept[np.argsort(-counts[kept], kind="stable")[:max_words]]


def read_word_counts(
    path: File, encoding: str = "utf-8", errors: str = "strict"
) -> Iterator[tuple[int, str, int]]:
    """The number, the word and the count of each line of a vocabulary file."""
    words = []
    with open_text(path, encoding, errors) as file:
        for number, line in enumerate(file, 1):
            if not (line := line.strip(" \t\n")):
                continue
            if not (match := _WORD_AND_COUNT.fullmatch(line)):
                raise InputError(
                    f"{display_name(path)}, line {number}: expected a word, a space and a whole "
                    f"number, as {option('save_vocab')} writes them, but found {reprlib.repr(line)}"
                )
            words.append(match[1])
            yield number, match[1], int(match[2])
    if note := export_note(words):
        warn(f"{display_name(path)} {note}")


def read_vocabulary(path: StrPath, encoding: str = "utf-8") -> Vocabulary:
    """Read lines of a word and its count, and sort them by descending count."""
    name = display_name(path)
    counts: dict[str, int] = {}
    total = 0
    for number, word, count in read_word_counts(path, encoding):
        if word == LINE_END_WORD:
            continue
        if word in counts:
            raise InputError(
                f"{name}, line {number}: {reprlib.repr(word)} is listed twice; keep one"
            )
        if (total := total + count) > _MAX_TOTAL:
            raise InputError(f"{name}, line {number}: the counts add up to over 2^63 - 1")
        counts[word] = count
    if not counts:
        raise InputError(f"{name} lists no words; write it again with {option('save_vocab')}")
    return Vocabulary(list(counts), np.array(list(counts.values()), np.int64)).pruned(0)


def as_integers(vocabulary: Vocabulary, name: str) -> Vocabulary:
    """The vocabulary of the file ``name``, for a corpus of integer ids."""
    for word in filterfalse(spells_integer, vocabulary.words):
        raise InputError(
            f"{name} lists the word {reprlib.repr(word)}, but the corpus holds integer ids; "
            f"write the file from that corpus with {option('save_vocab')}"
        )
    return Vocabulary(list(map(int, vocabulary.words)), vocabulary.counts)


def write_vocabulary(path: StrPath, vocabulary: Vocabulary, line_count: int) -> None:
    """Write word2vec's ``-save-vocab`` file, whose first line counts the line ends."""
    with open_output(path) as file:
        file.write(f"{LINE_END_WORD} {line_count}\n".encode())
        write_numbered(file, vocabulary.words, vocabulary.counts)


def write_numbered(file: BinaryIO, words: Iterable[Any], numbers: NDArray[Any]) -> None:
    """A line for each word, with its count or its class."""
    pairs = zip(words, numbers.tolist(), strict=True)
    file.writelines(f"{word} {number}\n".encode(errors="surrogateescape") for word, number in pairs)
