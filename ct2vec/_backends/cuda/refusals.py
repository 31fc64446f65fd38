"""What the GPU cannot train. Each refusal says what to use."""

from dataclasses import fields

from ct2vec._backends.cuda.device import USE_THE_PROCESSOR
from ct2vec._backends.step import Step
from ct2vec._errors import SettingsError, option
from ct2vec._model.settings import Settings

# The flag has the opposite sense of the keyword, so both are spelled out.
_SKIPGRAM = "choose skip-gram (-cbow 0, or sg=1 in Python)"
# The fields of a step that the kernel follows, and those that mean nothing to skip-gram alone. Any
# other must be at its default, so a field that is added later is refused and not ignored.
_UNDERSTOOD = {
    *("window", "shrink", "shuffle", "sample", "negative", "negative_reuse", "noise_exponent"),
    *("weight_decay", "word_gains", "reward_mix", "action_weight", "cbow_mean"),
}


def refusal(what: str, remedy: str) -> SettingsError:
    return SettingsError(
        f"a GPU trains only skip-gram with negative sampling, not {what}; "
        f"{remedy}, or {USE_THE_PROCESSOR}"
    )


def check_settings(settings: Settings, *, has_lexicon: bool) -> None:
    if settings.has_two_models:
        remedy = f"{_SKIPGRAM} with no {option('method')} or {option('recipe')}"
        raise refusal(f"the method {settings.method}", remedy)
    if not settings.sg:
        raise refusal("CBOW", _SKIPGRAM)
    if settings.hs:
        remedy = f"set {option('hs')} to 0 and {option('negative')} above 0"
        raise refusal("hierarchical softmax", remedy)
    if settings.max_n:
        raise refusal("subwords", f"set {option('max_n')} to 0")
    if has_lexicon:
        raise refusal("lexicons", f"leave out {option('lexicon')}")


def check_step(step: Step) -> None:
    if step.bags:
        raise refusal("labels or documents", "train word vectors")
    plain = Step(architectures=("skipgram",), window=step.window, tree_gain=0)
    for name in (each.name for each in fields(Step) if each.name not in _UNDERSTOOD):
        if getattr(step, name) != getattr(plain, name):
            raise refusal(f"a step with other {name}", "use the default settings")
