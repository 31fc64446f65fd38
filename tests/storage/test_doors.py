"""Whatever one door saves, every door opens whole."""

import io
import pickle
import shutil

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from topic_runs import SMALL, matrices, sentences

import ct2vec
from ct2vec.cli._main import main

TEXT = sentences(count=20)
IDS = [[ord(word[0]) * 10 + int(word[1]) for word in words] for words in TEXT]
MODES = [{"sg": 1}, {"sg": 0, "hs": 1}, {"recipe": "tuned"}, {"recipe": "fused"}]
OWN_MODES = [{"sg": 0, "positions": 1}, {"sg": 1, "center": 1}, {"recipe": "paper", "sample": 9}]


@st.composite
def models(draw):
    """Made at any door, with any of the things that a model can have."""
    door = draw(st.sampled_from([ct2vec.train, ct2vec.Word2Vec, ct2vec.FastText]))
    is_own = door is ct2vec.train
    keywords = SMALL | {"epochs": 1} | draw(st.sampled_from(MODES + OWN_MODES * is_own))
    text = TEXT
    if door is ct2vec.FastText or (is_own and draw(st.booleans())):
        keywords |= {"min_n": 2, "max_n": 3, "bucket": 90}
    elif draw(st.booleans()):
        text = IDS
    if is_own and text is TEXT and draw(st.booleans()):
        text, keywords = iter(map(" ".join, TEXT)), keywords | {"tokenize": "words", "min_count": 5}
    model = door(text, **keywords)
    wv = model.wv
    if draw(st.booleans()):
        wv.set_vecattr(wv.index_to_key[1], "tag", draw(st.sampled_from(["語", 0.5, [1], True])))
    if draw(st.booleans()):
        wv.vectors[2] += 1
        wv.add_vector(7 if isinstance(wv.index_to_key[0], int) else "</s>", np.ones(12))
    if draw(st.booleans()):
        wv.sort_by_descending_frequency()
    if draw(st.booleans()):
        wv.vectors_lockf = np.linspace(0, 1, len(wv), dtype=np.float32)
    if not is_own:
        model.comment = {"run": [1]}
    return model


def facts(wv):
    unseen = wv["a11"].tolist() if wv.has_subwords else None
    attributes = {attr: values.tolist() for attr, values in wv.expandos.items()}
    own = wv.index_to_key, wv.vectors.tolist(), wv.vectors_lockf.tolist()
    return *own, attributes, wv.tokenize, unseen


def saved(model, path):
    model.save(path)
    return path


DOORS = {
    "model": ct2vec.load_model,
    "word2vec": ct2vec.Word2Vec.load,
    "mapped": lambda path: ct2vec.Word2Vec.load(path, mmap="r"),
    "fasttext": ct2vec.FastText.load,
    "pickle": lambda path: pickle.loads(pickle.dumps(ct2vec.load_model(path))),
}


@settings(max_examples=120, derandomize=True, deadline=None, database=None)
@given(models(), st.lists(st.sampled_from(sorted(DOORS)), min_size=1, max_size=3))
def test_nothing_is_lost_on_a_way_through_any_doors(tmp_path_factory, model, doors):
    folder = tmp_path_factory.mktemp("doors")
    path = saved(model, folder / "first")
    expected, first = facts(model.wv), ct2vec.load_model(path)
    for number, door in enumerate(doors):
        opened = DOORS[door](path)
        assert facts(opened.wv) == expected
        path = saved(opened, folder / str(number))
    last = ct2vec.load_model(path)
    assert (matrices(last), last.history) == (matrices(first), first.history)
    assert last.settings == first.settings
    assert np.array_equal(*(each._parameters.rare_counts.hashes for each in (first, last)))
    assert ct2vec.Word2Vec.load(path).comment == getattr(model, "comment", None)
    vectors = saved(ct2vec.load_vectors(path), folder / "vectors")
    for wv in (ct2vec.KeyedVectors.load(vectors), ct2vec.load_vectors(vectors, mmap=True)):
        assert facts(wv) == expected


