"""Writes a table's figures and verdicts as Markdown, and puts them in the page."""

import statistics

import ct2vec

from .claims import judge
from .sizes import PAPER

_NOT_RUN = "not run"


def fill_page(page, blocks):
    """``page`` with each block between its two ``<!-- name -->`` lines."""
    for name, block in blocks.items():
        mark = f"<!-- {name} -->"
        if page.count(mark) != 2:
            raise ct2vec.OutputError(f"the page needs the line {mark} twice; name a new file")
        before, _, after = page.split(mark)
        page = f"{before}{mark}\n{block}\n{mark}{after}"
    return page


def block(results, picture=None):
    parts = [_what_ran(results), picture or _figures(results), _verdicts(results)]
    return "\n\n".join(part for part in parts if part)


def _what_ran(results):
    table, size = results.table, results.size
    counts = sorted({len(by_seed) for by_seed in results.found.values()})
    text = f"Run: {table.describe(size)}. Seeds: {_span(counts[0], counts[-1])}."
    asked = table.describe(PAPER), table.seeds(PAPER)
    if (table.describe(size), counts[0]) != asked:
        text += f"\n\nNot run (`SIZE={PAPER.name}`): {asked[0]}. Seeds: {asked[1]}."
    return text


def _figures(results):
    cells = [*results.found, *results.table.published]
    rows, columns = (list(dict.fromkeys(side)) for side in zip(*cells, strict=True))
    lines = [[row, *(_cell(results, (row, column)) for column in columns)] for row in rows]
    lines.append(["Coverage", *(_coverage(results, column) for column in columns)])
    return _grid(["", *columns], lines)


def _cell(results, cell):
    values, published = list(results.values(cell).values()), results.table.published.get(cell)
    if not values:
        text = _NOT_RUN if cell in results.found or published else ""
    elif len(values) == 1:
        text = f"{values[0]:.1f}"
    else:
        text = f"{statistics.mean(values):.1f} ± {statistics.stdev(values):.1f}"
    return f"{text} ({published:g})" if published else text


def _coverage(results, column):
    shares = [
        100 * result["coverage"]
        for cell, by_seed in results.found.items()
        for result in by_seed.values()
        if cell[1] == column and "coverage" in result
    ]
    return _span(f"{min(shares):.1f}", f"{max(shares):.1f}") + "%" if shares else ""


def _verdicts(results):
    def signed(number):
        return "" if number is None else f"{number:+z.{results.table.decimals}f}"

    lines = []
    for claim in results.table.claims:
        finding = judge(claim, results)
        interval = " to ".join(map(signed, finding.interval or ()))
        verdict = finding.verdict + (" (one seed)" if finding.seeds == 1 else "")
        lines.append(
            [claim.text, signed(finding.published), signed(finding.difference), interval, verdict]
        )
    return lines and _grid(["Claim", "Paper", "Ours", "95% interval", "Verdict"], lines)


def _span(low, high):
    return f"{low}" if low == high else f"{low} to {high}"


def _grid(heading, lines):
    text = [f"| {' | '.join(line)} |" for line in (heading, *lines)]
    return "\n".join([text[0], "|" + "---|" * len(heading), *text[1:]])
