"""``ct2vec.Walks``: a graph, and how it is to be walked."""

import hashlib
import numbers
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ct2vec._checks import checked_count
from ct2vec._core import walks as core
from ct2vec._corpus import LINE_END, corpus_paths
from ct2vec._corpus.file_names import check_readable, expanded, names_of
from ct2vec._errors import SettingsError, option
from ct2vec._files import StrPath
from ct2vec._files.reading import text_codec
from ct2vec._files.records import checked_separator
from ct2vec._graphs import sources
from ct2vec._graphs.columns import EdgeColumns
from ct2vec._graphs.edge_files import read_edges
from ct2vec._graphs.graph import Graph

# The length is node2vec's. Its ten walks are too few, so there are as many steps as DeepWalk takes.
NUM_WALKS, WALK_LENGTH = 40, 80
_LONGEST_WALK = 100_000
_LARGEST_FACTOR = 1e9
_IDS_AT_ONCE = 1 << 16


class Walks:
    """Random walks through a graph, as DeepWalk and node2vec take them, for ``train``.

    The graph is read at once. Training draws new walks for each epoch, on all of its threads, and
    stores none. Iterating gives one epoch's worth as lists of nodes, the same each time.

    Repeated edges add up their weights, and a walk ends early at a node with no way on.

    Args:
        graph: Files of edges; a data frame, an array or a list with an edge in each row; an
            adjacency matrix, of SciPy or NumPy; or a networkx graph.
        p: A step back to the last node is 1/p times as likely as one to a neighbour of that node.
        q: A step further from the last node is 1/q times as likely.
        num_walks: The walks from each node in an epoch, by default 40. If it is given, one epoch
            is the default.
        walk_length: The nodes in a walk.
        directed: Whether an edge leads only from its source to its target. By default, only in a
            directed graph of networkx.
        weighted: Whether the edges have weights. By default they do if there is a column or an
            attribute called ``weight``, or a third column without a heading.
        source: The column of each edge's first node: its heading, or else its number, from 1 in a
            file and from 0 in an array.
        target: That of its second node.
        weight: The column or the attribute of its weight.
        separator: What separates the cells of the files, where that is not found by itself.
        encoding: That of the files.

    Raises:
        InputError: The graph cannot be read, or a weight is negative or missing.
        SettingsError: A keyword is out of range or at odds with another.

    Example:
        >>> edges = [("ann", "bo"), ("bo", "cy"), ("cy", "ann"), ("cy", "di")]
        >>> nodes = ct2vec.train(ct2vec.Walks(edges, q=0.5), vector_size=8).wv
    """

    def __init__(
        self,
        graph: Any,
        *,
        p: float = 1,
        q: float = 1,
        num_walks: int | None = None,
        walk_length: int = WALK_LENGTH,
        directed: bool | None = None,
        weighted: bool | None = None,
        source: str | int | None = None,
        target: str | int | None = None,
        weight: str | int | None = None,
        separator: str | None = None,
        encoding: str = "utf-8",
    ) -> None:
        self._factors = _checked_factor("p", p), _checked_factor("q", q)
        self._has_own_count = num_walks is not None
        self._count = checked_count(
            "num_walks", NUM_WALKS if num_walks is None else num_walks, 1, 10**6
        )
        self._length = checked_count("walk_length", walk_length, 2, _LONGEST_WALK)
        if directed is None:
            directed = sources.is_networkx(graph) and graph.is_directed()
        self._is_directed = bool(_checked_flag("directed", directed))
        if sources.is_networkx(graph) and directed and not graph.is_directed():
            raise SettingsError(
                f"the networkx graph has no directions; leave out {option('directed')}"
            )
        columns = EdgeColumns(source, target, weight, _checked_flag("weighted", weighted))
        self._paths: list[StrPath] = [*expanded(corpus_paths(graph))]
        self._name = names_of(self._paths) or sources.NAME
        if self._paths:
            text_codec(encoding)
            for path in self._paths:
                check_readable(path, is_alone=True, is_divided=False)
            edges = read_edges(self._paths, columns, encoding, checked_separator(separator))
        elif separator is not None:
            raise SettingsError(f"{option('separator')} is only for files; leave it out")
        else:
            edges = sources.edges_of(graph, columns, is_directed=self._is_directed)
        self._graph = Graph.of(edges, self._name, is_directed=self._is_directed)

    @property
    def nodes(self) -> list[Any]:
        """Those that have an edge, in ascending order. They are all integers or all strings."""
        return list(self._graph.nodes)

    def __len__(self) -> int:
        return self._count * len(self._graph.nodes)

    def __iter__(self) -> Iterator[list[Any]]:
        nodes, height = self._graph.nodes, _IDS_AT_ONCE // self._length + 1
        rows = np.arange(len(nodes), dtype=np.uint32)
        walker = core.Walker(self._tables(), self._firsts(), rows, self._length, 0)
        for first in range(0, len(self), height):
            for walk in walker.draw(first, min(height, len(self) - first)).tolist():
                yield [nodes[node] for node in walk[: walk.index(LINE_END)]]

    def __repr__(self) -> str:
        p, q = self._factors
        return (
            f"<Walks: {self._count:,} of {self._length:,} nodes from each of "
            f"{len(self._graph.nodes):,}, p={p:g}, q={q:g}>"
        )

    def _tables(self) -> core.Graph:
        graph = self._graph
        return core.Graph(
            graph.starts, graph.targets, graph.weights, not self._is_directed, *self._factors
        )

    def _firsts(self) -> NDArray[np.uint32]:
        """Every node, shuffled, since nodes with like names are often neighbours."""
        return np.random.default_rng(0).permutation(len(self._graph.nodes)).astype(np.uint32)

    def _digest(self) -> str:
        graph = self._graph
        digest = hashlib.sha256(ascii((self._factors, self._count, self._length)).encode())
        digest.update(ascii(graph.nodes).encode())
        for array in graph.starts, graph.targets, graph.weights:
            digest.update(b"" if array is None else array.data)
        return digest.hexdigest()


def _checked_factor(keyword: str, value: object) -> float:
    if (
        not isinstance(value, numbers.Real)
        or not 1 / _LARGEST_FACTOR <= float(value) <= _LARGEST_FACTOR
    ):
        raise SettingsError(
            f"{option(keyword)} is {value!r}; give a number from {1 / _LARGEST_FACTOR:g} to "
            f"{_LARGEST_FACTOR:g}, such as 0.5"
        )
    return float(value)


def _checked_flag(keyword: str, value: object) -> bool | None:
    if not isinstance(value, numbers.Integral | np.bool_ | None):
        raise SettingsError(f"{option(keyword)} must be 0 or 1, not {value!r}")
    return None if value is None else bool(value)
