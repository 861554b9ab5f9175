"""The openmp module, with the code of both compilers."""

import shutil
from collections import Counter

import pytest
from threads_support import BUILD, ROOT, build, starts, state_at, states_at, traced, values, xml
from working_counter import working_counter

pytestmark = pytest.mark.skipif(
    not (BUILD / "lib/extrae-openmp/libgomp.so.1").exists(), reason="the build found no omp-tools.h"
)
PARALLEL, WORK, BARRIER, JOIN, BODY, TASK, CREATED = (60000000 + n for n in (1, 2, 5, 16, 18, 23, 24))
LOCK, CRITICAL, TASKWAIT, TASKGROUP, TASK_ID, TASKLOOP, ORDERED = (60000000 + n for n in (6, 7, 22, 25, 28, 29, 33))
BURST, MODE = 40000015, 40000018


@pytest.fixture(params=["gcc", "clang-22"])
def build_openmp(request, sandbox):
    if not shutil.which(request.param):
        pytest.skip(f"there is no {request.param}")
    sandbox.environment |= {"OMP_NUM_THREADS": "3", "OMP_WAIT_POLICY": "passive"}
    return lambda source: build(sandbox, "#include <omp.h>\n" + source, "-fopenmp", compiler=request.param)


def test_regions_worksharing_and_idle_workers(sandbox, build_openmp):
    build_openmp("""
        int main(void) {
          for (int round = 0; round < 2; round++) {
            #pragma omp parallel
            {
              #pragma omp for schedule(dynamic) nowait
              for (int i = 0; i < 9; i++) Extrae_event(1000, 1);
              #pragma omp barrier
              #pragma omp single
              Extrae_event(1000, 2);
              Extrae_event(1000, 3);
            }
            Extrae_event(1000, 4);
          }
        }""")
    trace = traced(sandbox, "openmp")
    assert len(trace.threads) == 3
    assert starts(trace, PARALLEL) == starts(trace, PARALLEL, 0) == [3, 3]
    assert starts(trace, JOIN) == starts(trace, JOIN, 0) == [1, 1]
    assert Counter(starts(trace, WORK)) == {4: 6, 6: 2}
    assert len(starts(trace, BARRIER)) == 12
    assert list(Counter(starts(trace, BODY)).values()) == [6]
    assert [states_at(trace, 1000, value) for value in (1, 2, 3, 4)] == [{1}] * 4
    assert states_at(trace, BARRIER, 1) == {5}
    assert states_at(trace, PARALLEL, 3) == {7}
    serial = [event.time for event in trace.events if (event.type, event.value) == (1000, 4)]
    assert [state_at(trace, row, time) for row in (1, 2) for time in serial] == [0] * 4


@pytest.mark.parametrize("compiler", ["gcc", "clang-22"])
@pytest.mark.parametrize("debug", ["-g", "-g0"])
def test_each_construct_of_a_function_has_its_own_name(sandbox, compiler, debug):
    if not shutil.which(compiler):
        pytest.skip(f"there is no {compiler}")
    source = """static inline __attribute__((always_inline)) void twice(void) {
          #pragma omp parallel num_threads(1)
          Extrae_event(1000, 1);
        }
        int main(void) {
          #pragma omp parallel num_threads(3)
          Extrae_event(1000, 2);
          #pragma omp parallel num_threads(4)
          {
            #pragma omp task
            Extrae_event(1000, 3);
            #pragma omp task
            Extrae_event(1000, 4);
            Extrae_event(1000, 5);
          }
          twice(), twice();
        }"""
    build(sandbox, source, "-fopenmp", "-O2", debug, compiler=compiler)
    trace = traced(sandbox, "openmp", OMP_WAIT_POLICY="passive")
    bodies, tasks = (Counter(trace.labels[kind, value] for value in starts(trace, kind)) for kind in (BODY, TASK))
    # Without lines, nothing says that clang's two copies of a construct are one.
    inlined = [1, 1] if (compiler, debug) == ("clang-22", "-g0") else [2]
    assert (sorted(bodies.values()), list(tasks.values())) == ([*inlined, 3, 4], [4, 4])
    if debug == "-g":
        lines = (sandbox / "app.c").read_text().splitlines()
        directives = {f"(app.c:{number})" for number, line in enumerate(lines, 1) if "#pragma omp" in line}
        assert {name.split()[-1] for name in bodies | tasks} == directives
        assert [name[:4] for name, _ in bodies.most_common()] == ["main", "main", "twic"]


