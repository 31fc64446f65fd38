"""A confusion matrix: for each true label, the share of its texts that got each label."""

from collections import Counter
from typing import TYPE_CHECKING, Any

import numpy as np

from ct2vec._classifying.scoring import ClassifierScore
from ct2vec._printable import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_LABELS, _LONGEST_NAME = 30, 30


def shown_labels(score: ClassifierScore) -> list[Any]:
    """Where all would not be legible, those that are confused most."""
    mistakes = Counter(dict.fromkeys(score.by_label, 0))
    for (true, given), count in score.confusions.items():
        if true != given:
            mistakes.update({true: count, given: count})
    chosen = {label for label, _ in mistakes.most_common(_MOST_LABELS)}
    return [label for label in score.by_label if label in chosen]


def draw(axes: "Axes", score: ClassifierScore, labels: list[Any]) -> None:
    counts = np.array([[score.confusions.get((a, b), 0) for b in labels] for a in labels])
    shares = counts / np.maximum([[score.by_label[label].support] for label in labels], 1)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    size = min(10, 150 / len(labels))
    for (row, column), count in np.ndenumerate(counts):
        colour = "white" if shares[row, column] > 0.5 else "black"
        axes.text(column, row, str(count or ""), ha="center", va="center", size=size, color=colour)
    names = [printable(str(label)) for label in labels]
    names = [name if len(name) <= _LONGEST_NAME else name[:_LONGEST_NAME] + "…" for name in names]
    axes.set_xticks(range(len(labels)), names, rotation=90, size=min(size + 2, 10))
    axes.set_yticks(range(len(labels)), names, size=min(size + 2, 10))
    some = f" (the {len(labels)} most confused of {len(score.by_label):,})"
    axes.set(xlabel="given label" + some * (len(labels) < len(score.by_label)), ylabel="true label")
