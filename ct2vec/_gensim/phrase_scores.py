"""gensim's scores for a phrase, and how a saved file names one."""

import inspect
import math
import sys
from collections.abc import Callable
from typing import Any

from ct2vec._errors import InputError, SettingsError

Scorer = Callable[..., float]

_ARGUMENTS = (
    *("worda_count", "wordb_count", "bigram_count"),
    *("len_vocab", "min_count", "corpus_word_count"),
)


def default_score(
    worda_count: int,
    wordb_count: int,
    bigram_count: int,
    len_vocab: int,
    min_count: int,
    corpus_word_count: int,
) -> float:
    """word2phrase's, but scaled by the distinct words and pairs instead of by the tokens."""
    return (bigram_count - min_count) / (worda_count * wordb_count) * len_vocab


def npmi_score(
    worda_count: int,
    wordb_count: int,
    bigram_count: int,
    len_vocab: int,
    min_count: int,
    corpus_word_count: int,
) -> float:
    """Normalised pointwise mutual information, from -1 to 1."""
    if not min_count <= bigram_count < corpus_word_count:
        return -math.inf
    first, second, both = (n / corpus_word_count for n in (worda_count, wordb_count, bigram_count))
    return math.log(both / (first * second)) / -math.log(both)


_BY_NAME: dict[str, Scorer] = {"default": default_score, "npmi": npmi_score}


def checked_scorer(scoring: str | Scorer, threshold: float) -> Scorer:
    if scoring == "default" and not threshold > 0:
        raise SettingsError(f"threshold is {threshold}; the default scoring needs one above 0")
    if scoring == "npmi" and not -1 <= threshold <= 1:
        raise SettingsError(f"threshold is {threshold}; npmi scoring needs one from -1 to 1")
    scorer = _BY_NAME.get(scoring) if isinstance(scoring, str) else scoring
    if scorer is None or not _is_scorer(scorer):
        names = ", ".join(_ARGUMENTS)
        raise SettingsError(f"scoring is {scoring!r}; use default, npmi or a function of {names}")
    return scorer


def scorer_name(scorer: Scorer) -> str:
    for name, own in _BY_NAME.items():
        if scorer is own:
            return name
    return f"{scorer.__module__}:{getattr(scorer, '__qualname__', type(scorer).__name__)}"


def named_scorer(name: str, file_name: str) -> Scorer:
    """The user's own function must already be imported, since a file is never a reason to."""
    module, _, function = name.partition(":")
    scorer: Scorer | None = _BY_NAME.get(name) or getattr(sys.modules.get(module), function, None)
    if scorer is None or not _is_scorer(scorer):
        raise InputError(
            f"{file_name} scores with the function {name!r}; import its module first, "
            "or give it to load as scoring="
        )
    return scorer


def _is_scorer(function: Any) -> bool:
    try:
        return set(_ARGUMENTS) <= inspect.signature(function).parameters.keys()
    except (TypeError, ValueError):
        return False
