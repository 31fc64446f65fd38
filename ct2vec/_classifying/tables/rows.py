"""A few rows of a file, with their texts and all else that they hold."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ct2vec._core.classify import Texts
from ct2vec._errors import InputError

Kind = Literal["text", "json", "delimited", "parquet"]


class Layout(NamedTuple):
    """What files must share to be written as one."""

    kind: Kind
    headings: tuple[str, ...] = ()
    """None are known beforehand in JSON lines."""
    separator: str = "\t"


@dataclass
class Rows:
    name: str
    layout: Layout
    texts: Texts
    values: Any
    """A JSON object or a list of cells for each row, or else Arrow's batch of them."""
    lines: list[str] = field(default_factory=list)
    """Each row just as the file has it, with its line end."""
    title: str = ""
    """The lines above the headings."""
    heading_line: str = ""
    share_read: float | None = None
    """Of the file, if that can be told."""

    def fields(self) -> list[dict[str, Any]]:
        kind, headings, _ = self.layout
        if len(set(headings)) < len(headings):
            raise InputError(f"{self.name} has two columns of one name; write it in its own format")
        if kind in ("json", "parquet"):
            return list(self.values if kind == "json" else self.values.to_pylist())
        return [dict(zip_longest(headings, cells, fillvalue="")) for cells in self.values]


class Labelled(NamedTuple):
    rows: Rows
    kept: NDArray[np.intp]
    """The numbers of the rows to write. The other two have an item for each of these."""
    labels: list[Any]
    """None where a row has no label."""
    probabilities: NDArray[np.float32]

    def results(self) -> Iterator[tuple[int, Any, float | None]]:
        """Each row's number, label and probability."""
        each = zip(self.kept.tolist(), self.labels, self.probabilities.tolist(), strict=True)
        return ((number, label, None if label is None else p) for number, label, p in each)

    def records(self, added: tuple[str, str]) -> list[dict[str, Any]]:
        """Each row's fields, with the label and the probability under the ``added`` headings."""
        fields = self.rows.fields()
        return [
            fields[number] | {added[0]: label, added[1]: p and float(f"{p:g}")}
            for number, label, p in self.results()
        ]
