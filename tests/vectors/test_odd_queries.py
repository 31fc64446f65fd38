"""A question that has no sound answer says so."""

import numpy as np
import pytest
from word_vectors import at_angles

import ct2vec

pytestmark = pytest.mark.filterwarnings("error")

SEARCHES = [
    lambda v, query: v.most_similar([query])[0][0],
    lambda v, query: v.most_similar_batch([query])[0][0][0],
    lambda v, query: v.index_to_key[np.argmin(v.distances(query)[:3])],
]


@pytest.fixture
def vectors():
    return at_angles(king=0, queen=30, q=90)


@pytest.mark.parametrize("search", [*SEARCHES, lambda v, query: v.most_similar_cosmul([query])])
@pytest.mark.parametrize("number", [np.nan, -np.inf])
def test_a_vector_that_is_not_finite(vectors, search, number):
    with pytest.raises(ct2vec.InputError, match="query's vector holds nan or inf"):
        search(vectors, np.float32([1, number]))
    vectors["odd"] = [1, number]
    with pytest.warns(ct2vec.InputWarning) as caught:
        search(vectors, "odd")
    assert "'odd' holds nan or inf" in str(caught[0].message)


@pytest.mark.parametrize("search", SEARCHES)
def test_a_huge_vector_is_told_and_still_has_its_direction(vectors, search):
    vectors["huge"] = [0, 1e30]
    assert vectors.most_similar("q", topn=1) == [("huge", pytest.approx(1))]
    for query in "huge", np.float32([0, 1e30]):
        with pytest.warns(ct2vec.InputWarning, match=r"as large as 1e\+30"):
            assert search(vectors, query) == "q"


def test_a_query_without_a_direction(vectors):
    with pytest.warns(ct2vec.InputWarning, match="vector of zeros"):
        vectors.most_similar("king", "king")
    with pytest.raises(ct2vec.SettingsError, match="a weight is nan"):
        vectors.most_similar([("king", np.nan)])
    with pytest.raises(ct2vec.SettingsError, match="not a key and its weight"):
        vectors.most_similar([["king", "queen"]])


@pytest.mark.parametrize(
    "call",
    [
        lambda v: v.most_similar_to_given("king", "queen"),
        lambda v: v.distances("king", "queen"),
        lambda v: v.doesnt_match("king queen q"),
        lambda v: v.vectors_for_all("queen"),
        lambda v: v.wmdistance(["king"], "queen"),
        lambda v: ct2vec.combine_vectors("v.bin"),
    ],
)
def test_a_string_is_not_a_list_of_its_characters(vectors, call):
    with pytest.raises(ct2vec.SettingsError, match="a list of"):
        call(vectors)


def test_a_mean_takes_a_string_as_a_text(vectors):
    assert vectors.n_similarity("king", "queen") == pytest.approx(0.75**0.5)
    assert vectors.n_similarity("King, queen", "q") == vectors.n_similarity(["king", "queen"], "q")
    vectors["king queen"] = vectors["q"]
    assert vectors.n_similarity("king queen", "q") == 1


@pytest.mark.parametrize("search", [lambda v: v.most_similar, lambda v: v.most_similar_batch])
def test_a_search_follows_a_change_in_place(vectors, search):
    def cosines():
        return np.ravel(search(vectors)(["q"])).tolist()

    vectors.add_vectors([f"w{n}" for n in range(40)], [[1, -1]] * 40)
    before = cosines()
    vectors.vectors[1] /= 64
    assert cosines() == before
    held = vectors.vectors
    cosines()
    held *= 4
    assert cosines() == before
