"""``ct2vec.FastText`` and the three functions for fastText's files."""

import copy
import inspect
import pickle

import gensim
import numpy as np
import pytest
from gensim.models import fasttext as theirs
from numpy.testing import assert_allclose, assert_array_equal
from subword_tables import STEMS, UNSEEN, WORDS, fasttext_file, mean_of, text, trained

import ct2vec

TEXT = text()
SMALL = {"vector_size": 12, "sample": 0, "workers": 1, "bucket": 5000, "sg": 1}
ASKED = WORDS + UNSEEN
FUNCTIONS = ["load_facebook_model", "load_facebook_vectors", "save_facebook_model"]


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def model():
    return ct2vec.FastText(TEXT, **SMALL)


def train_again(model, sentences=TEXT, **keywords):
    model.train(sentences, total_examples=len(sentences), epochs=1, **keywords)
    return model


def hold_still(model, sentences=TEXT):
    return train_again(model, sentences, start_alpha=1e-20, end_alpha=1e-20)


@pytest.mark.parametrize("name", ["FastText", *FUNCTIONS])
def test_the_signature_is_gensims(name):
    ours, gensims = (
        [
            (each.name, each.default)
            for each in inspect.signature(getattr(home, name)).parameters.values()
        ]
        for home in (ct2vec, theirs)
    )
    assert ours[: len(gensims)] == gensims


@pytest.mark.parametrize(
    "mode", [{}, {"sg": 0}, {"hs": 1, "negative": 0}, {"recipe": "tuned"}], ids=str
)
def test_an_unseen_word_lands_among_its_relatives(mode):
    wv = ct2vec.FastText(TEXT, **SMALL | mode).wv
    assert {word[:4] for word, _ in wv.most_similar("walkers", topn=5)} <= set(STEMS["a"])
    before = wv.vectors
    wv.adjust_vectors()
    assert_allclose(wv.vectors, before, atol=1e-6)


def test_the_arrays_mean_what_they_do_in_gensim(model):
    wv = model.wv
    buckets = theirs.ft_ngram_hashes(wv.index_to_key[3], 3, 6, 5000)
    assert sorted(wv.buckets_word[3]) == sorted(buckets)
    rows = [wv.vectors_vocab[3], *wv.vectors_ngrams[buckets]]
    assert_allclose(wv.vectors[3], np.mean(rows, axis=0), atol=1e-6)
    assert model.estimate_memory()["syn0_ngrams"] == 48 * wv.vectors_ngrams.any(axis=1).sum()


@pytest.mark.parametrize("mode", [{}, {"recipe": "tuned"}], ids=str)
def test_new_words_start_from_their_ngrams_and_move_no_other(mode):
    model = ct2vec.FastText(TEXT, **SMALL | mode)
    before, guess = model.wv[WORDS], model.wv["walkers"]
    model.build_vocab([["walkers", "zzz"]] * 5, update=True)
    assert_array_equal(model.wv[WORDS], before)
    assert model.wv.has_index_for("walkers")
    assert model.wv.cosine_similarities(guess, model.wv[["walkers"]])[0] > 0.9
    assert (train_again(model).wv[WORDS] != before).any(axis=1).all()


def test_edits_of_each_array_are_trained_on(model):
    wv = model.wv
    wv.vectors[0] = 3
    wv.vectors_vocab[1] = 5
    hold_still(model)
    assert_allclose([wv.vectors[0], wv.vectors_vocab[1]], [[3] * 12, [5] * 12], atol=1e-5)
    wv["added"] = np.ones(12)
    wv.sort_by_descending_frequency()
    before = wv[[*ASKED, "added"]]
    assert_allclose(hold_still(model).wv[[*WORDS, "added"]], before[[*range(45), -1]], atol=1e-5)
    wv.vectors_ngrams = np.ones((5000, 12))
    assert_allclose(hold_still(model).wv["unheard"], np.ones(12))
    with pytest.raises(ValueError, match="read-only"):
        wv.vectors_ngrams[0] = 1


def test_other_ngrams_leave_the_words_their_vectors(model):
    before = model.wv[WORDS]
    model.wv.max_n = 4
    assert_allclose(hold_still(model).wv[WORDS], before, atol=1e-5)
    assert len(model.wv.buckets_word[model.wv.get_index("walk")]) == 4 + 3


def test_a_callback_sees_unseen_words_and_can_edit(model):
    seen = []

    def edit(model, _):
        seen.append(model.wv["walkers"])
        model.wv.vectors[0] = 7

    model.train(TEXT, total_examples=len(TEXT), epochs=2, callbacks=[edit])
    assert (seen[0] != seen[1]).any()
    assert_allclose(model.wv.vectors[0], np.full(12, 7), atol=1e-5)


@pytest.mark.parametrize("way", ["save", "mmap", "pickle", "deepcopy", "gensim"])
def test_a_copy_trains_on_as_the_model_does(model, way):
    model.save("m")
    other = {
        "save": lambda: ct2vec.FastText.load("m"),
        "mmap": lambda: ct2vec.FastText.load("m", mmap="r"),
        "pickle": lambda: pickle.loads(pickle.dumps(model)),
        "deepcopy": lambda: copy.deepcopy(model),
        "gensim": lambda: ct2vec.FastText.from_gensim(model.to_gensim()),
    }[way]()
    assert_array_equal(other.wv[ASKED], model.wv[ASKED])
    assert_array_equal(train_again(other).wv[ASKED], train_again(model).wv[ASKED])


