"""Joins neighbouring words that occur together far more often than by chance.

The score is word2phrase's: (count(a b) - min_count) * tokens / (count(a) * count(b)).
"""

from collections.abc import Container, Iterable, Iterator, Sequence
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from ct2vec._core.text import LINE_END
from ct2vec._corpus.scan import Scan
from ct2vec._files.packed_words import as_words

_Ids = NDArray[np.uint32]
# A pair of word numbers, the first in the upper half.
_Pairs = NDArray[np.uint64]

# Pairs wait to be counted in batches of at least this many.
_BATCH_PAIRS = 1 << 21
# A pair is spelt once for each part of the text that has it, and a part takes 50 bytes a token.
_PART_TOKENS = 1 << 23


def write_phrases(scan: Scan, output: BinaryIO, min_count: int, threshold: float) -> int:
    """Write the text line for line, with ``_`` inside each pair that scores over ``threshold``.

    Returns the number of joins.
    """
    vocabulary = scan.first_seen()
    words, counts = vocabulary.words, vocabulary.counts.astype(np.float64)
    # No pair is commoner than its words, so neither a rare nor a very common word can be in one.
    may_pair = (counts > min_count) & (counts * threshold < scan.token_count)
    pairs, pair_counts = _counted(_neighbours(scan.replay(words), may_pair))

    frequent = pair_counts > min_count
    pairs, pair_counts = pairs[frequent], pair_counts[frequent]
    firsts, seconds = _halves(pairs)
    excess = (pair_counts - min_count) * float(scan.token_count)
    phrases = pairs[excess > threshold * counts[firsts] * counts[seconds]]

    join_count = 0
    for text, joins in _spelled(scan.replay(words), as_words(words), phrases):
        output.write(text.encode())
        join_count += joins
    return join_count


def count_collocations(
    scan: Scan, connectors: Container[str], delimiter: str
) -> Iterator[tuple[list[str], list[int]]]:
    """What gensim's ``Phrases`` counts, in parts that may repeat a key, as keys and their counts.

    A key is a word that is no connector, or two such words that follow each other in a sentence,
    joined with any connectors between them.
    """
    vocabulary = scan.first_seen()
    words = np.array(vocabulary.words, object)
    is_connector = np.array([word in connectors for word in vocabulary.words], bool)
    yield words[~is_connector].tolist(), vocabulary.counts[~is_connector].tolist()
    endings = delimiter + words
    for ids in _whole_sentences(scan.replay(vocabulary.words)):
        places = np.flatnonzero(ids != LINE_END)
        places = places[~is_connector[ids[places]]]
        # Each round reads one more token after every start that has met only connectors.
        starts, spellings = ids[places], words
        while (goes_on := ids[places + 1] != LINE_END).any():
            places = places[goes_on] + 1
            pairs, is_open = _paired(starts[goes_on], ids[places]), is_connector[ids[places]]
            closed, counts = np.unique(pairs[~is_open], return_counts=True)
            firsts, seconds = _halves(closed)
            yield (spellings[firsts] + endings[seconds]).tolist(), counts.tolist()
            longer, numbers = np.unique(pairs[is_open], return_inverse=True)
            firsts, seconds = _halves(longer)
            spellings = spellings[firsts] + endings[seconds]
            places, starts = places[is_open], numbers.astype(np.uint32)


def _whole_sentences(blocks: Iterable[_Ids]) -> Iterator[_Ids]:
    """The text in large parts, each of which ends with a line end."""
    waiting: list[_Ids] = []
    size = 0
    for block in blocks:
        size += len(block)
        if size >= _PART_TOKENS and len(ends := np.flatnonzero(block == LINE_END)):
            yield np.concatenate([*waiting, block[: ends[-1] + 1]])
            waiting, block = [], block[ends[-1] + 1 :]
            size = len(block)
        waiting.append(block)
    yield np.concatenate([*waiting, np.array([LINE_END], np.uint32)])


def _paired(firsts: _Ids, seconds: _Ids) -> _Pairs:
    return firsts.astype(np.uint64) << np.uint64(32) | seconds


def _halves(pairs: _Pairs) -> tuple[_Ids, _Ids]:
    return (pairs >> np.uint64(32)).astype(np.uint32), pairs.astype(np.uint32)


def _places(among: _Pairs, pairs: _Pairs) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """Where each pair belongs in the sorted ``among``, and whether it is there."""
    places = np.searchsorted(among, pairs)
    found = places < len(among)
    found[found] = among[places[found]] == pairs[found]
    return places, found


def _neighbours(blocks: Iterable[_Ids], may_pair: NDArray[np.bool_]) -> Iterator[_Pairs]:
    """Line ends are skipped, since word2phrase counts across them, and its scores are kept."""
    ids = np.empty(0, np.uint32)
    for block in blocks:
        ids = np.concatenate([ids[-1:], block[block != LINE_END]])
        wanted = may_pair[ids]
        yield _paired(ids[:-1], ids[1:])[wanted[:-1] & wanted[1:]]


def _counted(blocks: Iterator[_Pairs]) -> tuple[_Pairs, NDArray[np.int64]]:
    """The distinct pairs, sorted, with their counts."""
    pairs, counts = np.empty(0, np.uint64), np.empty(0, np.int64)
    # Batches grow with the table, so that copying it takes a constant time per token.
    while batch := _taken(blocks, max(_BATCH_PAIRS, len(pairs) // 4)):
        seen, times = np.unique(np.concatenate(batch), return_counts=True)
        places, found = _places(pairs, seen)
        counts[places[found]] += times[found]
        pairs = np.insert(pairs, places[~found], seen[~found])
        counts = np.insert(counts, places[~found], times[~found])
    return pairs, counts


def _taken(blocks: Iterator[_Pairs], size: int) -> list[_Pairs]:
    batch = []
    while size > 0 and (block := next(blocks, None)) is not None:
        batch.append(block)
        size -= len(block)
    return batch


def _spelled(
    blocks: Iterable[_Ids], words: Sequence[str], phrases: _Pairs
) -> Iterator[tuple[str, int]]:
    """Each block's text, and how many joins it has."""
    line_end = np.uint32(len(words))
    spellings = np.array([*words, "\n"], object)
    separators = np.array(["", " ", "_"], object)
    may_start, may_end = np.zeros((2, len(spellings)), bool)
    firsts, seconds = _halves(phrases)
    may_start[firsts] = may_end[seconds] = True

    last, last_joined = line_end, False
    for block in blocks:
        ids = np.minimum(block, line_end)
        before = np.insert(ids[:-1], 0, last)
        possible = may_start[before] & may_end[ids]
        possible[0] &= not last_joined
        places = np.flatnonzero(possible)
        joins = _greedy(places[_places(phrases, _paired(before[places], ids[places]))[1]])

        separator = ((before != line_end) & (ids != line_end)).astype(np.intp)
        separator[joins] = 2
        pieces = np.column_stack([separators[separator], spellings[ids]])
        yield "".join(pieces.ravel().tolist()), len(joins)
        last, last_joined = ids[-1], separator[-1] == 2


def _greedy(places: NDArray[np.intp]) -> NDArray[np.intp]:
    """A word joins only one pair, so of consecutive places take the first, the third and so on."""
    starts_run = np.diff(places, prepend=-2) > 1
    run_starts = np.maximum.accumulate(np.where(starts_run, places, 0))
    taken: NDArray[np.intp] = places[(places - run_starts) % 2 == 0]
    return taken
