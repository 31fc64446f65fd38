"""Learns a classifier's parts from all the texts, and weighs them by texts that were held out."""

from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ct2vec._classifying.dictionary import Matrix
from ct2vec._classifying.parameters import ClassifierParameters, Link, Recipe
from ct2vec._classifying.scoring import ClassifierScore, Tally
from ct2vec._files import StrPath
from ct2vec._labels.calibration import fitted_factors, fitted_link
from ct2vec._labels.features import Features
from ct2vec._labels.linear import LinearTrainer, row_width
from ct2vec._labels.parts import Belief, Parts
from ct2vec._labels.texts import Numbers, TrainingTexts
from ct2vec._labels.word_vectors import WordVectors
from ct2vec._machine.memory import check_memory
from ct2vec._model.model import Model
from ct2vec._training.observer import Observer, Progress

# One fold in so many is held out, and further ones until there are enough such texts.
_FOLDS, _WANTED_TEXTS, _MOST_TEXTS = 5, 700, 3000
_MOST_SCORES = 1 << 22
_SAMPLED_TEXTS = 1000
_BIAS = Belief(-3.0, 3, -np.inf)


class Trained(NamedTuple):
    parameters: ClassifierParameters
    held_out: ClassifierScore | None
    """Of the same recipe on texts that it was not trained on. None if the texts are too few."""


@dataclass(frozen=True)
class Training:
    edition: int
    seed: int
    threads: int
    observer: Observer
    scratch_dir: StrPath | None

    def run(self, texts: TrainingTexts, vectors: WordVectors | None) -> Trained:
        self.observer.working("finding the features", 0)
        width, more_words = row_width(len(texts.labels)), vectors.first_words if vectors else []
        features = Features.of(texts, width, more_words, self.scratch_dir)
        check_memory(3 * 4 * len(features) * width, "train on fewer texts, or with fewer labels")
        matrix = vectors.matrix(features, texts, self.seed) if vectors else None
        folds, everything = _held_out_folds(texts, self.seed), np.arange(len(texts))
        # Two trainings go side by side, so with up to three threads the result is the same.
        threads = max(self.threads // 2, 1)
        trainer = LinearTrainer(texts, self.seed, threads, self.observer, self.scratch_dir)

        def held_out_scores(observer: Observer) -> list[Matrix]:
            quiet = replace(trainer, observer=observer)
            return [
                Parts.learn(features, matrix, quiet, np.delete(everything, fold)).scores(
                    features, fold
                )
                for fold in folds
            ]

        parts, scores = _both(
            lambda: Parts.learn(features, matrix, trainer, everything),
            held_out_scores,
            self.threads,
        )
        factors, link, score = _calibrated(texts, parts, folds, scores)
        sample = everything[:: len(texts) // _SAMPLED_TEXTS + 1]
        gains = features.counts(sample).sum(axis=1) / np.sqrt(texts.characters[sample])
        parameters = ClassifierParameters(
            features.dictionary,
            parts.added_up(factors),
            np.eye(width, dtype=np.float32) if parts.outputs is None else parts.outputs,
            texts.labels,
            np.bincount(texts.targets),
            "ova" if texts.has_several_labels else "softmax",
            Recipe(self.edition, len(texts), float(np.median(gains)), link),
        )
        return Trained(parameters, score)


def _held_out_folds(texts: TrainingTexts, seed: int) -> list[Numbers]:
    """Each has the labels in their usual shares. A label's only text is in none."""
    firsts = texts.targets[texts.target_starts[:-1]]
    order = np.random.default_rng(seed).permutation(len(texts))
    order = order[np.bincount(texts.targets)[firsts[order]] > 1]
    order = order[np.argsort(firsts[order], kind="stable")]
    most = max(min(_MOST_TEXTS, _MOST_SCORES // len(texts.labels)), 1)
    stride = max(_FOLDS, -(-len(order) // most))
    count = min(-(-min(_WANTED_TEXTS, most // 2 + 1) * stride // max(len(order), 1)), stride)
    return [np.sort(order[first::stride]) for first in range(min(count, len(order)))]


def _calibrated(
    texts: TrainingTexts, parts: Parts, folds: Sequence[Numbers], found: Sequence[Matrix]
) -> tuple[list[float], Link, ClassifierScore | None]:
    """The factor on each part, the link, and the score on the held-out texts."""
    is_softmax = not texts.has_several_labels
    beliefs = [part.belief for part in parts.parts] + [_BIAS] * (not is_softmax)
    usual, spreads, least = np.array(beliefs).T
    factors, link, score = usual, Link(0.0 if is_softmax else _BIAS.usual), None
    if folds:
        chosen = np.concatenate(folds)
        scores = np.concatenate(found, axis=1)
        scores /= np.sqrt(texts.characters[chosen, None], dtype="f4")
        if is_softmax:
            scores -= scores.mean(axis=2, keepdims=True)
        else:
            scores = np.concatenate([scores, np.ones_like(scores[:1])])
        starts, targets = texts.targets_of(chosen)
        truths = np.zeros(scores.shape[1:], bool)
        truths[np.repeat(np.arange(len(chosen)), np.diff(starts)), targets] = True
        factors = fitted_factors(scores, truths, usual, spreads, least, is_softmax=is_softmax)
        sums = np.tensordot(factors, scores, 1)
        if not is_softmax:
            gain, link = fitted_link(sums, truths, float(factors[-1]))
            sums, factors = link.log_odds(gain * (sums - factors[-1])), gain * factors
        score = _score(texts, sums, starts, targets)
    return factors[: len(parts.parts)].tolist(), link, score


def _score(
    texts: TrainingTexts, scores: NDArray[np.float64], starts: Numbers, targets: NDArray[np.uint32]
) -> ClassifierScore:
    highest = scores.max(axis=1, keepdims=True)
    if texts.has_several_labels:
        chances = np.exp(-np.logaddexp(0, -highest))
    else:
        chances = 1 / np.exp(scores - highest).sum(axis=1, keepdims=True)
    tally = Tally(texts.labels)
    tally.add(starts, targets.astype(np.int64), scores.argmax(axis=1)[:, None], chances)
    return tally.score()


class _Cancellable(Observer):
    is_cancelled = False

    def epoch_began(self, model: Model) -> None:
        self._check()

    def progressed(self, progress: Progress) -> None:
        self._check()

    def _check(self) -> None:
        if self.is_cancelled:
            raise CancelledError


def _both(
    main: Callable[[], Parts], side: Callable[[Observer], list[Matrix]], threads: int
) -> tuple[Parts, list[Matrix]]:
    """Ctrl-C lands in ``main``, and ends both."""
    observer = _Cancellable()
    if threads == 1:
        scores = side(observer)
        return main(), scores
    with ThreadPoolExecutor(1, "ct2vec-held-out") as pool:
        try:
            future = pool.submit(side, observer)
            return main(), future.result()
        finally:
            observer.is_cancelled = True
