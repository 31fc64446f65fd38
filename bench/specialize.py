"""Scores specialised vectors, with and without the test pairs in the lexicons.

    python bench/specialize.py v.bin --lexicon ppdb-xl.txt th_en_US_v2.dat usf/ \\
        --antonyms antonyms.txt --similarity men-3k.txt simlex-999.txt ws-353.txt

Each figure is Spearman x 100, as the mean and the standard deviation over the seeds. The second
table takes a random fifth of the test words out of the lexicons, and scores the pairs with such a
word. The test files have two words and a score on each line.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np

import ct2vec

RUNS = {
    "default": {},
    "similarity": {"aim": "similarity"},
    "relatedness": {"aim": "relatedness"},
    "complementary": {"method": "complementary"},
    "control": {"method": "complementary", "update": "none"},
    "skipgram": {"method": "skipgram"},
    "rcm": {"method": "rcm"},
    "graph": {"method": "graph"},
}
HELD_OUT_SHARE = 5


def scores(vectors, tests):
    return [ct2vec.evaluate_vectors(vectors, "similarity", test, resamples=0) for test in tests]


def values(vectors, tests):
    return [100 * score.value for score in scores(vectors, tests)]


def cells(runs):
    spreads = np.std(runs, axis=0, ddof=1) if len(runs) > 1 else [None] * len(runs[0])
    return [
        f"{mean:.1f}" + ("" if spread is None else f" ± {spread:.1f}")
        for mean, spread in zip(np.mean(runs, axis=0), spreads, strict=True)
    ]


def print_row(*columns):
    print("|", " | ".join(columns), "|", flush=True)


def print_heading(tests, first, second, *more):
    names = [f"{test.stem}, {side}" for test in tests for side in (first, second)]
    print()
    print_row("Run", *names, *more)
    print_row(*["---"] * (1 + len(names) + len(more)))


def side_by_side(first, second):
    return [cell for pair in zip(cells(first), cells(second), strict=True) for cell in pair]


def hold_out(tests, seed, folder):
    """A random share of the test words, and test files of just the pairs that have one."""
    tables = [[line.lower().split() for line in test.read_text().splitlines()] for test in tests]
    words = sorted({word for table in tables for row in table for word in row[:2]})
    held = set(np.random.default_rng(seed).permutation(words)[::HELD_OUT_SHARE].tolist())
    paths = [folder / f"{number}.txt" for number in range(len(tests))]
    for path, table in zip(paths, tables, strict=True):
        path.write_text("".join(" ".join(row) + "\n" for row in table if held & set(row[:2])))
    return held, paths


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("vectors")
    parser.add_argument("--lexicon", nargs="+", required=True)
    parser.add_argument("--antonyms", nargs="+", default=[], help="for the default method")
    parser.add_argument("--similarity", nargs="+", type=Path, required=True)
    parser.add_argument("--runs", nargs="+", choices=RUNS, default=["default"])
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--no-held-out", action="store_true", help="leave out the second table")
    args = parser.parse_args()
    old, tests, seeds = ct2vec.load_vectors(args.vectors), args.similarity, range(1, args.seeds + 1)

    def specialize(run, seed, **keywords):
        antonyms = [] if "method" in RUNS[run] else args.antonyms
        keywords |= RUNS[run]
        return ct2vec.specialize(old, args.lexicon, antonyms=antonyms, seed=seed, **keywords).wv

    for test, score in zip(tests, scores(old, tests), strict=True):
        print(f"{test.name}: {score.covered} of {score.total} pairs covered, case ignored")
    print_heading(tests, "with", "without", "CPU seconds")
    print_row("none", *side_by_side([values(old, tests)], [values(old, tests)]), "")
    for run in args.runs:
        start = time.process_time()
        with_pairs = [values(specialize(run, seed), tests) for seed in seeds]
        seconds = (time.process_time() - start) / len(seeds)
        without = [values(specialize(run, seed, exclude=tests), tests) for seed in seeds]
        print_row(run, *side_by_side(with_pairs, without), f"{seconds:.0f}")
    if args.no_held_out:
        return

    print_heading(tests, "before", "after", "Worst change")
    for run in args.runs:
        before, after = [], []
        for seed in seeds:
            with tempfile.TemporaryDirectory() as folder:
                held, paths = hold_out(tests, seed, Path(folder))
                before.append(values(old, paths))
                after.append(values(specialize(run, seed, exclude_words=held), paths))
        print_row(run, *side_by_side(before, after), f"{np.subtract(after, before).min():+.1f}")


if __name__ == "__main__":
    main()
