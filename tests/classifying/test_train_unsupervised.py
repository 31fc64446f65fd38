"""``train_unsupervised`` is ``ct2vec skipgram`` under fastText's names."""

from pathlib import Path

import pytest
from numpy.testing import assert_allclose
from subword_tables import text

import ct2vec
from ct2vec import fasttext
from ct2vec.cli import _main

theirs = pytest.importorskip("fasttext")

SMALL = {"dim": 12, "bucket": 5000, "t": 0, "thread": 1, "verbose": 0}


@pytest.fixture(autouse=True)
def _with_a_text():
    Path("text").write_text("".join(" ".join(words) + "\n" for words in text()))


@pytest.mark.parametrize(("kind", "loss"), [("skipgram", "ns"), ("cbow", "hs")])
def test_it_learns_and_saves_the_commands_file_which_fasttext_reads(kind, loss, capfd):
    model = fasttext.train_unsupervised("text", kind, 0.1, loss=loss, min_count=2, **SMALL)
    assert model.get_nearest_neighbors("walkers", 1)[0][1][:4] in ("walk", "jump", "hike")
    assert (model.lr, model.dim, model.minCount, model.maxn, model.loss.name) == (
        0.1,
        12,
        2,
        6,
        loss,
    )
    assert capfd.readouterr() == ("", "")
    model.save_model("saved.bin")
    flags = " ".join(f"-{name} {value}" for name, value in SMALL.items())
    line = f"{kind} -input text -output ran -lr 0.1 -loss {loss} -minCount 2 {flags}"
    assert _main.main(line.split()) == 0
    assert Path("saved.bin").read_bytes() == Path("ran.bin").read_bytes()
    assert_allclose(theirs.load_model("saved.bin")["walkers"], model["walkers"], atol=1e-6)


def test_pretrained_vectors_give_their_words_and_their_size():
    Path("v.vec").write_text("2 3\nwalk 1 2 3\nika 4 5 6\n")
    model = fasttext.train_unsupervised(input="text", pretrainedVectors="v.vec", maxn=0, verbose=0)
    assert (model.dim, model["ika"].tolist()) == (3, [4, 5, 6])


@pytest.mark.parametrize(
    ("keywords", "kind", "cause"),
    [
        ({"dim": 0}, ct2vec.SettingsError, "^dim is 0"),
        ({"thread": 0}, ct2vec.SettingsError, "^thread is 0"),
        ({"model": "supervised"}, ct2vec.SettingsError, "skipgram, cbow"),
        ({"loss": "softmax"}, ct2vec.SettingsError, "ns, hs"),
        ({"size": 5}, TypeError, "unexpected keyword argument 'size'"),
        ({"input": "other"}, TypeError, "multiple values"),
    ],
)
def test_a_mistake_is_named_in_fasttexts_words(keywords, kind, cause):
    with pytest.raises(kind, match=cause):
        fasttext.train_unsupervised("text", **keywords)
