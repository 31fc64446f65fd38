"""From an edge list to node vectors: against PecanPy and fastnode2vec, and on a large graph.

    pip install . 'numpy<2' pecanpy fastnode2vec scikit-learn
    python bench/graphs.py DATA [--peer-python PATH]

Micro-F1 is DeepWalk's test: logistic regression learns from half of the nodes, and predicts as
many labels for each other node as it has. A rival first embeds a tiny graph, so that its time
leaves out Numba's compiling. --peer-python names an environment that has the rivals and ct2vec.
"""

import argparse
import json
import lzma
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from graph_libraries import LENGTH, SIZE, WALKS, WINDOW, micro_f1
from headline import headline
from running import (
    add_common_arguments,
    add_peer_seeds,
    peak_memory,
    print_table,
    run_parts,
    speedups,
    spread,
)

import ct2vec

SECTION = "Graphs"
BIAS = {"p": 0.25, "q": 0.25}


def pairs_in(data, name):
    """The first field of each line, with each of the others."""
    (path,) = data.glob(f"graphs/{name}*")
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt") as file:
        return [(row[0], other) for row in map(str.split, file) for other in row[1:]]


def write_edges(path, edges):
    Path(path).write_text("".join(f"{a}\t{b}\n" for a, b in edges))
    return str(path)


def with_pecanpy(path, threads, seed):
    from pecanpy.pecanpy import SparseOTF

    graph = SparseOTF(**BIAS, workers=threads, random_state=seed)
    graph.read_edg(path, weighted=False, directed=False)
    return dict(zip(graph.nodes, graph.embed(SIZE, WALKS, LENGTH, WINDOW, epochs=1), strict=True))


def with_fastnode2vec(path, threads, _):
    from fastnode2vec import Graph, Node2Vec

    edges = [line.split() for line in Path(path).read_text().splitlines()]
    graph = Graph(edges, directed=False, weighted=False, verbose=False)
    model = Node2Vec(graph, SIZE, LENGTH, WINDOW, **BIAS, workers=threads)
    model.train(WALKS, verbose=False)
    return model.wv


def with_ct2vec(path, threads, seed, bias=BIAS, **settings):
    walks = ct2vec.Walks(
        path, **bias, **{"num_walks": WALKS, "walk_length": LENGTH} if bias else {}
    )
    wv = ct2vec.train(walks, vector_size=SIZE, workers=threads, seed=seed, **settings).wv
    return dict(zip(map(str, wv.index_to_key), wv.vectors, strict=True))


RIVALS = {"PecanPy": with_pecanpy, "fastnode2vec": with_fastnode2vec}
SAME_WORK = "ct2vec, with their window of 10"
OURS = {
    "ct2vec": with_ct2vec,
    SAME_WORK: lambda *given: with_ct2vec(*given, window=WINDOW),
}


def measure(job, data, name, threads, seed):
    with tempfile.TemporaryDirectory() as folder:
        job(write_edges(f"{folder}/tiny.edg", [(0, 1), (1, 2), (2, 0), (2, 3)]), threads, seed)
        path = write_edges(f"{folder}/graph.edg", pairs_in(data, f"{name}.edg"))
        start = time.perf_counter()
        vectors = job(path, threads, seed)
        seconds = time.perf_counter() - start
    return {"seconds": seconds, "f1": micro_f1(vectors, pairs_in(data, f"{name}.labels"))}


def race(runs, args):
    found = {name: [] for name in OURS | RIVALS}
    for seed in range(1, args.seeds + 1):
        for name, job in OURS.items():
            found[name].append(measure(job, args.data, "BlogCatalog", args.threads, seed))
        for name in RIVALS if seed <= args.peer_seeds else ():
            command = [args.peer_python, __file__, "--rival", name, args.data, args.threads, seed]
            printed = subprocess.run(map(str, command), stdout=subprocess.PIPE, check=True).stdout
            found[name].append(json.loads(printed.splitlines()[-1]))
    faster = min(RIVALS, key=lambda name: np.median([run["seconds"] for run in found[name]]))
    rows = [
        [
            name,
            spread(run["seconds"] for run in each),
            spread(speedups(each, found[faster])) if name in OURS else "",
            spread((run["f1"] for run in each), middle=np.mean),
        ]
        for name, each in found.items()
    ]
    print_table(["Program", "Seconds", "Times as fast", "Micro-F1"], rows)
    ratios = speedups(found[SAME_WORK], found[faster])
    headline("Embed a graph with node2vec", faster, ratios, SECTION)


def default(runs, args):
    from scipy.sparse import coo_array

    def job(path, threads, seed):
        return with_ct2vec(path, threads, seed, bias={})

    def adjacency(path, *_):
        """The simplest features of a node: its row of the adjacency matrix."""
        nodes, ends = np.unique(np.loadtxt(path, str), return_inverse=True)
        ends = ends.reshape(-1, 2).T
        rows = coo_array((np.ones(ends.shape[1], "f4"), ends), (len(nodes),) * 2).tocsr()
        return nodes.tolist(), (rows + rows.T).sign()

    rows = []
    for name in "BlogCatalog", "Cora":
        found = [
            measure(job, args.data, name, args.threads, seed + 1) for seed in range(args.seeds)
        ]
        scores = spread((run["f1"] for run in found), middle=np.mean)
        baseline = measure(adjacency, args.data, name, 1, 0)["f1"]
        rows.append([name, f"{baseline:.1f}", scores, spread(run["seconds"] for run in found)])
    print_table(["Graph", "Adjacency rows", "The default", "Seconds"], rows)


def large(runs, args):
    """A million nodes and ten million edges, whose degrees have a heavy tail."""
    random, nodes = np.random.default_rng(0), 10**6
    weights = random.pareto(1.2, nodes) + 1
    edges = random.choice(nodes, (10 * nodes, 2), p=weights / weights.sum())
    edges[:nodes, 0] = np.arange(nodes)
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        graphs = {"BlogCatalog": pairs_in(args.data, "BlogCatalog.edg"), "Large": edges.tolist()}
        for name, pairs in graphs.items():
            flags = {"graph": write_edges(f"{folder}/edges", pairs), **BIAS, "size": SIZE}
            flags |= {"num-walks": 1 if name == "Large" else WALKS, "threads": args.threads}
            peak = peak_memory(None, flags | {"log": (log := Path(folder, f"{name}.log"))})
            epoch = json.loads(log.read_text())
            count = len(np.unique(pairs))
            beside = peak - 2 * count * SIZE * 4 / 1e6
            cells = f"{1e9 * epoch['seconds'] / epoch['tokens']:.0f}", f"{beside:.0f}"
            rows.append([name, f"{count:,}", *cells])
    print_table(["Graph", "Nodes", "ns to draw and train a step", "MB beside the matrices"], rows)


def main():
    if sys.argv[1:2] == ["--rival"]:
        name, data, *numbers = sys.argv[2:]
        print(json.dumps(measure(RIVALS[name], Path(data), "BlogCatalog", *map(int, numbers))))
        return
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder; docs/results.md has its layout")
    parser.add_argument("--peer-python", default=sys.executable, metavar="PATH")
    add_common_arguments(parser, sets=False)
    add_peer_seeds(parser)
    run_parts(parser, race, default, large)


if __name__ == "__main__":
    main()
