"""Sampling, against work of a known length in CPU time."""

import json
import re
import shutil
from collections import Counter

import otf2_reader
import paraver_reader
import perfetto_reader
import pytest
from threads_support import BUILD, build, values, xml
from working_counter import working_counter

FUNCTION, LINE = 30000000, 30000100
JAR = BUILD / "share/java/extrae-sdk.jar"
HAS_UNWINDER = "EXTRAE_unwind_INCLUDE_DIR-NOTFOUND" not in (BUILD / "CMakeCache.txt").read_text()
needs_unwinder = pytest.mark.skipif(not HAS_UNWINDER, reason="this build has no libunwind")

# Each function runs for that many ms of its thread's CPU time, however busy the machine is. It asks for that time
# seldom: a busy kernel switches threads there, and a thread that always asks meets no tick.
WORK = """#include <time.h>
    static long ms_of(clockid_t clock) {
      struct timespec now;
      clock_gettime(clock, &now);
      return now.tv_sec * 1000 + now.tv_nsec / 1000000;
    }
    #define FOR_MS(ms) \\
      for (long left = (ms), end = ms_of(CLOCK_THREAD_CPUTIME_ID) + left; left > 0; \\
           left = end - ms_of(CLOCK_THREAD_CPUTIME_ID)) \\
        for (long look = ms_of(CLOCK_MONOTONIC) + left; ms_of(CLOCK_MONOTONIC) < look;)
    #define WORK(name) __attribute__((noipa)) void* name(void* ms) { \\
      FOR_MS((long)ms) for (volatile int i = 0; i < 100000; ++i) {} return 0; }
    WORK(first)
    WORK(second)
    WORK(third)
    """
DEEP = {"EXTRAE_SAMPLING_PERIOD": "1ms"}
STORM = DEEP | {"EXTRAE_SAMPLING_PERIOD": "100us", "EXTRAE_SAMPLING_CLOCKTYPE": "real"}


def names(trace, event_type=FUNCTION, thread=None):
    return Counter(trace.labels[event_type, value] for value in values(trace, event_type, thread))


def plain_run(sandbox, *command, options=(), **variables):
    """What was warned of is in `warnings`."""
    command = command or ["./app"]
    result = sandbox.run("extrae", "run", *options, "-o", "t.prv", "--", *command, timeout=120, **variables)
    trace = paraver_reader.read(sandbox / "t.prv")
    trace.warnings = [line for line in result.stderr.splitlines() if not line.startswith("extrae: info:")]
    return trace


def traced(sandbox, modules, **variables):
    trace = plain_run(sandbox, options=["--with", modules], **variables)
    assert trace.warnings == []
    return trace


def test_an_unmodified_programs_work_is_shared_out_in_every_format(sandbox):
    (sandbox / "app.c").write_text(WORK + "int main(void) { first((void*)600); second((void*)200); }")
    sandbox.run("gcc", "-g", "-O2", "app.c", "-o", "app")
    outputs = ["-o", "t.prv", "-o", "t.pftrace", "-o", "t.otf2"]
    sandbox.run("extrae", "run", "--with", "sampling", *outputs, "--", "sh", "-c", "./app; true")
    trace = paraver_reader.read(sandbox / "t.prv")
    found = names(trace)
    assert len(trace.threads) == 1
    assert 30 <= found["first"] <= 65
    assert 10 <= found["second"] <= 25
    assert {"app.c:13", "app.c:14"} <= set(names(trace, LINE))
    assert (names(trace, FUNCTION + 1)["main"] >= found["first"]) == HAS_UNWINDER
    assert [mark.text for mark in perfetto_reader.read(sandbox / "t.pftrace").marks].count("first") == found["first"]
    otf2_reader.validate(sandbox / "t.otf2")
    if shutil.which("otf2-print"):
        assert sandbox.run("otf2-print", "t.otf2").stdout.count('"first"') >= found["first"]


def samples_table(sandbox, source):
    table = json.loads(sandbox.run("extrae", "report", source, "--table", "samples", "--format", "json").stdout)
    rows = {row["function"]: (row["self_samples"], row["total_samples"]) for row in table["samples"]["rows"]}
    return rows, table["samples"]["notes"]


