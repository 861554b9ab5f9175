"""Counters and usage figures, against known work."""

import os
import shutil
import subprocess
from collections import defaultdict
from pathlib import Path

import paraver_reader
import pytest
from working_counter import ACTIVE_SET, working_counter

BUILD = Path(os.environ["TEST_BUILD_DIR"])
HERE = Path(__file__).parent
INCLUDES = [f"-I{HERE.parents[2]}/include", f"-I{BUILD}/include"]
REGION = 60000900
USER_TIME, SYSTEM_TIME, SOFT_FAULTS, MAPPED, IN_USE = 45000000, 45000001, 45000006, 46000001, 46000004


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    path = tmp_path_factory.mktemp("counted") / "counted"
    libraries = [f"-L{BUILD}/lib", "-lseqtrace", f"-Wl,-rpath,{BUILD}/lib", "-pthread"]
    subprocess.run(["cc", *INCLUDES, HERE / "counted.c", "-o", path, *libraries], check=True)
    return path


@pytest.fixture
def clock():
    return working_counter()


@pytest.fixture
def faults():
    return working_counter("perf::PAGE-FAULTS")


@pytest.fixture
def record(sandbox, program):
    def run(scene, **variables):
        result = sandbox.run("extrae", "run", "-o", "t.prv", "--", program, scene, timeout=60, **variables)
        trace = paraver_reader.read(sandbox / "t.prv")
        trace.stdout = result.stdout
        trace.warnings = [
            line for line in result.stderr.splitlines() if "counter" in line.replace(str(sandbox.directory), "")
        ]
        return trace

    return run


def values(trace, event_type):
    return [event.value for event in trace.events if event.type == event_type]


def lines(trace, event_type):
    """The events of each moment that has one of this type."""
    moments = defaultdict(dict)
    for event in trace.events:
        moments[event.thread, event.time][event.type] = event.value
    return [moment for moment in moments.values() if event_type in moment]


def pages_counted(trace, faults):
    """The program marks a reading with the number of pages that it has touched since the one before."""
    return {line[1]: line[faults.type] for line in lines(trace, 1) if line[1] >= 1000}


def about(*pages):
    return {count: pytest.approx(count + 25, abs=25) for count in pages}


def test_readings_are_increases_at_the_time_of_their_event(record, clock, faults):
    trace = record("work", EXTRAE_COUNTERS=f"{clock.name},{faults.name}")
    first, _touched, spun, slept = lines(trace, clock.type)
    assert (first[1], first[clock.type], first[faults.type], first[ACTIVE_SET]) == (0, 0, 0, 1)
    assert pages_counted(trace, faults) == about(1000)
    assert spun[2] == 2
    assert spun[clock.type] > 45e6 > slept[clock.type]
    assert spun[faults.type] < 50
    assert trace.type_names[clock.type] == clock.name
    assert not trace.warnings


def test_counters_are_read_at_both_ends_of_a_region(record, faults):
    trace = record("scopes", EXTRAE_COUNTERS=faults.name)
    assert values(trace, faults.type)[1::2] == list(about(1000, 2000, 3000).values())
    assert [line[REGION] for line in lines(trace, faults.type)[:4]] == [1, 0, 2, 0]


def test_a_preset_has_extraes_type(record):
    trace = record("work", EXTRAE_COUNTERS=working_counter("PAPI_TOT_INS").name)
    assert trace.type_names[42000050].startswith("PAPI_TOT_INS")
    assert values(trace, 42000050)[1] > 1000


def test_the_hwc_bit_switches_readings_and_keeps_events(record, clock, faults):
    trace = record("bits", EXTRAE_COUNTERS=f"{clock.name};{faults.name}")
    assert values(trace, 1) == [1, 2]
    assert lines(trace, clock.type) == [{1: 2, ACTIVE_SET: 1, clock.type: 0}]


def test_calls_rotate_the_sets_and_lose_no_count(record, clock, faults):
    trace = record("sets", EXTRAE_COUNTERS=f"{faults.name};{faults.name},{clock.name};{clock.name}")
    assert values(trace, ACTIVE_SET) == [1, 2, 3, 1, 3]
    assert 500 <= lines(trace, ACTIVE_SET)[1][faults.type] < 550
    assert lines(trace, ACTIVE_SET)[1][clock.type] == 0


