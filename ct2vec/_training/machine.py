"""What this process may use: cores and memory."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from ct2vec._errors import SettingsError

MAX_THREADS = 1024

# A container sees the whole host in the usual calls, and its own share only here.
_CONTROL_GROUP = Path("/sys/fs/cgroup")


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    with suppress(OSError, ValueError):
        quota, period = map(int, (_CONTROL_GROUP / "cpu.max").read_text().split())
        cores = min(cores, -(-quota // period))
    return min(cores, MAX_THREADS)


def check_memory(needed: int, cure: str) -> None:
    """Refuse now what the system would otherwise end with a kill, and no message."""
    if sys.platform == "win32":  # which refuses the allocation itself
        return
    limit = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    with suppress(OSError, ValueError):
        limit = min(limit, int((_CONTROL_GROUP / "memory.max").read_text()))
    if needed > limit:
        raise SettingsError(
            f"the model needs {needed / 1e9:,.1f} GB of memory, "
            f"and there is {limit / 1e9:,.1f} GB; {cure}"
        )
