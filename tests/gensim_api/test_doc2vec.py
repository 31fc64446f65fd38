"""``Doc2Vec``: its tags, its modes, its inference and its files."""

import copy
import gzip
import io
import pickle
from concurrent.futures import ThreadPoolExecutor

import gensim
import numpy as np
import pytest
from gensim_texts import SMALL, topic_sentences, train_more

import ct2vec
from ct2vec import Doc2Vec, TaggedDocument
from ct2vec._corpus import LINE_END
from ct2vec._gensim.documents import DocumentSource

TEXTS, NEW = topic_sentences(120), topic_sentences(20, seed=1)
DOCUMENTS = [TaggedDocument(words, [number]) for number, words in enumerate(TEXTS)]
MIXED = [TaggedDocument(words, [number, words[0][0]]) for number, words in enumerate(TEXTS)]
TREE = {"hs": 1, "negative": 0}


def trained(documents=DOCUMENTS, **keywords):
    return Doc2Vec(documents, **SMALL | {"dm": 0, "epochs": 20, "alpha": 0.05} | keywords)


def precision(model, vectors):
    """The share of the three nearest documents that have the topic, which goes by the number."""
    found = [model.dv.most_similar([vector], topn=3, restrict_vocab=120) for vector in vectors]
    return np.mean([tag % 4 == at % 4 for at, nearest in enumerate(found) for tag, _ in nearest])


@pytest.fixture(scope="module")
def mixed():
    return trained(MIXED, window=0, hs=1)


@pytest.mark.parametrize(
    "mode",
    [
        *({"dm": 0}, {"dm": 0, **TREE}, {"dm": 0, "dbow_words": 1}, {"dm": 0, "window": 0}),
        # In a wider window the words tell the topic, which leaves the tag nothing to learn.
        *({"dm": 1, "window": 1}, {"dm": 1, "window": 1, "dm_mean": 0}),
        *({"dm": 1, "window": 0}, {"dm": 1, "window": 0, **TREE}),
    ],
    ids=str,
)
def test_each_mode_learns_and_infers_the_topics(mode):
    model, untrained = trained(**mode), Doc2Vec(**SMALL)
    untrained.build_vocab(DOCUMENTS)
    assert precision(model, model.infer_vectors(NEW)) > 0.9
    has_words = bool(mode["dm"] or mode.get("dbow_words")) and mode.get("window") != 0
    assert np.array_equal(model.wv.vectors, untrained.wv.vectors) != has_words
    assert model.cbow_mean == mode.get("dm_mean", 1)


def test_the_tags_have_gensims_rows_counts_and_first_vectors():
    documents = [TaggedDocument(["a", "b"], ["x", np.int64(3)]), TaggedDocument(["a"], ("y", "x"))]
    ours, theirs = models = Doc2Vec(min_count=1), gensim.models.Doc2Vec(min_count=1)
    for model in models:
        model.build_vocab(documents)
    assert ours.dv.index_to_key == theirs.dv.index_to_key == [0, 1, 2, 3, "x", "y"]
    assert (ours.dv.key_to_index, str(ours)) == (theirs.dv.key_to_index, str(theirs))
    np.testing.assert_allclose(ours[["x", "a"]], theirs[["x", "a"]], atol=1e-8)
    for attr in ("doc_count", "word_count"):
        assert ours.dv.get_vecattr("x", attr) == theirs.dv.get_vecattr("x", attr)
    assert np.array_equal(ours[1], ours.dv.vectors[1])  # where gensim gives the word in row 1
    ours.dv[2] = ours.dv["z"] = np.ones(100)
    assert ours.dv.most_similar("z", topn=1)[0][0] == 2
    assert len(ours.dv) == 7


def documents_in(ids, model):
    """The words that each tag is trained with."""
    found, words = {}, len(model.wv)
    for line in np.split(ids, np.flatnonzero(ids == LINE_END) + 1)[:-1]:
        assert len(line) < 4096
        for tag in line[:-1][line[:-1] >= words]:
            text = found.setdefault(model.dv.index_to_key[tag - words], [])
            text += [model.wv.index_to_key[row] for row in line[line < words]]
    return found


