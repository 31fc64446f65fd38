"""patch_gensim reaches other libraries, whenever they were imported, and spares gensim's own."""

import copy
import pickle
import sys
from types import ModuleType

import gensim
import numpy as np
import pytest
from gensim_texts import SENTENCES, SMALL, train_more

import ct2vec

LIBRARY = """
import gensim
from gensim.models import Word2Vec
from gensim.models.word2vec import Word2Vec as Renamed

class Walker(Word2Vec):
    def __init__(self, text):
        super().__init__(text, vector_size=4)

def models(text):
    kinds = Word2Vec, Renamed, gensim.models.Word2Vec, gensim.models.word2vec.Word2Vec
    return [Walker(text), *(kind(text, vector_size=4) for kind in kinds)]
"""
TEXT = SENTENCES[:30]


@pytest.fixture
def library(monkeypatch):
    monkeypatch.setitem(sys.modules, "graph_library", module := ModuleType("graph_library"))
    return module


@pytest.mark.parametrize("is_imported_first", [True, False])
def test_a_library_gets_our_class(library, is_imported_first):
    if is_imported_first:
        exec(LIBRARY, vars(library))
    with ct2vec.patch_gensim():
        ct2vec.patch_gensim().close()
        if not is_imported_first:
            exec(LIBRARY, vars(library))
        for model in library.models(TEXT):
            assert isinstance(model, ct2vec.Word2Vec)
            assert isinstance(model.wv, ct2vec.KeyedVectors)
    if is_imported_first:
        assert not any(isinstance(model, ct2vec.Word2Vec) for model in library.models(TEXT))
    assert gensim.models.Word2Vec is gensim.models.word2vec.Word2Vec is not ct2vec.Word2Vec


def test_gensims_own_models_still_train_save_and_load(tmp_path):
    path = str(tmp_path / "model")
    documents = [gensim.models.doc2vec.TaggedDocument(words, [0]) for words in TEXT]
    with ct2vec.patch_gensim():
        for model in (
            gensim.models.Doc2Vec(documents, vector_size=4).to_gensim(),
            gensim.models.FastText(TEXT, vector_size=4, bucket=50).to_gensim(),
            gensim.models.Word2Vec(TEXT, vector_size=4).to_gensim(),
        ):
            text = documents if hasattr(model, "dv") else TEXT
            model.train(text, total_examples=len(text), epochs=1)
            model.save(path)
            loaded = type(model).load(path)
            assert type(loaded) is type(model)
            assert np.array_equal(loaded.wv.vectors, model.wv.vectors)
        assert len(ct2vec.Word2Vec.from_gensim(gensim.utils.SaveLoad.load(path)).wv) > 1


def test_a_program_reads_back_the_vectors_of_either_class(tmp_path):
    path, theirs = str(tmp_path / "vectors"), gensim.models.Word2Vec(TEXT)
    with ct2vec.patch_gensim():
        for wv in (gensim.models.Word2Vec(TEXT).wv, theirs.wv):
            wv.save(path)
            assert np.array_equal(gensim.models.KeyedVectors.load(path).vectors, wv.vectors)
    assert "load" not in vars(gensim.models.KeyedVectors)


def test_an_object_that_gensim_made_works_under_our_class():
    theirs = gensim.models.Word2Vec(TEXT, **SMALL, hs=1)
    stored, expected = pickle.dumps(theirs), ct2vec.Word2Vec.from_gensim(theirs)
    with ct2vec.patch_gensim():
        model = pickle.loads(stored)
    for each in (model, expected):
        train_more(each)
    assert np.array_equal(model.wv.vectors, expected.wv.vectors)


@pytest.mark.parametrize(("name", "keywords"), [("Word2Vec", {}), ("FastText", {"bucket": 50})])
def test_a_program_still_loads_pickles_and_copies_gensims_own_models(tmp_path, name, keywords):
    kind, path = getattr(gensim.models, name), str(tmp_path / "cached")
    (theirs := kind(TEXT, vector_size=4, **keywords)).save(path)
    with ct2vec.patch_gensim():
        patched = getattr(gensim.models, name)
        stored = pickle.dumps(theirs)
        loaded = patched.load(path), patched.load(path, mmap="r"), pickle.loads(stored)
        for model in (*loaded, copy.copy(theirs), copy.deepcopy(theirs)):
            assert (type(model), isinstance(model, patched)) == (kind, True)
            assert np.array_equal(model.wv.vectors, theirs.wv.vectors)
        loaded[0].save(path)
        patched(TEXT, vector_size=4, **keywords).save(tmp_path / "ours")
        assert type(patched.load(tmp_path / "ours")) is getattr(ct2vec, name)
    assert b"ct2vec" not in stored
    assert type(pickle.loads(stored)) is type(kind.load(path)) is kind
    with pytest.raises(ct2vec.InputError, match="is a pickle"):
        getattr(ct2vec, name).load(path)


def test_our_objects_pass_for_gensims(tmp_path):
    class Index:
        def most_similar(self, vector, topn):
            return [("first", float(np.linalg.norm(vector)))] * topn

    with ct2vec.patch_gensim():
        model = gensim.models.FastText(TEXT, vector_size=4, bucket=50)
        assert isinstance(model.wv, gensim.models.fasttext.FastTextKeyedVectors)
        plain = pickle.loads(pickle.dumps(gensim.models.Word2Vec(TEXT, vector_size=4)))
        assert isinstance(plain.wv, gensim.models.KeyedVectors)
        assert len(plain.cum_table) == len(plain.wv)
        plain.wv.allocate_vecattrs(["tag"], [int])
        assert plain.wv.get_vecattr("a0", "tag") == 0
        assert plain.wv.most_similar("a0", topn=1, indexer=Index()) == [("first", pytest.approx(1))]
        gensim.models.fasttext.save_facebook_model(model, tmp_path / "m.bin")
        with pytest.warns(DeprecationWarning, match="load_facebook_model"):
            loaded = gensim.models.FastText.load_fasttext_format(tmp_path / "m.bin")
        assert np.array_equal(loaded.wv.vectors, model.wv.vectors)
    assert not isinstance(plain.wv, gensim.models.KeyedVectors)


def test_gensims_c_code_trains_on_our_arrays():
    documents = [gensim.models.doc2vec.TaggedDocument(words, [0]) for words in TEXT]
    keywords, results = {"vector_size": 100, "workers": 1, "sample": 0}, []
    for share in (np.array, lambda vectors: vectors):
        doc2vec = gensim.models.Doc2Vec(**keywords)
        doc2vec.build_vocab(documents)
        doc2vec.wv.vectors = share(ct2vec.Word2Vec(TEXT, **keywords).wv.vectors)
        train_more(doc2vec, documents)
        results.append(doc2vec.wv.vectors)
    np.testing.assert_allclose(*results, atol=1e-6)


@pytest.mark.parametrize(("name", "keywords"), [("Word2Vec", {}), ("FastText", {"bucket": 50})])
def test_as_with_a_pickle_the_file_decides_what_load_gives(tmp_path, name, keywords):
    path = str(tmp_path / "saved")
    with ct2vec.patch_gensim():
        model = getattr(gensim.models, name)(TEXT, vector_size=4, **keywords)
        for saved, kinds in (model, [gensim.models.Word2Vec]), (model.wv, []):
            saved.save(path, ignore=["norms"])
            for kind in (*kinds, gensim.models.KeyedVectors, gensim.utils.SaveLoad):
                assert type(kind.load(path, mmap="c")) is type(saved)
        if keywords:
            model.wv.recalc_char_ngram_buckets()
