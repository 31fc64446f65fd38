"""Takes a model through its phases, an epoch at a time."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ct2vec._corpus import TokenStream
from ct2vec._model.model import Epoch, Model
from ct2vec._model.parameters import blocks_of
from ct2vec._training.chunks import Chunks, cut
from ct2vec._training.observer import Observer, Progress
from ct2vec._training.phases import Phase
from ct2vec._training.start import add_missing
from ct2vec._training.trainer import Totals, Trainer, diverged


@dataclass(kw_only=True, eq=False)
class Epochs:
    """Trains ``model`` on ``stream``. ``counts`` set the subsampling and the noise."""

    model: Model
    phases: Sequence[Phase]
    stream: TokenStream
    counts: NDArray[np.int64]
    threads: int
    observers: Sequence[Observer] = ()

    def run(self) -> None:
        parameters = self.model._parameters
        bounds = cut(self.stream)
        number = 0
        for phase in self.phases:
            add_missing(parameters, phase.step, self.model.settings.seed)
            if not number:
                for observer in self.observers:
                    observer.training_began(self.model)
            trainer = Trainer(parameters, phase.step, self.counts, self.threads)
            for epoch in range(phase.epochs):
                number += 1
                chunks = Chunks.shuffled(bounds, (self.model.settings.seed, number, 1))
                self._run_epoch(trainer, chunks, phase, epoch, number)
        for matrix in parameters.matrices.values():
            # The loss shows a runaway only at the next prediction, and the last step has none.
            if not all(np.isfinite(block).all() for block in blocks_of(matrix)):
                raise diverged()
        for observer in self.observers:
            observer.training_ended(self.model)

    def _run_epoch(
        self, trainer: Trainer, chunks: Chunks, phase: Phase, epoch: int, number: int
    ) -> None:
        for observer in self.observers:
            observer.epoch_began(self.model)
        start = time.perf_counter()
        has_skipgram = "skipgram" in phase.step.architectures
        epochs = sum(phase.epochs for phase in self.phases)

        def loss(totals: Totals) -> float:
            return totals.skipgram_loss if has_skipgram else totals.cbow_loss

        def watch(totals: Totals) -> None:
            done = totals.tokens / self.stream.token_count
            progress = Progress(
                phase=phase.name,
                epoch=number,
                epochs=epochs,
                fraction=(number - 1 + done) / epochs,
                rate=phase.rates(epoch, done)[not has_skipgram],
                loss=loss(totals),
                tokens_per_second=totals.tokens / (time.perf_counter() - start),
            )
            for observer in self.observers:
                observer.progressed(progress)

        totals = trainer.train(self.stream.ids, chunks, partial(phase.rates, epoch), watch)
        record = Epoch(
            phase=phase.name,
            epoch=number,
            tokens=totals.tokens,
            seconds=time.perf_counter() - start,
            loss=loss(totals),
            loss_cb=totals.cbow_loss if len(phase.step.architectures) == 2 else None,
        )
        self.model.history.append(record)
        self.model._forget_vectors()
        for observer in self.observers:
            observer.epoch_ended(self.model, record)
