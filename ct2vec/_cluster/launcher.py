"""Finds the ranks that mpiexec or srun has started, and imports MPI only to join them."""

import os
from typing import NamedTuple

from ct2vec._cluster.team import Team
from ct2vec._errors import SettingsError
from ct2vec._extras import needs_extra

# Each launcher's variables for a process's rank and for the number of ranks. Where it tells only
# the number on one machine, that is a lower bound. Schedulers are last, since mpiexec may run
# inside one of their steps.
_RANK_AND_SIZE = (
    ("PMI_RANK", "PMI_SIZE"),  # MPICH, Intel MPI and Microsoft MPI
    ("PMI_ID", "MPI_LOCALNRANKS"),  # MPICH with -pmi-port
    ("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
    ("MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"),  # MVAPICH
    ("PALS_RANKID", "PALS_LOCAL_SIZE"),  # Cray
    ("JSM_NAMESPACE_RANK", "JSM_NAMESPACE_SIZE"),  # jsrun
    ("FLUX_TASK_RANK", "FLUX_JOB_SIZE"),
    ("SLURM_PROCID", "SLURM_STEP_NUM_TASKS"),
    ("PMIX_RANK", ""),  # any other launcher that speaks PMIx
)
_RANK_ON_MACHINE = (
    "MPI_LOCALRANKID",
    "OMPI_COMM_WORLD_LOCAL_RANK",
    "MV2_COMM_WORLD_LOCAL_RANK",
    "PALS_LOCAL_RANKID",
    "JSM_NAMESPACE_LOCAL_RANK",
    "FLUX_TASK_LOCAL_ID",
    "SLURM_LOCALID",
)
# Debian's MPICH needs this too: its library lacks the name that mpi4py's wheels ask for.
_WITHOUT_LIBRARY = (
    "run pip install mpich, or load the system's MPI and "
    "run pip install --force-reinstall --no-binary mpi4py mpi4py"
)


class Launch(NamedTuple):
    rank: int
    size: int
    """At least so many ranks were started."""
    is_known_to_root: bool
    """Whether rank 0 can tell, as this one can, that it is not alone."""


def launched_as() -> Launch:
    for rank_name, size_name in _RANK_AND_SIZE:
        rank, size = os.environ.get(rank_name, ""), os.environ.get(size_name, "")
        if rank.isdecimal() and (size.isdecimal() or not size_name):
            told = int(size or 1)
            return Launch(int(rank), max(told, int(rank) + 1), told > 1)
    return Launch(0, 1, False)


def rank_on_machine() -> int:
    found = (os.environ.get(name, "") for name in _RANK_ON_MACHINE)
    return next((int(rank) for rank in found if rank.isdecimal()), 0)


def mpi_team(communicator: object = None) -> Team:
    """The ranks of an mpi4py ``communicator``, or else all that were started."""
    with needs_extra("mpi", _WITHOUT_LIBRARY):
        from ct2vec._cluster.mpi import MpiTeam, world
    if communicator is not None:
        return MpiTeam(communicator)
    team = MpiTeam(world)
    if team.size == 1 < launched_as().size:
        raise SettingsError(
            "each rank finds itself alone, so the launcher and mpi4py use different MPI "
            "libraries; use that library's mpiexec, or give srun the right --mpi"
        )
    return team