@needs_unwinder
def test_totals_go_through_recursion_and_inlined_functions(sandbox):
    main = """__attribute__((noipa)) long descend(int depth, void* (*work)(void*)) {
          volatile long result = depth ? descend(depth - 1, work) : (long)work((void*)100);
          return result;
        }
        static inline __attribute__((always_inline)) long inlined(void) { return descend(40, first) + 1; }
        int main(int count, char** words) { return count > 1 ? descend(150, second) + 1 == 0 : inlined() == 0; }"""
    build(sandbox, WORK + main, "-O2")
    preload = {"LD_PRELOAD": str(BUILD / "lib/libextrae-sampling.so"), "EXTRAE_ON": "1"} | DEEP
    sandbox.run("env", *map("=".join, preload.items()), "EXTRAE_OUTPUT=t.prv,t.folded", "./app")
    rows, notes = samples_table(sandbox, ".")
    assert (rows, notes) == samples_table(sandbox, "t.prv")
    work = rows["first"][1]
    assert rows["first"][0] == names(paraver_reader.read(sandbox / "t.prv"))["first"] > 5
    assert work <= rows["descend"][1] <= rows["inlined"][1] <= rows["main"][1] <= work + 2
    assert notes == []
    assert f"main;inlined;{'descend;' * 41}first {rows['first'][0]}\n" in (sandbox / "t.folded").read_text()

    plain_run(sandbox, "./app", "deep", options=["--with", "sampling"], **DEEP)
    rows, notes = samples_table(sandbox, "t.prv")
    assert int(re.search(r"stacks of (\d+) of \d+ samples may be cut short", notes[0])[1]) >= rows["second"][1] > 5


def test_a_profile_has_the_own_samples_of_a_stripped_function(sandbox):
    build(sandbox, WORK + "int main(void) { first((void*)150); }", "-Wl,--no-as-needed")
    start = int(re.search(r"(\w+) T first", sandbox.run("nm", "app").stdout)[1], 16)
    sandbox.run("strip", "app")
    sandbox.run("./app", EXTRAE_MODE="profile", EXTRAE_ON="1", **DEEP)
    rows, notes = samples_table(sandbox, ".")
    own, total = rows[f"app+{start:#x}"]
    assert (own > sum(row[0] for row in rows.values()) / 2 > 5, total) == (True, None)
    assert notes == ["A profile keeps no stacks, so it has no totals."]


@pytest.mark.parametrize("modules", ["sampling", "sampling,pthread", "pthread,sampling"])
def test_threads_shorter_than_a_period_get_their_samples_without_frames_of_ours(sandbox, modules):
    main = """int main(void) {
          pthread_t one;
          for (int i = 0; i < 100; ++i) { pthread_create(&one, 0, first, (void*)4); pthread_join(one, 0); }
          printf("%ld", ms_of(CLOCK_PROCESS_CPUTIME_ID));
        }"""
    build(sandbox, WORK + main)
    periods = int(sandbox.run("extrae", "run", "--with", modules, "-o", "t.prv", "--", "./app").stdout) / 10
    rows, _ = samples_table(sandbox, "t.prv")
    assert periods / 4 < rows["first"][0] < periods * 2
    assert not [name for name, (own, total) in rows.items() if "extrae::" in name and own == 0 and total > 5]
    if "pthread" in modules:
        assert set(paraver_reader.read(sandbox / "t.prv").threads[1:]) == {"first"}


def test_settings_alone_load_it_and_it_finds_threads(sandbox):
    main = """int main(void) {
          pthread_t one, two;
          pthread_create(&one, 0, first, (void*)300);
          pthread_create(&two, 0, second, (void*)300);
          pthread_exit(0);
        }"""
    build(sandbox, WORK + main, "-Wl,--no-as-needed")
    trace = plain_run(sandbox, **xml(sandbox, '<sampling enabled="yes" type="virtual" period="5m" variability="2m"/>'))
    assert trace.warnings == []
    rows = [names(trace, thread=row) for row in range(len(trace.threads))]
    assert sorted((row["first"] > 5, row["second"] > 5) for row in rows if row.total() > 5) == [(0, 1), (1, 0)]


