"""Runs the same calls on gensim's Word2Vec and Phrases and on ct2vec's, each in a new process.

    python bench/drop_in.py wiki-10m.txt --sets similarity/ --only constructor small_calls phrases
    python bench/drop_in.py wiki-2m.txt --sets similarity/ --only short_runs --seeds 6

The text is in memory as lists of tokens before the clock starts.
"""

import argparse
import json
import statistics
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import gensim
from running import (
    MODES,
    SIMILARITY_SETS,
    add_common_arguments,
    add_peer_seeds,
    print_table,
    speedups,
    spread,
)

import ct2vec

LIBRARIES = {"ct2vec": ct2vec, "gensim": gensim.models}
CALLS = 1000


def read(corpus):
    with open(corpus, encoding="utf-8") as file:
        return [line.split() for line in file]


def construct(library, corpus, sets, from_file, keywords):
    text = {"corpus_file": corpus} if from_file else {"sentences": read(corpus)}
    start = time.perf_counter()
    model = LIBRARIES[library].Word2Vec(**text, **keywords)
    seconds = time.perf_counter() - start
    scores = [
        ct2vec.evaluate_vectors(model.wv, "similarity", Path(sets, f"{name}.txt"), resamples=0)
        for name in SIMILARITY_SETS
    ]
    return {
        "seconds": seconds,
        "quality": statistics.mean(100 * score.value for score in scores),
        "coverage": [score.covered / score.total for score in scores],
    }


