"""gensim's learning rates, and its meaning of a long window, as phases of the one loop."""

from dataclasses import dataclass, replace
from functools import lru_cache

from ct2vec._core import train as core
from ct2vec._gensim.state import ModelState
from ct2vec._gensim.texts import EncodedText
from ct2vec._model.settings import Settings
from ct2vec._training.phases import Phase, plan_phases

_BATCH_WORDS = 10_000  # gensim lowers its rate after each batch of this many

_planned = lru_cache(8)(plan_phases)  # since a small call would spend a tenth of its time there


@dataclass(frozen=True)
class Pace:
    """How gensim's idea of its progress through an epoch follows the true progress."""

    batches: float
    """In an epoch. Each has the rate of its start, so a short text has one rate an epoch."""
    reach: float
    """Its estimate at the epoch's end, which is 1 if the totals that it was given are true."""

    @classmethod
    def of(
        cls,
        text: EncodedText,
        total_examples: int | None,
        total_words: int | None,
        file_threads: int,
    ) -> "Pace":
        """Each thread that reads a file takes its own words for all the progress there is."""
        if total_examples:
            reach = text.sentences / total_examples
        else:
            reach = text.tokens / total_words if total_words else 1
        return cls(max(text.tokens / _BATCH_WORDS / file_threads, 1), reach / file_threads)

    def estimate(self, progress: float) -> float:
        return int(min(progress, 0.999999) * self.batches) / self.batches * self.reach


@dataclass(frozen=True, kw_only=True)
class _GensimPhase(Phase):
    model: ModelState
    """Its rates are read as it trains, since a callback may change them."""
    pace: Pace

    def rates(self, epoch: int, progress: float) -> tuple[float, float]:
        first, last = self.model.alpha, self.model.min_alpha
        rate = max(
            first + (last - first) * (epoch + self.pace.estimate(progress)) / self.epochs, last
        )
        self.model.min_alpha_yet_reached = rate
        return rate, rate


def plan(settings: Settings, model: ModelState, pace: Pace | None) -> list[Phase]:
    """Without a ``pace``, the rates are those of ``ct2vec.train``."""
    phases = _planned(settings)
    if pace is None:
        return phases
    return [_GensimPhase(**vars(phase), model=model, pace=pace) for phase in phases]


def whole_window(settings: Settings, longest_sentence: int, *, may_grow: bool) -> Settings:
    """The settings under which every word sees its whole sentence.

    Skip-gram's cost grows with the window, so it is no wider than the sentences need.
    """
    window = settings.window if may_grow else min(max(longest_sentence, 1), core.MAX_SENTENCE)
    return replace(settings, window=window, shrink_windows=False)
