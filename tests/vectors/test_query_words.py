"""A query's words go through the rule that the training text did."""

import json
import pickle

import numpy as np
import pytest
from word_vectors import written

import ct2vec
from ct2vec.cli._main import main

pytestmark = pytest.mark.filterwarnings("error::ct2vec.InputWarning")

WATER = "\u0e19\u0e49\u0e33"  # NFKC takes the last letter of this Thai word apart
TYPED = [WATER, "France", "\ufb01ne", "Don\u2019t", "cafe\u0301", "Sydney.", "\uff22\uff15\uff12"]
TEXT = [" ".join(np.random.default_rng(n).permutation([*TYPED, "new", "york"])) for n in range(30)]

QUERIES = [
    lambda v, a, b: v[a],
    lambda v, a, b: v[[a, b]],
    lambda v, a, b: (a in v, v.has_index_for(a), v.get_index(a), v.get_vecattr(a, "count")),
    lambda v, a, b: v.most_similar(a, b),
    lambda v, a, b: v.most_similar_batch([a, [(b, 2)]]),
    lambda v, a, b: v.most_similar_cosmul([a], [b]),
    lambda v, a, b: (v.similarity(a, b), v.rank(a, b), v.closer_than(a, b)),
    lambda v, a, b: v.distances(a, [b]),
    lambda v, a, b: (v.n_similarity([a], [b, a]), v.wmdistance([a], [b])),
    lambda v, a, b: [score for score, _ in v.rank_by_centrality([a, b, "new"])],
    lambda v, a, b: v.vectors_for_all([a, b]).vectors,
    lambda v, a, b: v.embed([[a, b]]),
    lambda v, a, b: ct2vec.align_vectors(v, v, anchors=[a, b, "new", "york"]).rotation,
]


def trained(**settings):
    return ct2vec.train(iter(TEXT), vector_size=4, sample=0, workers=1, epochs=1, **settings).wv


@pytest.fixture(scope="module", params=[{}, {"max_n": 4, "bucket": 1000}])
def wv(request):
    return trained(tokenize="words", **request.param)


@pytest.fixture(scope="module")
def listed():
    return ["\u0e19\u0e49\u0e4d\u0e32", "france", "fine", "don't", "caf\u00e9", "sydney", "b52"]


@pytest.mark.parametrize("query", QUERIES)
def test_every_method_finds_a_word_as_it_was_typed(wv, listed, query):
    for at in range(len(TYPED)):
        found = query(wv, TYPED[at], TYPED[at - 1])
        np.testing.assert_equal(found, query(wv, listed[at], listed[at - 1]))


def test_an_unlisted_word_is_composed_as_the_rule_spells_it():
    wv = trained(tokenize="words", max_n=4, bucket=1000)
    assert "FRANCES" in wv
    np.testing.assert_array_equal(wv["FRANCES!"], wv["frances"])
    np.testing.assert_array_equal(wv[["FRANCES!"]], wv[["frances"]])


def test_a_listed_spelling_wins_and_a_split_word_is_told():
    wv = trained(tokenize="words")
    wv["France"] = [1, 2, 3, 4]
    assert wv["France"].tolist() == [1, 2, 3, 4] != wv["FRANCE"].tolist()
    assert "x" * (2 << 20) not in wv
    with pytest.raises(KeyError, match=r"splits that into \['new', 'york'\]") as caught:
        wv.most_similar("New-York")
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_a_function_is_a_rule_too(tmp_path):
    wv = trained(tokenize=lambda text: text.upper().split())
    assert wv.get_index("france") == wv.key_to_index["FRANCE"]
    wv.save(tmp_path / "v.ctv")
    assert "france" not in ct2vec.load_vectors(tmp_path / "v.ctv")


def test_vectors_without_a_rule_match_exactly(wv, tmp_path):
    wv.save_word2vec_format(tmp_path / "v.txt")
    plain = ct2vec.load_vectors(tmp_path / "v.txt")
    assert not any(word in plain for word in TYPED)


def test_commands_and_scores(wv, listed, tmp_path, monkeypatch, capsys):
    def said(*line):
        assert main([*line, "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    monkeypatch.chdir(tmp_path)
    wv.save("v.ctv")
    wv.save_word2vec_format("v.txt")
    assert said("analogy", "v.ctv", *TYPED[:3]) == said("analogy", "v.ctv", *listed[:3])
    assert said("neighbors", "v.txt", WATER) == said("neighbors", "v.txt", listed[0])
    assert main(["neighbors", "v.ctv", "new york"]) == 1
    written(tmp_path / "pairs", "".join(f"{word}\tnew\t{n}\n" for n, word in enumerate(TYPED)))
    score = said("evaluate", "v.ctv", "--similarity", "pairs")["scores"][0]
    assert (score["covered"], score["composed"]) == (len(TYPED), 0)


def test_a_sentence_may_be_one_string():
    wv = ct2vec.FastText([["apple", "river", "stone"]], min_count=1, bucket=100, sample=0).wv
    expected = wv.get_sentence_vector(["apple", "river", "stones"])
    np.testing.assert_array_equal(wv.get_sentence_vector("apple river stones"), expected)
