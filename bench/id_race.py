"""The race of items.py: a recipe beside a small grid of gensim's settings.

Both programs read the same text file of ids, and each is timed from its call to its vectors.
"""

import json
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
from gensim.models import Word2Vec
from headline import headline
from running import add_peer_seeds, print_table, speedups, spread

import ct2vec

NEIGHBOURS = 10
_MOST_QUERIES = 3000


def add_arguments(parser):
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--seeds", type=int, default=3)
    add_peer_seeds(parser)
    parser.add_argument("--cache", type=Path, help="keep gensim's runs here, and reuse them")


def unit(vectors):
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-30)


def nearest(queries, vectors, excluded):
    """The rows with the highest products. ``excluded`` lists rows for each query."""
    found = []
    for start in range(0, len(queries), 500):
        scores = queries[start : start + 500] @ vectors.T
        for row, left_out in zip(scores, excluded[start : start + 500], strict=True):
            row[left_out] = -np.inf
        found.append(np.argpartition(scores, -NEIGHBOURS, axis=1)[:, -NEIGHBOURS:].copy())
    return np.concatenate(found)


def agreement(vectors, labels):
    """The percentage of neighbours that share a label. ``labels`` has a row of flags for each."""
    rows = np.random.default_rng(0).permutation(np.flatnonzero(labels.any(axis=1)))[:_MOST_QUERIES]
    vectors = unit(vectors)
    neighbours = nearest(vectors[rows], vectors, rows)
    return 100 * float((labels[neighbours] & labels[rows, None]).any(axis=2).mean())


def write_sentences(path, sentences):
    with open(path, "w") as file:
        file.writelines(" ".join(map(str, sentence)) + "\n" for sentence in sentences)


def trained(program, path, task, keywords):
    """The task's scores, and the seconds."""
    start = time.perf_counter()
    train = Word2Vec if program == "gensim" else ct2vec.train
    wv = train(corpus_file=str(path), **task.common | keywords).wv
    seconds = time.perf_counter() - start
    return task.scores(wv[list(map(str, task.ids))]) | {"seconds": seconds}


def race(task, recipe, grid, args):
    """The grid runs once. The best setting on each measure then runs with the other seeds."""
    lines = args.cache.read_text().splitlines() if args.cache and args.cache.exists() else []
    cached = dict(map(json.loads, lines))

    def run(program, keywords, seed):
        keywords = keywords | {"seed": seed, "workers": args.threads}
        key = json.dumps([task.name, keywords], sort_keys=True)
        if program != "gensim":
            return trained(program, path, task, keywords)
        if key not in cached:
            cached[key] = trained(program, path, task, keywords)
            if args.cache:
                with args.cache.open("a") as file:
                    file.write(json.dumps([key, cached[key]]) + "\n")
        return cached[key]

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "ids.txt"
        write_sentences(path, task.sentences)
        rivals = {f"ct2vec -recipe {recipe}": ("ct2vec", {"recipe": recipe})}
        for measure in task.measures:
            best = max(grid, key=lambda keywords: run("gensim", keywords, 1)[measure])
            name = ", ".join(f"{keyword}={value}" for keyword, value in best.items())
            rivals[f"gensim: {name}"] = "gensim", best
        results = {name: [] for name in rivals}
        for seed in range(1, args.seeds + 1):
            for name, (program, keywords) in rivals.items():
                if program != "gensim" or seed <= args.peer_seeds:
                    results[name].append(run(program, keywords, seed))

    ours, *_, theirs = results.values()
    headline(f"Train vectors of {recipe}", "gensim", speedups(ours, theirs), recipe.capitalize())
    columns = [*task.measures, "seconds"]
    rows = [
        [name, *(spread((run[each] for run in runs), middle=statistics.mean) for each in columns)]
        for name, runs in results.items()
    ]
    print(f"\n{task.name}: {task.summary}\n")
    print_table(["Run", *(each.capitalize() for each in columns)], rows)
