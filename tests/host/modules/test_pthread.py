"""The pthread module."""

import shutil

import pytest
from threads_support import BUILD, build, starts, states_at, traced, values, xml
from working_counter import working_counter

CALL, ROUTINE = 61000000, 60000020
SPAWN = """
static void *work(void *value) { Extrae_event(1001, (long)value); return value; }
static void *quiet(void *value) { return value; }
static void spawn(void *(*routine)(void *), long value) {
  pthread_t thread;
  void *result;
  CHECK(pthread_create(&thread, 0, routine, (void *)value) == 0);
  CHECK(pthread_join(thread, &result) == 0 && result == (void *)value);
}
"""


def test_threads_are_shown_as_in_extrae(sandbox):
    build(
        sandbox,
        """
        static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
        static void *work(void *value) {
          Extrae_event(1000, (long)value);
          pthread_mutex_lock(&mutex);
          pthread_mutex_unlock(&mutex);
          return 0;
        }
        int main(void) {
          pthread_t threads[3];
          for (long i = 0; i < 3; i++) pthread_create(&threads[i], 0, work, (void *)(i + 1));
          for (int i = 0; i < 3; i++) pthread_join(threads[i], 0);
          pthread_create(&threads[0], 0, work, (void *)4);
          pthread_join(threads[0], 0);
        }""",
    )
    trace = traced(sandbox, "pthread")
    assert len(trace.threads) == 5
    assert starts(trace, CALL) == starts(trace, CALL, 0) == [2, 2, 2, 3, 3, 3, 2, 3]
    routine = starts(trace, ROUTINE, 0)[0]
    assert starts(trace, ROUTINE, 0) == [routine] * 4
    for row in range(1, 5):
        assert values(trace, ROUTINE, row) == [routine, 0]
        assert values(trace, 1000, row) == [row]
    assert states_at(trace, CALL, 2) == states_at(trace, CALL, 3) == {7}
    assert trace.labels[CALL, 3] == "pthread_join"


def test_the_bit_decides_which_threads_are_announced(sandbox):
    main = """
        static void *clear(void *value) { Extrae_set_options(0); return value; }
        int main(void) {
          Extrae_set_options(EXTRAE_ENABLE_ALL_OPTIONS & ~EXTRAE_PTHREAD_OPTION);
          spawn(quiet, 0);
          spawn(work, 1);
          Extrae_set_options(EXTRAE_PTHREAD_OPTION);
          spawn(work, 2);
          spawn(clear, 0);
        }"""
    build(sandbox, SPAWN + main)
    trace = traced(sandbox, "pthread")
    assert [values(trace, 1001, row) for row in range(len(trace.threads))] == [[], [1], [2], []]
    assert [len(starts(trace, ROUTINE, row)) for row in range(4)] == [2, 0, 1, 1]
    assert starts(trace, CALL)[:3] == [2, 3, 2]


def test_an_xml_without_pthread_leaves_it_out_and_the_bit_still_announces(sandbox):
    main = """
        int main(int count, char **words) {
          Extrae_event(1000, 1);
          spawn(quiet, 0);
          if (count > 1) Extrae_set_options(EXTRAE_ENABLE_ALL_OPTIONS);
          spawn(quiet, 0);
        }"""
    build(sandbox, SPAWN + main)
    variables = xml(sandbox, '<pthread enabled="no"/>')
    for words, rows in (([], 1), (["set"], 2)):
        trace = traced(sandbox, "pthread", "./app", *words, **variables)
        assert len(trace.threads) == rows
        assert not values(trace, CALL) + values(trace, ROUTINE)


def test_nothing_is_recorded_with_tracing_off_or_by_a_process_without_threads(sandbox):
    build(sandbox, SPAWN + "int main(void) { spawn(work, 1); }")
    preload = f"{BUILD}/lib/libextrae-pthread.so"
    assert sandbox.run("./app", LD_PRELOAD=preload).stderr == ""
    assert sandbox.run("sh", "-c", "ls", LD_PRELOAD=preload, EXTRAE_ON="1").stderr == ""
    assert sorted(file.name for file in sandbox.directory.iterdir()) == ["app", "app.c"]


