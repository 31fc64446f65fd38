"""Takes the columns of pandas, Polars, Arrow and NumPy, without importing the first three."""

import difflib
import reprlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np

from ct2vec._corpus.cells import Cells
from ct2vec._corpus.token_lists import share_of
from ct2vec._errors import InputError, SettingsError, option

ROWS_AT_ONCE = 4096
_LISTED_COLUMNS = 30


def no_such_column(name: str, column: object, columns: Sequence[Any], more: str = "") -> InputError:
    """The error for a table without ``column``, or for one whose column was not chosen."""
    listed = ", ".join(map(reprlib.repr, columns[:_LISTED_COLUMNS])) or "none"
    listed += ", and more" * (len(columns) > _LISTED_COLUMNS)
    if column is None:
        choice = f"choose one with {option('column')}"
        return InputError(f"{name} is a table, with the columns {listed}; {choice}{more}")
    folded = {str(each).casefold(): each for each in columns}
    close = difflib.get_close_matches(str(column).casefold(), folded, 1)
    advice = f"did you mean {folded[close[0]]!r}?" if close else f"choose one of them{more}"
    return InputError(f"{name} has no column {column!r}, but has {listed}; {advice}")


def chosen_column(corpus: Any, column: str | int | None) -> Any:
    """The column of a data frame or an Arrow table. Any other corpus passes as it is."""
    if (names := _column_names(corpus)) is None:
        if column is not None:
            raise SettingsError(
                f"{option('column')} is for a file or a data frame, and the corpus is a "
                f"{type(corpus).__name__}; leave it out, and give the column itself"
            )
        return corpus
    if names.count(column) > 1:
        raise InputError(f"the corpus has several columns called {column!r}; rename the others")
    if column not in names:
        raise no_such_column("the corpus", column, names)
    return corpus[column]


def is_column(corpus: object) -> bool:
    if isinstance(corpus, np.ndarray):
        return corpus.ndim == 1 and corpus.dtype.kind in "OUT"
    if getattr(corpus, "ndim", None) == 1 and hasattr(corpus, "tolist"):
        return True  # the array behind a column of pandas, as its values and unique() give
    return hasattr(corpus, "to_pylist") or hasattr(corpus, "to_list")


def column_cells(corpus: Iterable[Any], share: tuple[int, int]) -> Cells:
    """A column, or any other iterable that may hold texts."""
    part, noun = share_of(corpus, share), "row" if is_column(corpus) else "sentence"
    if is_column(corpus):
        cells = _plain_values(corpus, part)
    else:
        cells = islice(corpus, part.start, part.stop)

    def place(number: int) -> str:
        return f"{noun} {number} of the corpus"

    placed = ((place, number, cell) for number, cell in enumerate(cells, part.start + 1))
    return Cells("the corpus", placed, tells_of_empty=is_column(corpus))


def values_of(column: Any, name: str) -> Iterator[Any]:
    """The cells of a column or the items of any iterable, as Python's own values."""
    if _column_names(column) is not None or not isinstance(column, Iterable):
        raise InputError(
            f"{name} is a {type(column).__name__}; give a list of texts, or one column of a table"
        )
    return _plain_values(column, slice(None)) if is_column(column) else iter(column)


def _column_names(table: Any) -> list[Any] | None:
    names = getattr(table, "column_names", None)
    if names is None and len(getattr(table, "shape", ())) == 2:
        names = getattr(table, "columns", None)
    return None if names is None else list(names)


def _plain_values(column: Any, part: slice) -> Iterator[Any]:
    method = next(name for name in ("to_pylist", "to_list", "tolist") if hasattr(column, name))
    rows = getattr(column, "iloc", column)  # pandas would otherwise go by its labels
    start, stop, _ = part.indices(len(column))
    for first in range(start, stop, ROWS_AT_ONCE):
        yield from getattr(rows[first : min(first + ROWS_AT_ONCE, stop)], method)()
