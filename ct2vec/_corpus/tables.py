"""The cells that tables give a corpus: those of one column, or each row as a list."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

from ct2vec._corpus.cells import Placed
from ct2vec._corpus.text_files import shared_files, unchanging
from ct2vec._files import StrPath, display_name
from ct2vec._files.records import read_records
from ct2vec._files.table import Table, open_lines


def table_cells(
    paths: Sequence[StrPath],
    column: str | None,
    encoding: str,
    separator: str | None,
    share: tuple[int, int],
) -> Iterator[Placed]:
    """The cells of share ``(r, n)``. A file that a border falls in is first read to count them."""
    for path, first, last in shared_files(paths, share):
        cells = partial(_cells, path, column, encoding, separator)
        with unchanging(path):
            start, stop = 0, None
            if last - first < 1:
                count = sum(1 for _ in cells())
                start, stop = int(count * first), int(count * last)
            yield from islice(cells(), start, stop)


def _cells(
    path: StrPath, column: str | None, encoding: str, separator: str | None
) -> Iterator[Placed]:
    place = None
    if column is None:
        with open_lines(path, encoding) as lines:
            table = Table(display_name(path), lines, encoding, separator)
            place = partial("{}, line {}".format, table.name)
            yield from ((place, row.line, list(filter(None, row.cells))) for row in table)
        return
    for record in read_records(path, [column], encoding, separator):
        place = place or partial("{} {}: the cell".format, record.origin)
        yield place, record.number, record.cells[0]
