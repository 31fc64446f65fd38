"""A file of lines with labels: its dictionary, and its lines as examples."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import filterfalse
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ct2vec._classifying.dictionary import Dictionary
from ct2vec._core.classify import AS_LINE, Texts
from ct2vec._core.text import MAX_WORD_BYTES, LongWord, WordTable
from ct2vec._core.train import UsedFeatures
from ct2vec._corpus.examples import Examples, ExampleWriter
from ct2vec._corpus.vocabulary import most_frequent
from ct2vec._errors import InputError, option, warn
from ct2vec._files import is_stream
from ct2vec._machine.memory import check_memory
from ct2vec.fasttext._arguments import Arguments
from ct2vec.fasttext._lines import line_blocks, with_line_ends

_BLANKS = b"\v\f\r\0"
_AS_SPACES = bytes.maketrans(_BLANKS, b" " * len(_BLANKS))
# A block's features then stay in a core's cache.
_BLOCK_BYTES = 1 << 18
# Beyond this, the one thread that numbers the features is the limit.
_MOST_THREADS = 3


@dataclass(frozen=True, eq=False)
class Entries:
    """What a dictionary lists: the words and then the labels, each by falling count."""

    spellings: list[bytes]
    counts: NDArray[np.int64]
    word_count: int
    tokens: int

    @classmethod
    def counted(cls, arguments: Arguments) -> Self:
        name, prefix, table, lines = arguments.input, arguments.label.encode(), WordTable(), 0
        try:
            for block in _blocks(name):
                is_plain = not any(blank in block for blank in _BLANKS)
                lines += table.tokenize(block if is_plain else block.translate(_AS_SPACES), False)[
                    1
                ]
        except LongWord:
            raise InputError(
                f"{name} has a word of more than {MAX_WORD_BYTES:,} bytes; put spaces between words"
            ) from None
        spellings, counts = table.spellings_from(0).split(b"\0")[:-1], table.counts()
        counts[0] = lines
        is_label = np.array([each.startswith(prefix) for each in spellings])
        is_label[0] = False
        words = most_frequent(counts * ~is_label, max(arguments.minCount, 1), None)
        labels = most_frequent(counts * is_label, max(arguments.minCountLabel, 1), None)
        if not is_label.any():
            raise InputError(
                f"{name} has no labels; start each line with one, such as {arguments.label}spam, "
                f"or set {option('label')} to their prefix"
            )
        if len(labels) < 2:
            advice = f"lower {option('minCountLabel')}" if is_label.sum() > 1 else "add other lines"
            found = "only one label" if len(labels) else "no label"
            raise InputError(f"{name} gives {found}, and a classifier needs two; {advice}")
        if not len(words):
            raise InputError(
                f"{name} has no word that is frequent enough; lower {option('minCount')}"
            )
        kept = np.concatenate([words, labels])
        return cls([spellings[at] for at in kept.tolist()], counts[kept], len(words), counts.sum())

    def with_words(self, words: list[bytes]) -> Self:
        """Each of these distinct words counts once more, and joins the dictionary if it is new."""
        given, known = set(words), self.spellings[: self.word_count]
        new = list(filterfalse(set(known).__contains__, words))
        counts = self.counts[: len(known)] + [word in given for word in known]
        order = np.argsort(-counts, kind="stable")
        return type(self)(
            [*(known[at] for at in order.tolist()), *new, *self.spellings[len(known) :]],
            np.concatenate([counts[order], np.ones(len(new), np.int64), self.counts[len(known) :]]),
            len(known) + len(new),
            self.tokens + len(words),
        )


def read_examples(
    path: str, dictionary: Dictionary, label_count: int, threads: int, *, warns: bool = True
) -> tuple[Examples, NDArray[np.uint32]]:
    """The examples, and the buckets that they use, whose rows follow those of the words.

    The rows of a pruned dictionary stay as they are.
    """
    rows = dictionary.table.row_count
    check_memory(8 * rows, f"use a smaller {option('bucket')}")
    used = UsedFeatures(rows, dictionary.word_count if dictionary.kept_buckets is None else rows)
    unlabelled = usable = 0
    with ExampleWriter(label_count) as writer:
        for starts, features, label_starts, labels in _features(path, dictionary, threads):
            lengths, has_label = np.diff(starts), np.diff(label_starts) > 0
            unlabelled += int((lengths[~has_label] > 1).sum())  # </s> is in an empty line too
            usable += int(np.count_nonzero(lengths[has_label]))
            if not has_label.all():
                features = features[np.repeat(has_label, lengths)]
                starts = np.append(0, lengths[has_label].cumsum())
                label_starts = label_starts[np.append(True, has_label)]
            if len(labels):
                starts, numbers, weights = used.means(starts, features)
                writer.add(starts, numbers, label_starts, labels, weights)
        if not usable:
            raise InputError(f"{path} has no line with both a known label and a known word")
        if unlabelled and warns:
            lines = "line that has" if unlabelled == 1 else "lines that have"
            warn(f"{path}: training leaves out {unlabelled:,} {lines} no known label")
        return writer.finish(), used.others() - np.uint32(dictionary.word_count)


def _features(path: str, dictionary: Dictionary, threads: int) -> Iterator[Any]:
    """Those of each block in turn, which other threads find meanwhile."""

    def of(block: bytes) -> Any:
        return dictionary.table.features(Texts.lines(block), AS_LINE)

    if threads == 1:
        yield from map(of, _blocks(path))
        return
    with ThreadPoolExecutor(min(threads - 1, _MOST_THREADS), "ct2vec-read") as pool:
        waiting: deque[Any] = deque()
        for block in _blocks(path):
            waiting.append(pool.submit(of, block))
            if len(waiting) > _MOST_THREADS:
                yield waiting.popleft().result()
        yield from (each.result() for each in waiting)


def _blocks(path: str) -> Iterator[bytes]:
    if is_stream(path):
        raise InputError("the training text is read twice, so it must be a file and not a pipe")
    for block in map(with_line_ends, line_blocks(path, size=_BLOCK_BYTES)):
        yield block if block.endswith(b"\n") else block + b"\n"
