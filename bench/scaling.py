"""Times ct2vec-train against itself: threads, kernels, complementary epochs and corpus size.

python bench/scaling.py wiki-10m.txt --sets similarity/ [--large wiki-65m.txt] [--only NAME ...]
"""

import argparse
import itertools
import statistics
import subprocess
import tempfile
from pathlib import Path

from running import (
    CT2VEC,
    MODES,
    add_common_arguments,
    dashed,
    peak_memory,
    print_table,
    quality,
    run_parts,
    spread,
    training_seconds,
)

SIZE = 200
COMPLEMENTARY = {"recipe": "paper", "iter": 1, "ct-iter": 1}
KERNELS = {None: "The widest kernel", "avx2": "AVX2"}


def epoch_seconds(runs, args, flags, seed, threads=None, kernel=None):
    """The time of the last epoch of a short run."""
    flags = {"size": SIZE, "iter": 1, "threads": threads or args.threads, "seed": seed} | flags
    return runs.get("ct2vec", args.corpus, flags, kernel=kernel)["epochs"][-1]["seconds"]


def epochs(runs, args):
    gains = {mode: {kernel: [] for kernel in KERNELS} for mode in MODES}
    for seed, mode, kernel in itertools.product(range(1, args.seeds + 1), MODES, KERNELS):
        one, all_threads = (
            epoch_seconds(runs, args, MODES[mode], seed, threads, kernel)
            for threads in (1, args.threads)
        )
        gains[mode][kernel].append(one / all_threads)
    print_table(
        [f"{args.threads} threads against 1", *KERNELS.values()],
        [[mode, *(spread(each, 2) for each in gains[mode].values())] for mode in MODES],
    )


def complementary(runs, args):
    def ratio(seed):
        apart = [epoch_seconds(runs, args, flags, seed) for flags in MODES.values() if flags["hs"]]
        return epoch_seconds(runs, args, COMPLEMENTARY, seed) / sum(apart)

    ratios = map(ratio, range(1, args.seeds + 1))
    print(f"A complementary epoch against skip-gram's plus CBOW's: {spread(ratios, 2)}\n")


def many_threads(runs, args):
    counts = (args.threads, 16, 64)

    def scores(flags, threads):
        for seed in range(1, args.seeds + 1):
            shared = {"size": SIZE, "iter": 5, "threads": threads, "seed": seed}
            yield quality(runs.get("ct2vec", args.corpus, flags | shared))

    rows = [
        [mode, *(spread(scores(flags, threads), middle=statistics.mean) for threads in counts)]
        for mode, flags in MODES.items()
    ]
    print_table(["Quality", *(f"{threads} threads" for threads in counts)], rows)


def shared_writes(_, args):
    def share(flags, threads):
        flags = flags | {"train": args.corpus, "output": "/dev/null", "size": SIZE, "debug": 3}
        command = CT2VEC + dashed(flags | {"threads": threads})
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            line = next(line for line in process.stdout if line.startswith("Writes to shared"))
            process.terminate()
        return line.split()[-1]

    counts = (2, 16, 64)
    rows = [[mode, *(share(flags, count) for count in counts)] for mode, flags in MODES.items()]
    print_table(["Writes to shared rows", *(f"{count} threads" for count in counts)], rows)


def corpus_size(runs, args):
    if not args.large:
        return
    rows = []
    with tempfile.TemporaryDirectory() as folder, args.large.open("rb") as large:
        tenth = Path(folder) / f"tenth-of-{args.large.name}"
        tenth.write_bytes(large.read(args.large.stat().st_size // 10) + large.readline())
        for mode, flags in MODES.items():
            flags = flags | {"size": SIZE, "iter": 1, "threads": args.threads}
            both = [runs.get("ct2vec", corpus, flags) for corpus in (tenth, args.large)]
            paces = [1e9 * training_seconds(run) / run["epochs"][0]["tokens"] for run in both]
            rows.append([mode, *(f"{pace:.0f}" for pace in paces), f"{paces[1] / paces[0]:.2f}"])
        print_table(["Model", "ns a token, first tenth", "Whole", "Ratio"], rows)
        rows = []
        for corpus, run in zip((tenth, args.large), both, strict=True):
            matrices, peak = 2 * run["words"] * SIZE * 4 / 1e6, peak_memory(corpus, flags)
            rows.append([corpus.name, f"{run['words']:,}", f"{matrices:.0f}", f"{peak:.0f}"])
        print_table([mode, "Words", "Matrices, MB", "Peak memory, MB"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus")
    add_common_arguments(parser)
    parser.add_argument("--large", type=Path, help="a corpus to time against its first tenth")
    run_parts(parser, epochs, complementary, many_threads, shared_writes, corpus_size)


if __name__ == "__main__":
    main()