def test_locks_conditions_exit_and_cancellation(sandbox):
    build(
        sandbox,
        """
        static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
        static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
        static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
        static pthread_barrier_t barrier;
        static void unlock(void *unused) { pthread_mutex_unlock(&mutex); }
        static void *wait_for_ever(void *unused) {
          pthread_mutex_lock(&mutex);
          pthread_cleanup_push(unlock, 0);
          pthread_barrier_wait(&barrier);
          for (;;) pthread_cond_wait(&condition, &mutex);
          pthread_cleanup_pop(0);
        }
        static void *leave(void *value) { pthread_exit(value); }
        int main(void) {
          pthread_t thread;
          void *result;
          struct timespec past = {1, 0};
          pthread_rwlock_wrlock(&lock);
          CHECK(pthread_rwlock_tryrdlock(&lock) == EBUSY);
          pthread_rwlock_unlock(&lock);
          pthread_cond_signal(&condition);
          pthread_cond_broadcast(&condition);
          pthread_barrier_init(&barrier, 0, 2);
          pthread_create(&thread, 0, wait_for_ever, 0);
          pthread_barrier_wait(&barrier);
          pthread_cancel(thread);
          CHECK(pthread_join(thread, &result) == 0 && result == PTHREAD_CANCELED);
          CHECK(pthread_mutex_trylock(&mutex) == 0);
          CHECK(pthread_cond_timedwait(&condition, &mutex, &past) == ETIMEDOUT);
          pthread_create(&thread, 0, leave, &past);
          CHECK(pthread_join(thread, &result) == 0 && result == &past);
          pthread_create(&thread, 0, leave, 0);
          CHECK(pthread_detach(thread) == 0);
          pthread_exit(0);
        }""",
        "-fexceptions",
    )
    trace = traced(sandbox, "pthread", EXTRAE_PTHREAD_LOCKS="1")
    # The unwinder takes locks of its own.
    calls = [[call for call in starts(trace, CALL, row) if call not in (8, 9)] for row in range(3)]
    assert calls == [[5, 6, 7, 10, 11, 2, 13, 3, 12, 2, 3, 2, 4, 1], [13, 12], [1]]
    assert {8, 9} <= set(starts(trace, CALL, 1))
    assert len(starts(trace, ROUTINE)) == 6
    assert states_at(trace, CALL, 12) == {5}


def test_a_thread_that_outlives_the_run_has_its_name(sandbox):
    build(
        sandbox,
        """
        static pthread_barrier_t named;
        static void *stay(void *unused) {
          pthread_setname_np(pthread_self(), "stays");
          pthread_barrier_wait(&named);
          pause();
        }
        int main(void) {
          pthread_t thread;
          pthread_barrier_init(&named, 0, 2);
          pthread_create(&thread, 0, stay, 0);
          pthread_barrier_wait(&named);
        }""",
    )
    assert traced(sandbox, "pthread").threads[1] == "stays"


def test_counters_follow_their_bit(sandbox):
    counter = working_counter()
    main = """
        int main(int count, char **words) {
          Extrae_set_options(EXTRAE_PTHREAD_OPTION | (count > 1 ? EXTRAE_PTHREAD_HWC_OPTION : 0));
          spawn(quiet, 0);
        }"""
    build(sandbox, SPAWN + main)
    variables = {"EXTRAE_PTHREAD_COUNTERS_ON": "1", "EXTRAE_COUNTERS": counter.name}
    trace = traced(sandbox, "pthread", "./app", "on", **variables)
    assert [len(values(trace, counter.type, row)) for row in (0, 1)] == [4, 2]
    assert values(trace, counter.type, 1)[1] > 0
    assert not values(traced(sandbox, "pthread", **variables), counter.type)


@pytest.mark.skipif(not shutil.which("javac"), reason="there is no JDK")
def test_a_jvm_runs_with_its_threads_locks_files_and_heap_traced(sandbox):
    (sandbox / "App.java").write_text("""
        public class App {
          public static void main(String[] words) throws Exception {
            Thread thread = new Thread(() -> System.out.println("done"), "our-thread");
            thread.start();
            thread.join();
          }
        }""")
    sandbox.run("javac", "App.java")
    trace = traced(sandbox, "pthread,io,heap", "java", "-cp", ".", "App", EXTRAE_PTHREAD_LOCKS="1")
    assert trace.stdout == "done\n"
    row = trace.threads.index("our-thread")
    assert values(trace, ROUTINE, row)[0] != 0
    assert 2 in values(trace, 40000004, row)
    assert {2, 8, 12} <= set(values(trace, CALL))
    assert 1 in values(trace, 40000040)


def test_a_program_with_address_sanitizer_runs(sandbox):
    source = (
        "void* f(void* a) { return a; } int main() { pthread_t t; pthread_create(&t, 0, f, 0); pthread_join(t, 0); }"
    )
    (sandbox / "app.c").write_text("#include <pthread.h>\n" + source)
    sandbox.run("gcc", "-fsanitize=address", "app.c", "-o", "app")
    assert starts(traced(sandbox, "pthread", ASAN_OPTIONS="detect_leaks=0"), 61000000) == [2, 3]