def test_the_xml_rotates_sets_by_time(sandbox, record, clock, faults):
    (sandbox / "extrae.xml").write_text(f"""<trace enabled="yes"><counters enabled="yes">
        <cpu enabled="yes" starting-set-distribution="2">
          <set enabled="yes" changeat-time="1000s">{clock.name}</set>
          <set enabled="yes" domain="user" changeat-time="10ms">{faults.name}</set>
        </cpu></counters></trace>""")
    assert values(record("timed", EXTRAE_CONFIG_FILE="extrae.xml"), ACTIVE_SET) == [2, 1]


@pytest.mark.parametrize(
    ("distribution", "task", "expected"),
    [("cyclic", 1, [2] * 4), ("block", 1, [1] * 4), ("block", 2, [2] * 4), ("thread-cyclic", 1, [2, 1, 2, 1])],
)
def test_distributions_choose_the_first_set(record, clock, distribution, task, expected):
    sets = f"{clock.name};{clock.name}"
    trace = record("threads", EXTRAE_COUNTERS=sets, EXTRAE_COUNTERS_FIRST_SET=distribution, TASK=str(task))
    assert values(trace, ACTIVE_SET) == expected


def test_the_kernel_domain_leaves_out_the_programs_own_faults(record, faults):
    trace = record("work", EXTRAE_COUNTERS=faults.name, EXTRAE_COUNTERS_DOMAIN="kernel")
    if trace.warnings:
        pytest.skip(f"PAPI refuses the kernel domain here: {trace.warnings[0]}")
    assert pages_counted(trace, faults)[1000] < 100


def test_a_domain_that_the_system_refuses_is_named(sandbox, record, faults):
    # The kernel answers so where perf_event_paranoid is 2.
    (sandbox / "paranoid.c").write_text("""
        #include <dlfcn.h>
        #include <errno.h>
        #include <linux/perf_event.h>
        #include <sys/syscall.h>
        long syscall(long number, long a, long b, long c, long d, long e, long f) {
          static long (*next)(long, ...);
          if (number == SYS_perf_event_open && !((struct perf_event_attr*)a)->exclude_kernel) return errno = EACCES, -1;
          if (!next) next = dlsym(RTLD_NEXT, "syscall");
          return next(number, a, b, c, d, e, f);
        }""")
    sandbox.run("gcc", "-D_GNU_SOURCE", "-shared", "-fPIC", "paranoid.c", "-o", "paranoid.so")
    variables = {"EXTRAE_COUNTERS": faults.name, "LD_PRELOAD": str(sandbox / "paranoid.so")}
    trace = record("work", EXTRAE_COUNTERS_DOMAIN="all", **variables)
    assert ["refuses the domain 'all'" in line for line in trace.warnings] == [True]
    assert pages_counted(trace, faults) == about(1000)
    trace = record("work", EXTRAE_COUNTERS_DOMAIN="kernel", **variables)
    assert ["only in the domain 'user'" in line for line in trace.warnings] == [True]
    assert not values(trace, faults.type)


def test_threads_count_apart_and_release_their_counters(record, faults):
    trace = record("threads", EXTRAE_COUNTERS=faults.name)
    assert pages_counted(trace, faults) == about(1000, 2000, 3000)
    assert lines(trace, 1)[-1][faults.type] < 200
    assert trace.stdout == "0\n"


def test_a_forked_child_counts_itself_and_leaves_its_parent_counting(record, faults):
    assert pages_counted(record("forked", EXTRAE_COUNTERS=faults.name), faults) == about(1000, 2000, 3000)


def test_each_session_has_its_own_counters(sandbox, program, clock, faults):
    sandbox.run(program, "sessions", "a.prv", clock.name, "b.prv", faults.name, "c.prv", faults.name)
    first, *later = (paraver_reader.read(sandbox / f"{name}.prv") for name in "abc")
    assert (len(values(first, clock.type)), values(first, faults.type)) == (2, [])
    for trace in later:
        assert (values(trace, clock.type), values(trace, faults.type)[0]) == ([], 0)
        assert pages_counted(trace, faults) == about(1000)


