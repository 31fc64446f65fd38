"""fastText's .bin, against files that fastText wrote, against gensim, and field by field."""

import gzip
import pickle
import tracemalloc
import warnings
from pathlib import Path

import numpy as np
import pytest
from gensim.models import fasttext as gensim
from gensim.test.utils import datapath
from numpy.testing import assert_allclose, assert_array_equal
from subword_tables import UNSEEN, WORDS, fasttext_file, mean_of, text, trained

import ct2vec


def loaded(content, name="m.bin", **options):
    Path(name).unlink(missing_ok=True)  # the last one may still be mapped
    Path(name).write_bytes(content)
    return ct2vec.load_vectors(name, **options)


@pytest.mark.parametrize("name", ["lee_fasttext", "crime-and-punishment", "toy-model"])
def test_a_bin_gives_the_vectors_of_the_vec_that_fasttext_wrote_with_it(name):
    wv, printed = (ct2vec.load_vectors(datapath(f"{name}.{kind}")) for kind in ("bin", "vec"))
    assert wv.index_to_key == printed.index_to_key
    # The oldest fastText gave </s> n-grams, and no later one does.
    words = [word for word in wv.index_to_key if (name, word) != ("lee_fasttext", "</s>")]
    assert_allclose(wv[words], printed[words], rtol=1e-4, atol=1e-6)  # it prints five digits


@pytest.mark.parametrize("name", ["lee_fasttext", "lee_fasttext_new", "non_ascii_fasttext"])
def test_unseen_words_and_counts_are_gensims(name):
    path = datapath(f"{name}.bin")
    wv, theirs = ct2vec.load_vectors(path), gensim.load_facebook_vectors(path)
    assert_allclose(wv[[*UNSEEN, "漢字"]], theirs[[*UNSEEN, "漢字"]], atol=1e-6)
    assert_array_equal(wv.expandos["count"], theirs.expandos["count"])


@pytest.mark.parametrize(
    "form", [{}, {"old": True}, {"version": 11}, {"labels": ["__label__a"]}, {"qout": 1}], ids=str
)
def test_each_form_of_the_file(form):
    content, inputs = fasttext_file(**form)
    for wv in loaded(content), loaded(gzip.compress(content), "m.bin.gz"):
        assert wv.index_to_key == ["</s>", "ika", "über"]
        expected = [inputs[0], mean_of(inputs, "über", 2), mean_of(inputs, "tako")]
        assert_allclose(wv[["</s>", "über", "tako"]], expected, atol=1e-6)
    assert_allclose(loaded(content, limit=2)["über"], mean_of(inputs, "über"), atol=1e-6)


def test_a_file_without_ngrams_is_plain_vectors():
    content, inputs = fasttext_file(maxn=0)
    wv = loaded(content)
    assert (wv.has_subwords, wv.vectors.tolist()) == (False, inputs[:3].tolist())


def test_another_encoding_names_the_words_and_changes_no_vector(command):
    content, _ = fasttext_file([b"ika", b"\xfcber"])
    with pytest.warns(ct2vec.InputWarning, match="not utf-8"):
        expected = loaded(content)[["\udcfcber", "\udcfcbel"]]
    assert_array_equal(loaded(content, encoding="latin-1")[["über", "übel"]], expected)
    command("convert m.bin m.ctv --encoding latin-1")
    command("convert m.ctv again.bin --format fasttext")
    again = ct2vec.load_vectors("again.bin", encoding="latin-1")
    assert_allclose(again[["über", "übel"]], expected, atol=1e-6)


def test_a_repeated_word_keeps_its_first_vector():
    content, inputs = fasttext_file(["ika", "ika", "uni"])
    with pytest.warns(ct2vec.InputWarning, match="repeats a word"):
        wv = loaded(content)
    assert_allclose(wv.vectors, [mean_of(inputs, "ika", 0), mean_of(inputs, "uni", 2)], atol=1e-6)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"model": 3}, r"supervised.*\.ftz"),
        ({"quantised": 1}, r"quantised.*\.ftz"),
        ({"pruned": 5}, r"pruned.*\.ftz"),
        ({"version": 13}, "version 13"),
        ({"dim": -3}, "-3 dimensions"),
        ({"dim": 4}, "10 x 3, and its header makes it 10 x 4"),
        ({"bucket": 2**31 - 1}, "input matrix claims"),
        ({"bucket": 2**30, "rows": 2**30 + 3}, "no room for its input matrix"),
        ({"rows": 2**62}, "input matrix claims"),
        ({"output_rows": 0}, "output matrix claims"),
        ({"count": 5}, "5 words among 3 entries"),
        ({"count": 2**30, "entries": 2**30}, "no room for its 1,073,741,824 words"),
        ({"maxn": 2**30}, "limit is 100"),
    ],
    ids=str,
)
def test_what_cannot_be_read_is_named(change, cause):
    with pytest.raises(ct2vec.InputError, match=f"m.bin .*{cause}"):
        loaded(fasttext_file(**change)[0])


