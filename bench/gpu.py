"""Races a GPU against this machine's processor, at its best number of threads.

    python bench/gpu.py wiki-17m.txt wiki-2m.txt --sets similarity/ [--bandwidth 3000]

Words a second are those read, over the seconds of the epochs. gensim's also count its scan.
"""

import argparse
import statistics
from pathlib import Path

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

SKIPGRAM = "Skip-gram, negative sampling"
WINDOW, SAMPLE, SMALL_VOCABULARY = 5, 1e-4, 300


def words_read(run):
    return sum(epoch["tokens"] for epoch in run["epochs"])


def speed(run):
    return words_read(run) / training_seconds(run)


def mean_quality(runs):
    return spread(map(quality, runs), middle=statistics.mean)


def refusal(flags, device):
    """Why the device cannot train a mode, if it cannot."""
    keywords = (
        {"sg": not flags["cbow"], "hs": flags["hs"], "negative": flags["negative"]} if flags else {}
    )
    try:
        ct2vec.train([["a", "b"]], min_count=1, sample=0, device=device, **keywords)
    except ct2vec.Error as error:
        return str(error)
    return None


def bytes_per_word(corpus, size):
    """If each window read and wrote each of its rows once. Line ends are ignored."""
    vectors = ct2vec.train(corpus, method="word2vec", vector_size=1, epochs=1).wv
    counts = np.array([vectors.get_vecattr(word, "count") for word in vectors.index_to_key])
    ratio = SAMPLE * counts.sum() / counts
    kept = np.average(np.minimum(ratio**0.5 + ratio, 1), weights=counts)
    return kept * (WINDOW + 1 + 1 + MODES[SKIPGRAM]["negative"]) * size * 4 * 2


def race(runs, args, corpus, mode, flags):
    """The rows of one mode. Each seed's runs follow one another."""
    sides = {f"{count} threads": {"threads": count} for count in args.baseline}
    sides[args.device] = {"threads": args.threads, "device": args.device}
    found = {side: [] for side in sides}
    for seed in range(1, args.seeds + 1):
        for side, hardware in sides.items():
            found[side].append(runs.get("ct2vec", corpus, flags | hardware | {"seed": seed}))
    speeds = {side: [speed(run) for run in each] for side, each in found.items()}
    best = max(list(sides)[:-1], key=lambda side: statistics.median(speeds[side]))
    qualities = {side: mean_quality(each) for side, each in found.items()}
    for count in args.baseline if "cbow" in flags else ():
        theirs = runs.get("gensim", corpus, flags | {"threads": count, "seed": 1})
        side = f"gensim, {count} threads"
        speeds[side] = [words_read(found[best][0]) / theirs["seconds"]]
        qualities[side] = mean_quality([theirs])
    rows = []
    for side, own in speeds.items():
        ratios = [ours / theirs for ours, theirs in zip(own, speeds[best], strict=False)]
        rows.append([mode, side, spread(v / 1e6 for v in own), spread(ratios, 2), qualities[side]])
    return rows, found[args.device]


def table(runs, args, corpus, shared):
    modes = {mode: shared | flags for mode, flags in MODES.items()}
    modes["The default recipe"] = {"size": args.size}
    rows, on_device = [], {}
    for mode, flags in modes.items():
        if refusal(MODES.get(mode), args.device):
            rows.append([mode, args.device, "refused", "", ""])
        else:
            more, on_device[mode] = race(runs, args, corpus, mode, flags)
            rows += more
    print(f"{Path(corpus).name}\n")
    print_table(["Model", "On", "Million words/s", "Times the best threads", "Quality"], rows)
    shares = on_device[SKIPGRAM][0]["coverage"].items()
    print("Coverage:", ", ".join(f"{name} {share:.0%}" for name, share in shares) or "give --sets")
    if args.bandwidth:
        moved = statistics.median(map(speed, on_device[SKIPGRAM])) * bytes_per_word(
            corpus, args.size
        )
        print(f"Skip-gram's rows take {moved / 1e9 / args.bandwidth:.0%} of the bandwidth.")


def small_vocabulary(runs, args, corpus, shared):
    flags = shared | MODES[SKIPGRAM] | {"max-vocab": SMALL_VOCABULARY, "threads": args.threads}
    for device in ("cpu", args.device):
        loss = runs.get("ct2vec", corpus, flags | {"device": device})["epochs"][-1]["loss"]
        print(f"The last loss with at most {SMALL_VOCABULARY} words, on {device}: {loss:.3f}")


def full_w2v(runs, args, corpus, shared):
    """At its own settings. Its window is fixed, and it takes no seed."""
    flags = shared | {"size": 128, "window": 3, "negative": 5, "threads": args.threads}
    own = {"cbow": 0, "shrink-windows": 0, "device": args.device}
    found = {
        "ct2vec": runs.get("ct2vec", corpus, flags | own),
        "FULL-W2V": runs.get("word2vec", corpus, flags),
    }
    rows = [[name, f"{run['seconds']:.1f}", mean_quality([run])] for name, run in found.items()]
    print()
    print_table(["Program", "Seconds for the whole command", "Quality"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpora", nargs="+")
    add_common_arguments(parser)
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--baseline", type=int, nargs="+", default=[2, 8, 16], metavar="THREADS")
    parser.add_argument("--size", type=int, default=200)
    parser.add_argument("--epochs", type=int, default=5)
    parser.add_argument("--bandwidth", type=float, help="that of the GPU's memory, in GB/s")
    parser.add_argument("--full-w2v", metavar="PATH", help="race this FULL-W2V program too")
    args = parser.parse_args()
    if why := refusal(MODES[SKIPGRAM], args.device):
        parser.exit(1, f"{why}\n")

    runs = Runs(args, args.full_w2v)
    shared = {"size": args.size, "window": WINDOW, "sample": SAMPLE, "iter": args.epochs}
    for corpus in args.corpora:
        table(runs, args, corpus, shared)
        print()
    small_vocabulary(runs, args, args.corpora[0], shared)
    if args.full_w2v:
        full_w2v(runs, args, args.corpora[0], shared)


if __name__ == "__main__":
    main()
