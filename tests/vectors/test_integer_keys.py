"""Integer keys are items, never rows, in every query, file and command."""

import json

import numpy as np
import pytest
from word_vectors import vectors_of, written

import ct2vec
from ct2vec import KeyedVectors
from ct2vec.cli._main import main

pytestmark = pytest.mark.filterwarnings("error::ct2vec.InputWarning")

# No key is its own row, and row 1 has no key of that number.
ROWS = {2: [1, 0], 42: [0, 1], 0: [1, 0.1], -7: [0.1, 1]}


@pytest.fixture
def items(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    vectors = KeyedVectors(2)
    vectors.add_vectors(np.array(list(ROWS)), list(ROWS.values()))
    vectors.save("items.ctv")
    return vectors


@pytest.mark.parametrize("query", [2, np.int32(2), [2], np.array([2, 2]), [(2, 0.5)]])
def test_a_query_names_items(items, query):
    (nearest, _), *_ = items.most_similar(query)
    assert (nearest, type(nearest)) == (0, int)


def test_every_method_takes_and_gives_items(items):
    assert items[0].tolist() == items[[0]][0].tolist() == np.float32(ROWS[0]).tolist()
    assert [len(row) for row in items] == [2] * 4
    assert items.most_similar_batch(np.array([2, 42]), topn=1)[1][0][0] == -7
    assert items.most_similar_cosmul(42)[0][0] == items.most_similar_to_given(42, [0, -7]) == -7
    assert (items.doesnt_match([2, 0, 42, 1]), items.closer_than(2, -7)) == (42, [0])
    assert items.get_mean_vector(np.array([2, 42])).tolist() == [0.5, 0.5]
    assert items.wmdistance([2, 1], [42]) == pytest.approx(2**0.5)
    assert items.vectors_for_all([1, 42, np.int64(0)]).index_to_key == [42, 0]
    assert ct2vec.combine_vectors([items, items]).index_to_key == list(ROWS)


def test_a_number_that_is_no_item_is_not_a_row(items):
    assert 1 not in items
    with pytest.raises(ct2vec.UnknownWordError, match=r"^1 is not in the vocabulary$"):
        items.most_similar(1)
    with pytest.raises(ct2vec.UnknownWordError, match=r"did you mean 42\?"):
        items["42"]


@pytest.mark.parametrize("keys", [["a"], [5, "a"], [1.5], [True], [None], [(1, 2)], b"a"])
def test_keys_are_all_of_one_kind(items, keys):
    with pytest.raises(ct2vec.SettingsError, match=r"two kinds|cannot be a key"):
        items.add_vectors(keys, np.ones((len(keys), 2)))
    assert items.index_to_key == list(ROWS)


def test_words_and_items_do_not_mix(items):
    words = vectors_of({"42": [1, 2]})
    with pytest.raises(ct2vec.SettingsError, match="two kinds"):
        words[0] = [3, 4]
    with pytest.raises(ct2vec.InputError, match="integer_keys"):
        ct2vec.combine_vectors([items, words])


@pytest.mark.parametrize("keys", [[-(2**63), 2**63 - 1], [2**64 - 1, 0]])
def test_the_native_layout_keeps_integers_and_digits_apart(keys, tmp_path):
    vectors_of(dict.fromkeys(keys, (1,))).save(path := tmp_path / "v")
    assert ct2vec.load_vectors(path).index_to_key == keys
    assert ct2vec.load_vectors(path, limit=1).index_to_key == keys[:1]
    vectors_of({"42": [1]}).save(path)
    assert ct2vec.load_vectors(path).index_to_key == ["42"]


def test_integers_beyond_64_bits_are_refused(tmp_path):
    with pytest.raises(ct2vec.OutputError, match="64 bits"):
        vectors_of({-1: [1], 2**63: [1]}).save(tmp_path / "v")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("layout", [{}, {"binary": True}, {"write_header": False}])
def test_other_layouts_hold_digits(items, layout):
    items.save_word2vec_format("v", **layout)
    digits = ct2vec.load_vectors("v")
    assert digits.index_to_key == ["2", "42", "0", "-7"]
    with pytest.warns(ct2vec.InputWarning, match="an integer means a row"):
        assert digits.get_index(2) == 2
    assert ct2vec.load_vectors("v", integer_keys=True).key_to_index == items.key_to_index


def test_only_plain_digits_become_integers(tmp_path):
    path = written(tmp_path / "v", "2 1\n</s> 0.5\n7 1.5\n")
    assert ct2vec.load_vectors(path, integer_keys=True)[7].tolist() == [1.5]
    with pytest.raises(ct2vec.InputError, match="'007'"):
        ct2vec.load_vectors(written(path, "2 1\n007 0.5\n7 1.5\n"), integer_keys=True)


def test_the_commands_keep_integers(items, capsys):
    def said(line):
        assert main(line.split()) == 0
        return capsys.readouterr().out

    said("convert items.ctv v.txt")
    said("convert v.txt again.ctv --integer-keys")
    said("combine items.ctv again.ctv -o both.ctv")
    answer = json.loads(said("neighbors both.ctv 2 --json"))
    assert (answer["query"], answer["neighbors"][0]["word"]) == ([2], 0)
    assert said("neighbors both.ctv -7 -n 1").split()[2] == "42"
    assert said("analogy both.ctv 2 0 42").split()[2] == "-7"
    assert "with integer keys" in said("info both.ctv")
    said("convert items.ctv v.tsv")
    assert np.loadtxt("v.metadata.tsv").tolist() == list(ROWS)
    said("plot items.ctv 42 -o map.svg")
    assert main(["neighbors", "both.ctv", "1"]) == 1
