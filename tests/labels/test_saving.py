"""A classifier's own file, fastText's file of it, and the command that writes them."""

import csv
import json
import pickle
import shlex
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from classifier_files import LOSSES, made_up_classifier, odd_text
from labelled_texts import marked_lines, tickets
from numpy.testing import assert_allclose, assert_array_equal

import ct2vec
from ct2vec._storage.container import open_container
from ct2vec._storage.tensors import json_tensor
from ct2vec.cli._main import main

NEW, NEW_LABELS = tickets(60, seed=1)


def assert_same(first, second, texts=(*NEW, "")):
    for one, other in zip(first.predict(texts, -1), second.predict(texts, -1), strict=True):
        assert_array_equal(one, other)


@pytest.mark.parametrize("name", ["c.ct2vec", "c.ct2vec.gz"])
@pytest.mark.parametrize("mmap", [False, True])
def test_a_saved_or_pickled_classifier_gives_the_same_bits(classifier, name, mmap):
    classifier.save(name)
    loaded = ct2vec.load_classifier(name, mmap=mmap)
    assert_same(loaded, classifier)
    assert_same(pickle.loads(pickled := pickle.dumps(loaded)), classifier)
    assert (len(pickled) < 1000) == (mmap and name == "c.ct2vec")


def test_the_first_version_of_the_file_still_opens():
    stored = ct2vec.load_classifier(Path(__file__).with_name("version-4.ct2vec"))
    labels, chances = stored.predict(["A GUITAR?", "paris", "?"])
    assert labels[:2, 0].tolist() == ["music", 7]
    assert_allclose(chances[:, 0], [0.99298, 0.98728, 0.66667], rtol=1e-4)


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("seed", range(3))
def test_fasttexts_classifiers_are_saved_and_explained_too(loss, seed):
    content, words, labels = made_up_classifier(seed, loss=loss, labels=2, has_line_end=0)
    Path("m.bin").write_bytes(content)
    (classifier := ct2vec.load_classifier("m.bin")).save("m.ct2vec")
    random = np.random.default_rng(seed)
    texts = [odd_text(random, words, labels) for _ in range(20)]
    for text in texts:
        (label,), (chance,) = (each[0] for each in classifier.predict([text]))
        total = sum(weight for _, weight in classifier.explain(text, topn=10**6))
        total *= 2 if loss == "softmax" else 1  # the other label's score is as far below the mean
        assert label is None or chance == pytest.approx(1 / (1 + np.exp(-total)), abs=0.01)
    saved = ct2vec.load_classifier("m.ct2vec")
    assert_allclose(saved.predict(texts, -1)[1], classifier.predict(texts, -1)[1], atol=0.01)
    with pytest.raises(ct2vec.OutputError, match="came from a fastText file"):
        classifier.save("copy.ftz")


@pytest.mark.parametrize("most_labels", [1, 2])
def test_fasttext_gives_the_same_labels_from_its_file(most_labels):
    fasttext = pytest.importorskip("fasttext")
    ours = ct2vec.train_classifier(*tickets(most_labels=most_labels, noise=0.2), tokenize="spaces")
    ours.save("c.ftz")
    theirs, (labels, chances) = fasttext.load_model("c.ftz"), ours.predict(NEW)
    found = [theirs.f.predict(text + "\n", 1, 0, "strict")[0] for text in NEW]
    assert np.mean([name[9:] for _, name in found] == labels[:, 0]) > 0.95
    assert np.abs([chance for chance, _ in found] - chances[:, 0]).mean() < 0.1


def test_fasttexts_file_cannot_hold_the_rule(classifier):
    with pytest.warns(ct2vec.InputWarning, match="splits at spaces alone"):
        classifier.save("c.ftz")


