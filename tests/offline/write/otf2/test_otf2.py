import random
import signal
import subprocess
import time

import otf2
import otf2_reader
import pytest

PHASES = """
    define(1, "Phase", {1: "read", 2: "solve"})
    for value in 1, 2, 0:
        event(1, value)
"""
MANY_EVENTS = """
    import random
    for _ in range(2000):
        nevent(*((7, random.getrandbits(62)) for _ in range(300)))
"""


def convert(sandbox, *arguments, source="."):
    """Returns the archive, with what the command said as its `remarks`."""
    result = sandbox.run("extrae", "convert", source, "-o", "out/t.otf2", *arguments)
    archive = otf2_reader.read(sandbox / "out/t.otf2")
    archive.remarks = result.stderr
    return archive


def outline(archive, type_name):
    slices = sorted((s for s in archive.slices if s.type == type_name), key=lambda s: (s.thread, s.begin, s.depth))
    return [(s.name, s.depth) for s in slices]


def values(archive, type_name):
    return [counter.value for counter in archive.counters if counter.type == type_name]


def snapshot(directory):
    return {path: path.is_file() and path.read_bytes() for path in directory.rglob("*")}


def test_labelled_values_are_regions_and_numbers_are_metrics(sandbox):
    sandbox.record(PHASES + '    define(2, "Residual"); event(2, 40); event(2, 0); event(3, 5)')
    archive = convert(sandbox)
    assert sorted(path.name for path in (sandbox / "out").iterdir()) == ["t", "t.def", "t.otf2"]
    read, solve = (s for s in archive.slices if s.type == "Phase")
    assert (read.name, solve.name) == ("read", "solve")
    assert read.begin < read.end == solve.begin < solve.end
    assert values(archive, "Residual") == [40, 0]
    assert values(archive, "Type 3") == [5]
    assert archive.regions["solve"].paradigm == otf2.Paradigm.USER
    assert archive.regions["Application"].paradigm == otf2.Paradigm.MEASUREMENT_SYSTEM
    assert archive.parameters == set()
    assert archive.remarks == ""


def test_the_user_chooses_shapes(sandbox):
    sandbox.record(PHASES + "    for value in 5, 6, 0, 0: event(2, value); event(3, value)")
    archive = convert(sandbox, "--counters", "1", "--slices", "2", "--nested", "3")
    assert values(archive, "Phase") == [1, 2, 0]
    assert outline(archive, "Phase") == []
    assert outline(archive, "Type 2") == [("Type 2 5", 0), ("Type 2 6", 0)]
    assert outline(archive, "Type 3") == [("Type 3 5", 0), ("Type 3 6", 1)]


def test_types_that_nest_or_end_together_stay_regions(sandbox):
    sandbox.record("""
        define(1, "Outer", {1: "a", 2: "b"})
        define(2, "Inner", {1: "x", 2: "y"})
        nevent((1, 1), (2, 1))
        event(2, 2)
        nevent((1, 2), (2, 1))
        nevent((1, 0), (2, 0))
    """)
    archive = convert(sandbox)
    assert archive.parameters == set()
    assert outline(archive, "Inner") == [("x", 0), ("y", 0), ("x", 0)]


def test_a_crossing_type_becomes_a_parameter_and_mpi_keeps_its_regions(sandbox):
    sandbox.record("""
        define(1, "Phase", {1: "read", 2: "solve"})
        define(50000001, "Call", {1: "MPI_Send"})
        define(3, "Mine", {1: "MPI_Like"})
        for event_type, value in (1, 1), (50000001, 1), (1, 2), (50000001, 0), (1, 0), (3, 1), (3, 0):
            event(event_type, value)
    """)
    archive = convert(sandbox)
    assert archive.parameters == {"Phase"}
    assert 'string parameters: type 1 "Phase"' in archive.remarks
    assert outline(archive, "Phase") == [("read", 0), ("solve", 0)]
    assert archive.regions["MPI_Send"].paradigm == otf2.Paradigm.MPI
    assert archive.regions["MPI_Like"].paradigm == otf2.Paradigm.USER


def test_many_types_that_cross_each_other_become_parameters(sandbox):
    sandbox.record("for value in 1, 0:\n    for number in range(300): event(100 + number, value)")
    archive = convert(sandbox, "--slices", "100-399")
    assert len(archive.parameters) == 299
    assert len([each for each in archive.slices if each.type.startswith("Type ")]) == 300


