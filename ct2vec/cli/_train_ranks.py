"""Makes the several processes that mpiexec starts behave as one command."""

import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from ct2vec._cluster.launcher import launched_as, mpi_team, rank_on_machine
from ct2vec._cluster.team import Team
from ct2vec._errors import Error, InputWarning, MissingExtraError, SettingsError, warn
from ct2vec.cli._running import exit_status
from ct2vec.cli._train_flags import read_flags

# A launcher may end every rank as soon as one fails, so rank 0 gets time to say why.
_GRACE_SECONDS = 2


@contextmanager
def flags_and_team(arguments: Sequence[str]) -> Iterator[tuple[dict[str, Any], Team]]:
    """Of the ranks of one run, only rank 0 reports a mistake, wherever it was made."""
    rank, size, is_known_to_root = launched_as()
    try:
        flags = read_flags(arguments)
        if size > 1 and "distributed" not in flags:
            raise SettingsError(
                "several ranks were started, and each would train alone and overwrite the others' "
                "output; add -distributed 1, or -distributed 0 if each has files of its own"
            )
        team = mpi_team() if flags.get("distributed") else Team()
    except (SettingsError, MissingExtraError) as error:
        # All ranks have the same flags, but each machine has an installation of its own.
        is_local = isinstance(error, MissingExtraError) and not rank_on_machine()
        if not rank or is_local or (rank == 1 and not is_known_to_root):
            raise
        time.sleep(_GRACE_SECONDS)
        raise SystemExit(exit_status(error)) from None

    if size > team.size and not rank:
        warn(f"the {size} ranks each train alone, and any with the same output overwrite it")
    if not team.is_root:
        warnings.simplefilter("ignore", InputWarning)
    try:
        with team.failing_together():
            yield flags, team
    except (Error, OSError, MemoryError, KeyboardInterrupt) as error:
        if team.is_root:
            raise
        raise SystemExit(exit_status(error)) from None
