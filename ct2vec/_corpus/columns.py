"""Takes the columns of pandas, Polars, Arrow and NumPy, without importing the first three."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

import numpy as np

from ct2vec._corpus.cells import Cells, Placed, with_lists_read
from ct2vec._corpus.token_lists import share_of
from ct2vec._corpus.tokenizers import Tokenizer
from ct2vec._errors import InputError, SettingsError, option
from ct2vec._files.records import ROWS_AT_ONCE, find_column


def chosen_column(corpus: Any, column: str | int | None) -> Any:
    """The column of a data frame or an Arrow table. Any other corpus passes as it is."""
    if (names := column_names(corpus)) is None:
        if column is not None:
            raise SettingsError(
                f"{option('column')} is for a file or a data frame, and the corpus is a "
                f"{type(corpus).__name__}; leave it out, and give the column itself"
            )
        return corpus
    heading = names[find_column("the corpus", column, names)]
    if _is_lazy(corpus):
        return corpus.select(heading).collect().to_series()
    chosen = corpus[heading]
    return np.fromiter(chosen, object) if isinstance(chosen, list | tuple) else chosen


def table_rows(table: Any, columns: Iterable[str | int]) -> Iterator[tuple[Any, ...]] | None:
    """The cells of some columns, row by row, or None if ``table`` has no named columns."""
    if column_names(table) is None:
        return None
    chosen = [chosen_column(table, column) for column in columns]
    if len(set(map(len, chosen))) > 1:
        raise InputError("the columns of the corpus differ in length; give each a cell in each row")
    return zip(*(_plain_values(column, slice(None)) for column in chosen), strict=True)


def is_column(corpus: object) -> bool:
    if isinstance(corpus, np.ndarray):
        return corpus.ndim == 1 and corpus.dtype.kind in "OUT"
    if getattr(corpus, "ndim", None) == 1 and hasattr(corpus, "tolist"):
        return True  # the array behind a column of pandas, as its values and unique() give
    return hasattr(corpus, "to_pylist") or hasattr(corpus, "to_list")


def column_cells(corpus: Iterable[Any], share: tuple[int, int], rule: Tokenizer) -> Cells:
    """A column, or any other iterable that may hold texts."""
    part = share_of(corpus, share)
    if is_column(corpus):
        rows = _placed("row {} of the corpus", _plain_values(corpus, part), part.start)
        return Cells("the corpus", with_lists_read(rows, rule), tells_of_empty=True)
    placed = _placed("sentence {} of the corpus", islice(corpus, part.start, part.stop), part.start)
    return Cells("the corpus", placed, tells_of_empty=False)


def values_of(column: Any, name: str) -> Iterator[Any]:
    """The cells of a column or the items of any iterable, as Python's own values."""
    if column_names(column) is not None or not isinstance(column, Iterable):
        raise InputError(
            f"{name} is a {type(column).__name__}; give a list of texts, or one column of a table"
        )
    if not is_column(column):
        return iter(column)
    rows = _placed(f"row {{}} of {name}", _plain_values(column, slice(None)), 0)
    return (cell for _, _, cell in with_lists_read(rows))


def _placed(place: str, cells: Iterable[Any], before: int) -> Iterator[Placed]:
    return ((place.format, number, cell) for number, cell in enumerate(cells, before + 1))


def _is_lazy(table: object) -> bool:
    return hasattr(table, "collect_schema") and hasattr(table, "collect")


def column_names(table: Any) -> list[Any] | None:
    if _is_lazy(table):
        return list(table.collect_schema().names())
    if isinstance(table, Mapping) and all(isinstance(key, str) for key in table):
        return list(table)
    names = table.dtype.names if isinstance(table, np.ndarray) else None
    names = names or getattr(table, "column_names", None)
    if names is None and len(getattr(table, "shape", ())) == 2:
        names = getattr(table, "columns", None)
    return None if names is None else list(names)


def _plain_values(column: Any, part: slice) -> Iterator[Any]:
    method = next(name for name in ("to_pylist", "to_list", "tolist") if hasattr(column, name))
    rows = getattr(column, "iloc", column)  # pandas would otherwise go by its labels
    start, stop, _ = part.indices(len(column))
    for first in range(start, stop, ROWS_AT_ONCE):
        yield from getattr(rows[first : min(first + ROWS_AT_ONCE, stop)], method)()
