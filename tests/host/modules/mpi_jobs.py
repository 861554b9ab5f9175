"""Building and starting MPI programs, on shared memory and loopback only."""

import os
import shutil
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import pytest

BUILD = Path(os.environ["TEST_BUILD_DIR"])
SOURCE = Path(__file__).parents[3]
LAUNCHERS = {
    "openmpi": "mpirun.openmpi --allow-run-as-root --oversubscribe --bind-to none --mca btl self,vader"
    " --mca oob_tcp_if_include lo --mca mpi_yield_when_idle 1",
    "mpich": "mpirun.mpich -launcher fork -iface lo -genv UCX_TLS self,sm",
}


@dataclass(frozen=True)
class Mpi:
    name: str

    def require(self):
        if not shutil.which(f"mpicc.{self.name}") or not (BUILD / f"lib/libextrae_mpi_{self.name}.so").exists():
            pytest.skip(f"{self.name} is not installed, or its recorder was not built")
        return self

    def launcher(self, ranks):
        return [*LAUNCHERS[self.name].split(), "-np", ranks]

    def compile(self, sandbox, source, *options):
        compiler = "mpif90" if source.suffix == ".F90" else "mpicc"
        sandbox.run(f"{compiler}.{self.name}", "-g", source, "-o", "program", *options)
        return sandbox / "program"


def arrows(trace):
    return Counter((message.sender, message.receiver, message.tag, message.size) for message in trace.messages)


def values(trace, thread, event_type):
    return [event.value for event in trace.events if (event.thread, event.type) == (thread, event_type)]


def calls(trace, thread):
    """The names of a thread's MPI calls, without the prefix."""
    return [
        trace.labels[event.type, event.value].removeprefix("MPI_")
        for event in trace.events
        if event.thread == thread and 50000001 <= event.type <= 50000005 and event.value != 0
    ]
