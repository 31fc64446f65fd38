"""Every answer, against fastText's own module, on made-up models and on ones that it trains."""

import math
from pathlib import Path

import numpy as np
import pytest
from classifier_files import LOSSES, made_up_classifier, odd_text
from numpy.testing import assert_allclose, assert_array_equal
from subword_tables import UNSEEN, WORDS, text

import ct2vec
from ct2vec import fasttext as ours
from ct2vec._core import classify as core
from ct2vec._core import train

theirs = pytest.importorskip("fasttext")

KERNELS = [name for name in train.kernel_names() if name in core.kernel_names()]
TOLERANCE = 1e-4
# The most by which two neighbours in fastText's table of the sigmoid differ.
STEP = 1 / 128


def both(content, **options):
    Path("made.bin").write_bytes(content)
    return ours.load_model("made.bin", **options), theirs.load_model("made.bin")


def steps_taken(found, expected, every, threshold, has_steps):
    """Holds one text's pairs of probability and label against fastText's, but for ties.

    ``every`` has fastText's probability of each label. Rounding can move a score over a step of
    the table, so the probabilities that did that are counted.
    """
    tolerance = TOLERANCE + STEP * has_steps
    for (probability, label), (its_probability, _) in zip(found, expected, strict=False):
        assert abs(probability - its_probability) < tolerance
        assert abs(probability - every.get(label, 0)) < tolerance
    assert len({label for _, label in found}) == len(found)
    for probability, _ in found[len(expected) :] + expected[len(found) :]:
        assert abs(probability - threshold) < tolerance
    return sum(abs(probability - every.get(label, 0)) >= TOLERANCE for probability, label in found)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("loss", LOSSES)
def test_made_up_models_give_fasttexts_answers_on_odd_texts(loss, kernel, monkeypatch):
    monkeypatch.setenv("CT2VEC_KERNEL", kernel)
    has_steps, stepped, compared = loss in ("ova", "ns"), 0, 0
    # fastText fills a table of ten million negatives for each model with ns.
    for seed in range(4 if loss == "ns" else 40):
        seed += 1000 * KERNELS.index(kernel) + 100 * LOSSES[loss]
        content, words, labels = made_up_classifier(seed, loss=loss)
        model, peer = both(content, mmap=seed % 2)
        random = np.random.default_rng(seed)
        texts = [odd_text(random, words, labels) for _ in range(9)]
        k, threshold = int(random.choice([1, 1, 2, 5, -1])), random.choice([0, 0, 0.1, 0.4])
        lists = zip(*model.predict(texts, k, threshold), strict=True)
        arrays = zip(*ct2vec.load_classifier("made.bin").predict(texts, k, threshold), strict=True)
        spelt = {label.removeprefix("__label__"): label for label in labels}
        for line, listed, (names, numbers) in zip(texts, lists, arrays, strict=True):
            own = [spelt[name] for name in names if name is not None], numbers
            answers = [model.predict(line, k, threshold), listed, own]
            cases = [(line + "\n", list(zip(p.tolist(), names))) for names, p in answers]  # noqa: B905
            for raw in line, line + "\nmore", line.encode()[1:-1] + b" \x80\x80\x80\x80\x80z\n":
                cases.append((raw, model.f.predict(raw, k, threshold, "strict")))
            for raw, found in cases:
                expected = peer.f.predict(raw, k, threshold, "strict")
                every = {label: p for p, label in peer.f.predict(raw, -1, 0, "strict")}
                assert bool(found) == bool(expected) or threshold, seed
                stepped += steps_taken(found, expected, every, threshold, has_steps)
                compared += len(found)
    assert stepped <= compared / 1000 * has_steps
    assert compared > 100


