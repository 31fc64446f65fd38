"""Holds training on several MPI ranks against one machine, at the same epochs.

    python bench/cluster.py wiki-17m.txt --sets similarity/ [--ranks 2 8] [--only NAME ...]

All the ranks run here, on a thread each, so only ``speed``, with its two, says anything of time.
"""

import argparse
import statistics

from running import (
    MODES,
    add_common_arguments,
    peak_memory,
    print_table,
    quality,
    run_parts,
    spread,
)

_SKIPGRAM = "Skip-gram, negative sampling"
# Each with its number of matrices, and the flags for a short run that uses them all.
METHODS = {
    "default": ({}, 4, {"iter": 1}),
    "tuned": ({"recipe": "tuned"}, 6, {"iter": 0, "ct-iter": 1}),
    "skipgram": (MODES[_SKIPGRAM], 2, {"iter": 1}),
}


def flags_for(args, method, ranks, seed=1):
    """One machine gets all its threads. With two ranks on two cores, that is the same work."""
    where = {"ranks": ranks, "threads": 1} if ranks > 1 else {"threads": args.threads}
    return METHODS[method][0] | {"size": args.size, "seed": seed} | where


def scores(runs, args):
    rows = []
    for method in args.methods:
        for ranks in (1, *args.ranks):
            found = [
                runs.get("ct2vec", args.corpus, flags_for(args, method, ranks, seed))
                for seed in range(1, args.seeds + 1)
            ]
            sent = statistics.mean(epoch.get("bytes_sent", 0) for epoch in found[0]["epochs"])
            mean = spread(map(quality, found), middle=statistics.mean)
            rows.append([method, ranks, mean, f"{sent / 1e6:,.0f}"])
    print_table(["Method", "Ranks", "Quality", "MB that a rank sends in an epoch"], rows)


def speed(runs, args):
    def gain(method, seed):
        alone, pair = (flags_for(args, method, ranks, seed) | {"threads": 1} for ranks in (1, 2))
        seconds = [runs.get("ct2vec", args.corpus, flags)["seconds"] for flags in (alone, pair)]
        return seconds[0] / seconds[1]

    seeds = range(1, args.seeds + 1)
    rows = [[method, spread((gain(method, seed) for seed in seeds), 2)] for method in args.methods]
    print_table(["Method", "Two ranks against one process"], rows)


def memory(runs, args):
    rows = []
    for method in args.methods:
        _, matrices, short = METHODS[method]
        words = runs.get("ct2vec", args.corpus, flags_for(args, method, 1))["words"]
        model = matrices * words * args.size * 4 / 1e6
        for ranks in args.ranks:
            peak = peak_memory(args.corpus, flags_for(args, method, ranks) | short)
            rows.append([method, ranks, f"{model:.0f}", f"{peak:.0f}", f"{peak / model:.2f}"])
    print_table(["Method", "Ranks", "Model, MB", "Largest rank, MB", "Ratio"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus")
    add_common_arguments(parser)
    parser.add_argument("--ranks", nargs="+", type=int, default=[2, 8])
    parser.add_argument("--size", type=int, default=200)
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=list(METHODS))
    run_parts(parser, scores, speed, memory)


if __name__ == "__main__":
    main()
