"""Turns settings into a schedule: which step each epoch takes, and at what rate."""

from dataclasses import dataclass, replace

from ct2vec._model.settings import Settings
from ct2vec._training.step import Links, Rule, Step

_FLOOR = 1e-4  # of the first rate, as in word2vec
_MAX_REUSE = 5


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
        sample=settings.sample,
        links=links,
        tree_gain=float(settings.hs),
        negative=settings.negative,
        negative_reuse=max(min(settings.negative, _MAX_REUSE), 1),
        noise_exponent=settings.ns_exponent,
        reward_mix=settings.lambda_,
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

    rule: Rule = "plain" if settings.update == "none" else settings.update
    second = replace(first, name="control", epochs=settings.ct_epochs)
    if settings.method == "full-gradient":
        second = replace(second, name="full-gradient", step=replace(step, rule="full-gradient"))
    elif rule != "plain":
        # The paper's equation 6, with its gamma 2 at twice CBOW's plain rate.
        cbow_rate = 2 * (1 - settings.lambda_) * settings.cbow_alpha
        step = replace(step, rule=rule)
        second = replace(second, name="complementary", step=step, cbow_rate=cbow_rate)
    return [phase for phase in (first, second) if phase.epochs]
