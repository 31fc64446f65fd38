"""The cores that this process may use."""

from ct2vec._checks import checked_count
from ct2vec._machine.control_groups import limits

MAX_THREADS = 1024


def usable_cores() -> int:
    import loky

    # loky knows the affinity and a container's quota, but not that of a nested control group.
    quotas = [*limits("cpu", "cpu.max"), *limits("cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us")]
    return int(min(loky.cpu_count(), MAX_THREADS, *(-(-time // period) for time, period in quotas)))


def checked_threads(workers: int | None) -> int:
    """None is all the usable cores, and so is -1, as in scikit-learn."""
    if workers is None or workers == -1:
        return usable_cores()
    return checked_count("workers", workers, 1, MAX_THREADS)
