"""Scores vectors on word similarity, analogies and synonym questions."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import compress
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ct2vec._errors import InputError, SettingsError, warn
from ct2vec._evaluation import answers, datasets, statistics
from ct2vec._evaluation.column_order import check_order
from ct2vec._evaluation.lookup import DEFAULT_CAP, UNNAMED, Lookup, Scoring
from ct2vec._evaluation.results import Comparison, Score, SectionScore
from ct2vec._evaluation.statistics import DEFAULT_RESAMPLES, Values
from ct2vec._files import StrPath, display_name, resolve_path
from ct2vec._files.columns import Columns, Naming, namings
from ct2vec._row_blocks import non_finite_rows
from ct2vec._vectors.table import VectorTable

Task = Literal["similarity", "analogy", "synonyms"]


@dataclass(frozen=True)
class WordTest:
    """A test set that has been read, and the way to answer it."""

    task: Task
    name: str
    items: answers.Items
    answer: Callable[[Lookup, answers.Items], answers.Answers]
    gold: Values | None = None  # people's scores; without them, an answer is right or wrong
    sections: list[str] | None = None
    may_be_reordered: bool = False

    def covered_by(self, lookup: Lookup) -> list[bool]:
        """An analogy is answered by a search of the listed words, so its answer must be one."""
        is_searched = self.task == "analogy"
        return [
            lookup.covers(item) and (not is_searched or lookup.lists(item[-1]))
            for item in self.items
        ]


def evaluate_vectors(
    vectors: VectorTable,
    task: Task,
    path: StrPath,
    *,
    case_insensitive: bool = True,
    restrict_vocab: int | None = DEFAULT_CAP,
    resamples: int = DEFAULT_RESAMPLES,
    encoding: str = "utf-8",
    columns: Columns = None,
    compose: bool = True,
) -> Score:
    """Score vectors on a test set of words.

    Args:
        vectors: The vectors, ct2vec's or gensim's.
        task: ``"similarity"``, ``"analogy"`` or ``"synonyms"``.
        path: The test set.
        case_insensitive: Whether case is ignored. A word's earliest spelling then stands for it.
        restrict_vocab: An item is skipped unless all its words are in the first so many rows. None
            uses all the rows.
        resamples: The bootstrap samples for the 95% interval, or 0 for no interval.
        encoding: That of the test set.
        columns: What its columns hold, where its header does not say: ``"word,word,skip,score"``,
            or ``"score=rating_mean"``.
        compose: Whether vectors with subwords make the other words from those.

    Returns:
        The ``Score``, with its interval and its coverage.

    Raises:
        InputError: The test set cannot be read, or the vectors cover too little of it.
        SettingsError: An option is unknown or out of range.

    Example:
        >>> score = ct2vec.evaluate_vectors(wv, "similarity", "men-3k.txt")
        >>> coverage = score.covered / score.total
    """
    test = read_test(task, path, encoding, namings(columns, [[path]]))
    scoring = Scoring(case_insensitive, restrict_vocab, resamples, compose)
    return run_test(test, {UNNAMED: vectors}, scoring).scores[UNNAMED]


def compare_vectors(
    vectors: Mapping[str, VectorTable],
    task: Task,
    path: StrPath,
    *,
    case_insensitive: bool = True,
    restrict_vocab: int | None = DEFAULT_CAP,
    resamples: int = DEFAULT_RESAMPLES,
    encoding: str = "utf-8",
    columns: Columns = None,
    compose: bool = True,
) -> Comparison[Score]:
    """Score several sets of vectors on the items of a test set that they all cover.

    Args:
        vectors: A dictionary from names to sets of vectors.
        task: ``"similarity"``, ``"analogy"`` or ``"synonyms"``.
        path: The test set.
        case_insensitive: As in ``evaluate_vectors``.
        restrict_vocab: As in ``evaluate_vectors``.
        resamples: As in ``evaluate_vectors``.
        encoding: As in ``evaluate_vectors``.
        columns: As in ``evaluate_vectors``.
        compose: As in ``evaluate_vectors``.

    Returns:
        A ``Comparison``, with each ``Score`` and the paired differences.

    Raises:
        InputError: The test set cannot be read, or the vectors share too little of it.
        SettingsError: An option is unknown or out of range.

    Example:
        >>> result = ct2vec.compare_vectors({"old": old, "new": new}, "similarity", "men-3k.txt")
        >>> result.differences[0].interval
    """
    test = read_test(task, path, encoding, namings(columns, [[path]]))
    return run_test(test, vectors, Scoring(case_insensitive, restrict_vocab, resamples, compose))


def read_test(task: Task, path: StrPath, encoding: str, named: Mapping[str, Naming]) -> WordTest:
    """Read the test set of ``task``."""
    path = resolve_path(path)
    name, naming = display_name(path), named.get(path)
    if task == "similarity":
        pairs, gold = zip(*datasets.read_pairs(path, encoding, naming), strict=True)
        return WordTest(task, name, pairs, answers.pair_cosines, gold=np.array(gold))
    if task == "analogy":
        questions, sections = zip(*datasets.read_analogies(path, encoding, naming), strict=True)
        return WordTest(task, name, questions, answers.analogy_wins, sections=list(sections))
    if task == "synonyms":
        choices = datasets.read_synonym_questions(path, encoding, naming)
        return WordTest(task, name, choices, answers.synonym_wins, may_be_reordered=not naming)
    raise SettingsError(f"unknown task {task!r}; use 'similarity', 'analogy' or 'synonyms'")


def run_test(
    test: WordTest, vectors: Mapping[str, VectorTable], scoring: Scoring
) -> Comparison[Score]:
    """Score each set of vectors on the items of ``test`` that they all cover."""
    lookups = scoring.lookups(vectors)
    covered = np.array([test.covered_by(lookup) for lookup in lookups.values()])
    shared = np.asarray(covered.all(axis=0))
    items = list(compress(test.items, shared))
    if not items:
        counts = ", ".join(f"{n}: {c}" for n, c in zip(vectors, covered.sum(1), strict=True))
        raise InputError(
            f"{test.name}: none of its {len(test.items)} items can be scored (covered by {counts});"
            f" check its language, its case and the vocabulary cap"
        )
    for name, lookup in lookups.items():
        if test.may_be_reordered:
            check_order(test.name, lookup, items)
        words = list({word: None for item in items for word in item})
        if odd := non_finite_rows(lookup.vectors(lookup.rows(words))):
            warn(
                f"{name}: the vectors of {len(odd):,} of the test's words, such as "
                f"{words[odd[0]]!r}, hold nan or inf, and have a cosine of 0 with every other"
            )
    given = np.array([test.answer(lookup, items) for lookup in lookups.values()])

    def statistic(samples: NDArray[np.intp]) -> Values:
        if test.gold is None:
            return np.asarray(given[:, samples].mean(axis=-1))
        return statistics.spearman(test.gold[shared][samples], given[:, samples])

    values = statistic(np.arange(len(items)))
    if np.isnan(values).any():
        raise InputError(
            f"{test.name}: a correlation needs scores and cosines that vary, and those of the "
            f"{len(items)} covered pairs (of {len(test.items)}) do not"
        )
    resampled = statistics.resample(statistic, len(items), scoring.resamples)
    names = list(vectors)
    scores = {
        name: Score(
            task=test.task,
            dataset=test.name,
            metric="accuracy" if test.gold is None else "spearman",
            value=float(values[i]),
            interval=statistics.interval(resampled[i]),
            scored=len(items),
            covered=int(covered[i].sum()),
            total=len(test.items),
            case_insensitive=scoring.case_insensitive,
            restrict_vocab=scoring.restrict_vocab or None,
            sections=_by_section(test.sections or [], shared, given[i]),
            composed=sum(not all(map(lookups[name].lists, item)) for item in items),
        )
        for i, name in enumerate(names)
    }
    return Comparison(scores=scores, differences=statistics.differences(names, values, resampled))


def _by_section(
    sections: list[str], shared: NDArray[np.bool_], wins: Values
) -> tuple[SectionScore, ...]:
    asked = list(compress(sections, shared))
    scored, correct = Counter(asked), Counter(compress(asked, wins))
    return tuple(
        SectionScore(name=name, correct=correct[name], scored=scored[name], total=total)
        for name, total in Counter(sections).items()
    )
