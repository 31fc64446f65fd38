"""Loading, damage, mapping and pickles."""

import gzip
import multiprocessing
import pickle
import struct
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from classifier_files import dense, made_up_classifier, packed, topic_classifier
from gensim.test.utils import datapath
from numpy.testing import assert_array_equal
from subword_tables import fasttext_file

import ct2vec
from ct2vec import fasttext

TEXTS = ["the ika", "über unseen"]
LOADERS = pytest.mark.parametrize("load", [ct2vec.load_classifier, fasttext.load_model])
QUANTISED = {"dim": 1, "dsub": 1, "kept_share": 0.3, "bucket": 64, "qnorm": 1, "qout": 1}


def written(content, name="made.bin"):
    Path(name).unlink(missing_ok=True)  # the last one may still be mapped
    Path(name).write_bytes(content)
    return name


def answers(model):
    return np.array(model.predict(TEXTS, 2)[1])


def small(inputs=((1, 2), (3, 4)), outputs=((1, 0), (0, 1)), counts=(1, 1, 1, 1), **settings):
    matrices = dense(np.array(inputs)), dense(np.array(outputs).reshape(-1, 2))
    labels = ["__label__a", "__label__b"][: len(counts) - 2]
    return packed(["</s>", "ika"], labels, counts, *matrices, 2, **settings)


def test_a_file_of_any_other_length_is_one_error():
    content = made_up_classifier(labels=2, **QUANTISED)[0]
    for length in [*range(4, 130), *range(130, len(content), 23), len(content) - 1]:
        with pytest.raises(ct2vec.InputError, match="the file is cut"):
            ct2vec.load_classifier(written(content[:length]))
    with pytest.raises(ct2vec.InputError, match="2 bytes follow"):
        ct2vec.load_classifier(written(content + b"ab"))


