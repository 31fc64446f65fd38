"""A Word2Vec is whole after saving, pickling, copying and a trip through gensim."""

import copy
import io
import pickle
from pathlib import Path

import gensim
import numpy as np
import pytest
from gensim_texts import MODES, SENTENCES, SMALL, topic_precision, train_more

import ct2vec

HERE = Path(__file__).parent


def saved(model, **options):
    model.save(file := io.BytesIO())
    file.seek(0)
    return type(model).load(file, **options)


COPIES = {
    "save": saved,
    "mmap": lambda model: saved(model, mmap="r"),
    "pickle": lambda model: pickle.loads(pickle.dumps(model)),
    "deepcopy": copy.deepcopy,
}


@pytest.mark.parametrize("make", COPIES)
@pytest.mark.parametrize("keywords", [{}, {"sg": 1, "hs": 1}, {"recipe": "tuned"}], ids=str)
def test_a_copy_trains_on_exactly_as_its_original(make, keywords):
    model = ct2vec.Word2Vec(SENTENCES[:100], **SMALL, **keywords, comment={"run": [1]})
    model.build_vocab([["new", "newer", "a0"]], update=True, keep_raw_vocab=True)
    model.wv.vectors_lockf = np.linspace(0, 1, len(model.wv))
    model.wv.set_vecattr("a0", "tag", "NOUN")
    twin = COPIES[make](model)
    for name in ("comment", "raw_vocab", "corpus_count", "running_training_loss", "recipe"):
        assert getattr(twin, name) == getattr(model, name)
    assert twin.wv.get_vecattr("a0", "tag") == "NOUN"
    assert np.array_equal(twin.wv.vectors, before := np.array(model.wv.vectors))
    train_more(twin)
    assert np.array_equal(model.wv.vectors, before)
    train_more(model)
    assert np.array_equal(twin.wv.vectors, model.wv.vectors)
    assert np.array_equal(twin.syn1neg, model.syn1neg)


@pytest.mark.parametrize("make", COPIES)
@pytest.mark.parametrize("counts", [{}, {"one": 9}, {7: 9, 8: 6}], ids=str)
def test_a_model_with_hardly_any_words_is_copied(make, counts):
    model = ct2vec.Word2Vec(vector_size=3, window=2000, sample=None, seed=None, hs=1)
    model.build_vocab_from_freq(counts)
    twin = COPIES[make](model)
    assert (twin.window, twin.sample, twin.wv.index_to_key) == (2000, None, list(counts))
    assert np.array_equal(twin.wv.vectors, model.wv.vectors)


def test_the_file_is_a_saved_model_in_both_directions(tmp_path):
    model = ct2vec.Word2Vec(SENTENCES, **SMALL)
    model.save(path := tmp_path / "model")
    for wv in (ct2vec.load_model(path).wv, ct2vec.load_vectors(path)):
        assert np.array_equal(wv.vectors, model.wv.vectors)
    for keywords in ({}, {"recipe": "tuned"}, {"fusion": False}, {"sg": 0, "center": True}):
        (trained := ct2vec.train(SENTENCES, **SMALL, **keywords)).save(path)
        loaded = ct2vec.Word2Vec.load(path)
        assert np.array_equal(saved(loaded).wv.vectors, trained.wv.vectors)
        train_more(loaded)
        assert topic_precision(loaded.wv) > 0.95


def test_the_first_files_of_this_class_open():
    model = ct2vec.Word2Vec.load(HERE / "version-1.word2vec")
    assert (model.wv.index_to_key, model.window, model.comment) == (["b", "a"], 2000, "kept")
    assert model.wv.vectors_lockf.tolist() == [0, 1]
    assert ct2vec.Word2Vec.load(HERE / "version-1-empty.word2vec").negative == 7
    assert ct2vec.Phrases.load(HERE / "version-1.phrases")[["a", "b", "c"]] == ["a_b", "c"]


def test_the_first_pickles_of_these_classes_open():
    model, phrases = pickle.loads((HERE / "version-1.pickle").read_bytes())
    assert (model.wv.index_to_key, phrases[["a", "b"]]) == (["b", "a"], ["a_b"])
    before = np.array(model.syn1)
    assert train_more(model, [["a", "b"]]) == (2, 2)
    assert before.any()
    assert 0 < np.abs(model.syn1 - before).max() < np.abs(before).max()


def test_what_cannot_be_saved_or_loaded_is_named(tmp_path):
    model, path = ct2vec.Word2Vec(SENTENCES[:20], **SMALL), tmp_path / "model"
    model.graph, model.pair = object(), (1, 2)
    with pytest.warns(ct2vec.InputWarning, match="leaves out pair,"):
        model.save(path, ignore=["graph"])
    with pytest.raises(AttributeError, match="on the class"):
        model.load(path)
    model.wv.vectors[0, 0] = np.inf
    with pytest.raises(ct2vec.OutputError, match="nan or inf"):
        model.save(path, ignore=["graph", "pair"])
    path.write_bytes(path.read_bytes()[:-1] + b"?")
    with pytest.raises(ct2vec.InputError, match="damaged"):
        ct2vec.Word2Vec.load(path)
    model.wv.save(path)
    with pytest.raises(AttributeError, match=r"KeyedVectors\.load"):
        ct2vec.Word2Vec.load(path)
    gensim.models.Word2Vec().save(str(path))
    with pytest.raises(ct2vec.InputError, match=r"pickle.*from_gensim"):
        ct2vec.Word2Vec.load(path)


@pytest.mark.parametrize("keywords", [*MODES, {"hs": 1, "cbow_mean": 0}], ids=str)
def test_a_model_predicts_the_same_on_both_sides_of_a_trip(keywords):
    first = gensim.models.Word2Vec(SENTENCES[:80], **SMALL, **keywords, epochs=40)
    ours = ct2vec.Word2Vec.from_gensim(first)
    back = ours.to_gensim()
    text = [*SENTENCES[:3], SENTENCES[4] * 7, ["a0", "unknown", "a1"], []]
    for other in (ours, back, ct2vec.Word2Vec.from_gensim(back)):
        assert np.array_equal(other.wv.vectors, first.wv.vectors)
        assert not np.shares_memory(other.wv.vectors, first.wv.vectors)
        assert (other.corpus_count, other.sg, other.epochs) == (80, first.sg, 40)
        if first.hs:  # gensim looks its logarithms up in a table
            np.testing.assert_allclose(other.score(text), first.score(text, 6), rtol=0.03)
        else:
            found, wanted = (dict(m.predict_output_word(["a0", "a3"])) for m in (other, first))
            assert found == pytest.approx(wanted)
    for model in (ours, back):
        model.build_vocab([["a20", "a0"]], update=True)
        train_more(model, [*SENTENCES, *[["a20", "a0", "a1"]] * 30], epochs=5)
        assert topic_precision(model.wv) > 0.9


def test_from_gensim_refuses_other_models():
    with pytest.raises(ct2vec.SettingsError, match="not FastText"):
        ct2vec.Word2Vec.from_gensim(gensim.models.FastText())
