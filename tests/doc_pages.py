"""The README and the pages under docs/, and the examples in them."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = {"README.md": (ROOT / "README.md").read_text(encoding="utf-8")} | {
    path.relative_to(ROOT / "docs").as_posix(): path.read_text(encoding="utf-8")
    for path in sorted((ROOT / "docs").rglob("*.md"))
}
GUIDES = [page for page in PAGES if page.startswith("guides/")]
_BLOCK = re.compile(r"^(<!-- not run.*-->\n+)?```(.*)\n((?s:.*?))^```$", re.MULTILINE)


def examples(page, *, with_skipped=False):
    """The language and the code of each block, but for those after ``<!-- not run -->``."""
    blocks = _BLOCK.findall(PAGES[page])
    return [
        (kind, code)
        for skipped, kind, code in blocks
        if kind in ("python", "sh") and (with_skipped or not skipped)
    ]


def commands(code):
    return [line.strip() for line in code.replace("\\\n", " ").splitlines()]


def quoted(text):
    """What stands in backticks, with a call's arguments left off."""
    return {span.partition("(")[0] for span in re.findall(r"`([^`]+)`", _BLOCK.sub("", text))}


def column(page, number):
    """All that is quoted in one column of the page's tables, counted from 1."""
    rows = [line.split("|") for line in PAGES[page].splitlines() if line.startswith("|")]
    return set().union(*(quoted(row[number]) for row in rows))