@pytest.mark.parametrize("threads", ["1", "3"])
def test_every_task_has_an_arrow_from_its_creation(sandbox, build_openmp, threads):
    build_openmp("""
        static int fibonacci(int n) {
          int a, b;
          if (n < 2) return n;
          #pragma omp task shared(a)
          a = fibonacci(n - 1);
          #pragma omp task shared(b) untied
          { b = fibonacci(n - 2); Extrae_event(1000, 1); }
          #pragma omp taskwait
          return a + b;
        }
        int main(void) {
          #pragma omp parallel
          #pragma omp single
          {
            CHECK(fibonacci(8) == 21);
            #pragma omp taskloop num_tasks(4)
            for (int i = 0; i < 8; i++) Extrae_event(1000, 1);
          }
        }""")
    trace = traced(sandbox, "openmp", OMP_NUM_THREADS=threads)
    tasks = 2 * 33 + 4
    assert len(starts(trace, CREATED)) == len(trace.messages) == len(set(values(trace, TASK_ID))) == tasks
    assert set(starts(trace, TASK)) == set(starts(trace, CREATED))
    assert [len(starts(trace, kind)) for kind in (TASKWAIT, TASKLOOP)] == [33, 1]
    assert all(trace.labels[TASK + 100, line].startswith("app.c:") for line in starts(trace, TASK + 100))
    assert starts(trace, TASKGROUP)[0] == 1
    assert states_at(trace, 1000, 1) == {1}
    assert {state_at(trace, arrow.sender, arrow.sent) for arrow in trace.messages} == {7}

    body = '<openmp enabled="yes"><task enabled="yes" dependencies="no"/><taskloop enabled="no"/></openmp>'
    trace = traced(sandbox, "openmp", OMP_NUM_THREADS=threads, **xml(sandbox, body))
    assert (len(starts(trace, CREATED)), trace.messages, starts(trace, TASKLOOP)) == (66, [], [])


def test_locks_are_recorded_when_asked_for(sandbox, build_openmp):
    build_openmp("""
        int main(void) {
          omp_lock_t lock;
          omp_init_lock(&lock);
          #pragma omp parallel
          {
            #pragma omp critical
            Extrae_event(1000, 1);
            omp_set_lock(&lock);
            omp_unset_lock(&lock);
            #pragma omp for ordered schedule(static, 1)
            for (int i = 0; i < 3; i++) {
              #pragma omp ordered
              Extrae_event(1000, 1);
            }
          }
        }""")
    trace = traced(sandbox, "openmp", EXTRAE_OMP_LOCKS="1")
    for kind in (LOCK, CRITICAL, ORDERED):
        assert [values(trace, kind, row) for row in range(3)] == [[3, 6, 0]] * 3
        assert (states_at(trace, kind, 3), states_at(trace, kind, 6)) == ({5}, {1})
    assert not values(traced(sandbox, "openmp", EXTRAE_OMP_LOCKS="0"), ORDERED)


@pytest.mark.parametrize("modules", ["openmp", "openmp,sampling", "openmp,pthread"])
def test_by_default_only_waits_for_locks_are_recorded_and_other_modules_do_not_cut_them(sandbox, build_openmp, modules):
    build_openmp("""
        _Atomic int holding = -1, waiting = -1;
        #define SPIN for (double end = omp_get_wtime() + 0.06; omp_get_wtime() < end;) {}
        #define HOLD(kind) if (first) { holding = kind; while (waiting != kind) usleep(100); SPIN }
        #define AWAIT(kind) if (!first) { while (holding != kind) usleep(100); Extrae_event(1000, 1); waiting = kind; }
        #define DONE if (!first) Extrae_event(1000, 2);
        int main(void) {
          omp_lock_t lock;
          omp_init_lock(&lock);
          #pragma omp parallel num_threads(2)
          {
            const int first = omp_get_thread_num() == 0;
            AWAIT(0) omp_set_lock(&lock); HOLD(0) DONE omp_unset_lock(&lock);
            AWAIT(1)
            #pragma omp critical
            { HOLD(1) DONE }
            #pragma omp for ordered schedule(static, 1)
            for (int i = 0; i < 2; i++) {
              AWAIT(2)
              #pragma omp ordered
              { HOLD(2) DONE }
            }
          }
          for (int i = 0; i < 20000; ++i) { omp_set_lock(&lock); omp_unset_lock(&lock); }
        }""")
    trace = traced(sandbox, modules, EXTRAE_SAMPLING_CLOCKTYPE="real")
    marks = [event.time for event in trace.events if event.type == 1000]
    for kind, name, begin, end in zip(
        (LOCK, CRITICAL, ORDERED), ("lock", "critical", "ordered"), marks[::2], marks[1::2], strict=True
    ):
        assert (values(trace, kind, 1), trace.labels[kind, 3]) == ([3, 0], f"OpenMP {name} wait")
        waited = sum(s.end - s.begin for s in trace.states if (s.thread, s.state) == (1, 5) and begin <= s.begin < end)
        assert waited > (end - begin) / 2
        first, last = (event.time for event in trace.events if (event.thread, event.type) == (1, kind))
        assert last - first > (end - begin) / 2
    assert len(values(trace, LOCK, 0)) < 2000


