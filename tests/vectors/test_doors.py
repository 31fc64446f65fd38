"""Whatever takes ct2vec's vectors takes gensim's, and vectors with integer keys."""

import numpy as np
import pytest
from word_vectors import random_rows, vectors_of, written

import ct2vec

Theirs = pytest.importorskip("gensim.models").KeyedVectors

ROWS = {100 + row: vector for row, vector in enumerate(random_rows(0, count=12).values())}
WORDS = {str(key): vector for key, vector in ROWS.items()}


def combined(vectors, _):
    return ct2vec.combine_vectors([vectors, vectors]).vectors


def scored(vectors, folder):
    questions = "".join(f"{n} {n + 1} {n + 2} {d}\n" for n in (100, 103) for d in range(106, 112))
    path = written(folder / "questions", ": all\n" + questions)
    score = ct2vec.evaluate_vectors(vectors, "analogy", path, resamples=0)
    assert score.covered == 12
    return score.value


def specialized(vectors, folder):
    lexicon = written(folder / "lexicon", "100 101 102\n103 104 105\n")
    result = ct2vec.specialize(vectors, lexicon, method="graph", workers=1).wv
    assert result.index_to_key == vectors.index_to_key
    return result.vectors


def trained(vectors, _):
    text = [list(WORDS)] * 5
    return ct2vec.train(text, init_vectors=vectors, sg=1, sample=0, workers=1).wv.vectors


@pytest.mark.parametrize("door", [combined, scored, specialized, trained])
def test_gensims_vectors_give_the_same_result_and_are_left_alone(door, tmp_path):
    theirs = vectors_of(WORDS, Theirs)
    np.testing.assert_array_equal(door(theirs, tmp_path), door(vectors_of(WORDS), tmp_path))
    np.testing.assert_array_equal(theirs.vectors, vectors_of(WORDS).vectors)


@pytest.mark.parametrize("kind", [ct2vec.KeyedVectors, Theirs])
@pytest.mark.parametrize("door", [combined, scored, specialized])
def test_integer_keys_match_the_digits_in_a_file(door, kind, tmp_path):
    expected = door(vectors_of(WORDS), tmp_path)
    np.testing.assert_array_equal(door(vectors_of(ROWS, kind), tmp_path), expected)


def test_gensims_counts_are_kept_and_its_blank_rows_are_not(tmp_path):
    theirs = Theirs(2, count=5)
    for count, word in enumerate("abc", 7):
        theirs.add_vector(word, [count, 1])
        theirs.set_vecattr(word, "count", count)
    result = ct2vec.specialize(theirs, written(tmp_path / "lexicon", "a b\n"), method="graph").wv
    assert (result.index_to_key, result.get_vecattr("c", "count")) == (["a", "b", "c"], 9)
