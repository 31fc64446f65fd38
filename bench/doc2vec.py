"""Runs the same calls on gensim's Doc2Vec and on ct2vec's, each in a new process.

    python bench/doc2vec.py classify/20ng.train.tsv.xz classify/20ng.test.tsv.xz

Each line of the files is a label, a tab and a text. Labels play no part in training. The score is
the share of a new text's ten nearest training texts that have its label. The texts are in memory as
lists of tokens before the clock starts. gensim has no call for many texts, so its infer_vector is
timed in a loop and on a pool of threads, and the faster counts.
"""

import argparse
import re
import statistics
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from multiprocessing import get_context

import numpy as np
import smart_open
from gensim.models import Doc2Vec
from headline import headline
from running import Runs, add_common_arguments, add_peer_seeds, print_table, speedups, spread

import ct2vec

MODES = {
    "dm": ("DM, which is the default", {}),
    "dbow": ("DBOW", {"dm": 0}),
    "words": ("DBOW with words", {"dm": 0, "dbow_words": 1}),
    "dm-hs": ("DM, hierarchical softmax", {"hs": 1, "negative": 0}),
    "dbow-hs": ("DBOW, hierarchical softmax", {"dm": 0, "hs": 1, "negative": 0}),
    "sum": ("DM by the sum", {"cbow_mean": 0}),
}
NEAREST, LONGEST_TEXT = 10, 1000


def read(path, limit):
    with smart_open.open(path, encoding="utf-8") as file:
        rows = [line.rstrip("\n").split("\t", 1) for line in file]
    rows = [rows[i] for i in np.random.default_rng(1).permutation(len(rows))[:limit]]
    texts = [re.findall(r"\w+", text.lower())[:LONGEST_TEXT] for _, text in rows]
    return texts, np.array([label for label, _ in rows])


def timed(call):
    start = time.perf_counter()
    return call(), time.perf_counter() - start


def run(program, settings, seed, args):
    texts, labels = read(args.train, args.texts)
    new_texts, new_labels = read(args.test, args.new_texts)
    documents = [ct2vec.TaggedDocument(words, [tag]) for tag, words in enumerate(texts)]
    kind = ct2vec.Doc2Vec if program == "ct2vec" else Doc2Vec
    model, seconds = timed(lambda: kind(documents, seed=seed, workers=args.threads, **settings))
    vectors, in_a_loop = timed(lambda: [model.infer_vector(words) for words in new_texts])
    if program == "ct2vec":
        _, on_threads = timed(lambda: model.infer_vectors(new_texts, workers=args.threads))
    else:
        with ThreadPoolExecutor(args.threads) as pool:
            _, on_threads = timed(lambda: list(pool.map(model.infer_vector, new_texts)))
    products = np.array(vectors) @ model.dv.get_normed_vectors().T
    nearest = np.argpartition(-products, NEAREST, axis=1)[:, :NEAREST]
    return {
        "seconds": seconds,
        "loop": {"seconds": in_a_loop},
        "inference": {"seconds": min(on_threads, in_a_loop)},
        "score": 100 * float((labels[nearest] == new_labels[:, None]).mean()),
    }


def in_new_process(*arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(run, *arguments).result()


def compare(mode, runs, args):
    name, settings = MODES[mode]
    ours, theirs = [], []
    for seed in range(1, args.seeds + 1):
        for program, found in (("ct2vec", ours), ("gensim", theirs)):
            if program == "ct2vec" or seed <= args.peer_seeds:
                key = [program, args.train, mode, seed, args.texts, args.new_texts, args.threads]
                call = partial(in_new_process, program, settings, seed, args)
                found.append(runs.remembered(key, call))
    training = speedups(ours, theirs)
    inference, loop = (
        speedups(*([each[part] for each in side] for side in (ours, theirs)))
        for part in ("inference", "loop")
    )
    if mode == "dm":
        headline("Train Doc2Vec on 20NG", "gensim", training, "Doc2Vec")
        headline("Infer Doc2Vec's vectors for new texts", "gensim", inference, "Doc2Vec")
    return [
        name,
        spread((each["seconds"] for each in ours), 2),
        *map(spread, (training, inference, loop)),
        *(spread((each["score"] for each in side), 1, statistics.mean) for side in (ours, theirs)),
    ]


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("train")
    parser.add_argument("test")
    parser.add_argument("--texts", type=int, default=10_000)
    parser.add_argument("--new-texts", type=int, default=2000)
    parser.add_argument("--only", nargs="+", choices=MODES, default=list(MODES))
    add_common_arguments(parser, sets=False)
    add_peer_seeds(parser)
    args = parser.parse_args()
    runs = Runs(args)
    speeds = [f"{job}, times as fast" for job in ("Training", "infer_vectors", "infer_vector")]
    print_table(
        ["Mode", "Training, s", *speeds, "Score, ct2vec", "Score, gensim"],
        [compare(mode, runs, args) for mode in args.only],
    )


if __name__ == "__main__":
    main()
