"""Times the reading of each kind of source, beside what gensim does with it, runs interleaved.

    python bench/sources.py raw.txt [--threads 1 2] [--runs 3]

The file is raw text. ct2vec splits it into words, counts them and encodes the text, while gensim's
simple_preprocess only splits. Then both count its words as lists of strings. Last, arrays of random
ids are timed from the call of ``train`` to the start of the first epoch.
"""

import argparse
import statistics
import time
from collections import defaultdict, deque
from contextlib import suppress
from functools import partial

import numpy as np
import smart_open
from counting import Ready, StopBeforeTraining, report
from gensim.models import Word2Vec
from gensim.utils import simple_preprocess

import ct2vec

WALKS = (500_000, 80)


def gensim_splitting(path):
    with smart_open.open(path, encoding="utf-8") as lines:
        deque(map(simple_preprocess, lines), maxlen=0)


def up_to_training(walks):
    with suppress(Ready):
        ct2vec.train(walks, method="word2vec", vector_size=1, callbacks=[StopBeforeTraining()])


def timed(jobs, runs):
    seconds = defaultdict(list)
    for _ in range(runs):
        for name, job in jobs.items():
            start = time.perf_counter()
            job()
            seconds[name].append(time.perf_counter() - start)
    return seconds


def against(peer, source, args, **keywords):
    jobs = {
        f"ct2vec, workers={count}": partial(ct2vec.read_corpus, source, workers=count, **keywords)
        for count in args.threads
    }
    seconds = timed({"gensim": peer} | jobs, args.runs)
    for name, times in seconds.items():
        ratio = statistics.median(seconds["gensim"]) / statistics.median(times)
        report(name, times, f"{ratio:.1f} times as fast" * (name != "gensim"))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus")
    parser.add_argument("--threads", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()

    corpus = ct2vec.read_corpus(args.corpus, tokenize="words")
    print(f"Raw text, {corpus.token_count:,} tokens")
    against(partial(gensim_splitting, args.corpus), args.corpus, args, tokenize="words")
    print("Lists of strings")
    lists = [" ".join(sentence).split() for sentence in corpus]  # a string of its own for each use
    against(lambda: Word2Vec().scan_vocab(lists), lists, args)
    print(f"An array of {WALKS[0]:,} walks of {WALKS[1]}")
    for nodes in (10_000, 1_000_000):
        walks = np.random.default_rng(0).integers(nodes, size=WALKS)
        (times,) = timed({nodes: partial(up_to_training, walks)}, args.runs).values()
        rate = walks.size / statistics.median(times) / 1e6
        report(f"{nodes:,} nodes", times, f"{rate:.0f} million tokens a second")


if __name__ == "__main__":
    main()
