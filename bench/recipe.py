"""Holds the default against gensim's best five-epoch run, and against its own control.

    python bench/recipe.py wiki-2m.txt --sets similarity/ [--grid sg,ns,1e-4,0.05 ...] [--control]

The grid runs once, and its best setting then runs with the other seeds, interleaved with ct2vec.
With --scout, ct2vec's own word2vec mode runs the grid, in about a tenth of gensim's time.
"""

import argparse
import itertools
import statistics

from running import SIMILARITY_SETS, Runs, add_common_arguments, print_table, quality, spread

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


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus")
    add_common_arguments(parser)
    parser.add_argument("--grid", nargs="*", choices=GRID, default=GRID, metavar="CHOICE")
    parser.add_argument("--control", action="store_true", help="also train with -update none")
    parser.add_argument("--scout", action="store_true", help="choose from the grid with ct2vec")
    args = parser.parse_args()
    if not args.sets:
        parser.error("the best run is chosen by its scores, so give --sets")
    runs = Runs(args)

    def run(program, flags, seed):
        flags = flags | {"size": 200, "threads": args.threads, "seed": seed}
        return runs.get(program, args.corpus, flags, analogies=True)

    rivals = {"ct2vec": ("ct2vec", {})}
    if args.control:
        rivals["ct2vec -update none"] = "ct2vec", {"update": "none"}
    if args.grid:
        chooser = "ct2vec" if args.scout else "gensim"
        best = max(args.grid, key=lambda choice: quality(run(chooser, gensim_flags(choice), 1)))
        rivals[f"gensim {best}"] = "gensim", gensim_flags(best)
    results = {name: [] for name in rivals}
    for seed, name in itertools.product(range(1, args.seeds + 1), rivals):
        results[name].append(run(*rivals[name], seed))

    sets = [*SIMILARITY_SETS, "questions-words"]
    rows = [
        [
            name,
            spread(map(quality, found), middle=statistics.mean),
            *(f"{statistics.mean(each['scores'][test] for each in found):.1f}" for test in sets),
            spread((each["seconds"] for each in found), 0),
            spread((each["processor_seconds"] for each in found), 0),
        ]
        for name, found in results.items()
    ]
    coverage = results["ct2vec"][0]["coverage"]
    rows.append(["Coverage", "", *(f"{coverage[test]:.0%}" for test in sets), "", ""])
    print_table(["Run", "Mean", *sets, "Seconds", "Processor seconds"], rows)


if __name__ == "__main__":
    main()
