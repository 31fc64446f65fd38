"""Takes the texts of a token stream, so many at a time that memory does not follow its length."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ct2vec._corpus import LINE_END

Ids = NDArray[np.uint32]

# A longer text counts as several, so that a stream without line ends has texts too.
_LONGEST_TEXT = 1000
_STRETCH = 1 << 15  # of the stream, which is read in one piece
_MOST_TOKENS, _MOST_TEXTS = 1 << 22, 1 << 14


@dataclass(frozen=True, eq=False)
class Texts:
    """A text is ``ids[starts[text] : starts[text + 1]]``."""

    ids: Ids
    starts: NDArray[np.int64]

    @classmethod
    def of(cls, stream: Ids, longest: int) -> Self:
        is_word = stream != LINE_END
        ends = np.unique(np.append(np.cumsum(is_word)[~is_word], [0, is_word.sum()]))
        cuts = [
            np.arange(ends[text], ends[text + 1], longest)
            for text in np.flatnonzero(np.diff(ends) > longest)
        ]
        return cls(stream[is_word], np.unique(np.concatenate([ends, *cuts])))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def some(self, texts: NDArray[np.intp], most: int, random: np.random.Generator) -> Self:
        """These texts, each with at most so many of its tokens, which are spread over it."""
        lengths = np.diff(self.starts)[texts]
        kept = np.minimum(lengths, most)
        starts, owners = np.cumsum([0, *kept]), np.repeat(np.arange(len(texts)), kept)
        within = np.arange(starts[-1]) - starts[owners] + random.random(starts[-1])
        offsets = (within * (lengths / kept)[owners]).astype(np.int64)
        return type(self)(self.ids[self.starts[texts][owners] + offsets], starts)

    @property
    def owners(self) -> NDArray[np.intp]:
        """Each token's text."""
        return np.repeat(np.arange(len(self)), np.diff(self.starts))

    def bags(self, words: int, weights: NDArray[np.float32] | None = None) -> Any:
        """A sparse matrix of texts by words. ``weights`` has a number for each token."""
        from scipy.sparse import csr_array

        weights = np.ones(len(self.ids), np.float32) if weights is None else weights
        return csr_array((weights, self.ids, self.starts), (len(self), words))


def shuffled_texts(
    stream: Ids, random: np.random.Generator, longest: int = _LONGEST_TEXT
) -> Iterator[Texts]:
    """All the texts once, in groups that each come from all over the stream."""
    pieces: list[Ids] = []
    tokens = texts = 0
    for number in random.permutation(-(-len(stream) // _STRETCH)).tolist():
        start, stop = (_border(stream, _STRETCH * each) for each in (number, number + 1))
        pieces += [stream[start:stop], np.array([LINE_END], np.uint32)]
        tokens, texts = tokens + stop - start, texts + int((pieces[-2] == LINE_END).sum())
        if tokens >= _MOST_TOKENS or texts >= _MOST_TEXTS:
            yield Texts.of(np.concatenate(pieces), longest)
            pieces, tokens, texts = [], 0, 0
    if tokens:
        yield Texts.of(np.concatenate(pieces), longest)


def sample_of(stream: Ids, tokens: int, longest: int, random: np.random.Generator) -> Texts:
    """Texts from all over the stream, with about so many tokens. A long one gives its pieces."""
    ids, lengths = [], []
    for group in shuffled_texts(stream, random, longest):
        order = random.permutation(len(group))
        kept = group.some(order[np.cumsum(np.diff(group.starts)[order]) <= tokens], longest, random)
        ids.append(kept.ids)
        lengths.append(np.diff(kept.starts))
        if (tokens := tokens - len(kept.ids)) < longest:
            break
    return Texts(np.concatenate(ids), np.cumsum([0, *np.concatenate(lengths)]))


def _border(stream: Ids, at: int) -> int:
    """The start of the next text, if that is near."""
    is_end = stream[at : at + _LONGEST_TEXT] == LINE_END
    return min(at + (int(is_end.argmax()) + 1 if at and is_end.any() else 0), len(stream))
