"""A profile gives the tables that a trace of the same program does."""

import re

import pytest
from jvms import CLASS_PATH, JAR, java
from mpi_jobs import Mpi
from profiles import (
    BUILD,
    PERCENTILES,
    PROFILE,
    SOURCE,
    WITH_RUNTIME,
    assert_agree,
    both,
    by_region,
    compiled,
    report,
    rows,
)

# What differs between two runs under the real clock.
TIMES = (
    *("duration_ns", "inclusive_ns", "exclusive_ns", "total_ns", "min_ns", "mean_ns", "max_ns"),
    *PERCENTILES,
    *("share_percent", "imbalance_percent", "bandwidth_mb_per_s"),
)
# What needs a row for every thread.
BY_THREAD = ("threads", "imbalance_percent", "share_percent")


@pytest.fixture(scope="module")
def scripted(tmp_path_factory):
    return compiled("scripted", tmp_path_factory)


def scripted_runs(sandbox, scripted, features, seed=1, steps=60_000):
    status = -9 if "9" in features else 0
    variables = {"EXTRAE_CLOCK": "system", "EXTRAE_PROFILE_ENTRIES": "50000"}
    if "r" in features or "9" in features:
        # What the readings leave unmeasured, a trace can place in time and a profile cannot.
        variables["EXTRAE_CPU_TIME"] = "0"
    return both(sandbox, scripted, seed, steps, features, status=status, **variables)


def repairs(tables):
    found = [row["text"] for row in tables["summary"]["parts"].get("findings", {"rows": []})["rows"]]
    return [text for text in found if re.search("leave|still open at the end of a thread", text)]


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize(
    "features",
    [
        pytest.param("", id="one thread"),
        pytest.param("pf", id="pauses and faulty leaves"),
        pytest.param("r", id="chosen rows"),
        pytest.param("tpk", id="threads, pauses and tracks"),
        pytest.param("ctp", id="fork"),
        pytest.param("tpfk9", id="killed"),
    ],
)
def test_every_time_and_count_is_the_same(sandbox, scripted, features, seed):
    trace, profile = scripted_runs(sandbox, scripted, features, seed)
    assert len(rows(trace, "tree")) > 100
    assert_agree(trace, profile)
    assert by_region(profile, "p50_ns")["solve"] < by_region(profile, "p99_ns")["solve"]
    assert repairs(profile) == repairs(trace)
    assert int(re.search(r"folded stream=1 sequence=(\d+)", sandbox.run("extrae", "dump", "profile").stdout)[1]) >= 2


@pytest.mark.parametrize("features", ["tv", "tvp9", "s", "s9"])
def test_virtual_and_short_threads_agree_but_share_a_row(sandbox, scripted, features):
    trace, profile = scripted_runs(sandbox, scripted, features)
    assert_agree(trace, profile, "summary,regions,tree,events,comm,sites", BY_THREAD)
    names = {row["thread_name"] for row in profile["states"]["rows"]}
    if "s" in features:
        assert "477 later threads" in names
        assert profile["summary"]["rows"][0]["threads"] == trace["summary"]["rows"][0]["threads"]
    else:
        assert profile["summary"]["rows"][0]["threads"] is None
    assert any("together" in note for note in profile["regions"]["notes"])


def test_full_tables_cost_paths_but_no_region_its_totals(sandbox, scripted):
    trace, profile = both(
        sandbox, scripted, 1, 60_000, "t9", status=-9, EXTRAE_CLOCK="system", EXTRAE_PROFILE_ENTRIES="512"
    )
    assert_agree(trace, profile, "summary,regions,events,comm,states")
    roots = [[row for row in tables["tree"]["rows"] if row["depth"] == 0] for tables in (trace, profile)]
    assert "(other)" in [row["region"] for row in roots[1]]
    assert sum(row["inclusive_ns"] for row in roots[0]) == sum(row["inclusive_ns"] for row in roots[1])
    assert "raise EXTRAE_PROFILE_ENTRIES" in report(sandbox, "profile")[1]


def test_labels_that_come_late_keep_calls_and_times_and_draw_a_warning(sandbox, scripted):
    trace, profile = scripted_runs(sandbox, scripted, "l")
    assert_agree(trace, profile, "regions,events", ("exclusive_ns", "share_percent"))
    assert re.findall(r"type (\d+) \(\w+\) was in use before", report(sandbox, "profile")[1]) == ["1000"]


