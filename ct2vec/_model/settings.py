"""The settings that decide what training gives, with their defaults and their ranges."""

import difflib
import math
import numbers
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from typing import Any, Literal, get_args, get_origin

import numpy as np

from ct2vec._core import train as core
from ct2vec._errors import SettingsError
from ct2vec._model.recipes import recipe_defaults

# Turns a keyword into the name that the user knows it by, which may be a flag.
Spelling = Callable[[str], str]


@dataclass(frozen=True, kw_only=True)
class Settings:
    """How a model was trained. The defaults here are those of ``method="word2vec"``."""

    method: Literal["ct", "word2vec", "full-gradient"] = "word2vec"
    recipe: Literal["tuned", "paper"] = "paper"
    vector_size: int = 100
    window: int = 5
    shrink_windows: bool = True
    min_count: int = 5
    max_final_vocab: int | None = None
    sample: float = 1e-3
    sg: bool = False
    hs: bool = False
    negative: int = 5
    ns_exponent: float = 0.75
    alpha: float = 0.025
    cbow_alpha: float = 0.05
    min_alpha: float | None = None
    epochs: int = 5
    ct_epochs: int = 0
    update: Literal["advantage", "magnitude", "none"] = "advantage"
    lambda_: float = 0.5
    weight_decay: float = 0.0
    center: bool = False
    seed: int = 1

    @property
    def has_two_models(self) -> bool:
        return self.method != "word2vec"


_FOR_TWO_MODELS = ("recipe", "ct_epochs", "cbow_alpha")
_FOR_COMPLEMENTARY = ("update", "lambda_")

_RANGES: dict[str, tuple[float, float]] = {
    "vector_size": (1, 1 << 16),
    "window": (1, core.MAX_SENTENCE),
    "min_count": (0, 2**63 - 1),
    "max_final_vocab": (2, 2**63 - 1),
    "sample": (0, math.inf),
    "negative": (0, core.MAX_NEGATIVE),
    "ns_exponent": (-10, 10),
    "alpha": (1e-30, 1e30),
    "cbow_alpha": (1e-30, 1e30),
    "min_alpha": (0, 1e30),
    "epochs": (0, 10**6),
    "ct_epochs": (0, 10**6),
    "lambda_": (0, 1),
    "weight_decay": (0, 1000),
    "seed": (0, 2**64 - 1),
}


def choose_settings(given: Mapping[str, Any], spell: Spelling = str, tokens: int = 0) -> Settings:
    """Check the ``given`` keywords, and fill in the rest for a text of ``tokens`` words.

    A value of None counts as left out.
    """
    kinds = {field.name: field.type for field in fields(Settings)}
    for name in given.keys() - kinds.keys():
        close = difflib.get_close_matches(name, kinds, 1)
        advice = f"did you mean {close[0]}?" if close else f"the settings are {', '.join(kinds)}"
        raise SettingsError(f"unknown keyword {name}; {advice}")
    chosen = {
        name: _checked(name, value, kinds[name], spell)
        for name, value in given.items()
        if value is not None
    }
    names_a_word2vec_model = chosen.keys() & {"sg", "hs", "negative"}
    method = chosen.setdefault("method", "word2vec" if names_a_word2vec_model else "ct")
    _refuse_unused(chosen, spell)
    defaults: dict[str, Any]
    if method == "word2vec":
        defaults = {"alpha": Settings.alpha if chosen.get("sg") else Settings.cbow_alpha}
    else:
        defaults = recipe_defaults(chosen.setdefault("recipe", "tuned"), tokens)
    settings = Settings(**defaults | chosen)
    _refuse_contradictions(settings, spell)
    return settings


def restore_settings(saved: Mapping[str, Any]) -> Settings:
    """Check the settings in a file, whose writer may have known fewer of them, or more."""
    return Settings(
        **{
            field.name: _checked(field.name, saved[field.name], field.type, str)
            for field in fields(Settings)
            if saved.get(field.name) is not None
        }
    )


def checked_count(name: str, value: object, low: int, high: int) -> int:
    """``value``, if it is a whole number from ``low`` to ``high``."""
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise SettingsError(f"{name} must be a whole number, not {value!r}")
    if not low <= int(value) <= high:
        raise SettingsError(f"{name} is {value}; it must be from {low:,} to {high:,}")
    return int(value)


def _checked(name: str, value: Any, kind: Any, spell: Spelling) -> Any:
    if get_origin(kind) is Literal:
        if value not in get_args(kind):
            choices = ", ".join(get_args(kind))
            raise SettingsError(f"{spell(name)} is {value!r}; choose from {choices}")
        return str(value)
    if kind is bool:
        if not isinstance(value, numbers.Integral | np.bool_):
            raise SettingsError(f"{spell(name)} must be 0 or 1, not {value!r}")
        return bool(value)
    low, high = _RANGES[name]
    if kind in (int, int | None):
        return checked_count(spell(name), value, int(low), int(high))
    if not isinstance(value, numbers.Real) or not math.isfinite(value):
        raise SettingsError(f"{spell(name)} must be a number, not {value!r}")
    if not low <= float(value) <= high:
        raise SettingsError(f"{spell(name)} is {value}; it must be from {low:g} to {high:g}")
    return float(value)


def _refuse_unused(chosen: Mapping[str, Any], spell: Spelling) -> None:
    method = chosen["method"]
    unused = {"word2vec": _FOR_TWO_MODELS + _FOR_COMPLEMENTARY, "full-gradient": _FOR_COMPLEMENTARY}
    for name in unused.get(method, ()):
        if name in chosen:
            raise SettingsError(
                f"{spell(name)} has no effect when the method is {method}; "
                f"leave it out, or set {spell('method')} to ct"
            )


def _refuse_contradictions(settings: Settings, spell: Spelling) -> None:
    hs, negative = spell("hs"), spell("negative")
    if settings.method == "ct" and not settings.hs:
        raise SettingsError(f"complementary learning generates words from the tree; set {hs} to 1")
    if not settings.hs and not settings.negative:
        raise SettingsError(f"{hs} and {negative} are both 0, so nothing would train; raise one")
    if not settings.epochs and not settings.ct_epochs:
        raise SettingsError(f"there are no epochs, so nothing would train; raise {spell('epochs')}")
    if (settings.min_alpha or 0) > settings.alpha:
        raise SettingsError(f"{spell('min_alpha')} is above {spell('alpha')}; lower it")