@pytest.mark.filterwarnings("ignore:a token that is empty")
@pytest.mark.parametrize("kind", [str, int])
def test_every_word_stays_with_its_own_tags(kind, monkeypatch):
    monkeypatch.setattr("ct2vec._row_blocks.BLOCK_BYTES", 9000)
    random = np.random.default_rng(0)
    lengths = [0, 0, 1, 12_000, 0, *random.integers(0, 40, 300), 2000, 0]
    texts = [list(map(kind, random.integers(0, 30, length))) for length in lengths]
    noise = ["\n", "", "</s>", "\r\n"] if kind is str else []
    documents = [
        TaggedDocument([*words[:1], *noise, kind(100 + n), *words[1:]] if n % 2 else words, tags)
        for n, words in enumerate(texts)
        for tags in [[f"{n}a", f"{n}b"][: n % 3]]
    ]
    model = Doc2Vec(min_count=2)
    model.build_vocab(documents)
    text = DocumentSource.checked(documents, None, model).read(model.wv, 2)
    pairs = zip(documents, texts, strict=True)
    expected = {tag: words for document, words in pairs for tag in document.tags if words}
    assert documents_in(text.ids, model) == expected
    assert (model.corpus_count, text.known_tokens) == (len(texts), sum(lengths))
    assert set(model.wv.index_to_key) == set(map(kind, range(30)))


def test_the_end_of_a_long_document_counts():
    head = ["a0", "b0"] * 5100
    documents = [*DOCUMENTS, *(TaggedDocument(head + TEXTS[n] * 50, [120 + n]) for n in (2, 3))]
    model = trained(documents, epochs=5)
    for n in (2, 3):
        for vector in (model.dv[120 + n], model.infer_vector(head + TEXTS[n] * 50)):
            own, other = (vector @ model.dv[range(m, 120, 4)].mean(axis=0) for m in (n, 5 - n))
            assert own > other


def test_every_source_gives_the_same_model(tmp_path):
    texts = [TEXTS[0], [], *TEXTS[1:30]]
    documents = [TaggedDocument(words, [number]) for number, words in enumerate(texts)]
    content = "\n".join(map(" ".join, texts))
    (tmp_path / "windows.txt").write_bytes(content.replace("\n", "\r\n").encode("utf-8-sig"))
    (tmp_path / "packed.gz").write_bytes(gzip.compress(content.encode()))
    expected = trained(documents, epochs=2).dv.vectors
    for source in (
        {"documents": iter(documents)},
        {"documents": [TaggedDocument(np.array(w, str), np.array(t)) for w, t in documents]},
        {"documents": ct2vec.TaggedLineDocument(io.StringIO(content))},
        {"documents": gensim.models.doc2vec.TaggedLineDocument(str(tmp_path / "packed.gz"))},
        {"documents": None, "corpus_file": tmp_path / "windows.txt"},
        {"documents": None, "corpus_file": tmp_path / "packed.gz"},
    ):
        assert np.array_equal(trained(**source, epochs=2).dv.vectors, expected)


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"a\n\xe9\n", "line 2, is not UTF-8"), (b"a\rb\r", "lone CR"), (b"a\0b\0", "NUL")],
)
def test_a_file_that_could_be_misread_is_refused(tmp_path, content, message):
    (tmp_path / "text").write_bytes(content)
    with pytest.raises(ct2vec.InputError, match=message):
        Doc2Vec(corpus_file=tmp_path / "text")


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"dm_concat": 1}, "no dm_concat"),
        ({"dm_mean": 0, "cbow_mean": 1}, "one setting"),
        ({"recipe": "fused"}, "not with a recipe"),
        ({"window": -1}, "window"),
        ({"documents": TEXTS}, "document 1 is the list .*TaggedDocument"),
        ({"documents": "corpus.txt"}, "as corpus_file"),
        ({"documents": [DOCUMENTS[0], TaggedDocument(["a"], 7)]}, "document 2 is"),
        ({"documents": [DOCUMENTS[0], TaggedDocument(["a"], [-1])]}, "tag of document 2"),
        ({"documents": [TaggedDocument(["a"], [1.5])]}, "the float 1.5"),
        ({"documents": [TaggedDocument(["a"], [10**15])]}, "such tags as strings"),
        ({"documents": [TaggedDocument(["a"], range(2001))]}, "at most 2,000"),
        ({"documents": [TaggedDocument([1, 2**63 - 1], [0])]}, "ends a document"),
        ({"documents": [TaggedDocument([], [0])]}, "no words"),
    ],
)
def test_a_mistake_is_named(keywords, message):
    with pytest.raises(ct2vec.Error, match=message):
        Doc2Vec(**keywords)