@needs_unwinder
def test_callers_at_the_chosen_levels_while_their_bit_is_on(sandbox):
    main = """#define CALLS(name, callee) __attribute__((noipa)) long name(void) { return (long)callee + 1; }
        CALLS(inner, first((void*)200)) CALLS(middle, inner()) CALLS(outer, middle())
        int main(void) {
          outer();
          Extrae_set_options(EXTRAE_SAMPLING_OPTION);
          second((void*)200);
        }"""
    build(sandbox, WORK + main, "-O2", "-fomit-frame-pointer")
    trace = traced(sandbox, "sampling", EXTRAE_SAMPLING_CALLER="1,3-4")
    tops = [names(trace, FUNCTION + depth).most_common(1)[0] for depth in (1, 3, 4)]
    assert [name for name, _ in tops] == ["inner", "outer", "main"]
    assert all(count == names(trace)["first"] for _, count in tops)
    assert not values(trace, FUNCTION + 2)
    assert names(trace)["second"] > 5
    assert names(trace, FUNCTION + 1)["main"] == 0


@needs_unwinder
def test_a_walk_survives_wrong_unwind_rules_and_exceptions(sandbox):
    main = """extern "C" void liar(void);
        asm(".text; .type liar, @function; liar: .cfi_startproc; .cfi_def_cfa %rax, 8; mov $0x10000000000, %rax;"
            "mov $1000000, %ecx; 1: dec %ecx; jnz 1b; ret; .cfi_endproc; .size liar, . - liar");
        int main() {
          FOR_MS(100) liar();
          FOR_MS(300) try { throw 1; } catch (int) {}
        }"""
    build(sandbox, WORK + main, "-Wl,--no-as-needed", compiler="g++")
    trace = plain_run(sandbox, **STORM)
    assert names(trace)["liar"] > 20
    assert len(values(trace, FUNCTION + 2)) > 20


@pytest.mark.parametrize("clock", ["default", "real"])
@pytest.mark.parametrize(
    ("off", "on"),
    [
        ("Extrae_set_options(EXTRAE_ENABLE_ALL_OPTIONS & ~512)", "Extrae_set_options(512)"),
        ("Extrae_shutdown()", "Extrae_restart()"),
    ],
)
def test_the_bit_and_a_pause_switch_it(sandbox, off, on, clock):
    main = f"int main(void) {{ first((void*)150); {off}; second((void*)100); {on}; third((void*)150); }}"
    build(sandbox, WORK + main)
    found = names(traced(sandbox, "sampling", EXTRAE_SAMPLING_CLOCKTYPE=clock))
    assert (found["first"] > 3, found["second"], found["third"] > 3) == (True, 0, True)


def test_a_later_run_is_sampled_only_if_it_asks(sandbox):
    main = """void run(const char* output, const char* period, void* (*work)(void*)) {
          const extrae_setting_t settings[] = {{"output", output}, {"sampling_period", period}};
          const int session = Extrae_start(settings, period ? 2 : 1);
          work((void*)150);
          CHECK(Extrae_stop(session));
        }
        int main(void) { run("1.prv", "5ms", first); run("2.prv", 0, second); run("3.prv", "5ms", third); }"""
    build(sandbox, WORK + main)
    sandbox.run("./app")
    one, two, three = (names(paraver_reader.read(sandbox / f"{run}.prv")) for run in (1, 2, 3))
    assert (one["first"] > 3, two.total(), three["third"] > 3, three["first"]) == (True, 0, True, 0)


def test_a_watcher_that_starts_while_the_runtime_is_still_being_loaded(sandbox):
    (sandbox / "app.c").write_text(f"""#include <dlfcn.h>
        #include <unistd.h>
        {WORK}
        int pthread_create(void* thread, void* attributes, void* routine, void* argument) {{
          int (*create)(void*, void*, void*, void*) = dlsym(RTLD_NEXT, "pthread_create");
          int error = create(thread, attributes, routine, argument);
          usleep(200000);
          return error;
        }}
        int main(void) {{
          void (*init)(void) = dlsym(dlopen("{BUILD}/lib/libextrae.so", RTLD_NOW), "Extrae_init");
          init();
          first((void*)100);
        }}""")
    sandbox.run("gcc", "-D_GNU_SOURCE", "-w", "-rdynamic", "app.c", "-o", "app")
    assert names(plain_run(sandbox, EXTRAE_SAMPLING_PERIOD="1ms"))["first"] > 0