@pytest.mark.parametrize(
    "change",
    [
        *({"labels": []}, {"labels": [[1], 2, 3]}, {"labels": ["a"]}, {"loss": "hs"}),
        *({"word_count": 1}, {"bucket": 1}, {"max_n": -1}, {"min_n": 0}, {"word_ngrams": 0}),
        *({"recipe": {}}, {"recipe": 3}, {"label_prefix": 1}),
        {"recipe": {"edition": 99, "text_count": 1, "usual_gain": 1.0, "link": []}},
        {"recipe": {"edition": 1, "text_count": "1", "usual_gain": 1.0, "link": []}},
        {"recipe": {"edition": 1, "text_count": 1, "usual_gain": 1.0, "link": [0.0] * 3}},
    ],
    ids=str,
)
def test_a_forged_file_is_refused(classifier, change):
    classifier.save("c")
    content = open_container("c", "ct2vec-classifier")
    tensors = content.tensors | {"settings": json_tensor(content.json("settings") | change)}
    replace(content, tensors=tensors, metadata={}).write("forged", "ct2vec-classifier")
    with pytest.raises(ct2vec.InputError, match=r"damaged|later release"):
        ct2vec.load_classifier("forged")


def test_damage_and_the_wrong_door_are_named(classifier, capsys):
    classifier.save("c")
    with pytest.raises(ct2vec.InputError, match="holds a classifier"):
        ct2vec.load_vectors("c")
    assert main(["predict", "c", "c"]) == 1
    assert "ct2vec classify" in capsys.readouterr().err
    content = bytearray(Path("c").read_bytes())
    content[2000] ^= 1
    Path("c").write_bytes(content)
    with pytest.raises(ct2vec.InputError, match="checksum"):
        ct2vec.load_classifier("c")


def write_table(name, texts, labels):
    with open(name, "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("text", "intent"), *zip(texts, labels, strict=True)])


TRAIN = "train-classifier t.csv --column text --label-column intent -q --output c"


def test_the_command_trains_scores_and_plots(classifier, capsys):
    pytest.importorskip("matplotlib")
    write_table("t.csv", *tickets())
    assert main(shlex.split(TRAIN)) == 0
    assert "on 300 texts" in capsys.readouterr().out
    assert_same(ct2vec.load_classifier("c"), classifier)
    write_table("test.csv", [*NEW, "x"], [*NEW_LABELS, "$a^$<b>\x1b"])
    assert main(shlex.split(f"{TRAIN} --test test.csv --plot confusions.svg")) == 0
    assert "Accuracy 98.4% on 61 texts" in (printed := capsys.readouterr().out)
    assert "\x1b" not in printed
    assert r"$a^$&lt;b&gt;\x1b" in Path("confusions.svg").read_text("utf-8")
    Path("marked").write_text(marked_lines(*tickets()), "utf-8")
    assert main(shlex.split("train-classifier marked -q --output marked.ct2vec")) == 0


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--test missing.csv", "missing.csv"),
        ("--test other.csv", "'text'"),
        ("--plot p.jpg", ".png or .svg"),
        ("--output t.csv", "t.csv"),
        ("--label-column topic", "'topic'"),
        ("--vectors missing.bin", "missing.bin"),
    ],
)
def test_a_mistake_is_one_line_before_any_work(capsys, flags, message):
    write_table("t.csv", NEW, NEW_LABELS)
    Path("other.csv").write_text("body,intent\na,b\n")
    assert main(shlex.split(f"{TRAIN} {flags}")) > 0
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert not Path("c").exists()


def test_a_spreadsheet_gets_no_formula_from_a_label_or_a_converted_text():
    ct2vec.train_classifier(["a", "b"], ["=A1", -1]).save("c")
    Path("in.jsonl").write_text(json.dumps({"text": "@a a"}) + '\n{"text": "b"}\n')
    Path("in.csv").write_text("text,n\na,1\nb,2\n")
    for name in "in.jsonl", "in.csv":
        assert main(shlex.split(f"classify c {name} --column text -q --output {name}.csv")) == 0
        rows = list(csv.reader(Path(f"{name}.csv").read_text().splitlines()))
        assert [row[-2] for row in rows] == ["label", "'=A1", "-1"]
    assert "'@a a" in Path("in.jsonl.csv").read_text()
