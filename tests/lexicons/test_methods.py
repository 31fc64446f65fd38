import tracemalloc
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from lexicon_data import random_vectors, saved

import ct2vec
from ct2vec._corpus import LINE_END
from ct2vec._lexicons import pairs
from ct2vec._specializing import neighbours
from ct2vec._specializing.directions import Directions
from ct2vec._specializing.sentences import Groups, shuffled_ids

METHODS = ["mixed", "complementary", "skipgram", "rcm", "graph"]
WORDS = [f"w{n}" for n in range(300)]
GROUPS = [WORDS[first : first + 4] for first in range(0, 120, 4)]
LEXICON = {word: [other for other in group if other != word] for group in GROUPS for word in group}
LINKED = [pair for group in GROUPS for pair in combinations(group, 2)]
UNLINKED = list(zip(WORDS[:100], WORDS[10:110], strict=True))


def closeness(vectors, word_pairs):
    return np.mean([vectors.similarity(*pair) for pair in word_pairs])


def gap(vectors):
    return closeness(vectors, LINKED) - closeness(vectors, UNLINKED)


@pytest.fixture
def vectors():
    return random_vectors(WORDS)


@pytest.fixture(scope="module")
def model():
    text = np.random.default_rng(0).choice(WORDS, (600, 10)).tolist()
    return ct2vec.train(text, recipe="paper", vector_size=24, min_count=1, sample=0, workers=1)


@pytest.mark.parametrize("method", [*METHODS, "fit"])
def test_each_method_brings_listed_words_together_and_changes_no_input(vectors, method):
    before = vectors.vectors.copy()
    result = ct2vec.specialize(vectors, LEXICON, method=method)
    assert gap(vectors) < 0.05
    assert gap(result.wv) > 0.4
    assert result.wv.index_to_key == WORDS
    assert np.array_equal(vectors.vectors, before)


@pytest.mark.parametrize("method", METHODS)
def test_a_fused_model_is_specialized_by_the_vectors_that_it_shows(method):
    text = np.random.default_rng(0).choice(WORDS, (600, 10)).tolist()
    fused = ct2vec.train(text, vector_size=24, min_count=1, sample=0, epochs=2, workers=1)
    result = ct2vec.specialize(fused, LEXICON, method=method, unlisted="keep").wv
    assert gap(result) > gap(fused.wv) + 0.3
    assert np.array_equal(result[WORDS[120:]], fused.wv[WORDS[120:]])


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("seed", range(3))
def test_four_words_keep_their_order_and_the_listed_ones_draw_closer(tmp_path, method, seed):
    old = random_vectors(["Turkey", "turkey", "hen", "b52"], seed=seed)
    path = saved(tmp_path, "hen turkey\nb52 hen\n")
    result = ct2vec.specialize(old, path, method=method, unlisted="keep")
    assert result.wv.index_to_key == old.index_to_key
    assert np.array_equal(result.wv["Turkey"], old["Turkey"])
    for word in "turkey", "b52":
        assert result.wv.similarity("hen", word) > old.similarity("hen", word)
    assert (result.coverage[0].matched, result.coverage[0].pairs) == (3, 2)


@pytest.mark.parametrize("method", METHODS)
def test_scale_and_origin_make_no_difference(vectors, method):
    moved = ct2vec.KeyedVectors(24)
    moved.add_vectors(WORDS, vectors.vectors * 64 + 100)
    # The greedy choice of a word would turn a rounding error into another run.
    keywords = {"update": "none"} if method == "complementary" else {}
    plain, other = (
        ct2vec.specialize(each, LEXICON, method=method, epochs=3, **keywords).wv
        for each in (vectors, moved)
    )
    assert (other.vectors - 100) / 64 == pytest.approx(plain.vectors, abs=0.01)


def test_a_long_lexicon_gives_centred_vectors_and_leaves_padding_alone():
    words = [f"w{n}" for n in range(6000)]
    old = random_vectors(words, size=8)
    old.vectors[:] += 3
    old.vectors[-1] = 0
    chain = dict(zip(words[:5500:2], words[1:5500:2], strict=True))
    new = ct2vec.specialize(old, chain, method="graph").wv.vectors
    assert np.abs(new.mean(axis=0)).max() < 0.1
    assert not new[-1].any()


