"""Perfetto output, from traced programs to what the official schema reads back."""

import signal
import socket

import perfetto_reader
import pytest
from perfetto.protos.perfetto.trace.perfetto_trace_pb2 import Trace, TrackDescriptor, TrackEvent


def convert(sandbox, *flags, source="."):
    """Returns the trace and what the command told the user."""
    result = sandbox.run("extrae", "convert", source, "-o", "out.pftrace", *flags)
    return perfetto_reader.read(sandbox / "out.pftrace"), result.stderr


def slices_of(trace, type_name):
    return [each for each in trace.slices if each.type == type_name]


def outline(trace, type_name):
    return [(each.name, each.depth) for each in slices_of(trace, type_name)]


def values_of(trace, type_name):
    return [each.value for each in trace.counters if each.type == type_name]


def end_of(trace):
    return max(each.end for each in trace.states)


def paraver_records(sandbox, kind):
    """The same recording's records of one kind, as lists of numbers."""
    sandbox.run("extrae", "convert", ".", "-o", "out.prv")
    lines = (sandbox / "out.prv").read_text().splitlines()
    return [[int(field) for field in line.split(":")] for line in lines if line.startswith(f"{kind}:")]


def test_labelled_values_are_slices_and_others_are_counters(sandbox):
    sandbox.record("""
        define(10, "Phase", {0: "End", 1: "Read", 2: "Solve"})
        define(11, "Bytes")
        nevent((10, 1), (11, 500), (12, 3))
        event(10, 2)
        event(10, 7)
        nevent((10, 0), (11, 0))
    """)
    trace, said = convert(sandbox)
    times = [record[5] for record in paraver_records(sandbox, 2) if 10 in record[6::2]]
    assert slices_of(trace, "Phase") == [
        (0, "Phase", "Read", times[0], times[1], 0),
        (0, "Phase", "Solve", times[1], times[2], 0),
        (0, "Phase", "Phase 7", times[2], times[3], 0),
    ]
    assert [each for each in trace.counters if each.type in ("Bytes", "Type 12")] == [
        (0, "Bytes", times[0], 500),
        (0, "Type 12", times[0], 3),
        (0, "Bytes", times[3], 0),
    ]
    assert said == ""


def test_stacked_types_nest_and_overlap_other_types(sandbox):
    sandbox.record("""
        define(10, "Call", {1: "outer", 2: "inner"})
        define(11, "Lock", {1: "held"})
        lib.Extrae_register_stacked_type(10)
        for pair in (10, 1), (10, 2), (11, 1), (10, 0), (10, 0), (11, 0):
            event(*pair)
    """)
    trace, _ = convert(sandbox)
    assert outline(trace, "Call") == [("outer", 0), ("inner", 1)]
    (outer, inner), (held,) = slices_of(trace, "Call"), slices_of(trace, "Lock")
    assert outer.begin < inner.begin < held.begin < inner.end < outer.end < held.end


@pytest.mark.parametrize(
    ("flags", "expected_outline", "expected_values"),
    [
        ([], [("a", 0), ("b", 0)], []),
        (["--nested", "10"], [("a", 0), ("b", 1)], []),
        (["--counters", "5-15"], [], [1, 2, 0, 0]),
        (["--counters", "5-9", "--nested", "8,10"], [("a", 0), ("b", 1)], []),
        (["--counters", "11-15"], [("a", 0), ("b", 0)], []),
    ],
)
def test_flags_override_a_labelled_type(sandbox, flags, expected_outline, expected_values):
    sandbox.record("""
        define(10, "Phase", {1: "a", 2: "b"})
        for value in 1, 2, 0, 0:
            event(10, value)
    """)
    trace, _ = convert(sandbox, *flags)
    assert outline(trace, "Phase") == expected_outline
    assert values_of(trace, "Phase") == expected_values


def test_two_types_with_equal_values_have_different_names(sandbox):
    sandbox.record("""
        define(10, "Phase", {1: "Read"})
        define(11, "Step", {1: "Parse"})
        nevent((10, 1), (11, 1), (12, 1), (13, 1))
    """)
    trace, _ = convert(sandbox, "--slices", "12-13")
    names = [outline(trace, name) for name in ("Phase", "Step", "Type 12", "Type 13")]
    assert names == [[("Read", 0)], [("Parse", 0)], [("Type 12 1", 0)], [("Type 13 1", 0)]]


