"""The times of a workflow's tasks, where the file has too few of them or a clock has changed."""

from datetime import UTC, datetime

import pytest
from reports import pick, report

SECOND = 10**9
MINUTE = 60 * SECOND
EPOCH = 1_700_000_000_000
# Central Europe, spelt out so that it needs no time zone database.
ZONE = "CET-1CEST,M3.5.0,M10.5.0/3"
AUTUMN = int(datetime(2024, 10, 27, 1, tzinfo=UTC).timestamp())  # 03:00 becomes 02:00
SPRING = int(datetime(2024, 3, 31, 1, tzinfo=UTC).timestamp())  # 02:00 becomes 03:00


def write(sandbox, *rows):
    (sandbox / "input").write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))
    return "input"


def journal(sandbox, *lines):
    """A task's line is its id, name and status, its submit, start, complete and seen from EPOCH, and realtime."""
    rows = [
        ["#nf-extrae 1"],
        ["#begin", EPOCH],
        ["task_id", "name", "status", "submit", "start", "complete", "seen", "realtime"],
    ]
    for line in lines:
        if isinstance(line[0], int):
            rows.append([*line[:3], *("-" if time is None else EPOCH + time for time in line[3:7]), line[7] or "-"])
        else:
            rows.append(line)
    return write(sandbox, *rows)


def processes(sandbox, source, *columns, **variables):
    return sorted(pick(report(sandbox, source, "processes", **variables)["processes"], "process", *columns))


def test_a_running_task_lasts_while_the_engine_is_alive_and_no_longer(sandbox):
    running = (1, "LONG", "RUNNING", 1000, 2000, None, 2000, None)
    alive = [("#alive", EPOCH + 1000 * second) for second in range(1, 15)]
    assert processes(sandbox, journal(sandbox, running, *alive), "running_ns", "unfinished") == [
        ("LONG", 12 * SECOND, 1)
    ]
    assert processes(sandbox, journal(sandbox, running), "running_ns") == [("LONG", 0)]


def test_script_time_and_overhead_are_the_same_from_both_inputs(sandbox):
    columns = ("script_ns", "overhead_ns", "staging_ns", "queued_ns", "cpu_percent")
    source = journal(sandbox, (1, "P", "COMPLETED", 0, 2000, 8000, 8000, 1000))
    sandbox.run("extrae", "convert", source, "-o", "t.prv")
    for each in (source, "t.prv"):
        assert processes(sandbox, each, *columns) == [("P", SECOND, 7 * SECOND, 5 * SECOND, 2 * SECOND, None)]
    source = write(sandbox, ["name", "submit", "duration", "realtime"], ["P", EPOCH, "8s", "1s"])
    assert processes(sandbox, source, *columns) == [("P", SECOND, 7 * SECOND, None, None, None)]
    assert pick(report(sandbox, source, "summary")["summary"], "queued_ns") == [(None,)]


SPAN = {"submit": EPOCH, "start": EPOCH + 100, "complete": EPOCH + 4643}
DATES = {"submit": "2024-10-27 01:00:00.000", "start": "2024-10-27 01:00:00.100", "complete": "2024-10-27 01:00:04.643"}
LENGTHS = {"submit": DATES["submit"], "duration": "4.6s"}
REALTIMES = {
    "raw, the whole task": (SPAN | {"realtime": 4543}, 4543, None),
    "raw, no usage": (SPAN | {"realtime": 4543, "%cpu": "-"}, 4543, None),
    "raw, usage": (SPAN | {"realtime": 4543, "syscr": 170}, 4543, 4543),
    "raw, shorter": (SPAN | {"realtime": 500, "%cpu": "-", "status": "FAILED"}, 4543, 500),
    "rounded, no usage": (DATES | {"realtime": "4.5s", "rchar": "-"}, 4543, None),
    "rounded, failed": (DATES | {"realtime": "4.5s", "status": "FAILED"}, 4543, None),
    "rounded, completed": (DATES | {"realtime": "4.5s", "status": "COMPLETED"}, 4543, 4500),
    "rounded, shorter": (DATES | {"realtime": "4.4s", "status": "FAILED"}, 4543, 4400),
    "whole seconds": ({name: date[:-4] for name, date in DATES.items()} | {"realtime": 4543, "exit": 1}, 4000, None),
    "daylight saving": (DATES | {"complete": "2024-10-27 00:00:04.643", "realtime": "4.5s", "exit": 1}, 4543, None),
    "no start, no usage": (LENGTHS | {"realtime": "4.5s", "%cpu": "-", "status": "COMPLETED"}, 4500, None),
    "no start, failed": (LENGTHS | {"realtime": "4.5s", "status": "FAILED"}, 4500, None),
    "no start, cached": (LENGTHS | {"realtime": "4.5s", "status": "CACHED"}, 4500, None),
    "no start, an output missing": (LENGTHS | {"realtime": "500ms", "%cpu": "3%", "status": "FAILED"}, 500, 500),
}


