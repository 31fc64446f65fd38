"""The recipe ``texts``."""

import pickle
import tracemalloc

import numpy as np
import pytest
from text_topics import messages, precision

import ct2vec
from ct2vec._corpus import LINE_END
from ct2vec._refining import contrastive, text_samples
from ct2vec._refining.text_samples import Texts, shuffled_texts
from ct2vec.sklearn import TextVectorizer

TEXTS, _ = messages()
SMALL = {"vector_size": 16, "workers": 1, "recipe": "texts"}


@pytest.fixture(scope="module")
def model():
    return ct2vec.train(TEXTS, **SMALL)


def test_it_finds_texts_of_a_kind_better_than_the_untuned_mean(model):
    plain = ct2vec.train(TEXTS, tokenize="words", **SMALL, text_epochs=0)
    assert precision(model.wv, top=60) > 0.97 > precision(plain.wv, top=60)


def test_the_vectors_remember_how_to_embed(model, tmp_path):
    model.wv.save(tmp_path / "v")
    model.save(tmp_path / "m")
    asked = ["My CARD, please!", "pasword", ""]
    expected = model.wv.embed(asked)
    assert np.linalg.norm(expected, axis=1) == pytest.approx([1, 1, 0])
    for wv in (
        ct2vec.load_vectors(tmp_path / "v"),
        ct2vec.load_vectors(tmp_path / "m", mmap=True),
        ct2vec.Word2Vec.load(tmp_path / "m").wv,
        pickle.loads(pickle.dumps(model)).wv,
    ):
        assert np.array_equal(wv.embed(asked), expected)


def test_typos_get_vectors_from_their_spelling_and_coverage_tells_of_them(model):
    def mistyped(text):
        return " ".join(word[:-2] + word[-1] if len(word) > 4 else word for word in text.split())

    assert precision(model.wv, change=mistyped) > 0.9
    vectors, coverage = model.wv.embed(["my pasword", "card", "語", None], return_coverage=True)
    assert coverage.tolist() == [0.5, 1, 0, 0]
    assert vectors.any(axis=1).tolist() == [True, True, False, False]


def test_every_way_to_give_the_texts_trains_alike(model, tmp_path):
    import pandas

    (tmp_path / "lines").write_text("\n".join(TEXTS))
    broken = [text.replace(" ", "\r\n", 2) for text in TEXTS]
    pandas.DataFrame({"text": broken}).to_csv(tmp_path / "t.csv")
    lists = [text.lower()[:-1].split() for text in TEXTS]
    for source in (tmp_path / "lines", broken, iter(broken), pandas.Series(TEXTS), lists):
        wv = ct2vec.train(source, **SMALL).wv
        assert np.array_equal(wv.vectors, model.wv.vectors)
        assert wv.tokenize == ("spaces" if source is lists else "words")
    from_table = ct2vec.train(tmp_path / "t.csv", column="text", **SMALL)
    assert np.array_equal(from_table.wv.vectors, model.wv.vectors)


def test_texts_of_one_word_and_of_very_many_both_work():
    long = " ".join(TEXTS * 10)
    wv = ct2vec.train([*TEXTS, *["card", "reset"] * 200, long], **SMALL, epochs=1).wv
    assert precision(wv) > 0.9
    assert wv.embed("Card") == pytest.approx(wv.get_vector("card", norm=True), abs=1e-6)
    assert wv.embed(long) == pytest.approx(wv.embed(" ".join(TEXTS)), abs=1e-5)


def test_a_continued_model_keeps_its_index_usable_and_places_new_words(model):
    more = [f"Please, is my {word} ApplePay today?" for word in ("card", "wallet", "visa")] * 10
    new = ct2vec.train(more, init_model=model, workers=1).wv
    assert (model.wv.embed(TEXTS) * new.embed(TEXTS)).sum(axis=1).min() > 0.9
    assert np.array_equal(new["euros"], model.wv["euros"])
    assert new.most_similar_to_given("applepay", ["card", "euros", "reset", "wire"]) == "card"


def test_gensims_class_and_the_vectorizer_have_the_recipe(model):
    lists = [text.lower()[:-1].split() for text in TEXTS]
    assert precision(ct2vec.Word2Vec(lists, **SMALL).wv, top=60) > 0.97
    assert np.array_equal(
        TextVectorizer(vector_size=16).fit_transform(TEXTS), model.wv.embed(TEXTS)
    )


def test_tuning_needs_fused_vectors():
    with pytest.raises(ct2vec.SettingsError, match="set fusion to 1"):
        ct2vec.train(TEXTS, **SMALL, fusion=0)


def test_each_text_comes_once_in_memory_that_does_not_follow_the_stream(monkeypatch):
    monkeypatch.setattr(text_samples, "_STRETCH", 2000)
    monkeypatch.setattr(text_samples, "_MOST_TOKENS", 5000)
    stream = np.arange(500_000, dtype=np.uint32)
    stream[9::10] = LINE_END
    firsts = np.zeros(len(stream), np.uint8)
    tracemalloc.start()
    for texts in shuffled_texts(stream, np.random.default_rng(0)):
        assert set(np.diff(texts.starts)) == {9}
        firsts[texts.ids[texts.starts[:-1]]] += 1
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (firsts[::10] == 1).all()
    assert peak < stream.nbytes / 4


def test_the_gradient_is_that_of_the_loss():
    random = np.random.default_rng(0)
    pairs = Texts(random.integers(7, size=18).astype(np.uint32), np.arange(0, 19, 3))
    rows = random.standard_normal((7, 4))

    def loss(rows):
        sums = pairs.bags(7) @ rows
        first, second = np.split(sums / np.linalg.norm(sums, axis=1, keepdims=True), 2)
        odds = np.exp(4 * first @ second.T)
        return -np.log(odds.diagonal() ** 2 / odds.sum(axis=0) / odds.sum(axis=1)).sum()

    used, gradient = contrastive._gradient(pairs, rows, 4)
    change = random.standard_normal(rows.shape) * 1e-5
    found = 4 * np.vdot(gradient, change[used])
    assert found == pytest.approx((loss(rows + change) - loss(rows - change)) / 2, rel=0.03)


def test_a_broad_corpus_is_tuned_only_a_little(monkeypatch):
    plain = ct2vec.train(TEXTS, tokenize="words", **SMALL, text_epochs=0).wv
    full = ct2vec.train(TEXTS, **SMALL).wv
    monkeypatch.setattr("ct2vec._refining.contrastive._BROAD_VOCABULARY", len(full) // 2)
    broad = ct2vec.train(TEXTS, **SMALL).wv
    turned = [
        1 - (wv.get_normed_vectors() * plain.get_normed_vectors()).sum(axis=1).mean()
        for wv in (broad, full)
    ]
    assert 0 < turned[0] < turned[1] / 10
