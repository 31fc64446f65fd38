import json
from pathlib import Path

import pytest
from scipy.stats import spearmanr
from subword_tables import FOREIGN, STEMS, trained

import ct2vec

PAIRS = [
    ("walk", "jump"),
    ("walk", "read"),
    ("sing", "пиш"),
    ("Walkers", "hike"),
    ("чита", "rereading"),
]


@pytest.fixture(scope="module")
def wv():
    return trained().wv


@pytest.fixture
def pairs():
    lines = (f"{a} {b} {n}\n" for n, (a, b) in enumerate([*PAIRS, ("walk", FOREIGN)]))
    Path("pairs").write_text("".join(lines), encoding="utf-8")
    return "pairs"


def test_a_score_counts_its_composed_items(wv, pairs):
    score = ct2vec.evaluate_vectors(wv, "similarity", pairs, resamples=0)
    assert (score.total, score.scored, score.composed) == (6, 5, 2)
    cosines = [wv.similarity(a.lower(), b) for a, b in PAIRS]
    assert score.value == pytest.approx(spearmanr(cosines, range(5))[0])
    listed = ct2vec.evaluate_vectors(wv, "similarity", pairs, resamples=0, compose=False)
    assert (listed.scored, listed.composed) == (3, 0)
    assert wv.evaluate_word_pairs(pairs)[2] == 50  # as in gensim


def test_an_analogy_may_ask_with_an_unseen_word_but_not_for_one(wv):
    (best, _), (second, _) = wv.most_similar(["walkers", "read"], ["walk"], topn=2)
    lines = (f"walk walkers read {answer}\n" for answer in (best, best, second, "rereading"))
    Path("questions").write_text(": s\n" + "".join(lines), encoding="utf-8")
    score = ct2vec.evaluate_vectors(wv, "analogy", "questions", resamples=0)
    assert (score.scored, score.composed, score.value) == (3, 3, 2 / 3)


def test_a_classifier_learns_from_unseen_words(wv):
    for name, endings in ("train", ["ings", "ers", "edly"]), ("test", ["ery", "able"]):
        rows = (f"{t}\t{stem}{ending}!\n" for t in STEMS for stem in STEMS[t] for ending in endings)
        Path(name).write_text("".join(rows), encoding="utf-8")
    score = ct2vec.evaluate_classification(wv, "train", "test", resamples=0)
    assert (score.value, score.composed, score.token_coverage) == (1, 18, 1)
    with pytest.raises(ct2vec.InputError, match="none of its words"):
        ct2vec.evaluate_classification(wv, "train", "test", compose=False)


def test_the_commands_take_an_unseen_word(wv, pairs, command):
    wv.save("v.ctv")
    assert "2 composed from subwords" in command("evaluate v.ctv --similarity pairs")[1]
    printed = command("evaluate v.ctv --similarity pairs --no-compose --json")[1]
    assert json.loads(printed)["scores"][0]["scored"] == 3
    printed = command("neighbors v.ctv walkers --top 1 --json")[1]
    assert json.loads(printed)["neighbors"][0]["word"] == wv.most_similar("walkers")[0][0]
    assert command("plot v.ctv walkers -o p.svg")[0] == 0
    assert "walkers" in Path("p.svg").read_text(encoding="utf-8")
    status, _, message = command(f"analogy v.ctv walk walkers {FOREIGN}")
    assert (status, "is not in the vocabulary" in message) == (1, True)
    assert "n-grams of 3 to 5 characters" in command("info v.ctv")[1]


@pytest.mark.parametrize(
    "line", ["convert v.ctv", "align v.ctv v.ctv -o", "specialize v.ctv --lexicon words -o"]
)
def test_a_command_keeps_subwords_or_says_that_it_cannot(wv, command, line):
    wv.save("v.ctv")
    Path("words").write_text("walk jump\n")
    assert "has no subwords" in command(f"{line} out.bin")[2]
    for output in ("out.ctv", "out.bin --format fasttext"):
        assert "warning" not in command(f"{line} {output}")[2]
        assert ct2vec.load_vectors(output.split()[0]).similarity("walkers", "walk") > 0.8
