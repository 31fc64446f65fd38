"""Chooses a classifier's features from its training texts, and lists those of each text."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import numpy as np

from ct2vec._classifying.dictionary import Dictionary, Matrix
from ct2vec._core.classify import AS_TEXT, AS_WORD, CountedBags, Texts, count_uses, merge_repeats
from ct2vec._corpus.scratch import Scratch
from ct2vec._files import StrPath
from ct2vec._labels.texts import Numbers, TrainingTexts

if TYPE_CHECKING:
    from scipy.sparse import csr_array

LINE_END_ROW = 0

_MOST_BYTES, _MOST_ROWS = 1 << 28, 1 << 23
# Only buckets that a text uses get a row, so many are cheap, and few n-grams share one.
_BUCKETS_FOR_AN_NGRAM, _FEWEST_BUCKETS, _MOST_BUCKETS = 16, 1 << 18, 1 << 26
# A short text needs all that its spelling can tell. In a long one that would mostly take time.
_LONG_TEXT, _SHORT_NGRAMS, _LONG_NGRAMS = 300, (2, 5), (5, 5)
# A word has many character n-grams, which would outweigh it.
_PAIR_WEIGHT, _SPELLING_WEIGHT = 0.8, 0.4
_WORDS_AT_ONCE, _ROWS_AT_ONCE = 1 << 15, 1 << 20


@dataclass(frozen=True, eq=False)
class Features:
    """Words, pairs of words and character n-grams. Of too many, the rarest are left out."""

    dictionary: Dictionary
    kind_weights: Matrix
    """Of each row."""
    bags: CountedBags
    sizes: Numbers
    """The number of different rows in each text."""

    @classmethod
    def of(
        cls,
        texts: TrainingTexts,
        width: int,
        more_words: Sequence[bytes],
        scratch_dir: StrPath | None,
    ) -> Self:
        """For rows of this ``width``. Of ``more_words``, as many get one as there is room for."""
        most_rows = min(_MOST_BYTES // (4 * width), _MOST_ROWS)
        dictionary = _chosen(texts, more_words, most_rows)
        weights = np.full(dictionary.table.row_count, _PAIR_WEIGHT, np.float32)
        for first in range(0, len(texts.words), _WORDS_AT_ONCE):
            words = Texts(texts.words[first : first + _WORDS_AT_ONCE])
            weights[dictionary.table.features(words, AS_WORD)[1]] = _SPELLING_WEIGHT
        weights[: dictionary.word_count] = 1

        places, sizes = np.zeros(len(weights), np.uint32), [np.zeros(1, np.int64)]
        with closing(Scratch(scratch_dir)) as rows, closing(Scratch(scratch_dir)) as counts:
            for batch in texts.batches():
                merged = merge_repeats(*dictionary.table.features(batch, AS_TEXT)[:2], places)
                sizes.append(np.diff(merged[0]))
                rows.append(merged[1])
                counts.append(merged[2].view(np.uint32))
            stored = np.frombuffer(rows.mapped(), "u4"), np.frombuffer(counts.mapped(), "f4")
        bags = CountedBags(np.cumsum(np.concatenate(sizes)), *stored, len(weights))
        return cls(dictionary, weights, bags, np.concatenate(sizes[1:]))

    def __len__(self) -> int:
        return len(self.kind_weights)

    def blocks(self, chosen: Numbers) -> list[Numbers]:
        """``chosen`` in parts, each of whose texts' rows are few enough to hold."""
        ends = np.cumsum(self.sizes[chosen])
        cuts = np.searchsorted(ends, np.arange(_ROWS_AT_ONCE, ends[-1], _ROWS_AT_ONCE))
        return [part for part in np.split(chosen, cuts) if len(part)]

    def counts(self, chosen: Numbers) -> "csr_array":
        """How often each of these texts has each feature."""
        from scipy.sparse import csr_array

        unweighted = np.zeros(len(self), np.float32)
        starts, rows, counts = self.bags.scaled(np.ascontiguousarray(chosen), unweighted, 1)
        indices = rows.view(np.int32), starts.astype(np.int32)
        return csr_array((counts, *indices), (len(chosen), len(self)))


def _chosen(texts: TrainingTexts, more_words: Sequence[bytes], most_rows: int) -> Dictionary:
    shortest, longest = _LONG_NGRAMS if texts.characters.mean() > _LONG_TEXT else _SHORT_NGRAMS
    ngrams = int(texts.word_counts.sum()) + (longest - shortest + 1) * sum(map(len, texts.words))
    buckets = min(max(_BUCKETS_FOR_AN_NGRAM * ngrams, _FEWEST_BUCKETS), _MOST_BUCKETS) | 1
    hashing = Dictionary(b"", 0, buckets, shortest, longest, word_ngrams=2)
    uses = np.zeros(buckets, np.uint8)
    for batch in texts.batches():
        count_uses(hashing.table.features(batch, AS_TEXT)[1], uses)
    used = np.flatnonzero(uses.view(np.bool_))
    uses = uses[used]

    word_uses = np.minimum(texts.word_counts, 255)
    room = most_rows - min(len(more_words), most_rows // 2)
    levels = np.bincount(uses, minlength=257) + np.bincount(word_uses, minlength=257)
    least = min(int(np.argmax(np.cumsum(levels[::-1])[::-1] <= room)), 255)
    # With the commonest rows together, more of them stay in the processor's caches.
    kept = used[np.argsort(~uses, kind="stable")[: np.count_nonzero(uses >= least)]]
    words = texts.words[: np.count_nonzero(word_uses >= least)]
    words = list(dict.fromkeys([b"</s>", *words, *more_words[: most_rows // 2]]))
    return replace(
        hashing,
        spellings=b"\0".join([*words, b""]),
        word_count=len(words),
        kept_buckets=kept.astype(np.uint32),
    )