def test_tracks_are_ranked_and_those_of_one_name_stay_apart(sandbox):
    sandbox.record("""
        define(2**32 - 1, "State", {1: "last"})
        define(0, "State", {1: "first"})
        nevent((2**32 - 1, 1), (0, 1))
        send(0, 1, 1)
        receive(0, 1, 1)
    """)
    trace, _ = convert(sandbox)
    tracks = [track.descriptor for track in trace.tracks.values() if track.role not in ("process", "thread", "group")]
    tracks.sort(key=lambda track: track.sibling_order_rank)
    expected = ["State", "Messages", "Event type 0", f"Event type {2**32 - 1}"]
    assert [track.description or track.name for track in tracks[:4]] == expected
    assert {track.sibling_merge_behavior for track in tracks[1:4]} == {TrackDescriptor.SIBLING_MERGE_BEHAVIOR_NONE}
    (group,) = (track.descriptor for track in trace.tracks.values() if track.role == "group")
    assert group.child_ordering == TrackDescriptor.EXPLICIT


def test_a_stray_end_is_left_out_and_an_open_region_is_closed(sandbox):
    sandbox.record("""
        lib.Extrae_register_stacked_type(10)
        for value in 0, 1, 2:
            event(10, value)
    """)
    trace, said = convert(sandbox)
    assert outline(trace, "Type 10") == [("Type 10 1", 0), ("Type 10 2", 1)]
    assert {each.end for each in slices_of(trace, "Type 10")} == {end_of(trace)}
    assert "out.pftrace: left out 1 end with no beginning" in said
    assert "out.pftrace: closed 2 slices still open" in said


def test_slices_deeper_than_perfetto_shows_are_left_out(sandbox):
    sandbox.record("""
        for value in range(1, 516):
            event(10, value)
        for left in range(515, 0, -1):
            nevent((10, 0), (11, left))
    """)
    trace, said = convert(sandbox, "--nested", "10")
    end_of_level = {each.value: each.time for each in trace.counters if each.type == "Type 11"}
    assert [each.end for each in slices_of(trace, "Type 10")] == [end_of_level[level] for level in range(1, 513)]
    assert "left out 3 slices nested deeper" in said


def test_a_pause_inside_a_region_leaves_it_balanced(sandbox):
    sandbox.record("""
        define(10, "Call", {1: "outer", 2: "begun in the pause"})
        lib.Extrae_register_stacked_type(10)
        event(10, 1)
        lib.Extrae_shutdown()
        event(10, 2)
        lib.Extrae_restart()
        event(10, 0)
        event(10, 0)
    """)
    trace, said = convert(sandbox)
    (outer,) = slices_of(trace, "Call")
    (pause,) = (state for state in trace.states if state.name == "Tracing Disabled")
    assert outer.name == "outer"
    assert outer.begin < pause.begin < pause.end < outer.end
    assert "left out 1 end" in said


def test_a_killed_process_keeps_its_events(sandbox):
    program = """
        define(10, "Phase", {1: "Doomed"})
        event(10, 1)
        for value in range(20000):
            event(11, value)
        os.kill(os.getpid(), 9)
    """
    sandbox.record(program, status=-signal.SIGKILL)
    trace, said = convert(sandbox)
    assert values_of(trace, "Type 11") == list(range(20000))
    (doomed,) = slices_of(trace, "Phase")
    assert doomed.end >= trace.counters[-1].time
    assert "still open" in said


def test_states_are_those_of_paraver_without_not_created(sandbox):
    sandbox.record("""
        event(10, 1)
        on_thread(lambda: (event(10, 2), event(10, 3)))
        lib.Extrae_flush()
    """)
    trace, _ = convert(sandbox)
    names = {1: "Running", 2: "Not created", 12: "I/O", 15: "Others"}
    expected = [(row - 1, names[state], begin, end) for *_, row, begin, end, state in paraver_records(sandbox, 1)]
    assert (1, "Not created") in [state[:2] for state in expected]
    assert sorted(trace.states) == sorted(state for state in expected if state[1] != "Not created")


