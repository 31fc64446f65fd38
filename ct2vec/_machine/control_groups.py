"""Finds Linux's control groups, with which containers, systemd and Slurm limit a process."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

MEMBERSHIP = Path("/proc/self/cgroup")
MOUNT = Path("/sys/fs/cgroup")


def limits(controller: str, *names: str) -> Iterator[list[int]]:
    """The numbers in the files ``names``, for each group that holds this process and has them.

    A limit on any enclosing group binds too. A group that sets none says ``max`` or -1.
    """
    for folder in _groups(controller):
        with suppress(OSError, ValueError):
            numbers = [int(word) for name in names for word in (folder / name).read_text().split()]
            if numbers and min(numbers) > 0:
                yield numbers


def _groups(controller: str) -> Iterator[Path]:
    try:
        lines = MEMBERSHIP.read_text(errors="surrogateescape").splitlines()
    except OSError:  # not Linux
        return
    for line in lines:
        _, controllers, name = line.split(":", 2)
        # Version 2 has one tree, and names no controller. Version 1 has a tree for each.
        if not controllers or controller in controllers.split(","):
            root = MOUNT / controller if controllers else MOUNT
            group = PurePosixPath(name.lstrip("/"))
            yield from (root / each for each in (group, *group.parents))
