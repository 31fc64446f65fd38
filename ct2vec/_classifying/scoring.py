"""A classifier's scores on labelled texts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ct2vec._classifying.labelled import Labels
from ct2vec._printable import printable

_BINS = 15


class LabelScore(NamedTuple):
    """How well a classifier finds one label. A share of nothing is NaN.

    Attributes:
        precision: The share of the texts that were given the label that have it.
        recall: The share of the texts with the label that were given it.
        f1: The harmonic mean of those two.
        support: The number of texts with the label.

    Example:
        >>> classifier = ct2vec.train_classifier(texts, labels)
        >>> precision, recall, f1, support = classifier.evaluate(texts, labels).by_label[labels[0]]
    """

    precision: float
    recall: float
    f1: float
    support: int


@dataclass(frozen=True)
class ClassifierScore:
    """What ``Classifier.evaluate`` returns. Printed, it is a table of the labels.

    Attributes:
        count: The number of texts.
        accuracy: The share of them whose likeliest label is right.
        calibration_error: The mean gap between that label's probability and how often it is
            right, over 15 equal ranges of probability.
        by_label: A ``LabelScore`` for each label, with any that the classifier lacks last.
        confusions: For each pair of a true label and a likeliest one, the number of texts. A text
            whose likeliest label is one of several true ones counts for that one alone.

    Example:
        >>> print(ct2vec.train_classifier(texts, labels).evaluate(texts, labels))
    """

    count: int
    accuracy: float
    calibration_error: float
    by_label: dict[Any, LabelScore] = field(repr=False)
    confusions: dict[tuple[Any, Any], int] = field(repr=False)

    def __str__(self) -> str:
        lines = ["precision  recall      F1     texts  label"]
        for label, score in self.by_label.items():
            cells = ["-" if np.isnan(share) else f"{share:.1%}" for share in score[:3]]
            line = f"{cells[0]:>9}{cells[1]:>8}{cells[2]:>8}{score.support:>10,}"
            lines.append(f"{line}  {printable(str(label))}")
        total = f"Accuracy {self.accuracy:.1%} on {self.count:,} texts"
        return "\n".join([*lines, f"{total}; calibration error {self.calibration_error:.3f}"])


class Tally:
    """Adds up predictions. Labels go by their numbers, and new ones get further numbers."""

    def __init__(self, labels: Sequence[Any]) -> None:
        self._labels, self._known = list(labels), len(labels)
        self._numbers = {label: number for number, label in enumerate(labels)}
        # A file gives the label 7 as a string, and a column with gaps gives it as 7.0.
        self._spelt = {_spelling(label): number for number, label in enumerate(labels)}
        self._true, self._given, self._hits = Counter[int](), Counter[int](), Counter[int]()
        self._confusions = Counter[tuple[int, int]]()
        self._count = self._right = 0
        self._gaps = np.zeros(_BINS)

    def numbered(self, rows: Sequence[Labels]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Where each text's labels start, with the end, and their numbers."""
        for label in dict.fromkeys(chain(*rows)):
            if label not in self._numbers:
                number = self._spelt.setdefault(_spelling(label), len(self._labels))
                self._labels += [label] * (number == len(self._labels))
                self._numbers[label] = number
        numbers = [self._numbers[label] for label in chain(*rows)]
        return np.cumsum([0, *map(len, rows)]), np.array(numbers)

    @property
    def knows_any(self) -> bool:
        """Whether a text had a label that the classifier has."""
        return min(self._true) < self._known

    def add(
        self,
        starts: NDArray[np.int64],
        truths: NDArray[np.int64],
        given: NDArray[Any],
        probabilities: NDArray[Any],
    ) -> None:
        """The last two have a row for each text, best first, with -1 for no label."""
        owners = np.repeat(np.arange(len(given)), np.diff(starts))
        likeliest = given[owners, 0]
        is_right = np.bincount(owners, likeliest == truths) > 0
        self._true.update(truths.tolist())
        self._given.update(given[given >= 0].tolist())
        self._hits.update(truths[(given[owners] == truths[:, None]).any(axis=1)].tolist())
        counts = ((likeliest == truths) | ~is_right[owners]) & (likeliest >= 0)
        self._confusions.update(
            zip(truths[counts].tolist(), likeliest[counts].tolist(), strict=True)
        )
        self._count, self._right = self._count + len(given), self._right + int(is_right.sum())
        bins = np.minimum(probabilities[:, 0] * _BINS, _BINS - 1).astype(int)
        self._gaps += np.bincount(bins, probabilities[:, 0] - is_right, _BINS)

    def score(self) -> ClassifierScore:
        by_label, labels = {}, self._labels
        for number, label in enumerate(labels):
            hits, given, true = self._hits[number], self._given[number], self._true[number]
            shares = _share(hits, given), _share(hits, true), _share(2 * hits, given + true)
            by_label[label] = LabelScore(*shares, true)
        confusions = {(labels[a], labels[b]): n for (a, b), n in self._confusions.most_common()}
        error = float(np.abs(self._gaps).sum()) / self._count
        return ClassifierScore(self._count, self._right / self._count, error, by_label, confusions)


def _share(part: int, whole: int) -> float:
    return part / whole if whole else float("nan")


def _spelling(label: object) -> str:
    text = str(label)
    return text[:-2] if text.endswith(".0") and text[:-2].lstrip("-").isdecimal() else text
