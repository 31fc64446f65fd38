"""The choices that ``specialize`` takes, checked before any work."""

import math
import numbers
from dataclasses import dataclass
from typing import Literal

from ct2vec._checks import checked_choice, checked_count
from ct2vec._errors import SettingsError, option
from ct2vec._lexicons import Request
from ct2vec._machine.cores import checked_threads

Method = Literal["mixed", "complementary", "skipgram", "rcm", "graph", "fit"]
Aim = Literal["both", "similarity", "relatedness"]
Update = Literal["advantage", "magnitude", "none"]
Unlisted = Literal["follow", "keep"]


@dataclass(frozen=True, kw_only=True)
class Options:
    """None leaves the choice to the method."""

    method: Method
    aim: Aim
    unlisted: Unlisted
    update: Update | None
    epochs: int | None
    alpha: float | None
    seed: int
    workers: int
    one_way: bool = False

    def check(self, request: Request) -> None:
        for name, kind in ("method", Method), ("aim", Aim), ("unlisted", Unlisted):
            checked_choice(name, getattr(self, name), kind)
        if self.update is not None:
            checked_choice("update", self.update, Update)
        if self.epochs is not None:
            checked_count("epochs", self.epochs, 1, 10**6)
        checked_count("seed", self.seed, 0, 2**64 - 1)
        checked_threads(self.workers)
        if self.alpha is not None and not (
            isinstance(self.alpha, numbers.Real) and 0 < self.alpha < math.inf
        ):
            raise SettingsError(f"{option('alpha')} must be a number above 0, not {self.alpha!r}")
        # Each option that only some methods have: whether it is misplaced, and such a method.
        misplaced = {
            "aim": (self.aim != "both" and self.method != "mixed", "mixed"),
            "antonyms": (bool(request.antonyms) and self.method != "mixed", "mixed"),
            "alpha": (self.alpha is not None and self.method == "graph", "mixed"),
            "one_way": (self.one_way and self.method in ("mixed", "complementary"), "skipgram"),
            "update": (self.update is not None and self.method != "complementary", "complementary"),
        }
        for name, (is_misplaced, method) in misplaced.items():
            if is_misplaced:
                raise SettingsError(
                    f"{option(name)} has no effect when the method is {self.method}; "
                    f"leave it out, or set {option('method')} to {method}"
                )
        if not request.lexicons and not request.antonyms:
            raise SettingsError(
                f"there is nothing to learn from; name a file with {option('lexicon')}"
            )
