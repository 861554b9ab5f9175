"""Extrae's library names, linked and preloaded from an install that was moved."""

from pathlib import Path

import paraver_reader
import pytest
from mpi_jobs import LAUNCHERS, Mpi, arrows

KINDS = Path(__file__).parent / "every_kind.c"
MAIN = "void start_job(), do_every_kind(), end_job(); int main() { start_job(); do_every_kind(); end_job(); }"
TYPES = {"mpi": 50000002, "openmp": 60000001, "pthread": 61000000}
NAMES = {
    "seqtrace": set(),
    "pttrace": {"pthread"},
    "omptrace": {"openmp"},
    "mpitrace": {"mpi"},
    "mpitracef": {"mpi"},
    "ompitrace": {"mpi", "openmp"},
    "ptmpitrace": {"mpi", "pthread"},
}


@pytest.mark.parametrize("way", ["linked", "preloaded"])
@pytest.mark.parametrize("name", NAMES)
def test_a_name_gives_its_modules_and_no_others(installed, prefix, name, way):
    mpi = Mpi("openmpi").require()
    (installed / "main.c").write_text(MAIN)
    installed.environment["OMPI_CC"] = "clang-22"  # gcc's OpenMP runtime has no OMPT
    library = f"-l{name}" if way == "linked" else "-lextrae"
    program = mpi.compile(installed, KINDS, "main.c", "-fopenmp", f"-I{prefix}/include", f"-L{prefix}/lib", library)
    preload = [f"LD_PRELOAD={prefix}/lib/lib{name}.so"] if way == "preloaded" else []
    installed.run(*mpi.launcher(1), "env", "EXTRAE_OUTPUT=out.prv", *preload, program)
    types = {event.type for event in paraver_reader.read(installed / "out.prv").events}
    assert 500 in types
    assert {module for module, number in TYPES.items() if number in types} == NAMES[name]


@pytest.mark.parametrize("flavour", LAUNCHERS)
def test_a_fortran_program_needs_only_the_link(installed, prefix, flavour):
    """The linker keeps the library for MPI's own names, also where it drops those that nothing uses."""
    mpi = Mpi(flavour).require()
    source = Path(__file__).parent / "mpi/exchange.F90"
    program = mpi.compile(installed, source, "-DBINDING=90", "-Wl,--as-needed", f"-L{prefix}/lib", "-lmpitracef")
    installed.run(*mpi.launcher(2), "env", "EXTRAE_OUTPUT=out.prv", program)
    assert arrows(paraver_reader.read(installed / "out.prv")) == {(0, 1, 7, 12): 1, (1, 0, 7, 12): 1}
