"""Races a graphics card against this machine's processor, at its best number of threads.

    python bench/gpu.py wiki-17m.txt --sets similarity/ [--bandwidth 3000] [--full-w2v PATH]

Words a second are those read, over the seconds of the epochs. gensim's also count its scan.
"""

import argparse
import statistics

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

SKIPGRAM, DEFAULT = "Skip-gram, negative sampling", "The default recipe"
WINDOW, SAMPLE, SMALL_VOCABULARY = 5, 1e-4, 300
HEADER = ["Model", "On", "Million words/s", "Times the best threads", "Command, s", "Similarity"]


def words_read(run):
    return sum(epoch["tokens"] for epoch in run["epochs"])


def speed(run):
    return words_read(run) / training_seconds(run)


def mean_quality(runs):
    return spread(map(quality, runs), middle=statistics.mean)


def seconds(runs):
    return f"{statistics.median(run['seconds'] for run in runs):.1f}"


def flags_of(args, mode):
    if mode == DEFAULT:
        return {"size": args.size}
    return {"size": args.size, "window": WINDOW, "sample": SAMPLE, "iter": args.epochs} | MODES[
        mode
    ]


def seeded(runs, args, flags, seeds):
    return [runs.get("ct2vec", args.corpus, flags | {"seed": 1 + seed}) for seed in range(seeds)]


def on_card(runs, args, flags):
    return seeded(runs, args, flags | {"threads": args.threads, "device": args.device}, args.seeds)


def race(runs, args, mode):
    """The rows of one mode. One seed finds the best threads, which then get all the seeds."""
    flags = flags_of(args, mode)
    found = {count: seeded(runs, args, flags | {"threads": count}, 1) for count in args.baseline}
    best = max(found, key=lambda count: speed(found[count][0]))
    found[best] = seeded(runs, args, flags | {"threads": best}, args.seeds)
    baseline = statistics.median(map(speed, found[best]))

    def row(side, own, speeds):
        millions, ratio = (
            spread(each / 1e6 for each in speeds),
            statistics.median(speeds) / baseline,
        )
        return [mode, side, millions, f"{ratio:.2f}", seconds(own), mean_quality(own)]

    sides = {f"{count} threads": own for count, own in found.items()}
    sides[args.device] = on_card(runs, args, flags)
    rows = [row(side, own, [*map(speed, own)]) for side, own in sides.items()]
    for count in args.gensim if mode != DEFAULT else ():
        theirs = runs.get("gensim", args.corpus, flags | {"threads": count, "seed": 1})
        rate = words_read(found[best][0]) / theirs["seconds"]
        rows.append(row(f"gensim, {count} threads", [theirs], [rate]))
    return rows


def modes(runs, args):
    print_table(HEADER, [row for mode in args.modes for row in race(runs, args, mode)])
    shares = on_card(runs, args, flags_of(args, args.modes[0]))[0]["coverage"].items()
    print("Coverage:", ", ".join(f"{name} {share:.0%}" for name, share in shares) or "give --sets")


def bandwidth(runs, args):
    """A window reads and changes one input row, and the rows of its word and its negatives."""
    vectors = ct2vec.train(args.corpus, method="word2vec", vector_size=1, epochs=1).wv
    counts = np.array([vectors.get_vecattr(word, "count") for word in vectors.index_to_key])
    ratio = SAMPLE * counts.sum() / counts
    kept = np.average(np.minimum(ratio**0.5 + ratio, 1), weights=counts)
    bytes_per_word = kept * (2 + MODES[SKIPGRAM]["negative"]) * args.size * 4 * 2
    rate = statistics.median(map(speed, on_card(runs, args, flags_of(args, SKIPGRAM))))
    moved = rate * bytes_per_word / 1e9
    print(
        f"Skip-gram moves {moved:,.0f} GB/s of rows, {moved / args.bandwidth:.0%} of the bandwidth."
    )


def small_vocabulary(runs, args):
    flags = flags_of(args, SKIPGRAM) | {"max-vocab": SMALL_VOCABULARY, "threads": args.threads}
    for device in ("cpu", args.device):
        loss = runs.get("ct2vec", args.corpus, flags | {"device": device})["epochs"][-1]["loss"]
        print(f"The last loss with at most {SMALL_VOCABULARY} words, on {device}: {loss:.3f}")


def full_w2v(runs, args):
    """At its own settings. Its window is fixed, it takes no seed, and it prints its time last."""
    flags = flags_of(args, SKIPGRAM) | {"size": 128, "window": 3}
    ours = on_card(runs, args, flags | {"shrink-windows": 0})
    theirs = runs.get("word2vec", args.corpus, flags | {"threads": args.threads})
    training = (
        statistics.median(map(training_seconds, ours)),
        float(theirs["last_line"].split()[-1]),
    )
    found = zip(("ct2vec", "FULL-W2V"), training, (ours, [theirs]), strict=True)
    rows = [[name, f"{time:.2f}", seconds(own), mean_quality(own)] for name, time, own in found]
    print_table(["Program", "Training, s", "Command, s", "Similarity"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus")
    add_common_arguments(parser)
    parser.add_argument("--device", default="cuda")
    every_mode = [*MODES, DEFAULT]
    parser.add_argument("--modes", nargs="+", choices=every_mode, default=every_mode)
    parser.add_argument("--baseline", type=int, nargs="+", default=[2, 8, 16], metavar="THREADS")
    parser.add_argument("--gensim", type=int, nargs="*", default=[16], metavar="THREADS")
    parser.add_argument("--size", type=int, default=200)
    parser.add_argument("--epochs", type=int, default=5)
    parser.add_argument("--bandwidth", type=float, help="that of the card's memory, in GB/s")
    parser.add_argument("--full-w2v", metavar="PATH", help="race this FULL-W2V program too")
    args = parser.parse_args()
    try:
        ct2vec.train([["a", "b"]], sg=1, min_count=1, sample=0, device=args.device)
    except ct2vec.Error as error:
        parser.exit(1, f"{error}\n")

    runs = Runs(args, args.full_w2v)
    modes(runs, args)
    if SKIPGRAM in args.modes:
        small_vocabulary(runs, args)
    if args.bandwidth:
        bandwidth(runs, args)
    if args.full_w2v:
        full_w2v(runs, args)


if __name__ == "__main__":
    main()
