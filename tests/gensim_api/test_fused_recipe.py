"""``Word2Vec(recipe="fused")``, whose vectors are made from its rows and are not among them."""

import copy
import io

import numpy as np
import pytest
from gensim_texts import SENTENCES, SMALL, topic_precision, topic_sentences, train_more

import ct2vec
from ct2vec._model.fusion import fuse

NEW_TOPICS = topic_sentences(name=lambda topic, rank: f"{topic.upper()}{rank}")


def fused(text=SENTENCES, **keywords):
    return ct2vec.Word2Vec(text, **SMALL, recipe="fused", **keywords)


def reloaded(model, **keywords):
    model.save(file := io.BytesIO())
    file.seek(0)
    return ct2vec.Word2Vec.load(file, **keywords)


def assert_is_the_fusion(model, words=slice(None), tolerance=1e-3):
    """In any axes."""
    shown, made = model.wv.vectors[words], fuse(model._synced()._parameters, 1)[words]
    np.testing.assert_allclose(shown @ shown.T, made @ made.T, atol=tolerance)


def test_every_epoch_and_call_shows_the_fusion_on_the_same_axes():
    seen = []
    model = fused(epochs=3, callbacks=[lambda model, _: seen.append(assert_is_the_fusion(model))])
    assert len(seen) == 3
    before = model.wv.vectors.copy()
    train_more(model, start_alpha=0.01)
    assert_is_the_fusion(model)
    assert 0.8 < np.corrcoef(before.ravel(), model.wv.vectors.ravel())[0, 1] < 0.99999
    assert (model._synced()._parameters.rows("cbow", "positions") != 1).any()


@pytest.mark.parametrize("make", [reloaded, lambda m: reloaded(m, mmap="r"), copy.deepcopy])
def test_a_copy_with_new_words_and_an_edit_trains_on_as_its_original(make):
    model = fused()
    old, before = len(model.wv), model.wv.vectors.copy()
    model.build_vocab(NEW_TOPICS, update=True)
    assert np.array_equal(model.wv.vectors[:old], before)
    model.wv.vectors[0] += 50
    twin = make(model)
    assert np.array_equal(twin.wv.vectors, model.wv.vectors)
    for each in (model, twin):
        train_more(each, SENTENCES + NEW_TOPICS, epochs=5)
        assert each.wv.vectors[0].min() > 40
        assert topic_precision(each.wv) > 0.95
    assert np.array_equal(twin.syn1neg, model.syn1neg)
    np.testing.assert_allclose(twin.wv.vectors, model.wv.vectors, atol=0.01)


def test_a_model_that_was_saved_before_training_is_fused_afterwards():
    model = fused(None)
    model.build_vocab(SENTENCES)
    train_more(model := reloaded(model), epochs=2)
    assert_is_the_fusion(model)


def test_a_wider_window_keeps_the_positions_and_the_file_opens(tmp_path):
    model = fused(window=2)
    learnt = model._synced()._parameters.rows("cbow", "positions").copy()
    model.window = 3
    model.save(tmp_path / "m")
    loaded = ct2vec.load_model(tmp_path / "m")
    assert np.array_equal(loaded.wv.vectors, model.wv.vectors)
    positions = loaded._parameters.rows("cbow", "positions")
    assert np.array_equal(positions, np.vstack([learnt, np.ones((2, 12))]))


def test_a_loaded_model_keeps_its_kind_of_fusion(tmp_path):
    ct2vec.train(SENTENCES, **SMALL, spelling=0.5).save(tmp_path / "m")
    train_more(model := reloaded(ct2vec.Word2Vec.load(tmp_path / "m")))
    model.save(tmp_path / "m")
    assert ct2vec.load_model(tmp_path / "m").settings.spelling == 0.5


def test_locked_words_keep_their_fused_vectors():
    model = fused(epochs=1)
    before, model.wv.vectors_lockf = model.wv.vectors.copy(), np.arange(len(model.wv)) % 2
    train_more(model)
    assert np.array_equal((model.wv.vectors != before).any(axis=1), model.wv.vectors_lockf)


def test_fasttext_can_be_fused():
    wv = ct2vec.FastText(SENTENCES, **SMALL, recipe="fused", min_n=2, bucket=500).wv
    assert wv.most_similar("a1x", topn=1)[0][0][0] == "a"


def test_what_fusion_cannot_do_is_refused():
    model = fused(epochs=1)
    with pytest.raises(ct2vec.SettingsError, match="save_word2vec_format"):
        model.to_gensim()
    model.recipe = None
    with pytest.raises(ct2vec.SettingsError, match="keep recipe='fused'"):
        train_more(model)
    (model := fused(None)).build_vocab(SENTENCES)
    model.wv.vectors_lockf = np.arange(len(model.wv)) % 2
    with pytest.raises(ct2vec.SettingsError, match="vectors_lockf"):
        train_more(model)
