"""Trains one classifier on each set of vectors, and compares them text by text."""

import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ct2vec._checks import checked_choice, checked_count
from ct2vec._errors import InputError, SettingsError
from ct2vec._evaluation import statistics
from ct2vec._evaluation.classification.problem import (
    PARTITIONS,
    Outcome,
    Problem,
    Split,
    split_texts,
)
from ct2vec._evaluation.classification.texts import (
    UNKNOWN,
    LabelledTexts,
    read_labelled,
    reconciled,
    to_documents,
)
from ct2vec._evaluation.lookup import DEFAULT_CAP, UNNAMED, Lookup, Scoring
from ct2vec._evaluation.results import ClassificationScore, Comparison
from ct2vec._evaluation.statistics import DEFAULT_RESAMPLES
from ct2vec._files import StrPath, resolve_path
from ct2vec._files.columns import Columns, Naming, namings
from ct2vec._vectors.table import VectorTable

Classifier = Literal["logistic", "svm", "bilstm"]

BILSTM_DEFAULTS = {"hidden_size": 256, "epochs": 15, "max_tokens": 400}
_MAX_HIDDEN_SIZE = 4096


@dataclass(frozen=True)
class TextTest:
    """Labelled texts that have been read and split, and the way to classify them."""

    train: LabelledTexts
    test: LabelledTexts
    split: Split
    classifier: Classifier
    classify: Callable[[Problem], Outcome]


def evaluate_classification(
    vectors: VectorTable,
    train: StrPath,
    test: StrPath,
    *,
    classifier: Classifier = "logistic",
    hidden_size: int | None = None,
    epochs: int | None = None,
    max_tokens: int | None = None,
    seed: int = 1,
    case_insensitive: bool = True,
    restrict_vocab: int | None = DEFAULT_CAP,
    resamples: int = DEFAULT_RESAMPLES,
    encoding: str = "utf-8",
    columns: Columns = None,
    compose: bool = True,
) -> ClassificationScore:
    """Score vectors by the accuracy of a classifier that reads texts through them.

    Args:
        vectors: The vectors, ct2vec's or gensim's.
        train: A table of labels and texts. The classifier's settings are chosen on a tenth of it.
        test: Another such table.
        classifier: ``"logistic"`` and ``"bilstm"`` are scored on ``test``. ``"svm"`` is scored by
            ten-fold cross-validation over both files, less that tenth.
        hidden_size: The BiLSTM's units in each direction, by default 256.
        epochs: The most epochs that it trains, by default 15.
        max_tokens: The tokens that it reads of each text, by default 400.
        seed: Draws the held-out tenth.
        case_insensitive: As in ``evaluate_vectors``.
        restrict_vocab: As in ``evaluate_vectors``.
        resamples: As in ``evaluate_vectors``.
        encoding: That of the two tables.
        columns: What their columns hold, where no header says: ``"text,label"``.
        compose: Whether vectors with subwords make unlisted words from those.

    Returns:
        The ``ClassificationScore``.

    Raises:
        InputError: A table cannot be read or used.
        SettingsError: An option is unknown, out of range or for another classifier.
        MissingExtraError: The extra ``classify``, or ``lstm`` for the BiLSTM, is not installed.

    Example:
        >>> ct2vec.evaluate_classification(wv, "train.tsv", "test.tsv").value
    """
    sizes = {"hidden_size": hidden_size, "epochs": epochs, "max_tokens": max_tokens}
    named = namings(columns, [[train, test]])
    texts = read_text_test(train, test, classifier, sizes, seed, encoding, named)
    scoring = Scoring(case_insensitive, restrict_vocab, resamples, compose)
    return run_text_test(texts, {UNNAMED: vectors}, scoring).scores[UNNAMED]


def compare_classification(
    vectors: Mapping[str, VectorTable],
    train: StrPath,
    test: StrPath,
    *,
    classifier: Classifier = "logistic",
    hidden_size: int | None = None,
    epochs: int | None = None,
    max_tokens: int | None = None,
    seed: int = 1,
    case_insensitive: bool = True,
    restrict_vocab: int | None = DEFAULT_CAP,
    resamples: int = DEFAULT_RESAMPLES,
    encoding: str = "utf-8",
    columns: Columns = None,
    compose: bool = True,
) -> Comparison[ClassificationScore]:
    """Score several sets of vectors with one classifier, and compare them by paired t-tests.

    Args:
        vectors: A dictionary from names to sets of vectors.
        train: A table of labels and texts.
        test: Another such table.
        classifier: As in ``evaluate_classification``.
        hidden_size: As in ``evaluate_classification``.
        epochs: As in ``evaluate_classification``.
        max_tokens: As in ``evaluate_classification``.
        seed: As in ``evaluate_classification``.
        case_insensitive: As in ``evaluate_classification``.
        restrict_vocab: As in ``evaluate_classification``.
        resamples: As in ``evaluate_classification``.
        encoding: As in ``evaluate_classification``.
        columns: As in ``evaluate_classification``.
        compose: As in ``evaluate_classification``.

    Returns:
        A ``Comparison``, with each ``ClassificationScore`` and the paired differences.

    Raises:
        InputError: A table cannot be read or used.
        SettingsError: An option is unknown, out of range or for another classifier.
        MissingExtraError: The classifier's extra is not installed.

    Example:
        >>> both = {"old": old, "new": new}
        >>> ct2vec.compare_classification(both, "train.tsv", "test.tsv").differences[0].p_value
    """
    sizes = {"hidden_size": hidden_size, "epochs": epochs, "max_tokens": max_tokens}
    named = namings(columns, [[train, test]])
    texts = read_text_test(train, test, classifier, sizes, seed, encoding, named)
    scoring = Scoring(case_insensitive, restrict_vocab, resamples, compose)
    return run_text_test(texts, vectors, scoring)


