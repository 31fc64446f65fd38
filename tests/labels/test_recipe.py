"""``train_classifier``: what it learns, from which sources, and what it refuses."""

import csv
import json
import pickle
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from labelled_texts import CUES, FILLERS, marked_lines, tickets
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import precision_recall_fscore_support
from sklearn.model_selection import cross_val_score
from sklearn.utils import estimator_checks

import ct2vec
from ct2vec._classifying.parameters import Link
from ct2vec._labels.calibration import fitted_link
from ct2vec.sklearn import TextClassifier

TEXTS, LABELS = tickets()
NEW, NEW_LABELS = tickets(600, seed=1)


def answers(classifier):
    labels, probabilities = classifier.predict(NEW[:40], -1)
    return labels.tolist(), probabilities.tolist()


def test_it_reads_raw_text_and_typos(classifier):
    assert classifier.labels == ["card lost", "refund", "Überweisung"]
    assert classifier.evaluate(NEW, NEW_LABELS).accuracy == 1
    found, _ = classifier.predict(
        ["STOLEN?!", "(refund)", "U\u0308BERWEISEN", "reimbursment", None]
    )
    assert found[:, 0].tolist() == ["card lost", "refund", "Überweisung", "refund", None]


def test_a_pair_of_words_can_decide():
    texts, labels = ["good", "not good", "bad", "not bad"] * 20, [True, False, False, True] * 20
    assert ct2vec.train_classifier(texts, labels).evaluate(texts, labels).accuracy == 1


def test_probabilities_are_as_often_right_as_they_say():
    """With three labels, a noise of 0.45 leaves 70% of them right."""
    trained = ct2vec.train_classifier(*tickets(1500, noise=0.45))
    assert trained.predict(NEW)[1].mean() == pytest.approx(0.7, abs=0.05)
    assert_allclose(trained.predict(NEW, -1)[1].sum(axis=1), 1, atol=1e-5)


@pytest.mark.parametrize("most_labels", [1, 2])
def test_a_text_of_which_nothing_is_known_gets_the_prior(most_labels):
    texts, labels = tickets(most_labels=most_labels)
    counts = Counter(np.hstack(labels).tolist())
    for names, found in zip(
        *ct2vec.train_classifier(texts, labels).predict(["", "漢字 жук", "zzqx"], -1), strict=True
    ):
        assert_allclose(found, [counts[name] / len(texts) for name in names], rtol=1e-5)


def test_a_list_is_several_labels():
    trained = ct2vec.train_classifier(*tickets(600, most_labels=2))
    assert set(trained.predict(["My wire is missing!"], -1, 0.5)[0][0]) - {None} == {
        "card lost",
        "Überweisung",
    }
    score = trained.evaluate(*tickets(seed=1, most_labels=2))
    assert min(each.f1 for each in score.by_label.values()) > 0.98


def test_among_many_labels_the_link_bends_to_fit():
    random, right = np.random.default_rng(0), Link(-5.0, -2.0, 0.4)
    scores = random.normal(0, 3, (2000, 50))
    chances = 1 / (1 + np.exp(-right.log_odds(scores)))
    gain, link = fitted_link(scores - 5, random.random(scores.shape) < chances, -5)
    assert_allclose([gain, *link], [1, *right], atol=0.15)
    assert_allclose(link.scores(link.log_odds(scores)), scores)


def test_more_labels_than_a_row_has_columns():
    texts = [f"code{n} {FILLERS[n % 7 + copy]}" for n in range(300) for copy in range(4)]
    trained = ct2vec.train_classifier(texts, np.arange(300).repeat(4))
    assert trained._parameters.inputs.shape[1] < 300
    assert trained.evaluate([f"code{n}" for n in range(300)], range(300)).accuracy > 0.97


@pytest.mark.parametrize(
    "names", [[3, 10, -1], [0.5, 1.5, 2.0], ["a b", " x", "=1"], [1, "b", 2.5]]
)
def test_labels_keep_their_type(names):
    renamed = dict(zip(CUES, names, strict=True))
    ct2vec.train_classifier(TEXTS, [renamed[label] for label in LABELS]).save("c")
    found = ct2vec.load_classifier("c").predict(["lost", "refund", "wire"])[0][:, 0].tolist()
    assert [(type(label), label) for label in found] == [(type(name), name) for name in names]