def test_storms_of_malloc_dlopen_and_short_threads(sandbox):
    main = """#include <dlfcn.h>
        void* allocate(void* ms) {
          FOR_MS((long)ms) for (int i = 0; i < 1000; ++i) free(malloc(2000 + i * 50));
          return 0;
        }
        void* load(void* unused) { FOR_MS(200) dlclose(dlopen("libm.so.6", RTLD_NOW)); return 0; }
        int main(void) {
          pthread_t one, two, brief;
          pthread_create(&one, 0, allocate, (void*)400);
          pthread_create(&two, 0, load, 0);
          for (int i = 0; i < 40; ++i) { pthread_create(&brief, 0, allocate, (void*)4); pthread_join(brief, 0); }
          pthread_join(one, 0);
          pthread_join(two, 0);
        }"""
    build(sandbox, WORK + main, "-fno-builtin", "-Wl,--no-as-needed")
    trace = plain_run(sandbox, **STORM, MALLOC_ARENA_MAX="1")
    assert sum(count for name, count in names(trace).items() if re.search("malloc|free|libc", name)) > 20


def test_a_sample_does_not_allocate_in_a_process_with_many_pthread_keys(sandbox):
    main = """void* __libc_calloc(size_t, size_t);
        static __thread volatile int holds_allocator;
        void* calloc(size_t count, size_t size) { CHECK(!holds_allocator); return __libc_calloc(count, size); }
        static void make_keys(void) { pthread_key_t key; for (int i = 0; i < 40; ++i) pthread_key_create(&key, 0); }
        __attribute__((section(".preinit_array"), used)) static void (*before_the_runtime)(void) = make_keys;
        void* work(void* ms) { holds_allocator = 1; first(ms); holds_allocator = 0; return 0; }
        int main(void) {
          for (int i = 0; i < 3; ++i) { pthread_t one; pthread_create(&one, 0, work, (void*)80); pthread_join(one, 0); }
        }"""
    build(sandbox, WORK + main)
    trace = traced(sandbox, "sampling")
    rows = [row for row in range(len(trace.threads)) if names(trace, thread=row)["first"]]
    assert len(rows) == 3
    last_sample = max(event.time for event in trace.events if event.type == FUNCTION)
    assert max(span.end for span in trace.states if (span.thread, span.state) == (rows[0], 1)) < last_sample


def test_a_storm_of_events_loses_none(sandbox):
    main = """int main(void) {
          for (int i = 1; i <= 200000; ++i) { Extrae_event(7, i); if (i % 2000 == 0) first((void*)1); }
        }"""
    build(sandbox, WORK + main)
    trace = plain_run(sandbox, **STORM)
    assert values(trace, 7) == list(range(1, 200001))
    assert len(values(trace, FUNCTION)) > 50


def test_blocking_calls_descriptors_and_errno_are_left_alone(sandbox):
    main = """#include <poll.h>
        int main(void) {
          pthread_t busy;
          CHECK(dup(1) == 3 && dup(1) == 4);
          FOR_MS(100) { errno = 77; for (volatile int i = 0; i < 100000; ++i) {} CHECK(errno == 77); }
          pthread_create(&busy, 0, first, (void*)300);
          for (int i = 0; i < 50; ++i) { second((void*)2); CHECK(usleep(1000) == 0 && poll(0, 0, 1) == 0); }
          pthread_join(busy, 0);
        }"""
    build(sandbox, WORK + main)
    assert names(traced(sandbox, "sampling", **DEEP))["first"] > 5


def test_real_time_samples_a_blocked_read_which_goes_on(sandbox):
    main = """int main(void) {
          char line[9];
          FILE* slow = popen("sleep 0.4; echo done", "r");
          CHECK(read(fileno(slow), line, 9) == 5);
        }"""
    build(sandbox, '__attribute__((constructor)) void alone(void) { unsetenv("LD_PRELOAD"); }' + main)
    found = names(traced(sandbox, "sampling", EXTRAE_SAMPLING_CLOCKTYPE="real"))
    assert sum(count for name, count in found.items() if re.search("read|libc", name)) > 3


def test_forked_and_executed_children_are_sampled(sandbox):
    main = """int main(int count, char** words) {
          int status;
          if (count > 1) return (long)third((void*)150);
          first((void*)150);
          if (fork() == 0) { second((void*)150); execl("./app", "app", "again", NULL); }
          CHECK(wait(&status) > 0 && status == 0);
        }"""
    build(sandbox, WORK + main, "-Wl,--no-as-needed")
    found = names(plain_run(sandbox, **DEEP))
    assert min(found["first"], found["second"], found["third"]) > 5