def test_a_loaded_class_reads_raw_text_by_the_models_rule(tmp_path):
    (tmp_path / "raw").write_text("A0, b1!\n" * 9)
    ct2vec.train(tmp_path / "raw", tokenize="words", sg=1, **SMALL).save(tmp_path / "m")
    model = ct2vec.Word2Vec.load(tmp_path / "m")
    assert model.train(corpus_file=tmp_path / "raw", total_words=18, epochs=1) == (18, 18)
    assert model.train(["B1; A0."], total_examples=1, epochs=1) == (2, 2)


def test_continuing_keeps_attributes_and_locks(tmp_path):
    model = ct2vec.Word2Vec(TEXT, **SMALL, comment="kept", recipe="fused")
    model.wv.set_vecattr("a0", "tag", "noun")
    model.wv.vectors_lockf = np.float32([word != "a0" for word in model.wv.index_to_key])
    more = sentences("ad", count=200)
    ct2vec.train(more, init_model=saved(model, tmp_path / "m"), window=2).save(tmp_path / "n")
    new = ct2vec.Word2Vec.load(tmp_path / "n")
    assert (new.comment, new.window, new.wv.get_vecattr("a0", "tag")) == ("kept", 2, "noun")
    assert [np.array_equal(new.wv[word], model.wv[word]) for word in ("a0", "a1")] == [True, False]


