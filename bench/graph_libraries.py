"""Runs three graph libraries that train through gensim, with and without ct2vec.patch_gensim().

    pip install 'numpy<2' node2vec pecanpy fastnode2vec scikit-learn    # in a new environment
    python bench/graph_libraries.py Cora.edg Cora.labels.txt

The edges are two nodes a line, and the labels a node and one label a line. Every library makes ten
walks of 80 nodes from each node, and trains 128 dimensions for one epoch with a window of 10. The
time is the library's whole job, from the edges to the vectors. The score is the micro-F1 of
logistic regression on half of the nodes, which predicts as many labels as a node has.
"""

import argparse
import lzma
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
from drop_in import Pairs, times
from running import add_peer_seeds, print_table, spread

import ct2vec

SIZE, WALKS, LENGTH, WINDOW = 128, 10, 80, 10
SPLITS = 3


def read_pairs(path):
    with (lzma.open if path.endswith(".xz") else open)(path, "rt") as file:
        return [tuple(line.split()[:2]) for line in file if line.strip()]


def with_node2vec(edges, threads, seed):
    import networkx
    from joblib.externals.loky import get_reusable_executor
    from node2vec import Node2Vec

    yield
    walker = Node2Vec(
        networkx.Graph(edges), SIZE, LENGTH, WALKS, workers=threads, quiet=True, seed=seed
    )
    get_reusable_executor(reuse=True).shutdown()  # or its idle workers keep this process alive
    yield walker.fit(window=WINDOW, min_count=1, epochs=1, seed=seed).wv


def with_pecanpy(edges, threads, seed):
    from pecanpy.pecanpy import FirstOrderUnweighted

    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "graph.edg")).write_text("".join(f"{a}\t{b}\n" for a, b in edges))
        yield
        graph = FirstOrderUnweighted(workers=threads, random_state=seed)
        graph.read_edg(str(path), weighted=False, directed=False)
    vectors = graph.embed(SIZE, WALKS, LENGTH, WINDOW, epochs=1)
    yield dict(zip(graph.nodes, vectors, strict=True))


def with_fastnode2vec(edges, threads, seed):
    from fastnode2vec import Graph, Node2Vec

    yield
    graph = Graph(edges, directed=False, weighted=False, verbose=False)
    # Its own seed would start every batch's walks from the same random numbers.
    model = Node2Vec(graph, SIZE, LENGTH, WINDOW, workers=threads)
    model.train(WALKS, verbose=False)
    yield model.wv


# Each yields once it has imported its library, and then the vectors.
JOBS = {"node2vec": with_node2vec, "PecanPy": with_pecanpy, "fastnode2vec": with_fastnode2vec}


def embed(trainer, library, edges, labels, threads, seed):
    job = JOBS[library](read_pairs(edges), threads, seed)
    next(job)
    if trainer == "ct2vec":
        ct2vec.patch_gensim()
    start = time.perf_counter()
    vectors = next(job)
    return {"seconds": time.perf_counter() - start, "f1": micro_f1(vectors, read_pairs(labels))}


def micro_f1(vectors, pairs):
    from sklearn.linear_model import LogisticRegression
    from sklearn.multiclass import OneVsRestClassifier

    nodes, rows = np.unique([node for node, _ in pairs], return_inverse=True)
    names, columns = np.unique([label for _, label in pairs], return_inverse=True)
    truth = np.zeros((len(nodes), len(names)), bool)
    truth[rows, columns] = True
    if isinstance(vectors, tuple):  # the nodes, and a sparse matrix with a row for each
        features = vectors[1][np.searchsorted(vectors[0], nodes)]
    else:
        features = np.array([vectors[node] for node in nodes.tolist()])
    scores = []
    for split in range(SPLITS):
        known, held = np.array_split(np.random.default_rng(split).permutation(len(nodes)), 2)
        classifier = OneVsRestClassifier(LogisticRegression(max_iter=1000))
        beliefs = classifier.fit(features[known], truth[known]).decision_function(features[held])
        is_chosen = (-beliefs).argsort().argsort() < truth[held].sum(axis=1, keepdims=True)
        scores.append(100 * (is_chosen & truth[held]).sum() / truth[held].sum())
    return statistics.mean(scores)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("edges")
    parser.add_argument("labels")
    parser.add_argument("--libraries", nargs="+", choices=JOBS, default=list(JOBS))
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--seeds", type=int, default=3)
    add_peer_seeds(parser)
    parser.add_argument("--cache", type=Path, help="keep each run here, and resume from it")
    parser.add_argument("--most", type=int, default=-1, help="stop after so many new runs")
    args = parser.parse_args()
    pairs, rows = Pairs(args.cache, args.most, args.peer_seeds), []
    for library in args.libraries:
        runs = [[library, args.edges, args.labels, args.threads, 1 + n] for n in range(args.seeds)]
        ours, theirs = pairs.get(embed, runs)
        scores = (
            spread((run["f1"] for run in each), 1, statistics.mean) for each in (ours, theirs)
        )
        rows.append([library, *times(ours, theirs), *scores])
    print_table(["Library", "Patched, s", "gensim, s", "Ratio", "Patched, F1", "gensim, F1"], rows)


if __name__ == "__main__":
    main()
