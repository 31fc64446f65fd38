"""The card as a back end: how many warps train at once, and on how much text in each launch."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ct2vec._backends.chunks import Chunks
from ct2vec._backends.cuda import damping
from ct2vec._backends.cuda.card import SHRINK_THE_MODEL, USE_THE_PROCESSOR, Card
from ct2vec._backends.cuda.model import ModelOnCard, tables
from ct2vec._backends.cuda.program import WIDEST, Program
from ct2vec._backends.cuda.runs import RUN_TOKENS, Runs, TextOnCard
from ct2vec._backends.protocol import Baseline, EpochPlan, Totals, Watch
from ct2vec._backends.step import Step
from ct2vec._core import train as core
from ct2vec._errors import SettingsError, option
from ct2vec._model.parameters import ARCHITECTURES, Parameters
from ct2vec._model.settings import Settings
from ct2vec._model.tree import Counts

# An epoch must stay a long sequence of steps, each of which sees the earlier ones.
_FEWEST_TOKENS_PER_WARP = 2048
_MOST_WARPS = 10**6
# A launch cannot be interrupted, and a card that drives a display ends one that takes seconds.
_PRODUCTS_PER_WARP_AND_LAUNCH = 2 * 10**8
_MOST_RUNS_PER_WARP_AND_LAUNCH = 24
_USUAL_DEPTH = 16
# For two pieces of the text and the warps' own memory.
_SPARE_BYTES = 1 << 29
_MOST_SCRATCH_BYTES = 1 << 27
_TABLE_BYTES_PER_WORD = 32


@dataclass(eq=False)
class Cuda:
    card: Card
    _text: TextOnCard | None = None

    @property
    def description(self) -> str:
        return f"{self.card.name}, {self.card.product}"

    def check(self, settings: Settings, fewest_words: int) -> None:
        """Refuse all that is known to fail before the text is read."""
        if settings.vector_size > WIDEST:
            raise SettingsError(
                f"a card trains vectors of at most {WIDEST:,} dimensions; "
                f"lower {option('vector_size')}, or {USE_THE_PROCESSOR}"
            )
        row_bytes = core.aligned_zeros(1, settings.vector_size).nbytes
        self._check_memory(fewest_words * row_bytes * 2 * (1 + settings.has_two_models))

    def trainer(
        self,
        parameters: Parameters,
        step: Step,
        counts: Counts,
        noise_weights: NDArray[np.float64] | None = None,
    ) -> "CudaTrainer":
        self._check_memory(
            parameters.bytes_for(parameters.matrices) + len(counts) * _TABLE_BYTES_PER_WORD
        )
        if noise_weights is None:
            noise_weights = step.noise_weights(counts)
        return CudaTrainer(self, parameters, step, counts, noise_weights)

    def text(self, plan: EpochPlan) -> TextOnCard:
        """All the epochs and trainers of a run share it."""
        if not (self._text and self._text.ids is plan.ids and self._text.rounds == plan.rounds):
            self._text = None  # its memory is free for the next
            self._text = TextOnCard(self.card, plan.ids, plan.rounds)
        return self._text

    def _check_memory(self, model_bytes: int) -> None:
        if (needed := model_bytes + _SPARE_BYTES) > (free := self.card.free_bytes()):
            raise SettingsError(
                f"training needs at least {needed / 1e9:,.2f} GB of memory on {self.card.name}, "
                f"and {free / 1e9:,.2f} GB are free; {SHRINK_THE_MODEL}, or {USE_THE_PROCESSOR}"
            )


class CudaTrainer:
    def __init__(
        self,
        backend: Cuda,
        parameters: Parameters,
        step: Step,
        counts: Counts,
        noise_weights: NDArray[np.float64],
    ) -> None:
        card, self._backend = backend.card, backend
        program = Program(step, parameters.size, bool(parameters.word_rows), card.capability)
        lookups = tables(parameters, program, counts, noise_weights)
        self._model = ModelOnCard(card, program, parameters, lookups)
        self._room = min(
            self._model.room, _MOST_SCRATCH_BYTES // program.scratch_bytes, _MOST_WARPS
        )
        self._loads = damping.loads(parameters, step, counts)
        self._prepared: tuple[object, ...] = ()
        targets = 1 + step.negative + _USUAL_DEPTH * bool(step.tree_gain)
        self._products = step.mean_context * targets * parameters.size  # roughly, for a token

    @property
    def reward_baselines(self) -> list[Baseline]:
        return [self._model.baseline]

    @reward_baselines.setter
    def reward_baselines(self, baselines: list[Baseline]) -> None:
        self._model.baseline = baselines[0] if baselines else (0, 0)

    def shared_write_share(self) -> float:
        return 1

    def begin_epoch(self, plan: EpochPlan) -> None:
        self._text, self._rates, tokens = self._backend.text(plan), plan.rates, len(plan.ids)
        self._chunks = Chunks.shuffled(self._text.chunk_bounds, (*plan.seed, 1 + plan.rank))
        share = max(_FEWEST_TOKENS_PER_WARP, plan.rounds * RUN_TOKENS)
        warps, rates = max(min(self._room, tokens // share), 1), _first_rates(plan)
        if self._prepared != (warps, rates):
            self._prepared = warps, rates
            dampings = {
                key: damping.dampings(key, load, warps, rates[ARCHITECTURES.index(key[0])])
                for key, load in self._loads.items()
            }
            self._model.prepare(warps, dampings)
        runs = _PRODUCTS_PER_WARP_AND_LAUNCH // (self._products * RUN_TOKENS)
        runs = min(max(runs, 1), _MOST_RUNS_PER_WARP_AND_LAUNCH)
        # A power of two, so that the pieces' bounds are exact.
        self._pieces = 1 << (tokens // (warps * runs * RUN_TOKENS)).bit_length()

    def next_pause(self, start: float) -> float:
        return float((math.floor(start * self._pieces) + 1) / self._pieces)

    @contextmanager
    def at_home(self) -> Iterator[None]:
        self._model.bring_home()
        yield

    def train(self, start: float, stop: float, watch: Watch) -> Totals:
        totals, pieces = Totals(), self._pieces_between(start, stop)
        runs = next(pieces, None)
        while runs:
            finish = self._model.start(runs)
            try:
                runs = next(pieces, None)  # while the card works
            finally:
                done = finish()  # its memory must not be given up before it ends
            done.check_loss()
            watch(totals := totals + done)
        return totals

    def _pieces_between(self, start: float, stop: float) -> Iterator[Runs]:
        while start < stop:
            end = min(self.next_pause(start), stop)
            if chunks := self._chunks.between(start, end):
                yield self._text.runs(chunks, self._rates)
            start = end


def _first_rates(plan: EpochPlan) -> tuple[float, ...]:
    """Those of the phase's first epoch, from which they have fallen in a straight line."""
    pairs = zip(plan.rates(0), plan.rates(1), strict=True)
    return tuple(
        round(max(start + plan.index * (start - end), start, end), 9) for start, end in pairs
    )
