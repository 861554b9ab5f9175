"""Nextflow's trace files and the plugin's journals, written here and converted by the command."""

import csv
import gzip
import io
import random
import shutil
import sys
import time

import otf2_reader
import paraver_reader
import perfetto_reader
import pytest
from conftest import BUILD, SUPPORT
from reports import report

MS = 10**6
EPOCH = 1_700_000_000_000  # 2023-11-14 22:13:20 UTC
TASK, STATUS, RUNNING_TASKS, QUEUED_TASKS = 68000002, 68000003, 68000101, 68000102
RUNNING, QUEUED = 1, 40

COLUMNS = ["task_id", "hash", "name", "status", "exit", "submit", "duration", "realtime", "%cpu", "peak_rss"]
HUMAN = [
    ["1", "aa/000001", "A ([x, é𝄞])", "COMPLETED", "0", "2023-11-14 22:13:20.000", "1m 2s", "1.5s", "97.5%", "1.5 MB"],
    ["2", "aa/000002", "B (1)", "FAILED", "127", "2023-11-14 22:13:21.250", "352ms", "52ms", "-", "-"],
]
RAW = [
    [*HUMAN[0][:5], str(EPOCH), "62000", "1500", "97.5", "1572864"],
    [*HUMAN[1][:5], str(EPOCH + 1250), "352", "52", "-", "-"],
]
COMMAS = [[*row[:6], *(value.replace(".", ",") for value in row[6:])] for row in HUMAN]
SCRIPT = '\n    echo "a,b"\tc\n\n    3\tls\n    '


def table(rows, columns=COLUMNS, separator="\t"):
    return "".join(separator.join(map(str, row)) + "\n" for row in [columns, *rows])


def with_script(place, rows=HUMAN, script=SCRIPT, separator="\t"):
    def insert(row, value):
        return [*row[:place], value, *row[place:]]

    return table([insert(row, script) for row in rows], insert(COLUMNS, "script"), separator)


def quoted(rows, quoting):
    text = io.StringIO()
    csv.writer(text, quoting=quoting).writerows([[*COLUMNS, "env"], *([*row, SCRIPT] for row in rows)])
    return text.getvalue()


def convert(sandbox, content, *outputs, status=0):
    """Returns the messages."""
    (sandbox / "input").write_bytes(content if isinstance(content, bytes) else content.encode())
    flags = [word for output in outputs or ["out.pftrace"] for word in ("-o", output)]
    return sandbox.run("extrae", "convert", "input", *flags, status=status, TZ="UTC").stderr


def tasks_of(trace):
    """By name, the slice and its arguments."""
    described = ((trace.slices[index], values) for index, values in trace.arguments.items())
    return {each.name: (each, values) for each, values in described if "unmeasured" not in values}


def hash_of(task):
    return f"ab/{task:030x}"


def journal(lines, end=None, begin=EPOCH, directory="/gone"):
    """A line is a task's id, name and status, and a dictionary of other fields, with times from `begin`."""
    columns = ["task_id", "name", "status", "attempt", "submit", "start", "complete", "seen", "workdir", "producers"]
    rows = []
    for task, name, status, fields in lines:
        row = {"task_id": task, "name": name, "status": status, "workdir": f"{directory}/{hash_of(task)}"} | fields
        row |= {key: begin + fields[key] for key in ("submit", "start", "complete", "seen") if key in fields}
        row["producers"] = ",".join(map(hash_of, fields.get("producers", []))) or "-"
        rows.append([row.get(column, "-") for column in columns])
    ending = "" if end is None else f"#end\t{begin + end}\n"
    return f"#nf-extrae 1\n#run\ttest\n#begin\t{begin}\n{table(rows, columns)}{ending}"


