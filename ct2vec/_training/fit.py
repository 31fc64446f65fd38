"""The one epoch loop. It takes a model through its phases, on any back end."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ct2vec._backends.protocol import Backend, EpochPlan, Totals, Trainer, diverged
from ct2vec._backends.step import Step
from ct2vec._corpus.examples import Examples
from ct2vec._corpus.stream import EpochIds
from ct2vec._model.fusion import Anchor
from ct2vec._model.model import Epoch, Model
from ct2vec._model.parameters import Parameters
from ct2vec._model.training_access import TrainingAccess
from ct2vec._model.tree import Counts
from ct2vec._refining.refinement import Refinement
from ct2vec._training.checkpoint import Checkpoint, Position
from ct2vec._training.initializers import add_missing
from ct2vec._training.observer import Observer, Progress
from ct2vec._training.phases import Phase

# Sums taken in another order differ in their last digits, and a resumed run's must not.
_LOSS_DIGITS = 6


@dataclass(frozen=True, kw_only=True, eq=False)
class Sentences:
    """What a model is fitted to: a text, or the sentences that a lexicon is turned into."""

    ids_for: Callable[[int], EpochIds]
    """The token ids for the epoch with this number, from 1."""
    counts: Counts
    """Those that set the subsampling and the noise."""
    tokens: int
    """The words in an epoch, over all of a cluster's ranks."""

    @classmethod
    def of_examples(cls, examples: Examples) -> "Sentences":
        """For a step with bags."""
        return cls(ids_for=lambda _: examples.ids, counts=examples.counts, tokens=examples.tokens)


def fit(
    model: Model,
    sentences: Sentences,
    phases: Sequence[Phase],
    backend: Backend,
    observers: Sequence[Observer] = (),
    checkpoint: Checkpoint | None = None,
    *,
    finish: Callable[[Parameters], None] | None = None,
    anchor: Anchor | None = None,
    refinement: Refinement | None = None,
    is_brief: bool = False,
) -> None:
    """Train ``model`` in place, from the start or from where ``checkpoint`` has brought it.

    ``finish`` and then ``refinement`` change the parameters before the last epoch is saved or
    shown. Fused vectors keep the axes of ``anchor``, and ``model.wv`` may lock words.

    A run that ``is_brief`` is one of many on little text. At its end only the vectors of that
    text's words are checked, since a look at the whole model would take longer than the run.
    """
    with TrainingAccess(model, anchor) as access:
        if access.locks is not None:
            phases = [phase.with_steps(partial(_locked, access.locks)) for phase in phases]
        position = checkpoint.position if checkpoint else Position()
        if position.has_fused_edits:
            access.keep_fused_edits()
        add_missing(access.parameters, phases[0].step, model.settings.seed)
        with access.paused():
            for observer in observers:
                observer.training_began(model)
        _Loop(
            access,
            sentences,
            phases,
            backend,
            observers,
            checkpoint,
            position,
            finish,
            refinement,
            is_brief,
        ).run()
    for observer in observers:
        observer.training_ended(model)


