"""What programs written for gensim do with vectors, beyond asking for neighbours."""

import errno
import gzip
import io
import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import wasserstein_distance
from word_vectors import at_angles, random_rows, vectors_of, written

import ct2vec
from ct2vec import InputWarning, KeyedVectors
from ct2vec._vectors import transport

pytestmark = pytest.mark.filterwarnings("error::ct2vec.InputWarning")


@pytest.mark.parametrize("most_pieces", [0, 10**4])
@pytest.mark.parametrize("scale", [1, 1e-9])
def test_the_word_movers_distance_on_a_line_is_wassersteins(most_pieces, scale, monkeypatch):
    monkeypatch.setattr(transport, "_MOST_PIECES", most_pieces)
    vectors = vectors_of({word: row * scale for word, row in random_rows(0, 20, 1).items()})
    generator = np.random.default_rng(0)
    for lengths in (1, 1), (1, 7), (12, 12), (13, 17):
        first, second = (generator.choice(vectors.index_to_key, n).tolist() for n in lengths)
        expected = wasserstein_distance(*(np.float64(vectors[d][:, 0]) for d in (first, second)))
        found = vectors.wmdistance([*first, "unknown"], second, norm=False)
        assert found == pytest.approx(expected, rel=1e-6, abs=0)
        assert vectors.wmdistance(second, second[::-1], norm=False) == 0


def test_the_word_movers_distance_scales_words_and_needs_one():
    vectors = vectors_of({"a": [9, 0], "b": [0, 2], "nan": [np.nan, 1]})
    assert vectors.wmdistance(["a", "b"], ["a"]) == pytest.approx(2**0.5 / 2)
    assert vectors.wmdistance(["a"], ["x"]) == vectors.wmdistance([], ["a"]) == np.inf
    with pytest.raises(ct2vec.InputError, match="'nan' holds nan"):
        vectors.wmdistance(["a"], ["nan"])


def test_results_have_numpys_methods_and_still_go_into_json():
    vectors = at_angles(a=0, b=60)
    vectors.set_vecattr("a", "count", 5)
    results = [vectors.similarity("a", "b"), vectors.distance("a", "b")]
    results += [vectors.n_similarity(["a"], ["b"]), vectors.get_vecattr("a", "count")]
    assert [each.round(3).item() for each in results] == [0.5, 0.5, 0.5, 5]
    assert json.loads(json.dumps(results)) == pickle.loads(pickle.dumps(results)) == results


def test_blank_rows_are_filled_in_place():
    vectors = KeyedVectors(2, 3)
    assert (len(vectors), vectors.vectors.shape, vectors.index_to_key) == (3, (3, 2), [None] * 3)
    for row, word in enumerate("ab"):
        vectors.vectors[row] = [1, row]
        vectors.index_to_key[row] = word
        vectors.key_to_index[word] = row
    assert vectors.most_similar("a") == [("b", pytest.approx(0.5**0.5))]
    vectors.save_word2vec_format(file := io.BytesIO())
    assert file.getvalue() == b"2 2\na 1.0 0.0\nb 1.0 1.0\n"
    assert vectors.add_vector("c", [0, 1]) == 2
    assert vectors.vectors.tolist() == [[1, 0], [1, 1], [0, 1]]


def test_once_keys_are_added_blank_rows_are_only_room():
    vectors = KeyedVectors(2, 100)
    vectors.add_vectors([7, 8], np.eye(2))
    assert (vectors.index_to_key, vectors.vectors.tolist()) == ([7, 8], [[1, 0], [0, 1]])


ATTRIBUTES = {"count": 7, "tag": "語", "weight": 0.5, "seen": True, "senses": [1, {"a": None}]}


def test_attributes_follow_their_words_through_changes_and_files(tmp_path):
    vectors = at_angles(a=0, b=90)
    vectors.set_vecattr("a", "weight", 2)
    for attr, value in ATTRIBUTES.items():
        vectors.set_vecattr("b", attr, value)
    vectors.add_vector("c", [1, 1])
    vectors.sort_by_descending_frequency()
    vectors.vectors_for_all(["c", "b", "a"], copy_vecattrs=True).save(tmp_path / "v")
    loaded = ct2vec.load_vectors(tmp_path / "v")
    assert {attr: loaded.get_vecattr("b", attr) for attr in ATTRIBUTES} == ATTRIBUTES
    loaded.set_vecattr("c", "weight", 1)
    assert loaded.expandos["weight"].tolist() == [1, 0.5, 2]
    loaded.save_word2vec_format(file := io.BytesIO(), write_header=False, sort_attr="weight")
    assert file.getvalue().split()[::3] == [b"a", b"c", b"b"]


@pytest.mark.parametrize("value", [(1, 2), {1: 2}, object()])
def test_an_attribute_that_would_come_back_changed_is_not_saved(value, tmp_path):
    vectors = at_angles(a=0)
    vectors.set_vecattr("a", "odd", value)
    with pytest.raises(ct2vec.OutputError, match="attribute 'odd'"):
        vectors.save(tmp_path / "v")
    assert not list(tmp_path.iterdir())