def test_the_bits_switch_regions_and_counters_and_what_began_ends(sandbox, build_openmp):
    build_openmp("""
        static void region(int before, int inside) {
          Extrae_set_options(before);
          #pragma omp parallel
          {
            #pragma omp barrier
            Extrae_set_options(inside);
            Extrae_event(1000, 1);
          }
        }
        int main(int count, char **words) {
          const int on = EXTRAE_OMP_OPTION | (count > 1 ? EXTRAE_OMP_HWC_OPTION : 0);
          region(0, 0);
          region(on, 0);
          region(0, on);
          region(on, on);
        }""")
    trace = traced(sandbox, "openmp")
    assert [len(starts(trace, kind)) for kind in (PARALLEL, BODY, BARRIER)] == [2, 6, 6]
    assert states_at(trace, 1000, 1) == {1}
    assert not values(traced(sandbox, "openmp", EXTRAE_DISABLE_OMP="1"), PARALLEL)

    counter = working_counter()
    variables = {"EXTRAE_OMP_COUNTERS_ON": "1", "EXTRAE_COUNTERS": counter.name}
    assert not values(traced(sandbox, "openmp", **variables), counter.type)
    trace = traced(sandbox, "openmp", "./app", "on", **variables)
    assert all(sum(values(trace, counter.type, row)) > 0 for row in range(3))


def test_nested_regions(sandbox, build_openmp):
    build_openmp("""
        int main(void) {
          #pragma omp parallel num_threads(2)
          {
            #pragma omp parallel num_threads(2)
            Extrae_event(1000, 1);
            Extrae_event(1000, 1);
          }
        }""")
    for levels, bodies in (("1", 4), ("2", 6)):
        trace = traced(sandbox, "openmp", OMP_MAX_ACTIVE_LEVELS=levels)
        assert [len(starts(trace, kind)) for kind in (PARALLEL, BODY)] == [3, bodies]
        assert states_at(trace, 1000, 1) == {1}


def test_the_sample_with_four_modules_and_on_gccs_own_runtime(sandbox):
    sandbox.run("gcc", "-fopenmp", ROOT / "samples/openmp/collatz.c", "-o", "app")
    trace = traced(sandbox, "openmp,pthread,io,heap", OMP_NUM_THREADS="2", EXTRAE_PTHREAD_LOCKS="1")
    assert trace.stdout == sandbox.run("./app").stdout
    assert all(values(trace, kind) for kind in (PARALLEL, TASK, 61000000, 40000040))
    result = sandbox.run("./app", EXTRAE_ON="1", LD_PRELOAD=f"{BUILD}/lib/libextrae-openmp.so")
    assert "runs on gcc's libgomp" in result.stderr


def test_without_llvms_runtime_a_program_runs_on_gccs_and_is_told_why(sandbox):
    sandbox.run("gcc", "-fopenmp", ROOT / "samples/openmp/collatz.c", "-o", "app")
    for name in ("libomp.so.5", "libomp.so"):
        (sandbox / name).touch()
    result = sandbox.run("extrae", "run", "--with", "openmp", "./app", LD_LIBRARY_PATH=str(sandbox.directory))
    assert result.stdout == sandbox.run("./app").stdout
    assert "it needs LLVM's runtime (Debian: libomp5)" in result.stderr


def test_burst_mode_keeps_only_long_work(sandbox, build_openmp):
    build_openmp("""
        static void region(int pause_us) {
          #pragma omp parallel
          {
            if (omp_get_thread_num() == 1) usleep(pause_us);
            #pragma omp barrier
            #pragma omp task
            usleep(0);
          }
        }
        int main(void) {
          for (int i = 0; i < 50; i++) region(i == 20 ? 600000 : 0);
          Extrae_tracing_mode(0);
          region(0);
          Extrae_event(1000, 1);
        }""")
    trace = traced(sandbox, "openmp", EXTRAE_INITIAL_MODE="bursts", EXTRAE_BURST_THRESHOLD="500ms")
    ((row, begin), (_, end)) = [(event.thread, event.time) for event in trace.events if event.type == BURST]
    assert end - begin >= 590e6
    assert [state_at(trace, thread, (begin + end) // 2) for thread in range(3)] == [int(row == n) for n in range(3)]
    assert [values(trace, MODE, thread)[-2:] for thread in range(3)] == [[2, 1]] * 3
    assert [len(starts(trace, kind)) for kind in (PARALLEL, BODY, CREATED)] == [1, 3, 3]
    assert states_at(trace, 1000, 1) == {1}


@pytest.mark.skipif(not shutil.which("gfortran"), reason="there is no gfortran")
@pytest.mark.parametrize("flags", [[], ["-fdefault-integer-8"]])
def test_fortran(sandbox, flags):
    (sandbox / "app.f90").write_text("""
        use omp_lib
        integer :: i, total = 0
        call omp_set_num_threads(2)
        !$omp parallel do schedule(dynamic) reduction(+:total)
        do i = 1, 100
          total = total + i
        end do
        print '(i0)', total
        end""")
    sandbox.run("gfortran", "-g", "-fopenmp", *flags, "app.f90", "-o", "app")
    trace = traced(sandbox, "openmp")
    assert (trace.stdout, starts(trace, PARALLEL), starts(trace, WORK)) == ("5050\n", [3], [4, 4])
    assert {trace.labels[BODY, value] for value in starts(trace, BODY)} == {"MAIN__._omp_fn.0 (app.f90:5)"}
