"""The cores that this process may use."""

import os
import platform
import sys
from contextlib import suppress

from ct2vec._cluster.team import Team
from ct2vec._model.memory import CONTROL_GROUP

MAX_THREADS = 1024


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    with suppress(OSError, ValueError):
        quota, period = map(int, (CONTROL_GROUP / "cpu.max").read_text().split())
        cores = min(cores, -(-quota // period))
    return min(cores, MAX_THREADS)


def default_threads(team: Team) -> int:
    """The usable cores, shared among the ranks that were given the very same ones."""
    cores = os.sched_getaffinity(0) if sys.platform == "linux" else None
    place = (platform.node(), cores)
    return max(usable_cores() // team.allgather(place).count(place), 1)
