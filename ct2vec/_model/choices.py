"""Checks the settings that a user chose, and fills in the rest once the text has been counted."""

import difflib
import math
import numbers
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal, get_origin

import numpy as np

from ct2vec._checks import checked_choice, checked_count
from ct2vec._errors import SettingsError, option
from ct2vec._model.recipes import RECIPES, recipe_defaults
from ct2vec._model.settings import DECLARATIONS, FIELDS, TWO_MODELS, Settings

# Naming one of these is how word2vec's and gensim's users choose a model.
_WORD2VEC_KEYWORDS = {"sg", "hs", "negative"}
_MAX_N = 6  # fastText's


class Choices:
    """The settings that were ``given``, checked before any text is read.

    ``defaults`` follow from how the run starts, and come before those of any recipe.
    """

    def __init__(self, given: Mapping[str, Any], defaults: Mapping[str, Any] | None = None) -> None:
        self.asked = sorted(given)
        self.given = {name: _checked(name, v) for name, v in {**(defaults or {}), **given}.items()}
        self._fixed: Settings | None = None
        usual = RECIPES[self.given.get("recipe", "fused")].methods[0]
        method = self.given.setdefault(
            "method", "word2vec" if self.given.keys() & _WORD2VEC_KEYWORDS else usual
        )
        for name, value in self.given.items():
            if not _is_used(name, value, method):
                raise SettingsError(
                    f"{option(name)} has no effect when the method is {method}; "
                    f"leave it out, or set {option('method')} to {_methods(name, value)[0]}"
                )
        if method in TWO_MODELS:
            self.given.setdefault("recipe", "fused" if method == "ct" else "tuned")
        self.provisional = self.resolve(0)
        """Complete, but good only for the settings that do not follow the length of the text."""

    def fix(self, settings: Settings) -> None:
        """Resolve to these ``settings``, whatever the text."""
        self.provisional = self._fixed = settings

    def resolve(self, tokens: int, words: int = 0, length: float = 0) -> Settings:
        """All the settings, for so many ``tokens`` of ``words``, in sentences of ``length``."""
        if self._fixed:
            return self._fixed
        defaults: dict[str, Any]
        if "recipe" in self.given:
            defaults = recipe_defaults(self.given["recipe"], tokens, words, length)
            defaults |= RECIPES[self.given["recipe"]].implied(self.given)
        else:
            defaults = {"alpha": Settings.alpha if self.given.get("sg") else Settings.cbow_alpha}
        if self.given.get("min_n") or self.given.get("bucket"):
            defaults["max_n"] = defaults.get("max_n") or max(self.given.get("min_n", 0), _MAX_N)
        settings = Settings(**defaults | self.given)
        _refuse_contradictions(settings)
        return settings


def given_settings(keywords: Mapping[str, Any], base: Settings | None = None) -> dict[str, Any]:
    """The ``keywords`` that are not None, on top of the values of ``base``."""
    for name in keywords.keys() - FIELDS.keys():
        close = difflib.get_close_matches(name, FIELDS, 1)
        advice = f"did you mean {close[0]}?" if close else f"the settings are {', '.join(FIELDS)}"
        raise SettingsError(f"unknown keyword {name}; {advice}")
    given = {name: value for name, value in keywords.items() if value is not None}
    if base is None:
        return given
    if not isinstance(base, Settings):
        raise SettingsError("settings takes a ct2vec.Settings, such as model.settings")
    # Where the base's own method has no use for a setting, its value is only a placeholder.
    methods = base.method, given.get("method", base.method)
    if methods[1] not in TWO_MODELS and given.get("sg", base.sg):
        base = replace(base, positions=False)
    return {
        name: value
        for name, value in vars(base).items()
        if value is not None
        and (
            all(_is_used(name, value, method) for method in methods)
            or (value != FIELDS[name].default and not _is_used(name, value, base.method))
        )
    } | given


def restore_settings(saved: Mapping[str, Any]) -> Settings:
    """Check the settings in a file, whose writer may have known fewer of them, or more."""
    known = (name for name in FIELDS if saved.get(name) is not None)
    return Settings(**{name: _checked(name, saved[name]) for name in known})


def _methods(name: str, value: Any) -> tuple[str, ...]:
    """The only methods that use this value of a setting, if some do not."""
    is_recipe = name == "recipe" and value in RECIPES
    return RECIPES[value].methods if is_recipe else DECLARATIONS[name].methods


def _is_used(name: str, value: Any, method: str) -> bool:
    methods = _methods(name, value)
    return not methods or method in methods


def _checked(name: str, value: Any) -> Any:
    kind: Any = FIELDS[name].type
    if get_origin(kind) is Literal:
        return checked_choice(name, value, kind)
    if kind is bool:
        if not isinstance(value, numbers.Integral | np.bool_):
            raise SettingsError(f"{option(name)} must be 0 or 1, not {value!r}")
        return bool(value)
    low, high = DECLARATIONS[name].limits
    if kind in (int, int | None):
        return checked_count(name, value, int(low), int(high))
    if not isinstance(value, numbers.Real) or not math.isfinite(value):
        raise SettingsError(f"{option(name)} must be a number, not {value!r}")
    if not low <= float(value) <= high:
        raise SettingsError(f"{option(name)} is {value}; it must be from {low:g} to {high:g}")
    return float(value)


def _refuse_contradictions(settings: Settings) -> None:
    hs, negative, epochs = map(option, ("hs", "negative", "epochs"))
    if settings.method == "ct" and settings.ct_epochs and not settings.hs:
        raise SettingsError(f"complementary learning generates words from the tree; set {hs} to 1")
    if not settings.hs and not settings.negative:
        raise SettingsError(f"{hs} and {negative} are both 0, so nothing would train; raise one")
    if not settings.epochs and not settings.ct_epochs:
        raise SettingsError(f"there are no epochs, so nothing would train; raise {epochs}")
    if settings.min_n > settings.max_n > 0:
        raise SettingsError(f"{option('min_n')} is above {option('max_n')}; lower it")
    if settings.positions and settings.sg and not settings.has_two_models:
        raise SettingsError(f"{option('positions')} is for CBOW; leave it out for skip-gram")
    if settings.text_epochs and not settings.fusion:
        raise SettingsError(
            f"vectors for texts are tuned from fused ones; set {option('fusion')} to 1"
        )
    if (settings.min_alpha or 0) > settings.alpha:
        raise SettingsError(f"{option('min_alpha')} is above {option('alpha')}; lower it")