def read_text_test(
    train: StrPath,
    test: StrPath,
    classifier: Classifier,
    sizes: Mapping[str, int | None],
    seed: int,
    encoding: str,
    named: Mapping[str, Naming],
) -> TextTest:
    """Do everything that can fail before the vectors are needed."""
    seed = checked_count("seed", seed, 0, 2**63 - 1)
    classify = _load(classifier, {k: v for k, v in sizes.items() if v is not None}, seed)
    training, testing = (
        read_labelled(path, encoding, named.get(path)) for path in map(resolve_path, (train, test))
    )
    training, testing = reconciled(training, testing)
    split = split_texts(training, testing, seed, pool=classifier == "svm")
    return TextTest(training, testing, split, classifier, classify)


def run_text_test(
    texts: TextTest, vectors: Mapping[str, VectorTable], scoring: Scoring
) -> Comparison[ClassificationScore]:
    """Train and score the classifier once for each set of vectors."""
    lookups, resamples = scoring.lookups(vectors), scoring.resamples
    problems = [_pose(name, lookup, texts) for name, lookup in lookups.items()]
    outcomes = list(map(texts.classify, problems))

    split = texts.split
    wins = np.array([each.predicted == split.labels[split.scored] for each in outcomes], float)
    values = wins.mean(axis=1)
    resampled = statistics.resample(lambda at: wins[:, at].mean(-1), len(split.scored), resamples)
    numbers = np.unique(split.partition)
    partitions = np.column_stack([wins[:, split.partition == n].mean(axis=1) for n in numbers])
    scores = {}
    for i, name in enumerate(vectors):
        documents = [problems[i].documents[text] for text in split.scored]
        known = [rows != UNKNOWN for rows in documents]
        scores[name] = ClassificationScore(
            task="classification",
            dataset=texts.test.name,
            metric="accuracy",
            value=float(values[i]),
            interval=statistics.interval(resampled[i]),
            scored=len(known),
            covered=sum(bool(tokens.any()) for tokens in known),
            total=len(known),
            case_insensitive=scoring.case_insensitive,
            restrict_vocab=scoring.restrict_vocab or None,
            composed=sum(bool((rows >= len(lookups[name].matrix)).any()) for rows in documents),
            classifier=texts.classifier,
            settings=outcomes[i].settings,
            token_coverage=float(np.concatenate(known).mean()),
            partitions=tuple(partitions[i].tolist()),
        )
    tested = partitions if len(numbers) == PARTITIONS else None
    differences = statistics.differences(list(vectors), values, resampled, tested)
    return Comparison(scores=scores, differences=differences)


def _load(classifier: str, sizes: dict[str, int], seed: int) -> Callable[[Problem], Outcome]:
    checked_choice("classifier", classifier, Classifier)
    for name, value in sizes.items():
        if classifier != "bilstm":
            raise SettingsError(f"{name} applies to the classifier bilstm, not to {classifier}")
        checked_count(name, value, 1, _MAX_HIDDEN_SIZE if name == "hidden_size" else sys.maxsize)
    if classifier == "bilstm":
        from ct2vec._evaluation.classification.bilstm import bilstm

        return lambda problem: bilstm(problem, seed, **BILSTM_DEFAULTS | sizes)
    from ct2vec._evaluation.classification.linear import logistic, svm

    return svm if classifier == "svm" else logistic


def _pose(name: str, lookup: Lookup, texts: TextTest) -> Problem:
    documents = []
    for file in texts.train, texts.test:
        part = to_documents(file.texts, lookup)
        rows = np.unique(np.concatenate(part))
        rows = rows[rows != UNKNOWN]
        if not len(rows):
            raise InputError(f"{file.name}: none of its words is in {name}; check its language")
        if not np.isfinite(lookup.vectors(rows)).all():
            raise InputError(f"{name}: some values are not finite; ct2vec info lists their words")
        documents += part
    return Problem(lookup.whole_matrix(), documents, texts.split)