@pytest.mark.parametrize("keeps", [lambda model: model, lambda model: model.wv], ids=["all", "wv"])
def test_every_flipped_byte_is_noticed(tmp_path, capsys, keeps):
    model = ct2vec.train([["a", "b", "c"]], **SMALL | {"vector_size": 2}, sg=1, epochs=1)
    whole = saved(keeps(model), path := tmp_path / "m").read_bytes()
    for at in range(0, len(whole), 3):
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 1 << at % 8]) + whole[at + 1 :])
        with pytest.raises(ct2vec.InputError):
            ct2vec.load_vectors(path)
    at = whole.index(model.wv.vectors.tobytes())
    path.write_bytes(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
    for command in (["info"], ["neighbors", "a"], ["convert", f"{tmp_path}/v.txt"]):
        assert main([command[0], str(path), *command[1:]]) == 1
        assert "checksum" in capsys.readouterr().err


LOADERS = {
    "load_vectors": ct2vec.load_vectors,
    "load": ct2vec.KeyedVectors.load,
    "load_word2vec_format": ct2vec.KeyedVectors.load_word2vec_format,
    "load_model": lambda path: ct2vec.load_model(path).wv,
    "FastText.load": lambda path: ct2vec.FastText.load(path).wv,
    "load_facebook_vectors": ct2vec.load_facebook_vectors,
    "load_facebook_model": lambda path: ct2vec.load_facebook_model(path).wv,
}


@pytest.mark.parametrize("loader", LOADERS)
def test_what_is_loaded_owes_nothing_to_its_file(tmp_path, loader):
    for seed in (1, 2):
        model = ct2vec.train(TEXT, **SMALL, sg=1, max_n=3, bucket=90, seed=seed, epochs=1)
        if "facebook" in loader:
            ct2vec.save_facebook_model(model, tmp_path / str(seed))
        else:
            model.save(tmp_path / str(seed))
    wv, expected = (LOADERS[loader](tmp_path / "1") for _ in range(2))
    expected = facts(expected)
    shutil.copyfile(tmp_path / "2", tmp_path / "1")
    assert facts(wv) == expected
    wv.vectors -= wv.vectors.mean(axis=0)
    assert np.abs(wv.vectors.mean(axis=0)).max() < 1e-6


def test_the_device_is_no_part_of_a_saved_model():
    model = ct2vec.Word2Vec(TEXT, **SMALL)
    model.device = "cuda"
    model.save(file := io.BytesIO())
    file.seek(0)
    for twin in (ct2vec.Word2Vec.load(file), pickle.loads(pickle.dumps(model))):
        assert twin.train(TEXT, total_examples=20, epochs=1) == (160, 160)
    assert len(model.to_gensim().wv) == len(model.wv)


@pytest.mark.parametrize("source", ["m.bin", "m.ct2vec"])
def test_converting_to_fasttext_keeps_the_output_vectors(tmp_path, monkeypatch, source):
    monkeypatch.chdir(tmp_path)
    model = ct2vec.FastText(TEXT, **SMALL, bucket=90, window=3)
    ct2vec.save_facebook_model(model, "m.bin")
    model.save("m.ct2vec")
    assert main(["convert", source, "again.bin", "--format", "fasttext"]) == 0
    assert (tmp_path / "again.bin").read_bytes() == (tmp_path / "m.bin").read_bytes()
    assert np.array_equal(ct2vec.load_facebook_model("again.bin").syn1neg, model.syn1neg)


@pytest.mark.parametrize("keywords", [*MODES, {"sg": 1, "hs": 1}], ids=str)
@pytest.mark.parametrize("kind", [ct2vec.Word2Vec, ct2vec.FastText])
def test_every_array_that_is_handed_out_is_contiguous(tmp_path, kind, keywords):
    def check(model, _=None):
        names = ["vectors", *["vectors_vocab", "vectors_ngrams"] * hasattr(model.wv, "bucket")]
        arrays = [getattr(model.wv, name) for name in names]
        arrays += [getattr(model, name) for name in ("syn1neg", "syn1") if hasattr(model, name)]
        assert all(array.flags.c_contiguous for array in arrays)

    small = SMALL | {"vector_size": 100} | ({"bucket": 90} if kind is ct2vec.FastText else {})
    check(model := kind(TEXT, **small, **keywords, epochs=1, callbacks=[check]))
    check(kind.load(saved(model, tmp_path / "m"), mmap="r"))
    check(own := ct2vec.load_model(tmp_path / "m"))
    for method in ("mixed", "skipgram", "graph", "fit"):
        check(ct2vec.specialize(own, {"a0": ["a1", "a2"]}, method=method, epochs=1))


def test_an_encoded_text_owes_nothing_to_its_file(tmp_path):
    corpus = ct2vec.read_corpus(saved(ct2vec.read_corpus(TEXT), tmp_path / "c"))
    (tmp_path / "c").write_bytes(bytes((tmp_path / "c").stat().st_size))
    assert list(corpus) == TEXT


def test_specialized_vectors_keep_attributes_and_owe_nothing_to_their_file(tmp_path):
    wv = ct2vec.train(TEXT, **SMALL, sg=1).wv
    wv.set_vecattr("a0", "tag", "noun")
    first, second = (
        ct2vec.specialize(saved(wv, tmp_path / name), {"a0": ["b0"]}, method="complementary")
        for name in "12"
    )
    (tmp_path / "2").write_bytes(bytes((tmp_path / "2").stat().st_size))
    assert facts(second.wv_cb) == facts(first.wv_cb)
    assert first.wv.get_vecattr("a0", "tag") == "noun"


def test_continuing_under_another_rule_is_told_unless_the_words_suit_both(tmp_path):
    (raw := tmp_path / "raw").write_text("A0, b1!\n" * 9)
    for old, new in ("words", "spaces"), ("spaces", "words"):
        model = ct2vec.train(raw, tokenize=old, sg=1, **SMALL)
        with pytest.warns(ct2vec.InputWarning, match=f"split by {old}.* go by {new}"):
            ct2vec.train(raw, tokenize=new, init_model=model)
    clean = ct2vec.train(TEXT, sg=1, **SMALL)
    assert ct2vec.train(raw, tokenize="words", init_model=clean).wv.tokenize == "words"
