"""Which columns of a table hold an edge's two nodes and its weight."""

import re
import reprlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ct2vec._errors import InputError, SettingsError, option
from ct2vec._files.records import find_column
from ct2vec._graphs.graph import number_in

Column = str | int

_SOURCE = re.compile(r"(source|src|from|start|origin)(node|vertex)?(id|name)?")
_TARGET = re.compile(r"(target|tgt|dst|dest|destination|to|end)(node|vertex)?(id|name)?")
_WEIGHT = re.compile(r"(edge)?weights?|w|wt|count|value|strength")
_OF_A_PAIR = re.compile(r"(.*?)([01a]|[12b])(id|name)?")
NAME_THE_NODES = f"name the nodes' columns with {option('source')} and {option('target')}"


@dataclass(frozen=True)
class EdgeColumns:
    """What the user has said about them."""

    source: Column | None = None
    target: Column | None = None
    weight: Column | None = None
    weighted: bool | None = None

    def __post_init__(self) -> None:
        for keyword, given in self.named.items():
            if isinstance(given, bool) or not isinstance(given, str | int | np.integer):
                raise SettingsError(f"{option(keyword)} is {reprlib.repr(given)}; name one column")
        if (self.source is None) != (self.target is None):
            raise SettingsError(f"give both {option('source')} and {option('target')}, or neither")
        if len(set(self.named.values())) < len(self.named):
            raise SettingsError("the source, the target and the weight each need their own column")
        if self.weight is not None and self.weighted is False:
            raise SettingsError(f"{option('weight')} has no effect if {option('weighted')} is 0")

    @property
    def named(self) -> dict[str, Column]:
        given = {"source": self.source, "target": self.target, "weight": self.weight}
        return {keyword: column for keyword, column in given.items() if column is not None}

    def places(
        self, name: str, headings: Sequence[Any], first: Sequence[Any], *, is_headed: bool
    ) -> tuple[int, int, int | None]:
        """Those of the source, the target and any weight. ``first`` is the first row of edges.

        ``headings`` are only numbers unless the table ``is_headed``.
        """
        found = {key: find_column(name, column, headings) for key, column in self.named.items()}
        weight = found.get("weight")
        free = [at for at in range(len(headings)) if at != weight]
        # pandas saves its index under no heading, and reads it back under this one.
        free = [at for at in free if not re.fullmatch("(unnamed0)?", _folded(headings[at]))] or free
        ends = [found["source"], found["target"]] if self.source is not None else _ends(headings)
        if not ends:
            is_decided = self.weighted is False or weight is not None
            is_labelled = is_headed and any(_WEIGHT.fullmatch(_folded(each)) for each in headings)
            if len(free) < 2 or (len(free) > 3 + is_labelled and not is_decided):
                raise InputError(
                    f"{name} has {len(headings)} column{'s' * (len(headings) != 1)}, and an edge "
                    f"is two nodes and perhaps a weight; {NAME_THE_NODES}, or if it is an "
                    "adjacency matrix, give ct2vec.Walks that as an array"
                )
            ends = sorted(free, key=lambda at: bool(_WEIGHT.fullmatch(_folded(headings[at]))))[:2]
            if _folded(headings[ends[1]]) == "weight":
                raise InputError(f"{name} has only one column beside its weights; {NAME_THE_NODES}")
        if weight is None and self.weighted is not False:
            others = [at for at in free if at not in ends]
            weight = self._weight(name, headings, first, others, is_headed)
        return ends[0], ends[1], weight

    def _weight(
        self,
        name: str,
        headings: Sequence[Any],
        first: Sequence[Any],
        others: list[int],
        is_headed: bool,
    ) -> int | None:
        """Other numbers may be times or ids, so they are neither taken nor dropped in silence."""
        labelled = [at for at in others if _WEIGHT.fullmatch(_folded(headings[at]))]
        labelled = [at for at in labelled if "weight" in _folded(headings[at])] or labelled
        if len(labelled) == 1:
            return labelled[0]
        if len(others) == 1 and (self.weighted or not is_headed):
            return others[0]
        numeric = [at for at in others if at < len(first) and number_in(first[at]) is not None]
        numeric = [at for at in numeric if _folded(headings[at]) != "id"]
        if numeric or self.weighted:
            fault = f"numbers in the column {headings[numeric[0]]!r}" if numeric else "no weights"
            raise InputError(
                f"{name} has {fault}; name the weights' column with {option('weight')}, "
                f"or set {option('weighted')} to 0 if all edges count alike"
            )
        return None


def are_usual_headings(cells: Sequence[str]) -> bool:
    """Such as ``source`` and ``target``, or ``node_1`` and ``node_2``."""
    pair = [_OF_A_PAIR.fullmatch(_folded(cell)) for cell in cells[:2]]
    stems = {len(match[1]) > 1 and match[1] for match in pair if match}
    return bool(_ends(cells)) or (len(pair) == 2 and all(pair) and len(stems) == 1 and all(stems))


def _ends(headings: Sequence[Any]) -> list[int]:
    ends = [
        [at for at, heading in enumerate(headings) if pattern.fullmatch(_folded(heading))]
        for pattern in (_SOURCE, _TARGET)
    ]
    return [each[0] for each in ends] if all(ends) else []


def _folded(heading: object) -> str:
    return re.sub(r"[\W_]", "", str(heading).casefold())