def test_a_real_classifier_is_named():
    with pytest.raises(ct2vec.InputError, match="supervised"):
        ct2vec.load_vectors(datapath("pang_lee_polarity_fasttext.bin"))


def test_a_file_of_any_other_length_is_refused():
    content, _ = fasttext_file()
    for length in range(4, len(content)):
        with pytest.raises(ct2vec.InputError, match="the file is cut"):
            loaded(content[:length])
    with pytest.raises(ct2vec.InputError, match="3 bytes follow"):
        loaded(content + b"abc")


def peak_bytes(work):
    tracemalloc.start()
    try:
        return work(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_one_search_holds_no_matrix_and_agrees_with_later_ones(monkeypatch):
    monkeypatch.setattr("ct2vec._vectors.composed_rows.usable_cores", lambda: 2)
    wv = trained(vector_size=1000, bucket=500, epochs=1).wv
    wv.add_vectors(map(str, range(8000)), np.random.default_rng(0).normal(size=(8000, 1000)))
    wv._write("m.bin", "fasttext")
    mapped = ct2vec.load_vectors("m.bin")
    first, peak = peak_bytes(lambda: mapped.most_similar(["walkers", "7"]))
    assert peak < wv.vectors.nbytes / 3
    for other in mapped, wv, pickle.loads(pickle.dumps(ct2vec.load_vectors("m.bin"))):
        assert dict(other.most_similar(["walkers", "7"])) == pytest.approx(dict(first), abs=1e-5)
    assert isinstance(mapped._vectors, np.ndarray)


def test_a_mapped_table_can_be_changed():
    content, inputs = fasttext_file()
    wv = loaded(content)
    wv.add_vector("uni", [1, 2, 3])
    assert_allclose(wv[["ika", "uni"]], [mean_of(inputs, "ika", 1), [1, 2, 3]], atol=1e-6)
    assert Path("m.bin").read_bytes() == content


@pytest.mark.parametrize("settings", [{}, {"center": True}, {"max_n": 0}], ids=str)
def test_gensim_reads_what_is_written(command, settings):
    model = trained(**settings)
    model.wv.add_vector("added", np.ones(12))
    model.save("m.ct2vec")
    assert command("convert m.ct2vec m.bin --format fasttext")[0] == 0
    words = [*WORDS, "added", *UNSEEN * model.wv.has_subwords]
    for wv in gensim.load_facebook_model("m.bin").wv, ct2vec.load_vectors("m.bin"):
        assert_allclose(wv[words], model.wv[words], atol=1e-5)


def test_writing_does_not_hold_the_buckets():
    wv = trained(bucket=500_000).wv
    _, peak = peak_bytes(lambda: wv._write("m.bin", "fasttext"))
    assert peak < Path("m.bin").stat().st_size / 4


def test_a_word_with_a_nul_is_refused():
    wv = ct2vec.KeyedVectors(1)
    wv.add_vector("a\0b", [1])
    with pytest.raises(ct2vec.OutputError, match="has a NUL"):
        wv._write("m.bin", "fasttext")


def test_a_bin_opens_as_a_model_and_trains_on():
    content, inputs = fasttext_file(["ika", "</s>", "über"])
    wv, model = loaded(content), ct2vec.load_model("m.bin")
    assert model.wv.index_to_key == ["ika", "über"]
    assert_allclose(model.wv[["über", "tako"]], wv[["über", "tako"]], atol=1e-6)
    assert_array_equal(model._parameters.rows("skipgram", "outputs"), -inputs[[0, 2]])
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ct2vec.InputWarning)
        later = ct2vec.train(text(50), init_model="m.bin", alpha=1e-20)
    chosen = {"window": 4, "negative": 3, "min_n": 2, "max_n": 3, "bucket": 7, "ns_exponent": 0.5}
    assert chosen.items() <= vars(later.settings).items()
    assert_allclose(later.wv[["über", "tako"]], wv[["über", "tako"]], atol=1e-6)
    assert later.wv.has_index_for("walk")
