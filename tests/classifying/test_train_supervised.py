"""``train_supervised``, ``quantize`` and autotuning, whose files fastText itself must load."""

import pickle
import shlex
import time
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from classifier_files import LOSSES
from labelled_texts import CUES, marked_lines, tickets
from numpy.testing import assert_allclose, assert_array_equal

import ct2vec
from ct2vec import fasttext
from ct2vec._classifying.centroids import quantised
from ct2vec._core.train import kernel_names
from ct2vec.cli._main import main

theirs = pytest.importorskip("fasttext")

SMALL = {"dim": 10, "lr": 1.0, "epoch": 10, "thread": 1, "verbose": 0}
NGRAMS = {"wordNgrams": 2, "minn": 3, "maxn": 4, "bucket": 5000}
ASKED = ["my card is stolen", "wire wire please", "reimbursment unheard-of", ""]


@pytest.fixture(autouse=True)
def _with_labelled_lines(_in_a_folder_with_classifiers):
    Path("train").write_text(marked_lines(*tickets()), "utf-8")
    Path("valid").write_text(marked_lines(*tickets(60, seed=1)), "utf-8")


def trained(path="train", **settings):
    return fasttext.train_supervised(path, **SMALL | settings)


def assert_fasttext_agrees(model, name):
    model.save_model(name)
    for other in theirs.load_model(name), pickle.loads(pickle.dumps(model)):
        for text in ASKED:
            ours, its = (m.f.predict(f"{text}\n", -1, 0.01, "strict") for m in (model, other))
            its = {label: probability for probability, label in its}
            assert {label: p for p, label in ours} == pytest.approx(its, abs=0.008)
        assert_allclose(model["refund"], other["refund"], atol=1e-5)


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("settings", [{}, NGRAMS | {"thread": 2}], ids=["words", "n-grams"])
def test_each_loss_learns_and_fasttext_predicts_the_same(loss, settings):
    model = trained(loss=loss, **settings)
    assert model.test("valid")[1] > 0.95
    assert_fasttext_agrees(model, "model.bin")


def test_the_dictionary_and_the_settings_are_fasttexts():
    Path("train").write_text(Path("train").read_text("utf-8") + "__label__rare my\toff\n", "utf-8")
    settings = {"minCount": 2, "minCountLabel": 2, "dim": 4, "verbose": 0, "thread": 10}
    with pytest.warns(ct2vec.InputWarning, match="leaves out 1 line"):
        ours = fasttext.train_supervised("train", **settings)
    its = theirs.train_supervised("train", **settings)
    for listed in "get_words", "get_labels":
        found = [dict(zip(*getattr(m, listed)(True), strict=True)) for m in (ours, its)]
        assert found[0] == found[1]
    for name in "lr", "epoch", "bucket", "minn", "maxn", "wordNgrams", "neg", "label":
        assert getattr(ours, name) == getattr(its, name)


def test_several_labels_on_a_line():
    Path("several").write_text(marked_lines(*tickets(600, most_labels=2)), "utf-8")
    labels, _ = trained("several", loss="ova").predict("my stolen refund is not today", -1, 0.5)
    assert set(labels) == {"__label__card_lost", "__label__refund"}


def test_a_file_sorted_by_label_trains_as_well_as_a_shuffled_one():
    lines = marked_lines(*tickets(3000, noise=0.3)).splitlines(keepends=True)
    Path("sorted").write_text("".join(sorted(lines)), "utf-8")
    assert trained("sorted", epoch=1).test("valid")[1] > 0.95


def test_one_thread_and_one_seed_give_the_same_bytes():
    for name, seed in ("first", 1), ("again", 1), ("other", 2):
        trained(seed=seed, **NGRAMS).save_model(name)
    assert Path("first").read_bytes() == Path("again").read_bytes() != Path("other").read_bytes()


def test_buckets_that_no_text_uses_take_no_row():
    tracemalloc.start()
    trained(dim=100, wordNgrams=2, epoch=1).predict("a b")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2_000_000 * 100 * 4 / 20


