"""Presents a graph as a text that has been counted, so that a run chooses its nodes like words."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ct2vec._core.text import LINE_END
from ct2vec._corpus import Reading, Scan
from ct2vec._corpus.file_names import names_of
from ct2vec._corpus.rereading import ListedWords
from ct2vec._corpus.scratch import Scratch
from ct2vec._corpus.tokenizers import SPACES, Tokenizer
from ct2vec._files import StrPath
from ct2vec._graphs import sources
from ct2vec._graphs.stream import Share, WalkStream
from ct2vec._graphs.walks import Walks

# The visits are counted on whole rounds of a walk from each node, until there are so many steps.
_COUNTED_STEPS = 2_000_000
_IDS_AT_ONCE = 1 << 18


@dataclass(frozen=True)
class GraphReading(Reading):
    """``corpus`` is the ``Walks``, or its files, which are read only once the run is checked."""

    keywords: Mapping[str, Any] = field(default_factory=dict)
    """Those that the files are to be given to ``Walks`` with."""

    @cached_property
    def walks(self) -> Walks:
        given = self.corpus
        return given if isinstance(given, Walks) else Walks(given, **self.keywords)

    @property
    def has_own_count(self) -> bool:
        """Whether the user has said how many walks there are to be."""
        given = self.corpus
        return given._has_own_count if isinstance(given, Walks) else "num_walks" in self.keywords

    @property
    def paths(self) -> list[StrPath]:
        return self.corpus._paths if isinstance(self.corpus, Walks) else super().paths

    @property
    def name(self) -> str:
        return names_of(self.paths) or sources.NAME

    def scan(
        self,
        threads: int,
        on_progress: Callable[[int], object] | None = None,
        share: tuple[int, int] = (0, 1),
        inherited: Tokenizer = SPACES,
    ) -> Scan:
        own = Share(self.walks, share)
        return _GraphScan(own, _visits(own, threads, on_progress or (lambda _: None)), inherited)


class _GraphScan(Scan):
    def __init__(self, share: Share, visits: NDArray[np.int64], tokenizer: Tokenizer) -> None:
        super().__init__(ListedWords(share.walks._graph.nodes, visits), Scratch(None), tokenizer)
        self._share, self.longest_sentence = share, share.walks._length
        self.line_count = self.source_sentences = share.count

    def encode(self, words: Sequence[Any], shuffle_over: int | None = None) -> WalkStream:
        new_ids = self._new_ids(words)
        return WalkStream(self._share, new_ids[1:], self._counts_of(new_ids, len(words)))


def _visits(share: Share, threads: int, on_progress: Callable[[int], object]) -> NDArray[np.int64]:
    """How often an epoch visits each node, from some walks that are the same in every run."""
    walks, size = share.walks, len(share.walks._graph.nodes)
    rounds = min(-(-_COUNTED_STEPS // (size * walks._length)), walks._count)
    drawn = share.drawn(np.arange(size, dtype=np.uint32), 0, 0)
    end = rounds * len(share.firsts) * drawn.stride
    step = (_IDS_AT_ONCE // drawn.stride + 1) * drawn.stride
    parts = [slice(start, min(start + step, end)) for start in range(0, end, step)]
    visits = np.zeros(size, np.int64)
    with ThreadPoolExecutor(threads, "ct2vec") as pool:
        for at in range(0, len(parts), 4 * threads):  # so that few wait to be counted
            for ids in pool.map(drawn.__getitem__, parts[at : at + 4 * threads]):
                np.add.at(visits, ids[ids != LINE_END], 1)
            on_progress(int(visits.sum()))
    return visits * walks._count // rounds
