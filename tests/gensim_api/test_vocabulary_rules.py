"""Word2Vec chooses, orders, counts and starts its words as gensim does."""

import inspect

import gensim
import numpy as np
import pytest
from gensim_texts import SENTENCES, SMALL, topic_sentences, train_more

import ct2vec

TEXT = [*SENTENCES[:60], [], ["rare", "a0"]]
MORE = topic_sentences(30, seed=1, name=lambda topic, rank: f"{topic}{rank + 10}")


def rule(word, count, min_count):
    return {"a0": gensim.utils.RULE_DISCARD, "rare": gensim.utils.RULE_KEEP}.get(word)


def both(**keywords):
    return [kind(vector_size=6, **keywords) for kind in (ct2vec.Word2Vec, gensim.models.Word2Vec)]


def assert_same_words(ours, theirs):
    assert ours.wv.index_to_key == theirs.wv.index_to_key
    assert ours.wv.key_to_index == theirs.wv.key_to_index
    assert ours.wv.expandos["count"].tolist() == theirs.wv.expandos["count"].tolist()
    for name in ("corpus_count", "corpus_total_words", "effective_min_count"):
        assert getattr(ours, name) == getattr(theirs, name)


@pytest.mark.parametrize(
    "method", ["__init__", "build_vocab", "build_vocab_from_freq", "train", "score"]
)
def test_the_signatures_are_gensims(method):
    ours, theirs = (
        [
            (name, each.default)
            for name, each in inspect.signature(getattr(kind, method)).parameters.items()
            if each.kind is each.POSITIONAL_OR_KEYWORD
        ]
        for kind in (ct2vec.Word2Vec, gensim.models.Word2Vec)
    )
    assert ours == theirs


@pytest.mark.parametrize(
    "keywords",
    [{}, {"min_count": 0}, {"sorted_vocab": 0}, {"max_final_vocab": 17, "min_count": 1}, {"hs": 1}],
    ids=str,
)
@pytest.mark.parametrize("trim_rule", [None, rule])
def test_words_counts_and_starting_vectors_are_gensims(keywords, trim_rule):
    ours, theirs = both(seed=7, **keywords)
    for model in (ours, theirs):
        model.build_vocab(TEXT, trim_rule=trim_rule, keep_raw_vocab=True)
    assert_same_words(ours, theirs)
    assert ours.raw_vocab == theirs.raw_vocab
    np.testing.assert_allclose(ours.wv.vectors, theirs.wv.vectors, atol=1e-7)
    for name in ("syn1", "syn1neg"):
        assert np.array_equal(getattr(ours, name, None), getattr(theirs, name, None))
    for model in (ours, theirs):
        model.build_vocab(MORE, update=True, trim_rule=trim_rule)
    assert_same_words(ours, theirs)


@pytest.mark.parametrize("sample", [1e-2, None, 3])
def test_the_report_of_the_separate_steps_is_gensims(sample):
    ours, theirs = both(sample=sample)
    assert ours.scan_vocab(TEXT) == theirs.scan_vocab(TEXT)
    assert ours.prepare_vocab(dry_run=True) == theirs.prepare_vocab(dry_run=True)
    assert not len(ours.wv)


def test_a_file_and_known_counts_give_gensims_words(tmp_path):
    (path := tmp_path / "text").write_text("\n".join(map(" ".join, TEXT)))
    ours, theirs = both()
    for model in (ours, theirs):
        model.build_vocab(corpus_file=str(path))
    assert_same_words(ours, theirs)
    for model in (ours, theirs):
        model.build_vocab_from_freq({"x": 5, "a0": 1, "y": 4}, corpus_count=3, update=True)
    assert_same_words(ours, theirs)
    with pytest.raises(ct2vec.InputError, match=r"count of 'x' is 0\.5"):
        ours.build_vocab_from_freq({"w": 2.0, "x": 0.5})


def test_words_without_any_count_are_refused():
    model = ct2vec.Word2Vec(min_count=0)
    model.build_vocab_from_freq({"a": 0, "b": 0})
    with pytest.raises(ct2vec.SettingsError, match="count of 0"):
        train_more(model, [["a", "b"]])