def test_processes_and_threads_are_named_and_messages_join_them(sandbox):
    sandbox.record("""
        reading, writing = os.pipe()
        child = os.fork()
        claim_task(0 if child else 1)
        if child:
            lib.Extrae_set_thread_name(0, b"producer")
            send(1, 7, 4096)
            on_thread(lambda: send(1, 2**32 - 1, 2**32 - 1))
            os.write(writing, b"!")
            os.wait()
            print(os.getpid(), child, file=open("pids", "w"), flush=True)
        else:
            os.read(reading, 1)
            receive(0, 2**32 - 1, 2**32 - 1)
            receive(0, 7, 4096)
    """)
    trace, _ = convert(sandbox)
    assert trace.threads == ["producer", "Thread 2", "Thread 1"]
    assert trace.pid_of_thread == [1, 1, 3]
    pids = (sandbox / "pids").read_text().split()
    for number, (name, pid) in enumerate(zip(trace.processes.values(), pids, strict=True), 1):
        assert name.startswith(f"Task {number}: python")
        assert name.endswith(f" (pid {pid} on {socket.gethostname()})")
    first, second = paraver_records(sandbox, 3)
    assert trace.messages == [
        (0, 2, first[5], first[12], 4096, 7),
        (1, 2, second[5], second[12], 2**32 - 1, 2**32 - 1),
    ]


def test_a_virtual_thread_keeps_its_slices_when_it_moves(sandbox):
    sandbox.record("""
        define(10, "Job", {1: "moved", 2: "stayed"})
        lib.Extrae_register_stacked_type(10)

        def work(virtual_thread, *values):
            event(11, virtual_thread)
            lib.Extrae_resume_virtual_thread(virtual_thread)
            for value in values:
                event(10, value)
            lib.Extrae_suspend_virtual_thread()

        work(5, 1)
        work(6, 2, 0)
        on_thread(lambda: work(5, 0))
    """)
    trace, said = convert(sandbox)
    assert trace.threads == ["Thread 1", "Thread 2", "Virtual thread 5", "Virtual thread 6"]
    moved, stayed = slices_of(trace, "Job")
    assert (moved.thread, moved.name, stayed.thread, stayed.name) == (2, "moved", 3, "stayed")
    assert moved.begin < stayed.begin < stayed.end < moved.end
    assert [each.thread for each in trace.counters if each.type == "Type 11"] == [0, 0, 1]
    assert [state.name for state in trace.states if state.thread == 2] == ["Running", "Running"]
    assert said == ""


def test_extreme_values_are_the_signed_numbers_of_paraver(sandbox):
    values = [2**31, 2**32, 2**63 - 1, 2**63, 2**64 - 2]
    sandbox.record(f"""
        define(10, "Big", {{value: hex(value) for value in {values}}})
        for value in {values}:
            nevent((10, value), (11, value))
    """)
    trace, _ = convert(sandbox)
    assert outline(trace, "Big") == [(hex(value), 0) for value in values]
    assert values_of(trace, "Type 11") == [2**31, 2**32, 2**63 - 1, -(2**63), -2]


def test_odd_text_stays_as_it_was(sandbox):
    labels = ['a "quote" \\ {} %s', "two\nlines\tand a tab", " 火 🔥 ", "<b>&amp;</b>", "x" * 1000]
    sandbox.record(f"""
        define(10, "{{0}} é\\n", dict(enumerate({[*labels, ""]!r}, 1)))
        lib.Extrae_set_thread_name(0, b"caf\\xe9{{}}")
        for value in range(1, 7):
            event(10, value)
    """)
    trace, _ = convert(sandbox)
    assert [each.name for each in slices_of(trace, "{0} é\n")] == [*labels, "{0} é\n 6"]
    assert trace.threads == [r"caf\xe9{}"]


def test_a_name_is_written_once(sandbox):
    sandbox.record("""
        define(10, "Phase", {1: "often used"})
        for _ in range(3):
            on_thread(lambda: (event(10, 1), event(10, 1), event(10, 0)))
    """)
    trace, _ = convert(sandbox)
    assert outline(trace, "Phase") == [("often used", 0)] * 6
    assert (sandbox / "out.pftrace").read_bytes().count(b"often used") == 1


def test_more_names_than_the_table_holds(sandbox):
    values = [*range(1, 66000), 1]
    sandbox.record("""
        for value in [*range(1, 66000), 1]:
            event(10, value)
        send(0, 3, 8)
        receive(0, 3, 8)
    """)
    trace, _ = convert(sandbox, "--slices", "10")
    assert outline(trace, "Type 10") == [(f"Type 10 {value}", 0) for value in values]
    assert [(each.size, each.tag) for each in trace.messages] == [(8, 3)]
    assert (sandbox / "out.pftrace").read_bytes().count(b"Receive") == 2, "the table never started afresh"