@pytest.mark.parametrize("case", REALTIMES)
def test_realtime_is_the_script_time_only_where_the_wrapper_measured_it(sandbox, case):
    fields, running, script = REALTIMES[case]
    source = write(sandbox, ["name", *fields], ["P", *fields.values()])
    tables = report(sandbox, source, "processes", "critical-path", TZ="UTC")
    for table in (tables["processes"], tables["critical-path"]):
        assert pick(table, "running_ns", "script_ns") == [(running * 10**6, script and script * 10**6)]
    assert any("extrae.metrics" in note for note in tables["processes"]["notes"]) == (script is None)


def test_a_journal_without_metrics_has_no_script_time_even_across_a_step(sandbox):
    source = journal(
        sandbox,
        (1, "A", "COMPLETED", 0, 1000, 5000, 5000, 4000),
        (2, "B", "RUNNING", 5000, 6000, None, 6000, None),
        (3, "C", "RUNNING", 5000, 6000, None, 6000, None),
        ("#step", 3000),
        (3, "C", "COMPLETED", 5000, 6000, 4000, 4000, -2000),
        (2, "B", "COMPLETED", 5000, 6000, 13_000, 13_000, 7000),
    )
    sandbox.run("extrae", "convert", source, "-o", "t.prv")
    for each in (source, "t.prv"):
        assert processes(sandbox, each, "running_ns", "script_ns", "staging_ns", "overhead_ns") == [
            ("A", 4 * SECOND, None, None, None),
            ("B", 10 * SECOND, None, None, None),
            ("C", SECOND, None, None, None),
        ]
    assert sandbox.run("extrae", "check", source).stdout.startswith("sound")


def test_the_times_of_a_window_have_no_exponent(sandbox):
    source = journal(sandbox, (1, "A", "COMPLETED", 0, 1000, 10_000, 10_000, None))
    said = sandbox.run("extrae", "report", source, "--table", "processes", "--from", "1ns", "--to", "20us").stdout
    assert "from 0.000000001 s to 0.00002 s of the trace's 10 s." in said
    assert "time 0 is 0.00002 s" in sandbox.run("extrae", "filter", source, "--from", "20us", "-o", "t.prv").stderr
    refused = sandbox.run("extrae", "report", source, "--from", "2ns", "--to", "1ns", status=2).stderr
    assert "begins at 0.000000002 s and ends at 0.000000001 s" in refused


def test_cpu_use_is_weighted_by_script_time(sandbox):
    rows = [["P", EPOCH, EPOCH, EPOCH + 9000, 1000, 400], ["P", EPOCH, EPOCH, EPOCH + 3000, 3000, 0]]
    source = write(sandbox, ["name", "submit", "start", "complete", "realtime", "%cpu"], *rows)
    assert processes(sandbox, source, "cpu_percent") == [("P", 100)]


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"submit": 0, "realtime": 5000}, (None, None, None)),
        ({"start": 0, "complete": 8000, "realtime": 5000}, (None, 3 * SECOND, None)),
        ({"submit": 0, "start": 1000, "realtime": 5000}, (SECOND, None, None)),
        ({"submit": 0, "start": 7000, "complete": 8000, "realtime": 5000}, (3 * SECOND, 0, 3 * SECOND)),
    ],
    ids=["no end or start", "no submission", "no end", "start noticed late"],
)
def test_only_the_times_that_the_columns_tell_are_shown(sandbox, columns, expected):
    values = [time if name == "realtime" else EPOCH + time for name, time in columns.items()]
    source = write(sandbox, ["name", *columns], ["P", *values])
    assert processes(sandbox, source, "script_ns", "queued_ns", "staging_ns", "overhead_ns") == [
        ("P", 5 * SECOND, *expected)
    ]