def test_a_traced_process_in_a_profiled_run_is_added_up(sandbox, scripted):
    run = (scripted, 3, 20_000, "tpfk")
    same_run = {"EXTRAE_CLOCK": "system", "EXTRAE_RUN_ID": "one", "EXTRAE_ON": "1"}
    for directory, modes in (("traces", ("trace", "trace")), ("mixed", ("trace", "profile"))):
        for mode in modes:
            sandbox.run(*run, EXTRAE_MODE=mode, EXTRAE_DIR=directory, **same_run)
    mixed, said = report(sandbox, "mixed")
    assert "added up the events of 1 raw file too" in said
    assert_agree(
        report(sandbox, "traces")[0], mixed, without=("sender", "receiver"), names="regions,tree,events,states"
    )


@pytest.fixture(scope="module")
def mpi():
    return Mpi("openmpi").require()


@pytest.mark.parametrize(
    ("source", "ranks", "arguments"),
    [
        ("host/modules/mpi/scenarios.c", 2, ["messages"]),
        ("offline/analyse/tables/windows.c", 4, []),
        ("shared/fold/stencil.c", 2, []),
    ],
)
def test_mpi_counts_and_bytes_are_the_same(sandbox, mpi, source, ranks, arguments):
    program = mpi.compile(sandbox, SOURCE / "tests" / source, "-w", *WITH_RUNTIME)
    module = ("-x", f"LD_PRELOAD={BUILD}/lib/libextrae-mpi.so")
    trace, profile = both(sandbox, *mpi.launcher(ranks), *module, program, *arguments, EXTRAE_MPI_CALLER="1")
    assert rows(trace, "comm") != []
    assert_agree(trace, profile, "comm,sites,ops,regions,tree", TIMES)


def test_mpi_times_are_the_same_when_one_recording_is_read_both_ways(sandbox, mpi):
    program = mpi.compile(sandbox, SOURCE / "tests/shared/fold/stencil.c", *WITH_RUNTIME)
    variables = {"EXTRAE_ON": "1", "EXTRAE_CLOCK": "system", "EXTRAE_MPI_CALLER": "1-2", "EXTRAE_RUN_ID": "one"}
    sandbox.run(*mpi.launcher(2), "-x", f"LD_PRELOAD={BUILD}/lib/libextrae-mpi.so", program, **variables)
    trace = report(sandbox, ".")[0]
    # One process that profiles nothing makes the whole run a profile.
    sandbox.run(
        "python3", "-c", f"import ctypes; ctypes.CDLL('{BUILD}/lib/libextrae.so').Extrae_init()", **variables | PROFILE
    )
    profile = report(sandbox, ".")[0]
    assert "This is a profile" in profile["summary"]["notes"][0]
    assert_agree(trace, profile, "regions,tree,comm,sites", ("share_percent",))
    assert profile["efficiency"]["rows"][1] == trace["efficiency"]["rows"][1] | {"threads_left_out": 1}
    sends = [[row for row in rows(tables, "ops") if row["operation"] == "MPI_Sendrecv"] for tables in (trace, profile)]
    assert sends[0] == sends[1] != []


def test_functions_and_the_modules_calls_are_the_same(sandbox, tmp_path_factory):
    program = compiled("worker", tmp_path_factory, "-finstrument-functions", "-fno-builtin")
    modules = ":".join(f"{BUILD}/lib/libextrae-{name}.so" for name in ("functions", "pthread", "io", "heap"))
    trace, profile = both(sandbox, "env", f"LD_PRELOAD={modules}", program, EXTRAE_IO_CALLER="1")
    assert by_region(profile)["fibonacci"] == 2 * 21_891
    assert_agree(trace, profile, "summary,regions,tree,sites", TIMES)
    assert_agree(trace, profile, "events", (*TIMES, "min", "mean", "max", "sum"))


needs_java = pytest.mark.skipif(not JAR.exists(), reason="the jar was not built")


@needs_java
def test_java_takes_the_mode_as_a_property(sandbox):
    for mode in ("trace", "profile"):
        sandbox.run(
            *java("8+"), "-cp", CLASS_PATH, "-Dextrae.on=1", f"-Dextrae.mode={mode}", f"-Dextrae.dir={mode}", "Busy"
        )
    trace, profile = report(sandbox, "trace")[0], report(sandbox, "profile")[0]
    assert profile["summary"]["rows"][0]["events"] == 1_920_002
    assert "This is a profile" in profile["summary"]["notes"][0]
    assert_agree(trace, profile, "summary,regions,tree,events", TIMES)


@needs_java
def test_a_java_virtual_thread_keeps_its_regions_from_carrier_to_carrier(sandbox):
    options = ("-Djdk.virtualThreadScheduler.parallelism=4", "-cp", CLASS_PATH)
    sandbox.run(*java("21+"), *options, "Fibers", "changeCarriers", **PROFILE)
    tables, said = report(sandbox, ".")
    assert [(row["region"], row["calls"]) for row in rows(tables, "tree")] == [
        (("request", "wait"), 20),
        (("request",), 20),
    ]
    assert said == ""
