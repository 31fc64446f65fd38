"""From a graph to vectors, at each door."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from small_graphs import communities, purity
from topic_runs import matrices

import ct2vec
from ct2vec._graphs.stream import DrawnWalks
from ct2vec._training.checkpoint import Checkpoint
from ct2vec.cli._train import main

EDGES = communities()
MATRIX = sparse.coo_array((np.ones(len(EDGES), int), tuple(EDGES.T)), (120, 120))
SHORT = ct2vec.Walks(EDGES, q=0.5, num_walks=4, walk_length=20)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.savetxt("edges.tsv", EDGES, "%d", "\t")


def train(walks, **keywords):
    return ct2vec.train(walks, **{"vector_size": 16, "workers": 1} | keywords)


@pytest.mark.parametrize("workers", [1, 3])
def test_the_default_finds_communities(workers):
    model = train(ct2vec.Walks("edges.tsv"), workers=workers)
    assert model.settings.recipe == "walks"
    assert sorted(model.wv.index_to_key) == list(range(120))
    assert {epoch.tokens for epoch in model.history} == {120 * 40 * 80}
    assert purity(model.wv) > 0.95


def test_the_command_trains_as_python_does():
    flags = ["-q", "0.5", "-num-walks", "4", "-walk-length", "20", "-size", "16", "-threads", "1"]
    assert main(["-graph", "edges.tsv", *flags, "-output", "nodes.ctv"]) == 0
    found, expected = ct2vec.load_vectors("nodes.ctv"), train(SHORT).wv
    assert found.index_to_key == expected.index_to_key
    assert np.array_equal(found.vectors, expected.vectors)


def test_each_epoch_draws_its_own_walks_a_chunk_at_a_time(monkeypatch):
    draw, chunks = DrawnWalks.__getitem__, []

    def noted(self, part):
        chunks.append(ids := draw(self, part))
        return ids

    monkeypatch.setattr(DrawnWalks, "__getitem__", noted)
    train(SHORT, epochs=3)
    trained = chunks[1:]  # after the walks that count the visits
    walks = np.concatenate(trained).reshape(-1, 21)
    assert len(np.unique(walks, axis=0)) == len(walks) == 3 * len(SHORT)
    assert max(map(len, trained)) < 21 * len(SHORT) / 20


def test_every_node_with_an_edge_gets_a_vector_despite_dead_ends():
    edges = [("a", "b"), ("b", "c"), ("d", "c"), ("e", "e")]
    model = train(ct2vec.Walks(edges, directed=True, num_walks=1, walk_length=3), sample=0)
    counts = {key: model.wv.get_vecattr(key, "count") for key in model.wv.index_to_key}
    assert counts == {"a": 1, "b": 2, "c": 4, "d": 1, "e": 3}
    assert [epoch.tokens for epoch in model.history] == [11]


@pytest.mark.parametrize("keywords", [{"recipe": "fused"}, {"sg": 0}, {"max_final_vocab": 100}])
def test_other_settings_hold_for_walks(keywords):
    model = train(SHORT, epochs=6, **keywords)
    assert len(model.wv) == keywords.get("max_final_vocab", 120)
    assert purity(model.wv) > 0.8


def test_a_model_is_continued_on_a_grown_graph():
    old = train(ct2vec.Walks(EDGES[(EDGES < 100).all(axis=1)]))
    new = train(ct2vec.Walks("edges.tsv"), init_model=old)
    assert new.wv.index_to_key[:100] == old.wv.index_to_key
    assert (len(new.wv), new.settings.recipe) == (120, "walks")
    assert purity(new.wv) > 0.95


def test_a_resumed_run_ends_with_the_same_bytes(monkeypatch):
    walks, save, positions = ct2vec.Walks(EDGES, p=0.5, q=2, num_walks=4), Checkpoint.save, []

    def save_and_stop(self, model, position):
        save(self, model, position)
        positions.append(position.epochs + position.fraction)
        raise InterruptedError

    unbroken = train(walks, epochs=2)
    monkeypatch.setattr(Checkpoint, "save", save_and_stop)
    while positions[-1:] != [2]:
        with pytest.raises(InterruptedError):
            train(walks, epochs=2, checkpoint="c", checkpoint_seconds=0)
    assert any(position % 1 for position in positions)
    assert matrices(train(walks, epochs=2, checkpoint="c")) == matrices(unbroken)
    with pytest.raises(ct2vec.InputError, match="made with another corpus"):
        train(ct2vec.Walks(EDGES, p=0.5, q=3, num_walks=4), epochs=2, checkpoint="c")


def test_gensims_class_takes_walks_as_sentences():
    assert len(ct2vec.Word2Vec(SHORT, vector_size=8, min_count=1, epochs=1).wv) == 120


def written(name, array, header="", **keywords):
    np.savetxt(name, array, "%g", header=header, **keywords)
    return name


@pytest.mark.parametrize(
    "graph",
    [
        lambda: "edges.tsv",
        lambda: written("e.csv", EDGES, "from,to", delimiter=",", comments=""),
        lambda: written("e", np.c_[EDGES, EDGES[:, 0] / 7], "the edges of one small graph"),
        lambda: written("m", MATRIX.toarray()),
        lambda: written("m.csv", MATRIX.toarray() * 7, delimiter=","),
        lambda: EDGES,
        lambda: EDGES.tolist(),
        lambda: iter(EDGES.tolist()),
        lambda: pd.DataFrame(EDGES, columns=["a", "b"]),
        lambda: MATRIX,
        lambda: MATRIX.toarray(),
        lambda: 1 - np.eye(9, dtype=int),
        lambda: np.random.default_rng(0).random((9, 9)),
    ],
)
def test_a_graph_in_the_place_of_its_walks_is_refused(graph):
    with pytest.raises(ct2vec.InputError, match=r"ct2vec\.Walks"):
        train(graph(), recipe="walks")


def test_real_walks_are_not_taken_for_a_matrix():
    padded = [[*walk[:5], *[0] * 15] for walk in SHORT]
    for walks in list(SHORT), np.array(list(SHORT))[:20], padded:
        assert train(walks, recipe="walks", epochs=1, min_count=1).history


@pytest.mark.parametrize(
    ("flags", "fault"),
    [
        (["-train", "edges.tsv", "-recipe", "walks"], "with -graph"),
        (["-train", "edges.tsv", "-q", "2"], "-q is for a graph"),
        (["-train", "edges.tsv", "-graph", "edges.tsv"], "not both"),
        (["-graph", "edges.tsv", "-column", "a"], "-column has no effect"),
        (["-graph", "edges.tsv", "-p", "0"], "-p is 0"),
        (["-graph", "edges.tsv", "-weighted", "1"], "-weight,"),
        (["-graph", "edges.tsv", "bad"], "bad, line 2: the weight is '-1'"),
        (["-graph", "none"], "cannot read none"),
        (["-graph", "edges.tsv", "-log", "edges.tsv"], "edges.tsv"),
    ],
)
def test_a_mistake_on_the_command_line_is_one_line(capsys, flags, fault):
    Path("bad").write_text("1 2 1\n2 3 -1\n")
    assert main([*flags, "-output", "v"])
    (line,) = capsys.readouterr().err.splitlines()
    assert fault in line
    assert not Path("v").exists()