def test_an_update_keeps_what_was_learnt():
    model = ct2vec.Word2Vec(TEXT, **SMALL, hs=1)
    wv, known = model.wv, len(model.wv)
    before = [np.array(rows) for rows in (wv.vectors, model.syn1neg, model.syn1[:-1])]
    model.build_vocab(MORE, update=True)
    assert model.wv is wv
    for old, new in zip(before, (wv.vectors, model.syn1neg, model.syn1), strict=True):
        assert len(new) == len(wv) > known
        assert np.array_equal(new[: len(old)], old)
    assert len({row.tobytes() for row in wv.vectors}) == len(wv)
    fresh = np.array(wv["a29"]) if "a29" in wv else np.array(wv.vectors[-1])
    train_more(model, MORE)
    assert not (wv.vectors == fresh).all(axis=1).any()


def test_reset_from_shares_nothing_and_trains_as_a_new_model():
    first = ct2vec.Word2Vec(TEXT, **SMALL)
    second = ct2vec.Word2Vec(**SMALL)
    second.reset_from(first)
    second.train(TEXT, total_examples=second.corpus_count, epochs=5)
    assert np.array_equal(first.wv.vectors, second.wv.vectors)
    second.build_vocab(MORE, update=True)
    assert len(first.wv) < len(second.wv)


def test_integer_tokens_stay_integers():
    text = topic_sentences(name=lambda topic, rank: 100 * ord(topic) + rank)
    model = ct2vec.Word2Vec(text, **SMALL)
    assert {type(key) for key in model.wv.index_to_key} == {int}
    assert {key // 100 for key, _ in model.wv.most_similar(9801, topn=5)} == {98}
    assert 3 not in model.wv
    assert train_more(model, np.array(text[:2])) == (24, 24)


def test_limits_on_the_words_and_the_null_word():
    text = [["a"] * 4 + ["b"] * 3 + ["c"] * 3 + ["d"]]
    model = ct2vec.Word2Vec(text, **SMALL, max_vocab_size=2, null_word=1)
    assert model.wv.index_to_key == ["a", "c", "b", "\0"]


def test_odd_sentences_and_tokens_are_told_of():
    with pytest.warns(ct2vec.InputWarning, match="its characters"):
        assert set(ct2vec.Word2Vec(["你好", "好的"], **SMALL).wv.index_to_key) == {*"你好的"}
    with pytest.warns(ct2vec.InputWarning, match="</s> is no word"):
        assert len(ct2vec.Word2Vec([["<s>", "a", "</s>"]], **SMALL).wv) == 2
    with pytest.warns(ct2vec.InputWarning, match="one word"):
        assert ct2vec.Word2Vec([["a", "a"]], **SMALL).wv["a"].any()


@pytest.mark.parametrize(
    ("arguments", "kind", "message"),
    [
        ({"sentences": "corpus.txt"}, TypeError, "as corpus_file"),
        ({"sentences": TEXT, "corpus_file": "x"}, TypeError, "the text once"),
        ({"sentences": [["a"], None]}, TypeError, "sentence 2"),
        ({"sentences": []}, RuntimeError, "no words"),
        ({"sentences": TEXT, "min_count": 999}, RuntimeError, "lower min_count"),
        ({"sentences": TEXT, "negative": 0}, ValueError, "both 0"),
        ({"corpus_file": "absent.txt"}, ValueError, "absent.txt"),
        ({"device": "gpu"}, ValueError, "choose cpu, cuda"),
        ({"recipe": "best"}, ValueError, "tuned, paper"),
    ],
)
def test_a_mistake_is_our_error_and_gensims(arguments, kind, message):
    with pytest.raises(ct2vec.Error, match=message) as caught:
        ct2vec.Word2Vec(**arguments)
    assert isinstance(caught.value, kind)


@pytest.mark.parametrize("keyword", ["size", "iter"])
def test_gensim_3s_keywords_are_refused_as_by_gensim_4(keyword):
    for kind in (ct2vec.Word2Vec, gensim.models.Word2Vec):
        with pytest.raises(TypeError, match=keyword):
            kind(**{keyword: 7})
