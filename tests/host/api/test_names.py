"""Every record has the name that the program gave it."""

import re

import paraver_reader
import perfetto_reader
import pytest
from c_programs import compiled
from profiles import BUILD, SOURCE, WITH_RUNTIME
from reports import rows

REGION, FUNCTION = 60000900, 60000019
# The hashes of these two names give one number.
FIRST, SECOND = "queue.48473.depth", "queue.48505.depth"
MODES = pytest.mark.parametrize("mode", ["trace", "profile"])


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return compiled("names", tmp_path_factory)


def entered(trace, event_type=REGION):
    """Pairs of row and name."""
    events = [event for event in trace.events if event.type == event_type and event.value != 0]
    return [(event.thread, trace.labels[event_type, event.value]) for event in events]


def test_exec_keeps_regions_functions_threads_fibers_and_flows_apart(sandbox, program):
    sandbox.run(program, "image", "before", "after", EXTRAE_OUTPUT="t.prv")
    trace = paraver_reader.read(sandbox / "t.prv")
    assert trace.threads[1:] == ["before", "after", "before", "after"]
    assert sorted(entered(trace)) == [(0, "after"), (0, "before"), *enumerate(trace.threads[1:], 1)]
    assert entered(trace, FUNCTION) == [(0, "before"), (0, "after")]
    second_image = next(event.time for event in trace.events if trace.labels.get((event.type, event.value)) == "after")
    assert [message.sent > second_image for message in trace.messages] == [True]


def test_exec_in_a_profile(sandbox, program):
    sandbox.run(program, "image", "before", "after", EXTRAE_ON="1", EXTRAE_MODE="profile")
    assert sorted(rows(sandbox, ".", "regions", "region", "type", "calls")) == [
        (name, *rest) for name in ("after", "before") for rest in (("Region", 3), ("User function", 1))
    ]


def test_two_runtimes_in_one_process(sandbox):
    (sandbox / "plugin.c").write_text(
        '#include <extrae/macros.h>\nvoid* plugin(void* unused) { EXTRAE_SCOPE("plugin"); return unused; }'
    )
    (sandbox / "host.c").write_text("""
        #include <extrae/macros.h>
        #include <pthread.h>
        void* plugin(void* unused);
        static void* own(void* unused) { EXTRAE_SCOPE("own"); return unused; }
        static void on_thread(void* (*work)(void*)) {
          pthread_t thread;
          pthread_create(&thread, 0, work, 0);
          pthread_join(thread, 0);
        }
        int main(void) { EXTRAE_SCOPE("host"); plugin(0); on_thread(own); on_thread(plugin); }
    """)
    private = (BUILD / "lib/libextrae.a", "-Wl,--exclude-libs,ALL")
    sandbox.run("cc", "-shared", "-fPIC", f"-I{SOURCE}/include", "plugin.c", *private, "-o", "plugin.so")
    sandbox.run("cc", "host.c", sandbox / "plugin.so", *WITH_RUNTIME)
    sandbox.run("extrae", "run", "-o", "t.pftrace", "./a.out")
    slices = perfetto_reader.read(sandbox / "t.pftrace").slices
    assert sorted((each.thread, each.depth, each.name) for each in slices if each.type == "Region") == [
        (0, 0, "host"),
        (0, 1, "plugin"),
        (1, 0, "own"),
        (2, 0, "plugin"),
    ]


def counters_of(sandbox, program, mode, *processes):
    """The numbers that the processes got, and each counter's name, count, least and most."""
    variables = {"EXTRAE_ON": "1", "EXTRAE_RUN_ID": "one", "EXTRAE_MODE": mode}
    numbers = [sandbox.run(program, "counters", *words, **variables).stdout.split() for words in processes]
    table = rows(sandbox, ".", "events", "type", "type_name", "count", "min", "max")
    return numbers, sorted(row[1:] for row in table if row[0] >= 1_000_000_000)


@MODES
def test_names_with_one_hash_are_two_counters_within_and_between_processes(sandbox, program, mode):
    first, second = (FIRST, "", 1), (SECOND, "", 2)
    numbers, counters = counters_of(sandbox, program, mode, first, second, first + second, second + first)
    assert numbers[0] == numbers[1], "each has the number of its name while it is alone"
    assert counters == sorted([(FIRST, 9, 1, 1), (SECOND, 9, 2, 2)])


@MODES
def test_one_name_with_two_units_is_two_counters(sandbox, program, mode):
    bare, in_bytes, in_rows = ("Size", "", 1), ("Size", "bytes", 1), ("Size", "rows", 2)
    numbers, counters = counters_of(sandbox, program, mode, bare + in_bytes + in_rows, in_rows)
    assert numbers[0][0] == numbers[0][1] == numbers[1][0]
    assert counters == [("Size (bytes)", 6, 1, 1), ("Size (rows)", 6, 2, 2)]


def test_labels_past_16_mib_reach_a_later_session_once(sandbox, program):
    sandbox.run(program, "many_labels")
    assert rows(sandbox, ".", "regions", "region", "calls") == [("late region", 1)]
    assert len(re.findall("late label", sandbox.run("extrae", "dump", ".").stdout)) == 1


def test_the_first_labels_map_little_memory(sandbox, program):
    """Under mlockall, all that is mapped is resident."""
    assert int(sandbox.run(program, "first_labels").stdout) <= 512


def test_each_session_has_its_own_filter_also_for_regions_that_are_defined_already(sandbox, program):
    for name in ("hot", "cold"):
        (sandbox / f"{name}.filter").write_text(f"SCOREP_REGION_NAMES_BEGIN EXCLUDE {name}* SCOREP_REGION_NAMES_END")
    assert sandbox.run(program, "filters").stderr == ""
    traces = [paraver_reader.read(sandbox / f"{number}.prv") for number in (1, 2, 3, 4)]
    assert [[name for _, name in entered(trace)] for trace in traces] == [
        ["cold"],
        ["hot", "cold", "hot track"],
        ["hot", "hot track"],
        ["cold"],
    ]
    assert "hot" not in traces[3].labels.values()


def test_the_last_name_of_a_row_or_track_stands_in_this_session_and_the_next(sandbox, program):
    sandbox.run(program, "renames")
    assert [paraver_reader.read(sandbox / name).threads for name in ("1.prv", "2.prv")] == [["idle", "idle"]] * 2