def test_without_a_usable_counter_it_warns_once_and_goes_on(record):
    trace = record("threads", EXTRAE_COUNTERS="NO_SUCH,0x7;NOR_THIS")
    assert len(trace.warnings) == 1
    assert "going on without counters" in trace.warnings[0]
    assert (len(values(trace, 1)), values(trace, ACTIVE_SET)) == (8, [])


def test_an_unusable_counter_is_named_and_the_rest_count(record, faults):
    trace = record("work", EXTRAE_COUNTERS=f"NO_SUCH,{faults.name}")
    assert ["NO_SUCH" in line for line in trace.warnings] == [True]
    assert pages_counted(trace, faults) == about(1000)


def test_a_module_is_taken_only_from_beside_the_runtime(sandbox, program):
    (sandbox / "lib").mkdir()
    shutil.copy(BUILD / "lib/libextrae.so.1", sandbox / "lib")
    shutil.copy(BUILD / "lib/libextrae-counters.so", sandbox.directory)
    result = sandbox.run(program, "usage", EXTRAE_ON="1", EXTRAE_RUSAGE="1", LD_LIBRARY_PATH="lib:.")
    assert ["libextrae-counters.so is not beside" in line for line in result.stderr.splitlines()] == [True]
    sandbox.run("extrae", "merge", ".", "-o", "t.prv")
    assert not values(paraver_reader.read(sandbox / "t.prv"), USER_TIME)


def test_a_static_link_says_that_it_has_no_modules(sandbox):
    sandbox.run("cc", *INCLUDES, HERE / "counted.c", BUILD / "lib/libextrae.a", "-pthread", "-o", "static")
    result = sandbox.run(sandbox / "static", "usage", EXTRAE_ON="1", EXTRAE_RUSAGE="1")
    assert ["linked statically" in line for line in result.stderr.splitlines()] == [True]


def test_a_process_that_only_inherits_the_module_records_nothing(sandbox):
    wishes = {"EXTRAE_ON": "1", "EXTRAE_COUNTERS": "NO_SUCH", "EXTRAE_RUSAGE": "1", "EXTRAE_MEMUSAGE": "1"}
    result = sandbox.run("sh", "-c", "ls; ls", LD_PRELOAD=str(BUILD / "lib/libextrae-counters.so"), **wishes)
    assert (result.stderr, list(sandbox.directory.iterdir())) == ("", [])


def test_usage_is_recorded_at_the_start_and_at_flushes(record):
    trace = record("usage", EXTRAE_RUSAGE="1", EXTRAE_MEMUSAGE="1")
    start, flush, end = lines(trace, SOFT_FAULTS)
    assert start[SOFT_FAULTS] < 1000
    assert 3000 <= flush[SOFT_FAULTS] < 3200
    assert end[SOFT_FAULTS] < 200
    assert flush[IN_USE] >= flush[MAPPED] >= 50 << 20 > end[IN_USE]
    assert trace.type_names[USER_TIME] == "User time used"


@pytest.mark.parametrize(
    ("scene", "variables"), [("recording_thread", {}), ("silent_thread", {"EXTRAE_SAMPLING_PERIOD": "4ms"})]
)
def test_usage_follows_the_whole_process_over_time(record, scene, variables):
    trace = record(scene, EXTRAE_RUSAGE="1", EXTRAE_MEMUSAGE="1", **variables)
    used = sum(values(trace, USER_TIME)) + sum(values(trace, SYSTEM_TIME))
    assert used == pytest.approx(int(trace.stdout), abs=25_000)
    heap = values(trace, IN_USE)
    assert max(heap) >= 50 << 20 > max(heap[0], heap[-1])


def test_a_flush_that_interrupts_malloc_does_not_ask_for_the_heap(record):
    trace = record("interrupted", EXTRAE_RUSAGE="1", EXTRAE_MEMUSAGE="1")
    assert len(values(trace, USER_TIME)) > 300
    assert 2 <= len(values(trace, IN_USE)) < len(values(trace, USER_TIME))
