import json

import numpy as np
import pytest
from scipy.linalg import orthogonal_procrustes
from scipy.stats import ortho_group
from word_vectors import random_rows, vectors_of

import ct2vec
from ct2vec._vectors import alignment
from ct2vec.cli._main import main

pytestmark = pytest.mark.filterwarnings("error::ct2vec.InputWarning")

ROTATION = ortho_group.rvs(8, random_state=0)
OLD = random_rows(0)
# The same space with other axes, in another order, in which w7 and w50 have changed.
NEW = {word: OLD[word] @ ROTATION for word in [*list(OLD)[1:], "w0"]}
NEW |= {"w7": -NEW["w7"], "w50": NEW["w51"]}


@pytest.fixture
def old():
    return vectors_of(OLD | {"gone": np.ones(8)})


@pytest.fixture
def new():
    return vectors_of(NEW)


def test_the_rotation_is_scipys_and_moves_every_word(old, new, monkeypatch):
    monkeypatch.setattr(alignment, "_PAIRS_AT_ONCE", 7)
    old.set_vecattr("w3", "count", 9)
    result = ct2vec.align_vectors(old, new)
    unit = [[each.get_vector(word, norm=True) for word in OLD] for each in (old, new)]
    rotation, total = orthogonal_procrustes(*unit)
    np.testing.assert_allclose(result.rotation, rotation, atol=1e-5)
    np.testing.assert_allclose(result.wv["gone"], rotation.sum(axis=0), atol=1e-5)
    assert (result.shared, result.cosine_after) == (60, pytest.approx(total / 60, abs=1e-5))
    assert result.cosine_before == pytest.approx(np.multiply(*unit).sum() / 60, abs=1e-5)
    assert (result.wv.get_vecattr("w3", "count"), old["gone"].tolist()) == (9, [1] * 8)


def test_the_changed_words_come_first(old, new):
    result = ct2vec.align_vectors(old, new)
    assert list(dict(result.most_changed(2))) == ["w7", "w50"]
    assert len(result.most_changed(None)) == 2
    assert len(result.most_changed(None, min_score=None)) == 60
    # w0 is last in one of the two, so it is not among the commonest.
    assert set(dict(result.most_changed(None, 10, min_score=None))) == set(list(OLD)[1:11])
    assert ct2vec.align_vectors(old, old).changes() == []


@pytest.fixture(scope="module")
def halves():
    """Two halves of a text of 20 topics, with Zipf's frequencies. In the second, two words swap."""
    random = np.random.default_rng(0)
    places = random.choice(30, (12_000, 8), p=(zipf := 1 / np.arange(1, 31)) / zipf.sum())
    words = places * 20 + random.integers(20, size=(len(places), 1))
    first, second = words[::2], words[1::2]
    swapped = np.select([second == 65, second == 100], [100, 65], second)
    settings = {"sg": 1, "vector_size": 24, "epochs": 8, "sample": 0, "workers": 1}
    texts = (first, second, swapped)
    return [ct2vec.train(text, seed=n, **settings).wv for n, text in enumerate(texts)]


@pytest.mark.parametrize("layout", ["native", "binary"])
def test_random_halves_list_only_what_was_planted(halves, layout, tmp_path, capsys):
    def changed(target, *flags):
        assert main(["align", str(tmp_path / "0"), str(tmp_path / target), *flags]) == 0
        return capsys.readouterr().out

    for number, vectors in enumerate(halves):
        vectors._write(str(tmp_path / str(number)), layout)
    assert len(json.loads(changed("1", "--json"))["changed"]) <= 2
    found = json.loads(changed("2", "--json"))["changed"]
    assert {int(each["word"]) for each in found[:2]} == {65, 100}
    assert len(found) <= 4
    word = int(found[0]["word"])
    counts = [halves[n].get_vecattr(word, "count") if layout == "native" else None for n in (0, 2)]
    assert [found[0]["source_count"], found[0]["target_count"]] == counts
    assert found[0]["target_rank"] == halves[2].get_index(word) + 1
    assert f"source {'count' if layout == 'native' else 'rank'}" in changed("2")


def test_a_common_words_change_outranks_a_rare_words_noise():
    random = np.random.default_rng(0)
    meanings, noise = random.normal(size=(3000, 30)), np.linspace(0.1, 0.8, 3000)[:, None]
    old, new = (meanings + noise * random.normal(size=meanings.shape) for _ in range(2))
    new[50] += 0.7 * random.normal(size=30)
    # In no order of frequency, so that only the counts tell which words are rare.
    tables = [vectors_of({n: m[n] for n in random.permutation(3000).tolist()}) for m in (old, new)]
    for table in tables:
        table.expandos["count"] = 10**6 // (1 + np.array(table.index_to_key))
    alignment = ct2vec.align_vectors(*tables)
    (word, cosine), *by_chance = alignment.most_changed()
    assert (word, len(by_chance) <= 2) == (50, True)
    assert sum(other < cosine for _, other in alignment.most_changed(None, min_score=None)) > 500


