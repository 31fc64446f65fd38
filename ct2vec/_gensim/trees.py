"""The tree of hierarchical softmax as gensim keeps it: a ``point`` and a ``code`` for each word."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ct2vec._errors import InputError
from ct2vec._model.tree import Tree


def tree_of_paths(points: Sequence[Any], codes: Sequence[Any]) -> tuple[Tree, NDArray[np.intp]]:
    """The tree, and gensim's number for each of its nodes."""
    nodes = np.concatenate(list(points)).astype(np.intp)
    branches = np.concatenate(list(codes)).astype(np.intp)
    # gensim numbers the nodes from the leaves up, unless it was given the tree by ``paths_of``.
    numbers = np.arange(len(points) - 1)[:: -1 if nodes[0] else 1]
    try:
        nodes = numbers[nodes]
        below = np.roll(nodes, -1)
        below[np.cumsum(list(map(len, points))) - 1] = ~np.arange(len(points))
        children = np.zeros((len(numbers), 2), np.int32)
        children[nodes, branches] = below
        return Tree.from_children(children), numbers
    except (IndexError, ValueError) as error:
        raise InputError(
            "the model's tree does not fit its words; call its create_binary_tree() first"
        ) from error


def paths_of(tree: Tree) -> dict[str, NDArray[Any]]:
    """The attributes ``point`` and ``code`` of all the words."""
    steps, words = tree.path_steps, len(tree.path_starts) - 1
    return {
        name: np.fromiter(
            (values[start:stop] for start, stop in pairwise(tree.path_starts.tolist())),
            object,
            words,
        )
        for name, values in (("point", steps // 2), ("code", (steps % 2).astype(np.uint8)))
    }
