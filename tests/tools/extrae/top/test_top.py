"""The figures of `extrae top`, against a program that records what the test tells it to."""

import csv
import json
import signal
import time

import pytest
from followed import EXTRAE, WHOLE_RUN, cell

pytest_plugins = ["followed"]

RECORDINGS = pytest.mark.parametrize(
    "settings", [{}, {"EXTRAE_MAX_SIZE": "16M"}, {"EXTRAE_MODE": "profile"}], ids=["trace", "bounded", "profile"]
)


def length_of(row):
    return row["to_ns"] - row["from_ns"]


def once(sandbox, *arguments):
    said = sandbox.run("extrae", "top", *arguments, "--once", *WHOLE_RUN, "--format", "json").stdout
    table = json.loads(said)["top"]
    return table | {"rows": {row["region"]: row for row in table["rows"]}}


@RECORDINGS
def test_counts_rates_shares_and_percentiles(stage, settings):
    program = stage.program(**settings)
    top = stage.top()
    time.sleep(0.002)  # so that the placed calls begin within the stretch
    program.do(*(f"placed {microseconds * 1000} kernel" for microseconds in range(1000, 0, -10)))
    program.do("calls 40000 step", "spans 300 request", "threads 20 visit", "phase 1 Read", "phase 2 Write", "phase 0 ")
    program.do("child 7 step", "calls 1 last")
    expected = {"kernel": 100, "step": 40_007, "request": 300, "visit": 20, "Read": 1, "Write": 1, "last": 1}
    top.first_table_with(lambda table: all(cell(table, name, "calls") == calls for name, calls in expected.items()))
    table = top.next_table()
    assert {name: cell(table, name, "calls") for name in expected} == expected
    assert table["title"].startswith("2 processes of obedient (")
    assert table["notes"] == []
    assert [cell(table, name, "kind") for name in ("request", "step")] == ["span", "region"]
    kernel = table["rows"]["kernel"]
    assert [kernel[column] for column in ("p50_ns", "p90_ns", "p99_ns", "max_ns")] == pytest.approx(
        [500_000, 900_000, 990_000, 1_000_000], rel=1 / 60
    )
    assert kernel["calls_per_s"] * length_of(kernel) / 1e9 == pytest.approx(100)
    assert kernel["share_percent"] / 100 * length_of(kernel) == pytest.approx(50_500_000, rel=0.001)


@RECORDINGS
def test_calls_that_are_stuck_show_and_recursion_counts_once(stage, settings):
    program = stage.program(**settings)
    before = time.time_ns()
    program.do("enter 3 recursive", "span 1 request", "span 1 request", "fiber 5 task", "calls 5 inner")
    after = time.time_ns()
    top = stage.top("--last", "200ms", "--interval", "50ms")
    table = top.first_table_with(lambda table: (cell(table, "task", "from_ns") or 0) > after + 5e6)
    now = time.time_ns()
    for name, (open_calls, share) in {"recursive": (3, 100), "request": (2, 200), "task": (1, 100)}.items():
        row = table["rows"][name]
        assert (row["calls"], row["open"], row["p50_ns"]) == (0, open_calls, None)
        assert 0.99 * (row["to_ns"] - after) <= row["oldest_ns"] <= 1.01 * (now - before)
        if "EXTRAE_MODE" not in settings:
            assert row["share_percent"] == pytest.approx(share, rel=0.001)
    # A profile is read a moment after each end of the stretch, so only the shares' ratio is exact.
    assert cell(table, "request", "share_percent") == pytest.approx(
        2 * cell(table, "recursive", "share_percent"), rel=0.01
    )
    assert "inner" not in table["rows"]

    program.do("leave 3 recursive")
    row = top.first_table_with(lambda table: cell(table, "recursive", "calls") == 3)["rows"]["recursive"]
    assert (row["open"], row["oldest_ns"]) == (0, None)
    assert row["max_ns"] >= 0.98 * (now - after)
    top.first_table_with(lambda table: "recursive" not in table["rows"])


def test_a_trace_gives_the_past_at_once_and_a_profile_only_what_is_new(stage, sandbox):
    for mode in ("trace", "profile"):
        stage.program(EXTRAE_MODE=mode, EXTRAE_DIR=mode).do("calls 30000 earlier")
    assert cell(once(sandbox, "trace"), "earlier", "calls") == 30_000
    assert once(sandbox, "profile")["rows"] == {}


@pytest.mark.parametrize("settings", [{}, {"EXTRAE_MAX_SIZE": "64M"}], ids=["trace", "bounded"])
def test_calls_that_got_stuck_long_before_it_started_show(stage, sandbox, settings):
    program = stage.program(**settings)
    program.do("span 1 request", "enter 1 stuck", "fiber 5 task", "calls 700000 flood", "fibers 400000 visit")
    table = once(sandbox, ".")
    assert [cell(table, name, "open") for name in ("request", "stuck", "task")] == [1, 1, 1]
    assert not cell(table, "visit", "open")


