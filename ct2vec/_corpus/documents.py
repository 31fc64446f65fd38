"""Texts with tags, as one stream: each line has the ids of a document's tags, and then its words.

The scan that counts them knows sentences only, which a line end in a token may cut, and of which it
drops the empty ones. So a mark follows each document through it, as one more word.
"""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ct2vec._core.text import LINE_END
from ct2vec._corpus.scan import Ids, Scan
from ct2vec._corpus.scratch import Scratch
from ct2vec._corpus.stream import TokenStream
from ct2vec._corpus.vocabulary import Vocabulary
from ct2vec._errors import InputError
from ct2vec._row_blocks import row_blocks

# A longer document takes several lines, each with all its tags. Together these two keep a line
# short enough that no thread's chunk begins within it.
MAX_TAGS = 2000
_LINE_WORDS = 2000

_WORD_MARK, _INTEGER_MARK = "\x1e</document>", 2**63 - 1


class Tagging:
    """Notes the tags of documents as their words pass on to a scan."""

    def __init__(self) -> None:
        self.tags: list[Any] = []
        """Those of all the documents, end to end."""
        self.tag_counts, self.word_counts = array("q"), array("q")
        self.mark: str | int = _WORD_MARK

    def sentences(self, documents: Iterable[tuple[list[Any], Sequence[Any]]]) -> Iterator[Any]:
        """Each document is a list of words, which is changed, and its tags."""
        for words, tags in documents:
            if len(tags) > MAX_TAGS:
                raise InputError(
                    f"document {len(self.tag_counts) + 1:,} has {len(tags):,} tags; "
                    f"give it at most {MAX_TAGS:,}"
                )
            self.tags += tags
            self.tag_counts.append(len(tags))
            self.word_counts.append(len(words))
            if words:
                self.mark = _WORD_MARK if isinstance(words[0], str) else _INTEGER_MARK
                words.append(self.mark)
            yield words


class DocumentScan(Scan):
    """Takes over the ``scan`` of the sentences of ``tagging``, and hides their marks."""

    def __init__(self, scan: Scan, tagging: Tagging) -> None:
        super().__init__(scan._counted, scan._scratch, scan.tokenizer)
        self.tagging, self._marked = tagging, np.flatnonzero(tagging.word_counts)
        self.token_count -= len(self._marked)
        self.line_count = self.source_sentences = len(tagging.word_counts)
        self._mark = int(self._counted.find([tagging.mark])[0]) if len(self._marked) else 0
        if self._counted.counts[self._mark] != len(self._marked):
            self.close()
            raise InputError(f"the word {tagging.mark!r} ends a document in ct2vec; replace it")

    def first_seen(self) -> Vocabulary:
        numbers = np.arange(1, len(self._counted.counts), dtype=np.int64)
        return self._vocabulary_of(numbers[numbers != self._mark])

    def encode_with_tags(self, words: Sequence[Any], tag_rows: NDArray[np.int64]) -> TokenStream:
        """``tag_rows`` has a row for each of ``tagging.tags``, or -1 for one to leave out."""
        is_alike = isinstance(words[0], str) == isinstance(self.tagging.mark, str)
        plain = self.encode([*words, self.tagging.mark] if is_alike else words)
        kept_before = np.concatenate([[0], np.cumsum(tag_rows >= 0)])
        bounds = kept_before[np.concatenate([[0], np.cumsum(self.tagging.tag_counts)]).astype(int)]
        tag_ids = (tag_rows[tag_rows >= 0] + len(words)).astype(np.uint32)
        firsts, counts = bounds[self._marked], np.diff(bounds)[self._marked]
        scratch, done = Scratch(None), 0
        try:
            for part in row_blocks(plain.ids):
                ids = plain.ids[part]
                ids = ids[ids != LINE_END]
                marks = np.flatnonzero(ids == len(words))
                documents, starts, stops = _lines(marks, len(ids))
                documents += done
                scratch.append(
                    _joined(tag_ids, firsts[documents], counts[documents], ids, starts, stops)
                )
                done += len(marks)
                plain.release(part.start, part.stop)
            return TokenStream(scratch.mapped(), plain.counts[: len(words)])
        finally:
            scratch.close()


_Places = NDArray[np.int64]


def _lines(marks: _Places, length: int) -> tuple[_Places, _Places, _Places]:
    """For each line of a block: its document's number there, and the range of its words."""
    starts, stops = np.concatenate([[0], marks + 1]), np.concatenate([marks, [length]])
    pieces = -((starts - stops) // _LINE_WORDS)
    documents = np.repeat(np.arange(len(pieces)), pieces)
    starts = starts[documents] + _LINE_WORDS * _ranges(np.zeros_like(pieces), pieces)
    return documents, starts, np.minimum(starts + _LINE_WORDS, stops[documents])


def _joined(
    tags: Ids, firsts: _Places, counts: _Places, words: Ids, starts: _Places, stops: _Places
) -> Ids:
    ends = np.cumsum(counts + stops - starts + 1) - 1
    lines = np.full(ends[-1] + 1 if len(ends) else 0, LINE_END, np.uint32)
    lengths = stops - starts
    lines[_ranges(ends - lengths - counts, counts)] = tags[_ranges(firsts, counts)]
    lines[_ranges(ends - lengths, lengths)] = words[_ranges(starts, lengths)]
    return lines


def _ranges(starts: _Places, lengths: _Places) -> _Places:
    """The numbers of all these ranges, end to end."""
    return np.repeat(starts - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())
