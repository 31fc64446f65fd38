"""Races ct2vec-train against its peers, with the same settings and the runs interleaved.

    python bench/race.py wiki-10m.txt --sets similarity/ [--peers gensim fasttext] [--chart FILE]

ct2vec, fasttext and word2vec are timed as whole commands, and gensim for its scan and training.
"""

import argparse
import heapq
import statistics
import time

import numpy as np
from running import (
    MODES,
    Runs,
    add_common_arguments,
    print_table,
    quality,
    spread,
    training_seconds,
)

import ct2vec

WINDOW, SAMPLE = 5, 1e-3


def peak_flops(threads):
    """What BLAS reaches on large matrices, which is within a few percent of the cores' limit."""
    from threadpoolctl import threadpool_limits

    matrix, best = np.ones((3072, 3072), np.float32), float("inf")
    with threadpool_limits(threads):
        for _ in range(8):
            start = time.perf_counter()
            matrix @ matrix
            best = min(best, time.perf_counter() - start)
    return 2 * len(matrix) ** 3 / best


def products_per_epoch(corpus):
    """For each mode, the expected number of (input, target) pairs. Line ends are ignored."""
    vectors = ct2vec.train(corpus, method="word2vec", vector_size=1, epochs=1).wv
    counts = np.array([vectors.get_vecattr(word, "count") for word in vectors.index_to_key])
    ratio = SAMPLE * counts.sum() / counts
    kept = counts * np.minimum(ratio**0.5 + ratio, 1)
    # A word meets every node above it, so each node is met by all the kept words below it.
    heap, nodes_met = sorted(zip(counts.tolist(), kept.tolist(), strict=True)), 0
    while len(heap) > 1:
        left, right = heapq.heappop(heap), heapq.heappop(heap)
        heapq.heappush(heap, (left[0] + right[0], left[1] + right[1]))
        nodes_met += left[1] + right[1]
    return {
        mode: (1 if flags["cbow"] else WINDOW + 1)
        * (nodes_met if flags["hs"] else kept.sum() * (flags["negative"] + 1))
        for mode, flags in MODES.items()
    }


def draw_chart(results, path):
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7.5, 3.8), layout="constrained")
    axes = figure.subplots()
    programs = list(next(iter(results.values())))
    height = 0.85 / len(programs)
    for place, program in enumerate(programs):
        times = [statistics.median(r["seconds"] for r in by[program]) for by in results.values()]
        rows = np.arange(len(times)) + (place - (len(programs) - 1) / 2) * height
        colour = "#d9480f" if program == "ct2vec" else str(0.15 + 0.2 * place)
        axes.bar_label(axes.barh(rows, times, height, label=program, color=colour), fmt=" %.0f s")
    axes.set_yticks(range(len(results)), [mode.replace(", ", ",\n") for mode in results])
    axes.invert_yaxis()
    axes.set_xlabel("seconds to train (shorter is better)")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="lower right")
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "race"}):
        figure.savefig(path, metadata={"Date": None} if path.endswith(".svg") else None)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus")
    add_common_arguments(parser)
    parser.add_argument("--size", type=int, default=200)
    parser.add_argument("--epochs", type=int, default=5)
    parser.add_argument("--peers", nargs="+", choices=["gensim", "fasttext"], default=["gensim"])
    parser.add_argument("--word2vec", metavar="PATH", help="race this word2vec program too")
    parser.add_argument("--other-seeds", type=int, default=1, help="for fasttext and word2vec")
    parser.add_argument("--chart", metavar="FILE")
    args = parser.parse_args()

    runs = Runs(args, args.word2vec)
    programs = ["ct2vec", *args.peers, *["word2vec"] * bool(args.word2vec)]
    results = {mode: {program: [] for program in programs} for mode in MODES}
    for seed in range(1, args.seeds + 1):
        for mode, flags in MODES.items():
            shared = {"size": args.size, "iter": args.epochs, "threads": args.threads, "seed": seed}
            for program in programs:
                if program in ("ct2vec", "gensim") or seed <= args.other_seeds:
                    results[mode][program].append(runs.get(program, args.corpus, flags | shared))

    peak, products = peak_flops(args.threads), products_per_epoch(args.corpus)
    rows = []
    for mode, by_program in results.items():
        ours = by_program["ct2vec"]
        # Each pair is in three matrix products, with a multiplication and an addition per value.
        flops = 6 * args.size * products[mode] * args.epochs
        share = flops / statistics.median(map(training_seconds, ours)) / peak
        for program, theirs in by_program.items():
            ratios = [t["seconds"] / o["seconds"] for o, t in zip(ours, theirs, strict=False)]
            rows.append(
                [
                    mode if theirs is ours else "",
                    program,
                    spread(run["seconds"] for run in theirs),
                    "" if theirs is ours else spread(ratios),
                    f"{share:.0%}" if theirs is ours else "",
                    spread(map(quality, theirs), middle=statistics.mean),
                ]
            )
    header = ["Model", "Program", "Seconds", "ct2vec is faster by", "Share of peak", "Quality"]
    print_table(header, rows)
    coverage = ", ".join(f"{name} {share:.0%}" for name, share in ours[0]["coverage"].items())
    print(f"Peak: {peak / 1e9:.0f} GFLOP/s. Coverage: {coverage or 'give --sets'}.")
    if args.chart:
        draw_chart(results, args.chart)


if __name__ == "__main__":
    main()