@LOADERS
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"<!DOCTYPE html><html>" * 9, "web page"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (gzip.compress(topic_classifier(), mtime=0), "gzip"),
        (b"2 2\nika 1 2\ntako 3 4\n", "not a fastText model"),
        (small(loss=9), "loss is not one of"),
        (small(outputs=(), counts=(1, 1)), "without a label"),
        (small(counts=(1, 1, -5, 1)), "counts of its labels"),
        (small(inputs=((1, np.nan), (3, 4))), "nan or inf"),
        (small(outputs=((1, np.inf), (3, 4))), "nan or inf"),
        (small(inputs=np.ones((3, 2)), bucket=1, word_ngrams=10**9), "limit is 100"),
        (small(kept=[(0, 0)], bucket=1), "pruned but not quantised"),
        (small(kept=[(5, 0)], bucket=5), "pruned n-grams"),
        (small(kept=[(1, 0), (2, 0)], bucket=5), "pruned n-grams"),
        (small(kept=[(1, 0), (1, 1)], bucket=5), "pruned n-grams"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_classifier_is_named(load, content, cause):
    with pytest.raises(ct2vec.InputError, match=f"made.bin .*{cause}"):
        load(written(content))


def test_word_vectors_are_no_classifier():
    with pytest.raises(ct2vec.InputError, match=r"word vectors.*load_vectors"):
        ct2vec.load_classifier(written(fasttext_file()[0]))
    with pytest.raises(ct2vec.InputError, match="load_classifier"):
        ct2vec.load_vectors("m.bin")


@pytest.mark.parametrize("load", [ct2vec.load_vectors, ct2vec.load_model, fasttext.load_model])
@pytest.mark.parametrize("mode", [1, 2])
def test_florets_bin_is_named(load, mode):
    content = fasttext_file()[0]
    with pytest.raises(ct2vec.InputError, match=r"floret.*\.vec"):
        load(written(content[:52] + struct.pack("<2i", mode, 2) + content[52:]))


@LOADERS
@pytest.mark.parametrize("loss", ["softmax", "ova", "hs"])
def test_a_nan_in_a_mapped_row_is_named_when_it_is_met(load, loss):
    model = load(written(small(inputs=((1, 2), (np.nan, 4)), loss=loss)), mmap=True)
    assert len(model.predict(["tako"])[0]) == 1
    with pytest.raises(ct2vec.InputError, match=r"made.bin is damaged.*nan"):
        model.predict(["ika"])


def test_a_classifier_from_before_2017_opens():
    classifier = ct2vec.load_classifier(datapath("pang_lee_polarity_fasttext.bin"))
    assert sorted(classifier.predict(["a film"], 2)[0][0]) == ["neg", "pos"]


@LOADERS
@pytest.mark.parametrize("mmap", [False, True])
def test_a_compressed_or_open_file_loads_and_pickles_whole(load, mmap):
    expected = answers(load("m.bin"))
    with open("m.bin", "rb") as file:
        sources = [written(gzip.compress(Path("m.bin").read_bytes()), "m.bin.gz"), file]
        pickles = [pickle.dumps(load(source, mmap=mmap)) for source in sources]
    Path("m.bin.gz").unlink()
    for each in pickles:
        assert answers(pickle.loads(each)) == pytest.approx(expected, abs=1e-6)


@LOADERS
@pytest.mark.parametrize("chosen", [{"labels": 2}, {"labels": 130}, QUANTISED], ids=str)
def test_a_loaded_model_and_its_pickle_need_no_file(load, chosen):
    content = made_up_classifier(loss="softmax", **{"dim": 50, "dsub": 0, "labels": 3} | chosen)[0]
    model = load(written(content))
    expected = answers(model)
    Path("made.bin").write_bytes(bytes(len(content)))
    for each in model, pickle.loads(pickle.dumps(model)), pickle.loads(pickle.dumps(model, 5)):
        assert_array_equal(answers(each), expected)


@pytest.mark.parametrize(
    ("chosen", "share"), [({"labels": 2, "dsub": 0}, 0.03), ({"dsub": 5, "kept_share": None}, 1.1)]
)
def test_a_pickle_holds_rows_that_are_folded_or_still_coded(chosen, share):
    usual = {"loss": "softmax", "dim": 50, "labels": 20, "bucket": 5000}
    content = made_up_classifier(**usual | chosen)[0]
    assert len(pickle.dumps(ct2vec.load_classifier(written(content)))) < share * len(content)


@LOADERS
def test_a_mapped_model_pickles_as_its_name_and_minds_its_file(load, tmp_path, monkeypatch):
    model = load("m.bin", mmap=True)
    pickled = pickle.dumps(model)
    assert len(pickled) < 500
    monkeypatch.chdir("/")
    assert_array_equal(answers(pickle.loads(pickled)), answers(model))
    content = (tmp_path / "m.bin").read_bytes()
    written(content[:-4] + bytes(4), tmp_path / "m.bin")
    with pytest.raises(ct2vec.InputError, match="has changed"):
        pickle.loads(pickled)
    (tmp_path / "m.bin").unlink()
    with pytest.raises(FileNotFoundError, match="mmap=True"):
        pickle.loads(pickled)


def test_a_mapped_matrix_is_not_copied():
    classifier = ct2vec.load_classifier("m.bin", mmap=True)
    assert not classifier._parameters.inputs.flags.writeable


def test_spawned_processes_give_the_same_answers():
    models = [ct2vec.load_classifier("m.bin", mmap=True), fasttext.load_model("m.bin")]
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        for model in models:
            assert_array_equal(pool.apply(model.predict, (TEXTS, 2))[1], answers(model))


def test_the_first_pickles_still_open():
    content = Path(__file__).with_name("version-1.pickle").read_bytes()
    expected, models = pickle.loads(content)
    assert [type(model).__name__ for model in models] == ["Classifier", "Classifier", "_FastText"]
    for model, probabilities in zip(models, expected, strict=True):
        assert answers(model) == pytest.approx(np.array(probabilities), abs=1e-6)


def test_the_comparisons_with_fasttext_are_not_skipped():
    assert find_spec("fasttext_pybind"), "install the extra dev again, for fasttext-numpy2"
