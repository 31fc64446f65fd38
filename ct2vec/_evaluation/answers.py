"""What the vectors say about each item of a test set. Every word must be covered."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ct2vec._evaluation.lookup import Lookup
from ct2vec._vectors import search
from ct2vec._vectors.search import Floats, Rows

Items = Sequence[Sequence[str]]
Answers = NDArray[np.float64]

# Equal vectors can score a rounding error apart, and a tie is never a win.
_TIE = 2e-6

# In a short tile of rows, few questions have a possible rival, and the others are passed over.
_TILE_QUESTIONS = 4096
_TILE_ROWS = 256


def pair_cosines(lookup: Lookup, pairs: Items) -> Answers:
    """The cosine of each pair."""
    return np.array([_cosines_with_first(lookup, pair)[0] for pair in pairs])


def synonym_wins(lookup: Lookup, questions: Items) -> Answers:
    """1 where the first choice is nearer to the question's word than every other, else 0."""
    cosines = (_cosines_with_first(lookup, question) for question in questions)
    return np.array([each[0] > each[1:].max() + _TIE for each in cosines], np.float64)


def analogy_wins(lookup: Lookup, questions: Items) -> Answers:
    """1 where d is the one word nearest to b - a + c, those three aside, else 0. d is listed."""
    rows = np.array([lookup.rows(question) for question in questions], np.intp)
    norms = search.lengths(lookup.matrix)
    wins = np.empty(len(rows))
    for start in range(0, len(rows), _TILE_QUESTIONS):
        part = slice(start, start + _TILE_QUESTIONS)
        wins[part] = _unbeaten(lookup, norms, rows[part])
    return wins


def _unbeaten(lookup: Lookup, norms: Floats, questions: Rows) -> NDArray[np.bool_]:
    # A row scores cos(b) - cos(a) + cos(c). Questions share their words (905 make the published
    # 19,544), so the matrix is multiplied by the words rather than by the questions.
    words, places = np.unique(questions[:, :3].ravel(), return_inverse=True)
    a, b, c = places.reshape(-1, 3).T
    units = search.unit(lookup.vectors(words))
    bar = _answer_scores(lookup, units[b] - units[a] + units[c], questions[:, 3]) - _TIE
    unbeaten: NDArray[np.bool_] = (questions[:, :3] != questions[:, 3:]).all(axis=1)
    for start in range(0, len(norms), _TILE_ROWS):
        part = slice(start, start + _TILE_ROWS)
        # Rows run down the tile, since NumPy finds the extremes of columns fastest.
        cosines = search.unit(lookup.matrix[part], norms[part]) @ units.T
        highest, lowest = cosines.max(axis=0), cosines.min(axis=0)
        at_risk = np.flatnonzero(unbeaten & (highest[b] - lowest[a] + highest[c] >= bar))
        by_word = np.ascontiguousarray(cosines.T)
        scores = by_word[b[at_risk]] - by_word[a[at_risk]] + by_word[c[at_risk]]
        place, row = np.divmod(np.flatnonzero(scores >= bar[at_risk, None]), len(cosines))
        challenged = at_risk[place]
        is_rival = (questions[challenged] != lookup.earliest[start + row, None]).all(axis=1)
        unbeaten[challenged[is_rival]] = False
    return unbeaten


def _answer_scores(lookup: Lookup, queries: Floats, answers: Rows) -> Floats:
    """Each query's product with the best of the rows that spell its answer."""
    variants = [lookup.variants(row) for row in answers.tolist()]
    sizes = np.array(list(map(len, variants)))
    units = search.unit(lookup.matrix[np.concatenate(variants)])
    scores = (units * np.repeat(queries, sizes, axis=0)).sum(axis=1)
    return np.asarray(np.maximum.reduceat(scores, np.cumsum(sizes) - sizes))


def _cosines_with_first(lookup: Lookup, words: Sequence[str]) -> Answers:
    vectors = search.unit(lookup.vectors(lookup.rows(words)).astype(np.float64))
    # Rounded, so that pairs such as (tiger, tiger) tie exactly when they are ranked.
    return np.asarray(np.round(vectors[1:] @ vectors[0], 12), np.float64)
