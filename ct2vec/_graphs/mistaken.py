"""Notices a graph that was given in the place of its walks. It would train, and learn little."""

import re
import reprlib
from typing import Any

from ct2vec._corpus.columns import column_names
from ct2vec._corpus.ungrouped import first_rows
from ct2vec._errors import InputError
from ct2vec._graphs.graph import number_in
from ct2vec._graphs.sources import is_networkx, is_sparse

LONGEST_EDGE = 3  # two nodes and a weight
_MOSTLY = 0.9


def graph_for_walks(name: str, fault: str) -> InputError:
    return InputError(
        f"{name} {fault}, and the recipe walks needs a walk in each row; to have the walks drawn, "
        "give the graph as ct2vec.Walks(graph), or to ct2vec-train with -graph"
    )


def refuse_graph_object(corpus: Any, *, is_for_walks: bool) -> None:
    """Before anything tries to read ``corpus`` as a text."""
    if is_networkx(corpus) or (is_for_walks and is_sparse(corpus)):
        raise graph_for_walks("the corpus", "is a graph")
    if is_for_walks and len(column_names(corpus) or ()) in (2, LONGEST_EDGE):
        raise graph_for_walks("the corpus", "seems to be a table of edges")


def refuse_graph_rows(corpus: Any, name: str, encoding: str, separator: str | None) -> None:
    """For a corpus of walks: its first rows must be neither edges nor those of a matrix."""
    found = first_rows(corpus, encoding, separator)
    lines = [re.sub(r"\{.*\}$", "", " ".join(map(str, row))) for row in found]
    rows = [re.findall(r"[^\s,;|]+", line) for line in lines if not line.startswith(("#", "%"))]
    if len(rows) < 2:
        return
    if sum(2 <= len(row) <= LONGEST_EDGE for row in rows) >= _MOSTLY * len(rows):
        raise graph_for_walks(name, f"seems to list edges, such as {reprlib.repr(rows[1])}")
    if _is_matrix(rows[1:]):
        raise graph_for_walks(name, "seems to be an adjacency matrix")


def _is_matrix(rows: list[list[str]]) -> bool:
    """The first row and column may hold names. A walk may be padded with 0, but only at its end."""
    cells = [
        [number_in({"True": 1, "False": 0}.get(cell, cell)) for cell in row[1:]] for row in rows
    ]
    values = [value for row in cells for value in row]
    if len(set(map(len, cells))) > 1 or None in values or not values:
        return False
    is_mostly_zero = 2 * values.count(0) > len(values)
    goes_on = 4 * sum(0 in row and any(row[row.index(0) :]) for row in cells) > len(cells)
    has_fractions = any(value and value % 1 for value in values)
    return set(values) == {0, 1} or has_fractions or (is_mostly_zero and goes_on)
