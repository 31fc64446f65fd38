"""Shows users' words and file names as plain text, whatever they contain."""

import reprlib
import unicodedata
from collections.abc import Collection, Iterable, Sequence

from ct2vec._lexicons import Coverage

# Controls, undecodable bytes, unassigned code points and line separators. Joiners are left alone,
# since Persian words and emoji need them.
_UNPRINTABLE = {"Cc", "Cs", "Cn", "Zl", "Zp"}
_NEVER_WRAPPED = 100_000


def printable(text: str) -> str:
    """``text`` with anything that a terminal would act on written as an escape."""
    return "".join(
        ascii(character)[1:-1] if unicodedata.category(character) in _UNPRINTABLE else character
        for character in text
    )


def coverage_line(coverage: Coverage) -> str:
    """How much of a lexicon was of use."""
    counts = {"pairs": coverage.pairs, "antonyms": coverage.antonyms, "excluded": coverage.excluded}
    share = coverage.matched / coverage.words
    line = (
        f"{coverage.lexicon} ({coverage.layout}): coverage {share:.0%}, "
        f"{coverage.matched:,} of {coverage.words:,} words; "
        + ", ".join(f"{name} {count:,}" for name, count in counts.items() if count)
    )
    examples = ", ".join(map(reprlib.repr, coverage.missing[:3]))
    return line.rstrip("; ") + (f"; no vector for {examples}" if examples else "")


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
