"""The same calls on the same generated vectors give gensim's results."""

import inspect
import subprocess
import sys

import numpy as np
import pytest
from doc_pages import ROOT
from word_vectors import random_rows, vectors_of, written

import ct2vec

Theirs = pytest.importorskip("gensim.models").KeyedVectors


@pytest.fixture(params=range(3))
def both(request):
    rows = random_rows(request.param)
    rows |= {f"W{n}": row for n, row in enumerate(random_rows(99, count=15).values())}
    return vectors_of(rows), vectors_of(rows, Theirs)


def assert_same(ours, theirs):
    if isinstance(theirs, list | tuple):
        assert isinstance(ours, list if isinstance(theirs, list) else tuple)
        assert len(ours) == len(theirs)
        for mine, other in zip(ours, theirs, strict=True):
            assert_same(mine, other)
    elif isinstance(theirs, np.ndarray):
        assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype)
        np.testing.assert_allclose(ours, theirs, rtol=1e-4, atol=1e-5)
    elif isinstance(theirs, float | np.floating):
        assert ours == pytest.approx(theirs, rel=1e-4, abs=1e-5)
    else:
        assert ours == theirs


RAW = np.arange(8, dtype=np.float32) - 3
CALLS = [
    lambda v: v["w3"],
    lambda v: v[["w3", "w1"]],
    lambda v: v[np.int64(4)],
    lambda v: [len(v), "w1" in v, "x" in v, 3 in v, 900 in v, v.vector_size, v.has_index_for("w2")],
    lambda v: [v.index_to_key, v.key_to_index, v.vectors],
    lambda v: v.most_similar("w1"),
    lambda v: v.most_similar(5, topn=3),
    lambda v: v.most_similar(["w1", "w2"], ["w3"], 500),
    lambda v: v.most_similar(negative="w3"),
    lambda v: v.most_similar([("w1", 2.5), "w2"], [("w3", 0.5)]),
    lambda v: v.most_similar([RAW, "w2"]),
    lambda v: v.most_similar(RAW),
    lambda v: v.most_similar(np.stack([RAW, RAW**2])),
    lambda v: v.most_similar("w1", topn=None),
    lambda v: v.most_similar("w1", topn=0),
    lambda v: v.most_similar("w40", restrict_vocab=7),
    lambda v: v.most_similar("w12", clip_start=10, clip_end=25),
    lambda v: v.most_similar("w12", clip_start=10, topn=None),
    lambda v: v.most_similar_cosmul("w1"),
    lambda v: v.most_similar_cosmul(["w1", "w2"], ["w3", "w4"]),
    lambda v: v.most_similar_cosmul([RAW / 10, "w2"], ["w3"], topn=None),
    lambda v: v.similar_by_word("w1", 4, 30),
    lambda v: v.similar_by_key("w1"),
    lambda v: v.similar_by_vector(RAW, topn=4),
    lambda v: [v.similarity("w1", "w2"), v.distance("w1", "w2")],
    lambda v: v.n_similarity(["w1", "x", "w5"], ["w2", "w7"]),
    lambda v: v.doesnt_match(["w1", "x", "w5", "w2", "w7"]),
    lambda v: [v.distances("w1"), v.distances(RAW, ["w2", "w9"])],
    lambda v: [v.get_vector("w1", norm=True), v.get_normed_vectors()],
    lambda v: [v.get_index("w9"), v.get_index("x", -1)],
    lambda v: v.get_mean_vector(["w1", "x", "w2"]),
    lambda v: v.get_mean_vector(["x"]),
    lambda v: v.get_mean_vector(["w1", RAW, "w2"], [1, -2, 3], pre_normalize=False),
    lambda v: v.get_mean_vector(["w1", "w2"], post_normalize=True),
    lambda v: v.most_similar_to_given("w1", ["w2", "w3", "w4"]),
    lambda v: [v.closer_than("w1", "w2"), v.rank("w1", "w2")],
    lambda v: [(s := v.vectors_for_all(["w4", "x", "w2", "w4"])).index_to_key, s.vectors],
    lambda v: [v.add_vectors(["w1", "new"], [RAW, -RAW]), v.index_to_key, v.vectors],
    lambda v: [v.add_vectors(["w1", "new"], [RAW, -RAW], replace=True), v.vectors],
    lambda v: [v.__setitem__("w1", RAW), v.most_similar("w1")],
    lambda v: v.relative_cosine_similarity("w1", "w2", topn=5),
    lambda v: [v.rank_by_centrality(["w1", "x", "w5", "w2"], norm) for norm in (True, False)],
    lambda v: v.cosine_similarities(RAW, v.vectors),
    lambda v: [v.unit_normalize_all(), v.vectors],
    lambda v: [v.init_sims(replace=True), v.word_vec("w1"), v.words_closer_than("w1", "w2")],
    lambda v: [
        [v.set_vecattr(word, "count", len(word) * ord(word[-1])) for word in v.index_to_key],
        v.sort_by_descending_frequency(),
        [v.index_to_key, v.key_to_index, v.vectors, v.expandos["count"]],
    ],
]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("call", CALLS)
def test_a_call_gives_the_same_result(both, call):
    assert_same(*map(call, both))


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda v: v["x"], KeyError),
        (lambda v: v[900], KeyError),
        (lambda v: v.most_similar(["w1", "x"]), KeyError),
        (lambda v: v.similarity("w1", "x"), KeyError),
        (lambda v: v.distances("w1", ["x"]), KeyError),
        (lambda v: v.get_mean_vector(["x"], ignore_missing=False), KeyError),
        (lambda v: v.most_similar(), ValueError),
        (lambda v: v.n_similarity(["w1"], []), ZeroDivisionError),
        (lambda v: v.get_vecattr("w1", "tag"), KeyError),
        (lambda v: v.relative_cosine_similarity("w1", "w2", 0), ValueError),
        (lambda v: v.doesnt_match(["x"]), ValueError),
        (lambda v: v.get_mean_vector(["w1"], [1, 2]), ValueError),
        (lambda v: v["w1"].fill(0), ValueError),
    ],
)
def test_a_mistake_raises_the_same_kind_of_error(both, call, error):
    for vectors in both:
        with pytest.raises(error):
            call(vectors)


