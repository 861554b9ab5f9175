"""Our own archives read back to the tables of their sources."""

import perfetto_reader
import pytest
from mpi_jobs import BUILD, SOURCE, Mpi
from reports import MadeUp, report

TABLES = ("summary", "regions", "tree", "comm", "thread-comm", "sites", "ops", "efficiency", "states", "critical-path")


@pytest.fixture(autouse=True)
def without_cpu_time(sandbox):
    """An archive leaves it out."""
    sandbox.environment["EXTRAE_CPU_TIME"] = "0"


def assert_same_tables(sandbox, source):
    sandbox.run("extrae", "convert", source, "-o", "out/traces.otf2")
    assert sandbox.run("extrae", "check", "out/traces.otf2").stderr == ""
    for names in (), TABLES:
        expected, found = report(sandbox, source, *names), report(sandbox, "out/traces.otf2", *names)
        # An archive has an event for the end of a slice also where its source had none.
        assert found["summary"]["rows"][0].pop("events") >= expected["summary"]["rows"][0].pop("events")
        assert {name: table["rows"] for name, table in found.items()} == {
            name: table["rows"] for name, table in expected.items()
        }


def test_slices_that_cross_counters_and_messages_between_threads(sandbox):
    sandbox.record("""
        define(1, "Phase", {1: "read", 2: "solve"})
        define(2, "Disk", {1: "read"})
        define(3, "Residual")
        for pair in (1, 1), (2, 1), (3, 40), (1, 2), (2, 0), (3, -2), (1, 0):
            event(*pair)
        send(0, 2**31 - 1, 64)
        on_thread(lambda: receive(0, 2**31 - 1, 64))
    """)
    assert_same_tables(sandbox, ".")


def test_a_slice_that_never_ended_is_still_not_measured(sandbox):
    made = MadeUp()
    made.define(1, "Phase", {1: "solve"})
    made.slice(0, 0, 10, 1, 1)
    made.events(0, 20, (1, 1))
    assert_same_tables(sandbox, made.write(sandbox, 100))


@pytest.mark.parametrize(
    ("source", "ranks"), [("host/modules/mpi/mixed.c", 3), ("offline/analyse/tables/windows.c", 4)]
)
def test_a_job_of_mpi(sandbox, source, ranks):
    mpi = Mpi("openmpi").require()
    program = mpi.compile(sandbox, SOURCE / "tests" / source)
    sandbox.run(*mpi.launcher(ranks), "env", f"LD_PRELOAD={BUILD}/lib/libextrae-mpi.so", "EXTRAE_ON=1", program)
    assert_same_tables(sandbox, "TRACE.mpits")
    assert (
        sandbox.run("extrae", "info", "out/traces.otf2").stdout == sandbox.run("extrae", "info", "TRACE.mpits").stdout
    )


def test_the_routines_of_created_threads(sandbox):
    (sandbox / "app.c").write_text("""#include <pthread.h>
        void* one(void* p) { return p; }
        void* two(void* p) { return p; }
        int main(void) {
          pthread_t thread;
          for (int i = 0; i < 2; ++i) pthread_create(&thread, 0, i ? two : one, 0), pthread_join(thread, 0);
        }""")
    sandbox.run("gcc", "app.c", "-o", "app")
    sandbox.run("extrae", "run", "--with", "pthread", "-o", "out/traces.otf2", "--", "./app")
    sandbox.run("extrae", "convert", "out/traces.otf2", "-o", "t.pftrace")
    arguments = perfetto_reader.read(sandbox / "t.pftrace").arguments.values()
    assert [each["pthread function"] for each in arguments if "pthread function" in each] == ["one", "two"]
