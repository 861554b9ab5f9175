"""The openmp module, with the code of both compilers."""

import shutil
from collections import Counter

import pytest
from threads_support import BUILD, ROOT, build, starts, state_at, states_at, traced, values, xml

pytestmark = pytest.mark.skipif(
    not (BUILD / "lib/extrae-openmp/libgomp.so.1").exists(), reason="the build found no LLVM OpenMP runtime"
)
PARALLEL, WORK, BARRIER, JOIN, BODY, TASK, CREATED = (60000000 + n for n in (1, 2, 5, 16, 18, 23, 24))
LOCK, CRITICAL, TASKWAIT, TASKGROUP, TASK_ID, TASKLOOP, ORDERED = (60000000 + n for n in (6, 7, 22, 25, 28, 29, 33))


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
    assert not values(traced(sandbox, "openmp"), LOCK)


def test_the_bits_switch_regions_and_counters_and_what_began_ends(sandbox, build_openmp):
    build_openmp("""
        #include <extrae/interface.h>
        static size_t reading(uint64_t *words) { words[0] = 32 | 777ULL << 32; words[1] = 5; return 2; }
        static const extrae_counter_hooks_t hooks = {reading, 0};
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
          Extrae_get_interface()->set_counter_hooks(&hooks);
          region(0, 0);
          region(on, 0);
          region(0, on);
          region(on, on);
        }""")
    trace = traced(sandbox, "openmp", EXTRAE_OMP_COUNTERS_ON="1")
    assert [len(starts(trace, kind)) for kind in (PARALLEL, BODY, BARRIER)] == [2, 6, 6]
    assert states_at(trace, 1000, 1) == {1}
    assert not values(trace, 777)
    assert values(traced(sandbox, "openmp", "./app", "on", EXTRAE_OMP_COUNTERS_ON="1"), 777)
    assert not values(traced(sandbox, "openmp", EXTRAE_DISABLE_OMP="1"), PARALLEL)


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
