"""How much each feature says of the labels, by counting alone."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from ct2vec._classifying.dictionary import Matrix
from ct2vec._labels.features import Features
from ct2vec._labels.texts import Numbers, TrainingTexts

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# Each feature is taken to be in so many more texts, which have the labels in their usual shares.
_SMOOTHING = 0.5
_RARITY_POWER = 0.25
# A feature that says nothing alone may still say something beside others.
_LEAST_DIVERGENCE = 0.01


@dataclass(frozen=True, eq=False)
class Weights:
    """A feature's weight is the root of the divergence of its texts' labels from all texts'.

    It is divided by the feature's mean count in a text that has it, since a word that comes in
    bursts says no more for being repeated. Rare features gain a little.
    """

    weights: Matrix
    naive_bayes: "csr_array"
    """For each feature and label, the weighted log-odds, up to a constant for each feature."""
    shares: Matrix
    """Of the labels."""

    @classmethod
    def of(cls, features: Features, texts: TrainingTexts, chosen: Numbers) -> Self:
        from scipy.sparse import csc_array

        starts, targets = texts.targets_of(chosen)
        sizes = np.bincount(targets, minlength=len(texts.labels))
        shares = (np.maximum(sizes, 0.5) / len(targets)).astype(np.float32)
        owners = np.repeat(chosen, np.diff(starts))[np.argsort(targets, kind="stable")]
        room = np.zeros((len(features), 2), np.float32)
        tallies = [
            features.bags.tally(some, room) for some in np.split(owners, sizes.cumsum()[:-1])
        ]
        lengths = [len(each[0]) for each in tallies]
        rows, with_label, uses = (np.concatenate(each) for each in zip(*tallies, strict=True))
        del tallies

        def sums(values: Matrix) -> Matrix:
            result = np.zeros(len(features), np.float32)
            np.add.at(result, rows, values)
            return result

        # With n texts of a label among the feature's d, and a smoothing of s, that label's share is
        # q = (n + s p) / (d + s), and log(q / p) = odds + log(s / (d + s)).
        expected = np.repeat(_SMOOTHING * shares, lengths)
        odds = np.log1p(with_label / expected)
        having = np.maximum(sums(with_label), 1)
        smoothed = having + _SMOOTHING
        divergence = sums((with_label + expected) * odds) / smoothed + np.log(_SMOOTHING / smoothed)
        rarity = (1 + np.log((len(targets) + 1) / having)) ** _RARITY_POWER
        weights = (
            np.sqrt(np.maximum(divergence, _LEAST_DIVERGENCE)) * rarity * features.kind_weights
        )
        weights *= having / np.maximum(sums(uses), 1)
        columns = np.concatenate([[0], np.cumsum(lengths)]).astype(np.int32)
        shape = len(features), len(shares)
        naive_bayes = csc_array((odds * weights[rows], rows.view(np.int32), columns), shape)
        return cls(weights, naive_bayes.tocsr(), shares)
