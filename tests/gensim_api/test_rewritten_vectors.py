"""Programs for gensim rewrite the parts of ``wv`` by hand, and lose nothing by it."""

import copy
import pickle

import gensim
import numpy as np
import pandas as pd
import pytest
from gensim_texts import SENTENCES, SMALL, train_more

import ct2vec

TEXT = SENTENCES[:30]
KINDS = [(ct2vec.Word2Vec, {}), (ct2vec.FastText, {"bucket": 50})]


def reloaded(model, folder, **keywords):
    model.save(folder / "model")
    return type(model).load(folder / "model", **keywords)


@pytest.mark.parametrize(("kind", "keywords"), [*KINDS, (ct2vec.Word2Vec, {"recipe": "fused"})])
def test_a_renamed_word_keeps_what_it_has_learnt(tmp_path, kind, keywords):
    model = kind(TEXT, **SMALL, **keywords, hs=1)
    before = [np.array(each) for each in (model.wv.vectors, model.syn1neg, model.syn1)]
    model.wv.index_to_key = [word.replace("a", "A") for word in model.wv.index_to_key]
    model.wv.key_to_index = {word: row for row, word in enumerate(model.wv.index_to_key)}
    loaded = reloaded(model, tmp_path)
    assert all(map(np.array_equal, (loaded.wv.vectors, loaded.syn1neg, loaded.syn1), before))
    assert train_more(loaded, [["A0", "A1", "a0"]]) == (2, 3)


def test_a_model_whose_lists_were_cut_by_hand_is_saved(tmp_path):
    model = ct2vec.Word2Vec(TEXT, **SMALL)
    wv, outputs, counts = model.wv, model.syn1neg[:5], model.wv.expandos["count"][:5]
    wv.index_to_key, wv.vectors = wv.index_to_key[:5], wv.vectors[:5]
    loaded = reloaded(model, tmp_path)
    assert np.array_equal(loaded.syn1neg, outputs)
    assert np.array_equal(loaded.wv.expandos["count"], counts)


def test_vectors_of_another_size_take_the_place_of_a_models_own(tmp_path):
    model = ct2vec.Word2Vec(TEXT, **SMALL, hs=1)
    model.wv = ct2vec.Word2Vec(TEXT, **SMALL | {"vector_size": 3}).wv
    loaded = reloaded(model, tmp_path)
    assert np.array_equal(loaded.wv.vectors, model.wv.vectors)
    assert train_more(loaded, TEXT) == (360, 360)


def test_a_model_of_train_takes_gensims_vectors(tmp_path):
    model = ct2vec.train(TEXT, **SMALL, sg=1)
    model.wv = theirs = gensim.models.Word2Vec(TEXT, **SMALL).wv
    model.save(tmp_path / "model")
    assert np.array_equal(ct2vec.load_vectors(tmp_path / "model")["a0"], theirs["a0"])


@pytest.mark.parametrize("twin", [copy.deepcopy, lambda each: pickle.loads(pickle.dumps(each))])
def test_an_edit_in_a_copy_of_a_mapped_model_is_trained_on(tmp_path, twin):
    model = twin(reloaded(ct2vec.FastText(TEXT, **SMALL, bucket=50), tmp_path, mmap="r"))
    model.wv["a0"] = np.ones(12)
    train_more(model, TEXT, start_alpha=1e-9, end_alpha=1e-9)
    np.testing.assert_allclose(model.wv["a0"], 1, atol=1e-4)


@pytest.mark.parametrize("name", ["vectors_vocab", "vectors_ngrams"])
def test_a_centred_model_is_saved_with_the_unseen_words_that_it_gave(tmp_path, name):
    model = ct2vec.FastText(TEXT, **SMALL, bucket=50, recipe="tuned")
    setattr(model.wv, name, getattr(model.wv, name) + 1)
    model.wv.adjust_vectors()
    expected = model.wv[["a0", "a111"]]
    np.testing.assert_allclose(reloaded(model, tmp_path).wv[["a0", "a111"]], expected, atol=1e-5)


@pytest.mark.parametrize("count", [1, 3000])
@pytest.mark.parametrize("null", [None, np.nan])
def test_the_empty_cells_of_a_column_are_skipped(null, count):
    column = pd.Series([["a", "b"], null] * count)
    with pytest.warns(ct2vec.InputWarning, match="as empty"):
        model = ct2vec.Word2Vec(column, **SMALL, epochs=1)
    with pytest.warns(ct2vec.InputWarning, match="as empty"):
        assert train_more(model, column) == (2 * count, 2 * count)


def test_an_array_of_pairs_is_a_text_and_a_frame_is_sent_to_read_corpus():
    assert len(ct2vec.Word2Vec(np.array([[1, 2], [2, 3]]), **SMALL).wv) == 3
    with pytest.raises(ct2vec.InputError, match=r"choose one with column.*ct2vec\.read_corpus"):
        ct2vec.Word2Vec(pd.DataFrame({"walk": [["a", "b"]]}))
