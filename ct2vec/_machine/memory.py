"""Refuses a model that cannot fit, which the system would end with a kill and no message."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from ct2vec._errors import SettingsError
from ct2vec._machine.control_groups import limits


def check_memory(needed: int, advice: str) -> None:
    if sys.platform == "win32":  # which refuses the allocation itself
        return
    if needed > (room := _room()):
        raise SettingsError(
            f"the model needs {needed / 1e9:,.2f} GB of memory, "
            f"and this process may use {room / 1e9:,.2f} GB; {advice}"
        )


def _room() -> int:
    import resource

    page = os.sysconf("SC_PAGE_SIZE")
    rooms = [os.sysconf("SC_PHYS_PAGES") * page]
    for name in ("memory.max", "memory.limit_in_bytes"):
        rooms += [numbers[0] for numbers in limits("memory", name)]
    # ulimit -v and -d, each with the column that says how much of it is taken already.
    for kind, column in ((resource.RLIMIT_AS, 0), (resource.RLIMIT_DATA, 5)):
        if (limit := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
            with suppress(OSError):
                limit -= int(Path("/proc/self/statm").read_text().split()[column]) * page
            rooms.append(max(limit, 0))
    return min(rooms)
