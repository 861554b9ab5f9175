"""Our own .prv reads back to the tables of its raw files, also where virtual threads have no rows in it."""

import paraver_reader
import pytest
from reports import report, rows

TABLES = ("summary", "regions", "tree", "events", "comm", "thread-comm", "efficiency", "states", "critical-path")
SWITCH = 40000904

PRELUDE = """
    import random, time
    resume, suspend = lib.Extrae_resume_virtual_thread, lib.Extrae_suspend_virtual_thread
    enter, leave = lib.Extrae_enter, lib.Extrae_leave
    regions = [lib.Extrae_define_region(name, b"job.c", 1) for name in (b"job", b"step", b"loop")]
"""


def assert_same_tables(sandbox):
    sandbox.run("extrae", "merge", "TRACE.mpits", "-o", "t.prv")
    expected, found = (report(sandbox, source, *TABLES) for source in ("TRACE.mpits", "t.prv"))
    for name in TABLES:
        assert found[name]["rows"] == expected[name]["rows"], name


def test_a_call_that_is_suspended_is_one_call(sandbox):
    sandbox.record(
        PRELUDE
        + """
    resume(7), enter(regions[0]), suspend()
    time.sleep(0.005)
    on_thread(lambda: (resume(7), leave(regions[0]), suspend()))
    """
    )
    assert_same_tables(sandbox)
    ((calls, time),) = rows(sandbox, "t.prv", "regions", "calls", "inclusive_ns")
    assert calls == 1
    assert time > 5_000_000
    trace = paraver_reader.read(sandbox / "t.prv")
    switches = [(event.thread, event.value) for event in trace.events if event.type == SWITCH]
    assert switches == [(0, 8), (0, 0), (1, 8), (1, 0)]
    sandbox.run("extrae", "convert", "t.prv", "-o", "again.prv")
    assert (sandbox / "again.prv").read_text() == (sandbox / "t.prv").read_text()


def test_a_filtered_thread_view_gives_no_stretch_as_the_time_of_a_call(sandbox):
    sandbox.record(
        PRELUDE
        + """
    resume(7), enter(regions[0]), suspend()
    resume(7), enter(regions[1]), leave(regions[1]), leave(regions[0]), suspend()
    """
    )
    sandbox.run("extrae", "filter", "TRACE.mpits", "--exclude-regions", "loop", "-o", "t.prv")
    longest = dict(rows(sandbox, "t.prv", "regions", "region", "max_ns"))
    assert longest["job"] is None
    assert longest["step"] > 0


def test_a_thread_leaves_its_own_region_while_it_works_for_a_virtual_thread(sandbox):
    sandbox.record(PRELUDE + "    enter(regions[2]), resume(0), event(5, 1), leave(regions[2]), event(5, 2)")
    assert_same_tables(sandbox)
    assert rows(sandbox, "t.prv", "regions", "region", "calls") == [("loop", 1)]


@pytest.mark.parametrize("seed", range(8))
def test_any_program_with_virtual_threads(sandbox, seed):
    sandbox.record(
        PRELUDE
        + f"""
    choose = random.Random({seed})
    define(1, "Phase", {{1: "read", 2: "solve"}})
    define(2, "Level", {{1: "outer", 2: "inner"}})
    lib.Extrae_register_stacked_type(2)
    stacks, messages = {{0: [], 1: [], 9: []}}, []

    def act(stack):
        action = choose.choice(["enter", "enter", "leave", "stack", "phase", "count", "send", "receive"])
        if action == "enter":
            enter(region := choose.choice(regions))
            stack.append(lambda: leave(region))
        elif action == "stack":
            event(2, choose.randint(1, 2))
            stack.append(lambda: event(2, 0))
        elif action == "leave" and stack:
            stack.pop()()
        elif action == "send":
            messages.append(choose.getrandbits(30))
            send(0, 1, 64, messages[-1])
        elif action == "receive" and messages:
            receive(0, 1, 64, messages.pop())
        else:
            event(1 if action == "phase" else 3, choose.randint(0, 2))

    def work():
        own = []
        for _ in range(6):
            for _ in range(choose.randint(0, 2)):
                act(own)
            for identity in choose.sample(sorted(stacks), choose.randint(1, 2)):
                resume(identity)
                for _ in range(choose.randint(0, 4)):
                    act(stacks[identity])
            suspend()
        while own:
            own.pop()()

    work(), on_thread(work), work(), on_thread(work)
    for identity, stack in stacks.items():
        resume(identity)
        while stack:
            stack.pop()()
    on_thread(lambda: lib.Extrae_event(3, 1))
    """
    )
    assert_same_tables(sandbox)
