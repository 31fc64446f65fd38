"""An edit of ``model.wv`` is saved and trained on, or refused, under every method."""

import numpy as np
import pytest
from topic_runs import METHODS, sentences, train

import ct2vec

TEXT = sentences(count=100)
NEW = np.linspace(1, 2, 12, dtype=np.float32)


def in_place(model):
    model.wv.vectors[model.wv.get_index("a0")] = NEW


def by_key(model):
    model.wv["a0"] = NEW


def whole_matrix(model):
    model.wv.vectors = model.wv.vectors * 2


def new_word(model):
    model.wv.add_vector("kani", NEW)


@pytest.mark.parametrize("edit", [in_place, by_key, whole_matrix, new_word])
@pytest.mark.parametrize("method", METHODS)
def test_an_edit_is_saved_and_continued(tmp_path, method, edit):
    model = train(TEXT, **METHODS[method])
    edit(model)
    words, edited = list(model.wv.index_to_key), model.wv.vectors.copy()
    model.save(tmp_path / "m")
    for vectors in (
        model.wv,
        ct2vec.load_model(tmp_path / "m").wv,
        ct2vec.load_vectors(tmp_path / "m"),
    ):
        assert vectors.index_to_key == words
        assert np.array_equal(vectors.vectors, edited)
    for start in (model, tmp_path / "m"):
        continued = train([["b0", "b1"]], init_model=start)
        for word in {"a0", "kani"} & set(words):
            gap = edited[words.index(word)] - edited[words.index("c0")]
            assert np.allclose(continued.wv[word] - continued.wv["c0"], gap, atol=1e-5)


@pytest.mark.parametrize("method", ["default", "skipgram"])
def test_a_changed_count_is_saved(tmp_path, method):
    model = train(TEXT, **METHODS[method])
    model.wv.set_vecattr("a0", "count", 10**6)
    model.save(tmp_path / "m")
    assert ct2vec.load_model(tmp_path / "m").wv.get_vecattr("a0", "count") == 10**6


@pytest.mark.parametrize("method", METHODS)
def test_a_model_can_be_cut_down_to_some_of_its_words(tmp_path, method):
    model = train(TEXT, **METHODS[method])
    words, count = ["c1", "a0", "b5"], model.wv.get_vecattr("a0", "count")
    model.wv, vectors = model.wv.vectors_for_all(words), model.wv[words]
    model.save(tmp_path / "m")
    loaded = ct2vec.load_model(tmp_path / "m")
    assert (loaded.wv.index_to_key, loaded.wv.get_vecattr("a0", "count")) == (words, count)
    assert np.array_equal(loaded.wv.vectors, vectors)
    continued = train([["a0", "b5"]], init_model=loaded)
    assert np.allclose(continued.wv["c1"], vectors[0], atol=1e-5)


def test_reading_the_vectors_is_no_edit(tmp_path):
    model = train(TEXT)
    model.save(tmp_path / "unread")
    assert model.wv.most_similar("a0") != model.wv_cb.most_similar("a0")
    model.save(tmp_path / "read")
    assert (tmp_path / "read").read_bytes() == (tmp_path / "unread").read_bytes()


@pytest.mark.parametrize(
    ("edit", "fault"),
    [
        (lambda model: setattr(model.wv, "vectors", model.wv.vectors[:, :3]), "the shape"),
        (lambda model: model.wv.vectors.fill(np.nan), "nan or inf"),
    ],
)
@pytest.mark.parametrize("method", ["default", "skipgram"])
def test_what_a_model_cannot_hold_is_refused(tmp_path, method, edit, fault):
    model = train(TEXT, **METHODS[method])
    edit(model)
    with pytest.raises(ct2vec.SettingsError, match=fault):
        model.save(tmp_path / "m")
    assert not list(tmp_path.iterdir())


def test_words_cannot_join_in_a_callback():
    with pytest.raises(ct2vec.SettingsError, match="cannot change while the model trains"):
        train(TEXT, callbacks=[lambda model, _: new_word(model)])
