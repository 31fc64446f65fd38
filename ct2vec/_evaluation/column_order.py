"""Notices synonym questions whose columns are in another order, which no reader can see."""

from itertools import combinations

import numpy as np

from ct2vec._errors import InputError
from ct2vec._evaluation.answers import Items
from ct2vec._evaluation.lookup import Lookup
from ct2vec._files.table import NAME_THE_COLUMNS
from ct2vec._vectors import search

_JUDGED_QUESTIONS = 1000
_JUDGED_COLUMNS = 10
_STANDARD_ERRORS = 4


def check_order(name: str, lookup: Lookup, questions: Items) -> None:
    """Refuse them if the answers are unrelated to the words, while two other columns are related.

    Two columns are related if their words are nearer within a question than across questions.
    """
    judged, width = questions[:_JUDGED_QUESTIONS], min(_JUDGED_COLUMNS, *map(len, questions))
    columns = [
        search.unit(lookup.vectors(lookup.rows(question[at] for question in judged)))
        for at in range(width)
    ]
    leads = {}
    for a, b in combinations(range(width), 2):
        others = np.roll(columns[b], len(judged) // 2, axis=0)
        leads[a, b] = np.sign((columns[a] * (columns[b] - others)).sum(axis=1)).sum()
    a, b = max(leads, key=leads.__getitem__)
    if leads[a, b] > max(_STANDARD_ERRORS * len(judged) ** 0.5, 3 * leads[0, 1]):
        raise InputError(
            f"{name}: the synonyms seem to be in the columns of {judged[0][a]!r} and "
            f"{judged[0][b]!r}, not in those read as the word and its answer; {NAME_THE_COLUMNS}, "
            "as in word,choice,choice,answer"
        )
