"""A linear model of the labels, trained on the step with bags."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ct2vec._backends.processor import Processor
from ct2vec._backends.step import Bags
from ct2vec._classifying.dictionary import Matrix
from ct2vec._corpus.examples import Examples, ExampleWriter
from ct2vec._files import StrPath
from ct2vec._labels.texts import Numbers, TrainingTexts
from ct2vec._training.bags import label_model, label_step
from ct2vec._training.fit import Sentences, fit
from ct2vec._training.observer import Observer
from ct2vec._training.phases import Phase

# The texts' numbers, and where their rows start, the rows and their weights.
Block = tuple[Numbers, Numbers, NDArray[np.uint32], Matrix]

# With more labels than this, a row is narrower than their number, and the labels share its columns.
_MOST_OWN_COLUMNS, _SHARED_COLUMNS = 256, 192
_OUTPUT_GAIN = 0.003


def row_width(label_count: int) -> int:
    return label_count if label_count <= _MOST_OWN_COLUMNS else _SHARED_COLUMNS


@dataclass(frozen=True)
class Schedule:
    """For bags of length 1."""

    epochs: int
    rate: float
    margin: float


@dataclass(frozen=True, eq=False)
class LinearTrainer:
    texts: TrainingTexts
    seed: int
    threads: int
    observer: Observer
    scratch_dir: StrPath | None

    def train(
        self,
        blocks: Iterable[Block],
        gains: Matrix,
        schedule: Schedule,
        outputs: Matrix | None = None,
    ) -> tuple[Matrix, Matrix | None]:
        """The rows, and the outputs unless the rows are the scores. Given ``outputs`` stay.

        ``gains`` are the squares of the features' weights, which the rows then hold folded in.
        """
        examples, count = self._examples(blocks), len(self.texts.labels)
        width = row_width(count)
        model = label_model(np.maximum(examples.counts, 1), len(gains), width, self.seed)
        bags = Bags(
            loss="ova" if self.texts.has_several_labels else "softmax",
            targets="all",
            output_gain=_OUTPUT_GAIN if outputs is None else 0,
            row_gains=gains,
            rows_are_scores=width == count,
            margin=schedule.margin,
        )
        if width < count:
            start = _codes(count, width, self.seed) if outputs is None else outputs
            outputs = model._parameters.add_zeros("cbow", "outputs")
            outputs[:] = start
        phase = Phase(
            name="labels",
            step=replace(label_step("softmax"), bags=bags),
            epochs=schedule.epochs,
            skipgram_rate=schedule.rate,
            cbow_rate=schedule.rate,
        )
        sentences = Sentences.of_examples(examples)
        fit(model, sentences, [phase], Processor(self.threads), [self.observer])
        return model._parameters.rows("cbow", "features"), outputs

    def _examples(self, blocks: Iterable[Block]) -> Examples:
        with ExampleWriter(len(self.texts.labels), self.scratch_dir) as writer:
            for chosen, starts, rows, weights in blocks:
                writer.add(starts, rows, *self.texts.targets_of(chosen), weights)
            return writer.finish()


def _codes(count: int, width: int, seed: int) -> Matrix:
    """A direction for each label, nearly at right angles to every other."""
    codes = np.random.default_rng(seed).standard_normal((count, width), np.float32)
    return np.asarray(codes / np.linalg.norm(codes, axis=1, keepdims=True))
