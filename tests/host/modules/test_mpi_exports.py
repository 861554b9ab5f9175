"""One real MPI run, in every format and through the merge on several ranks."""

from collections import Counter
from pathlib import Path

import otf2
import otf2_reader
import paraver_reader
import perfetto_reader
import pytest
from conftest import Sandbox
from mpi_jobs import BUILD, Mpi, arrows, calls

ROUNDS = 20
TASKS = range(3)
ARROWS = {(2, 1, 1, 4): ROUNDS, (1, 0, 1, 8): ROUNDS, (0, 2, 1, 12): ROUNDS, (0, 2, 2, 20): 1}


@pytest.fixture(scope="module")
def mpi():
    return Mpi("openmpi").require()


@pytest.fixture(scope="module")
def run(mpi, tmp_path_factory):
    place = Sandbox(tmp_path_factory.mktemp("exports"))
    program = mpi.compile(place, Path(__file__).parent / "mpi/mixed.c")
    place.run(*mpi.launcher(3), "env", f"LD_PRELOAD={BUILD}/lib/libextrae-mpi.so", "EXTRAE_ON=1", program)
    assert place.run("extrae", "merge", "TRACE.mpits", "-o", "t.prv", "-o", "t.otf2", "-o", "t.pftrace").stderr == ""
    return place


def test_otf2_messages_name_their_communicators(run):
    archive = otf2_reader.read(run / "t.otf2")
    assert arrows(archive) == ARROWS
    assert sorted(archive.messages) == sorted(paraver_reader.read(run / "t.prv").messages)
    (grid,) = archive.definitions.cart_topologies
    (bridge,) = archive.communicators_used - {grid.communicator.name}
    assert bridge.startswith("Intercommunicator")
    assert [each.name for each in grid.communicator.group.members] == archive.threads[::-1]
    assert [(each.size, each.cart_periodicity.value) for each in grid.dimensions] == [(1, 0), (3, 1)]
    places = [(each.rank, list(each.coordinates)) for each in archive.definitions.cart_coordinates]
    assert sorted(places) == [(rank, [0, rank]) for rank in TASKS]


def test_otf2_collectives_and_transfers_lie_in_their_calls(run):
    archive = otf2_reader.read(run / "t.otf2")
    seen = Counter((each.call, each.thread, each.root, each.sent, each.received) for each in archive.collectives)
    assert seen == {
        **{("MPI_Allreduce", task, None, 8, 8): ROUNDS for task in TASKS},
        **{("MPI_Reduce", task, 2, 16, 0): 1 for task in (0, 1)},
        ("MPI_Reduce", 2, 2, 0, 16): 1,
        ("MPI_Bcast", 0, 2, 0, 4): 1,
        ("MPI_Bcast", 1, None, 0, 0): 1,
        ("MPI_Bcast", 2, 2, 4, 0): 1,
    }
    assert len({(each.call, each.communicator) for each in archive.collectives}) == 3
    assert archive.transfers == [(1, "MPI_Put", "Window 1", 2, 12, 0), (0, "MPI_Get", "Window 2", 1, 0, 8)]


def test_its_paraver_trace_converts_to_otf2(run):
    run.run("extrae", "convert", "t.prv", "-o", "converted.otf2")
    archive = otf2_reader.read(run / "converted.otf2")
    assert arrows(archive) == ARROWS
    region = archive.regions["MPI_Reduce"]
    assert (region.paradigm, region.region_role) == (otf2.Paradigm.MPI, otf2.RegionRole.COLL_ALL2ONE)


def test_perfetto_has_calls_on_one_track_with_their_arguments(run):
    trace, paraver = perfetto_reader.read(run / "t.pftrace"), paraver_reader.read(run / "t.prv")
    for task in TASKS:
        names = [each.name for each in trace.slices if (each.thread, each.type) == (task, "MPI")]
        assert names == ["MPI_" + name for name in calls(paraver, task)]
    arguments = {
        (trace.slices[index].thread, trace.slices[index].name): each for index, each in trace.arguments.items()
    }
    assert arguments[2, "MPI_Reduce"] == {"bytes_sent": 0, "bytes_received": 16, "communicator": 5, "is_root": 1}
    assert arguments[1, "MPI_Put"].items() >= {"bytes": 12, "target": 2, "target_displacement": 4}.items()
    assert [track.name for track in trace.tracks.values() if "MPI" in track.name] == ["MPI"] * 3


@pytest.mark.parametrize("ranks", [1, 2, 3])
def test_any_number_of_ranks_merges_it_alike(run, mpi, sandbox, ranks):
    if not (BUILD / "lib/extrae/merge-openmpi.so").exists():
        pytest.skip("this build has no parallel merge")
    command = ("extrae", "merge", "--parallel", run / "TRACE.mpits", "-o", "t.prv", "-o", "t.otf2")
    assert "extrae:" not in sandbox.run(*mpi.launcher(ranks), *command).stderr
    for name in ("t.prv", "t.pcf", "t.row", "t.def", *(f"t/{task}.evt" for task in TASKS)):
        assert (sandbox / name).read_bytes() == (run / name).read_bytes(), name
    assert len(otf2_reader.read(sandbox / "t.otf2").collectives) == 3 * (ROUNDS + 2)
