"""Takes the edges of arrays, tables, matrices and networkx's graphs, without importing networkx."""

import reprlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, count, islice, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ct2vec._corpus.columns import chosen_column, column_names, table_rows
from ct2vec._corpus.token_lists import described
from ct2vec._errors import InputError, SettingsError, option
from ct2vec._graphs.columns import EdgeColumns
from ct2vec._graphs.graph import EdgeCollector, Edges, Row, checked_weights

NAME = "the graph"
_ROW = f"{NAME}, row"


def is_networkx(graph: object) -> bool:
    return all(hasattr(graph, name) for name in ("edges", "is_directed", "is_multigraph"))


def is_sparse(graph: object) -> bool:
    return hasattr(graph, "tocoo")


def edges_of(graph: Any, columns: EdgeColumns, *, is_directed: bool) -> Edges:
    if is_networkx(graph):
        return _of_networkx(graph, columns)
    if is_sparse(graph):
        return _of_matrix(graph, columns, is_directed)
    if isinstance(graph, dict) and all(isinstance(key, tuple) for key in graph):
        return _of_rows(((*ends, weight) for ends, weight in graph.items()), columns)
    if isinstance(graph, dict) and not columns.named and not _has_even_columns(graph):
        raise InputError(f"{NAME} is a dict of neighbours; pass networkx.Graph(dict), or its pairs")
    headings = column_names(graph)
    if headings is not None and (columns.named or not _is_square_frame(graph, headings)):
        return _of_table(graph, headings, columns)
    if hasattr(graph, "__array__") and (array := np.asarray(graph)).ndim == 2:
        edges = _of_array(array, columns, is_directed)
        return edges if headings is None else _renamed(edges, headings)
    if not isinstance(graph, Iterable) or isinstance(graph, bytes | dict):
        raise InputError(
            f"{NAME} is {described(graph)}; give a file, a table, an array or a list of edges, "
            "a SciPy matrix or a networkx graph"
        )
    return _of_rows(graph, columns)


def _is_square_frame(table: Any, headings: list[Any]) -> bool:
    """Whether it is an adjacency matrix of pandas, whose rows are named as its columns are."""
    return len(headings) > 3 and hasattr(table, "iloc") and list(table.index) == headings


def _renamed(edges: Edges, names: list[Any]) -> Edges:
    nodes = [names[node] for node in edges.nodes]
    sources, targets = (map(nodes.__getitem__, each) for each in (edges.sources, edges.targets))
    rows = zip(count(1), sources, targets, repeat(None), strict=False)
    return replace(_collected(f"{NAME}, edge", rows, False), weights=edges.weights)


def _has_even_columns(table: Mapping[Any, Any]) -> bool:
    sizes = {len(each) if hasattr(each, "__len__") else -1 for each in table.values()}
    if len(sizes) != 1 or -1 in sizes or not all(isinstance(key, str) for key in table):
        return False
    firsts = (cell for each in table.values() for cell in islice(each, 1))
    return not any(isinstance(cell, str) and cell in table for cell in firsts)


def _of_networkx(graph: Any, columns: EdgeColumns) -> Edges:
    if columns.source is not None:
        raise SettingsError(f"{option('source')} is for a table; leave it out")
    key = "weight" if columns.weight is None else columns.weight
    has_weights = columns.weighted
    if has_weights is None:
        has_weights = columns.weight is not None or any(
            weight is not None for _, _, weight in graph.edges(data=key)
        )
    rows = (((a, b), a, b, weight) for a, b, weight in graph.edges(data=key))
    return _collected(f"{NAME}, edge", rows, has_weights)


def _of_matrix(matrix: Any, columns: EdgeColumns, is_directed: bool) -> Edges:
    """Node i is row i. A row and column without an edge is no node."""
    from scipy.sparse import coo_array, csr_array, triu

    for keyword in columns.named:
        raise SettingsError(f"{option(keyword)} is for a table; leave it out")
    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise InputError(
            f"{NAME} is a matrix of shape {matrix.shape}, which is not square; if it links two "
            "kinds of node, pass scipy.sparse.bmat([[None, matrix], [matrix.T, None]])"
        )
    cells = coo_array(matrix)
    if not is_directed and not (csr_array(cells) != csr_array(cells.T)).nnz:
        cells = coo_array(triu(cells))  # each edge once, as each loop is
    if not (is_edge := cells.data != 0).all():
        cells = coo_array(
            (cells.data[is_edge], (cells.row[is_edge], cells.col[is_edge])), cells.shape
        )
    weights = None
    if columns.weighted is not False:
        weights = checked_weights(cells.data, f"{NAME}, cell", _Cells(cells.row, cells.col))
    return _of_integers(cells.row, cells.col, weights)


