"""The recipes for one model, and how a recipe and a method choose each other."""

import numpy as np
import pytest
from topic_runs import matrices, sentences, train

import ct2vec
from ct2vec._training.phases import plan_phases

TEXT = sentences(count=100)


@pytest.mark.parametrize("recipe", ["items", "walks"])
def test_a_recipe_for_one_model_is_saved_repeated_and_continued(tmp_path, recipe):
    model = train(TEXT, recipe=recipe, negative=3)
    assert (model.settings.method, model.settings.sg) == ("word2vec", True)
    model.save(tmp_path / "model")
    assert matrices(train(TEXT, settings=model.settings)) == matrices(model)
    more = train(TEXT, init_model=tmp_path / "model").settings
    assert (more.recipe, more.negative, more.shuffle) == (recipe, 3, recipe == "items")


@pytest.mark.parametrize(
    ("first", "then", "method"),
    [
        ({"sg": 0}, "items", "word2vec"),
        ({}, "items", "word2vec"),
        ({"recipe": "items"}, "tuned", "ct"),
        ({"method": "full-gradient"}, "paper", "full-gradient"),
    ],
)
def test_another_recipe_keeps_a_continued_models_method_if_it_can(first, then, method):
    settings = train(TEXT, init_model=train(TEXT, **first), recipe=then).settings
    assert (settings.method, settings.recipe, settings.shuffle) == (method, then, then == "items")


@pytest.mark.parametrize(
    ("keywords", "advice"),
    [({"recipe": "items", "method": "ct"}, "word2vec"), ({"recipe": "tuned", "sg": 1}, "ct")],
)
def test_a_recipe_for_another_method_is_refused(keywords, advice):
    with pytest.raises(ct2vec.SettingsError, match=f"recipe has no effect .* method to {advice}$"):
        train(TEXT, **keywords)


def test_small_baskets_and_walks_find_their_groups():
    """Ids of one group have the same remainder by 5, and two in five ids are from anywhere."""
    random = np.random.default_rng(0)
    for recipe, shape in (("items", (3000, 4)), ("walks", (200, 40))):
        ids = 5 * random.integers(40, size=shape) + random.integers(5, size=(shape[0], 1))
        ids = np.where(random.random(shape) < 0.4, random.integers(200, size=shape), ids)
        wv = ct2vec.train(np.sort(ids) if recipe == "items" else ids, recipe=recipe, workers=1).wv
        same = [wv.most_similar(key, topn=1)[0][0] % 5 == key % 5 for key in wv.index_to_key]
        assert np.mean(same) > 0.9, recipe


@pytest.mark.parametrize(("items", "size", "count"), [(200, 40, 400), (6000, 4000, 12)])
def test_the_order_of_sorted_baskets_teaches_nothing(items, size, count):
    random = np.random.default_rng(0)
    baskets = np.sort([random.choice(items, size, replace=False) for _ in range(count)])

    def gap(**keywords):
        """From an item to its nearest neighbour, as a share of what chance gives."""
        wv = train(baskets, recipe="items", epochs=20, **keywords).wv
        gaps = [abs(wv.most_similar(key, topn=1)[0][0] - key) for key in wv.index_to_key[:200]]
        return np.mean(gaps) / (items / 3)

    assert gap(shuffle=False) < 0.5 < 0.85 < gap()


@pytest.mark.parametrize(("max_n", "reuse"), [(0, 5), (4, 1)])
def test_negatives_are_reused_only_without_subwords(max_n, reuse):
    settings = train(TEXT, sg=1, negative=5, epochs=1, max_n=max_n).settings
    assert [phase.step.negative_reuse for phase in plan_phases(settings)] == [reuse]
