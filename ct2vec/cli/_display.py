"""Shows users' words and file names as plain text, whatever they contain."""

from collections.abc import Collection, Iterable, Sequence

from ct2vec._lexicons.report import coverage_line
from ct2vec._printable import printable

__all__ = ["coverage_line", "print_table", "printable"]

_NEVER_WRAPPED = 100_000


def print_table(
    headings: Sequence[str], rows: Iterable[Sequence[str]], left: Collection[int] = (0,)
) -> None:
    """Print aligned columns. Those not in ``left`` are numbers, and align right."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False)
    for place, heading in enumerate(headings):
        table.add_column(Text(printable(heading)), justify="left" if place in left else "right")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    console = Console(width=_NEVER_WRAPPED)
    # Captured, because rich would end the process in its own way on a closed pipe.
    with console.capture() as capture:
        console.print(table)
    print("\n".join(line.rstrip(" ") for line in capture.get().rstrip("\n").split("\n")))