def call_often(library, corpus, extra_words, tokens, keywords):
    """The first call is timed too, so whatever a library prepares once is counted."""
    sentences = read(corpus)
    model = LIBRARIES[library].Word2Vec(**keywords)
    model.build_vocab(sentences)
    if extra_words:
        model.build_vocab_from_freq({f"extra-{n}": 5 for n in range(extra_words)}, update=True)
    words = [word for sentence in sentences for word in sentence][: CALLS * tokens]
    lines = [words[at : at + 20] for at in range(0, len(words), 20)]
    texts = [lines[at : at + tokens // 20] for at in range(0, len(lines), tokens // 20)]
    start = time.perf_counter()
    for text in texts:
        model.train(text, total_examples=len(text), epochs=1)
    return {"seconds": time.perf_counter() - start, "words": len(model.wv)}


def find_phrases(library, corpus):
    sentences = read(corpus)
    start = time.perf_counter()
    frozen = LIBRARIES[library].Phrases(sentences).freeze()
    return {"seconds": time.perf_counter() - start, "phrases": len(frozen.phrasegrams)}


class Pairs:
    """Runs a function for both libraries in turn, and remembers the results."""

    def __init__(self, cache, most, peer_runs):
        self._cache, self._most, self._peer_runs = cache, most, peer_runs
        lines = cache.read_text().splitlines() if cache and cache.exists() else []
        self._known = dict(map(json.loads, lines))

    def get(self, function, runs):
        """ct2vec's results and gensim's, for each of the argument lists in ``runs``."""
        ours, theirs = [], []
        for number, arguments in enumerate(runs):
            ours.append(self._one(function, "ct2vec", number, arguments))
            if number < self._peer_runs:
                theirs.append(self._one(function, "gensim", number, arguments))
        return ours, theirs

    def _one(self, function, library, number, arguments):
        key = json.dumps([function.__name__, library, number, arguments])
        if key not in self._known:
            if self._most == 0:
                sys.exit("There are more runs to make: give the same command again.")
            self._most -= 1
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                self._known[key] = process.submit(function, library, *arguments).result()
            print(key, self._known[key], file=sys.stderr, flush=True)
            if self._cache:
                with self._cache.open("a") as file:
                    file.write(json.dumps([key, self._known[key]]) + "\n")
        return self._known[key]


def times(ours, theirs, digits=1):
    seconds = [spread((run["seconds"] for run in runs), digits) for runs in (ours, theirs)]
    return [*seconds, spread(speedups(ours, theirs))]


def trainings(args, from_file=False, **keywords):
    return [
        [args.corpus, str(args.sets), from_file, {"workers": args.threads, "seed": seed} | keywords]
        for seed in range(1, args.seeds + 1)
    ]


def qualities(runs):
    return [run["quality"] for run in runs]


def print_coverage(run):
    print("Coverage:", *map("{} {:.0%}".format, SIMILARITY_SETS, run["coverage"]))


def constructor(pairs, args):
    rows = []
    for name, sg in (("Defaults", 0), ("Skip-gram", 1)):
        ours, theirs = pairs.get(construct, trainings(args, sg=sg))
        means = [f"{statistics.mean(qualities(runs)):.1f}" for runs in (ours, theirs)]
        rows.append([name, *times(ours, theirs), *means])
    print_table(["Model", "ct2vec, s", "gensim, s", "Ratio", "Quality", "gensim's"], rows)
    print_coverage(ours[0])


def short_runs(pairs, args):
    """Each cell is ct2vec's mean, and its lead over gensim's with the standard error of that."""
    rows = []
    for name in [name for name in MODES if args.models in name]:
        flags = MODES[name]
        mode = {"sg": 1 - flags["cbow"], "hs": flags["hs"], "negative": flags["negative"]}
        rows.append([name])
        for epochs in args.epochs:
            runs = trainings(args, args.corpus_file, **mode, epochs=epochs)
            ours, theirs = pairs.get(construct, runs)
            both = qualities(ours), qualities(theirs)
            mean, peer = map(statistics.mean, both)
            error = sum(statistics.variance(each) / len(each) for each in both) ** 0.5
            rows[-1].append(f"{mean:.1f} ({mean - peer:+.1f} ± {error:.1f})")
    print_table(["Model", *(f"{epochs} epochs" for epochs in args.epochs)], rows)
    print_coverage(ours[0])


def small_calls(pairs, args):
    rows = []
    for extra_words, tokens in ((0, 20), (1_000_000, 20), (0, 1000)):
        runs = [[args.corpus, extra_words, tokens, {"workers": args.threads}]] * args.seeds
        ours, theirs = pairs.get(call_often, runs)
        rows.append([f"{ours[0]['words']:,}", f"{tokens:,}", *times(ours, theirs, 2)])
    print_table(["Words in the model", "Tokens a call", "ct2vec, s", "gensim, s", "Ratio"], rows)


def phrases(pairs, args):
    ours, theirs = pairs.get(find_phrases, [[args.corpus]] * args.seeds)
    found = [f"{runs[0]['phrases']:,}" for runs in (ours, theirs)]
    header = ["ct2vec, s", "gensim, s", "Ratio", "Phrases", "gensim's"]
    print_table(header, [[*times(ours, theirs), *found]])


def main():
    parts = {part.__name__: part for part in (constructor, short_runs, small_calls, phrases)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus")
    add_common_arguments(parser)
    add_peer_seeds(parser)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--epochs", nargs="+", type=int, default=[1, 2, 5], help="of short_runs")
    parser.add_argument(
        "--models", default="", help="short_runs takes those with this in their name"
    )
    parser.add_argument("--corpus-file", action="store_true", help="short_runs reads the file")
    parser.add_argument("--most", type=int, default=-1, help="stop after so many new runs")
    args = parser.parse_args()
    if not args.sets and {"constructor", "short_runs"} & set(args.only):
        parser.error("constructor and short_runs need --sets")
    if "short_runs" in args.only and min(args.seeds, args.peer_seeds) < 2:
        parser.error("short_runs needs two or more seeds for its standard errors")
    if not any(args.models in name for name in MODES):
        parser.error(f"--models must be part of one of these names: {'; '.join(MODES)}")
    pairs = Pairs(args.cache, args.most, args.peer_seeds)
    for name in args.only:
        parts[name](pairs, args)


if __name__ == "__main__":
    main()
