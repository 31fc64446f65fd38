from collections import Counter
from itertools import chain

import numpy as np
import pytest
from topic_runs import METHODS, matrices, purity, sentences, text_file, train

import ct2vec
from ct2vec._model.growth import grow_tree
from ct2vec._model.tree import Tree
from ct2vec.cli._train import main


class Stop(Exception):
    pass


def before_training(corpus, **keywords):
    class Catch:
        def on_train_begin(self, model):
            raise Stop(model)

    with pytest.raises(Stop) as caught:
        train(corpus, callbacks=[Catch()], **keywords)
    return caught.value.args[0]._parameters


def paths(tree):
    return [steps.tolist() for steps in np.split(tree.path_steps, tree.path_starts[1:])[:-1]]


def test_old_rows_stay_counts_add_up_and_nodes_keep_their_meaning():
    source, target = sentences("abc"), sentences("cd", seed=1)
    model = train(source, **METHODS["paper"])
    old, new = model._parameters, before_training(target, init_model=model)
    assert new.vocabulary.words[:30] == old.vocabulary.words
    counts = dict(zip(new.vocabulary.words, new.vocabulary.counts, strict=True))
    assert counts == Counter(chain(*source, *target))
    for key, matrix in old.matrices.items():
        assert np.array_equal(new.matrices[key][: len(matrix)], matrix)
    assert not new.rows("skipgram", "nodes")[29:].any()
    assert new.rows("skipgram")[30:].all()
    for was, now in zip(paths(old.tree), paths(new.tree), strict=False):
        assert now[: len(was)] == was


def test_a_tree_that_grows_every_day_stays_shallow():
    counts = 10_000 // np.arange(1, 201)
    tree = Tree.huffman(counts)
    for day in range(365):
        counts = np.concatenate([counts[:200], np.zeros(len(counts) - 200, int), [50] * (day % 4)])
        tree = grow_tree(tree, counts.astype(np.int64))
        assert len(paths(tree)) == len(counts)
    assert max(map(len, paths(tree))) < 20


@pytest.mark.parametrize("second", METHODS)
@pytest.mark.parametrize("first", ["default", "skipgram", "cbow"])
def test_any_method_continues_any_other(first, second):
    model = train(sentences("abc"), **METHODS[first])
    before = matrices(model)
    keywords = {"method": "word2vec" if "sg" in METHODS[second] else "ct"} | METHODS[second]
    continued = train(sentences("cde", seed=1), init_model=model, **keywords)
    assert matrices(model) == before
    assert continued.settings.method == keywords["method"]
    assert purity(continued.wv, "ab") > 0.9  # which the second text lacks
    # Chance is 0.2, and the full-gradient baseline is weak from any start.
    assert purity(continued.wv, "cde") > (0.4 if second == "full-gradient" else 0.9)


def test_the_model_passes_on_its_settings_but_not_its_schedule():
    text = sentences(count=50)
    model = train(text, sg=1, hs=1, negative=0, window=2, epochs=1, alpha=0.1)
    settings = ct2vec.train(text, init_model=model).settings
    assert (settings.sg, settings.hs, settings.window, settings.vector_size) == (True, True, 2, 12)
    assert (settings.epochs, settings.alpha) == (5, 0.025)
    assert ct2vec.train(text, init_model=model, method="ct").settings.vector_size == 12
    with pytest.raises(ct2vec.SettingsError, match="has 12 dimensions, and vector_size is 5"):
        ct2vec.train(text, init_model=model, vector_size=5)


def test_min_count_applies_only_to_new_words():
    model = train([["ika", "tako"]])
    continued = train([["ika", "tako", "uni"]], init_model=model, min_count=5)
    assert continued.wv.index_to_key == ["ika", "tako"]
    assert continued.wv.get_vecattr("ika", "count") == 2


def test_both_models_start_from_the_given_vectors(tmp_path):
    path = tmp_path / "glove.txt"
    path.write_text("tako 1 2\nuni 3 4\n")
    start = before_training([["ika", "ika", "tako"]], init_vectors=path, vector_size=None)
    assert start.vocabulary.words == ["ika", "tako"]
    for architecture in ("skipgram", "cbow"):
        assert start.rows(architecture)[1].tolist() == [1, 2]
        assert 0 < np.abs(start.rows(architecture)[0]).max() <= 0.5


