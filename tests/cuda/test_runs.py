"""How the card's work is laid out."""

import numpy as np
import pytest
from small_models import zipf_ids
from topic_runs import train

import ct2vec
from ct2vec._backends.chunks import Chunks
from ct2vec._backends.cuda import damping, runs
from ct2vec._backends.cuda.card import Card
from ct2vec._core import train as core
from ct2vec._corpus import LINE_END


@pytest.mark.parametrize("resident_bytes", [0, 10**9], ids=["streamed", "resident"])
def test_runs_are_whole_lines_with_seeds_of_their_own_and_a_falling_rate(
    stand_in, monkeypatch, resident_bytes
):
    monkeypatch.setattr(runs, "_MOST_RESIDENT_BYTES", resident_bytes)
    ids = np.arange(2_000_000, dtype=np.uint32)
    ids[zipf_ids(2, len(ids), line=40) == LINE_END] = ids[-1] = LINE_END
    text = runs.TextOnCard(Card(0), ids, rounds=1)
    found = text.runs(Chunks.shuffled(text.chunk_bounds, (1,)), lambda done: (1 - done, 0))
    table = found.table.values.view(runs._RUN)
    texts = [found.ids.values[start:stop] for start, stop in table[["start", "stop"]]]
    assert np.array_equal(np.sort(np.concatenate(texts)), np.sort(ids))
    assert {text[-1] for text in texts} == {LINE_END}
    assert len(set(table["seed"])) == found.count > len(ids) / (1.1 * runs.RUN_TOKENS)
    np.testing.assert_allclose(table["rates"][:, 0], np.linspace(1, 0, found.count), atol=0.01)


def test_one_long_line_is_shared_out_and_no_run_joins_two_chunks():
    joins = np.array([0, 7000, 7100, 19_000, 30_000])
    bounds = runs.run_bounds(np.arange(30_000, dtype=np.uint32), joins)
    assert set(joins) <= set(bounds)
    assert 0 < np.diff(bounds).min() <= np.diff(bounds).max() <= core.MAX_SENTENCE + runs.RUN_TOKENS


def test_the_card_and_the_text_each_bound_the_warps(stand_in):
    def warps(tokens):
        train(np.arange(tokens).reshape(-1, 50) % 100, sg=1, epochs=1, sample=1e-6, device="cuda")
        return stand_in.launches[-1].blocks

    assert warps(100) == 1 < warps(20_000) < warps(400_000) == 4 * 16


def test_only_busy_rows_are_damped_and_never_for_a_lone_warp():
    key, load = ("skipgram", "outputs"), np.array([10, 1, 1e-5, 0])
    assert damping.dampings(key, load, 1, 0.05).tolist() == [1, 1, 1, 1]
    busiest, busy, *idle = damping.dampings(key, load, 1000, 0.05)
    assert busy == pytest.approx(10 * busiest)
    assert (busy < 1, idle) == (True, [1, 1])


def test_damping_is_what_keeps_a_tiny_vocabulary_from_running_away(stand_in, monkeypatch):
    """The stand-in keeps all the warps' windows in flight, as a card does."""
    random = np.random.default_rng(0)
    text = 3 * random.integers(2, size=(1700, 1)) + random.integers(3, size=(1700, 20))
    settings = {"sg": 1, "epochs": 2, "alpha": 0.05, "vector_size": 12}
    monkeypatch.setattr("ct2vec._backends.cuda.backend._FEWEST_TOKENS_PER_WARP", 1)
    ours, theirs = (train(text, **settings, device=device) for device in ("cuda", "cpu"))
    assert stand_in.launches[-1].blocks == 64
    assert ours.history[-1].loss == pytest.approx(theirs.history[-1].loss, rel=0.05)

    monkeypatch.setattr(damping, "dampings", lambda _, load, *__: np.ones(len(load), np.float32))
    with pytest.raises(ct2vec.DivergenceError):
        train(text, **settings, device="cuda")
