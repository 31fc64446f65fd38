"""The recipes: named sets of defaults, which follow the size of the corpus.

docs/benchmarks.md says what each is worth.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from ct2vec._model.settings import TWO_MODELS, Method, Settings

_REFERENCE_TOKENS = 2_000_000
# Fusion's time grows with the cube of the dimensions, and its memory with their square.
_WIDEST_FUSION = 2048
_REFERENCE_VISITS = 800  # ten walks of 80 steps from each node, as in node2vec


@dataclass(frozen=True)
class Size:
    """A corpus's known tokens, its distinct words, and the mean length of its sentences."""

    tokens: int
    words: int
    length: float


@dataclass(frozen=True)
class _Definition:
    defaults: Callable[[Size], dict[str, Any]]
    methods: tuple[Method, ...]
    """Those that it is for. Naming the recipe alone chooses the first."""
    implied: Callable[[Mapping[str, Any]], dict[str, Any]] = lambda _: {}
    """The defaults that follow from the settings that were given."""


def recipe_defaults(recipe: str, tokens: int, words: int = 0, length: float = 0) -> dict[str, Any]:
    """The settings that differ from word2vec's, for a corpus of this ``Size``."""
    return RECIPES[recipe].defaults(Size(max(tokens, 1), max(words, 1), max(length, 1)))


def recipe_of(settings: Settings) -> str | None:
    """The recipe that a run followed. Where there was none, the field holds a placeholder."""
    return settings.recipe if settings.method in RECIPES[settings.recipe].methods else None


def _paper(_: Size) -> dict[str, Any]:
    return {"sg": True, "hs": True, "negative": 0, "epochs": 3, "ct_epochs": 2}


def _tuned(size: Size) -> dict[str, Any]:
    # A longer text has evidence to spare: it can skip more of its frequent words, keep to nearer
    # context, and take smaller steps with less decay.
    shortness = _REFERENCE_TOKENS / size.tokens
    return {
        "sg": True,
        "hs": True,
        "epochs": 10,
        "ct_epochs": 1,
        "window": round(_rounded(8 * shortness ** (1 / 7), 6, 8)),
        "sample": _rounded(1e-4 * shortness ** (1 / 3), 1e-5, 1e-3),
        "alpha": _rounded(0.07 * shortness ** (1 / 4), 0.04, 0.07),
        "weight_decay": _rounded(5 * shortness ** (1 / 4), 2, 5),
        "center": True,
    }


def _fused(size: Size) -> dict[str, Any]:
    changes = {"hs": False, "ct_epochs": 0, "positions": True, "fusion": True, "spelling": 1.0}
    return _tuned(size) | changes


def _texts(size: Size) -> dict[str, Any]:
    return _fused(size) | {"epochs": 5, "text_epochs": 14}


def _implied_in_fused(given: Mapping[str, Any]) -> dict[str, Any]:
    """Naming a setting asks for what that setting needs."""
    exchanges = given.keys() & {"update", "lambda_"} or given.get("epochs") == 0
    ct_epochs = given.get("ct_epochs", int(bool(exchanges) or given["method"] != "ct"))
    is_narrow = given.get("vector_size", 0) <= _WIDEST_FUSION
    return {
        "ct_epochs": ct_epochs,
        "hs": bool(ct_epochs) or given.get("negative") == 0,
        "fusion": given.get("sg", True) and given.get("center", True) and is_narrow,
    }


def _items(size: Size) -> dict[str, Any]:
    # Each pass draws new pairs from a basket, so the fewer an item has in one, the more passes pay.
    pairs = size.tokens / size.words * min(max(size.length - 1, 0.5), 5)
    return {
        "sg": True,
        "shuffle": True,
        # A narrow window weighs small baskets more evenly against large ones.
        "window": 3,
        "negative": 10,
        "sample": _rounded(10 / size.words, 1e-9, 0.5),
        "epochs": round(_rounded(20 * (250 / pairs) ** 0.5, 3, 50)),
        "alpha": _rounded(0.07 * (250 / pairs) ** 0.25, 0.018, 0.07),
        "weight_decay": 1.5,
        "center": True,
    }


def _walks(size: Size) -> dict[str, Any]:
    # More walks say no more about the graph, so they stand in for epochs, and the decay grows with
    # them in such a way that it keeps its weight against the evidence.
    visits = size.tokens / size.words
    epochs = round(_rounded(_REFERENCE_VISITS / visits, 1, 20))
    return {
        "sg": True,
        "sample": _rounded(10 / size.words, 1e-9, 0.5),
        "ns_exponent": 0.5,
        "epochs": epochs,
        "alpha": _rounded(0.07 * (_REFERENCE_VISITS / (visits * epochs)) ** 0.5, 0.005, 0.07),
        "weight_decay": _rounded(30 * (visits / _REFERENCE_VISITS) ** 0.75, 0.1, 1000),
        "center": True,
    }


def _rounded(value: float, low: float, high: float) -> float:
    """To two digits, so that a user can type it and get the same run."""
    return float(f"{min(max(value, low), high):.2g}")


RECIPES = {
    "fused": _Definition(_fused, TWO_MODELS, implied=_implied_in_fused),
    "tuned": _Definition(_tuned, TWO_MODELS),
    "paper": _Definition(_paper, TWO_MODELS),
    "texts": _Definition(_texts, TWO_MODELS, implied=_implied_in_fused),
    "items": _Definition(_items, ("word2vec",)),
    "walks": _Definition(_walks, ("word2vec",)),
}
