"""What a run trains on: this machine's threads, and the ranks that it shares the work with."""

import os
import platform
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Self

from ct2vec._backends.processor import Processor
from ct2vec._backends.protocol import Backend
from ct2vec._cluster.team import Team
from ct2vec._corpus import TokenStream
from ct2vec._errors import SettingsError
from ct2vec._machine.cores import checked_threads


@dataclass(frozen=True)
class Hardware:
    threads: int
    team: Team
    local: Backend
    """The back end of this process alone."""

    @classmethod
    def of(cls, workers: int | None, team: Team) -> Self:
        """By default, ranks that were given the very same cores share them."""
        place = (platform.node(), os.sched_getaffinity(0) if sys.platform == "linux" else None)
        neighbours = team.allgather(place).count(place)
        threads = checked_threads(workers)
        if workers is None:
            threads = max(threads // neighbours, 1)
        return cls(threads, team, Processor(threads))

    @property
    def description(self) -> str:
        return f"{self.team.size} ranks of " * (self.team.size > 1) + self.local.description

    def backend(self, share: TokenStream) -> Backend:
        """The back end for a text of which this rank holds ``share``."""
        if self.team.size == 1:
            return self.local
        from ct2vec._cluster.backend import Cluster

        return Cluster(self.local, self.team, share)

    @contextmanager
    def starting_threads(self) -> Iterator[None]:
        """Explain it if the system refuses a thread inside."""
        try:
            yield
        except RuntimeError as error:
            if str(error) != "can't start new thread":  # Python has no class for it
                raise
            raise SettingsError(
                f"the system's limit on memory or processes has no room for {self.threads} "
                "threads; ask for fewer"
            ) from error