def write_paraver(sandbox, records, labels="", tasks="1:1(2:1)", duration=100):
    header = f"#Paraver (01/02/2020 at 03:04):{duration}_ns:1(2):{tasks}"
    (sandbox / "in.prv").write_text("\n".join([header, *records.split(), ""]))
    (sandbox / "in.pcf").write_text(labels)


def test_more_labels_of_attributes_than_the_table_holds(sandbox):
    callers = range(1, 66000)
    records = " ".join(f"2:1:1:1:1:{time}:50000001:1:70000001:{time}" for time in callers)
    write_paraver(sandbox, records, "EVENT_TYPE\n0 70000001 Caller\n", duration=66000)
    trace, _ = convert(sandbox, source="in.prv")
    assert [list(each.values()) for each in trace.arguments.values()] == [[f"Caller {each}"] for each in callers]
    assert (sandbox / "out.pftrace").read_bytes().count(b"Receive") == 2, "the table never started afresh"


def test_imported_states_may_overlap(sandbox):
    write_paraver(sandbox, "1:0:1:1:1:0:50:1 1:0:1:1:1:10:20:3 1:0:1:1:1:20:70:4 1:0:1:1:1:50:60:5")
    trace, _ = convert(sandbox, source="in.prv")
    assert [(state.begin, state.end) for state in trace.states] == [(0, 50), (10, 20), (20, 70), (50, 60)]
    assert [track.role for track in trace.tracks.values()].count("states") == 2


def test_an_imported_message_that_runs_backwards_is_made_vertical(sandbox):
    write_paraver(sandbox, f"3:0:1:1:1:10:12:0:1:1:2:15:20:{2**63 - 1}:-1 3:0:1:1:2:40:40:0:1:1:1:30:30:8:2")
    trace, said = convert(sandbox, source="in.prv")
    assert trace.messages == [(0, 1, 10, 20, 2**63 - 1, -1), (1, 0, 40, 40, 8, 2)]
    assert "drew 1 message as received when sent" in said


def test_imported_counters_have_their_decimals(sandbox):
    write_paraver(sandbox, "2:0:1:1:1:5:10:1250:11:1250", labels="EVENT_TYPE\n0 10 Volts\nPRECISION 3\n")
    trace, _ = convert(sandbox, source="in.prv")
    assert trace.counters == [(0, "Volts", 5, 1.25), (0, "Type 11", 5, 1250)]


def test_imported_tasks_sort_by_name_in_their_order(sandbox):
    write_paraver(sandbox, "2:0:2:1:1:5:10:1", tasks=f"2:10({','.join(['1:1'] * 10)}):1(1:1)")
    trace, _ = convert(sandbox, source="in.prv")
    names = [name.split(" (")[0] for name in trace.processes.values()]
    assert names == [*(f"Task 1.{number:02}" for number in range(1, 11)), "Task 2.01"]
    assert trace.counters == [(10, "Type 10", 5, 1)]


def add_unknown_field(packets):
    event = next(packet.track_event for packet in packets if packet.track_event.debug_annotations)
    event.debug_annotations[0].MergeFromString(b"\xf8\x7f\x01")  # field 2047


def remove_first(is_wanted):
    return lambda packets: packets.remove(next(filter(is_wanted, packets)))


def receive_at_zero(packets):
    next(packet for packet in packets if packet.track_event.terminating_flow_ids).timestamp = 0


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (add_unknown_field, "DebugAnnotation has unknown fields"),
        (remove_first(lambda packet: packet.track_descriptor.name == "Messages"), "before its track"),
        (remove_first(lambda packet: len(packet.interned_data.event_names) == 1), "is not defined"),
        (remove_first(lambda packet: packet.track_event.type == TrackEvent.TYPE_SLICE_BEGIN), "never began"),
        (receive_at_zero, "ends before it starts"),
    ],
)
def test_the_reader_rejects_a_broken_trace(sandbox, damage, complaint):
    sandbox.record("send(0, 1, 1); receive(0, 1, 1)")
    convert(sandbox)
    trace = Trace.FromString((sandbox / "out.pftrace").read_bytes())
    damage(trace.packet)
    with pytest.raises(AssertionError, match=complaint):
        perfetto_reader.PerfettoTrace(trace)
