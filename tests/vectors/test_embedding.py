"""One vector for each text, from the vectors alone and through scikit-learn."""

import pickle
import subprocess
import sys

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks
from topic_runs import sentences

import ct2vec
from ct2vec.sklearn import TextVectorizer

pd, pl, pa = map(pytest.importorskip, ("pandas", "polars", "pyarrow"))

TEXTS = [" ".join(words).capitalize() + "!" for words in sentences(count=300)]
TOPICS = [text[0] for text in TEXTS]
SMALL = {"vector_size": 8, "sample": 0}


@pytest.fixture
def wv():
    table = ct2vec.KeyedVectors(2)
    table.add_vectors(["the", "ika"], [[3, 0], [0, 6]])
    table.set_vecattr("the", "count", 999)
    table.set_vecattr("ika", "count", 1)
    return table


def test_means_of_strings_and_lists(wv):
    texts = ["the ika\nika unknown", ["ika"], "", None, "The"]
    found = wv.embed(iter(texts))
    assert (found.tolist(), found.dtype) == ([[1, 4], [0, 6], [0, 0], [0, 0], [3, 0]], np.float32)
    assert wv.embed("The, IKA!", tokenize="words").tolist() == [1.5, 3]
    assert wv.embed(["ika", ""], normalize=True).tolist() == [[0, 1], [0, 0]]
    assert wv.embed([]).shape == (0, 2)
    assert wv.embed(["the"] * 4096 + ["ika"])[-2:].tolist() == [[3, 0], [0, 6]]
    for column in (pd.Series, pl.Series, pa.array):
        assert wv.embed(column(["ika", None])).tolist() == [[0, 6], [0, 0]]


def test_without_a_rule_an_unknown_token_is_tried_by_the_rule_words(wv):
    wv.add_vectors(["Sydney", "sydney", "c++", "c"], [[1, 1], [2, 2], [4, 4], [8, 8]])
    same = {
        "The IKA.": ["the", "ika"],
        "the-ika\u00a0\uff49ka": ["the", "ika", "ika"],
        "(Sydney), SYDNEY": ["Sydney", "sydney"],
        "c++ ika " + "x" * (2 << 20): ["c++", "ika"],
    }
    for text, words in same.items():
        for given in text, text.split(" "):
            np.testing.assert_allclose(wv.embed([given])[0], wv[words].mean(axis=0), 1e-6)
    assert wv.embed("The ika", tokenize="spaces").tolist() == [0, 6]


@pytest.mark.parametrize("dtype", [object, str])
def test_columns_of_texts_are_not_tokens(wv, dtype):
    table = np.array(list(zip(TEXTS, TEXTS[::-1], strict=True)), dtype)
    for call in wv.embed, TextVectorizer().fit, TextVectorizer(wv).fit([]).transform:
        with pytest.raises(ct2vec.InputError, match="2 columns of text; choose one"):
            call(table)
    for rows in table.tolist(), table[:, :1].tolist(), map(tuple, table):
        with pytest.raises(ct2vec.InputError, match="rows of texts"):
            TextVectorizer(min_count=1).fit(rows)
    assert wv.embed(np.array([["the ika"], ["ika"]], dtype)).tolist() == [[1.5, 3], [0, 6]]


def test_frequent_words_weigh_less(wv):
    weights = np.array([0.001, 0.5])
    expected = weights @ wv.vectors / weights.sum()
    np.testing.assert_allclose(wv.embed("the ika", weighting="frequency"), expected, 1e-6)
    del wv.expandos["count"]
    with pytest.warns(ct2vec.InputWarning, match="Zipf"):
        np.testing.assert_allclose(wv.embed("the ika", weighting="frequency"), [1, 4], 1e-2)


def test_integers_are_keys_and_never_rows(wv):
    ids = ct2vec.KeyedVectors(2)
    ids.add_vectors([1, 0], wv.vectors)
    assert ids.embed(np.array([[0, 7], [1, 1]])).tolist() == [[0, 6], [3, 0]]
    for table, texts in ((wv, [[0]]), (ids, ["0"])):
        with pytest.raises(ct2vec.InputError, match="all strings or all integers"):
            table.embed(texts)


