import copy
import pickle

import numpy as np
import pytest
from word_vectors import at_angles, random_rows, vectors_of, written

import ct2vec
from ct2vec import KeyedVectors
from ct2vec._vectors import search, spelling


@pytest.mark.parametrize("count", [1, 5, 40, 500])
def test_tiled_search_equals_a_full_sort(count, monkeypatch):
    monkeypatch.setattr(search, "_TILE_ROWS", 16)
    monkeypatch.setattr(search, "_TILE_QUERIES", 7)
    generator = np.random.default_rng(count)
    # Along the axes, so that the cosines are exact and most of them tie.
    matrix = generator.integers(-2, 3, (300, 3)).astype(np.float32)
    queries = np.eye(3, dtype=np.float32)[generator.integers(3, size=20)]
    rows, scores = search.nearest(matrix, search.lengths(matrix), queries, count)
    cosines = queries @ search.unit(matrix).T
    expected = np.argsort(-cosines, axis=1, kind="stable")[:, :count]
    np.testing.assert_array_equal(rows, expected)
    np.testing.assert_array_equal(scores, np.take_along_axis(cosines, expected, axis=1))
    np.testing.assert_array_equal(search.highest(cosines[0], count), expected[0])


def test_a_batch_equals_a_loop():
    vectors = vectors_of(random_rows(0))
    positive = ["w1", ["w2", "w3"], vectors["w4"], [("w5", 2.0), "w6"]]
    negative = [None, "w9", ["w7"], []]
    batch = vectors.most_similar_batch(positive, negative, topn=6, restrict_vocab=30)
    for found, *query in zip(batch, positive, negative, strict=True):
        expected = vectors.most_similar(*query, topn=6, restrict_vocab=30)
        assert list(dict(found)) == list(dict(expected))
        assert dict(found) == pytest.approx(dict(expected), abs=1e-6)
    assert vectors.most_similar_batch([]) == []
    with pytest.raises(ct2vec.SettingsError, match="lists"):
        vectors.most_similar_batch("w1")


@pytest.mark.filterwarnings("error")
def test_a_vector_without_direction_has_cosine_zero():
    vectors = vectors_of(
        {"a": [1, 0], "zero": [0, 0], "nan": [np.nan, 1], "inf": [1, np.inf], "b": [2, 0]}
    )
    expected = [("b", 1), ("zero", 0), ("nan", 0), ("inf", 0)]
    assert vectors.most_similar("a") == vectors.most_similar_batch(["a"])[0] == expected


def test_cosmul_honours_restrict_vocab():
    vectors = at_angles(a=0, far=90, near=5)
    assert list(dict(vectors.most_similar_cosmul("a", restrict_vocab=2))) == ["far"]


def test_a_known_key_is_changed_in_place_and_a_new_one_leaves_a_wrapped_matrix_alone():
    words, matrix = ["a", "b"], np.eye(2, dtype=np.float32)
    vectors = KeyedVectors._wrap(words, matrix, [5, 3])
    assert vectors.most_similar("a") == [("b", 0)]
    vectors["b"] = [3, 0]
    vectors["c"] = [-1, 0]
    assert vectors.most_similar("a") == [("b", 1), ("c", -1)]
    assert [vectors.get_vecattr(word, "count") for word in "abc"] == [5, 3, 0]
    assert (words, matrix[1].tolist()) == (["a", "b"], [3, 0])


def test_words_are_added_one_at_a_time_also_to_a_copy():
    vectors = KeyedVectors(2, count=3)
    assert [vectors.add_vector(f"w{n}", [n, 1]) for n in range(9)] == list(range(9))
    twin = copy.deepcopy(vectors)
    twin.vectors[0] = 7
    twin.add_vectors(["x", "x"], [[1, 2], [3, 4]])
    assert twin[["w0", "w8", "x"]].tolist() == [[7, 7], [8, 1], [1, 2]]
    assert [row.tolist() for row in vectors] == [[n, 1] for n in range(9)]


