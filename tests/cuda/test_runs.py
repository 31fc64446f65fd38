"""How the GPU's work is laid out."""

import numpy as np
import pytest
from small_models import make_step, zipf_ids
from topic_runs import train

import ct2vec
from ct2vec._backends.chunks import Chunks, cut
from ct2vec._backends.cuda.runs import Runs, busiest_row, warps_in_flight
from ct2vec._backends.protocol import EpochPlan
from ct2vec._corpus import LINE_END


def runs_of(ids, bounds):
    plan = EpochPlan(ids=ids, seed=(1,), rates=lambda progress: (1 - progress, 0))
    runs = Runs.of(plan, Chunks.shuffled(bounds, plan.seed))
    return runs, [runs.ids[start:stop] for start, stop in zip(runs.starts, runs.stops, strict=True)]


def test_runs_are_whole_lines_with_seeds_of_their_own_and_a_falling_rate():
    ids = np.arange(2_000_000, dtype=np.uint32)
    ids[zipf_ids(2, len(ids), line=40) == LINE_END] = ids[-1] = LINE_END
    runs, texts = runs_of(ids, cut(ids))
    assert np.array_equal(np.sort(np.concatenate(texts)), np.sort(ids))
    assert {text[-1] for text in texts} == {LINE_END}
    assert len(set(runs.seeds)) == len(texts) > len(ids) / 1100
    np.testing.assert_allclose(runs.rates, np.linspace(1, 0, len(texts)), atol=0.01)


def test_one_long_line_is_shared_out_and_no_run_joins_two_chunks():
    ids = np.arange(30_000, dtype=np.uint32)
    _, texts = runs_of(ids, np.array([0, 7000, 7100, 19_000, 30_000]))
    assert np.array_equal(np.sort(np.concatenate(texts)), ids)
    assert all(len(text) < 2048 and (np.diff(text) == 1).all() for text in texts)


def test_the_gpu_the_text_the_vocabulary_and_the_rate_each_bound_the_warps():
    def warps(multiprocessors=100, tokens=10**9, words=10**5, rate=0.025):
        step, counts = make_step(negative=5), np.full(words, 100)
        busiest = busiest_row(step, counts, step.noise_weights(counts))
        return warps_in_flight(multiprocessors, tokens, busiest, rate)

    assert (warps(), warps(multiprocessors=10)) == (1600, 160)
    assert (warps(tokens=10**5), warps(tokens=10)) == (48, 1)
    assert [warps(words=100, rate=rate) for rate in (0.001, 0.025, 0.05)] == [333, 333, 83]


def test_the_bound_is_what_keeps_a_tiny_vocabulary_from_running_away(stand_in, monkeypatch):
    """The stand-in keeps all the warps' windows in flight, as a GPU does."""
    random = np.random.default_rng(0)
    text = 3 * random.integers(2, size=(1500, 1)) + random.integers(3, size=(1500, 20))
    settings = {"sg": 1, "epochs": 2, "alpha": 0.05, "vector_size": 4}
    monkeypatch.setattr("ct2vec._backends.cuda.runs._FEWEST_TOKENS_PER_WARP", 1)
    monkeypatch.setattr("ct2vec._backends.cuda.runs._RUN_TOKENS", 128)
    ours, theirs = (train(text, **settings, device=device) for device in ("cuda", "cpu"))
    assert stand_in.launches[-1].blocks == stand_in.launches[1].blocks > 1
    assert ours.history[-1].loss == pytest.approx(theirs.history[-1].loss, rel=0.03)

    monkeypatch.setattr("ct2vec._backends.cuda.runs._MOST_PAIRS_ON_A_ROW", 10**6)
    with pytest.raises(ct2vec.DivergenceError):
        train(text, **settings, device="cuda")