def test_mistakes(wv):
    for texts in (["a", 7], ["a", [0.5]], ["a", b"b"]):
        with pytest.raises(ct2vec.InputError, match="text 2 is the"):
            wv.embed(texts)
    with pytest.raises(ct2vec.InputError, match="one column of a table"):
        wv.embed(pd.DataFrame({"ika": ["the"], "the": ["ika"]}))
    with pytest.raises(ct2vec.SettingsError, match="choose from mean, frequency"):
        wv.embed(["ika"], weighting="sum")
    with pytest.warns(ct2vec.InputWarning, match=r"read as \['Ika!'\]"):
        wv.embed(["", "Ika!"], tokenize="spaces")


@pytest.mark.parametrize(
    "check",
    [
        "check_estimator_cloneable",
        "check_estimator_repr",
        "check_estimator_tags_renamed",
        "check_valid_tag_types",
        "check_mixin_order",
        "check_no_attributes_set_in_init",
        "check_parameters_default_constructible",
        "check_do_not_raise_errors_in_init_or_set_params",
        "check_get_params_invariance",
        "check_set_params",
        "check_transformers_unfitted",
        "check_get_feature_names_out_error",
    ],
)
def test_the_checks_of_scikit_learn_that_need_no_numbers(check):
    if not hasattr(estimator_checks, check):
        pytest.skip("this scikit-learn is older than the check")
    getattr(estimator_checks, check)("TextVectorizer", TextVectorizer())


def test_fitting_is_repeatable_and_survives_pickling():
    vectorizer = TextVectorizer(**SMALL, weighting="frequency")
    with pytest.raises(NotFittedError):
        vectorizer.transform(TEXTS)
    features = vectorizer.fit_transform(iter(TEXTS))
    model = ct2vec.train(TEXTS, tokenize="words", workers=1, **SMALL)
    assert np.array_equal(features, model.wv.embed(TEXTS, weighting="frequency"))
    assert np.array_equal(clone(vectorizer).fit_transform(sentences(count=300)), features)
    assert np.array_equal(pickle.loads(pickle.dumps(vectorizer)).transform(TEXTS[:5]), features[:5])
    with pytest.raises(ValueError, match="one string"):
        vectorizer.transform("a text")


def test_a_search_over_a_pipeline():
    pipeline = make_pipeline(TextVectorizer(sample=0, normalize=True), LogisticRegression())
    grid = {"textvectorizer__vector_size": [1, 8], "textvectorizer__epochs": [5]}
    search = GridSearchCV(pipeline, grid, cv=2, error_score="raise").fit(pd.Series(TEXTS), TOPICS)
    assert (search.best_params_["textvectorizer__vector_size"], search.best_score_) == (8, 1)


@pytest.mark.parametrize("selected", ["text", ["text"]])
def test_a_column_of_a_frame_with_named_output(selected):
    frame = pd.DataFrame({"text": [None, *TEXTS]}, index=range(5, 306))
    step = make_column_transformer((TextVectorizer(**SMALL), selected))
    result = step.set_output(transform="pandas").fit_transform(frame)
    assert result.columns[-1] == "textvectorizer__textvectorizer7"
    assert result.index.equals(frame.index)
    assert np.array_equal(result[1:], TextVectorizer(**SMALL).fit_transform(TEXTS))


def test_given_vectors_keep_their_rule(tmp_path):
    model = ct2vec.train(TEXTS, tokenize="words", **SMALL)
    model.save(tmp_path / "model")
    for given in (model, model.wv, tmp_path / "model"):
        found = clone(TextVectorizer(given)).fit([]).transform(TEXTS)
        assert np.array_equal(found, model.wv.embed(TEXTS))
    with pytest.raises(ct2vec.SettingsError, match="window has no effect"):
        TextVectorizer(model, window=2).fit(TEXTS)


def test_a_model_of_gensims_interface_gives_its_vectors():
    model = ct2vec.Word2Vec([["ika", "tako"]], vector_size=2, min_count=1, sample=0)
    assert np.array_equal(TextVectorizer(model).fit_transform(["ika"]), model.wv[["ika"]])


def test_importing_ct2vec_loads_none_of_these_libraries():
    code = "import sys, ct2vec; assert not {'sklearn', 'pandas', 'pyarrow'} & sys.modules.keys()"
    subprocess.run([sys.executable, "-c", code], check=True)
