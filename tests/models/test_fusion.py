"""The default's vectors are made from both models, and from spelling where that tells anything."""

import numpy as np
import pytest
from topic_runs import purity, sentences, train

import ct2vec
from ct2vec._corpus import Vocabulary
from ct2vec._model.fusion import fuse
from ct2vec._model.parameters import Parameters
from ct2vec._model.spelling import add_spelling
from ct2vec._vectors.search import unit

TEXT = sentences(count=300)


def cosines(rows):
    return (unit(rows) @ unit(rows).T)[np.triu_indices(len(rows), 1)]


def agreement(rows, truth):
    return np.corrcoef(cosines(rows), cosines(truth))[0, 1]


def test_noisy_tables_in_axes_of_their_own_fuse_into_a_better_one():
    random = np.random.default_rng(0)
    truth = random.normal(size=(500, 16))
    parameters = Parameters(Vocabulary(list(range(500)), np.full(500, 9)), 16)
    for key in ("skipgram", "inputs"), ("cbow", "inputs"), ("cbow", "outputs"):
        axes = np.linalg.qr(random.normal(size=(16, 16)))[0]
        parameters.add_zeros(*key)[:] = (truth + random.normal(size=truth.shape)) @ axes
    assert agreement(parameters.rows("skipgram"), truth) < 0.55
    assert agreement(fuse(parameters, 1), truth) > 0.68


def spelled_words(random, form):
    """Four forms each of 200 stems, and the vector that each form has in truth."""
    stems = ["".join(random.choice(list("abcdefghijklmnopqrstuvwxyz"), 7)) for _ in range(200)]
    words = [form.format(stem + end) for stem in stems for end in ("", "s", "ed", "ing")]
    return Vocabulary(words, np.full(800, 9)), np.repeat(random.normal(size=(200, 20)), 4, axis=0)


@pytest.mark.parametrize(
    ("form", "is_meaningful", "moves"),
    [("{}", True, True), ("{}", False, False), ("{}7", True, False)],
)
def test_spelling_counts_only_in_words_and_where_it_predicts(form, is_meaningful, moves):
    random = np.random.default_rng(0)
    vocabulary, truth = spelled_words(random, form)
    truth = truth if is_meaningful else random.permutation(truth)
    before = unit(truth + random.normal(size=truth.shape)).astype(np.float32)
    after = before.copy()
    add_spelling(after, vocabulary, 1)
    if moves:
        assert agreement(after, truth) > agreement(before, truth) + 0.08
    else:
        assert np.abs(after - before).max() < 0.03


@pytest.mark.parametrize("size", [1, 2, 31, 32, 100])
def test_any_size_and_a_vocabulary_smaller_than_it(size):
    vectors = train(TEXT, vector_size=size).wv
    assert vectors.vectors.shape == (30, size)
    assert np.isfinite(vectors.vectors).all()
    assert size < 3 or purity(vectors, "abc") == 1


@pytest.mark.parametrize(
    ("keywords", "expected"),
    [
        ({}, ("fused", True, False, 0)),
        ({"epochs": 0}, ("fused", True, True, 1)),
        ({"update": "none"}, ("fused", True, True, 1)),
        ({"method": "ct", "negative": 0}, ("fused", True, True, 0)),
        ({"method": "ct", "sg": 0}, ("fused", False, False, 0)),
        ({"center": False}, ("fused", False, False, 0)),
        ({"method": "full-gradient"}, ("tuned", False, True, 1)),
        ({"init_vectors": train(TEXT, sg=1).wv}, ("tuned", False, True, 1)),
    ],
)
def test_a_named_setting_gets_what_it_needs(keywords, expected):
    model = train(TEXT, **keywords)
    found = model.settings
    assert (found.recipe, found.fusion, found.hs, found.ct_epochs) == expected
    assert purity(model.wv, "abc") > 0.9


def test_an_epoch_trains_both_models_and_counts_its_tokens_once():
    history = train(TEXT, epochs=3).history
    assert [epoch.tokens for epoch in history] == [8 * len(TEXT)] * 3
    assert all(epoch.loss > 0 < epoch.loss_cb for epoch in history)


def test_an_unknown_word_is_placed_among_the_fused_vectors(tmp_path):
    text = [[word[0] * 5 + word[1] for word in words] for words in TEXT]
    model = train(text, max_n=4)
    model.save(tmp_path / "m")
    for vectors in (model.wv, ct2vec.load_vectors(tmp_path / "m")):
        assert {word[0] for word, _ in vectors.most_similar("bbbbbbx", topn=5)} == {"b"}


def test_a_callbacks_edit_of_fused_vectors_is_kept_and_a_look_changes_nothing(tmp_path):
    def edit(model, epoch):
        if epoch.epoch == 1:
            model.wv.vectors[0] += 50

    def stop(model, epoch):
        if epoch.epoch == 2:
            raise KeyboardInterrupt

    run = {"epochs": 3, "checkpoint": tmp_path / "c"}
    with pytest.raises(KeyboardInterrupt):
        train(TEXT, callbacks=[edit, stop], **run)
    for model in (train(TEXT, epochs=3, callbacks=[edit]), train(TEXT, **run)):
        assert model.wv.vectors[0].min() > 40 > np.abs(model.wv.vectors[1:]).max()
    seen = []
    watched = train(TEXT, epochs=2, callbacks=[lambda model, _: seen.append(model.wv)])
    assert np.array_equal(watched.wv.vectors, train(TEXT, epochs=2).wv.vectors)
    assert not np.array_equal(seen[0].vectors, seen[1].vectors)