@pytest.mark.parametrize("seed", range(12))
def test_the_dictionary_and_the_vectors_are_fasttexts(seed):
    content, words, labels = made_up_classifier(seed, loss="softmax")
    model, peer = both(content)
    for name in "words", "labels":
        assert getattr(model, name) == getattr(peer, name)
        found, expected = (getattr(each, f"get_{name}")(True) for each in (model, peer))
        assert (found[0], found[1].tolist()) == (expected[0], expected[1].tolist())
    assert (model.is_quantized(), model.get_dimension()) == (
        peer.is_quantized(),
        peer.get_dimension(),
    )
    for name, value in vars(model.f.getArgs()).items():
        assert str(value) == str(getattr(peer.f.getArgs(), name)), name
    for word in [*words[:9], "</s>", "unseen", "漢字かな", "two words", "", "z" * 1100]:
        assert (word in model, model.get_word_id(word)) == (word in peer, peer.get_word_id(word))
        assert model.get_subword_id(word) == peer.get_subword_id(word)
        (pieces, rows), expected = model.get_subwords(word), peer.get_subwords(word)
        assert (pieces, rows.tolist()) == (expected[0], expected[1].tolist())
        assert_allclose(model[word], peer[word], atol=1e-3)
    assert list(map(model.get_label_id, [*labels, "x9"])) == [*range(len(labels)), -1]
    assert_allclose(model.get_input_vector(3), peer.get_input_vector(3), rtol=1e-6)
    random = np.random.default_rng(seed)
    texts = [odd_text(random, words, labels) for _ in range(9)]
    assert model.get_line(texts) == peer.get_line(texts)
    for line in texts:
        assert_allclose(model.get_sentence_vector(line), peer.get_sentence_vector(line), atol=1e-3)


def test_tokenize():
    random = np.random.default_rng(0)
    lines = "\n".join(odd_text(random, ["a"], ["__label__b"]) for _ in range(20))
    assert ours.tokenize(lines) == ours.FastText.tokenize(lines) == theirs.tokenize(lines)


@pytest.mark.parametrize("k", [1, 3, -1])
def test_ties_of_one_vs_all_fall_as_in_fasttext(k):
    content, words, labels = made_up_classifier(loss="ova", labels=130, dim=3, dsub=0)
    model, peer = both(content)
    found, expected = model.predict(words[1:], k)[0], peer.predict(words[1:], k)[0]
    assert np.mean([a == b for a, b in zip(found, expected, strict=True)]) > 0.95
    assert len(set(model.predict(words[1], -1)[1])) < len(labels)


def test_results_have_fasttexts_types():
    model, peer = ours.load_model("m.bin"), theirs.load_model("m.bin")

    def shape(value):
        if isinstance(value, np.ndarray):
            return value.dtype, value.shape
        return (type(value), *map(shape, value)) if isinstance(value, list | tuple) else type(value)

    for call in [
        lambda m: m.predict("a b", k=2),
        lambda m: m.predict(text="a b", threshold=1.1),
        lambda m: m.predict(["a b", ""], 3),
        lambda m: m.predict(["a b"], threshold=1.1),
        lambda m: m.predict([]),
        lambda m: m.f.predict("a b", 2, 0.0, "strict"),
        lambda m: m.f.predict("", 2, 0.0, "strict"),
        lambda m: m.f.multilinePredict(["a\n", ""], 2, 0.0, "strict"),
        lambda m: (m["a"], m.get_sentence_vector("a"), m.get_subwords("a"), m.get_labels(True)),
        lambda m: (m.get_input_matrix(), m.get_output_matrix(), m.get_nearest_neighbors("a", 2)),
    ]:
        assert shape(call(model)) == shape(call(peer))
    for call in [
        lambda m: m.predict("a\nb"),
        lambda m: m.predict(["\n"]),
        lambda m: m.predict("a", 0),
    ]:
        for each in model, peer:
            with pytest.raises(ValueError, match=r"one line at a time|1 or higher"):
                call(each)


def test_a_label_that_is_not_utf8_follows_on_unicode_error():
    model, peer = both(made_up_classifier(prefix="\udcff", loss="softmax", labels=3)[0])
    for texts in "a b", ["a b"]:
        assert model.predict(texts, 2, 0, "replace")[0] == peer.predict(texts, 2, 0, "replace")[0]
        with pytest.raises(UnicodeDecodeError):
            model.predict(texts)


def test_version_11_has_no_character_ngrams():
    model, peer = both(made_up_classifier(version=11, lengths=(2, 4), loss="softmax", labels=3)[0])
    assert model.f.getArgs().maxn == 0
    assert_allclose(model.predict("unseen a", 3)[1], peer.predict("unseen a", 3)[1], atol=TOLERANCE)


def same(found, expected):
    return found == pytest.approx(expected, nan_ok=True, abs=1e-6)


