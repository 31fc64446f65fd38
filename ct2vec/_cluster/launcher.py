"""Finds the ranks that mpiexec or srun has started, and imports MPI only to join them."""

import os

from ct2vec._cluster.team import Team
from ct2vec._errors import SettingsError
from ct2vec._extras import needs_extra

# MPICH and Intel MPI, Open MPI, and Slurm. Slurm is last, since mpiexec may run inside its step.
_RANK_AND_SIZE = (
    ("PMI_RANK", "PMI_SIZE"),
    ("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
    ("SLURM_PROCID", "SLURM_STEP_NUM_TASKS"),
)
_RANK_ON_MACHINE = ("MPI_LOCALRANKID", "OMPI_COMM_WORLD_LOCAL_RANK", "SLURM_LOCALID")
# Debian's MPICH needs this too: its library lacks the name that mpi4py's wheels ask for.
_WITHOUT_LIBRARY = (
    "run pip install mpich, or load the system's MPI and "
    "run pip install --force-reinstall --no-binary mpi4py mpi4py"
)


def launched_as() -> tuple[int, int]:
    """This process's rank, and the number of ranks."""
    for names in _RANK_AND_SIZE:
        rank, size = (os.environ.get(name, "") for name in names)
        if rank.isdecimal() and size.isdecimal():
            return int(rank), int(size)
    return 0, 1


def is_first_on_machine() -> bool:
    return next((os.environ[name] for name in _RANK_ON_MACHINE if name in os.environ), "0") == "0"


def mpi_team(communicator: object = None) -> Team:
    """The ranks of an mpi4py ``communicator``, or else all that were started."""
    with needs_extra("mpi", _WITHOUT_LIBRARY):
        from ct2vec._cluster.mpi import MpiTeam, world
    if communicator is not None:
        return MpiTeam(communicator)
    team = MpiTeam(world)
    if team.size == 1 < launched_as()[1]:
        raise SettingsError(
            "each rank finds itself alone, so the launcher and mpi4py use different MPI "
            "libraries; use that library's mpiexec, or give srun the right --mpi"
        )
    return team
