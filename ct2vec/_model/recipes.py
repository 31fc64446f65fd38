"""The defaults for two models. docs/recipe.md says what each is worth."""

from typing import Any

_REFERENCE_TOKENS = 2_000_000


def recipe_defaults(recipe: str, tokens: int) -> dict[str, Any]:
    """The settings that differ from word2vec's, for a text of ``tokens`` words."""
    if recipe == "paper":
        return {"sg": True, "hs": True, "negative": 0, "epochs": 3, "ct_epochs": 2}
    # A longer text has evidence to spare: it can skip more of its frequent words, keep to nearer
    # context, and take smaller steps with less decay.
    shortness = _REFERENCE_TOKENS / max(tokens, 1)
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


def _rounded(value: float, low: float, high: float) -> float:
    """To two digits, so that a user can type it and get the same run."""
    return float(f"{min(max(value, low), high):.2g}")