SPELLINGS = {
    "human": table(HUMAN),
    "raw": table(RAW),
    "data frame": table(RAW).replace("\t-", "\tNaN"),
    "reversed": table([row[::-1] for row in HUMAN], COLUMNS[::-1]),
    "edited heading": table(HUMAN, [f" {name.replace('_', ' ').title()} " for name in COLUMNS]),
    "commas": table(HUMAN, separator=","),
    "raw commas": table(RAW, separator=","),
    "spaces": table(RAW, separator=" "),
    "long separator": table(HUMAN, separator=" | "),
    "decimal commas": table(COMMAS, separator=";"),
    "padded": table(HUMAN).replace("\n", "\t\t\n"),
    "iso dates": table(HUMAN).replace("-14 22:", "-14T23:").replace(".000\t", "+01:00\t").replace(".250", ".25 +0100"),
    "dotted dates": table(HUMAN).replace("2023-11-14", "14.11.2023").replace(".250", ".250 UTC"),
    "windows": "\ufeffMy run\r\n\r\n" + table(HUMAN).replace("\n", "\r\n\t\t\r\n"),
    "utf-16": table(HUMAN).encode("utf-16"),
    "gzip": gzip.compress(table(HUMAN).encode()),
    "quoted": quoted(COMMAS, csv.QUOTE_MINIMAL),
    "all quoted": quoted(HUMAN, csv.QUOTE_ALL),
    "script first": with_script(0),
    "script inside": with_script(4),
    "script last": with_script(len(COLUMNS)),
    "commas, script inside": with_script(len(COLUMNS) - 1, separator=","),
    "commas, script last": with_script(len(COLUMNS), separator=","),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_same_tasks(sandbox, spelling):
    messages = convert(sandbox, SPELLINGS[spelling])
    assert "estimates for 2 tasks" in messages
    assert "left out" not in messages
    trace = perfetto_reader.read(sandbox / "out.pftrace")
    assert trace.slices == [
        (1, "Task", "A", 0, 62000 * MS, 0),
        (1, "Task", "A ([x, é𝄞])", 0, 62000 * MS, 1),
        (2, "Task", "B", 1250 * MS, 1602 * MS, 0),
        (2, "Task", "[FAILED] B (1)", 1250 * MS, 1602 * MS, 1),
    ]
    assert [state.begin for state in trace.states if state.name == "Running"] == [1550 * MS, 60500 * MS]
    details = dict(trace.arguments[1])
    assert details.pop("Rounding (ms)", 0) == (0 if spelling in {"raw", "data frame", "raw commas", "spaces"} else 500)
    assert details == {
        "Status": "COMPLETED",
        "Hash": "aa/000001",
        "Start time": "Estimated",
        "Task id": 1,
        "Exit code": 0,
        "Script time (ms)": 1500,
        "CPU use (%)": 97.5,
        "Peak resident memory (bytes)": 1572864,
    }
    assert {counter.thread for counter in trace.counters} == {0}


@pytest.mark.parametrize("separator", ["\t", ",", " ", ";"])
@pytest.mark.parametrize("texts", [["tag", "name"], ["name", "tag"]], ids="-".join)
def test_a_tag_with_the_separator_is_told_from_the_name_beside_it(sandbox, separator, texts):
    tags = [f"a{separator}b", f"[a{separator} b{separator} c]", "plain"]
    values = [{"tag": tag, "name": f"SUB:P ({tag})"} for tag in tags]
    rows = [["aa/000001", *(each[text] for text in texts), EPOCH, 5] for each in values]
    assert "left out" not in convert(sandbox, table(rows, ["hash", *texts, "submit", "duration"], separator))
    tasks = tasks_of(perfetto_reader.read(sandbox / "out.pftrace"))
    assert [{"tag": details["Tag"], "name": name} for name, (_, details) in tasks.items()] == values


@pytest.mark.parametrize("place", [len(COLUMNS) - 1, len(COLUMNS)], ids=["inside", "last"])
@pytest.mark.parametrize(
    ("column", "value", "message", "count"),
    [(4, "lots", '"lots" for exit', 3), (4, "1\t2", "cannot be matched with the columns", 2)],
    ids=["bad value", "value too many"],
)
def test_a_damaged_row_is_not_taken_for_more_of_a_script(sandbox, place, column, value, message, count):
    rows = [HUMAN[0], [*HUMAN[1][:column], value, *HUMAN[1][column + 1 :]], HUMAN[1]]
    assert message in convert(sandbox, with_script(place, rows, "\n  ls\n"))
    assert len(perfetto_reader.read(sandbox / "out.pftrace").arguments) == count


def test_the_columns_between_env_and_script_are_found(sandbox):
    columns = [*COLUMNS, "env", "tag", "script", "scratch", "attempt"]
    rows = [[*row, "A=1\nB=2\n", "mine", SCRIPT, "-", 1] for row in HUMAN]
    assert "left out" not in convert(sandbox, table(rows, columns, ","))
    tasks = tasks_of(perfetto_reader.read(sandbox / "out.pftrace"))
    assert {name: details["Tag"] for name, (_, details) in tasks.items()} == {
        "A ([x, é𝄞])": "mine",
        "[FAILED] B (1)": "mine",
    }


def test_a_number_with_the_separator_is_not_guessed_at(sandbox):
    assert "a number holds the separator; the first is line 2" in convert(
        sandbox, table([COMMAS[0], HUMAN[1]], separator=",")
    )


def test_another_encoding_gets_a_warning(sandbox):
    assert "neither UTF-8 nor UTF-16" in convert(sandbox, table(HUMAN).encode("latin-1", "replace"))
    assert r"A ([x, \xe9?])" in tasks_of(perfetto_reader.read(sandbox / "out.pftrace"))


def test_rows_are_as_few_as_the_overlap_and_counters_follow_the_states(sandbox):
    chance = random.Random(1)
    submits = [chance.randrange(300) for _ in range(200)]
    times = [(at, at + chance.randrange(5), at + 5 + chance.randrange(30)) for at in submits]
    rows = [["P", *(EPOCH + moment for moment in moments)] for moments in times]
    text = table(rows, ["process", "submit", "start", "complete"])
    assert "estimates" not in convert(sandbox, text, "out.prv", "out.otf2")
    trace = paraver_reader.read(sandbox / "out.prv")
    assert len(trace.threads) - 1 == max(sum(first <= at < last for first, _, last in times) for at in submits)
    for counter, state, phase in ((QUEUED_TASKS, QUEUED, 0), (RUNNING_TASKS, RUNNING, 1)):
        spans = sorted((each[phase] * MS, each[phase + 1] * MS) for each in times if each[phase] < each[phase + 1])
        spans = [(begin - min(submits) * MS, end - min(submits) * MS) for begin, end in spans]
        assert sorted((each.begin, each.end) for each in trace.states if each.state == state) == spans
        values = {event.time: event.value for event in trace.events if event.type == counter}
        for at in range(0, trace.duration + 1, MS):
            assert values[max(key for key in values if key <= at)] == sum(begin <= at < end for begin, end in spans)
    otf2_reader.validate(sandbox / "out.otf2")


def test_cached_rows_stretch_the_timeline_only_if_there_is_nothing_else(sandbox):
    columns = ["name", "status", "submit", "duration"]
    cached = [["old", "CACHED", EPOCH - 10**9, 500], ["older", "CACHED", EPOCH - 10**9 - 100, 50]]
    for rows, duration in ((cached, 600), ([*cached, ["new", "COMPLETED", EPOCH, 20]], 20)):
        convert(sandbox, table(rows, columns), "out.prv")
        trace = paraver_reader.read(sandbox / "out.prv")
        assert trace.duration == duration * MS
        assert sum(event.type == TASK and event.value > 0 for event in trace.events) == len(rows)


def test_retries_and_aborted_tasks_in_the_default_columns(sandbox):
    rows = [["A", "FAILED", EPOCH, 10], ["A", "COMPLETED", EPOCH + 20, 10], ["B", "ABORTED", EPOCH + 5, "-"]]
    convert(sandbox, table(rows, ["name", "status", "submit", "duration"]))
    tasks = tasks_of(perfetto_reader.read(sandbox / "out.pftrace"))
    ends = {name: task.end // MS for name, (task, _) in tasks.items()}
    assert ends == {"[FAILED] A": 10, "[attempt 2] A": 30, "[ABORTED] B": 30}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name\tstatus\trealtime\nA\tCOMPLETED\t1s\n", "add submit, start and complete to trace.fields"),
        (table([]), "lists no task"),
        ("name,submit,duration\nA,01/02/2024 10:00:00,1s\n", '"01/02/2024 10:00:00" for submit'),
        ("#nf-extrae 2\n", "version 2"),
        ("name,submit,duration\n" + "A,1,1\n" * 1_000_001, "limit of 1000000 tasks"),
    ],
    ids=["no times", "no tasks", "ambiguous date", "newer journal", "too many"],
)
def test_refusals_name_the_cause(sandbox, text, message):
    assert message in convert(sandbox, text, status=1)
    assert not (sandbox / "out.pftrace").exists()


