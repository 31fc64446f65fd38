"""Holds the default against gensim's best five-epoch run, and against other flags of its own.

    python bench/recipe.py wiki-2m.txt --sets similarity/ [--grid sg,ns,1e-4,0.05 ...] [--control]
        [--rivals '-recipe tuned' ...] [--also similarity:mturk-771.txt ...]

The grid runs once, and its best setting then runs with the other seeds, interleaved with ct2vec.
With --scout, ct2vec's own word2vec mode runs the grid, in about a tenth of gensim's time.
"""

import argparse
import itertools
import statistics
from pathlib import Path

from headline import headline
from running import (
    Runs,
    add_common_arguments,
    add_gensim_seeds,
    print_table,
    quality,
    speedups,
    spread,
)

SECTION = "Quality of the default"
GRID = [
    ",".join(choice)
    for choice in itertools.product(
        ("sg", "cbow"), ("hs", "ns"), ("1e-3", "1e-4"), ("0.025", "0.05")
    )
]


def gensim_flags(choice):
    model, objective, sample, rate = choice.split(",")
    return {
        "cbow": int(model == "cbow"),
        "hs": int(objective == "hs"),
        "negative": 5 * (objective == "ns"),
        "sample": float(sample),
        "alpha": float(rate),
    }


def test_file(text):
    task, _, path = text.partition(":")
    return task, Path(path)


def flags_of(text):
    parts = text.split()
    return {name[1:]: value for name, value in zip(parts[::2], parts[1::2], strict=True)}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus")
    add_common_arguments(parser)
    add_gensim_seeds(parser)
    parser.add_argument("--size", type=int, default=200)
    parser.add_argument("--grid", nargs="*", choices=GRID, default=GRID, metavar="CHOICE")
    parser.add_argument("--scout", action="store_true", help="choose from the grid with ct2vec")
    about = "also take skip-gram's own vectors after the same epochs, with -fusion 0"
    parser.add_argument("--control", action="store_true", help=about)
    about = "further runs of ct2vec-train, each in quotes"
    parser.add_argument("--rivals", nargs="+", default=[], metavar="FLAGS", help=about)
    about = "further test sets, which count toward the mean only where there are no --sets"
    parser.add_argument(
        "--also", nargs="+", type=test_file, default=[], metavar="TASK:FILE", help=about
    )
    args = parser.parse_args()
    if not args.sets and not args.also:
        parser.error("the best run is chosen by its scores, so give --sets or --also")
    runs = Runs(args)

    def run(program, flags, seed):
        flags = flags | {"size": args.size, "threads": args.threads, "seed": seed}
        return runs.get(program, args.corpus, flags, analogies=True, more_tests=args.also)

    def mean(run):
        return quality(run) if args.sets else statistics.mean(run["scores"].values())

    rivals = {"ct2vec": ("ct2vec", {})}
    for flags in ["-fusion 0"] * args.control + args.rivals:
        rivals[f"ct2vec {flags}"] = "ct2vec", flags_of(flags)
    if args.grid:
        best, chooser = args.grid[0], "ct2vec" if args.scout else "gensim"
        if args.grid[1:]:
            best = max(args.grid, key=lambda choice: mean(run(chooser, gensim_flags(choice), 1)))
        rivals[f"gensim {best}"] = "gensim", gensim_flags(best)
    results = {name: [] for name in rivals}
    for seed, name in itertools.product(range(1, args.seeds + 1), rivals):
        if rivals[name][0] != "gensim" or seed <= args.gensim_seeds:
            results[name].append(run(*rivals[name], seed))

    coverage = results["ct2vec"][0]["coverage"]
    rows = [
        [
            name,
            spread(map(mean, found), middle=statistics.mean),
            *(f"{statistics.mean(run['scores'][test] for run in found):.1f}" for test in coverage),
            spread(each["seconds"] for each in found),
        ]
        for name, found in results.items()
    ]
    rows.append(["Coverage", "", *(f"{share:.0%}" for share in coverage.values()), ""])
    print_table(["Run", "Mean", *coverage, "Seconds"], rows)
    if args.grid:
        *ours, theirs = results.values()
        level = statistics.mean(map(mean, theirs))
        ratios = [
            speedups(each, theirs) for each in ours if statistics.mean(map(mean, each)) >= level
        ]
        for fastest in sorted(ratios, key=statistics.median)[-1:]:
            headline("Reach the similarity of its best run", "gensim", fastest, SECTION)


if __name__ == "__main__":
    main()
