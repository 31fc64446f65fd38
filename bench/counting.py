"""Times the counting and encoding of a text beside gensim's vocabulary scan, runs interleaved.

    python bench/counting.py corpus.txt [--threads 1 2] [--runs 3]

ct2vec is timed from the call of ``train`` to the start of the first epoch, with vectors of one
dimension, so sorting the vocabulary and setting up a model count against it. gensim only counts.
"""

import argparse
import statistics
import time

from gensim.models import Word2Vec

import ct2vec

MIN_COUNT = 5


class Ready(Exception):
    """Ends a run once its text is encoded, and carries its model."""


class StopBeforeTraining:
    def on_train_begin(self, model):
        raise Ready(model)


def time_ours(path, threads):
    start = time.perf_counter()
    try:
        ct2vec.train(
            path,
            method="word2vec",
            vector_size=1,
            min_count=MIN_COUNT,
            workers=threads,
            callbacks=[StopBeforeTraining()],
        )
    except Ready as ready:
        seconds, vectors = time.perf_counter() - start, ready.args[0].wv
    return seconds, {word: vectors.get_vecattr(word, "count") for word in vectors.index_to_key}


def time_gensim(path):
    model = Word2Vec()
    start = time.perf_counter()
    model.scan_vocab(corpus_file=path)
    seconds = time.perf_counter() - start
    return seconds, {word: count for word, count in model.raw_vocab.items() if count >= MIN_COUNT}


def report(name, seconds, note=""):
    spread = f"({min(seconds):.2f} to {max(seconds):.2f})"
    print(f"{name:<20}{statistics.median(seconds):>7.2f} s {spread}  {note}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus")
    parser.add_argument("--threads", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()

    theirs, ours, differing = [], {threads: [] for threads in args.threads}, set()
    for _ in range(args.runs):
        seconds, expected = time_gensim(args.corpus)
        theirs.append(seconds)
        for threads, times in ours.items():
            seconds, counts = time_ours(args.corpus, threads)
            times.append(seconds)
            differing |= {word for word, _ in counts.items() ^ expected.items()}

    report("gensim", theirs)
    for threads, times in ours.items():
        ratio = statistics.median(theirs) / statistics.median(times)
        report(f"ct2vec, workers={threads}", times, f"{ratio:.1f} times as fast")
    # gensim also splits at Unicode spaces, so a text that has some gives a few.
    print(f"Words whose counts differ: {len(differing):,} of {len(expected):,}")


if __name__ == "__main__":
    main()
