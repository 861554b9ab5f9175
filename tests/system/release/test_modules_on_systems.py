"""Each module on glibc 2.17 and on musl, whose locks, streams and loaders differ from this machine's."""

import shutil
from pathlib import Path

import paraver_reader
import pytest
from artifacts import tarball
from reports import report
from systems import MUSL, OLD_GLIBC, SOURCE, TOOLS, each
from threads_support import starts, values

SCENARIOS = Path(__file__).parent / "module_scenarios.c"
MODULE_TESTS = SOURCE / "tests/host/modules"
IO, HEAP, REQUESTED, PROCESS_CALL, CHILD, FUNCTION, SAMPLE = (
    40000004, 40000040, 40000041, 40000027, 40000030, 60000019, 30000000
)  # fmt: skip
# These C libraries lack them.
WITHOUT_CLOCKS = [
    f"-D{name}(...)=EINVAL" for name in ("pthread_mutex_clocklock", "pthread_rwlock_clockwrlock", "sem_clockwait")
]
ONE_PE = """
    #include <stdlib.h>
    void pshmem_init(void) {}
    void pshmem_finalize(void) {}
    void pshmem_barrier_all(void) {}
    void pshmem_quiet(void) {}
    void pshmem_long_atomic_set(long* cell, long value) { *cell = value; }
    long pshmem_long_atomic_fetch_add(long* cell, long value) { return (*cell += value) - value; }
    void pshmem_long_wait(void) {}
    int pshmem_my_pe(void) { return 0; }
    int pshmem_n_pes(void) { return 1; }
    void* pshmem_malloc(size_t size) { return malloc(size); }
    void pshmem_free(void* block) { free(block); }
    void shmem_init(void) {}
    void shmem_barrier_all(void) {}"""

pytestmark = each([*OLD_GLIBC, *MUSL])


@pytest.fixture(autouse=True)
def sdk(sandbox, system):
    (sandbox / "sdk").mkdir()
    sandbox.run("tar", "xf", tarball(system.platform), "--strip-components=1", "-C", "sdk")
    return sandbox / "sdk"


def build(sandbox, system, source=SCENARIOS, *options):
    if system in OLD_GLIBC:
        # glibc cannot end a thread early without it.
        (unwinder,) = TOOLS.glob(f"gcc/lib/gcc/{system.processor}-*/*/libgcc_s.so.1")
        shutil.copy(unwinder, sandbox.directory)
        options = (*options, "-Wl,--no-as-needed,-rpath,$ORIGIN", "libgcc_s.so.1")
    system.compile(sandbox, "-g", "-O0", "-w", "-fno-builtin", "-pthread", source, *options, "-o", "app")


def traced(sandbox, system, modules, *arguments, warning=None, **variables):
    """The trace of ./app, with its output as `stdout`. Nothing but `warning` may be warned of."""
    run = ["sdk/bin/extrae", "run", *(["--with", modules] if modules else []), "-o", "t.prv", "--", "./app"]
    result = system.run(sandbox, *run, *arguments, **variables)
    warnings = [line for line in result.stderr.splitlines() if not line.startswith("extrae: info: ")]
    assert [bool(warning and warning in line) for line in warnings] == ([True] if warning else []), result.stderr
    trace = paraver_reader.read(sandbox / "t.prv")
    trace.stdout = result.stdout
    return trace


def test_a_program_finds_no_function_that_its_c_library_lacks(sandbox, system):
    build(sandbox, system, MODULE_TESTS / "newer_functions.c", "-fPIE", "-pie", "-ldl")
    untraced = system.run(sandbox, "./app").stdout
    assert "sem_clockwait 0 0" in untraced
    assert traced(sandbox, system, "pthread,io,heap").stdout == untraced


def test_locks_behave_as_untraced_and_their_waits_are_seen(sandbox, system):
    if system.processor != "x86_64":
        pytest.skip("qemu has no robust mutexes, and shows its own threads in /proc")
    last_type = ["-DPTHREAD_MUTEX_ADAPTIVE_NP=PTHREAD_MUTEX_ERRORCHECK"] if system in MUSL else []
    build(sandbox, system, MODULE_TESTS / "lock_scenarios.c", *WITHOUT_CLOCKS, *last_type)
    untraced = system.run(sandbox, "./app", "results").stdout
    for setting in ({}, {"EXTRAE_PTHREAD_LOCKS": "1"}):
        assert traced(sandbox, system, "pthread", "results", **setting).stdout == untraced
    mutexes = [line.split()[0] for line in traced(sandbox, system, "pthread", "kinds").stdout.splitlines()]
    rows = report(sandbox, "t.prv", "locks")["locks"]["rows"]
    assert sorted((row["lock"], row["function"], row["holder_function"]) for row in rows) == [
        (mutex, "take", "hold") for mutex in sorted(mutexes)
    ]
    calls = starts(traced(sandbox, system, "pthread", "conditions"), 61000000)
    assert sorted(call for call in calls if call > 9) == [10, 12, 101, 102]


def test_the_heap_has_the_programs_calls_and_no_others(sandbox, system):
    build(sandbox, system)
    trace = traced(sandbox, system, "pthread,heap,io,counters,functions,sampling", "allocate")
    assert starts(trace, HEAP) == [1, 4, 5, 3, 2, 2, 2]
    assert values(trace, REQUESTED) == [100, 5000, 3000, 9000]