@pytest.mark.parametrize("loss", ["softmax", "hs", "ova"])
@pytest.mark.parametrize("has_line_end", [0, 1])
def test_precision_and_recall_are_fasttexts(loss, has_line_end):
    chosen = {"labels": 7, "dim": 8, "lengths": (0, 0), "word_ngrams": 1, "prefix": "__label__"}
    content, words, labels = made_up_classifier(loss=loss, has_line_end=has_line_end, **chosen)
    model, peer = both(content)
    odd = ["", "no label", "__label__x a", labels[0], f"{labels[1]} a </s> {labels[2]} the"]
    lines = [f"{labels[n % 6]} {word} {labels[n % 4]}" for n, word in enumerate(words)]
    Path("t").write_text("\n".join(odd + lines))
    for k, threshold in (1, 0), (3, 0), (-1, 0.6):
        assert same(model.test("t", k, threshold), peer.test("t", k, threshold))
        found, expected = (each.test_label("t", k, threshold) for each in (model, peer))
        assert found.keys() == expected.keys()
        assert all(same(found[label], expected[label]) for label in found)


def test_files_that_fasttext_wrote_give_its_answers_and_are_saved_unchanged():
    lines = [f"__label__{n % 256} {' '.join(words)}" for n, words in enumerate(text())]
    Path("t").write_text("\n".join(lines))
    # fastText fills its matrix in tenths, one on each thread, and leaves any rest to chance.
    settings = {"dim": 10, "thread": 10, "wordNgrams": 2, "maxn": 3, "bucket": 600, "lr": 1}
    peer = theirs.train_supervised("t", verbose=0, **settings)
    for quantising in None, {"cutoff": 300, "qnorm": True, "qout": True, "dsub": 4}:
        if quantising:
            peer.quantize(**quantising)
        peer.save_model("trained")
        model = ours.load_model("trained")
        for line in lines[:9]:
            found, expected = (m.f.predict(line, -1, 0, "strict") for m in (model, peer))
            assert dict(map(reversed, found)) == pytest.approx(dict(map(reversed, expected)), 1e-4)
        model.save_model("again")
        assert Path("again").read_bytes() == Path("trained").read_bytes()


@pytest.mark.parametrize("k", [2, -1])
def test_the_curves_are_fasttexts(k):
    content, words, labels = made_up_classifier(
        loss="ova", labels=3, dsub=0, dim=8, prefix="__label__"
    )
    model, peer = both(content)
    Path("t").write_text("".join(f"{labels[n % 3]} {word}\n" for n, word in enumerate(words[1:])))
    meter, expected = model.get_meter("t", k), peer.f.getMeter("t", k)
    assert_allclose(
        np.transpose(meter.score_vs_true(labels[1])), expected.scoreVsTrue(1), atol=1e-6
    )
    assert_allclose(np.transpose(meter.precision_recall_curve()), expected.precisionRecallCurve())
    curve = np.transpose(meter.precision_recall_curve(labels[2]))
    assert_allclose(curve, expected.precisionRecallCurveLabel(2))
    assert math.isclose(meter.precision_at_recall(0.3), expected.precisionAtRecall(0.3))
    assert meter.recall_at_precision(0.3, labels[0]) == expected.recallAtPrecisionLabel(0, 0.3)


def test_word_vectors_are_fasttexts():
    Path("text").write_text("".join(" ".join(words) + "\n" for words in text()))
    peer = theirs.train_unsupervised("text", dim=10, bucket=500, epoch=1, thread=10, verbose=0)
    peer.save_model("vectors.bin")
    model = ours.load_model("vectors.bin")
    assert model.labels == model.words == peer.words
    for word in WORDS[:3] + UNSEEN:
        assert_allclose(model[word], peer[word], atol=1e-6)
        found, expected = (
            dict(map(reversed, m.get_nearest_neighbors(word, 99))) for m in (model, peer)
        )
        assert found == pytest.approx(expected, abs=1e-5)
    found, expected = (
        dict(map(reversed, m.get_analogies(*WORDS[:3], k=99))) for m in (model, peer)
    )
    assert found == pytest.approx(expected, abs=1e-5)
    assert list(found.values()) == sorted(found.values(), reverse=True)
    for line in "", "walks\tand  rereading читать":
        assert_allclose(model.get_sentence_vector(line), peer.get_sentence_vector(line), atol=1e-6)
    with pytest.raises(ValueError, match="word vectors"):
        model.predict("walk")


def test_new_matrices_are_used_and_saved():
    model = ours.load_model("m.bin")
    inputs, outputs = model.get_input_matrix()[:, :5], model.get_output_matrix()[:, :5]
    model.set_matrices(inputs, outputs)
    model.save_model("narrow.bin")
    peer = theirs.load_model("narrow.bin")
    assert_array_equal(peer.get_input_matrix(), inputs)
    assert_allclose(model.predict("a b", 7)[1], peer.predict("a b", 7)[1], atol=TOLERANCE)
    with pytest.raises(ct2vec.SettingsError, match="rows"):
        model.set_matrices(inputs[1:], outputs)