@pytest.mark.filterwarnings("ignore::ct2vec.InputWarning")
@pytest.mark.parametrize(
    ("row", "fault"), [("IKA 1 2", "none of the text's words"), ("ika nan 2", "'ika' holds nan")]
)
def test_useless_vectors_are_refused(tmp_path, row, fault):
    (tmp_path / "v").write_text(f"1 2\n{row}\n")
    with pytest.raises(ct2vec.InputError, match=fault):
        train([["ika", "tako"]], init_vectors=tmp_path / "v", vector_size=None)


def test_the_command_line_adapts_a_model(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    text_file(tmp_path / "s", "abc")
    text_file(tmp_path / "t", "cd")
    paper = "-recipe paper -size 12 -sample 0 -ct-iter 0"
    assert main(f"-train s {paper} -save-model m -output v".split()) == 0
    assert main("-train t -init-model m -iter 0 -output adapted".split()) == 0  # noqa: SIM905
    assert "from m: 30 words are known, and 10 are new" in capsys.readouterr().out
    assert purity(ct2vec.load_vectors("adapted"), "abcd") > 0.9
    assert main(["-train", "t", "-init-vectors", "v", "-output", "seeded"]) == 0
    assert "from v: 10 words are known, and 10 are new" in capsys.readouterr().out
    assert main(["-train", "t", "-init-model", "m", "-save-model", "m"]) == 1
    assert "both an input and an output" in capsys.readouterr().err


def zipf_sessions(count, seed, categories=20):
    """Items of one category each, such as c7-12, of which the first are the most popular."""
    random = np.random.default_rng(seed)
    weights = 1 / np.arange(2, 42)
    items = random.choice(40, (count, 8), p=weights / weights.sum())
    kinds = random.integers(categories, size=(count, 1))
    kinds = np.where(
        random.random((count, 8)) < 0.3, random.integers(categories, size=(count, 8)), kinds
    )
    return [
        [f"c{kind}-{item}" for kind, item in zip(*line, strict=True)]
        for line in zip(kinds, items, strict=True)
    ]


def neighbours(vectors, words):
    return [[near for near, _ in found] for found in vectors.most_similar_batch(words)]


def precision(vectors, words):
    pairs = zip(words, neighbours(vectors, words), strict=True)
    return np.mean(
        [near.split("-")[0] == word.split("-")[0] for word, found in pairs for near in found]
    )


@pytest.mark.parametrize("keywords", [{}, {"recipe": "tuned"}, {"sg": 1}, {"sg": 1, "min_n": 5}])
def test_a_little_more_text_spoils_nothing(tmp_path, keywords):
    model = ct2vec.train(zipf_sessions(12_000, 0), vector_size=32, workers=1, **keywords)
    words = model.wv.index_to_key
    more = zipf_sessions(120, 1) + [
        [*line[:4], "c0-new", *line[4:]] for line in zipf_sessions(8, 2, 1)
    ]
    continued = ct2vec.train(more, init_model=model, workers=1)
    continued.save(tmp_path / "m")
    absent = sorted(set(words) - set(chain(*more)))
    for vectors in (continued.wv, ct2vec.load_model(tmp_path / "m").wv):
        assert precision(vectors, words) > precision(model.wv, words) - 0.005 > 0.9
        pairs = zip(neighbours(model.wv, words), neighbours(vectors, words), strict=True)
        assert np.mean([len(set(old) & set(new)) for old, new in pairs]) > 8.5
        assert precision(vectors, ["c0-new"]) >= 0.9
        assert np.allclose(vectors[absent], model.wv[absent], atol=1e-6, rtol=0)
        assert not np.allclose(vectors["c0-0"], model.wv["c0-0"], atol=1e-6, rtol=0)
    assert len(absent) > 100


@pytest.mark.parametrize("recipe", ["fused", "tuned"])
def test_as_much_text_again_is_an_improvement(recipe):
    """The text is so short that either recipe has something left to learn."""
    model = ct2vec.train(zipf_sessions(500, 0), vector_size=32, workers=1, recipe=recipe)
    continued = ct2vec.train(zipf_sessions(500, 1), init_model=model, workers=1)
    words = model.wv.index_to_key
    assert precision(continued.wv, words) > precision(model.wv, words) + 0.02


def test_the_old_texts_can_be_given_no_weight():
    """In the new text, a0 has changed its topic."""
    model = train(sentences("abc", 6000), sg=1)
    more = [[word.replace("b0", "a0") for word in words] for words in sentences("b", 60)]
    kept, moved = (train(more, init_model=model, old_weight=each, epochs=20).wv for each in (1, 0))
    assert [each.most_similar("a0", topn=1)[0][0][0] for each in (kept, moved)] == ["a", "b"]


@pytest.mark.parametrize(
    "change",
    [{"negative": 10}, {"negative": 5}, {"sg": 1}, {"hs": 1}, {"window": 2}, {"ct_epochs": 1}],
    ids=str,
)
@pytest.mark.parametrize("first", ["default", "tuned", "paper", "skipgram"])
def test_one_more_setting_keeps_the_method_the_axes_and_the_memory(first, change):
    if first == "skipgram" and "ct_epochs" in change:
        change = {"sample": 0.1}
    model = train(sentences("abc"), **METHODS[first])
    more = [[word.replace("b0", "a0") for word in words] for words in sentences("b", 15)]
    continued = train(more, init_model=model, **change)
    kinds = [(each.settings.method, each.settings.recipe) for each in (model, continued)]
    assert kinds[0] == kinds[1]
    old, new = model.wv.get_normed_vectors(), continued.wv.get_normed_vectors()
    assert (old * new).sum(axis=1).min() > 0.8


@pytest.mark.parametrize(
    "change",
    [{"sg": 0}, {"center": 0}, {"fusion": 0}, {"positions": 0}, {"max_n": 4}, {"spelling": 0}],
    ids=str,
)
def test_a_setting_that_cannot_keep_them_is_told(change):
    model, text = train(sentences(count=50)), sentences(count=9)
    with pytest.raises(ct2vec.SettingsError, match=f"another {next(iter(change))};.* old_weight"):
        train(text, init_model=model, **change)
    for consent in ({"old_weight": 0}, {"method": "ct"}):
        assert not train(text, init_model=model, **change, **consent).settings.old_weight


def test_fused_vectors_keep_their_axes_even_if_the_old_texts_have_no_weight():
    model = train(sentences())
    old, new = (
        m.wv.get_normed_vectors()
        for m in (model, train(sentences(seed=1), init_model=model, old_weight=0))
    )
    assert (old * new).sum(axis=1).mean() > 0.9


def test_a_slow_seller_is_admitted_once_its_sales_add_up(tmp_path):
    text = [*sentences(count=50), ["a0", "secret-name"]]
    train(text, sg=1, min_count=10).save(path := tmp_path / "m")
    for sales in (2, 4, 6, 8, 10, 12):
        model = ct2vec.train([["a0", "slow"]] * 2 + [["a0", "a1"]], init_model=path, workers=1)
        model.save(path)
        assert ("slow" in model.wv) == (sales >= 10)
    assert model.wv.get_vecattr("slow", "count") == 12
    assert b"secret-name" not in path.read_bytes()
    last = ct2vec.train([["a0", "secret-name"]] * 9, init_model=path, workers=1)
    assert last.wv.get_vecattr("secret-name", "count") == 10


def test_earlier_uses_admit_no_word_if_the_old_text_has_no_weight():
    text = [*sentences(count=50), *[["a0", "rare"]] * 6]
    model = train(text, sg=1, min_count=10)
    assert "rare" in ct2vec.train(text, init_model=model).wv
    assert "rare" not in ct2vec.train(text, init_model=model, old_weight=0).wv


def test_the_carried_counts_are_bounded_and_favour_the_frequent_and_the_recent(monkeypatch):
    monkeypatch.setattr("ct2vec._model.rare_counts.MOST_RARE_WORDS", 3)
    base = [["a", "b"]] * 4
    model = train([*base, ["twice", "twice", "old", "older"]], sg=1, min_count=4)
    model = train([*base, ["new", "newer"]], init_model=model, min_count=4)
    more = [*base, ["twice"] * 2, *[["old", "older", "new", "newer"]] * 3]
    model = train(more, init_model=model, min_count=4)
    assert sorted(model.wv.index_to_key[2:]) == ["new", "newer", "twice"]
