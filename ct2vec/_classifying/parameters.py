"""All that a classifier is, whichever file or training it came from."""

from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ct2vec._classifying.dictionary import Dictionary, Matrix
from ct2vec._core.classify import aligned_empty
from ct2vec._core.train import build_huffman
from ct2vec._machine.memory import check_memory
from ct2vec._row_blocks import BLOCK_BYTES
from ct2vec._vectors.formats.fasttext_quantised import QuantisedMatrix

Loss = Literal["softmax", "ova", "ns", "hs"]


class Link(NamedTuple):
    """From a label's score to its log-odds, under ``ova``.

    Among many labels, more evidence lifts an unlikely label faster than it does a likely one.
    """

    bias: float = 0.0
    knee: float = 0.0
    upper_slope: float = 1.0

    def log_odds(self, scores: NDArray[Any]) -> NDArray[Any]:
        above = np.maximum(scores + self.bias - self.knee, 0)
        return np.asarray(scores + self.bias + (self.upper_slope - 1) * above)

    def scores(self, log_odds: NDArray[Any]) -> NDArray[Any]:
        above = np.maximum(log_odds - self.knee, 0)
        return np.asarray(log_odds - self.bias + (1 / self.upper_slope - 1) * above)


@dataclass(frozen=True)
class Recipe:
    """What a classifier from ``train_classifier`` has beyond fastText's.

    It splits raw text by a rule. Its hidden vector is the sum of the rows over the root of the
    text's characters, which gives the same order of labels as their mean.
    """

    edition: int
    """That of the rule ``words``, or 0 to split at spaces."""
    text_count: int
    """Of the training texts, whose shares of the labels a text gets if nothing of it is known."""
    usual_gain: float
    """The hidden vector of a usual text, over the mean of its rows."""
    link: Link

    @classmethod
    def of(cls, values: dict[str, Any]) -> Self:
        link: dict[str, Any] = {"link": Link(*values["link"])}
        return cls(**values | link)

    def plain_values(self) -> dict[str, Any]:
        return vars(self) | {"link": tuple(self.link)}


@dataclass(frozen=True, eq=False)
class ClassifierParameters:
    """The mean of a text's input rows, times the output rows, gives the scores."""

    dictionary: Dictionary
    inputs: Matrix | QuantisedMatrix
    outputs: Matrix
    """A row for each label. Under ``hs``, one for each node of their tree, ending with the root,
    and then one that is not used."""
    labels: tuple[Any, ...]
    label_counts: NDArray[np.int64]
    loss: Loss
    recipe: Recipe | None = None

    @property
    def score_count(self) -> int:
        """How many numbers settle the probabilities. A softmax heeds only differences."""
        return max(len(self.labels) - (self.loss in ("softmax", "hs")), 1)

    def folded(self) -> Self:
        """A classifier with the same answers, whose input rows are the scores themselves."""
        size, outputs = self.score_count, self.outputs
        if self.loss == "softmax":
            outputs = outputs - outputs[-1]
        inputs = _rows_times(self.inputs, np.ascontiguousarray(outputs[:size].T))
        return replace(self, inputs=inputs, outputs=np.eye(len(outputs), size, dtype=np.float32))

    def prior_scores(self, recipe: Recipe) -> Matrix:
        """Those that give each label its share of the training texts."""
        counts = self.label_counts
        others = np.maximum(recipe.text_count - counts, 0.5) if self.loss == "ova" else 1
        return np.asarray(recipe.link.scores(np.log(counts / others)), np.float32)

    def tree(self) -> NDArray[np.int32]:
        """Two children for each node, from the root: a later node, or ``~label``."""
        if len(self.labels) == 1:
            return np.empty((0, 2), np.int32)
        return build_huffman(self.label_counts)


def decoded(matrix: Matrix | QuantisedMatrix) -> Matrix:
    return _rows_times(matrix, None) if isinstance(matrix, QuantisedMatrix) else matrix


def aligned_matrix(rows: int, columns: int) -> Matrix:
    """Not filled. Its first row starts a cache line."""
    check_memory(4 * rows * columns, "use a smaller classifier")
    return aligned_empty(4 * rows * columns).view(np.float32).reshape(rows, columns)


def _rows_times(matrix: Matrix | QuantisedMatrix, factor: Matrix | None) -> Matrix:
    rows, columns = matrix.shape
    result = aligned_matrix(rows, columns if factor is None else factor.shape[1])
    height = BLOCK_BYTES // (16 * columns) + 1
    with np.errstate(over="ignore", invalid="ignore"):
        for first in range(0, rows, height):
            block = np.require(matrix[first : first + height], np.float32, "A")
            result[first : first + height] = block if factor is None else block @ factor
    return result