def test_every_source_and_count_of_threads_gives_the_same_classifier(classifier):
    pd, pa = map(pytest.importorskip, ("pandas", "pyarrow"))
    frame = pd.DataFrame({"text": TEXTS, "intent": LABELS})
    frame.to_csv("excel.csv", sep=";", encoding="utf-8-sig", lineterminator="\r\n", index=False)
    frame.to_csv("t.tsv.gz", sep="\t", quoting=csv.QUOTE_ALL)
    frame.to_json("t.jsonl", orient="records", lines=True)
    frame.to_parquet("t.parquet")
    expected, columns = answers(classifier), {"column": "text", "label_column": "intent"}
    for table in frame, pa.table(frame), "excel.csv", "t.tsv.gz", "t.jsonl", Path("t.parquet"):
        assert answers(ct2vec.train_classifier(table, **columns)) == expected
    for workers, given in enumerate(
        [(iter(TEXTS), iter(LABELS)), (frame.text, frame.intent), map(np.array, (TEXTS, LABELS))], 1
    ):
        assert answers(ct2vec.train_classifier(*given, workers=workers)) == expected


def test_lists_in_a_files_cells_and_marks_in_its_lines():
    texts, labels = tickets(most_labels=2)
    with open("t.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("text", "tags"), *zip(texts, labels, strict=True)])
    rows = (json.dumps({"text": a, "tags": b}) + "\n" for a, b in zip(texts, labels, strict=True))
    Path("t.jsonl").write_text("".join(rows))
    expected = answers(ct2vec.train_classifier(texts, labels))
    for name in "t.csv", "t.jsonl":
        assert (
            answers(ct2vec.train_classifier(name, column="text", label_column="tags")) == expected
        )
    Path("t.txt").write_text(marked_lines(texts, labels), "utf-8")
    marked = ct2vec.train_classifier("t.txt")
    assert marked.labels == ["card_lost", "refund", "Überweisung"]
    assert [feature for feature, _ in marked.explain("__label__refund")] == []


def test_rows_without_a_label_or_a_text_are_counted(classifier):
    with pytest.warns(ct2vec.InputWarning, match="3 of 303 rows, since they have no label"):
        trained = ct2vec.train_classifier(["a", "b", "c", *TEXTS], [None, np.nan, "", *LABELS])
    assert answers(trained) == answers(classifier)
    with pytest.warns(ct2vec.InputWarning, match="2 of 302 rows, since they have no text"):
        assert "x" not in ct2vec.train_classifier([None, " ", *TEXTS], [*"xx", *LABELS]).labels


@pytest.mark.parametrize(
    ("texts", "labels", "keywords", "message"),
    [
        (["a", "b"], ["x", "x"], {}, "every text has the label 'x'"),
        (["a", "b"], ["x"], {}, "2 texts and 1 labels"),
        (iter("abc"), ["x", "y"], {}, "3 texts and 2 labels"),
        ([], [], {}, "no texts"),
        (["a", "b"], None, {}, "no text has a label"),
        (["a", "b"], "xy", {}, "labels is a str"),
        (["a", "b"], [1, "1"], {}, "one type"),
        (["a", "b"], [{"x": 1}, "y"], {}, "label 1 is"),
        (["a", "b"], np.eye(2), {}, "zeros and ones"),
        ({"t": ["a", "b"]}, None, {"label_column": "t"}, "needs column"),
        ({"t": ["a", "b"]}, None, {"column": "t", "label_column": "y"}, "'y'"),
        (["a", "b"], [0, 1], {"tokenize": str.split}, "choose words"),
        (["a", "b"], [0, 1], {"vectors": "v", "teacher": "t"}, "not both"),
    ],
)
def test_a_mistake_is_named(texts, labels, keywords, message):
    with pytest.raises(ct2vec.Error, match=message):
        ct2vec.train_classifier(texts, labels, **keywords)


class Encoder:
    """It knows which cues go together."""

    def encode(self, texts):
        words = [set(text.lower().split()) for text in texts]
        return [[*(len(each & set(cues)) for cues in CUES.values()), 0.1] for each in words]


def test_vectors_carry_a_label_to_words_that_no_training_text_has():
    words = [*np.ravel(list(CUES.values())).tolist(), *FILLERS]
    vectors = ct2vec.KeyedVectors(4)
    vectors.add_vectors([word.title() for word in words], np.array(Encoder().encode(words)))
    vectors.save("v.ctv")
    texts = [f"{cues[0]} {filler}" for cues in CUES.values() for filler in FILLERS[:4]]
    labels, unseen = np.repeat(list(CUES), 4), [cues[3] for cues in CUES.values()]
    assert ct2vec.train_classifier(texts, labels).predict(unseen)[1].max() < 0.6
    for given in vectors, "v.ctv":
        found, _ = ct2vec.train_classifier(texts, labels, vectors=given).predict(unseen)
        assert found[:, 0].tolist() == list(CUES)
    with pytest.raises(ct2vec.InputError, match="none of the texts' words"):
        ct2vec.train_classifier(["ein", "zwei"], [1, 2], vectors=vectors)


def test_a_teacher_is_asked_and_is_not_needed_afterwards(classifier):
    taught = pickle.dumps(ct2vec.train_classifier(TEXTS, LABELS, teacher=Encoder(), workers=1))
    assert b"Encoder" not in taught
    assert answers(pickle.loads(taught)) != answers(classifier)
    assert pickle.loads(taught).evaluate(NEW, NEW_LABELS).accuracy == 1


def test_the_scores_are_scikit_learns(classifier):
    texts, labels = tickets(400, seed=2, noise=0.3)
    labels[:5] = ["unseen"] * 5
    score, (found, chances) = classifier.evaluate(texts, labels), classifier.predict(texts)
    found = found[:, 0].tolist()
    expected = precision_recall_fscore_support(
        labels, found, labels=list(score.by_label), zero_division=np.nan
    )
    assert_allclose(list(score.by_label.values()), np.transpose(expected))
    assert score.confusions == Counter(zip(labels, found, strict=True))
    assert score.accuracy == np.mean(np.equal(labels, found))
    assert score.calibration_error == pytest.approx(chances.mean() - score.accuracy, abs=0.01)
    assert f"Accuracy {score.accuracy:.1%} on 400 texts" in str(score)
    with pytest.raises(ct2vec.InputError, match="no text has one of"):
        classifier.evaluate(["a"], ["other"])


def test_an_explanation_adds_up_to_the_log_odds(classifier):
    text = "Why is my card missing, missing?"
    assert classifier.explain(text, topn=1)[0][0] == "missing"
    assert classifier.explain(text, "refund", 99)[-1][0] == "missing"
    # The end of the text is a feature of every text, and is not listed.
    rests = []
    for each in "my card is missing , missing ?", "please repay the transfer":
        names, chances = (row[0] for row in classifier.predict([each], -1))
        logs = dict(zip(names, np.log(chances) - np.log(chances).mean(), strict=True))
        listed = sum(weight for _, weight in classifier.explain(each, "refund", 99))
        rests.append((logs["refund"] - listed) * len(f"{each}  </s>") ** 0.5)
    assert rests[0] == pytest.approx(rests[1], abs=0.01)
    with pytest.raises(ct2vec.SettingsError, match="no label 'other'"):
        classifier.explain(text, "other")


def test_scikit_learns_checks():
    """``check_estimator`` runs next to none on an estimator of strings, so they are named."""
    for check in (
        *("estimator_cloneable", "estimator_repr", "valid_tag_types", "mixin_order"),
        *("no_attributes_set_in_init", "parameters_default_constructible", "get_params_invariance"),
        *("do_not_raise_errors_in_init_or_set_params", "set_params", "estimators_unfitted"),
    ):
        getattr(estimator_checks, f"check_{check}")("TextClassifier", TextClassifier())


def test_the_estimator(classifier):
    estimator = pickle.loads(pickle.dumps(TextClassifier().fit(TEXTS, LABELS)))
    assert_array_equal(estimator.predict(NEW), NEW_LABELS)
    chances = estimator.predict_proba([*NEW, None])
    assert_array_equal(estimator.classes_[chances[:-1].argmax(axis=1)], NEW_LABELS)
    assert_allclose(chances[:-1].max(axis=1), classifier.predict(NEW)[1][:, 0], rtol=1e-5)
    assert_allclose(chances[-1], [LABELS.count(label) / 300 for label in CUES], rtol=1e-5)
    numbers = np.unique(LABELS, return_inverse=True)[1]
    assert cross_val_score(TextClassifier(), TEXTS, numbers, cv=2).min() > 0.95
    with pytest.raises(ValueError, match="continuous"):
        TextClassifier().fit(TEXTS, np.linspace(0, 1, 300))
