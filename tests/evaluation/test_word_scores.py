import json
import shlex

import numpy as np
import pytest
from scipy import stats
from word_vectors import at_angles, random_rows, vectors_of, written

import ct2vec
from ct2vec import compare_vectors, evaluate_vectors
from ct2vec._evaluation import answers
from ct2vec._evaluation.lookup import Lookup
from ct2vec.cli._main import main


def test_a_score_comes_with_its_coverage_and_rules(tmp_path):
    vectors = at_angles(a=0, b=10, c=30, d=60, e=90)
    path = written(tmp_path / "pairs", "a b 4\nA c 2\na d 3\na e 1\na unknown 9\n")
    score = evaluate_vectors(vectors, "similarity", path)
    assert (score.value, score.covered, score.total) == (pytest.approx(0.8), 4, 5)
    assert (score.case_insensitive, score.restrict_vocab) == (True, 300_000)
    strict = evaluate_vectors(vectors, "similarity", path, case_insensitive=False, restrict_vocab=4)
    assert (strict.value, strict.covered) == (pytest.approx(1), 2)
    assert (strict.case_insensitive, strict.restrict_vocab) == (False, 4)


@pytest.mark.parametrize("case_insensitive", [True, False])
def test_an_accent_matches_whether_or_not_it_is_part_of_its_letter(tmp_path, case_insensitive):
    angles = {"a": 0, "caf\xe9": 10, "nai\u0308ve": 30, "d": 60}
    vectors = at_angles(**angles)
    path = written(tmp_path / "pairs", "a cafe\u0301 3\na na\xefve 2\na d 1\n")
    score = evaluate_vectors(vectors, "similarity", path, case_insensitive=case_insensitive)
    assert (score.value, score.covered) == (pytest.approx(1), 3)


@pytest.fixture
def noisy_pairs(tmp_path):
    rows, generator = random_rows(0, count=200), np.random.default_rng(1)
    vectors = vectors_of(rows)
    pairs = [(f"w{n}", f"w{n + 1}") for n in range(199)]
    cosines = np.array([vectors.similarity(*pair) for pair in pairs])
    gold = np.round(cosines + generator.normal(0, 0.3, len(pairs)), 1)
    text = "".join(f"{a} {b} {score}\n" for (a, b), score in zip(pairs, gold, strict=True))
    return rows, written(tmp_path / "pairs", text), gold, cosines


def test_the_interval_agrees_with_scipy(noisy_pairs):
    rows, path, gold, cosines = noisy_pairs
    expected = stats.bootstrap(
        (gold, cosines),
        lambda x, y: stats.spearmanr(x, y).statistic,
        paired=True,
        n_resamples=1000,
        method="percentile",
        random_state=0,
    ).confidence_interval
    score = evaluate_vectors(vectors_of(rows), "similarity", path)
    assert score.interval == pytest.approx(tuple(expected), abs=0.015)
    assert evaluate_vectors(vectors_of(rows), "similarity", path, resamples=0).interval is None


def test_a_comparison_is_paired_on_the_shared_items(noisy_pairs):
    rows, path, *_ = noisy_pairs
    fewer = dict(list(rows.items())[:150])
    named = {"all": rows, "fewer": fewer, "random": random_rows(5, count=200)}
    result = compare_vectors({k: vectors_of(v) for k, v in named.items()}, "similarity", path)
    assert [(s.scored, s.covered) for s in result.scores.values()] == [
        (149, 199),
        (149, 149),
        (149, 199),
    ]
    same, worse, _ = result.differences
    assert (same.first, same.second, same.value, same.interval) == ("all", "fewer", 0, (0, 0))
    assert worse.interval[0] < worse.value < worse.interval[1] < -0.3


def test_a_tie_between_choices_is_not_a_win(tmp_path):
    vectors = at_angles(word=0, near=10, twin=10, far=80)
    questions = "word|near|far\nword|near|twin\nword|far|near\nword|near|unknown\n"
    score = evaluate_vectors(vectors, "synonyms", written(tmp_path / "questions", questions))
    assert (score.value, score.covered, score.total) == (1 / 3, 3, 4)


@pytest.mark.parametrize("filler", [0, 1])
def test_vectors_that_are_all_alike_win_nothing(filler, tmp_path):
    vectors = vectors_of({word: [filler] * 3 for word in "dabce"})
    for task in "synonyms", "analogy":
        assert evaluate_vectors(vectors, task, written(tmp_path / task, "a b c d\n")).value == 0


