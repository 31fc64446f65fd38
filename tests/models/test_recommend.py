import pickle

import numpy as np
import pytest
from scipy.special import softmax

import ct2vec
from ct2vec._vectors import recommending

pd, pl, pa = map(pytest.importorskip, ("pandas", "polars", "pyarrow"))
pytestmark = pytest.mark.filterwarnings("error")

# Item 305 is in department 3. Item 9 goes with anything, and is the most popular.
RANDOM = np.random.default_rng(0)
BASKETS = [
    [*(100 * RANDOM.integers(1, 9) + RANDOM.choice(8, 3, replace=False)).tolist(), 9][: 3 + n % 2]
    for n in range(2000)
]
SMALL = {"vector_size": 16, "workers": 1, "epochs": 8}


@pytest.fixture(scope="module")
def shop():
    return ct2vec.train(BASKETS, recipe="items", **SMALL)


def items(found):
    return [item for item, _ in found]


@pytest.mark.parametrize(
    "settings",
    [{"recipe": "items"}, {"sample": 0}, {"sg": 0, "sample": 0}, {"sg": 1, "hs": 1, "negative": 0}],
)
def test_each_need_of_a_basket_is_served(settings):
    found = items(ct2vec.train(BASKETS, **SMALL, **settings).recommend([301, 702], topn=15))
    assert set(found) >= {*range(300, 308), *range(700, 708)} - {301, 702}


def test_the_scores_are_the_tilted_sum_of_the_votes(monkeypatch):
    monkeypatch.setattr(recommending, "_SCORES_AT_ONCE", 40)
    inputs, outputs = RANDOM.normal(size=(2, 30, 4)).astype(np.float32)
    counts, excess = RANDOM.integers(1, 99, 30), RANDOM.uniform(0.5, 2, 30)
    products = (inputs @ outputs.T + outputs @ inputs.T).astype(np.float64) / 2
    logs = recommending._SHARPNESS * (products - np.log(excess) / 2) + np.log(counts)
    votes = softmax(np.where(np.eye(30), -np.inf, logs), axis=1)
    baskets = [[4], [7, 4, 1, 20, 3], [0, 29]]
    scorer = recommending.Scorer(inputs, outputs, counts, excess)
    for basket, (rows, scores) in zip(baskets, scorer.best(baskets, 30, counts > 0), strict=True):
        common = products[basket].mean(axis=0) - counts @ products / counts.sum()
        tilt = np.exp(recommending._TILT * np.sqrt(len(basket) - 1) * common)
        expected = votes[basket].sum(axis=0) * tilt
        expected[basket] = 0
        assert rows.tolist() == np.argsort(-expected)[: 30 - len(basket)].tolist()
        np.testing.assert_allclose(scores, expected[rows] / expected.sum(), 1e-4)


def test_unknown_items_are_skipped_and_popularity_stands_in(shop):
    assert shop.recommend([301, 77, "new", None, 301]) == shop.recommend([301])
    for basket in [], [77]:
        assert items(shop.recommend(basket, 5)) == shop.wv.index_to_key[:5]
    assert shop.recommend([], 1) == [(9, pytest.approx(1 / 7))]


@pytest.mark.parametrize("kind", [list, set, iter, np.array, pd.Series, pl.Series, pa.array])
def test_among_and_exclude(shop, kind):
    everything = shop.recommend([301], topn=1000)
    assert sorted(items(everything)) == sorted(set(shop.wv.index_to_key) - {301})
    found = shop.recommend(kind([301]), among=kind([301, 302, 303, 500, 77]), exclude=kind([303]))
    assert found == [pair for pair in everything if pair[0] in (302, 500)]
    assert items(shop.recommend([], among=kind([500, 9]))) == [9, 500]


def test_nothing_may_be_left(shop):
    assert shop.recommend([301], among=[]) == shop.recommend([301], 0) == []
    assert shop.recommend(shop.wv.index_to_key) == []


def test_a_batch_is_like_a_loop(shop):
    baskets = [*BASKETS[:20], [], None]
    for given in baskets, pd.Series(baskets), pa.array(baskets), iter(baskets):
        found = shop.recommend_batch(given, 3, exclude=[9])
        for basket, each in zip(baskets, found, strict=True):
            assert dict(each) == pytest.approx(dict(shop.recommend(basket, 3, exclude=[9])), 1e-4)
    assert shop.recommend_batch([]) == []


def test_an_id_is_never_a_row(shop):
    words = ct2vec.train([list(map(str, each)) for each in BASKETS], recipe="items", **SMALL)
    expected = shop.recommend([301, 2])
    assert shop.recommend(["301"]) == shop.recommend([301.0, np.nan]) == expected
    assert words.recommend([301, 2]) == [(str(item), score) for item, score in expected]


def test_a_saved_or_edited_model_recommends(shop, tmp_path):
    shop.save(tmp_path / "shop")
    for copy in ct2vec.load_model(tmp_path / "shop"), pickle.loads(pickle.dumps(shop)):
        assert copy.recommend([301]) == shop.recommend([301])
        copy.wv.add_vector(399, copy.wv[301])
        copy.wv.sort_by_descending_frequency()
        assert {item // 100 for item in items(copy.recommend([399], 6, exclude=[9]))} == {3}
        copy.wv.vectors[copy.wv.get_index(399)] = copy.wv[501]
        assert {item // 100 for item in items(copy.recommend([399], 6, exclude=[9]))} == {5}
        for item in 600, 700:
            copy.wv.set_vecattr(item, "count", item * 1000)
            assert items(copy.recommend([], 1)) == [item]


@pytest.mark.parametrize(
    "call",
    [
        lambda shop: shop.recommend("301 302"),
        lambda shop: shop.recommend(301),
        lambda shop: shop.recommend([[301]]),
        lambda shop: shop.recommend([301], -1),
        lambda shop: shop.recommend([301], among=pd.Series([True, False])),
        lambda shop: shop.recommend_batch([301, 302]),
    ],
)
def test_a_mistake_is_told(shop, call):
    with pytest.raises(ct2vec.SettingsError):
        call(shop)