def test_graph_retrofitting_reaches_the_published_fixed_point():
    old = random_vectors(["a", "b", "c"])
    units = old.get_normed_vectors()
    mean_of_neighbours = np.array([[0, 0.5, 0.5], [1, 0, 0], [1, 0, 0]])
    expected = np.linalg.solve(2 * np.eye(3) - mean_of_neighbours, units)
    expected *= (old.norms / np.linalg.norm(expected, axis=1))[:, None]
    new = ct2vec.specialize(old, {"a": ["b", "c"]}, method="graph").wv
    assert new.vectors == pytest.approx(expected, abs=1e-5)


def test_fitting_owes_nothing_to_the_old_vectors(vectors):
    first, second = (
        ct2vec.specialize(each, LEXICON, method="fit", epochs=2).wv.vectors
        for each in (vectors, random_vectors(WORDS, seed=1))
    )
    assert np.array_equal(first, second)


def test_more_epochs_move_further(vectors):
    runs = [ct2vec.specialize(vectors, LEXICON, method="skipgram", epochs=n) for n in (1, 3, 10)]
    assert gap(vectors) < gap(runs[0].wv) < gap(runs[1].wv) < gap(runs[2].wv)


def test_a_seed_decides_the_result_and_threads_learn_too(vectors):
    first, again, other = (ct2vec.specialize(vectors, LEXICON, seed=n).wv for n in (1, 1, 2))
    assert np.array_equal(first.vectors, again.vectors)
    assert not np.array_equal(first.vectors, other.vectors)
    assert gap(ct2vec.specialize(vectors, LEXICON, workers=3).wv) > 0.4


@pytest.mark.parametrize("method", METHODS)
def test_an_unlisted_word_follows_its_listed_twin(vectors, method):
    twins = [(word, word + "s") for word in WORDS[:120]]
    vectors.add_vectors([twin for _, twin in twins], vectors.vectors[:120] + 0.1)
    followed, kept = (
        ct2vec.specialize(vectors, LEXICON, method=method, unlisted=each).wv
        for each in ("follow", "keep")
    )
    assert np.array_equal(kept.vectors[120:], vectors.vectors[120:])
    assert closeness(followed, twins) > max(0.98, closeness(kept, twins) + 0.05)


def test_antonyms_part_even_if_another_lexicon_joins_them(vectors):
    vectors["hot"], vectors["cold"] = vectors["w200"] + 0.3, vectors["w200"] - 0.3
    vectors["up"], vectors["down"] = vectors["w201"], 0.3 - vectors["w201"]
    antonyms = {"hot": "cold", "up": "down"}
    alone = ct2vec.specialize(vectors, antonyms=antonyms).wv
    mixed = ct2vec.specialize(vectors, LEXICON | {"cold": "hot"}, antonyms=antonyms).wv
    for new in alone, mixed:
        assert new.similarity("hot", "cold") < vectors.similarity("hot", "cold") - 0.15
    assert alone["up"] == pytest.approx(vectors["up"], abs=1e-5)


def test_the_aim_decides_how_far_antonyms_part(vectors):
    vectors["hot"], vectors["cold"] = vectors["w200"] + 0.3, vectors["w200"] - 0.3
    similar, both, related = (
        ct2vec.specialize(vectors, LEXICON, antonyms={"hot": "cold"}, aim=aim).wv
        for aim in ("similarity", "both", "relatedness")
    )
    cosines = [each.similarity("hot", "cold") for each in (similar, both, related)]
    assert cosines[0] < cosines[1] < cosines[2]
    assert closeness(similar, LINKED) > closeness(related, LINKED)


def test_an_excluded_pair_leaves_no_trace(tmp_path, vectors):
    tested = saved(tmp_path, "W201 w200 9\nw1 w299 2\n")
    with_pair = ct2vec.specialize(vectors, LEXICON | {"w200": ["w201"]}, exclude=tested)
    assert np.array_equal(with_pair.wv.vectors, ct2vec.specialize(vectors, LEXICON).wv.vectors)


def sentences_of(groups, seed):
    ids = shuffled_ids([groups], np.random.default_rng(seed))
    return [part[:-1].tolist() for part in np.split(ids, np.flatnonzero(ids == LINE_END) + 1)[:-1]]