def test_analogies_by_section_with_case_variants_of_the_inputs_set_aside(tmp_path):
    rows = {"man": [1, 0, 0], "king": [1, 0, 1], "woman": [0, 1, 0], "queen": [0, 1, 1]}
    vectors = vectors_of(rows | {"King": [-0.3, 1, 0.7], "pear": [1, -1, 0]})
    text = ": royal\nman king woman queen\nman king woman pear\n: absent\nman king woman x\n"
    path = written(tmp_path / "questions", text)
    assert evaluate_vectors(vectors, "analogy", path).sections == (
        ct2vec.SectionScore(name="royal", correct=1, scored=2, total=2),
        ct2vec.SectionScore(name="absent", correct=0, scored=0, total=1),
    )
    assert evaluate_vectors(vectors, "analogy", path, case_insensitive=False).value == 0


@pytest.mark.parametrize("tile_rows", [1, 7, 1000])
def test_tiled_analogies_equal_a_full_search(tile_rows, monkeypatch):
    monkeypatch.setattr(answers, "_TILE_ROWS", tile_rows)
    monkeypatch.setattr(answers, "_TILE_QUESTIONS", 90)
    rows = random_rows(0) | {word.upper(): row for word, row in random_rows(1, count=20).items()}
    vectors, generator = vectors_of(rows), np.random.default_rng(0)
    questions, expected = [], []
    for place in generator.integers(3, size=400):
        a, b, c = (f"w{n}" for n in generator.choice(60, 3, replace=False))
        ranked = [word.lower() for word, _ in vectors.most_similar([b, c], [a], topn=80)]
        best, second, *_ = dict.fromkeys(word for word in ranked if word not in (a, b, c))
        questions.append((a, b, c, (best, second, c)[place]))
        expected.append(place == 0)
    assert answers.analogy_wins(Lookup(vectors, True, None), questions).tolist() == expected


def test_a_twin_of_the_answer_ties_with_it(tmp_path):
    rows, path = random_rows(0, size=300), written(tmp_path / "questions", "w0 w1 w2 d\n")
    rows["d"] = vectors_of(rows).get_mean_vector(["w0", "w1", "w2"], [-1, 1, 1])
    assert evaluate_vectors(vectors_of(rows), "analogy", path).value == 1
    assert evaluate_vectors(vectors_of(rows | {"twin": 3 * rows["d"]}), "analogy", path).value == 0


@pytest.mark.parametrize(
    ("text", "message"), [("x y 1\ny z 2\n", "none of its 2 items"), ("a b 1\nx y 2\n", "vary")]
)
def test_too_little_coverage_is_an_error_not_a_score(text, message, tmp_path):
    with pytest.raises(ct2vec.InputError, match=message):
        evaluate_vectors(at_angles(a=0, b=9), "similarity", written(tmp_path / "pairs", text))


def test_named_columns_choose_the_score_in_python_and_in_the_command(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    vectors = at_angles(a=0, b=10, c=50, d=90)
    vectors.save("v.ctv")
    written(tmp_path / "p", "x,y,score,far\na,b,3,1\na,c,2,2\na,d,1,3\n")
    written(tmp_path / "q", "a b 3\na c 2\na d 1\n")
    assert evaluate_vectors(vectors, "similarity", "p", columns="score=far").value == -1
    result = ct2vec.compare_vectors({"v": vectors}, "similarity", "p", columns={"p": "score=far"})
    assert result.scores["v"].value == -1
    assert main(shlex.split("evaluate v.ctv --similarity p q --columns p:score=far --json")) == 0
    assert [each["value"] for each in json.loads(capsys.readouterr().out)["scores"]] == [-1, 1]


def test_a_vector_without_a_direction_is_told(tmp_path):
    vectors = at_angles(a=0, b=10, c=50, d=90)
    vectors.vectors[2] = np.nan
    with pytest.warns(ct2vec.InputWarning, match="such as 'c', hold nan"):
        evaluate_vectors(vectors, "similarity", written(tmp_path / "p", "a b 3\na c 2\nb d 1\n"))


@pytest.mark.parametrize("order", ["w x y s", "y x s w", "s x w y"])
def test_synonym_questions_in_another_order_are_told(tmp_path, order):
    rows = np.random.default_rng(0).normal(size=(4, 40, 20))
    rows[1] += 3 * rows[0]
    wv = vectors_of({f"{k}{n}": rows[at, n] for at, k in enumerate("wsxy") for n in range(40)})

    def score(kinds, **keywords):
        lines = (" ".join(f"{k}{n}" for k in kinds.split()) for n in range(40))
        path = written(tmp_path / "questions", "\n".join(lines))
        return ct2vec.evaluate_vectors(wv, "synonyms", path, **keywords).value

    with pytest.raises(ct2vec.InputError, match=r"columns of '[ws]0' and '[ws]0'.*name the"):
        score(order)
    roles = [{"w": "word", "s": "answer"}.get(k, "choice") for k in order.split()]
    assert score(order, columns=roles) == score("w s x y") == 1
