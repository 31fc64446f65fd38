"""What the vectors say about each item of a test set. Every word must be covered."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ct2vec._evaluation.lookup import Lookup
from ct2vec._vectors import search

Items = Sequence[Sequence[str]]
Answers = NDArray[np.float64]

# Equal vectors can score a rounding error apart, and a tie is never a win.
_TIE = 1e-6


def pair_cosines(lookup: Lookup, pairs: Items) -> Answers:
    """The cosine of each pair."""
    return np.array([_cosines_with_first(lookup, pair)[0] for pair in pairs])


def synonym_wins(lookup: Lookup, questions: Items) -> Answers:
    """1 where the first choice is nearer to the question's word than every other, else 0."""
    cosines = (_cosines_with_first(lookup, question) for question in questions)
    return np.array([each[0] > each[1:].max() + _TIE for each in cosines], np.float64)


def analogy_wins(lookup: Lookup, questions: Items) -> Answers:
    """1 where d is the one word nearest to b - a + c, those three aside, else 0."""
    if not questions:
        return np.empty(0)
    rows = [lookup.rows(question) for question in questions]
    a, b, c, _ = np.array(rows).T
    matrix = lookup.matrix
    queries = search.unit(search.unit(matrix[b]) - search.unit(matrix[a]) + search.unit(matrix[c]))
    # One more than the question's own rows, so that the best rival is among them.
    count = 1 + max(len(lookup.with_variants(question)) for question in rows)
    found, scores = search.nearest(matrix, search.lengths(matrix), queries, count)
    wins = []
    for question, near, cosines in zip(rows, found.tolist(), scores.tolist(), strict=True):
        given, right = lookup.with_variants(question[:3]), lookup.with_variants(question[3:])
        choices = [pair for pair in zip(near, cosines, strict=True) if pair[0] not in given]
        answer = max((cosine for row, cosine in choices if row in right), default=-np.inf)
        rival = max((cosine for row, cosine in choices if row not in right), default=-np.inf)
        wins.append(answer > rival + _TIE)
    return np.array(wins, np.float64)


def _cosines_with_first(lookup: Lookup, words: Sequence[str]) -> Answers:
    vectors = search.unit(lookup.matrix[lookup.rows(words)].astype(np.float64))
    # Rounded, so that pairs such as (tiger, tiger) tie exactly when they are ranked.
    return np.asarray(np.round(vectors[1:] @ vectors[0], 12), np.float64)