@pytest.mark.parametrize("seed", range(5))
def test_sentences_hold_each_link_once_and_never_a_forbidden_pair(seed):
    random = np.random.default_rng(seed)
    links = pairs.union([pairs.join(random.integers(5, size=150), random.integers(5, 60, 150))])
    sentences = sentences_of(Groups(links), seed)
    dealt = Counter(int(pairs.join(head, word)) for head, *words in sentences for word in words)
    assert dealt == Counter(links.tolist())
    assert max(map(len, sentences)) == 15

    def meetings(sentences):
        return {pair for words in sentences for pair in combinations(words, 2) if pair[0] >= 5}

    apart = pairs.both_ways(pairs.join(*random.integers(5, 60, (2, 60))))
    forbidden = set(zip(*pairs.split(apart), strict=True))
    assert meetings(sentences) & forbidden
    assert not meetings(sentences_of(Groups(links, apart), seed)) & forbidden


@pytest.mark.slow
@pytest.mark.parametrize("method", ["mixed", "complementary", "graph"])
def test_a_line_of_100_000_words_takes_memory_in_proportion(tmp_path, method):
    words = [f"w{n}" for n in range(100_000)]
    old = random_vectors(words, size=4)
    path = saved(tmp_path, " ".join(words))
    tracemalloc.start()
    try:
        result = ct2vec.specialize(old, path, method=method, epochs=1)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert result.coverage[0].pairs == 99_999
    assert peak < 1500 * len(words)  # its pairs, were they all made, would take 40,000 a word


@pytest.mark.parametrize("method", METHODS)
def test_a_model_gives_the_same_from_memory_and_from_its_file(tmp_path, model, method):
    model.save(tmp_path / "before")
    new = ct2vec.specialize(model, LEXICON, method=method).wv
    model.save(tmp_path / "after")
    assert (tmp_path / "before").read_bytes() == (tmp_path / "after").read_bytes()
    from_file = ct2vec.specialize(tmp_path / "before", LEXICON, method=method).wv
    assert from_file.vectors == pytest.approx(new.vectors, abs=1e-4)
    assert gap(new) > gap(model.wv) + 0.1
    assert new.get_vecattr("w0", "count") == model.wv.get_vecattr("w0", "count")


def test_the_papers_methods_go_on_with_the_models_own_matrices(model):
    def run(source, method):
        return ct2vec.specialize(source, LEXICON, method=method, unlisted="keep", epochs=2)

    both = run(model, "complementary")
    assert np.array_equal(both.wv["w299"], model.wv["w299"])
    # CBOW also trains the unlisted words that skip-gram generates.
    assert (both.wv_cb.vectors == model.wv_cb.vectors).all(axis=1).sum() > 90
    assert not np.array_equal(both.wv_cb["w0"], model.wv_cb["w0"])
    assert np.array_equal(run(model, "rcm").wv["w299"], model.wv_cb["w299"])
    assert not np.allclose(run(model, "skipgram").wv["w0"], run(model.wv, "skipgram").wv["w0"])


def test_a_model_without_a_tree_is_taken_as_its_vectors():
    model = ct2vec.train([WORDS], sg=1, vector_size=8, min_count=1, epochs=1, workers=1)
    first, second = (
        ct2vec.specialize(each, LEXICON, method="complementary", epochs=1)
        for each in (model, model.wv)
    )
    assert np.array_equal(first.wv.vectors, second.wv.vectors)


def test_complementary_gives_two_sets_and_has_a_control(vectors):
    runs = [
        ct2vec.specialize(vectors, LEXICON, method="complementary", update=update, epochs=10)
        for update in ("advantage", "magnitude", "none")
    ]
    assert all(gap(run.wv) > 0.2 and gap(run.wv_cb) > 0.2 for run in runs)
    assert len({each.vectors.tobytes() for run in runs for each in (run.wv, run.wv_cb)}) == 6
    with pytest.raises(ct2vec.SettingsError, match="complementary"):
        _ = ct2vec.specialize(vectors, LEXICON, epochs=1).wv_cb