def test_equal_labels_and_type_names_stay_distinct(sandbox):
    sandbox.record("""
        define(1, "Disk", {1: "busy", 2: "busy"})
        define(2, "Net", {1: "busy"})
        define(3, "Size"); define(4, "Size")
        for event_type, value in (1, 1), (1, 2), (1, 0), (2, 1), (2, 0), (3, 30), (4, 40):
            event(event_type, value)
    """)
    archive = convert(sandbox)
    assert {"Disk: busy", "Disk: busy #2", "Net: busy"} <= archive.regions.keys()
    assert outline(archive, "Net") == [("busy", 0)]
    assert (values(archive, "Size (3)"), values(archive, "Size (4)")) == ([30], [40])


def test_a_stray_end_and_a_region_open_at_exit_are_repaired(sandbox):
    sandbox.record("for value in 0, 1, 2, 0, 3: event(1, value)")
    archive = convert(sandbox, "--nested", "1")
    assert outline(archive, "Type 1") == [("Type 1 1", 0), ("Type 1 2", 1), ("Type 1 3", 1)]
    assert {s.name for s in archive.slices if s.type == "Type 1" and s.end == archive.duration} == {
        "Type 1 1",
        "Type 1 3",
    }
    assert "left out 1 end with no beginning" in archive.remarks
    assert "closed 2 slices" in archive.remarks
    assert "Type 1" not in archive.parameters


def test_a_pause_is_a_state(sandbox):
    sandbox.record(PHASES + "    event(1, 1); lib.Extrae_shutdown(); lib.Extrae_restart(); event(1, 0)")
    archive = convert(sandbox)
    (pause,) = (state for state in archive.states if state.name == "Tracing Disabled")
    assert any(s.name == "read" and s.begin < pause.begin < pause.end < s.end for s in archive.slices)
    assert "Phase" not in archive.parameters


def test_a_virtual_thread_is_one_location(sandbox):
    sandbox.record("""
        def work(value):
            lib.Extrae_resume_virtual_thread(7)
            event(1, value)
            lib.Extrae_suspend_virtual_thread()
        define(1, "Job", {1: "moves"})
        on_thread(lambda: work(1))
        on_thread(lambda: work(0))
    """)
    archive = convert(sandbox)
    assert [archive.threads[s.thread] for s in archive.slices if s.name == "moves"] == ["Virtual thread 7"]


def test_extreme_values_and_odd_labels(sandbox):
    numbers = [2**31, 2**32, 2**63 - 1, -(2**63), -2, -5]
    labels = ['say "hi"', "two\nlines", "%s %n {}", "caf\u00e9 \U0001f600", " ", "x" * 4000]
    sandbox.record(f"""
        define(2**32 - 1, "Odd\\t{{}}", dict(zip({numbers}, {labels!a})))
        for number in {numbers}:
            nevent((2**32 - 1, number), (2, number))
    """)
    archive = convert(sandbox)
    assert outline(archive, "Odd\t{}") == [(label, 0) for label in labels]
    assert values(archive, "Type 2") == numbers


def test_endless_unlabelled_values_share_a_region(sandbox):
    sandbox.record("for value in range(1, 12001): event(1, value)")
    archive = convert(sandbox, "--slices", "1")
    assert outline(archive, "Type 1") == [(f"Type 1 {value}", 0) for value in range(1, 12001)]
    assert len(archive.regions) < 10010


def test_a_killed_process(sandbox):
    sandbox.record(PHASES + "    event(1, 1); os.kill(os.getpid(), 9)", status=-signal.SIGKILL)
    assert outline(convert(sandbox), "Phase") == [("read", 0), ("solve", 0), ("read", 0)]


def test_messages_join_the_right_threads_even_when_they_overtake(sandbox):
    (sandbox / "job.py").write_text("""from traced_api import *
import sys
claim_task(int(sys.argv[1]))
if sys.argv[1] == "0":
    send(1, 5, 10, 1); send(1, 5, 20, 2); send(1, 2**32 - 1, 30, 3)
else:
    receive(0, 5, 20, 2); receive(0, 5, 10, 1); on_thread(lambda: receive(0, 2**32 - 1, 30, 3))
""")
    sandbox.record("""
        import subprocess, sys
        for task in "01":
            subprocess.run([sys.executable, "-B", "job.py", task], check=True)
    """)
    archive = convert(sandbox)
    first, second, third = sorted(archive.messages, key=lambda message: message.sent)
    assert [(m.size, m.tag) for m in (first, second, third)] == [(10, 5), (20, 5), (30, 2**32 - 1)]
    assert third.sent < second.received < first.received < third.received
    assert (first.sender, first.receiver, third.receiver) == (0, 1, 2)
    assert archive.communicators_used == {"MPI_COMM_WORLD", "MPI_COMM_WORLD, copy 1", "All threads"}


