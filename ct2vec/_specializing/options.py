"""The choices that ``specialize`` takes, checked before any work."""

import math
import numbers
from dataclasses import dataclass
from typing import Literal, get_args

from ct2vec._errors import SettingsError
from ct2vec._model.settings import Spelling, checked_count
from ct2vec._training.machine import MAX_THREADS

Method = Literal["mixed", "complementary", "skipgram", "rcm", "graph", "fit"]
Aim = Literal["both", "similarity", "relatedness"]
Unlisted = Literal["follow", "keep"]


@dataclass(frozen=True, kw_only=True)
class Options:
    """``epochs`` and ``alpha`` are None where the method is to choose."""

    method: Method
    aim: Aim
    unlisted: Unlisted
    epochs: int | None
    alpha: float | None
    seed: int
    workers: int

    def check(self, has_antonyms: bool, spell: Spelling = str) -> None:
        for name, kind in (("method", Method), ("aim", Aim), ("unlisted", Unlisted)):
            if (value := getattr(self, name)) not in get_args(kind):
                choices = ", ".join(get_args(kind))
                raise SettingsError(f"{spell(name)} is {value!r}; choose from {choices}")
        if self.epochs is not None:
            checked_count(spell("epochs"), self.epochs, 1, 10**6)
        checked_count(spell("seed"), self.seed, 0, 2**64 - 1)
        checked_count(spell("workers"), self.workers, 1, MAX_THREADS)
        if self.alpha is not None and not (
            isinstance(self.alpha, numbers.Real) and 0 < self.alpha < math.inf
        ):
            raise SettingsError(f"{spell('alpha')} must be a number above 0, not {self.alpha!r}")
        unused = {
            "aim": self.method != "mixed" and self.aim != "both",
            "antonyms": self.method != "mixed" and has_antonyms,
            "alpha": self.method == "graph" and self.alpha is not None,
        }
        for name in filter(unused.get, unused):
            raise SettingsError(
                f"{spell(name)} has no effect when the method is {self.method}; "
                f"leave it out, or set {spell('method')} to mixed"
            )
