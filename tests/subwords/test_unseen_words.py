"""A word that a table does not list, in queries, in files, and after the table is changed."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from forged_models import rewritten
from gensim.models.fasttext import ft_ngram_hashes
from numpy.testing import assert_allclose, assert_array_equal
from subword_tables import FOREIGN, STEMS, UNSEEN, WORDS, random_pair, trained

import ct2vec
from ct2vec._core.subwords import add_rows

QUERIES = {
    "get_vector": ("walkers", True),
    "__getitem__": (["walk", *UNSEEN, "read"],),
    "similarity": ("walkers", "читать"),
    "distances": ("walkers", ["walk", "sing"]),
    "n_similarity": (["walk", "walkers"], UNSEEN[1:]),
    "get_mean_vector": (["walk", *UNSEEN],),
    "most_similar": (["walkers", "read"], ["читать"]),
    "most_similar_cosmul": (["walk", "read"], ["jump"]),
    "similar_by_word": ("rereading",),
    "doesnt_match": (["walk", *UNSEEN],),
    "most_similar_to_given": ("walkers", ["read", *UNSEEN[1:]]),
    "relative_cosine_similarity": ("walkers", "читать"),
}


@pytest.fixture(scope="module", params=[False, True], ids=["plain", "centred"])
def model(request):
    return trained(center=request.param)


@pytest.mark.parametrize("method", QUERIES)
def test_a_query_gives_what_gensim_gives(method):
    ours, theirs = (getattr(table, method)(*QUERIES[method]) for table in random_pair())
    if isinstance(ours, list):
        assert dict(ours) == pytest.approx(dict(theirs), abs=1e-5)
    else:
        assert ours == (theirs if isinstance(ours, str) else pytest.approx(theirs, abs=1e-5))


def test_the_other_queries_treat_it_as_a_listed_word_with_that_vector():
    wv, _ = random_pair()
    listed = wv.vectors_for_all([*WORDS, "walkers", "читать"])
    assert (listed.has_subwords, len(listed)) == (False, len(WORDS) + 2)
    assert wv.closer_than("walkers", "читать") == listed.closer_than("walkers", "читать")
    assert_allclose(wv.distances("walk", ["читать"]), listed.distances("walk", ["читать"]))
    documents = ["walkers", "read"], ["читать"]
    assert wv.wmdistance(*documents) == listed.wmdistance(*documents)
    (batch,) = wv.most_similar_batch(["walkers"])
    assert dict(batch) == pytest.approx(dict(wv.most_similar("walkers")), abs=1e-6)
    assert wv.vectors_for_all(["walkers", "read"], allow_inference=False).index_to_key == ["read"]


def test_a_text_is_embedded_with_it(model):
    wv = model.wv
    expected = wv[["walk", "walkers"]].mean(axis=0)
    assert_allclose(wv.embed(f"walk walkers {FOREIGN}"), expected, atol=1e-6)


def test_it_has_no_row_and_no_count(model):
    wv = model.wv
    assert "walkers" in wv
    assert not wv.has_index_for("walkers")
    with pytest.raises(ct2vec.UnknownWordError):
        wv.get_vecattr("walkers", "count")
    chosen = wv.vectors_for_all(["walkers", "walk"], copy_vecattrs=True)
    assert chosen.expandos["count"].tolist() == [0, wv.get_vecattr("walk", "count")]


def test_a_bucket_without_a_row_counts_as_zeros(model):
    parameters = model._parameters
    buckets = parameters.word_rows["skipgram"].buckets.tolist()
    rows = parameters.rows("skipgram")[len(WORDS) :]
    rows = rows - model.settings.center * parameters.center("skipgram")
    hashes = ft_ngram_hashes("walkers", 3, 5, 50_000)
    found = [rows[buckets.index(bucket)] for bucket in hashes if bucket in buckets]
    assert 0 < len(found) < len(hashes)
    assert_allclose(model.wv["walkers"], np.sum(found, axis=0) / len(hashes), atol=1e-6)
    assert model.wv.most_similar("walkers", topn=1)[0][0][:4] in STEMS["a"]


def test_a_word_with_no_known_ngram_is_not_in_the_table_and_gets_zeros(model):
    for word in (FOREIGN, "", "</s>", "\ud800"):
        assert word not in model.wv
        with pytest.warns(ct2vec.InputWarning, match="no n-gram with a vector"):
            assert not model.wv[word].any()
    assert model.wv.n_similarity(["walk", FOREIGN], ["walk"]) == 1


@pytest.mark.parametrize("way", ["native", "copied", "model", "model's vectors", "pickle", "limit"])
def test_it_keeps_its_vector(model, way):
    model.save("m.ct2vec")
    model.wv.save("v.ctv")
    loaded = {
        "native": lambda: ct2vec.load_vectors("v.ctv"),
        "copied": lambda: ct2vec.KeyedVectors.load("v.ctv"),
        "model": lambda: ct2vec.load_model("m.ct2vec").wv,
        "model's vectors": lambda: ct2vec.load_vectors("m.ct2vec"),
        "pickle": lambda: pickle.loads(pickle.dumps(ct2vec.load_vectors("v.ctv"))),
        "limit": lambda: ct2vec.load_vectors("m.ct2vec", limit=3),
    }[way]()
    if way == "copied":
        Path("v.ctv").write_bytes(b"")
    assert_array_equal(loaded[UNSEEN], model.wv[UNSEEN])


def test_a_saved_model_holds_its_ngrams_once(model):
    model.save("m.ct2vec")
    assert b'"subwords.rows"' not in Path("m.ct2vec").read_bytes()


def test_a_file_of_version_3_opens():
    wv = ct2vec.load_vectors(Path(__file__).parents[1] / "formats" / "version-3.ctv")
    assert (wv.index_to_key, wv["ika"].tolist()) == (["ika"], [1, 2])
    # Of the n-grams <ab and ab>, the first has the row [5, 7], and the offset is [1, 1].
    assert wv["ab"].tolist() == [2, 3]


@pytest.mark.parametrize(
    "change",
    [{"max_n": 10**9}, {"bucket": 1}, {"min_n": "3"}, {"rows": "counts"}, {"encoding": "x"}],
    ids=str,
)
def test_false_facts_about_subwords_are_refused(model, tmp_path, change):
    def forge(metadata, _):
        metadata["subwords"] = json.dumps(json.loads(metadata["subwords"]) | change)

    model.save("m.ct2vec")
    with pytest.raises(ct2vec.InputError, match="subwords cannot be read"):
        ct2vec.load_vectors(rewritten(tmp_path / "forged", forge, "m.ct2vec"))


@pytest.mark.parametrize(
    ("starts", "rows"), [([0, 1, 2], [0, 2]), ([0, 3, 2], [0, 1]), ([0, 2], [0, 1])]
)
def test_the_core_refuses_rows_outside_the_matrix(starts, rows):
    matrix, sums = np.ones((2, 3), np.float32), np.zeros((2, 3), np.float32)
    with pytest.raises(ValueError, match=r"row|starts"):
        add_rows(matrix.view(np.uint8), np.int64(starts), np.uint32(rows), sums)


def test_edits_of_listed_words_leave_it_alone_until_the_size_changes():
    wv, theirs = random_pair()
    wv.add_vector("new", np.ones(6))
    wv["walk"] = np.ones(6)
    assert_allclose(wv["walkers"], theirs["walkers"], atol=1e-6)
    with pytest.warns(ct2vec.InputWarning, match="subwords, which are dropped"):
        wv.vectors = wv.vectors[:, :2]
    assert "walkers" not in wv


def test_aligning_turns_it_with_the_rest(model):
    target = ct2vec.KeyedVectors(12)
    target.add_vectors(model.wv.index_to_key, -model.wv.vectors[:, ::-1])
    aligned = ct2vec.align_vectors(model.wv, target)
    assert_allclose(aligned.wv[UNSEEN], model.wv[UNSEEN] @ aligned.rotation, atol=1e-5)


def test_combining_composes_what_a_part_lacks_and_says_that_subwords_are_dropped():
    wv, _ = random_pair()
    other = ct2vec.KeyedVectors(1)
    other.add_vectors(["walkers", "walk"], [[1], [2]])
    with pytest.warns(ct2vec.InputWarning, match="no subwords"):
        shared, whole = (ct2vec.combine_vectors([other, wv], words=w) for w in ("shared", "all"))
    assert (shared.index_to_key, whole.has_subwords) == (["walk"], False)
    assert whole["walkers"].tolist() == [1, *wv["walkers"]]


def test_after_specialising_it_follows_its_relatives_or_stays(model):
    lexicon = {word: ["sing", "sings"] for word in WORDS if word.startswith("walk")}
    lexicon["walkers"] = ["read"]  # which has no row to move
    moved = ct2vec.specialize(model.wv, lexicon, method="graph").wv
    assert moved.similarity("walkers", "sing") > model.wv.similarity("walkers", "sing") + 0.05
    assert moved.index_to_key == model.wv.index_to_key
    kept = ct2vec.specialize(model.wv, lexicon, method="graph", unlisted="keep").wv
    assert_array_equal(kept[UNSEEN], model.wv[UNSEEN])
    with pytest.warns(ct2vec.InputWarning, match="no subwords"):
        assert not ct2vec.specialize(model.wv, lexicon, method="fit").wv.has_subwords


@pytest.mark.parametrize("ngrams", [{}, {"max_n": 5, "bucket": 50_000}, {"max_n": 4}], ids=str)
def test_training_from_vectors_starts_a_new_word_from_its_ngrams(model, ngrams):
    lines = [WORDS, UNSEEN]
    still = {"sg": 1, "alpha": 1e-20, "min_count": 1, "sample": 0, "epochs": 1, **ngrams}
    new = ct2vec.train(lines, init_vectors=model.wv, **still).wv
    assert_allclose(new.vectors, model.wv[new.index_to_key], atol=1e-5)
    if "bucket" in ngrams:
        assert_allclose(new["hikin"], model.wv["hikin"], atol=1e-5)