def test_gensim_answers_and_trains_with_a_copy(model):
    other = model.to_gensim()
    other.wv.adjust_vectors()
    assert_allclose(other.wv[ASKED], model.wv[ASKED], atol=1e-6)
    assert train_again(other).wv.most_similar("walkers")[0][0][:4] in STEMS["a"]


def test_saved_models_open_across_the_classes(model):
    made = trained(center=True)
    made.save("made")
    opened = hold_still(ct2vec.FastText.load("made"))
    assert (opened.wv.max_n, opened.wv.bucket) == (5, 50_000)
    assert_allclose(opened.wv[ASKED], made.wv[ASKED], atol=1e-6)
    model.save("m")
    assert_array_equal(ct2vec.load_vectors("m")[ASKED], model.wv[ASKED])
    assert_array_equal(
        train_again(ct2vec.Word2Vec.load("m")).wv[ASKED], train_again(model).wv[ASKED]
    )


def test_the_ngrams_of_a_model_without_words_are_kept(model):
    ct2vec.FastText(min_n=2, max_n=4, bucket=77).save("empty")
    for other in ct2vec.FastText.load("empty"), ct2vec.FastText(min_n=2, max_n=4, bucket=77):
        other.reset_from(model)
        assert (other.wv.min_n, other.wv.max_n, len(other.wv.vectors_ngrams)) == (2, 4, 77)


@pytest.mark.parametrize("loss", [1, 2])
def test_a_model_from_fasttexts_file_can_be_trained_and_saved(tmp_path, loss):
    content, inputs = fasttext_file(loss=loss)
    (tmp_path / "m.bin").write_bytes(content)
    model = ct2vec.load_facebook_model("m.bin")
    assert (model.hs, model.negative, "</s>" in model.wv.key_to_index) == (loss == 1, 3, True)
    model.save("m")
    again = ct2vec.FastText.load("m")
    expected = [mean_of(inputs, "über", 2), mean_of(inputs, "tako")]
    assert_allclose(again.wv[["über", "tako"]], expected, atol=1e-6)
    assert_array_equal(again.syn1neg, -inputs[:3] * (loss == 2))
    assert (train_again(model, [["ika", "über"]] * 50).wv["tako"] != expected[1]).all()


def test_fasttexts_file_is_written_back_byte_for_byte(tmp_path):
    (tmp_path / "m.bin").write_bytes(content := fasttext_file()[0])
    ct2vec.save_facebook_model(ct2vec.load_facebook_model("m.bin"), "again.bin")
    assert (tmp_path / "again.bin").read_bytes() == content


@pytest.mark.parametrize("kind", ["FastText", "gensim", "Model", "vectors"])
def test_any_model_is_written_for_gensim(model, kind):
    source = {"FastText": lambda: model, "gensim": model.to_gensim}.get(
        kind, lambda: trained(center=True)
    )()
    ct2vec.save_facebook_model(source.wv if kind == "vectors" else source, "m.bin")
    loaded = theirs.load_facebook_model("m.bin")
    assert_allclose(loaded.wv[ASKED], source.wv[ASKED], atol=1e-5)
    assert loaded.syn1neg.any() == (kind != "vectors")


def test_listed_words_keep_their_vectors_in_another_encoding(model):
    ct2vec.save_facebook_model(model, "m.bin", encoding="cp1251")
    for wv in (
        ct2vec.load_facebook_vectors("m.bin", "cp1251"),
        ct2vec.load_facebook_model("m.bin", "cp1251").wv,
    ):
        assert_allclose(wv[WORDS], model.wv[WORDS], atol=1e-5)
    with pytest.raises(ct2vec.OutputError, match="ascii cannot spell"):
        ct2vec.save_facebook_model(model, "m.bin", encoding="ascii")


def test_predictions_use_whole_words():
    model = ct2vec.FastText(TEXT, **SMALL | {"hs": 1})
    assert model.predict_output_word(["walk", "walkers"], topn=1)[0][0][:4] in STEMS["a"]
    plain = ct2vec.Word2Vec(TEXT, vector_size=12, sg=1, hs=1, epochs=1)
    plain.wv.vectors, plain.syn1 = model.wv.vectors, model.syn1
    assert_allclose(model.score(TEXT[:3]), plain.score(TEXT[:3]), rtol=1e-5)


def test_what_is_not_supported_is_named(model):
    with pytest.raises(NotImplementedError, match="word_ngrams"):
        ct2vec.FastText(word_ngrams=2)
    with pytest.raises(ct2vec.SettingsError, match="integer keys have no subwords"):
        ct2vec.FastText([[1, 2]] * 5)
    model.wv.save_word2vec_format("m.vec")
    with pytest.raises(ct2vec.InputError, match="not a fastText model"):
        ct2vec.load_facebook_vectors("m.vec")
    model.wv.vectors_ngrams_lockf = np.zeros(1)
    with pytest.raises(ct2vec.SettingsError, match="vectors_ngrams_lockf"):
        train_again(model)


def test_the_patch_covers_the_class_and_the_functions(model):
    model.wv.save("v")
    with ct2vec.patch_gensim():
        assert gensim.models.FastText is ct2vec.FastText
        assert all(getattr(theirs, name) is getattr(ct2vec, name) for name in FUNCTIONS)
        loaded = theirs.FastTextKeyedVectors.load("v")
        assert_array_equal(loaded.vectors_ngrams, model.wv.vectors_ngrams)
    assert (
        theirs.load_facebook_model.__module__
        == gensim.models.FastText.__module__
        == theirs.__name__
    )