def test_anchors_alone_decide_the_rotation(old, new):
    stable = [f"w{n}" for n in range(10, 30)]
    result = ct2vec.align_vectors(old, new, anchors=stable)
    np.testing.assert_allclose(result.rotation, ROTATION, atol=1e-5)
    assert result.most_changed(1) == [("w7", pytest.approx(-1))]
    first = ct2vec.align_vectors(old, new, anchors=[f"w{n}" for n in range(1, 21)])
    np.testing.assert_array_equal(
        ct2vec.align_vectors(old, new, anchors=20).rotation, first.rotation
    )
    with pytest.warns(ct2vec.InputWarning, match="only 20 of the 21 anchors"):
        ct2vec.align_vectors(old, new, anchors=[*stable, "gone"])
    with pytest.raises(ct2vec.InputError, match="3 anchor words cannot fix a rotation"):
        ct2vec.align_vectors(old, new, anchors=3)


def test_rows_without_a_meaning_take_no_part(old, new):
    expected = ct2vec.align_vectors(old, new).rotation
    for vectors in old, new:
        vectors.add_vectors(["</s>", "zero", "nan"], np.ones((3, 8)) * [[1], [0], [np.nan]])
    result = ct2vec.align_vectors(old, new)
    np.testing.assert_allclose(result.rotation, expected, atol=1e-6)
    assert (result.shared, len(result.wv)) == (60, 64)


def test_gensims_vectors_with_integer_keys():
    theirs = pytest.importorskip("gensim.models").KeyedVectors
    both = [
        vectors_of({900 - int(w[1:]): v for w, v in rows.items()}, theirs) for rows in (OLD, NEW)
    ]
    assert ct2vec.align_vectors(*both).most_changed(1)[0][0] == 893


@pytest.mark.parametrize(
    ("target", "anchors", "cause"),
    [
        ({"w1": [1, 2]}, None, "8 dimensions onto vectors of 2"),
        ({"W1": np.ones(8)}, None, "no word in common"),
        ({1: np.ones(8)}, None, "integer keys"),
        (NEW, ["gone"], "none of the anchors"),
        (NEW, "w1", "takes a list"),
        (NEW, 0, "1 or more"),
    ],
)
def test_what_cannot_be_aligned(old, target, anchors, cause):
    with pytest.raises(ct2vec.Error, match=cause):
        ct2vec.align_vectors(old, vectors_of(target), anchors=anchors)


def test_spaces_are_aligned_before_they_are_averaged(old, new):
    with pytest.warns(ct2vec.InputWarning, match="set 3 was rotated"):
        mean = ct2vec.combine_vectors([old, old, new], "average")
    assert old.similar_by_vector(mean["w3"], 1) == [("w3", pytest.approx(1, abs=0.01))]
    plain = ct2vec.combine_vectors([old, new], "average", align=False)
    np.testing.assert_allclose(plain["w3"], (old["w3"] + new["w3"]) / 2)
    ct2vec.combine_vectors([old, new], "concatenate")
    mean = ct2vec.combine_vectors([ct2vec.align_vectors(old, new).wv, new], "average")
    assert new.similar_by_vector(mean["w3"], 1) == [("w3", pytest.approx(1, abs=0.01))]


def test_the_command(old, new, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    old.save_word2vec_format("old", binary=True)
    new.save("new")

    def said(line, status=0):
        assert main(["align", "~/old", "new", *line.split()]) == status
        return capfd.readouterr()

    facts = json.loads(said("-o out -n 2 --json").out)
    assert [row["word"] for row in facts["changed"]] == ["w7", "w50"]
    assert facts["changed"][1]["target_neighbors"][0] == "w51"
    rotated = ct2vec.KeyedVectors.load_word2vec_format("out", binary=True)
    np.testing.assert_array_equal(rotated.vectors, ct2vec.align_vectors(old, new).wv.vectors)
    piped = said("-o - --format text --among 20 -n 1")
    assert (piped.out.count("\n"), piped.err.splitlines()[-1].split()[0]) == (62, "w7")
    assert "both an input and an output" in said("-o old", 1).err
    assert "w7" in said("-o /dev/full", 1).out
