"""Takes a model through its phases, an epoch at a time."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, cycle, islice

import numpy as np
from numpy.typing import NDArray

from ct2vec._cluster.noise import own_noise
from ct2vec._cluster.team import Team
from ct2vec._corpus import TokenStream
from ct2vec._model.model import Epoch, Model
from ct2vec._row_blocks import non_finite_rows
from ct2vec._training.checkpoint import Checkpoint, Position
from ct2vec._training.chunks import Chunks, cut
from ct2vec._training.observer import Observer, Progress
from ct2vec._training.phases import Phase
from ct2vec._training.rounds import ClusterRounds, Rounds
from ct2vec._training.start import add_missing
from ct2vec._training.trainer import Totals, Trainer, diverged

# Sums taken in another order differ in their last digits, and a resumed run's must not.
_LOSS_DIGITS = 6


@dataclass(kw_only=True, eq=False)
class Epochs:
    """Trains ``model`` on ``stream``. ``counts`` set the subsampling and the noise."""

    model: Model
    phases: Sequence[Phase]
    stream: TokenStream
    counts: NDArray[np.int64]
    threads: int
    observers: Sequence[Observer] = ()
    checkpoint: Checkpoint | None = None
    position: Position = field(default_factory=Position)
    team: Team = field(default_factory=Team)

    def run(self) -> None:
        bounds = cut(self.stream.ids, ClusterRounds.chunks_wanted(self.team, self.threads))
        self._tokens = sum(self.team.allgather(self.stream.token_count))
        add_missing(self.model._parameters, self.phases[0].step, self.model.settings.seed)
        for observer in self.observers:
            observer.training_began(self.model)
        before = 0
        for phase in self.phases:
            if self.position.epochs < before + phase.epochs:
                self._run_phase(phase, self.position.epochs - before, bounds)
            before += phase.epochs
        self._check_finite()
        for observer in self.observers:
            observer.training_ended(self.model)

    def _run_phase(self, phase: Phase, first_epoch: int, bounds: NDArray[np.int64]) -> None:
        parameters, team = self.model._parameters, self.team
        if not first_epoch and not self.position.fraction:
            # What happens once a phase belongs here, where a resumed run does not repeat it.
            self.position.baselines = []
        add_missing(parameters, phase.step, self.model.settings.seed)
        trainer = Trainer(parameters, phase.step, self.counts, self.threads, self._noise(phase))
        for observer in self.observers:
            observer.phase_began(phase.name, trainer.shared_writes)
        baselines = islice(cycle(self.position.baselines), team.rank * self.threads, None)
        for worker, baseline in zip(trainer.workers, baselines, strict=False):
            worker.reward_baseline = baseline
        if team.size > 1:
            rounds: Rounds = ClusterRounds(team, parameters, phase.step, self.counts)
        else:
            rounds = Rounds(self.threads / (len(bounds) - 1), pauses=self.checkpoint is not None)
        for epoch in range(first_epoch, phase.epochs):
            seed = (self.model.settings.seed, self.position.epochs + 1, 1 + team.rank)
            self._run_epoch(trainer, rounds, Chunks.shuffled(bounds, seed), phase, epoch)

    def _noise(self, phase: Phase) -> NDArray[np.float64] | None:
        if self.team.size == 1:
            return None
        with self.team.exchange():
            found = self.team.allreduce(self.stream.counts)
        return own_noise(phase.step.noise_weights(self.counts), self.stream.counts, found)

    def _run_epoch(
        self, trainer: Trainer, rounds: Rounds, chunks: Chunks, phase: Phase, epoch: int
    ) -> None:
        for observer in self.observers:
            observer.epoch_began(self.model)
        at = self.position
        start = time.perf_counter() - at.seconds
        sent_before = self.team.bytes_sent - at.bytes_sent
        rates = partial(phase.rates, epoch)
        rounds.begin_epoch(epoch, rates)

        def watch(totals: Totals) -> None:
            self.team.check()
            self._report(phase, epoch, at.totals + totals, time.perf_counter() - start)

        while at.fraction < 1:
            part = chunks.between(at.fraction, end := at.fraction + rounds.length)
            at.totals += rounds.finish(end, trainer.train(self.stream.ids, part, rates, watch))
            at.fraction, at.seconds = end, time.perf_counter() - start
            if self.team.size > 1:
                at.bytes_sent = self.team.bytes_sent - sent_before
                self.stream.release()
            may_save = end < 1 and rounds.is_whole(end)
            if may_save and self.checkpoint and self.team.allgather(self.checkpoint.is_due)[0]:
                self._save(trainer)
        self._end_epoch(trainer, phase)

    def _end_epoch(self, trainer: Trainer, phase: Phase) -> None:
        at = self.position
        has_two_models = len(phase.step.architectures) == 2
        record = Epoch(
            phase=phase.name,
            epoch=at.epochs + 1,
            tokens=at.totals.tokens,
            seconds=at.seconds,
            loss=round(_loss(phase, at.totals), _LOSS_DIGITS),
            loss_cb=round(at.totals.cbow_loss, _LOSS_DIGITS) if has_two_models else None,
            bytes_sent=at.bytes_sent or None,
        )
        self.position = Position(epochs=record.epoch)
        self.model.history.append(record)
        self.model._forget_vectors()
        self._save(trainer)
        for observer in self.observers:
            observer.epoch_ended(self.model, record)

    def _report(self, phase: Phase, epoch: int, totals: Totals, seconds: float) -> None:
        done = totals.tokens / self._tokens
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
        if not self.checkpoint:
            return
        baselines = self.team.allgather([worker.reward_baseline for worker in trainer.workers])
        self.position.baselines = list(chain(*baselines))
        if self.team.is_root:
            self._check_finite()
            self.checkpoint.save(self.model, self.position)

    def _check_finite(self) -> None:
        # The loss shows a runaway only at the next prediction, and the last step has none.
        for matrix in self.model._parameters.matrices.values():
            if non_finite_rows(matrix):
                raise diverged()


def _loss(phase: Phase, totals: Totals) -> float:
    return totals.skipgram_loss if "skipgram" in phase.step.architectures else totals.cbow_loss