@dataclass(eq=False)
class _Loop:
    access: TrainingAccess
    sentences: Sentences
    phases: Sequence[Phase]
    backend: Backend
    observers: Sequence[Observer]
    checkpoint: Checkpoint | None
    position: Position
    finish: Callable[[Parameters], None] | None
    refinement: Refinement | None
    is_brief: bool
    ids: NDArray[np.uint32] | None = None
    """Those of the latest epoch, as far as they are stored."""

    def run(self) -> None:
        before = 0
        for phase in self.phases:
            if self.position.epochs < before + phase.epochs:
                self._run_phase(phase, self.position.epochs - before)
            before += phase.epochs

    def _run_phase(self, phase: Phase, first_epoch: int) -> None:
        parameters = self.access.parameters
        add_missing(parameters, phase.step, self.access.model.settings.seed)
        trainer = self.backend.trainer(parameters, phase.step, self.sentences.counts)
        if first_epoch or self.position.fraction:  # a run that resumes within this phase
            trainer.reward_baselines = self.position.baselines
        for observer in self.observers:
            observer.phase_began(phase.name, trainer.shared_write_share)
        for epoch in range(first_epoch, phase.epochs):
            with trainer.on_host(), self.access.paused() as model:
                for observer in self.observers:
                    observer.epoch_began(model)
            self.access.resume()
            self._run_epoch(trainer, phase, epoch)
            with trainer.on_host(), self.access.paused() as model:
                record = self._end_epoch(phase)
                if record.epoch == sum(each.epochs for each in self.phases):
                    self._check_finite()
                    self.access.finish(self.finish, self._refine)
                self._save(trainer)
                for observer in self.observers:
                    observer.epoch_ended(model, record)

    def _refine(self, anchor: Anchor | None, held_words: Callable[[], NDArray[np.bool_]]) -> None:
        if self.refinement and self.ids is not None:
            self.refinement.apply(self.access.parameters, self.ids, anchor, held_words)

    def _run_epoch(self, trainer: Trainer, phase: Phase, epoch: int) -> None:
        at, checkpoint = self.position, self.checkpoint
        start = time.perf_counter() - at.seconds
        ids = self.sentences.ids_for(at.epochs + 1)
        self.ids = ids if isinstance(ids, np.ndarray) else np.zeros(0, np.uint32)
        trainer.begin_epoch(
            EpochPlan(
                ids=ids,
                seed=(self.access.model.settings.seed, at.epochs + 1),
                rates=partial(phase.rates, epoch),
                index=epoch,
            )
        )

        def watch(totals: Totals) -> None:
            self._report(phase, epoch, at.totals + totals, time.perf_counter() - start)

        while at.fraction < 1:
            stop = trainer.next_pause(at.fraction) if checkpoint else 1
            at.totals += trainer.train(at.fraction, stop, watch)
            at.fraction, at.seconds = stop, time.perf_counter() - start
            if stop < 1 and checkpoint and checkpoint.is_due():
                with trainer.on_host(), self.access.paused():
                    self._save(trainer)
                self.access.resume()

    def _end_epoch(self, phase: Phase) -> Epoch:
        at = self.position
        has_two_models = len(phase.step.architectures) == 2
        record = Epoch(
            phase=phase.name,
            epoch=at.epochs + 1,
            tokens=at.totals.tokens,
            seconds=at.seconds,
            loss=round(_loss(phase, at.totals), _LOSS_DIGITS),
            loss_cb=round(at.totals.cbow_loss, _LOSS_DIGITS) if has_two_models else None,
            bytes_sent=at.totals.bytes_sent or None,
        )
        for observer in self.observers:
            observer.summed(at.totals)
        self.position = Position(epochs=record.epoch)
        self.access.model.history.append(record)
        return record

    def _report(self, phase: Phase, epoch: int, totals: Totals, seconds: float) -> None:
        done = totals.tokens / max(self.sentences.tokens, 1)
        epochs = sum(phase.epochs for phase in self.phases)
        progress = Progress(
            phase=phase.name,
            epoch=self.position.epochs + 1,
            epochs=epochs,
            fraction=(self.position.epochs + done) / epochs,
            rate=phase.rates(epoch, done)["skipgram" not in phase.step.architectures],
            loss=_loss(phase, totals),
            tokens_per_second=totals.tokens / seconds,
        )
        for observer in self.observers:
            observer.progressed(progress)

    def _save(self, trainer: Trainer) -> None:
        if self.checkpoint:
            self.position.baselines = trainer.reward_baselines
            self.position.has_fused_edits = self.access.has_fused_edits
            self._check_finite()
            self.checkpoint.save(self.access.model, self.position)

    def _check_finite(self) -> None:
        # The loss shows a runaway only at the next prediction, and the last step has none.
        parameters = self.access.parameters
        if self.is_brief and self.ids is not None and len(self.ids) < len(parameters.vocabulary):
            rows = self.ids[self.ids < len(parameters.vocabulary)]
            inputs = [m for (_, role), m in parameters.matrices.items() if role == "inputs"]
            is_finite = all(np.isfinite(matrix[rows]).all() for matrix in inputs)
        else:
            is_finite = parameters.are_finite()
        if not is_finite:
            raise diverged()


def _locked(locks: NDArray[np.float32], step: Step) -> Step:
    return replace(step, word_gains=locks if step.word_gains is None else step.word_gains * locks)


def _loss(phase: Phase, totals: Totals) -> float:
    return totals.skipgram_loss if "skipgram" in phase.step.architectures else totals.cbow_loss