def test_every_shared_method_takes_the_same_arguments():
    shared = [name for name in dir(ct2vec.KeyedVectors) if name[0] != "_" and hasattr(Theirs, name)]
    assert len(shared) > 25
    for name in set(shared) - {"save", "load", "word_vec"}:
        ours, theirs = (
            list(inspect.signature(getattr(kind, name)).parameters)
            for kind in (ct2vec.KeyedVectors, Theirs)
        )
        assert ours == theirs, name


RULES = [{}, {"case_insensitive": False}, {"restrict_vocab": 40}, {"dummy4unknown": True}]


@pytest.mark.parametrize("rule", RULES)
def test_pair_scores(both, rule, tmp_path):
    generator = np.random.default_rng(0)
    words = [*both[0].index_to_key, "x", "W50"]
    pairs = [generator.choice(words[:15] if n % 2 else words[15:60], 2, False) for n in range(80)]
    pairs += [("x", "w1"), ("W50", "w1"), ("W3", "w20")]
    text = "".join(f"{a}\t{b}\t{generator.integers(10)}\n" for a, b in pairs)
    path = written(tmp_path / "pairs.txt", "# a comment\n" + text)
    ours, theirs = (vectors.evaluate_word_pairs(path, **rule) for vectors in both)
    assert_same(ours, theirs)
    if "dummy4unknown" not in rule:
        score = ct2vec.evaluate_vectors(both[0], "similarity", path, resamples=0, **rule)
        assert score.value == pytest.approx(theirs[1].statistic)
        assert 100 * (1 - score.covered / score.total) == pytest.approx(theirs[2])


@pytest.mark.parametrize("rule", RULES)
def test_analogy_scores(both, rule, tmp_path):
    generator = np.random.default_rng(0)
    lines = []
    for number in range(150):
        if number % 50 == 0:
            lines.append(f": part-{number}")
        a, b, c = generator.choice(both[0].index_to_key[:60], 3, replace=False)
        d = both[1].most_similar([b, c], [a])[number % 2][0]
        lines.append(f"{a} {b} {c} {d if number % 10 else 'x'}")
    path = written(tmp_path / "questions.txt", "\n".join(lines))
    ours, theirs = (vectors.evaluate_word_analogies(path, **rule) for vectors in both)
    assert 0.2 < theirs[0] < 0.9
    assert ours == theirs


@pytest.mark.parametrize("binary", [False, True])
def test_each_reads_the_other_with_counts(both, binary, tmp_path):
    path, counts = tmp_path / "vectors", str(tmp_path / "counts")
    ours, theirs = both
    for row, word in enumerate(theirs.index_to_key):
        theirs.set_vecattr(word, "count", 1000 - row)
    theirs.save_word2vec_format(str(path), counts, binary)
    loaded = ct2vec.KeyedVectors.load_word2vec_format(path, counts, binary)
    assert loaded.get_vecattr("w7", "count") == 993
    loaded.save_word2vec_format(path, counts, binary, prefix="en/")
    back = Theirs.load_word2vec_format(str(path), counts, binary)
    assert back.index_to_key == [f"en/{word}" for word in ours.index_to_key]
    assert back.vectors.tobytes() == ours.vectors.tobytes()
    assert back.get_vecattr("en/w7", "count") == 993


@pytest.mark.slow
def test_gensims_own_tests_pass_but_for_the_listed_differences():
    command = [sys.executable, ROOT / "bench" / "gensim_suite.py", "keyedvectors"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