class _Cells(Sequence[tuple[int, int]]):
    def __init__(self, rows: NDArray[Any], columns: NDArray[Any]) -> None:
        self._rows, self._columns = rows, columns

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, at: Any) -> Any:
        return int(self._rows[at]), int(self._columns[at])


def _of_array(array: NDArray[Any], columns: EdgeColumns, is_directed: bool) -> Edges:
    height, width = array.shape
    if height == width and array.dtype.kind in "biuf" and not columns.named:
        if width > 3:
            matrix = array.astype(np.result_type(array, np.float32), copy=False)
            return _of_matrix(matrix, columns, is_directed)
        if not array.diagonal().any() or (array == array.T).all():
            raise InputError(
                f"{NAME} is a square array that may be edges or an adjacency matrix; "
                "pass array.tolist() for the first, or scipy.sparse.csr_array(array)"
            )
    if height == 2 and width > 3 and not columns.named:  # as PyTorch Geometric keeps edges
        array = array.T
    return _of_table(dict(enumerate(array.T)), list(range(array.shape[1])), columns)


def _of_table(table: Any, headings: list[Any], columns: EdgeColumns) -> Edges:
    is_headed = headings != list(range(len(headings)))
    cells = [
        table[each] if isinstance(table, dict) else chosen_column(table, each) for each in headings
    ]
    first = [next(iter(_values(column[:1])), None) for column in cells]
    places = columns.places(NAME, headings, first, is_headed=is_headed)
    chosen = [cells[at] for at in places if at is not None]
    if len(set(map(len, chosen))) > 1:
        raise InputError(f"the columns of {NAME} differ in length; give each a cell in each row")
    sources, targets = map(_integers, chosen[:2])
    numbers = range(1, len(chosen[0]) + 1)
    if sources is not None and targets is not None and sources.dtype.kind == targets.dtype.kind:
        weights = checked_weights(np.asarray(chosen[2]), _ROW, numbers) if chosen[2:] else None
        return _of_integers(sources, targets, weights)
    rows = zip(numbers, *map(_values, (*chosen[:2], chosen[-1])), strict=True)
    return _collected(_ROW, rows, len(chosen) > 2)


def _values(column: Any) -> Iterator[Any]:
    return (row[0] for row in table_rows({"cells": column}, ["cells"]) or ())


def _integers(column: Any) -> NDArray[Any] | None:
    """The column, if NumPy can number its nodes."""
    if isinstance(column, list | tuple) or isinstance(next(_values(column[:1]), ""), str):
        return None
    values = np.asarray(column)
    if values.dtype.kind == "f" and (abs(values) <= 2**53).all() and not (values % 1).any():
        return values.astype(np.int64)
    return values if values.dtype.kind in "iu" else None


def _of_integers(
    sources: NDArray[Any], targets: NDArray[Any], weights: NDArray[np.float64] | None
) -> Edges:
    nodes = np.union1d(np.unique(sources), np.unique(targets))
    ends = [np.searchsorted(nodes, each).astype(np.int32) for each in (sources, targets)]
    return Edges(nodes.tolist(), ends[0], ends[1], weights)


def _of_rows(edges: Iterable[Any], columns: EdgeColumns) -> Edges:
    edges = iter(edges)
    first = list(islice(edges, 1))
    if not first:
        return _collected(_ROW, (), False)
    is_headed = isinstance(first[0], Mapping)
    headings = list(first[0]) if is_headed else list(range(len(_cells(first[0], 1, None))))
    source, target, weight = columns.places(
        NAME, headings, _cells(first[0], 1, headings), is_headed=is_headed
    )

    def rows() -> Iterator[Row]:
        for number, edge in enumerate(chain(first, edges), 1):
            cells = _cells(edge, number, headings)
            yield number, cells[source], cells[target], None if weight is None else cells[weight]

    return _collected(_ROW, rows(), weight is not None)


def _cells(edge: Any, number: int, headings: list[Any] | None) -> Sequence[Any]:
    """As many as there are ``headings``."""
    if isinstance(edge, Mapping) and headings:
        return [edge.get(heading) for heading in headings]
    if isinstance(edge, Iterable) and not isinstance(edge, str | bytes):
        cells = tuple(edge)
        if headings is None or len(cells) <= len(headings):
            return cells + (None,) * (len(headings or ()) - len(cells))
    raise InputError(
        f"{_ROW} {number} is {reprlib.repr(edge)}; give each edge as two nodes, or each as two "
        "nodes and a weight"
    )


def _collected(origin: str, rows: Iterable[Row], has_weights: bool) -> Edges:
    collector = EdgeCollector()
    collector.add(origin, rows, has_weights=has_weights)
    return collector.edges(reads_digits=False)
