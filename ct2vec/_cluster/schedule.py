"""When the ranks merge their changes, and which rows they merge each time."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

_MOST_ROUNDS = 64
_LONGEST_PERIOD = 32  # in rounds
# A row whose steps in an epoch have rates that add up to this is merged after every round.
_BUSY_RATE_SUM = 3200.0


@dataclass(frozen=True)
class Schedule:
    rounds: int
    """In an epoch; a power of two."""

    @classmethod
    def for_ranks(cls, ranks: int) -> Self:
        """Fewer ranks each miss less of the others' work, so they need fewer rounds."""
        return cls(min(1 << (ranks * ranks - 1).bit_length(), _MOST_ROUNDS))

    @property
    def longest_period(self) -> int:
        return min(self.rounds, _LONGEST_PERIOD)

    def periods(self, rate_sums: NDArray[np.float32]) -> NDArray[np.float64]:
        """The rounds between each row's merges, a power of two, from its epoch's sum of rates."""
        with np.errstate(divide="ignore"):
            wanted = np.round(np.log2(_BUSY_RATE_SUM / rate_sums))
        return np.asarray(2 ** np.clip(wanted, 0, np.log2(self.longest_period)), np.float64)

    def merges_all(self, round_number: int) -> bool:
        """Whether every row is merged after this round of a phase, counting from 1.

        Early rounds merge everything more often, so that the ranks share the first steps of rare
        words and do not each learn them alone.
        """
        early = 1 << max(round_number.bit_length() - 2, 0)  # 1, 2, 3, 4, 6, 8, 12...
        return round_number % min(early, self.longest_period) == 0