@pytest.mark.parametrize("seed", range(8))
def test_random_slices_come_back_as_recorded(sandbox, seed):
    chance = random.Random(seed)
    instants = [
        [(chance.randint(1, 4), chance.choice([0, 0, 0, 1, 2])) for _ in range(chance.randint(1, 5))]
        for _ in range(2 + seed * seed)
    ]
    sandbox.record(f"for number, pairs in enumerate({instants}): nevent(*pairs, (9, number))")
    archive = convert(sandbox, "--slices", "1-2", "--nested", "3-4")
    times = [counter.time for counter in archive.counters if counter.type == "Type 9"]
    expected, stacks = [], {event_type: [] for event_type in range(1, 5)}

    def close(event_type, end):
        value, begin = stacks[event_type].pop()
        expected.append((0, f"Type {event_type}", f"Type {event_type} {value}", begin, end, len(stacks[event_type])))

    for now, pairs in zip(times, instants, strict=True):
        for event_type, value in pairs:
            if stacks[event_type] and (value == 0 or event_type <= 2):
                close(event_type, now)
            if value:
                stacks[event_type].append((value, now))
    for event_type, stack in stacks.items():
        while stack:
            close(event_type, archive.duration)

    def comparable(slices):
        """One that takes no time lies just outside a slice that had to end first."""
        return sorted((*each[:5], each[5] if each[4] > each[3] else 0) for each in slices)

    assert comparable(s for s in archive.slices if s.type.startswith("Type ")) == comparable(expected)


def convert_paraver(sandbox, applications, records):
    (sandbox / "in.prv").write_text(f"#Paraver (01/01/2026 at 00:00):1000_ns:1(4):{applications}\n{records}")
    return convert(sandbox, source="in.prv")


def test_imported_applications_backward_messages_and_wide_tags(sandbox):
    archive = convert_paraver(
        sandbox,
        "2:1(1:1),0:2(1:1,1:1),1",
        f"c:2:9:2:2:1\n3:0:2:1:1:100:150:0:2:2:1:20:50:8:-1\n3:0:1:1:1:200:200:0:2:2:1:300:400:{2**40}:{2**33 + 1}\n",
    )
    assert sorted(archive.messages) == [(0, 2, 200, 400, 2**40, 2**33 + 1), (1, 2, 100, 100, 8, -1)]
    assert archive.communicators_used == {"MPI_COMM_WORLD of application 2", "All threads"}
    (listed,) = (comm for comm in archive.definitions.comms if comm.name == "Communicator 9")
    assert [location.name for location in listed.group.members] == [archive.threads[2], archive.threads[1]]


def test_imported_overlapping_states_and_decimals(sandbox):
    (sandbox / "in.pcf").write_text("STATES\n1 Running\n2 Waiting\n\nEVENT_TYPE\n0 5 Load\nPRECISION 2\n")
    archive = convert_paraver(
        sandbox,
        "1:1(2:1)",
        "1:0:1:1:1:0:500:1\n1:0:1:1:1:100:200:2\n2:0:1:1:1:300:5:125\n1:0:1:1:1:400:600:2\n1:0:1:1:1:700:800:1\n",
    )
    assert [state[1:] for state in archive.states] == [
        ("Running", 0, 100),
        ("Waiting", 100, 200),
        ("Running", 200, 400),
        ("Waiting", 400, 600),
        ("Running", 700, 800),
    ]
    assert values(archive, "Load") == [1.25]
    assert len(archive.threads) == 2


def test_very_many_overlapping_states_take_no_quadratic_time(sandbox):
    count = 1_000_000
    records = "".join(f"1:0:1:1:1:{begin}:{begin + count}:1\n" for begin in range(count))
    (sandbox / "in.prv").write_text(f"#Paraver (01/01/2026 at 00:00):{2 * count}_ns:1(4):1:1(1:1)\n{records}")
    sandbox.run("extrae", "convert", "in.prv", "-o", "t.otf2", timeout=60)


def test_too_much_overtaking_is_reported(sandbox):
    sandbox.record("""
        for number in range(70): send(0, 1, 8, number)
        for number in reversed(range(70)): receive(0, 1, 8, number)
    """)
    assert "6 messages overtook too many others" in convert(sandbox).remarks


def test_more_locations_than_descriptors(sandbox):
    sandbox.record("""
        for steps in (range(399), [399]):  # so that all are alive at once, and none shares a row
            for thread in range(1, 301):
                lib.Extrae_resume_virtual_thread(thread)
                nevent(*((1, thread * 1000 + step) for step in steps))
    """)
    sandbox.run("bash", "-c", "ulimit -n 64; extrae convert . -o t.otf2")
    archive = otf2_reader.read(sandbox / "t.otf2")
    found = {name: [] for name in archive.threads}
    for counter in archive.counters:
        if counter.type == "Type 1":
            found[archive.threads[counter.thread]].append(counter.value)
    for thread in range(1, 301):
        assert found[f"Virtual thread {thread}"] == list(range(thread * 1000, thread * 1000 + 400))


