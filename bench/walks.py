"""Holds -recipe walks against the best of a small grid of gensim's settings.

    python bench/walks.py --edges BlogCatalog.edg.xz --labels BlogCatalog.labels.tsv
    python bench/walks.py --synthetic sparse dense

"Same label" is the percentage of a node's ten nearest neighbours that share a label with it.
"Micro-F1" is DeepWalk's test: logistic regression learns from half of the nodes, and predicts as
many labels for each other node as it has.
"""

import argparse
from pathlib import Path

import id_race
import numpy as np
import smart_open
from scipy.sparse import coo_array
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier

SPLITS = 3
GRID = [
    {"sg": 1, "window": 10, "epochs": 1},
    {"sg": 1, "window": 5, "epochs": 1},
    {"sg": 1, "window": 5, "epochs": 5},
    {"sg": 1, "window": 10, "epochs": 1, "hs": 1, "negative": 0},
    {"sg": 0, "window": 10, "epochs": 5},
]
# Nodes, communities, the mean degree, and the share of the edges that go anywhere.
SYNTHETIC = {
    "small": (1000, 10, 8, 0.4),
    "sparse": (10_000, 20, 5, 0.3),
    "dense": (5000, 25, 40, 0.75),
    "large": (40_000, 50, 12, 0.5),
}


class Graph:
    measures = ("same label", "micro-F1")

    def __init__(self, name, edges, labelled, count, length):
        """``edges`` has pairs of nodes, and ``labelled`` pairs of a node and a label."""
        self.name = f"{name}, {count} walks of {length} from each node"
        self.common = {"vector_size": 128, "min_count": 1}
        self.ids, ends = np.unique(edges, return_inverse=True)
        ends = ends.reshape(-1, 2)
        ends = np.concatenate([ends, ends[:, ::-1]])
        graph = coo_array((np.ones(len(ends)), tuple(ends.T))).tocsr()
        self.sentences = self.ids[random_walks(graph, count, length)]
        labelled = labelled[np.isin(labelled[:, 0], self.ids)]
        names, columns = np.unique(labelled[:, 1], return_inverse=True)
        self.labels = np.zeros((len(self.ids), len(names)), bool)
        self.labels[np.searchsorted(self.ids, labelled[:, 0]), columns] = True
        self.summary = f"{len(self.ids):,} nodes, {graph.nnz // 2:,} edges, {len(names)} labels"

    def scores(self, vectors):
        f1 = float(np.mean([self._micro_f1(vectors, split) for split in range(SPLITS)]))
        return dict(zip(self.measures, (id_race.agreement(vectors, self.labels), f1), strict=True))

    def _micro_f1(self, vectors, split):
        order = np.random.default_rng(split).permutation(len(vectors))[:12_000]
        known, asked = np.array_split(order, 2)
        classifier = OneVsRestClassifier(LogisticRegression(max_iter=1000))
        scores = classifier.fit(vectors[known], self.labels[known]).predict_proba(vectors[asked])
        ranks, truth = np.argsort(np.argsort(-scores, axis=1), axis=1), self.labels[asked]
        # With as many predictions as labels, precision, recall and F1 are one number.
        return 100 * (truth & (ranks < truth.sum(axis=1, keepdims=True))).sum() / truth.sum()


def random_walks(graph, count, length):
    random, degrees = np.random.default_rng(0), np.diff(graph.indptr)
    steps = [np.concatenate([random.permutation(len(degrees)) for _ in range(count)])]
    while len(steps) < length:
        at = steps[-1]
        steps.append(graph.indices[graph.indptr[at] + random.integers(degrees[at])])
    return np.column_stack(steps)


def pairs_in(path):
    """The first number of each line, with each of the others."""
    with smart_open.open(path) as lines:
        rows = [list(map(int, line.split())) for line in lines]
    return np.array([(row[0], other) for row in rows for other in row[1:]])


def from_files(edges, labels, *walks):
    return Graph(Path(edges).name.partition(".")[0], pairs_in(edges), pairs_in(labels), *walks)


def synthetic(name, *walks):
    """Planted communities, whose nodes' degrees have a heavy tail."""
    nodes, communities, degree, mixing = SYNTHETIC[name]
    random, size = np.random.default_rng(1), nodes // communities
    weights = random.pareto(2.5, size) + 1
    places = random.choice(size, (nodes * degree // 2, 2), p=weights / weights.sum())
    owners = random.integers(communities, size=places.shape)
    inside = random.random(len(owners)) > mixing
    owners[inside, 1] = owners[inside, 0]
    edges = owners * size + places
    labelled = np.column_stack([np.arange(nodes), np.arange(nodes) // size])
    return Graph(f"Synthetic, {name}", edges[edges[:, 0] != edges[:, 1]], labelled, *walks)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--edges", help="two integer nodes on each line")
    parser.add_argument("--labels", help="a node and its integer labels on each line")
    parser.add_argument("--synthetic", nargs="+", choices=SYNTHETIC, default=[])
    parser.add_argument("--walks", type=int, nargs=2, default=[10, 80], metavar=("COUNT", "LENGTH"))
    id_race.add_arguments(parser)
    args = parser.parse_args()
    if bool(args.edges) != bool(args.labels) or not (args.edges or args.synthetic):
        parser.error("give --edges with --labels, or --synthetic")
    if args.edges:
        id_race.race(from_files(args.edges, args.labels, *args.walks), "walks", GRID, args)
    for name in args.synthetic:
        id_race.race(synthetic(name, *args.walks), "walks", GRID, args)


if __name__ == "__main__":
    main()