def local_date(change, minutes):
    """What the clocks of ZONE show so long after a change."""
    is_summer = (minutes < 0) == (change == AUTUMN)
    shown = datetime.fromtimestamp(change + 60 * minutes + (7200 if is_summer else 3600), UTC)
    return f"{shown:%Y-%m-%d %H:%M:%S}.000"


def trace_file(sandbox, change, spans, columns):
    """A span is a task's submission and end in minutes from the change. It is queued for one minute."""
    rows = []
    for task, (submit, end) in sorted(enumerate(spans), key=lambda each: each[1][1]):
        dates = {"submit": submit, "start": submit + 1, "complete": end}
        values = {name: local_date(change, minutes) for name, minutes in dates.items()}
        values |= {"duration": f"{end - submit}m", "realtime": f"{end - submit - 1}m"}
        rows.append([task + 1, f"T{task}", *(values[name] for name in columns)])
    return write(sandbox, ["task_id", "name", *columns], *rows)


DEFAULT = ["submit", "duration", "realtime"]
STAMPS = ["submit", "start", "complete", "realtime"]
ALL = [*STAMPS, "duration"]
RUNS = {
    "across": [(-100, -50), (-50, -10), (-10, 10), (10, 40), (40, 90)],
    "queued at the change": [(-30, -1), (-1, 20), (20, 70)],
    "short tasks beside a long one": [(-90, 120), (-20, -5), (5, 15), (120, 130)],
}


def assert_times(sandbox, source, spans, zone):
    tables = report(sandbox, source, "summary", "processes", "critical-path", TZ=zone)
    assert sorted(pick(tables["processes"], "process", "running_ns", "overhead_ns")) == [
        (f"T{task}", (end - submit - 1) * MINUTE, MINUTE) for task, (submit, end) in enumerate(spans)
    ]
    assert pick(tables["summary"], "duration_ns") == [((spans[-1][1] - spans[0][0]) * MINUTE,)]
    assert {row["gap_ns"] for row in tables["critical-path"]["rows"]} == {0}


@pytest.mark.parametrize("columns", [DEFAULT, STAMPS, ALL], ids=["default", "stamps", "all"])
@pytest.mark.parametrize("change", [AUTUMN, SPRING], ids=["autumn", "spring"])
def test_daylight_saving_in_our_zone_changes_no_time(sandbox, change, columns):
    for spans in (*RUNS.values(), [(10, 30), (30, 65), (65, 80)], [(-80, -40), (-40, -5)]):
        assert_times(sandbox, trace_file(sandbox, change, spans, columns), spans, ZONE)


@pytest.mark.parametrize(("change", "columns"), [(AUTUMN, ALL), (SPRING, ALL), (AUTUMN, STAMPS)])
def test_daylight_saving_in_another_zone_is_found_from_the_lengths(sandbox, change, columns):
    for spans in RUNS.values():
        assert_times(sandbox, trace_file(sandbox, change, spans, columns), spans, "UTC")
    assert "set TZ" in sandbox.run("extrae", "check", "input", TZ="UTC").stderr


def test_a_step_that_the_journal_records_is_undone(sandbox):
    source = journal(
        sandbox,
        (1, "A", "RUNNING", 100_000, 101_000, None, 101_000, None),
        ("#step", 60_000),
        (2, "STAMPED_BEFORE", "RUNNING", 104_000, 45_000, None, 45_000, None),
        (2, "STAMPED_BEFORE", "COMPLETED", 104_000, 45_000, 47_000, 47_000, None),
        (1, "A", "COMPLETED", 100_000, 101_000, 51_000, 51_000, None),
        ("#pending", 3, EPOCH + 51_000),
        (3, "B", "COMPLETED", 51_000, 52_000, 55_000, 55_000, None),
        ("#end", EPOCH + 56_000),
    )
    assert processes(sandbox, source, "queued_ns", "running_ns") == [
        ("A", SECOND, 10 * SECOND),
        ("B", SECOND, 3 * SECOND),
        ("STAMPED_BEFORE", SECOND, 2 * SECOND),
    ]
    assert pick(report(sandbox, source, "summary")["summary"], "duration_ns") == [(116 * SECOND,)]


