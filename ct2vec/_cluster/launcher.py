"""Finds the ranks that mpiexec or srun has started, and imports MPI only to join them."""

import os

from ct2vec._cluster.team import Team
from ct2vec._errors import MissingExtraError, SettingsError
from ct2vec._extras import needs_extra

# MPICH and Intel MPI, Open MPI, and Slurm. Slurm is last, since mpiexec may run inside its step.
_RANK_AND_SIZE = (
    ("PMI_RANK", "PMI_SIZE"),
    ("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
    ("SLURM_PROCID", "SLURM_STEP_NUM_TASKS"),
)


def launched_as() -> tuple[int, int]:
    """This process's rank, and the number of ranks."""
    for names in _RANK_AND_SIZE:
        rank, size = (os.environ.get(name, "") for name in names)
        if rank.isdecimal() and size.isdecimal():
            return int(rank), int(size)
    return 0, 1


def mpi_team(communicator: object = None) -> Team:
    """The ranks of an mpi4py ``communicator``, or else all that were started."""
    try:
        with needs_extra("mpi"):
            from ct2vec._cluster.mpi import MpiTeam, world
    except MissingExtraError:
        raise
    except (RuntimeError, ImportError) as error:
        # Debian's MPICH ends here too: its library lacks the name that mpi4py's wheels ask for.
        cause = str(error).partition("\n")[0]
        raise MissingExtraError(
            f"mpi4py cannot load an MPI library ({cause}); run pip install mpich, or load the "
            "system's MPI and run pip install --force-reinstall --no-binary mpi4py mpi4py"
        ) from error
    if communicator is not None:
        return MpiTeam(communicator)
    team = MpiTeam(world)
    if team.size == 1 < launched_as()[1]:
        raise SettingsError(
            "each rank finds itself alone, so the launcher and mpi4py use different MPI "
            "libraries; use that library's mpiexec, or give srun the right --mpi"
        )
    return team
