import warnings
from pathlib import Path

import numpy as np
import pytest
from gensim.models.fasttext import load_facebook_model
from numpy.testing import assert_allclose, assert_array_equal
from subword_tables import UNSEEN, WORDS, text

import ct2vec
from ct2vec.cli import _train

SMALL = "-input text -output m -bucket 3000 -thread 1"


@pytest.fixture(autouse=True)
def _text(_in_a_folder_without_warnings):
    Path("text").write_text("".join(" ".join(line) + "\n" for line in text()), encoding="utf-8")


@pytest.mark.parametrize("name", ["skipgram", "cbow"])
def test_it_trains_with_fasttexts_defaults_and_writes_its_files(command, name):
    assert command(f"{name} {SMALL} -saveOutput -verbose 0") == (0, "", "")
    defaults = {
        "alpha": 0.05,
        "sample": 1e-4,
        "ns_exponent": 0.5,
        "min_n": 3,
        "max_n": 6,
        "seed": 0,
    }
    expected = ct2vec.train("text", sg=name == "skipgram", bucket=3000, workers=1, **defaults).wv
    printed, model = ct2vec.load_vectors("m.vec"), load_facebook_model("m.bin")
    assert printed.index_to_key == model.wv.index_to_key == ["</s>", *expected.index_to_key]
    assert_array_equal(printed.vectors[1:], expected.vectors)
    assert_allclose(model.wv[WORDS + UNSEEN], expected[WORDS + UNSEEN], atol=1e-6)
    assert_array_equal(ct2vec.load_vectors("m.bin")["</s>"], printed["</s>"])
    assert (model.sg, model.epochs, model.sample) == (name == "skipgram", 5, 1e-4)
    assert model.wv.get_vecattr("</s>", "count") == len(text())
    assert model.syn1neg[1:].any(axis=1).all()
    assert_array_equal(ct2vec.load_vectors("m.output").vectors, model.syn1neg)


def test_each_flag_reaches_its_setting(command):
    flags = "-dim 7 -ws 2 -epoch 3 -minCount 4 -minn 2 -maxn 4 -t 0.5 -lr 0.1 -seed 8 -loss hs"
    status, _, said = command(f"cbow {SMALL} {flags} -lrUpdateRate 50 -wordNgrams 1 -verbose 1")
    assert (status, "Vocab size: 46" in said) == (0, True)
    settings = {"vector_size": 7, "window": 2, "epochs": 3, "min_count": 4, "min_n": 2, "max_n": 4}
    settings |= {"sample": 0.5, "hs": 1, "negative": 0, "sg": 0, "bucket": 3000}
    model = ct2vec.load_model("m.bin")
    assert settings.items() <= vars(model.settings).items()
    expected = ct2vec.train("text", alpha=0.1, seed=8, workers=1, **settings).wv
    assert_allclose(model.wv.vectors, expected.vectors, atol=1e-5)


def test_pretrained_words_are_kept_as_in_fasttext(command):
    Path("start.vec").write_text("3 2\n</s> 0 1\nwalk 1 2\nabsent 3 4\n")
    assert command(f"skipgram {SMALL} -pretrainedVectors start.vec -lr 1e-20 -t 1")[0] == 0
    for name in ("m.vec", "m.bin"):
        wv = ct2vec.load_vectors(name)
        assert len(wv) == len(WORDS) + 2
        assert_allclose(wv[["walk", "absent"]], np.float32([[1, 2], [3, 4]]), atol=1e-5)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"skipgram {SMALL} -label x", "-label is for fastText's supervised"),
        (f"skipgram {SMALL} -wordNgrams 2", "-wordNgrams is for fastText's supervised"),
        (f"cbow {SMALL} -loss ova", "-loss ova is for fastText's supervised"),
        (f"cbow {SMALL} -autotune-duration 5", "supervised"),
        (f"cbow -qnorm {SMALL}", "-qnorm is for fastText's quantisation"),
        (f"cbow {SMALL} -loss hs -saveOutput", "no output vectors"),
        (f"cbow {SMALL} -ws 0", "-ws is 0"),
        (f"cbow {SMALL} -minn 7", "-minn is above -maxn"),
        (f"cbow {SMALL} -minCount 9999", "lower -minCount"),
        ("cbow -input text -output missing/m", "there is no folder"),
        (f"supervised {SMALL}", "has no labels"),
    ],
)
def test_a_refusal_names_the_flag_and_writes_nothing(command, line, message):
    status, _, said = command(line)
    assert status
    assert message in said.splitlines()[-1]
    assert [path.name for path in Path().iterdir()] == ["text"]


@pytest.mark.parametrize(
    ("flags", "warns"),
    [
        ("-maxn 4 -output v", True),
        ("-maxn 4 -output v -save-model m", False),
        ("-maxn 4 -output v -classes 2", False),
        ("-output v", False),
    ],
)
def test_training_says_when_no_output_keeps_the_subwords(capsys, flags, warns):
    with warnings.catch_warnings():
        warnings.simplefilter("always", ct2vec.InputWarning)
        assert _train.main(f"-train text -cbow 0 -iter 1 -size 4 {flags}".split()) == 0
    assert ("add -save-model" in capsys.readouterr().err) == warns
