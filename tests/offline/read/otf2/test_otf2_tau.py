"""Archives in TAU's manner: every region is a plain function, and collectives leave only metrics."""

from contextlib import contextmanager

import otf2_reader
from archives import job
from otf2 import GroupType, MetricMode, Paradigm, RegionRole, Type
from reports import pick, report, rows

ANCHOR = "in/traces.otf2"


class Timers:
    def __init__(self, made):
        self.made = made
        self.groups = {}
        self.metrics = {}

    def timer(self, rank, name, begin, end, group="MPI"):
        paradigm = Paradigm.MPI if "MPI" in name.upper() else Paradigm.USER
        region = self.made.region(name, paradigm=paradigm, region_role=RegionRole.FUNCTION)
        self.groups.setdefault(group, {})[name] = region
        return self.made.inside(rank, name, begin, end)

    def call(self, *where, **facts):
        with self.timer(*where, **facts):
            pass

    def event(self, rank, name, time, value):
        if name not in self.metrics:
            member = self.made.definitions.metric_member(
                name, metric_mode=MetricMode.ABSOLUTE_POINT, value_type=Type.UINT64, unit=""
            )
            self.metrics[name] = self.made.definitions.metric_class([member])
        self.made[rank].metric(time, self.metrics[name], [value % 2**64])


@contextmanager
def tau_job(sandbox, ranks=1, creator="TAU"):
    """Times are microseconds."""
    with job(sandbox, ranks, creator, 10**6) as made:
        timers = Timers(made)
        yield timers
        for name, regions in timers.groups.items():
            made.definitions.group(
                name, group_type=GroupType.REGIONS, paradigm=Paradigm.UNKNOWN, members=list(regions.values())
            )


def converted(sandbox):
    sandbox.run("extrae", "convert", ANCHOR, "-o", "out/traces.otf2")
    return otf2_reader.read(sandbox / "out/traces.otf2")


def write_collectives(sandbox, creator="TAU"):
    """Three ranks exchange blocks of 40 bytes."""
    recorded = {
        "MPI_Bcast": ("broadcast", [40, 40, 40]),
        "MPI_Reduce": ("reduce", [40, 40, 40]),
        "MPI_Allreduce": ("all-reduce", [40, 40, 40]),
        "MPI_Scan": ("scan", [40, 40, 40]),
        "MPI_Allgather": ("all-gather", [40, 40, 40]),
        "MPI_Allgatherv": ("all-gather", [120, 120, 120]),
        "MPI_Alltoall": ("all-to-all", [80, 80, 80]),
        "MPI_Gather": ("gather", [40]),
    }
    with tau_job(sandbox, 3, creator) as tau:
        for rank in range(3):
            tau.event(rank, "Message size for broadcast", 0, 7)
            for turn, (call, (kind, sizes)) in enumerate(recorded.items()):
                start = 10 * turn
                with tau.timer(rank, f"{call}()", start, start + 8):
                    tau.call(rank, "MPI Collective Sync", start + 1, start + 5)
                    if rank < len(sizes):
                        tau.event(rank, f"Message size for {kind}", start + 7, sizes[rank])


def test_collectives_take_their_sizes_from_the_metrics_that_tell_them(sandbox):
    write_collectives(sandbox)
    tables = report(sandbox, ANCHOR, "ops", "states")
    sized = dict.fromkeys(["MPI_Bcast", "MPI_Reduce", "MPI_Allreduce", "MPI_Scan", "MPI_Allgather"], 40)
    bare = dict.fromkeys(["MPI_Allgatherv", "MPI_Alltoall", "MPI_Gather"], 0)
    assert dict(pick(tables["ops"], "operation", "block_bytes")) == sized | bare
    assert set(pick(tables["ops"], "group_size", "repetitions", "max_ns")) == {(3, 1, 8000)}
    assert set(pick(tables["states"], "label", "total_ns")) == {("Group Communication", 64_000), ("Running", 14_000)}
    notes = sandbox.run("extrae", "check", ANCHOR).stderr
    assert "lacks the communicator and bytes of 9 collective calls" in notes
    assert "has the size but not the communicator of 15 collective calls" in notes
    sandbox.run("extrae", "convert", ANCHOR, "-o", "t.prv")
    assert report(sandbox, "t.prv", "ops")["ops"]["rows"] == tables["ops"]["rows"]


def test_another_tools_metrics_of_those_names_are_only_counters(sandbox):
    write_collectives(sandbox, "Other")
    assert set(rows(sandbox, ANCHOR, "ops", "block_bytes")) == {(0,)}


def test_a_users_timer_that_is_named_like_a_call_is_computation(sandbox):
    with tau_job(sandbox) as tau:
        tau.call(0, "MPI_halo_packing", 0, 30, group="TAU_USER")
        tau.call(0, "MPI_Not_yet_invented()", 30, 40)
    assert dict(rows(sandbox, ANCHOR, "regions", "region", "type")) == {
        "MPI_halo_packing": "Region",
        "MPI_Not_yet_invented": "MPI Other",
    }
    assert dict(rows(sandbox, ANCHOR, "states", "label", "total_ns")) == {"Running": 30_000, "Others": 10_000}


def test_waiting_for_threads_is_not_computation(sandbox):
    with tau_job(sandbox) as tau, tau.timer(0, ".TAU application", 0, 100, group="TAU_UTILITY"):
        tau.call(0, "pthread_create", 1, 5, group="TAU_DEFAULT")
        tau.call(0, "pthread_barrier_wait", 10, 20, group="TAU_DEFAULT")
        tau.call(0, "pthread_join", 30, 90, group="TAU_DEFAULT")
    assert dict(rows(sandbox, ANCHOR, "states", "label", "total_ns")) == {"Running": 30_000, "Synchronization": 70_000}


def test_a_source_line_is_read_from_the_name(sandbox):
    sources = {
        "int main(int, char **) C [{src/app.c} {8,1}-{40,1}]": ("src/app.c", 8),
        "solve [{/my code/solve.f90} {12,0}]": ("/my code/solve.f90", 12),
        "lines unknown [{a.c} {": ("a.c", 0),
        "operator[]": ("", 0),
        "cut [{a.c": ("", 0),
    }
    with tau_job(sandbox) as tau:
        for turn, name in enumerate(sources):
            tau.call(0, name, turn, turn + 1, group="TAU_DEFAULT")
    regions = converted(sandbox).regions
    assert {name: (regions[name].source_file or "", regions[name].begin_line_number) for name in sources} == sources


def test_negative_values_survive_their_unsigned_type(sandbox):
    with tau_job(sandbox) as tau:
        for time, value in enumerate([-2, 0, 3]):
            tau.event(0, "Balance", time, value)
    assert [counter.value for counter in converted(sandbox).counters] == [-2, 0, 3]
