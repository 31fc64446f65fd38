"""Tells a command's results, with users' words and file names as plain text."""

import sys
from collections.abc import Collection, Iterable, Sequence

from ct2vec._printable import printable
from ct2vec._vectors.formats import Layout, warn_if_subwords_are_lost
from ct2vec._vectors.keyed_vectors import KeyedVectors

_NEVER_WRAPPED = 100_000


def tell(*notes: str) -> None:
    """Say on standard error what was done."""
    print(*map(printable, notes), sep="\n", file=sys.stderr)


def save_vectors(vectors: KeyedVectors, path: str, layout: Layout) -> str:
    """Write a command's result, and return the note that tells of it."""
    warn_if_subwords_are_lost(vectors.has_subwords, layout)
    vectors._write(path, layout)
    return f"Wrote {len(vectors):,} words of {vectors.vector_size} dimensions ({layout})."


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
