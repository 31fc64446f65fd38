"""A text that is read once, and trained on many times."""

from pathlib import Path

import numpy as np
import pytest
from corpus_texts import counts_in, saved, scan_corpus, seeded, sentences_in, texts
from hypothesis import assume, given
from hypothesis import strategies as st
from topic_runs import matrices, sentences, text_file, train

import ct2vec
from ct2vec.cli import _main, _train

UNEVEN = [*sentences(count=300), ["x", "a0", "y"], ["x", "y"], ["z"]]


@seeded
@given(texts, st.sampled_from(["c.ctc", "c.ctc.gz"]))
def test_it_holds_the_whole_text_before_and_after_saving(tmp_path_factory, text, name):
    assume(expected := sentences_in(text))
    folder = tmp_path_factory.getbasetemp()
    corpus = ct2vec.read_corpus(saved(folder, text), workers=2)
    corpus.save(folder / name)
    for each in (corpus, ct2vec.read_corpus(folder / name)):
        assert list(each) == expected
        assert list(zip(each.words, each.counts, strict=True)) == counts_in(expected)
        assert (len(each), each.token_count) == (len(expected), sum(map(len, expected)))


@pytest.mark.parametrize("keywords", [{}, {"min_count": 2}, {"min_count": 3, "max_final_vocab": 9}])
def test_any_run_gives_what_the_text_gives(keywords):
    corpus = ct2vec.read_corpus(iter(UNEVEN))
    for _ in range(2):
        assert matrices(train(corpus, **keywords)) == matrices(train(UNEVEN, **keywords))


@pytest.mark.parametrize("count", [2, 7, 1000])
def test_shares_hold_every_sentence_once_in_order(count):
    corpus = ct2vec.read_corpus(UNEVEN)
    streams = [
        scan_corpus(corpus, threads=1, share=(rank, count)).encode(corpus.words)
        for rank in range(count)
    ]
    assert np.array_equal(np.concatenate([each.ids for each in streams]), corpus.ids)
    assert np.array_equal(sum(each.counts for each in streams), corpus.counts)


def test_a_sweep_on_the_command_line(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text_file(tmp_path / "text", count=200)
    flags = ["-threads", "1", "-size", "8", "-cbow", "0", "-min-count", "50"]
    assert _train.main(["-train", "text", "-output", "v", "-save-vocab", "v.words", *flags]) == 0
    assert _main.main(["encode", "text", "--output", "c.ctc"]) == 0
    Path("text").unlink()
    assert _train.main(["-train", "c.ctc", "-output", "w", "-save-vocab", "w.words", *flags]) == 0
    assert Path("w").read_bytes() == Path("v").read_bytes()
    assert Path("w.words").read_bytes() == Path("v.words").read_bytes()


def test_version_1_still_opens():
    corpus = ct2vec.read_corpus(Path(__file__).with_name("version-1.ctc"))
    assert list(corpus) == [["ika", "海老", "ika"], ["sea cow"]]


def test_version_2_still_opens():
    ids = ct2vec.read_corpus(Path(__file__).with_name("version-2-integers.ctc"))
    assert list(ids) == [[7, 2**40, 7], [3]]
    words = ct2vec.read_corpus(Path(__file__).with_name("version-2-words.ctc"))
    assert list(words) == [["ika", "tako"], ["ika"]]
    vectors = train(words).wv
    assert np.allclose(vectors.embed(["Tako?"]), vectors.embed(["tako"]))


def test_other_files_and_damage_are_told(tmp_path):
    path = tmp_path / "c.ctc"
    ct2vec.read_corpus([["a", "b", "a"]]).save(path)
    with pytest.raises(ct2vec.InputError, match="encode all the texts together"):
        train([path, text_file(tmp_path / "text", count=1)])
    train(path).save(tmp_path / "model")
    with pytest.raises(ct2vec.InputError, match="holds a model or vectors, not a text"):
        train(tmp_path / "model")
    whole = path.read_bytes()
    for at in range(9, len(whole), 3):
        for content in (whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]):
            (tmp_path / "bad").write_bytes(content)
            with pytest.raises(ct2vec.InputError):
                ct2vec.read_corpus(tmp_path / "bad")
