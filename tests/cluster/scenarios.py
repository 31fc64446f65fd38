"""What every rank runs under mpiexec, in an empty folder. The arguments name the functions."""

import sys
from contextlib import nullcontext
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
import small_graphs
from backend_checks import CHECKS
from mpi4py import MPI
from topic_runs import METHODS, matrices, purity, sentences, train

import ct2vec
from ct2vec._cluster import dealing as dealing_module
from ct2vec._cluster import merging, mpi, schedule
from ct2vec._core import train as core
from ct2vec._corpus import LINE_END, Reading

comm = MPI.COMM_WORLD
# Sorted, so that no rank could learn all the topics from the stretch that it reads.
TEXT = sorted(sentences("abcdef", 3000), key=lambda words: words[0][0])


def together(corpus, **keywords):
    model = train(corpus, comm=comm, **keywords)
    ours = matrices(model), model.wv.vectors.tobytes()
    assert all(theirs == ours for theirs in comm.allgather(ours))
    return model


def methods():
    for name, keywords in METHODS.items():
        model, alone = together(TEXT, **keywords), train(TEXT, **keywords)
        assert model.wv.index_to_key == alone.wv.index_to_key
        assert {epoch.tokens for epoch in model.history} == {8 * len(TEXT)}
        assert purity(model.wv, "abcdef") >= purity(alone.wv, "abcdef") - 0.2, name
        if name == "cbow":
            assert np.array_equal(model._parameters.tree.children, alone._parameters.tree.children)


