"""A tile is long where that is safe, and short where stale rows would overshoot."""

import numpy as np
import pytest
from small_models import CBOW, batches_of, make_step, make_workers, random_parameters, zipf_ids

import ct2vec
from ct2vec._core import train as core


def tiles(ids, rate=0.05, subwords=False, **changes):
    step = make_step(CBOW, **{"tree_gain": 0, "negative": 5} | changes)
    (worker,) = make_workers(random_parameters(step, words=5000, size=1, subwords=subwords), step)
    return [batch.tile for batch in batches_of(worker, ids, rate=rate)[:-1]]


def test_the_tile_follows_the_risk():
    text = zipf_ids(5000, 5000)
    assert min(tiles(text)) > core.MAX_TILE / 2
    assert max(tiles(text % 3, shrink=False)) < 16
    assert max(tiles(text, rate=1)) == 1
    assert max(tiles(zipf_ids(5000, 5000, line=1000), window=100, shrink=False)) < 32
    assert max(tiles(text, subwords=True)) < 32  # whose words all share a few rows


def test_one_repetitive_line_shortens_only_its_own_tiles():
    text = zipf_ids(5000, 5000)
    text[2000:2100] = 77
    found = sorted(tiles(text))
    assert found[0] < 16 < core.MAX_TILE / 2 < found[2]


@pytest.mark.parametrize(
    ("words", "keywords"),
    [
        (4, {"alpha": 0.25}),
        (4, {"window": 30}),
        (4, {"alpha": 0.1, "positions": True}),
        (20, {"alpha": 0.3}),
        (200, {"alpha": 0.25}),
        (200, {"min_n": 3}),
        (200, {"min_n": 3, "alpha": 0.15}),
    ],
)
def test_what_would_diverge_in_whole_tiles_learns(words, keywords):
    random = np.random.default_rng(0)
    ids = 2 * random.integers(words // 2, size=(1000, 40)) + random.integers(2, size=(1000, 1))
    text = [[f"item{number:05}" for number in line] for line in ids.tolist()]
    model = ct2vec.train(text, sg=0, vector_size=24, epochs=2, sample=0, workers=1, **keywords)
    # Telling the two topics apart, and no more, costs about 2.1. Knowing nothing costs 2.7.
    assert model.history[-1].loss < 2.35