@pytest.mark.parametrize(
    ("keywords", "error", "message"),
    [
        ({"lexicon": ()}, ct2vec.SettingsError, "nothing to learn"),
        ({"lexicon": [("w0", "w1")]}, ct2vec.SettingsError, "paths, or mappings"),
        ({"lexicon": {"w0": [1]}}, ct2vec.SettingsError, "'w0' does not"),
        ({"lexicon": "no-such-file"}, ct2vec.InputError, "cannot read no-such-file"),
        ({"lexicon": {"x": ["y"]}}, ct2vec.InputError, "no pair of which both words"),
        ({"exclude_words": WORDS}, ct2vec.InputError, "exclude less"),
        ({"method": "best"}, ct2vec.SettingsError, "choose from mixed"),
        ({"method": "graph", "aim": "similarity"}, ct2vec.SettingsError, "aim has no effect"),
        ({"method": "graph", "antonyms": LEXICON}, ct2vec.SettingsError, "antonyms has no"),
        ({"update": "none"}, ct2vec.SettingsError, "set method to complementary"),
        ({"epochs": 0}, ct2vec.SettingsError, "epochs is 0"),
        ({"alpha": float("nan")}, ct2vec.SettingsError, "alpha must be"),
        ({"alpha": 50}, ct2vec.DivergenceError, "lower learning rate"),
        ({"vectors": np.ones((3, 3))}, ct2vec.SettingsError, "not numpy.ndarray"),
    ],
)
def test_mistakes_are_named(vectors, keywords, error, message):
    with pytest.raises(error, match=message):
        ct2vec.specialize(**{"vectors": vectors, "lexicon": LEXICON} | keywords)


def test_a_vector_that_is_not_finite_is_named(vectors):
    vectors.vectors[250, 3] = np.nan
    with pytest.raises(ct2vec.InputError, match="'w250' holds nan"):
        ct2vec.specialize(vectors, LEXICON)


@pytest.mark.parametrize("count", [6, 300])
@pytest.mark.parametrize("value", [1e25, 3e38])
def test_a_row_out_of_all_proportion_is_refused_by_name(count, value):
    vectors = random_vectors(WORDS[:count])
    vectors.vectors[5] = value
    with pytest.raises(ct2vec.InputError, match="'w5' is too long"):
        ct2vec.specialize(vectors, {"w0": ["w1"]})


def test_vectors_that_are_all_huge_move_as_small_ones_do(vectors):
    expected = ct2vec.specialize(vectors, LEXICON, method="graph").wv.vectors
    vectors.vectors *= 1e25
    found = ct2vec.specialize(vectors, LEXICON, method="graph").wv.vectors
    assert found / 1e25 == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("method", ["skipgram", "rcm", "graph"])
def test_a_one_way_list_moves_only_its_heads(model, method):
    old = (model.wv_cb if method == "rcm" else model.wv).vectors

    def moved(**keywords):
        lexicon = {"w0": ["w1", "w2"], "w2": ["w3"]}
        new = ct2vec.specialize(model, lexicon, method=method, unlisted="keep", **keywords).wv
        return {
            new.index_to_key[row] for row in np.flatnonzero(abs(new.vectors - old).max(1) > 1e-6)
        }

    assert moved(one_way=True) == {"w0", "w2"}
    assert moved() == {"w0", "w1", "w2", "w3"}


def test_a_one_way_graph_goes_halfway_to_a_word_that_stays():
    old = ct2vec.KeyedVectors(2)
    old.add_vectors(["a", "b"], np.eye(2))
    new = ct2vec.specialize(old, {"b": ["a"]}, method="graph", one_way=True).wv
    assert new.vectors == pytest.approx(np.array([[1, 0], [0.5**0.5, 0.5**0.5]]))


def test_a_large_search_compares_a_bounded_number_and_finds_the_nearest(monkeypatch):
    random = np.random.default_rng(0)
    matrix = random.standard_normal((40, 16))[random.integers(40, size=5000)]
    vectors = Directions((matrix + 0.3 * random.standard_normal(matrix.shape)).astype(np.float32))
    anchors, rows = vectors[np.arange(4000)], np.arange(4000, 5000)
    exact, _ = neighbours.nearest_anchors(anchors, vectors, rows, 5)
    assert np.array_equal(exact[:, 0], (vectors[rows] @ anchors.T).argmax(axis=1))

    searched, nearest = [], neighbours.search.nearest
    monkeypatch.setattr(
        neighbours.search,
        "nearest",
        lambda *given: searched.append(len(given[0])) or nearest(*given),
    )
    monkeypatch.setattr(neighbours, "_MOST_EXACT_COMPARISONS", 0)
    monkeypatch.setattr(neighbours, "_CANDIDATES", 800)
    near, cosines = neighbours.nearest_anchors(anchors, vectors, rows, 5)
    assert max(searched) == 800
    assert (near == exact).mean() > 0.95
    assert cosines == pytest.approx(np.einsum("ij,ikj->ik", vectors[rows], anchors[near]), abs=1e-5)