def test_on_a_large_recording_it_starts_near_the_present_and_says_so(stage, sandbox):
    program = stage.program()
    program.do("calls 8500000 flood")
    # Each of these writes a chunk of definitions, which tells how late the part that is passed over can be.
    for index in range(4):
        program.do(f"threads 1 marker {index}")
    program.do("span 1 request", "enter 1 stuck")
    table = once(sandbox, ".")
    assert [cell(table, name, "open") for name in ("request", "stuck")] == [1, 1]
    assert "flood" not in table["rows"]
    assert table["notes"][0].startswith("Calls that began before")


@pytest.mark.parametrize("settings", [{}, {"EXTRAE_MAX_SIZE": "4M"}], ids=["trace", "bounded"])
def test_when_it_falls_behind_no_low_rate_is_shown_as_true(stage, settings):
    program = stage.program(**settings)
    top = stage.top()
    top.send_signal(signal.SIGSTOP)
    program.do("calls 700000 flood")
    top.send_signal(signal.SIGCONT)
    table = top.first_table_with(lambda table: "flood" in table["rows"])
    row = table["rows"]["flood"]
    assert (row["calls"], row["calls_per_s"], row["share_percent"]) == (None, None, None)
    assert 0 < row["least_calls_per_s"] * length_of(row) / 1e9 < 700_000
    assert table["notes"][0].startswith("Could not keep up")


def test_a_process_at_its_size_limit_is_not_taken_for_idle(stage, sandbox):
    stage.program(EXTRAE_FILE_SIZE="1").do("calls 200000 flood")
    assert any("file-size limit" in note for note in once(sandbox, ".")["notes"])


@RECORDINGS
@pytest.mark.parametrize("is_killed", [False, True])
def test_it_ends_with_the_program(stage, settings, is_killed):
    program = stage.program(**settings)
    top = stage.top()
    program.do("calls 12 last")
    program.kill() if is_killed else program.end()
    output, said = top.stdout.read(), top.stderr.read()
    assert (top.wait(), said) == (0, "extrae: info: the program has ended, or has stopped recording\n")
    rows = json.loads(output.split("\n\n")[-1])["top"]["rows"]
    assert [row["calls"] for row in rows if row["region"] == "last"] == [12]


def test_it_finds_a_program_by_its_output_or_by_where_that_goes(stage, sandbox):
    first = stage.program(EXTRAE, "run", "-o", "first.prv", "--")
    for name in (".", "first.prv", "first", next(sandbox.directory.glob("first.prv.raw-*"))):
        assert cell(once(sandbox, name), "start", "calls") == 1
    second = stage.program(EXTRAE, "run", "-o", "second.prv", "--")
    assert "2 commands are running" in sandbox.run("extrae", "top", ".", status=1).stderr
    second.end()
    top = stage.top()
    first.end()
    top.stdout.read()
    assert top.wait() == 0
    stage.program(EXTRAE_OUTPUT="third.html")
    assert cell(once(sandbox, "third.html"), "start", "calls") == 1
    assert "fourth.html does not exist" in sandbox.run("extrae", "top", "fourth.html", status=1).stderr


def test_a_modules_calls_are_regions_and_what_describes_them_is_not(stage, sandbox):
    stage.program(EXTRAE, "run", "--with", "io", "--").do("calls 1 start")
    assert set(once(sandbox, ".")["rows"]) == {"start", "write"}


def test_another_run_in_the_directory_is_left_out(stage, sandbox):
    stage.program().do("calls 2 older")
    stage.program().do("calls 3 newer")
    assert set(once(sandbox, ".")["rows"]) == {"start", "newer"}
    assert set(once(sandbox, ".", "--run", "1")["rows"]) == {"start", "older"}


def test_tables_for_scripts(stage, sandbox):
    stage.program().do("calls 5 b", "calls 9 c", "placed 900 a")
    options = ("extrae", "top", ".", *WHOLE_RUN, "--limit", "2")
    result = sandbox.run(*options, "--count", "3", "--sort", "rate", "--format", "csv")
    tables = [list(csv.DictReader(text.splitlines())) for text in result.stdout.split("\n\n")]
    assert [[(row["region"], row["calls"]) for row in table] for table in tables] == [[("c", "9"), ("b", "5")]] * 3
    assert result.stderr == "extrae: info: Left out 2 rows.\n"
    lines = sandbox.run(*options, "--once", "--sort", "name").stdout.splitlines()
    assert [line.split()[:2] for line in lines[1:4]] == [["region", "calls"], ["a", "1"], ["b", "5"]]
    # It must end when its reader does.
    assert "obedient (process" in sandbox.run("sh", "-c", " ".join(options) + " | head -n 1", timeout=60).stdout


def test_what_it_cannot_follow_is_named(stage, sandbox):
    assert "no program is recording in ." in sandbox.run("extrae", "top", ".", status=1).stderr
    stage.program().end()
    assert "read one that has ended with extrae report" in sandbox.run("extrae", "top", ".", status=1).stderr
    for options in (("--last", "20%"), ("--interval", "0"), ("--last", "1s", "--interval", "2s"), ("--count", "0")):
        assert options[0] in sandbox.run("extrae", "top", ".", *options, status=2).stderr
