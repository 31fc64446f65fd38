"""fastText's precision and recall, on a file whose lines hold their labels."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ct2vec._core.classify import AS_LINE, Texts
from ct2vec._errors import SettingsError
from ct2vec._files import File
from ct2vec.fasttext._engine import Engine
from ct2vec.fasttext._lines import line_blocks, with_line_ends

Floats = NDArray[np.float64]

_NOT_PREDICTED = -1.0


class Meter:
    """Only lines with a known label and a feature count. A share of nothing is NaN."""

    def __init__(
        self,
        engine: Engine,
        path: File,
        k: int,
        threshold: float,
        *,
        keeps_scores: bool = False,
        threads: int | None = None,
    ) -> None:
        self._engine, k = engine, engine.places(k)
        self.examples = 0
        self._gold, self._predicted, self._hits = np.zeros((3, engine.label_count), np.int64)
        # For each prediction, and each true label that was not one: the label, score and truth.
        self._scored = [np.empty((3, 0))] if keeps_scores else []
        for block in line_blocks(path, k):
            lines = Texts.lines(with_line_ends(block))
            self._add(lines, k, threshold, threads)

    def totals(self) -> tuple[int, float, float]:
        """The number of examples, the precision and the recall."""
        hits = self._hits.sum()
        precision, recall = _shares(hits, self._predicted.sum()), _shares(hits, self._gold.sum())
        return self.examples, precision, recall

    def f1(self, label: str | None = None) -> float:
        chosen = self._number(label) if label else slice(None)
        wholes = self._predicted + self._gold
        return float(_shares(2 * self._hits[chosen].sum(), wholes[chosen].sum()))

    def by_label(self) -> list[dict[str, float]]:
        columns = {
            "precision": _shares(self._hits, self._predicted),
            "recall": _shares(self._hits, self._gold),
            "f1score": _shares(2 * self._hits, self._predicted + self._gold),
        }
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    def score_vs_true(self, label: str | None) -> tuple[Floats, Floats]:
        """The label's scores, rising, and 1 where it was true. A missed one has the score -1."""
        labels, scores, truths = np.concatenate(self._scored, axis=1)
        if label:
            chosen = labels == self._number(label)
            scores, truths = scores[chosen], truths[chosen]
        order = np.lexsort((truths, scores))
        return scores[order], truths[order]

    def precision_recall_curve(self, label: str | None = None) -> tuple[Floats, Floats]:
        """A point for each score, falling, until all is recalled, and then the point (1, 0)."""
        scores, truths = (each[::-1] for each in self.score_vs_true(label))
        scores = scores[scores != _NOT_PREDICTED]
        if not len(scores):
            return np.empty(0), np.empty(0)
        gold = self._gold[self._number(label)] if label else self._gold.sum()
        ends = np.flatnonzero(np.append(scores[1:] != scores[:-1], True))
        hits = np.cumsum(truths)[ends]
        kept = slice(np.searchsorted(hits, gold) + 1)
        precision, recall = hits[kept] / (ends[kept] + 1), _shares(hits[kept], gold)
        return np.append(precision, 1.0), np.append(recall, 0.0)

    def precision_at_recall(self, recall: float, label: str | None = None) -> float:
        precisions, recalls = self.precision_recall_curve(label)
        return float(precisions[recalls >= recall].max(initial=0))

    def recall_at_precision(self, precision: float, label: str | None = None) -> float:
        precisions, recalls = self.precision_recall_curve(label)
        return float(np.nan_to_num(recalls[precisions >= precision]).max(initial=0))

    def _number(self, label: str) -> int:
        if (number := self._engine.getLabelId(label)) < 0:
            raise SettingsError(f"the model has no label {label!r}; choose one of its labels")
        return number

    def _add(self, lines: Texts, k: int, threshold: float, threads: int | None) -> None:
        count, table = self._engine.label_count, self._engine.dictionary.table
        labels, probabilities = self._engine.predictor.predict(
            lines, AS_LINE, k, threshold, threads
        )
        *_, starts, gold = table.features(lines, AS_LINE, False)
        is_example = np.diff(starts) > 0
        if (labels[is_example, 0] < 0).any():  # for want of a feature, or under the threshold
            is_example &= np.diff(table.features(lines, AS_LINE)[0]) > 0
        self.examples += int(is_example.sum())

        gold_lines = np.repeat(np.arange(len(lines)), np.diff(starts))
        true_pairs = (gold_lines * count + gold)[is_example[gold_lines]]
        is_given = (labels >= 0) & is_example[:, None]
        given_pairs = np.nonzero(is_given)[0] * count + labels[is_given]
        is_hit = np.isin(given_pairs, true_pairs)
        self._gold += np.bincount(true_pairs % count, minlength=count)
        self._predicted += np.bincount(given_pairs % count, minlength=count)
        self._hits += np.bincount(given_pairs[is_hit] % count, minlength=count)
        if self._scored:
            missed = true_pairs[~np.isin(true_pairs, given_pairs)] % count
            self._scored += [
                np.stack([given_pairs % count, probabilities[is_given].clip(max=1), is_hit]),
                np.stack([missed, np.full(len(missed), _NOT_PREDICTED), np.ones(len(missed))]),
            ]


def _shares(parts: Any, wholes: Any) -> Any:
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.true_divide(parts, wholes).tolist()
