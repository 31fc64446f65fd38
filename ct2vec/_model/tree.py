"""The binary tree over the words, which hierarchical softmax descends."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ct2vec._core import train as core

Counts = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Tree:
    """Node 0 is the root, and a node comes after its parent. A child is a node, or ``~word``.

    The path of a word is ``path_steps[path_starts[word]:path_starts[word + 1]]``, from the root,
    and each step is ``2 * node + branch``.
    """

    children: NDArray[np.int32]
    path_starts: NDArray[np.int64]
    path_steps: NDArray[np.uint32]

    @classmethod
    def from_children(cls, children: NDArray[np.int32]) -> Self:
        """Work out the paths. Anything but a tree that the core can walk is a ValueError."""
        nodes = len(children)
        cells = children.ravel()
        steps = np.arange(2 * nodes, dtype=np.uint32)
        inner = cells >= 0
        each_once = np.concatenate([np.arange(-nodes - 1, 0), np.arange(1, nodes)])
        if not np.array_equal(np.sort(cells), each_once) or (cells <= steps // 2)[inner].any():
            raise ValueError("its tree does not hold each word and node once, below its parent")
        step_into_node = np.zeros(nodes, np.uint32)
        step_into_node[cells[inner]] = steps[inner]
        step_into_word = np.zeros(nodes + 1, np.uint32)
        step_into_word[~cells[~inner]] = steps[~inner]

        # All words climb together, a level at a time: once to measure, once to write.
        depths = np.zeros(nodes + 1, np.int64)
        path_steps = np.empty(0, np.uint32)
        path_starts = np.zeros(nodes + 2, np.int64)
        for writing in (False, True):
            words, at = np.arange(nodes + 1), step_into_word
            for height in range(1, core.MAX_DEPTH + 1):
                if writing:
                    path_steps[path_starts[words + 1] - height] = at
                else:
                    depths[words] = height
                below_root = at >= 2
                words, at = words[below_root], step_into_node[at[below_root] // 2]
                if not len(words):
                    break
            else:
                raise ValueError(f"its tree is more than {core.MAX_DEPTH} levels deep")
            if not writing:
                np.cumsum(depths, out=path_starts[1:])
                path_steps = np.zeros(path_starts[-1] + core.PATH_PADDING, np.uint32)
        return cls(np.ascontiguousarray(children, np.int32), path_starts, path_steps)

    @classmethod
    def huffman(cls, counts: Counts) -> Self:
        """The tree with the shortest mean path. The busiest nodes come first."""
        order = np.argsort(-counts, kind="stable")
        # Words with a count of zero would otherwise hang in one long chain.
        children = core.build_huffman(np.maximum(counts[order], 1))
        leaves = children < 0
        children[leaves] = ~order[~children[leaves]]
        return cls.from_children(children)

    def node_weights(self, word_weights: NDArray[np.float64]) -> NDArray[np.float64]:
        """For each node, the total weight of the words below it."""
        totals = np.zeros(len(self.children))
        block = 1 << 16  # of words, since the paths are many times longer than the vocabulary
        for first in range(0, len(word_weights), block):
            starts = self.path_starts[first : first + block + 1]
            weights = np.repeat(word_weights[first : first + block], np.diff(starts))
            np.add.at(totals, self.path_steps[starts[0] : starts[-1]] // 2, weights)
        return totals