def test_it_yields_to_the_programs_own_handler(sandbox):
    main = """volatile int calls;
        void count(int signal) { ++calls; }
        int main(void) {
          first((void*)150);
          signal(SIGURG, count);
          for (int before = -1; calls != before; second((void*)100)) before = calls;
          calls = 0;
          raise(SIGURG);
          CHECK(calls == 1);
        }"""
    build(sandbox, WORK + main, "-Wl,--no-as-needed")
    trace = plain_run(sandbox, EXTRAE_SAMPLING_PERIOD="5ms")
    assert trace.warnings == ["extrae: going on without sampling: the program handles SIGURG itself"]
    assert (names(trace)["first"] > 3, names(trace)["second"]) == (True, 0)


def test_preloaded_it_sends_the_programs_own_handler_nothing(sandbox):
    main = """volatile int calls;
        void count(int signal) { ++calls; }
        int main(void) {
          first((void*)50);
          CHECK(signal(SIGURG, count) == SIG_DFL);
          second((void*)50);
          CHECK(calls == 0);
        }"""
    build(sandbox, WORK + main)
    trace = plain_run(sandbox, options=["--with", "sampling"], **STORM)
    assert trace.warnings == ["extrae: going on without sampling: the program handles SIGURG itself"]


def test_a_call_that_needs_a_single_thread_succeeds_and_sampling_goes_on(sandbox):
    # This flag asks only whether the process has one thread, and needs no privilege.
    main = """#include <sched.h>
        int main(void) {
          if (unshare(0) != 0) return puts("forbidden"), 0;
          for (int i = 0; i < 10; ++i) CHECK(unshare(CLONE_THREAD) == 0);
          first((void*)150);
        }"""
    build(sandbox, WORK + main)
    if sandbox.run("./app").stdout:
        pytest.skip("unshare is forbidden here")
    assert names(traced(sandbox, "sampling"))["first"] > 3


@pytest.mark.parametrize("others", ["pthread,io", "heap"])
def test_other_modules_do_not_see_it(sandbox, others):
    build(sandbox, WORK + "int main(void) { first((void*)200); }")
    trace = traced(sandbox, f"sampling,{others}", **DEEP, EXTRAE_PTHREAD_LOCKS=str(int("pthread" in others)))
    assert names(trace)["first"] > 5
    assert len(trace.threads) == 1
    assert not {61000000, 40000004, 40000040} & {event.type for event in trace.events}


def test_samples_carry_counters(sandbox):
    clock = working_counter()
    build(sandbox, WORK + "int main(void) { first((void*)300); }")
    trace = traced(sandbox, "sampling", EXTRAE_COUNTERS=clock.name)
    assert len(values(trace, clock.type)) == len(values(trace, FUNCTION))
    assert sum(values(trace, clock.type)) > 150e6


@pytest.mark.skipif(not shutil.which("javac") or not JAR.exists(), reason="this build has no Java")
def test_a_jvm_that_allocates_and_switches_the_bit(sandbox):
    (sandbox / "App.java").write_text("""
        import es.bsc.cepbatools.extrae.Wrapper;
        public class App {
          static void phase(int number, int options) {
            Wrapper.SetOptions(options);
            Wrapper.Event(7, number);
            java.util.Map<Integer, String> kept = new java.util.HashMap<>();
            for (int i = 0; i < 3000000; ++i) kept.put(i % 50000, "item " + i);
            System.gc();
            Wrapper.Event(7, 0);
          }
          public static void main(String[] words) {
            Wrapper.Init();
            phase(1, 1023);
            phase(2, 511);
            phase(3, 1023);
            Wrapper.Fini();
          }
        }""")
    sandbox.run("javac", "-cp", JAR, "App.java")
    java = ["java", "-Xmx64m", "-cp", f"{JAR}:.", "App"]
    trace = plain_run(sandbox, *java, **DEEP)
    assert not [line for line in trace.warnings if "sampling" in line]
    marks = [event for event in trace.events if event.type == 7]
    samples = [event for event in trace.events if event.type == FUNCTION]
    own = [sample.time for sample in samples if sample.thread == marks[0].thread]
    counts = [sum(marks[at].time < time < marks[at + 1].time for time in own) for at in (0, 2, 4)]
    assert (counts[0] > 0, counts[1], counts[2] > 0) == (True, 0, True)
    assert len({sample.thread for sample in samples}) > 1

    cramped = plain_run(sandbox, *java, **DEEP, GLIBC_TUNABLES="glibc.rtld.optional_static_tls=0")
    assert any("thread storage" in line for line in cramped.warnings)
    assert not values(cramped, FUNCTION)
