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
COMPLEMENTARY = {"Complementary": {"recipe": "paper", "iter": 1, "ct-iter": 1}}


def epoch_seconds(runs, args, flags, seed, threads=None, kernel=None):
    """The time of the last epoch of a short run."""
    flags = {"size": SIZE, "iter": 1, "threads": threads or args.threads, "seed": seed} | flags
    return runs.get("ct2vec", args.corpus, flags, kernel=kernel)["epochs"][-1]["seconds"]


def epochs(runs, args):
    modes = MODES | COMPLEMENTARY
    seconds, gains, narrow = ({mode: [] for mode in modes} for _ in range(3))
    for seed, (mode, flags) in itertools.product(range(1, args.seeds + 1), modes.items()):
        seconds[mode].append(usual := epoch_seconds(runs, args, flags, seed))
        gains[mode].append(epoch_seconds(runs, args, flags, seed, threads=1) / usual)
        narrow[mode].append(100 * usual / epoch_seconds(runs, args, flags, seed, kernel="avx2"))
    print_table(
        ["Model", "Seconds an epoch", f"{args.threads} threads against 1", "AVX2's speed, %"],
        [[m, spread(seconds[m], 2), spread(gains[m], 2), spread(narrow[m], 0)] for m in modes],
    )
    parts = [seconds[mode] for mode, flags in MODES.items() if flags["hs"]]
    ratios = [ct / (sg + cb) for ct, sg, cb in zip(seconds["Complementary"], *parts, strict=True)]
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
    run_parts(parser, epochs, many_threads, shared_writes, corpus_size)


if __name__ == "__main__":
    main()
