"""Turns settings into a schedule: which step each epoch takes, and at what rate."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

from ct2vec._backends.step import Apart, Links, Rule, Step
from ct2vec._model.settings import Settings
from ct2vec._model.word_rows import ngrams_of

_FLOOR = 1e-4  # of the first rate, as in word2vec
_MAX_REUSE = 5  # windows for each drawn negative; by then, fetching its row no longer shows
_TUNED_TREE_GAIN = 0.25
_POSITION_GAIN = 0.1
# Word order shows in the nearest words and in the frequent ones, so under the fused recipe CBOW has
# a narrower window than skip-gram, and keeps more of the frequent words.
_WIDEST_CBOW_WINDOW = 6
_CBOW_SAMPLE_FACTOR = 3


@dataclass(frozen=True, kw_only=True)
class Phase:
    """Epochs of one step. The rates are scaled by a factor that falls in a straight line."""

    name: str
    step: Step
    epochs: int
    skipgram_rate: float
    cbow_rate: float
    first_factor: float = 1
    last_factor: float = _FLOOR

    def with_steps(self, change: Callable[[Step], Step]) -> Self:
        return replace(self, step=change(self.step))

    def rates(self, epoch: int, progress: float) -> tuple[float, float]:
        """Skip-gram's and CBOW's, at ``progress`` through the phase's epoch ``epoch``, from 0."""
        done = (epoch + progress) / self.epochs
        factor = self.first_factor + (self.last_factor - self.first_factor) * done
        return self.skipgram_rate * factor, self.cbow_rate * factor


def plan_phases(settings: Settings, links: Links | None = None) -> list[Phase]:
    """The phases that have any epochs, in order."""
    step = Step(
        architectures=("skipgram", "cbow"),
        window=settings.window,
        shrink=settings.shrink_windows,
        shuffle=settings.shuffle,
        sample=settings.sample,
        links=links,
        tree_gain=float(settings.hs),
        negative=settings.negative,
        negative_reuse=_negative_reuse(settings),
        noise_exponent=settings.ns_exponent,
        weight_decay=settings.weight_decay,
        reward_mix=settings.lambda_,
        cbow_mean=settings.cbow_mean,
        position_gain=_POSITION_GAIN if settings.positions else 0,
    )
    first = Phase(
        name="pretrain",
        step=step,
        epochs=settings.epochs,
        skipgram_rate=settings.alpha,
        cbow_rate=settings.cbow_alpha,
        last_factor=_FLOOR if settings.min_alpha is None else settings.min_alpha / settings.alpha,
    )
    if not settings.has_two_models:
        step = replace(step, architectures=("skipgram" if settings.sg else "cbow",))
        return [replace(first, name="word2vec", step=step, cbow_rate=settings.alpha)]

    second = replace(first, name="control", epochs=settings.ct_epochs)
    if settings.recipe != "paper":
        first, second = _tuned(first, second)
    if settings.recipe in ("fused", "texts"):
        if settings.hs and settings.negative and not second.epochs:  # or no epoch would train it
            first = replace(first, step=second.step)
        first = first.with_steps(_apart)
    step = second.step
    rule: Rule = "plain" if settings.update == "none" else settings.update
    if settings.method == "full-gradient":
        second = replace(second, name="full-gradient", step=replace(step, rule="full-gradient"))
    elif rule != "plain":
        # The paper's equation 6, with its gamma 2 at twice CBOW's plain rate.
        cbow_rate = 2 * (1 - settings.lambda_) * settings.cbow_alpha
        step = replace(step, rule=rule)
        second = replace(second, name="complementary", step=step, cbow_rate=cbow_rate)
    return [phase for phase in (first, second) if phase.epochs]


def _negative_reuse(settings: Settings) -> int:
    """With subwords, reused negatives lose points of syntactic analogies and save no time."""
    return 1 if ngrams_of(settings) else max(min(settings.negative, _MAX_REUSE), 1)


def _apart(step: Step) -> Step:
    sample = step.sample * _CBOW_SAMPLE_FACTOR
    cbow = Apart(
        window=min(step.window, _WIDEST_CBOW_WINDOW),
        sample=0 if step.sample < 1 <= sample else sample,  # a share must not become a count
    )
    return replace(step, apart=cbow)


def _tuned(first: Phase, second: Phase) -> tuple[Phase, Phase]:
    """One falling rate spans both phases. Negative sampling, which is the faster and the better
    objective, pre-trains alone, and the tree joins it when it is needed for generating words."""
    done = first.epochs / (first.epochs + second.epochs)
    handover = 1 + (second.last_factor - 1) * done
    first, second = replace(first, last_factor=handover), replace(second, first_factor=handover)
    if not (first.step.negative and first.step.tree_gain):
        return first, second
    return (
        replace(first, step=replace(first.step, tree_gain=0)),
        replace(second, step=replace(second.step, tree_gain=_TUNED_TREE_GAIN)),
    )
