"""Races ct2vec-train against its peers, with the same settings and the runs interleaved.

    python bench/race.py wiki-10m.txt --sets similarity/ [--peers gensim fasttext] [--chart FILE]

ct2vec, fasttext and word2vec are timed as whole commands, and gensim for its scan and training.
"""

import argparse
import heapq
import statistics
import time

import numpy as np
from headline import headline
from running import (
    MODES,
    Runs,
    add_common_arguments,
    add_gensim_seeds,
    print_table,
    quality,
    speedups,
    spread,
    training_seconds,
)

import ct2vec

SECTION = "Speed at the same settings"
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


def seconds(runs):
    return statistics.median(run["seconds"] for run in runs)


def draw_chart(results, path):
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7.5, 3.8), layout="constrained")
    axes = figure.subplots()
    programs = list(next(iter(results.values())))
    height = 0.85 / len(programs)
    for place, program in enumerate(programs):
        times = [seconds(by_program[program]) for by_program in results.values()]
        rows = np.arange(len(times)) + (place - (len(programs) - 1) / 2) * height
        colour = "#f59f6b" if program.startswith("ct2vec") else str(min(0.15 + 0.2 * place, 0.85))
        colour = "#d9480f" if program == "ct2vec" else colour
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
    add_gensim_seeds(parser)
    about = "race ct2vec on these kernels too, such as avx2"
    parser.add_argument("--kernels", nargs="+", default=[], metavar="NAME", help=about)
    parser.add_argument("--size", type=int, default=200)
    parser.add_argument("--epochs", type=int, default=5)
    parser.add_argument("--peers", nargs="+", choices=["gensim", "fasttext"], default=["gensim"])
    parser.add_argument("--word2vec", metavar="PATH", help="race this word2vec program too")
    parser.add_argument("--other-seeds", type=int, default=1, help="for fasttext and word2vec")
    parser.add_argument("--chart", metavar="FILE")
    args = parser.parse_args()

    runs = Runs(args, args.word2vec)
    kernels = {"ct2vec": None} | {f"ct2vec on {kernel}": kernel for kernel in args.kernels}
    peers = [*args.peers, *["word2vec"] * bool(args.word2vec)]
    results = {mode: {program: [] for program in [*kernels, *peers]} for mode in MODES}
    for seed in range(1, args.seeds + 1):
        for mode, flags in MODES.items():
            shared = {"size": args.size, "iter": args.epochs, "threads": args.threads, "seed": seed}
            for name, kernel in kernels.items():
                run = runs.get("ct2vec", args.corpus, flags | shared, kernel=kernel)
                results[mode][name].append(run)
            for peer in peers:
                if seed <= (args.gensim_seeds if peer == "gensim" else args.other_seeds):
                    results[mode][peer].append(runs.get(peer, args.corpus, flags | shared))

    peak, products = peak_flops(args.threads), products_per_epoch(args.corpus)
    rows = []
    for mode, by_program in results.items():
        # Each pair is in three matrix products, with a multiplication and an addition per value.
        flops = 6 * args.size * products[mode] * args.epochs
        for program, found in by_program.items():
            ratios, share = [""] * len(peers), ""
            if program in kernels:
                ratios = [f"{seconds(by_program[peer]) / seconds(found):.1f}" for peer in peers]
                share = f"{flops / statistics.median(map(training_seconds, found)) / peak:.0%}"
            times = spread(run["seconds"] for run in found)
            score = spread(map(quality, found), middle=statistics.mean)
            rows.append([mode * (program == "ct2vec"), program, times, *ratios, share, score])
    against = [f"Times as fast as {peer}" for peer in peers]
    print_table(["Model", "Program", "Seconds", *against, "Share of peak", "Quality"], rows)
    coverage = ", ".join(f"{name} {share:.0%}" for name, share in found[0]["coverage"].items())
    print(f"Peak: {peak / 1e9:.0f} GFLOP/s. Coverage: {coverage or 'give --sets'}.")
    for mode, by_program in results.items() if "gensim" in peers else ():
        ratios = speedups(by_program["ct2vec"], by_program["gensim"])
        headline(f"Train {mode.replace('Skip', 'skip')}", "gensim", ratios, SECTION)
    if args.chart:
        draw_chart(results, args.chart)


if __name__ == "__main__":
    main()