def test_counts_that_no_longer_match_the_keys_are_not_saved(tmp_path):
    vectors = KeyedVectors._wrap(["a", "b"], np.eye(2, dtype=np.float32), [5, 3])
    vectors.index_to_key, vectors.vectors = ["b"], vectors.vectors[1:]
    with pytest.warns(InputWarning, match="'count' is left out"):
        vectors.save(tmp_path / "v")
    assert ct2vec.load_vectors(tmp_path / "v").expandos == {}


def test_a_count_is_a_whole_number_and_never_reaches_a_models_own():
    counts = np.array([5, 3])
    vectors = KeyedVectors._wrap(["a", "b"], np.eye(2, dtype=np.float32), counts)
    for wrong in -1, 0.5, "7", None, np.nan:
        with pytest.raises(ct2vec.SettingsError, match="whole number"):
            vectors.set_vecattr("b", "count", wrong)
    vectors.set_vecattr("b", "count", 9.0)
    assert (vectors._counts.tolist(), counts.tolist()) == ([5, 9], [5, 3])


@pytest.mark.parametrize(
    "call",
    [
        lambda v: v.get_vecattr("a", "count"),
        lambda v: v.sort_by_descending_frequency(),
        lambda v: v.vectors_for_all(["a", "b"], copy_vecattrs=True),
        lambda v: v.save_word2vec_format(io.BytesIO(), fvocab=io.BytesIO()),
    ],
)
def test_a_count_that_is_not_known_is_one_warning_at_the_callers_line(call):
    vectors = at_angles(a=0, b=1)
    with pytest.warns(InputWarning, match="have no counts") as caught:
        call(vectors)
    assert ([each.filename for each in caught], vectors.index_to_key) == ([__file__], ["a", "b"])


def test_intersecting_replaces_shared_rows_in_place(tmp_path):
    vectors = vectors_of({"a": [1, 0], "b": [0, 1]})
    matrix, path = vectors.vectors, written(tmp_path / "v", "x 5 6\nb 3 0\n")
    assert vectors.most_similar("a") == [("b", 0)]
    vectors.intersect_word2vec_format(path)
    assert (matrix.tolist(), vectors.vectors_lockf.tolist()) == ([[1, 0], [3, 0]], [1, 0])
    assert vectors.most_similar("a") == [("b", 1)]
    with pytest.raises(ct2vec.InputError, match="2 dimensions, not 1"):
        vectors_of({"b": [1]}).intersect_word2vec_format(path)


@pytest.mark.parametrize(
    "save",
    [
        KeyedVectors.save,
        KeyedVectors.save_word2vec_format,
        lambda vectors, file: vectors.save_word2vec_format(file, binary=True),
    ],
)
def test_an_open_file_gets_the_same_bytes_and_stays_open(save, tmp_path):
    vectors, file = at_angles(a=0, b=30), io.BytesIO()
    save(vectors, tmp_path / "v")
    save(vectors, file)
    assert file.getvalue() == (tmp_path / "v").read_bytes()
    file.seek(0)
    assert (KeyedVectors.load(file).vectors.tolist(), file.closed) == (
        vectors.vectors.tolist(),
        False,
    )
    with pytest.raises(ct2vec.SettingsError, match="open as text"):
        save(vectors, io.StringIO())


def test_the_counts_are_written_though_the_vectors_cannot_be(tmp_path):
    vectors = KeyedVectors._wrap(["a"], np.ones((1, 2), np.float32), [5])
    with pytest.raises(ct2vec.OutputError, match="No space"):
        vectors.save_word2vec_format("/dev/full", tmp_path / "counts")
    assert (tmp_path / "counts").read_text() == "a 5\n"
    with pytest.raises(ct2vec.OutputError, match="two outputs share"):
        vectors.save_word2vec_format(tmp_path / "counts", tmp_path / "counts")


@pytest.mark.parametrize("name", ["v.bin", "v.bin.gz"])
@pytest.mark.parametrize(
    "load",
    [ct2vec.load_vectors, ct2vec.load_model, KeyedVectors.load, KeyedVectors.load_word2vec_format],
)
def test_a_missing_file_is_both_kinds_of_error(load, name, tmp_path):
    with pytest.raises(FileNotFoundError) as caught:
        load(path := tmp_path / name)
    assert isinstance(error := caught.value, ct2vec.InputError)
    assert (error.errno, error.filename) == (errno.ENOENT, str(path))
    message = f"cannot read {path}: No such file or directory"
    assert str(error) == str(pickle.loads(pickle.dumps(error))) == message


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("v.txt", b"3 2\nika 1 2\ntako 3 4\n"),
        ("v.bin", b"2 2\nika " + np.float32([1, 2]).tobytes()),
        ("v.txt.gz", gzip.compress(b"1 2\nika 1 2\n", mtime=0)[:-9]),
    ],
)
def test_a_cut_file_is_both_kinds_of_error(name, content, tmp_path):
    (path := tmp_path / name).write_bytes(content)
    with pytest.raises(EOFError, match="ends early") as caught:
        KeyedVectors.load_word2vec_format(path)
    assert isinstance(caught.value, ct2vec.InputError)