def test_pretrained_vectors_bring_their_words():
    vectors = ct2vec.KeyedVectors(3)
    for row, cues in zip(np.eye(3), CUES.values(), strict=True):
        vectors.add_vectors([*cues, f"un{cues[0]}"], np.tile(row, (5, 1)))
    vectors.save_word2vec_format("v.vec")
    model = trained(pretrainedVectors="v.vec", dim=None)
    assert_array_equal(model["unrefund"], [0, 1, 0])
    assert model.predict("unrefund")[0] == ("__label__refund",)
    with pytest.raises(ct2vec.SettingsError, match="3 dimensions"):
        trained(pretrainedVectors="v.vec")


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"qnorm": True, "dsub": 3, "qout": True},
        {"cutoff": 300, "retrain": True, "input": "train"},
    ],
    ids=str,
)
@pytest.mark.parametrize("loss", ["softmax", "hs"])
def test_a_quantised_model_is_small_and_fasttext_predicts_the_same(options, loss):
    model = trained(loss=loss, **NGRAMS)
    model.quantize(**options)
    assert model.is_quantized()
    assert model.test("valid")[1] > 0.95
    assert_fasttext_agrees(model, "model.ftz")
    assert Path("model.ftz").stat().st_size < 5000 * 10 * 4 / 3
    with pytest.raises(ValueError, match="quantised already"):
        model.quantize()


@pytest.mark.parametrize("kernel", kernel_names())
@pytest.mark.parametrize("width", [1, 2, 3])
def test_each_piece_gets_its_nearest_centroid(kernel, width, monkeypatch):
    monkeypatch.setenv("CT2VEC_KERNEL", kernel)
    matrix = np.random.default_rng(0).standard_normal((700, 6), np.float32)
    coded = quantised(matrix, width, 2, codes_norms=False)
    pieces = matrix.reshape(700, -1, 1, width)
    least = ((pieces - coded.centroids) ** 2).sum(axis=3).min(axis=2).sum(axis=1)
    assert_allclose(((coded[:] - matrix) ** 2).sum(axis=1), least, atol=1e-5)
    assert least.mean() < 0.3


def test_autotuning_beats_the_given_settings_and_keeps_those_that_were_named():
    named = {"thread": 1, "verbose": 0, "dim": 8, "bucket": 10_000}
    Path("few").write_text(marked_lines(*tickets(30)), "utf-8")
    plain, start = fasttext.train_supervised("few", **named), time.monotonic()
    tuning = {"autotuneValidationFile": "valid", "autotuneDuration": 1}
    tuned = fasttext.train_supervised("few", **named, **tuning)
    assert time.monotonic() - start < 30  # and not the default 300
    assert tuned.test("valid")[1] > plain.test("valid")[1]
    assert tuned.dim == 8
    fasttext.train_supervised("train", **named, **tuning, autotuneModelSize="12k").save_model("m")
    assert Path("m").stat().st_size <= 12_000
    assert theirs.load_model("m").is_quantized()


def test_the_commands_write_what_the_functions_do():
    flags = " ".join(f"-{name} {value}" for name, value in (SMALL | NGRAMS).items())
    assert main(shlex.split(f"supervised -input train -output m -saveOutput {flags}")) == 0
    assert main(shlex.split("quantize -input train -output m -cutoff 300 -qnorm")) == 0
    (model := trained(**NGRAMS)).save_model("own.bin")
    assert_allclose(ct2vec.load_vectors("m.vec")["refund"], model["refund"], atol=1e-5)
    assert ct2vec.load_vectors("m.output").index_to_key == model.labels
    model.quantize(cutoff=300, qnorm=True)
    model.save_model("own.ftz")
    for kind in "bin", "ftz":
        assert Path(f"m.{kind}").read_bytes() == Path(f"own.{kind}").read_bytes()


@pytest.mark.parametrize(
    ("content", "settings", "message"),
    [
        ("a b\n", {}, "has no labels"),
        ("__label__x a\n", {}, "only one label"),
        (None, {"lr": 0}, "lr is 0"),
        (None, {"lr": 1e20}, "diverged"),
        (None, {"loss": "hinge"}, "choose from"),
        (None, {"wordNgrams": 2, "bucket": 0}, "need buckets"),
        (None, {"autotuneDuration": 5}, "no effect without"),
        (None, {"autotuneValidationFile": "missing"}, "missing"),
        (None, {"autotuneValidationFile": "valid", "autotuneMetric": "auc"}, "choose f1"),
    ],
)
def test_a_mistake_is_named(content, settings, message):
    if content:
        Path("train").write_text(content)
    with pytest.raises(ct2vec.Error, match=message):
        trained(**settings)
