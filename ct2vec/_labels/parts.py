"""The parts that add up to a classifier's rows, learnt from some of the training texts."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from ct2vec._classifying.dictionary import Matrix
from ct2vec._labels.features import LINE_END_ROW, Features
from ct2vec._labels.linear import Block, LinearTrainer, Schedule
from ct2vec._labels.texts import Numbers
from ct2vec._labels.weights import Weights
from ct2vec._labels.word_vectors import direction_blocks
from ct2vec._row_blocks import row_blocks

_SCHEDULES = {False: Schedule(6, 3, 6), True: Schedule(6, 6, 5)}
_VECTOR_SCHEDULES = {False: Schedule(10, 1, 0), True: Schedule(10, 2, 5)}
# Keeps a text whose features say next to nothing from taking a long step.
_LENGTH_FLOOR = 0.01
_SAMPLED_TEXTS = 500


class Belief(NamedTuple):
    """What is known of a part's factor before any text is held out."""

    usual: float
    spread: float
    least: float


@dataclass(frozen=True, eq=False)
class Part:
    """The first rows, or all of them, as a product. The left side may be sparse."""

    left: Any
    right: Matrix | float
    belief: Belief

    def times(self, factor: Any) -> Matrix:
        """``factor`` is ``left``, some of its rows, or sums of them."""
        if not isinstance(self.right, float):
            return np.asarray(factor @ self.right)
        dense = factor if isinstance(factor, np.ndarray) else factor.toarray()
        return dense * np.float32(self.right)


@dataclass(frozen=True, eq=False)
class Parts:
    """A linear model of the weighted features, naive Bayes, the labels' prior, and word vectors."""

    parts: list[Part]
    outputs: Matrix | None

    @classmethod
    def learn(
        cls, features: Features, vectors: Matrix | None, trainer: LinearTrainer, chosen: Numbers
    ) -> Self:
        texts = trainer.texts
        counted = Weights.of(features, texts, chosen)
        sample = chosen[:: len(chosen) // _SAMPLED_TEXTS + 1]
        squares = counted.weights**2
        usual_square = float((features.counts(sample).power(2) @ squares).mean()) + 1e-9
        root = float(np.sqrt(texts.characters[sample].mean()))

        def blocks() -> Iterator[Block]:
            for some in features.blocks(chosen):
                yield some, *features.bags.scaled(some, squares, _LENGTH_FLOOR * usual_square)

        rows, outputs = trainer.train(blocks(), squares, _SCHEDULES[texts.has_several_labels])
        gain = root / usual_square**0.5
        parts = [Part(rows, gain, Belief(0.7, 0.5, 0.01))]
        if outputs is None:
            parts.append(Part(counted.naive_bayes, gain * 0.1, Belief(0.1, 0.3, 0)))

        prior = np.log(counted.shares) - np.log(counted.shares).mean()
        prior = (prior if outputs is None else np.linalg.lstsq(outputs, prior)[0])[None]
        # A prediction divides the sum by the root of the text's length. One share of the prior for
        # the text and one for each word then add up to about the same for any length.
        words = np.ones((features.dictionary.word_count, 1), np.float32)
        parts.append(Part(words[: LINE_END_ROW + 1], prior * root, Belief(0, 0.5, -np.inf)))
        parts.append(Part(words, prior * 5 / root, Belief(0, 0.5, -np.inf)))

        if vectors is not None:
            directions = direction_blocks(features, vectors, chosen)
            schedule = _VECTOR_SCHEDULES[texts.has_several_labels]
            right, _ = trainer.train(directions, np.ones(vectors.shape[1], "f4"), schedule, outputs)
            parts.append(Part(vectors, right * root, Belief(0.5, 0.5, 0)))
        return cls(parts, outputs)

    def scores(self, features: Features, chosen: Numbers) -> Matrix:
        """For each part, each of these texts and each label, before the division by length."""
        counts = features.counts(chosen)
        sums = np.stack(
            [
                part.times((counts if size == len(features) else counts[:, :size]) @ part.left)
                for part in self.parts
                for size in part.left.shape[:1]
            ]
        )
        return sums if self.outputs is None else sums @ self.outputs.T

    def added_up(self, factors: list[float]) -> Matrix:
        """It takes the place of the first part's rows."""
        first, *others = self.parts
        rows: Matrix = first.left
        rows *= factors[0] * first.right
        for part, factor in zip(others, factors[1:], strict=True):
            scaled = Part(part.left, part.right * factor, part.belief)
            own = rows[: part.left.shape[0]]
            for block in row_blocks(own) if factor else ():
                own[block] += scaled.times(part.left[block])
        return rows
