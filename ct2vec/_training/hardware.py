"""What a run trains on: this machine's threads or its GPU, and the ranks that share the work."""

import os
import platform
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Self

from ct2vec._backends.cuda.backend import Cuda
from ct2vec._backends.cuda.device import USE_THE_PROCESSOR, Device
from ct2vec._backends.processor import Processor
from ct2vec._backends.protocol import Backend
from ct2vec._cluster.team import Team
from ct2vec._corpus import TokenStream
from ct2vec._errors import SettingsError, option
from ct2vec._machine.cores import checked_threads
from ct2vec._model.settings import Settings


@dataclass(frozen=True)
class Hardware:
    threads: int
    team: Team
    local: Backend
    """The back end of this process alone."""

    @classmethod
    def of(cls, workers: int | None, team: Team, device: str = "cpu") -> Self:
        """By default, ranks that were given the very same cores share them."""
        place = (platform.node(), os.sched_getaffinity(0) if sys.platform == "linux" else None)
        neighbours = team.allgather(place).count(place)
        threads = checked_threads(workers)
        if workers is None:
            threads = max(threads // neighbours, 1)
        return cls(threads, team, Processor(threads) if device == "cpu" else _cuda(device, team))

    def check(self, settings: Settings, fewest_words: int, *, has_lexicon: bool = False) -> None:
        """Refuse, before the text is read, what this hardware cannot train."""
        if isinstance(self.local, Cuda):
            self.local.check(settings, fewest_words, has_lexicon=has_lexicon)

    @property
    def description(self) -> str:
        return f"{self.team.size} ranks of " * (self.team.size > 1) + self.local.description

    def backend(self, share: TokenStream) -> Backend:
        """The back end for a text of which this rank holds ``share``."""
        if self.team.size == 1:
            return self.local
        from ct2vec._cluster.backend import Cluster

        return Cluster(self.local, self.team, share, self.threads)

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


def _cuda(device: object, team: Team) -> Cuda:
    named = isinstance(device, str) and re.fullmatch("cuda(?::([0-9]{1,9}))?", device)
    if not named:
        raise SettingsError(f"{option('device')} is {device!r}; choose cpu, cuda, cuda:1 or so on")
    if team.size > 1:
        raise SettingsError(f"a cluster cannot train on GPUs; use one rank, or {USE_THE_PROCESSOR}")
    return Cuda(Device(int(named[1] or 0)))