def test_cosmul_scores_analogies_like_the_default_and_says_so(tmp_path):
    (path := tmp_path / "questions").write_text(": section\na b c d\n")
    wv = KeyedVectors._wrap(list("abcd"), np.eye(4, dtype=np.float32))
    with pytest.warns(ct2vec.InputWarning, match="similarity_function has no effect"):
        result = wv.evaluate_word_analogies(path, similarity_function="most_similar_cosmul")
    assert result == wv.evaluate_word_analogies(path)
    assert result[0] == 1


@pytest.mark.parametrize("name", ["v.ctv", "v.ctv.gz"])
@pytest.mark.parametrize("form", ["~/{name}", "file://{home}/{name}"])
def test_a_path_means_the_same_at_every_door(form, name, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    path = form.format(home=tmp_path, name=name)
    at_angles(a=0).save(path)
    for load in ct2vec.load_vectors, KeyedVectors.load, KeyedVectors.load_word2vec_format:
        assert load(path).index_to_key == ["a"]
    (tmp_path / name).write_bytes(b"<html>Not found</html>")
    with pytest.raises(ct2vec.InputError, match=f"^{tmp_path}/{name} is a web page"):
        ct2vec.load_vectors(path)


def test_unicode_errors_decides_and_gives_no_false_warning(tmp_path):
    (path := tmp_path / "v").write_bytes(b"2 2\nab\xe8 1 2\nika 3 4\n")
    (counts := tmp_path / "counts").write_bytes(b"ab\xe8 9\nika 3\n")
    for errors, word in ("replace", "ab\ufffd"), ("ignore", "ab"):
        loaded = KeyedVectors.load_word2vec_format(path, counts, unicode_errors=errors)
        assert loaded.get_vecattr(word, "count") == 9
    with pytest.warns(InputWarning, match="kept as they are"):
        assert "ab\udce8" in KeyedVectors.load_word2vec_format(path)
    with pytest.raises(UnicodeDecodeError, match=r"the word .* is not utf8") as caught:
        KeyedVectors.load_word2vec_format(path, unicode_errors="strict")
    assert isinstance(pickle.loads(pickle.dumps(caught.value)), ct2vec.InputError)


def test_a_word_that_the_counts_lack_is_told(tmp_path):
    path, counts = written(tmp_path / "v", "a 1 2\nb 3 4\n"), written(tmp_path / "c", "a 9\n")
    with pytest.warns(InputWarning, match="no count for 1 word .'b'"):
        KeyedVectors.load_word2vec_format(path, counts)


def test_a_pickle_of_the_first_release_still_works():
    vectors = pickle.loads(Path(__file__).with_name("release-0.1.pickle").read_bytes())
    assert vectors.most_similar("ika") == [("tako", pytest.approx(0.6))]
    vectors.add_vector("ebi", [0, 1])
    vectors.set_vecattr("ebi", "count", 4)
    vectors.sort_by_descending_frequency()
    assert (vectors.index_to_key, vectors._counts.tolist()) == (["ika", "ebi", "tako"], [5, 4, 3])


@pytest.mark.parametrize("name", ["v", "v.gz"])
@pytest.mark.parametrize("binary", [False, True])
def test_a_file_can_be_written_in_parts(tmp_path, name, binary):
    wv, path, counts = ct2vec.KeyedVectors(2), tmp_path / name, tmp_path / "counts"
    wv.add_vectors(["ika", "tako"], [[1, 2], [3, 4]])
    wv.set_vecattr("tako", "count", 7)
    wv.save_word2vec_format(path, counts, binary, total_vec=4)
    wv.save_word2vec_format(path, counts, binary, write_header=False, prefix="*", append=True)
    whole = ct2vec.KeyedVectors.load_word2vec_format(path, counts)
    assert whole.index_to_key == ["ika", "tako", "*ika", "*tako"]
    assert whole.vectors.tolist() == 2 * wv.vectors.tolist()
    assert whole.expandos["count"].tolist() == [0, 7, 0, 7]


def test_a_lock_stays_with_its_word_when_others_join(tmp_path):
    wv = ct2vec.KeyedVectors(1)
    wv.add_vectors(["locked", "free"], [[1], [2]])
    wv.vectors_lockf = np.float32([0, 1])
    wv.vectors_for_all(["free"]).save_word2vec_format(tmp_path / "v")
    wv.add_vector("later", [3])
    wv.intersect_word2vec_format(tmp_path / "v", lockf=0.5)
    wv.add_vector("last", [4])
    wv.set_vecattr("free", "count", 9)
    wv.sort_by_descending_frequency()
    locks = dict(zip(wv.index_to_key, wv.vectors_lockf, strict=True))
    assert locks == {"locked": 0, "free": 0.5, "later": 1, "last": 1}
