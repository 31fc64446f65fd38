"""Runs every race that has a headline, and remakes the table of docs/benchmarks.md and the chart.

    python bench/all_headlines.py DATA [--only NAME ...]

Each race prints its own tables as it goes. The headlines are kept in --folder, so a run of some
races leaves the others' rows as they were. A race whose rivals need other versions of NumPy can be
given their environment's Python.
"""

import argparse
import json
import lzma
import os
import re
import subprocess
import sys
from itertools import accumulate
from pathlib import Path

from running import spread

BENCH, DOCS = Path(__file__).parent, Path(__file__).parents[1] / "docs"
MARK = "<!-- headlines -->\n"
# The settings with which ct2vec soonest reaches the similarity of gensim's best run.
SOONEST = "-iter 2 -alpha 0.07 -sample 2e-5"


def races(args):
    data, folder = args.data, args.folder
    sets, baskets = ["--sets", data / "similarity"], data / "baskets"
    gensims_best = ["--grid", "sg,ns,1e-4,0.05", "--rivals", SOONEST]
    items = ["--baskets", baskets / "baskets.txt.xz", "--products", baskets / "products.tsv.xz"]
    turbo = ["--peer", f"turbo={args.turbo_python}"] * bool(args.turbo_python)
    return {
        "race": [folder / "wiki-10m.txt", *sets, "--chart", DOCS / "race.svg"],
        "recipe": [folder / "wiki-17m.txt", *sets, *gensims_best],
        "texts": [data, "--only", "training", "embedding"],
        "doc2vec": [data, "--modes", "0", "1"],
        "classify": [data, "--peer-seeds", "1", "--only", "recipe", "same_settings"],
        "predict": [data / "classify", "--peer", f"fastText={args.fasttext_python}", *turbo],
        "items": [*items, "--peer-seeds", "1"],
        "graphs": [data, "--peer-python", args.graphs_python, "--only", "race"],
    }


def write_corpora(data, folder):
    with lzma.open(data / "corpus/wiki-17m.txt.xz", "rb") as file:
        lines = file.readlines()
    (folder / "wiki-17m.txt").write_bytes(b"".join(lines))
    totals = enumerate(accumulate(len(line.split()) for line in lines), 1)
    count = next((count for count, total in totals if total >= 10_000_000), len(lines))
    (folder / "wiki-10m.txt").write_bytes(b"".join(lines[:count]))


def with_table(page, headlines):
    """Rows follow the order of their sections, and a later result replaces an earlier one."""
    rows = {row["job"]: row for row in map(json.loads, headlines.splitlines())}
    lines = ["| Job | Rival | Times as fast |", "|---|---|--:|"]
    for row in sorted(rows.values(), key=lambda row: page.index(f"# {row['section']}\n")):
        anchor = re.sub(r"[^\w-]", "", row["section"].lower().replace(" ", "-"))
        lines.append(f"| [{row['job']}](#{anchor}) | {row['rival']} | {spread(row['ratios'])} |")
    before, _, after = page.split(MARK)
    return MARK.join([before, "\n" + "\n".join(lines) + "\n\n", after])


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("data", type=Path, help="the data folder; docs/results.md has its layout")
    add("--only", nargs="*", metavar="NAME", help="of a script; with none, only write the table")
    add("--folder", type=Path, default=Path("build/bench"))
    add("--fasttext-python", default=sys.executable, metavar="PATH")
    add("--turbo-python", metavar="PATH", help="with fasttext-turbo, which is otherwise left out")
    add("--graphs-python", default=sys.executable, metavar="PATH")
    args = parser.parse_args()
    commands = races(args)
    if unknown := set(args.only or ()) - set(commands):
        parser.error(f"--only: there is no race {min(unknown)}; choose from {', '.join(commands)}")
    args.folder.mkdir(parents=True, exist_ok=True)
    (headlines := args.folder / "headlines.jsonl").touch()
    if not (args.folder / "wiki-10m.txt").exists():
        write_corpora(args.data, args.folder)
    for name in commands if args.only is None else args.only:
        print(f"\n## {name}\n", flush=True)
        command = [sys.executable, BENCH / f"{name}.py", *commands[name]]
        subprocess.run(command, env=os.environ | {"BENCH_HEADLINES": str(headlines)}, check=True)
    page = DOCS / "benchmarks.md"
    page.write_text(with_table(page.read_text("utf-8"), headlines.read_text("utf-8")), "utf-8")


if __name__ == "__main__":
    main()