def test_assigning_the_matrix_refreshes_the_lengths():
    vectors = at_angles(a=0, b=60)
    vectors.most_similar("a")
    vectors.vectors = vectors.vectors * 10
    assert vectors.most_similar("a") == [("b", pytest.approx(0.5))]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("France", "france"),
        ("frnace", "france"),
        ("franc", "france"),
        ("new york", "New_York"),
        ("масква", "москва"),
        ("acomodate", "accommodate"),
    ],
)
def test_an_unknown_word_suggests_a_spelling(typed, meant):
    vectors = at_angles(france=0, New_York=1, москва=2, accommodate=3, zebra=4)
    with pytest.raises(KeyError) as caught:
        vectors[typed]
    assert isinstance(caught.value, ct2vec.Error)
    message = f"{typed!r} is not in the vocabulary; did you mean {meant!r}?"
    assert str(caught.value) == str(pickle.loads(pickle.dumps(caught.value))) == message


def test_catching_an_unknown_word_searches_for_nothing(monkeypatch):
    searched = []
    monkeypatch.setattr(spelling, "_close_spellings", lambda word, _: searched.append(word))
    with pytest.raises(ct2vec.UnknownWordError) as caught:
        at_angles(a=0)["b"]
    assert searched == []
    assert str(caught.value) == "'b' is not in the vocabulary"
    assert searched == ["b"]


@pytest.mark.parametrize(
    ("keyword", "call"),
    [
        ("indexer", lambda v, _: v.most_similar("a", indexer=object())),
        ("restrict_vocab", lambda v, _: v.most_similar("a", restrict_vocab=-1)),
        ("clip_end", lambda v, _: v.most_similar("a", clip_end=-1)),
        ("extras", lambda v, _: v.add_vectors(["c"], [[1, 2]], extras={"count": [1]})),
        ("attr", lambda v, _: v.get_vecattr("a", "sample_int")),
        ("sort_attr", lambda v, p: v.save_word2vec_format(p, sort_attr="length")),
        ("mmap", lambda v, p: v.load(p, mmap="r+")),
        ("unicode_errors", lambda v, p: v.load_word2vec_format(p, unicode_errors="other")),
        ("similarity_function", lambda v, p: v.evaluate_word_analogies(p, similarity_function="")),
        ("shape", lambda v, _: v.add_vectors(["c"], [[1, 2, 3]])),
        ("shape", lambda v, _: v.similar_by_vector([1, 2, 3])),
    ],
)
def test_what_cannot_be_done_is_refused_by_name(keyword, call, tmp_path):
    with pytest.raises(ct2vec.SettingsError, match=keyword):
        call(at_angles(a=0, b=1), tmp_path / "file")
    assert not list(tmp_path.iterdir())


def test_the_native_format_keeps_counts_and_maps_on_request(tmp_path):
    path = tmp_path / "vectors.ctv"
    KeyedVectors._wrap(["rare", "common"], np.eye(2, dtype=np.float32), [1, 8]).save(path)
    assert not KeyedVectors.load(path, mmap="r").vectors.flags.writeable
    loaded = KeyedVectors.load(path)
    loaded.vectors[0] = 2
    loaded.save_word2vec_format(tmp_path / "sorted.txt", sort_attr="count")
    again = ct2vec.load_vectors(tmp_path / "sorted.txt")
    assert (again.index_to_key, again.vectors.tolist()) == (["common", "rare"], [[0, 1], [2, 2]])
    assert ct2vec.load_vectors(path, limit=1).vectors.tolist() == [[1, 0]]


def test_gensim_loading_options(tmp_path):
    path = written(tmp_path / "vectors.txt", "2 2\nika 1 2\ntako 3 4\n")
    half = KeyedVectors.load_word2vec_format(path, datatype=np.float16, limit=0)
    assert half.vectors.dtype == np.float16
    assert half.most_similar("ika") == [("tako", pytest.approx(11 / 125**0.5))]
    with pytest.warns(ct2vec.InputWarning, match="despite binary"):
        assert KeyedVectors.load_word2vec_format(path, binary=True)["tako"].tolist() == [3, 4]
    with pytest.raises(ct2vec.InputError, match="line 2"):
        KeyedVectors.load_word2vec_format(path, written(tmp_path / "counts", "ika 3\ntako\n"))
    path.write_bytes(b"2 2\nab\xe8 1 2\nab\xe9 3 4\n")
    with pytest.warns(ct2vec.InputWarning) as caught:
        cut = KeyedVectors.load_word2vec_format(path, unicode_errors="ignore")
    assert "made alike" in str(caught[-1].message)
    assert (cut.index_to_key, cut.vectors.tolist()) == (["ab"], [[1, 2]])