def test_check_tells_damage_from_soundness(sandbox):
    (sandbox / "trace.txt").write_text(table(HUMAN))
    assert sandbox.run("extrae", "check", "trace.txt").stdout.startswith("sound: 2 tasks, 0 arrows")
    (sandbox / "trace.txt").write_text(table([HUMAN[0], [*HUMAN[1][:-1], "lots"], ["3", "aa/0"]]))
    result = sandbox.run("extrae", "check", "trace.txt", status=1)
    assert 'line 3 has "lots" for peak_rss' in result.stderr
    assert "the first is line 4" in result.stderr


def test_a_killed_runs_journal(sandbox):
    lines = [
        (2, "make", "SUBMITTED", {"submit": 10, "seen": 10, "producers": [1]}),
        (1, "old", "CACHED", {"submit": -(10**9), "complete": 5 - 10**9, "seen": 12}),
        (2, "-", "FAILED", {"start": 20, "complete": 30, "seen": 31}),
        (4, "use\\tit", "SUBMITTED", {"submit": 58, "seen": 58, "producers": [3]}),
        (3, "make", "COMPLETED", {"attempt": 2, "submit": 40, "start": 45, "complete": 60, "seen": 61}),
        (4, "-", "RUNNING", {"start": 70, "seen": 70}),
        (5, "wait", "SUBMITTED", {"submit": 80, "seen": 90, "producers": [3, 3]}),
    ]
    messages = convert(sandbox, journal(lines) + "6\tcut", "out.pftrace", "out.prv", "out.otf2")
    assert "cut short" in messages
    assert "killed" in messages
    trace = perfetto_reader.read(sandbox / "out.pftrace")
    tasks = {name: task for name, (task, _) in tasks_of(trace).items()}
    assert {name: (task.begin // MS, task.end // MS) for name, task in tasks.items()} == {
        "[CACHED] old": (10, 10),
        "[FAILED] make": (10, 30),
        "[attempt 2] make": (40, 60),
        "[CUT OFF] use\tit": (58, 90),
        "[CUT OFF] wait": (80, 90),
    }
    paraver = paraver_reader.read(sandbox / "out.prv")
    assert [(each.sender, each.receiver, each.sent // MS, each.received // MS) for each in paraver.messages] == [
        (3, 1, 10, 20),
        (1, 2, 60, 70),
        (1, 1, 60, 80),
    ]
    statuses = [paraver.labels[STATUS, event.value] for event in paraver.events if event.type == STATUS and event.value]
    assert sorted(statuses) == ["CACHED", "COMPLETED", "CUT OFF", "CUT OFF", "FAILED"]
    assert len(trace.flows) == 3
    otf2_reader.validate(sandbox / "out.otf2")


def test_pending_tasks_are_counted_and_take_no_row(sandbox):
    lines = [
        (1, "first", "COMPLETED", {"submit": 10, "start": 11, "complete": 20}),
        (2, "second", "FAILED", {"submit": 20, "start": 21, "complete": 30}),
    ]
    # The first is reported only after its submission, and the third is never submitted.
    pending = "".join(f"#pending\t{task}\t{EPOCH + since}\n" for task, since in ((1, 12), (2, 5), (3, 7)))
    messages = convert(sandbox, journal(lines, end=40, directory="s3://bucket") + pending)
    assert "never submitted 1 pending task" in messages
    assert "cannot look inside" not in messages
    trace = perfetto_reader.read(sandbox / "out.pftrace")
    assert trace.threads == ["Workflow", "Tasks 1"]
    counts = [(each.time // MS, each.value) for each in trace.counters if each.type == "Pending tasks"]
    assert counts == [(0, 0), (5, 1), (7, 2), (20, 1)]
    assert [details["Pending time (ms)"] for details in trace.arguments.values()] == [0, 15]


def record_in(sandbox, task, label):
    """Returns the wall clock's nanoseconds just before and after the program's event."""
    program = f"""
import time
from traced_api import *
claim_task(0)
lib.Extrae_init()
define({task}, "Step {task}", {{1: "{label}"}})
before = time.time_ns()
event({task}, 1)
print(before, time.time_ns())
event({task}, 0)
lib.Extrae_fini()
"""
    directory = sandbox / f"work/{hash_of(task)}/.extrae"
    directory.mkdir(parents=True)
    variables = {"EXTRAE_ON": "1", "EXTRAE_DIR": str(directory), "PYTHONPATH": str(SUPPORT)}
    return [int(word) for word in sandbox.run(sys.executable, "-B", "-c", program, **variables).stdout.split()]


def journal_until_now(sandbox, tasks, begin):
    now = time.time_ns() // MS - begin + 1
    lines = [(task, f"T ({task})", "COMPLETED", {"submit": 0, "start": 1, "complete": now}) for task in tasks]
    return journal(lines, now, begin, sandbox / "work")


def test_the_attributes_and_spans_of_a_task_join_the_workflow(sandbox):
    begin = time.time_ns() // MS - 5000
    flags = [f"-I{SUPPORT.parents[1]}/include", f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib", "-lextrae"]
    sandbox.run("cc", SUPPORT.parent / "offline/read/raw/queries.c", *flags, "-o", "server")
    directory = sandbox / f"work/{hash_of(1)}/.extrae"
    directory.mkdir(parents=True)
    sandbox.run(sandbox / "server", 2, EXTRAE_ON="1", EXTRAE_DIR=str(directory))
    convert(sandbox, journal_until_now(sandbox, [1], begin), "o.prv", "o.pftrace")
    sandbox.run("extrae", "convert", "o.prv", "-o", "back.pftrace")
    for name in ("o.pftrace", "back.pftrace"):
        calls = perfetto_reader.read(sandbox / name).arguments.values()
        queries = sorted((call["id"], call["rows"], call["cost"], call["sql"]) for call in calls if "sql" in call)
        assert queries == [(id_, id_, id_ / 8, f"select '{id_}'\nfrom orders") for id_ in range(4)]
        assert sorted(call["id"] for call in calls if "span" in call) == [0, 1, 2, 3]


def test_programs_join_their_tasks_on_one_clock(sandbox):
    begin = time.time_ns() // MS - 5000
    windows = {task: record_in(sandbox, task, f"inside {task}") for task in (1, 2, 3)}
    for raw in (sandbox / f"work/{hash_of(3)}").rglob("*.mpit"):
        raw.write_bytes(b"not a raw file")
    messages = convert(sandbox, journal_until_now(sandbox, [1, 2, 3, 4], begin), "o.prv", "o.pftrace", "o.otf2")
    assert hash_of(3) in messages
    assert "cannot look inside 1 task" in messages
    assert "claimed" not in messages
    trace = paraver_reader.read(sandbox / "o.prv")
    for task in (1, 2):
        (event,) = (event for event in trace.events if (event.type, event.value) == (task, 1))
        assert trace.threads[event.thread].startswith(f"T ({task}): python")
        assert windows[task][0] - 5 * MS <= event.time + begin * MS <= windows[task][1] + 5 * MS
        (arrow,) = (message for message in trace.messages if message.receiver == event.thread)
        assert arrow.sender == task
        assert arrow.sent <= arrow.received <= event.time
    for source in ("input", "o.prv"):
        tables = report(sandbox, source, "regions", "states", "comm")
        spreads = {
            row["region"]: (row["threads"], row["share_percent"] is not None) for row in tables["regions"]["rows"]
        }
        assert spreads == {"T": (None, False), "inside 1": (1, True), "inside 2": (1, True)}
        assert {row["thread"] for row in tables["states"]["rows"]} == {"2.1.1", "3.1.1"}
        assert tables["comm"]["rows"] == []
    assert {"inside 1", "inside 2"} <= {each.name for each in perfetto_reader.read(sandbox / "o.pftrace").slices}
    otf2_reader.validate(sandbox / "o.otf2")


def test_more_instrumented_tasks_than_descriptors(sandbox):
    begin = time.time_ns() // MS
    record_in(sandbox, 1, "inside")
    for task in range(2, 401):
        shutil.copytree(sandbox / f"work/{hash_of(1)}", sandbox / f"work/{hash_of(task)}")
    (sandbox / "journal").write_text(journal_until_now(sandbox, range(1, 401), begin))
    sandbox.run("bash", "-c", "ulimit -n 256; extrae convert journal -o o.prv -o o.pftrace -o o.otf2")
    trace = paraver_reader.read(sandbox / "o.prv")
    assert len({event.thread for event in trace.events if (event.type, event.value) == (1, 1)}) == 400
