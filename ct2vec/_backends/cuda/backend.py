"""The GPU as a back end. It holds the matrices, and the text passes through it in pieces."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ct2vec._backends.chunks import Chunks, cut
from ct2vec._backends.cuda import kernel, refusals
from ct2vec._backends.cuda.device import SHRINK_THE_MODEL, USE_THE_PROCESSOR, Device
from ct2vec._backends.cuda.kernel import DeviceModel, Tables
from ct2vec._backends.cuda.runs import Runs, busiest_row, first_rate, piece_count, warps_in_flight
from ct2vec._backends.cuda.self_check import check_one_batch
from ct2vec._backends.protocol import Baseline, EpochPlan, Totals, Watch
from ct2vec._backends.step import Step
from ct2vec._core import train as core
from ct2vec._errors import SettingsError
from ct2vec._model.parameters import Parameters
from ct2vec._model.settings import Settings
from ct2vec._model.tree import Counts

# For a piece of the text, which on a GPU of 256 multiprocessors can be 34 million ids.
_SPARE_BYTES = 1 << 28


@dataclass(frozen=True, eq=False)
class Cuda:
    device: Device
    _kernels: dict[int, Any] = field(default_factory=dict)

    @property
    def description(self) -> str:
        return f"{self.device.name}, {self.device.product}"

    def check(self, settings: Settings, fewest_words: int, *, has_lexicon: bool) -> None:
        """Refuse all that is known to fail before the text is read."""
        refusals.check_settings(settings, has_lexicon=has_lexicon)
        self._check_memory(fewest_words, settings.vector_size)
        self._kernel(settings.negative)

    def trainer(
        self,
        parameters: Parameters,
        step: Step,
        counts: Counts,
        noise_weights: NDArray[np.float64] | None = None,
    ) -> "CudaTrainer":
        refusals.check_step(step)
        self._check_memory(len(parameters.vocabulary), parameters.size)
        compiled = self._kernel(step.negative)
        check_one_batch(self.device, compiled, step, parameters.size)
        if noise_weights is None:
            noise_weights = step.noise_weights(counts)
        return CudaTrainer(self.device, compiled, parameters, step, counts, noise_weights)

    def _kernel(self, negative: int) -> Any:
        if negative not in self._kernels:
            self._kernels[negative] = self.device.compile(kernel.source(negative), kernel.NAME)
        return self._kernels[negative]

    def _check_memory(self, words: int, size: int) -> None:
        matrices = core.aligned_zeros(len(kernel.MATRICES), size).nbytes
        needed = words * (matrices + kernel.TABLE_BYTES_PER_WORD) + _SPARE_BYTES
        if needed > (free := self.device.free_bytes()):
            raise SettingsError(
                f"training needs at least {needed / 1e9:,.2f} GB of memory on {self.device.name}, "
                f"and {free / 1e9:,.2f} GB are free; {SHRINK_THE_MODEL}, or {USE_THE_PROCESSOR}"
            )


class CudaTrainer:
    """The model goes to the GPU when it is to train, and leaves it when the host wants it."""

    def __init__(
        self,
        device: Device,
        compiled: Any,
        parameters: Parameters,
        step: Step,
        counts: Counts,
        noise_weights: NDArray[np.float64],
    ) -> None:
        self.reward_baselines: list[Baseline] = [(0, 0)]
        self._device, self._compiled, self._parameters, self._step = (
            device,
            compiled,
            parameters,
            step,
        )
        self._tables = Tables.of(step, counts, noise_weights)
        self._busiest = busiest_row(step, counts, noise_weights)
        self._away: DeviceModel | None = None

    def shared_write_share(self) -> float:
        return 1

    def begin_epoch(self, plan: EpochPlan) -> None:
        # These are the processor's chunks, so either can finish an epoch that the other began.
        self._chunks = Chunks.shuffled(cut(plan.ids), (*plan.seed, 1 + plan.rank))
        self._epoch, tokens, rate = plan, len(plan.ids), first_rate(plan)
        self._warps = warps_in_flight(self._device.multiprocessors, tokens, self._busiest, rate)
        self._pieces = piece_count(self._step, self._parameters.size, self._warps, tokens)

    def next_pause(self, start: float) -> float:
        return (math.floor(start * self._pieces) + 1) / self._pieces

    @contextmanager
    def on_host(self) -> Iterator[None]:
        if self._away:
            self._away.bring_home()
            self._away = None
        yield

    def train(self, start: float, stop: float, watch: Watch) -> Totals:
        model = self._away = self._away or DeviceModel(
            self._device, self._compiled, self._parameters, self._step, self._tables
        )
        totals, pieces = Totals(), self._pieces_between(start, stop)
        runs = next(pieces, None)
        while runs:
            finish = model.start(runs, self._warps)
            runs = next(pieces, None)  # while the GPU works
            done = finish()
            done.check_loss()
            watch(totals := totals + done)
        return totals

    def _pieces_between(self, start: float, stop: float) -> Iterator[Runs]:
        while start < stop:
            end = min(self.next_pause(start), stop)
            if chunks := self._chunks.between(start, end):
                yield Runs.of(self._epoch, chunks)
            start = end
