"""Turns a lexicon into a token stream, which the trainer reads as it reads a text."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ct2vec._corpus import LINE_END
from ct2vec._interruptible import interruptible
from ct2vec._lexicons import pairs
from ct2vec._lexicons.pairs import Pairs, Rows

# A group costs the square of its size, so a longer list is dealt into several groups.
_LARGEST_GROUP = 15


@dataclass(frozen=True, eq=False)
class Groups:
    """Sentences of up to ``size`` words: a head, and some of those that ``links`` give it.

    No sentence holds both words of a pair in ``apart``.
    """

    links: Pairs
    apart: Pairs = field(default_factory=pairs.NONE.copy)
    size: int = _LARGEST_GROUP

    def renumbered(self, rows: Rows) -> "Groups":
        """The same groups over the vocabulary ``rows``."""
        links, apart = (pairs.renumbered(each, rows) for each in (self.links, self.apart))
        return Groups(links, apart, self.size)

    def deal(self, random: np.random.Generator) -> tuple[Rows, Rows]:
        """The words of all the sentences, and the number of the sentence that each is in."""
        heads, words = pairs.split(self.links)
        words = words[np.argsort(pairs.join(heads, random.permutation(len(heads))))]
        places = np.arange(len(heads)) - np.searchsorted(heads, heads)
        opens = places % (self.size - 1) == 0
        numbers, firsts = np.cumsum(opens) - 1, np.flatnonzero(opens)
        words = np.insert(words, firsts, heads[firsts])
        numbers = np.insert(numbers, firsts, numbers[firsts])
        kept = ~self._clashes(words, numbers)
        return words[kept], numbers[kept]

    def _clashes(self, words: Rows, numbers: Rows) -> NDArray[np.bool_]:
        """Marks each word that must not meet an earlier one of its sentence."""
        clashes = np.zeros(len(words), bool)
        suspects = np.flatnonzero(np.isin(words, pairs.rows_in(self.apart)))
        for distance in range(1, self.size):
            earlier, later = suspects[:-distance], suspects[distance:]
            meet = numbers[earlier] == numbers[later]
            earlier, later = earlier[meet], later[meet]
            clashes[later[pairs.among(pairs.join(words[earlier], words[later]), self.apart)]] = True
        return clashes


@interruptible
def shuffled_ids(all_groups: Sequence[Groups], random: np.random.Generator) -> NDArray[np.uint32]:
    """One epoch: every link once, in freshly dealt sentences, in a random order."""
    word_parts, number_parts, count = [], [], 0
    for groups in all_groups:
        words, numbers = groups.deal(random)
        word_parts.append(words.astype(np.uint32))
        number_parts.append(numbers + count)
        count += int(numbers.max(initial=-1)) + 1
    ids = np.concatenate([*word_parts, np.full(count, LINE_END, np.uint32)])
    ranks = random.permutation(count)[np.concatenate([*number_parts, np.arange(count)])]
    return ids[np.argsort(ranks, kind="stable")]