def test_a_string_is_one_tag():
    with pytest.warns(ct2vec.InputWarning, match="taken as one tag"):
        model = trained([TaggedDocument(TEXTS[0], "12")], epochs=1)
    assert model.dv.index_to_key == ["12"]


@pytest.mark.parametrize("dm", [0, 1])
def test_inference_is_repeatable_and_changes_nothing(dm, monkeypatch):
    monkeypatch.setattr("ct2vec._gensim.inference._BLOCK_WORK", 500)
    model, texts = trained(dm=dm, sample=0.01), [*NEW, sum(NEW, [])]  # noqa: RUF017
    before = copy.deepcopy(model)
    expected = [model.infer_vector(words) for words in texts]
    with ThreadPoolExecutor(3) as pool:
        assert np.array_equal(list(pool.map(before.infer_vector, texts)), expected)
    assert np.array_equal(model.infer_vectors(iter(texts), workers=3), expected)
    assert np.array_equal(model.infer_vector(["unknown", *NEW[0]]), expected[0])
    assert not np.array_equal(model.infer_vector(NEW[0], epochs=3), expected[0])
    assert model.infer_vectors([]).shape == (0, 12)
    assert np.array_equal(model.syn1neg, before.syn1neg)
    assert np.array_equal(model.wv.vectors, before.wv.vectors)
    assert np.array_equal(model.dv.vectors, before.dv.vectors)
    model.syn1neg = np.zeros_like(model.syn1neg)
    assert np.abs(model.infer_vector(NEW[0])).max() <= 0.5 / 12


def test_inference_tells_of_a_text_that_it_cannot_use(mixed):
    with pytest.warns(ct2vec.InputWarning, match="none of the model's words"):
        vectors = mixed.infer_vectors([["unknown"], DOCUMENTS[0], []])
    assert vectors.any(axis=1).tolist() == [False, True, False]
    for call in (mixed.infer_vector, mixed.infer_vectors):
        with pytest.raises(TypeError, match="tokens"):
            call("a0 a1")
    with pytest.raises(TypeError, match="tokens"):
        mixed.infer_vectors(["a0 a1"])
    with pytest.raises(ct2vec.SettingsError, match="alpha"):
        mixed.infer_vector(NEW[0], alpha=-1)
    with pytest.raises(ct2vec.SettingsError, match="build_vocab"):
        Doc2Vec().infer_vector(NEW[0])


def test_new_documents_can_be_added(mixed):
    model = copy.deepcopy(mixed)
    model.infer_vector(NEW[0])
    more = [TaggedDocument([*words, "new"], [120 + n]) for n, words in enumerate(NEW)]
    with pytest.warns(ct2vec.InputWarning, match="such as 120.*update=True"):
        train_more(model, more)
    model.build_vocab([*more, TaggedDocument(["new"], ["e"])], update=True)
    train_more(model, more, epochs=20)
    assert model.dv.index_to_key == [*range(140), *"abcde"]
    assert np.array_equal(model.dv[mixed.dv.index_to_key], mixed.dv.vectors)
    assert precision(model, model.dv[range(120, 140)]) > 0.9
    assert model.infer_vector(["new"]).any()


def test_locks_and_a_callbacks_edits_reach_the_tags():
    def replace_vectors(model, epoch):
        model.dv.vectors = np.ones_like(model.dv.vectors)

    model = trained(epochs=1)
    model.dv.vectors_lockf = np.arange(120, dtype=np.float32) % 2
    train_more(model, DOCUMENTS, callbacks=[replace_vectors])
    train_more(model, DOCUMENTS)
    assert ((model.dv.vectors == 1).all(axis=1) == (model.dv.vectors_lockf == 0)).all()