def test_after_a_step_that_nothing_records_a_task_has_its_scripts_length_or_none(sandbox):
    source = journal(
        sandbox,
        (1, "SHRUNK", "COMPLETED", 100_000, 101_000, 111_000, 111_000, 70_000),
        (2, "REVERSED", "COMPLETED", 100_000, 101_000, 50_000, 50_000, 9000),
        (3, "QUEUED", "COMPLETED", 100_000, 45_000, 50_000, 50_000, None),
        (4, "UNKNOWN", "COMPLETED", 100_000, 101_000, 50_000, 50_000, None),
    )
    assert processes(sandbox, source, "max_ns") == [
        ("QUEUED", 5 * SECOND),
        ("REVERSED", 9 * SECOND),
        ("SHRUNK", 70 * SECOND),
        ("UNKNOWN", None),
    ]
    assert "set back during 3 tasks" in sandbox.run("extrae", "check", source).stderr


def test_a_file_with_no_timestamps_gives_totals_and_refuses_the_rest(sandbox):
    rows = [["A (a)", "FAILED", "40s", "30s"], ["A (a)", "COMPLETED", "25s", "10s"], ["B", "ABORTED", "-", "-"]]
    source = write(sandbox, ["name", "status", "duration", "realtime"], *rows)
    tables = report(sandbox, source, "summary", "processes", "regions", "events", "critical-path")
    assert pick(tables["processes"], "process", "tasks", "running_ns", "script_ns", "overhead_ns", "queued_ns") == [
        ("A", 2, 40 * SECOND, 10 * SECOND, 15 * SECOND, None),
        ("B", 1, None, None, None, None),
    ]
    assert pick(tables["summary"], "duration_ns", "tasks", "failed", "running_ns") == [(None, 3, 1, 40 * SECOND)]
    assert pick(tables["regions"], "region", "max_ns") == [("A", 40 * SECOND), ("B", None)]
    assert "Running tasks" not in {row["type_name"] for row in tables["events"]["rows"]}
    assert tables["critical-path"]["rows"] == []
    assert "does not say when its tasks ran" in tables["critical-path"]["notes"][0]
    assert sandbox.run("extrae", "check", source).stdout == "sound: 3 tasks with no times\n"
    for verb, *options in (["convert", "-o", "t.html"], ["dump"], ["report", "--to", "1s"]):
        assert "does not say when its tasks ran" in sandbox.run("extrae", verb, source, *options, status=1).stderr
    assert not (sandbox / "t.html").exists()


def test_a_workflows_rows_are_no_threads_and_its_arrows_no_traffic(sandbox):
    columns = ["task_id", "hash", "name", "submit", "start", "complete", "producers"]
    rows = [
        [1, "ab/000001", "P (1)", EPOCH, EPOCH + 1, EPOCH + 10, "-"],
        [2, "ab/000002", "P (2)", EPOCH, EPOCH + 1, EPOCH + 30, "-"],
        [3, "ab/000003", "Q", EPOCH + 30, EPOCH + 31, EPOCH + 40, "ab/000001,ab/000002"],
    ]
    source = write(sandbox, ["#nf-extrae 1"], columns, *rows, ["#end", EPOCH + 40])
    assert "2 arrows" in sandbox.run("extrae", "convert", source, "-o", "t.prv").stdout
    empty = ("states", "efficiency", "comm", "thread-comm", "sites", "ops")
    for each in (source, "t.prv"):
        tables = report(sandbox, each, "regions", "tree", *empty)
        assert pick(tables["regions"], "share_percent", "threads", "imbalance_percent") == [(None, None, None)] * 2
        assert pick(tables["tree"], "share_percent") == [(None,)] * 2
        for name in empty:
            assert tables[name]["rows"] == []
            (note,) = tables[name]["notes"]
            assert "workflow" in note
            assert "MPI" not in note