def test_an_earlier_archive_is_replaced_whole(sandbox):
    sandbox.record(PHASES)
    convert(sandbox)
    (sandbox / "out/t/99.evt").write_text("of a larger run")
    (sandbox / "out/notes").write_text("mine")
    assert values(convert(sandbox, "--counters", "1"), "Phase") == [1, 2, 0]
    assert sorted(path.name for path in (sandbox / "out").rglob("*")) == [
        *("0.def", "0.evt", "1.def", "1.evt", "notes", "t", "t.def", "t.otf2")
    ]


@pytest.mark.parametrize(
    ("has_archive", "setup", "obstacle"),
    [
        (False, "echo program >t", "t"),
        (False, "mkdir t; echo mine >t/0.evt", "t"),
        (False, "ln -s nowhere t", "t"),
        (False, "echo EXPORTS >t.def", "t.def"),
        (False, "echo mine >t.otf2", "t.otf2"),
        (False, "mkdir t.otf2", "t.otf2"),
        (True, "echo mine >t/notes.txt", "t/notes.txt"),
        (True, "echo EXPORTS >t.def", "t.def"),
        (True, "rm -r t; echo program >t", "t"),
    ],
)
def test_the_users_files_are_never_replaced(sandbox, has_archive, setup, obstacle):
    if has_archive:
        sandbox.record(PHASES)
        sandbox.run("extrae", "convert", ".", "-o", "t.otf2")
    sandbox.run("bash", "-ec", setup)
    before = snapshot(sandbox.directory)
    result = sandbox.run("extrae", "run", "-o", "t.otf2", "--", "touch", "ran", status=1)
    assert f"it would replace {obstacle}, " in result.stderr
    assert "such as t-otf2/traces.otf2" in result.stderr
    assert snapshot(sandbox.directory) == before


def test_a_name_taken_by_an_earlier_output(sandbox):
    sandbox.record(PHASES)
    result = sandbox.run("extrae", "convert", ".", "-o", "t/t.prv", "-o", "t.otf2", status=1)
    assert "it would replace t, " in result.stderr
    assert (sandbox / "t/t.prv").exists()


# The library writes 4 MiB at a time, so the first limit stops it among the events, and the second as it closes.
@pytest.mark.parametrize("kibibytes", [64, 6000])
def test_the_file_size_limit_leaves_the_earlier_archive(sandbox, kibibytes):
    sandbox.record(MANY_EVENTS)
    sandbox.run("extrae", "convert", ".", "-o", "out/t.otf2")
    before = snapshot(sandbox / "out")
    result = sandbox.run("bash", "-c", f"ulimit -f {kibibytes}; extrae convert . -o out/t.otf2", status=1)
    (line,) = result.stderr.splitlines()
    assert line.endswith("cannot write out/t.otf2: File too large")
    assert snapshot(sandbox / "out") == before


# Each file takes a page, so a different one fails each time.
@pytest.mark.parametrize("free_pages", range(4))
def test_a_full_disk_leaves_nothing(sandbox, free_pages):
    if subprocess.run(["unshare", "-rm", "mount", "-t", "tmpfs", "none", sandbox.directory], check=False).returncode:
        pytest.skip("cannot mount a file system")
    sandbox.record(PHASES)
    script = f"""mkdir small; mount -t tmpfs -o nr_blocks={free_pages + 1} none small; echo >small/ballast
                 extrae convert . -o small/t.otf2; echo $? $(ls -A small)"""
    result = sandbox.run("unshare", "-rm", "bash", "-c", script)
    assert result.stdout == "1 ballast\n"
    (line,) = result.stderr.splitlines()
    assert line.endswith("cannot write small/t.otf2: No space left on device")


def test_termination_leaves_nothing(sandbox):
    sandbox.record("for thread in [*range(1, 20000)] * 2: lib.Extrae_resume_virtual_thread(thread); event(1, 1)")
    command = ["extrae", "convert", ".", "-o", "out/t.otf2"]
    with subprocess.Popen(command, cwd=sandbox.directory, env=sandbox.environment) as process:
        while process.poll() is None and not any(sandbox.directory.glob("out/.*/*/500.evt")):
            time.sleep(0.001)
        process.terminate()
    assert process.returncode == -signal.SIGTERM
    assert list((sandbox / "out").iterdir()) == []