def test_io_is_recorded_and_a_wait_once(sandbox, system):
    build(sandbox, system)
    trace = traced(sandbox, system, "pthread,heap,io", "files")
    assert starts(trace, IO) == [11, 2, 5, 101, 14]
    assert starts(trace, PROCESS_CALL) == [2]
    assert values(trace, CHILD) == [int(trace.stdout)]


def test_a_call_ends_when_a_signal_handler_jumps_out_of_it(sandbox, system):
    build(sandbox, system)
    trace = traced(sandbox, system, "io,pthread", "abandon")
    assert [values(trace, IO, thread) for thread in (1, 2, 3)] == [[1, 0, 102, 0]] * 3


def test_functions_samples_and_usage_need_no_preload(sandbox, system, sdk):
    linking = [f"-L{sdk}/lib", f"-Wl,-rpath,{sdk}/lib", "-lextrae-functions"]
    build(sandbox, system, SCENARIOS, "-finstrument-functions", *linking)
    for modules in ("", "sampling"):
        trace = traced(sandbox, system, modules, "compute", EXTRAE_SAMPLING_PERIOD="10ms", EXTRAE_RUSAGE="1")
        assert sorted(trace.labels[FUNCTION, value] for value in starts(trace, FUNCTION)) == ["compute", "main", "spin"]
        assert [trace.labels[SAMPLE, value] for value in values(trace, SAMPLE)].count("spin") >= 10
        assert sum(values(trace, 45000000)) > 100_000


@pytest.mark.parametrize("scenario", ["small_stacks", "own_stacks"])
def test_threads_run_on_the_smallest_stacks(sandbox, system, sdk, scenario):
    """A stack grows, unless it is the program's own or no module sees the thread's creation."""
    if system.processor != "x86_64":
        pytest.skip("the emulator's signal frames and threads are not a real processor's")
    sampled = {"EXTRAE_SAMPLING_PERIOD": "1ms"}

    def check(modules, shown, **settings):
        is_left_out = system in MUSL and (scenario == "own_stacks" or not modules)
        warning = "less than 32 KiB of stack" if is_left_out else None
        trace = traced(sandbox, system, modules, scenario, warning=warning, **settings)
        assert int(trace.stdout) == (5 if system in MUSL else 2)
        threads = 1 if is_left_out else int(trace.stdout)
        for kind in shown:
            assert sum(bool(values(trace, kind, thread)) for thread in range(1, 6)) == threads, (modules, kind)

    build(sandbox, system)
    for module, kind in (("io", IO), ("heap", HEAP)):
        check(module, [kind], EXTRAE_RUSAGE="1")
    check("pthread", [61000000], EXTRAE_PTHREAD_LOCKS="1")
    check("sampling", [SAMPLE], **sampled)
    linking = [f"-L{sdk}/lib", f"-Wl,--no-as-needed,-rpath,{sdk}/lib"]
    build(sandbox, system, SCENARIOS, *linking, "-lextrae")
    check("", [SAMPLE], **sampled)
    build(sandbox, system, SCENARIOS, "-finstrument-functions", *linking, "-lextrae-functions")
    check("functions", [FUNCTION])
    check("counters,io,sampling,heap,functions,pthread", [IO, HEAP, SAMPLE, FUNCTION], EXTRAE_RUSAGE="1", **sampled)


def test_a_thread_forks_on_the_smallest_stacks(sandbox, system):
    if system not in MUSL or system.processor != "x86_64":
        pytest.skip("only musl allows such stacks, and the emulator's threads are not a real processor's")
    build(sandbox, system)
    trace = traced(sandbox, system, "io,heap,pthread,sampling", "forks_on_own_stacks", warning="32 KiB of stack")
    assert int(trace.stdout) == 5


def test_shmem_is_traced_until_an_exit_without_finalize(sandbox, system):
    (sandbox / "one_pe.c").write_text(ONE_PE)
    (sandbox / "pe.c").write_text(
        "void shmem_init(), shmem_barrier_all(); int main() { shmem_init(), shmem_barrier_all(); }"
    )
    system.compile(sandbox, "-shared", "-fPIC", "one_pe.c", "-o", "libone_pe.so")
    build(sandbox, system, "pe.c", "-L.", "-lone_pe", f"-Wl,-rpath,{sandbox.directory}")
    trace = traced(sandbox, system, "shmem")
    assert "shmem_barrier_all" in [trace.labels[52000000, value] for value in starts(trace, 52000000)]


def test_a_program_of_the_other_c_library_runs(sandbox, system):
    if system.processor != "x86_64":
        pytest.skip("it runs on this machine's own loaders")
    other = OLD_GLIBC[0] if system in MUSL else MUSL[0]
    if not Path("/lib/ld-musl-x86_64.so.1").exists():
        pytest.skip("musl is not installed (Debian: musl)")
    build(sandbox, other)
    result = sandbox.run("sdk/bin/extrae", "run", "--with", "io,heap", "-o", "t.prv", "./app", "files")
    assert int(result.stdout) > 0
    assert f"use an install for {'glibc' if system in MUSL else 'musl'}" in result.stderr
    if system in MUSL:
        assert "needs glibc" in sandbox.run("sdk/bin/extrae", "run", "--with", "openmp", "true", status=2).stderr