def shares():
    model = together([["ika", "tako", "ika"]], epochs=1, sg=1)  # more ranks than lines
    assert model.history[0].tokens == 3
    long_line = [word for words in TEXT for word in words]
    model = together([long_line, ["a0", "a1"], ["a2", "a3"]], workers=2, **METHODS["skipgram"])
    assert purity(model.wv, "abcdef") > 0.9

    half = comm.Split(comm.rank // 2)
    model = train(TEXT, comm=half, sg=1, epochs=1, seed=comm.rank // 2)
    assert model.history[0].tokens == 8 * len(TEXT)


def backend():
    for check in CHECKS:
        check(together)


def encoded():
    """Ranks that share an encoded corpus choose one machine's vocabulary."""
    corpus = ct2vec.read_corpus([*TEXT, ["rare", "a0"]])
    model, alone = together(corpus, sg=1, min_count=2), train(corpus, sg=1, min_count=2)
    assert model.wv.index_to_key == alone.wv.index_to_key
    assert model.history[0].tokens == alone.history[0].tokens == 8 * len(TEXT) + 1
    assert purity(model.wv, "abcdef") > 0.9


def integers():
    walks = np.random.default_rng(0).integers(30, size=(200, 6))
    for corpus in (walks, walks[:1].tolist()):  # the second leaves two ranks without a token
        model, alone = together(corpus, sg=1, epochs=1), train(corpus, sg=1, epochs=1)
        assert model.wv.index_to_key == alone.wv.index_to_key
        assert model.history[0].tokens == np.size(corpus)
    with pytest.raises(ct2vec.InputError, match="both words and integer ids"):
        together([[1, 2], [3, 4], ["a", "b"]])


def graphs():
    """Each rank draws the walks from its own nodes."""
    edges = small_graphs.communities()
    model = together(ct2vec.Walks(edges, q=0.5), epochs=2, checkpoint="graph-checkpoint")
    assert {epoch.tokens for epoch in model.history} == {120 * 40 * 80}
    assert small_graphs.purity(model.wv) > 0.95
    assert len(together(ct2vec.Walks([(1, 2)])).wv) == 2  # which leaves a rank without a node
    with pytest.raises(ct2vec.InputError, match="the graph is not the same here"):
        together(ct2vec.Walks(edges[comm.rank :]))


def dealing():
    """Every rank gets an even part of each topic, and every sentence goes to one rank, whole."""
    whole = ct2vec.read_corpus(TEXT)
    team = mpi.MpiTeam(comm)
    for ids_in_a_round in (3000, dealing_module._IDS_IN_A_ROUND):
        with (
            team.failing_together(),
            mock.patch.object(dealing_module, "_IDS_IN_A_ROUND", ids_in_a_round),
            Reading.of(TEXT, "utf-8", None).scan(1, share=(comm.rank, comm.size)) as scan,
        ):
            share = dealing_module.dealt(team, scan.encode(whole.words), None)
        lines = [
            line for each in comm.allgather(share.ids) for line in each.reshape(-1, 9).tolist()
        ]
        assert sorted(lines) == sorted(whole.ids.reshape(-1, 9).tolist())
        assert np.array_equal(share.counts, np.bincount(share.ids[share.ids != LINE_END]))
        assert np.allclose(share.counts / whole.counts, 1 / comm.size, atol=0.1)


def noise():
    """A word that is in one line is drawn mostly by the rank that has that line."""
    with mock.patch.object(core, "build_alias", wraps=core.build_alias) as build:
        row = together([["rare"] * 8, *TEXT], sg=1, epochs=1).wv.key_to_index["rare"]
    (weights,) = build.call_args.args
    *others, holder = sorted(comm.allgather(weights[row]))
    assert holder > 10 * max(others) > 0


def different_texts():
    last = comm.rank == comm.size - 1
    lines = [" ".join(words) for words in TEXT]
    other = [*TEXT[:-1], ["f9"] * 8]
    Path(path := f"text{comm.rank}").write_text("\n".join(lines[:: -1 if last else 1]))
    Path(same := f"same{comm.rank}").write_text("\n".join(lines))
    for ours, odd in [
        (path, path),  # of one size
        ([same, path], [same, path]),
        ([same], [same, same]),
        (TEXT, TEXT[1:]),
        (TEXT, other),
        (np.eye(4, dtype=int), 2 * np.eye(4, dtype=int)),
        (ct2vec.read_corpus(TEXT), ct2vec.read_corpus(TEXT[::-1])),
    ]:
        with pytest.raises(ct2vec.InputError, match="not the same here as on rank 0"):
            together(odd if last else ours)
    assert together(same, sg=1, epochs=1).history[0].tokens == 8 * len(TEXT)


def pieces():
    """Messages that are cut as those over 2 GB are give the same model."""
    whole = together(TEXT, sg=1, epochs=1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(mpi, "_PIECE_BYTES", 128)
        patch.setattr(merging, "_PART_BYTES", 1024)
        cut = together(TEXT, sg=1, epochs=1)
    assert np.allclose(cut.wv.vectors, whole.wv.vectors, atol=1e-4)


def merging_threads():
    """Merging on several threads gives the same bytes, and ranks may differ in their threads."""

    def on_three_threads(*arguments, merge=merging.merge):
        merge(*arguments[:-1], 3)

    with mock.patch.object(merging, "_PART_BYTES", 256):
        on_one = together(TEXT, sg=1, epochs=1)
        with mock.patch.object(merging, "merge", on_three_threads):
            assert matrices(together(TEXT, sg=1, epochs=1)) == matrices(on_one)
        model = together(TEXT, sg=1, epochs=2, workers=2 + comm.rank)
    assert purity(model.wv, "abcdef") > 0.9


def continuing():
    rare = [[f"x{number}", f"y{number}"] for number in range(5000)]
    first = train(sentences("xy") + rare, **METHODS["skipgram"])
    model = together(TEXT, init_model=first, epochs=3)
    assert purity(model.wv, "abcdef") > 0.9
    old = first._parameters.rows("skipgram")
    assert np.array_equal(model._parameters.rows("skipgram")[: len(old)], old)
    # Without the old text's weight, its words are no negatives either.
    model = together(TEXT, init_model=first, epochs=1, old_weight=0)
    assert 0 < model.history[0].bytes_sent < old.nbytes * 2  # the unchanged rows stayed at home


def the_default():
    """Fused vectors continue, take a lexicon and resume."""
    first = together(TEXT, epochs=2)
    model = together(sentences("ag", 300), init_model=first, epochs=4)
    assert purity(model.wv, "abcdefg") > 0.9
    assert np.array_equal(model.wv["b0"], first.wv["b0"])
    joint = together(TEXT, epochs=2, lexicon={"a0": ["b0"]}, joint="all", checkpoint="fused")
    assert joint.wv.similarity("a0", "b0") > first.wv.similarity("a0", "b0") + 0.1
    again = together(TEXT, epochs=2, lexicon={"a0": ["b0"]}, joint="all", checkpoint="fused")
    assert np.array_equal(again.wv.vectors, joint.wv.vectors)


def lexicons():
    Path(f"lexicon{comm.rank}").write_text("a0 b0\nb0 a0\n")
    plain = together(TEXT, sg=1, epochs=2)
    joint = together(TEXT, sg=1, epochs=2, lexicon=f"lexicon{comm.rank}", joint="all")
    assert joint.wv.similarity("a0", "b0") > plain.wv.similarity("a0", "b0") + 0.1


def resuming():
    def fail(_, epoch):
        if comm.rank == 1 and epoch.epoch == 3:
            raise KeyError("oops")

    keywords = {"recipe": "paper", "epochs": 2, "ct_epochs": 2}
    saving = {"checkpoint": "checkpoint", "checkpoint_seconds": 0, "log": "log"}
    with pytest.raises(KeyError if comm.rank == 1 else ct2vec.Error, match="oops"):
        together(TEXT, callbacks=[fail], **keywords, **saving)
    assert len(ct2vec.load_model("checkpoint").history) == 3
    assert matrices(together(TEXT, **keywords, **saving)) == matrices(together(TEXT, **keywords))
    assert len(Path("log").read_text().splitlines()) == 4
    with pytest.raises(ct2vec.InputError, match="another number of ranks"):
        train(TEXT, **keywords, **saving)


def faults():
    last = comm.rank == comm.size - 1
    with pytest.raises(ct2vec.InputError, match="cannot read nowhere"):
        together("nowhere" if last else TEXT)
    with pytest.raises(ct2vec.DivergenceError):
        together(TEXT, alpha=50)
    with pytest.raises(ct2vec.SettingsError, match="would not start alike"):
        together(TEXT, window=2 + last)
    with pytest.raises(ct2vec.InputError, match="has no words"):
        together([[], [], []])
    with pytest.raises(ct2vec.SettingsError) if last else nullcontext():
        train(TEXT[:9], comm="world" if last else MPI.COMM_SELF)
    assert purity(together(TEXT, **METHODS["cbow"]).wv, "abcdef") > 0.9  # nothing was left open


# The ranks outnumber the cores, so collective calls are slow.
schedule._MOST_ROUNDS, schedule._LONGEST_PERIOD = 8, 4
for name in sys.argv[1:]:
    globals()[name]()
    if comm.rank == 0:
        print(name, flush=True)
