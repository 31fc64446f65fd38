"""What every classifier is given, and what it gives back."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ct2vec._errors import InputError
from ct2vec._evaluation.classification.texts import Document, LabelledTexts
from ct2vec._files.table import NAME_THE_COLUMNS
from ct2vec._vectors.search import Floats

Numbers = NDArray[np.intp]

PARTITIONS = 10
_HELD_OUT_EVERY = 10


@dataclass(frozen=True)
class Split:
    """The part that each text plays, by its place among the training and then the test texts.

    It depends only on the labels and the seed, so all vectors that are compared share it.
    """

    labels: Numbers
    fit: Numbers  # training texts to learn from while settings are chosen
    held_out: Numbers  # training texts to choose settings on
    scored: Numbers
    partition: Numbers  # for each scored text, the tenth that it falls in


@dataclass(frozen=True)
class Problem:
    matrix: Floats
    documents: list[Document]
    split: Split


class Outcome(NamedTuple):
    predicted: Numbers  # a label for each scored text
    settings: dict[str, float]


def split_texts(train: LabelledTexts, test: LabelledTexts, seed: int, *, pool: bool) -> Split:
    """Hold out a tenth of each label. With ``pool``, the other training texts are scored too."""
    numbers = {label: n for n, label in enumerate(dict.fromkeys(train.labels + test.labels))}
    labels = np.array([numbers[label] for label in train.labels + test.labels], np.intp)
    _check_labels(train, test)
    generator = np.random.default_rng(seed)

    def by_label(places: Numbers) -> Numbers:
        shuffled = generator.permutation(places)
        return shuffled[np.argsort(labels[shuffled], kind="stable")]

    ordered = by_label(np.arange(len(train.labels)))
    # A label's first text is never held out, so that every label can be learnt.
    spare = ordered[1:][np.diff(labels[ordered]) == 0]
    held_out = spare[::_HELD_OUT_EVERY]
    fit = np.setdiff1d(ordered, held_out)
    tested = np.arange(len(train.labels), len(labels))
    scored = by_label(np.concatenate([fit, tested]) if pool else tested)
    return Split(labels, fit, held_out, scored, np.arange(len(scored)) % PARTITIONS)


def _check_labels(train: LabelledTexts, test: LabelledTexts) -> None:
    known = set(train.labels)
    if len(known) < 2:
        raise InputError(f"{train.name} has only the label {train.labels[0]!r}; it needs two")
    if 2 * len(known) > len(train.labels):
        raise InputError(
            f"{train.name} has {len(known)} labels for {len(train.labels)} texts; "
            f"give several texts for each, and put the label first or {NAME_THE_COLUMNS}"
        )
    if known.isdisjoint(test.labels):
        raise InputError(f"{test.name} has none of the labels of {train.name}; spell them alike")
