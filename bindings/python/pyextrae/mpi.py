"""Extrae's module for MPI programs. It records events by rank; `extrae run --with mpi` adds the MPI calls."""

import os

from extrae import _children, _native

from ._api import event, eventandcounters, nevent, neventandcounters, restart, shutdown

__all__ = ["event", "eventandcounters", "nevent", "neventandcounters", "restart", "shutdown"]

# Slurm is last, since its variables are also there when another launcher runs inside a job.
_RANK_AND_SIZE = (
    ("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
    ("MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"),
    ("PMI_RANK", "PMI_SIZE"),
    ("PMIX_RANK", "SLURM_STEP_NUM_TASKS"),
    ("SLURM_PROCID", "SLURM_STEP_NUM_TASKS"),
)


def _claim_rank() -> None:
    for rank_variable, size_variable in _RANK_AND_SIZE:
        rank, size = os.environ.get(rank_variable, ""), os.environ.get(size_variable, "")
        if rank.isdecimal():
            _native.set_task(int(rank), int(size) if size.isdecimal() else 0)
            return


if not _children.is_child():  # which has its parent's variables
    _claim_rank()
