"""Searches for the settings that score best on a validation file, for as long as it is given."""

import math
import re
import sys
import time
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from ct2vec._errors import DivergenceError, InputError, SettingsError, option
from ct2vec._files import is_stream, open_input
from ct2vec._training.observer import Observer, Progress
from ct2vec._training.progress import printer
from ct2vec._vectors.formats.fasttext_fields import CENTROIDS
from ct2vec._vectors.formats.fasttext_parsing import StoredModel
from ct2vec.fasttext._arguments import Arguments
from ct2vec.fasttext._engine import Engine
from ct2vec.fasttext._meter import Meter
from ct2vec.fasttext._quantising import cutoff_for, quantise
from ct2vec.fasttext._supervised import Training

_METRIC = re.compile(r"(?:f1|(precisionAtRecall|recallAtPrecision):(\d+\.?\d*))(?::(.+))?")
_SIZE = re.compile(r"(\d+\.?\d*)([kmg]?)", re.IGNORECASE)
# Each setting's limits, and how far a trial strays from the best at first and in the end.
# The first four stray by factors of two.
_SEARCHED = {
    "epoch": (1, 100, 2.5, 1.5),
    "lr": (0.01, 5, 2, 0.8),
    "dim": (1, 1000, 1.2, 0.3),
    "bucket": (10**4, 10**7, 2, 1),
    "wordNgrams": (1, 5, 2, 0.8),
    "minn": (1, 3, 1.5, 0.6),  # at 1 there are no character n-grams
    "dsub": (1, 4, 1.5, 0.7),  # as a power of two
}
_SECONDS_TO_TELL_THE_PACE = 0.3


class _OutOfTime(Exception):
    pass


class _Deadline(Observer):
    """Ends a training as soon as its pace shows that it would be late."""

    def __init__(self, seconds: float) -> None:
        self.start = self._began = time.monotonic()
        self.end = self.start + seconds

    def training_began(self, model: object) -> None:
        self._began = time.monotonic()

    def progressed(self, progress: Progress) -> None:
        spent = time.monotonic() - self._began
        is_steady = spent > _SECONDS_TO_TELL_THE_PACE and progress.fraction > 0.02
        if self._began + spent / (progress.fraction if is_steady else 1) > self.end:
            raise _OutOfTime


class Search:
    """Checks its settings before any work. Those that were ``given`` stay as they are."""

    def __init__(self, arguments: Arguments, given: Collection[str]) -> None:
        self._deadline = _Deadline(arguments.autotuneDuration)
        metric, size = _METRIC.fullmatch(arguments.autotuneMetric), arguments.autotuneModelSize
        if not metric or float(metric[2] or 0) > 100:
            raise SettingsError(
                f"{option('autotuneMetric')} is {arguments.autotuneMetric!r}; choose f1, "
                "precisionAtRecall:PERCENT or recallAtPrecision:PERCENT, perhaps with :LABEL"
            )
        self._metric, self._size = metric, None
        if size:
            if not (found := _SIZE.fullmatch(size)):
                raise SettingsError(f"{option('autotuneModelSize')} is {size!r}; give one like 2M")
            self._size = int(float(found[1]) * 1000 ** " kmg".index(found[2].lower() or " "))
        if not arguments.autotunePredictions:
            raise SettingsError(f"{option('autotunePredictions')} is 0; give 1 or more, or -1")
        if is_stream(arguments.autotuneValidationFile):
            raise InputError("every trial reads the validation text, so it cannot be a pipe")
        with open_input(arguments.autotuneValidationFile):
            pass
        self._fixed = {*given} | ({"minn"} if "maxn" in given else set())
        self._fixed |= {"dim"} if arguments.pretrainedVectors else set()
        self._fixed |= {"dsub"} if self._size is None else set()

    def best(self, training: Training) -> tuple[StoredModel, Arguments]:
        """The first trial has the given settings, and each later one strays from the best."""
        first, deadline = training.arguments, self._deadline
        random, trials = np.random.default_rng(first.seed), 0
        arguments = best_arguments = replace(first, verbose=0)
        best_score, best, tried = -math.inf, None, set[str]()
        while (done := (time.monotonic() - deadline.start) / first.autotuneDuration) < 1:
            if trials:
                arguments = self._near(best_arguments, done, random)
            trials += 1
            if repr(arguments) in tried:
                if self._fixed >= _SEARCHED.keys() or trials > 1000 * len(tried):
                    break
                continue
            tried.add(repr(arguments))
            if found := self._trial(training, arguments):
                score = self._score(Engine(found[0]), arguments)
                if score > best_score:
                    best_score, (best, best_arguments) = score, found
                    if first.verbose > 0:
                        values = ", ".join(f"{n} {getattr(found[1], n):.7g}" for n in _SEARCHED)
                        printer(sys.stderr)(f"Trial {len(tried)}: score {score:.4f} with {values}")
                del found
        if best is None:
            size = f" or {option('autotuneModelSize')}" * (self._size is not None)
            raise SettingsError(f"no trial gave a model; raise {option('autotuneDuration')}{size}")
        return best, replace(best_arguments, verbose=first.verbose)

    def _trial(
        self, training: Training, arguments: Arguments
    ) -> tuple[StoredModel, Arguments] | None:
        """None for settings that run away, or take too much time, memory or room."""
        with suppress(_OutOfTime, DivergenceError, SettingsError, MemoryError):
            model = training.train(arguments, [self._deadline])
            if self._size is None:
                return model, arguments
            qout = len(model.outputs) >= CENTROIDS
            arguments = replace(arguments, qnorm=True, retrain=True, qout=qout)
            if cutoff := min(cutoff_for(model, arguments, self._size), len(model.inputs) - 1):
                arguments = replace(arguments, cutoff=cutoff)
                return quantise(model, arguments, self._deadline), arguments
        return None

    def _score(self, engine: Engine, arguments: Arguments) -> float:
        path, (kind, percent, label) = arguments.autotuneValidationFile, self._metric.groups()
        k, threads = arguments.autotunePredictions, arguments.thread
        meter = Meter(engine, path, k, 0.0, keeps_scores=bool(kind), threads=threads)
        if not meter.examples:
            raise InputError(f"{path} has no line with a label of {arguments.input}")
        if kind == "precisionAtRecall":
            return meter.precision_at_recall(float(percent) / 100, label)
        if kind:
            return meter.recall_at_precision(float(percent) / 100, label)
        return float(np.nan_to_num(meter.f1(label)))

    def _near(self, best: Arguments, done: float, random: np.random.Generator) -> Arguments:
        narrowing = min(max(2 * done - 0.5, 0), 1)
        changes: dict[str, Any] = {}
        for name, (low, high, wide, narrow) in _SEARCHED.items():
            value, step = getattr(best, name), random.normal(0, wide + (narrow - wide) * narrowing)
            if name in ("wordNgrams", "minn", "dsub"):
                value = (math.log2(value) if name == "dsub" else max(value, 1)) + step
            else:
                value *= 2**step
            value = min(max(value, low), high)
            if name not in self._fixed:
                changes[name] = float(f"{value:.3g}") if name == "lr" else round(value)
        if "dsub" in changes:
            changes["dsub"] = 2 ** changes["dsub"]
        if "minn" in changes:
            changes["minn"] *= changes["minn"] > 1
            changes["maxn"] = changes["minn"] and changes["minn"] + 3
        return replace(best, **changes)