def test_every_door_keeps_the_tags(mixed, tmp_path):
    mixed.save(path := tmp_path / "saved")
    ct2vec.load_model(path).save(tmp_path / "model")
    ct2vec.Word2Vec.load(path).save(tmp_path / "words")
    models = [Doc2Vec.load(tmp_path / name) for name in ("saved", "model", "words")]
    models += [Doc2Vec.load(path, mmap="r"), pickle.loads(pickle.dumps(mixed))]
    train_more(expected := copy.deepcopy(mixed), MIXED)
    for model in models:
        assert (model.dv.index_to_key, str(model)) == (mixed.dv.index_to_key, str(mixed))
        assert model.dv.get_vecattr("a", "doc_count") == 30
        assert np.array_equal(model.infer_vector(NEW[0]), mixed.infer_vector(NEW[0]))
        train_more(model, MIXED)
        assert np.array_equal(model.dv.vectors, expected.dv.vectors)
    continued = ct2vec.train(NEW, init_model=path, epochs=1)
    assert np.array_equal(continued.dv["a"], mixed.dv["a"])
    assert np.array_equal(ct2vec.load_vectors(path).vectors, mixed.wv.vectors)


def test_a_model_of_words_opens_and_takes_documents(tmp_path):
    ct2vec.Word2Vec(TEXTS, **SMALL, sg=1, epochs=20).save(tmp_path / "words")
    model = Doc2Vec.load(tmp_path / "words")
    model.build_vocab(DOCUMENTS, update=True)
    train_more(model, DOCUMENTS, epochs=20)
    assert precision(model, model.infer_vectors(NEW)) > 0.9
    assert not hasattr(ct2vec.load_model(tmp_path / "words"), "dv")


def test_the_tags_are_exported(mixed, tmp_path):
    mixed.save_word2vec_format(tmp_path / "both", doctag_vec=True, binary=True)
    both = ct2vec.load_vectors(tmp_path / "both")
    assert np.array_equal(both[["a0", "*dt_7", "*dt_b"]], mixed[["a0", 7, "b"]])
    mixed.dv.save(tmp_path / "tags.ctv")
    assert np.array_equal(ct2vec.load_vectors(tmp_path / "tags.ctv")[[7, "b"]], mixed[[7, "b"]])


def test_a_model_goes_to_gensim_and_back(mixed):
    theirs = mixed.to_gensim()
    assert precision(mixed, map(theirs.infer_vector, NEW)) > 0.9
    train_more(theirs, MIXED)
    ours = Doc2Vec.from_gensim(theirs)
    assert np.array_equal(ours.dv[[7, "b"]], theirs.dv[[7, "b"]])
    assert precision(ours, ours.infer_vectors(NEW)) > 0.9
    with pytest.raises(ct2vec.SettingsError, match="dm_concat"):
        Doc2Vec.from_gensim(gensim.models.Doc2Vec(dm_concat=1))


def test_the_patch_covers_it(tmp_path):
    path = str(tmp_path / "saved")
    (theirs := gensim.models.Doc2Vec(DOCUMENTS, **SMALL, epochs=1)).save(path)
    stored = pickle.dumps(theirs)
    with ct2vec.patch_gensim():
        assert type(gensim.models.Doc2Vec.load(path)) is type(theirs)
        gensim.models.doc2vec.Doc2Vec(DOCUMENTS, **SMALL, epochs=1).save(path)
        for kind in (gensim.models.Doc2Vec, gensim.models.Word2Vec, gensim.utils.SaveLoad):
            assert (type(model := kind.load(path)), len(model.dv)) == (Doc2Vec, 120)
        assert isinstance(model.dv, gensim.models.KeyedVectors)
        model = pickle.loads(stored)
    assert np.array_equal(
        model.infer_vector(NEW[0]), Doc2Vec.from_gensim(theirs).infer_vector(NEW[0])
    )
    train_more(model, DOCUMENTS)
