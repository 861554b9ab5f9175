"""The summary, the three formats, and the command's manners."""

import contextlib
import csv
import io
import os
import pty
import signal
import subprocess
import termios
import unicodedata

import pytest
from conftest import BUILD
from reports import RUNNING, MadeUp, pick, report, rows

HOSTILE = [
    "=SUM(A1)",
    " +1",
    "-2",
    "@x",
    'a,"b"',
    "a;=b",
    "two\nlines",
    "\x1b[2J\x9b1m\x07",
    "日本語",
    "e\u0301😀",
    "\u202eab",
]
SECOND = 10**9


def record_labels(sandbox):
    sandbox.record(f"""
        lib.Extrae_init()
        for name in {[*(label.encode() for label in HOSTILE), b"caf" + bytes([0xE9])]}:
            region = lib.Extrae_define_region(name, None, 0)
            lib.Extrae_enter(region)
            lib.Extrae_leave(region)
        """)


def width_of(text):
    return sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) == "W" else 1 for c in text)


def many_regions(sandbox, count, name="r{}"):
    made = MadeUp()
    made.define(1000, "Phase", {value: name.format(value) for value in range(1, count + 1)})
    for value in range(1, count + 1):
        made.slice(0, value * count, value * count + value, 1000, value)
    return made.write(sandbox, count * (count + 2))


def test_labels_stay_text_in_every_format(sandbox):
    record_labels(sandbox)
    assert sorted(rows(sandbox, ".", "regions", "region")) == sorted((label,) for label in [*HOSTILE, r"caf\xe9"])

    text = sandbox.run("extrae", "report", ".", "--table", "regions", LC_ALL="C").stdout
    lines = text.split("\n")[1:-1]
    assert len(lines) == len(HOSTILE) + 2
    assert len({width_of(line) for line in lines}) == 1
    assert not [c for line in lines for c in line if unicodedata.category(c) in ("Cc", "Cf")]
    assert "日本語" in text

    text = sandbox.run("extrae", "report", ".", "--table", "regions", "--format", "csv").stdout
    names = {row["region"] for row in csv.DictReader(io.StringIO(text), strict=True)}
    assert names == {*("'" + label for label in HOSTILE[:4]), *HOSTILE[4:7], " [2J 1m ", *HOSTILE[8:], r"caf\xe9"}
    assert '\n"a;=b",' in text


def test_csv_has_plain_numbers_and_an_empty_line_between_tables(sandbox):
    made = MadeUp(tasks=2)
    made.define(1000, "Phase", {1: "Load"})
    made.slice(0, 0, 2_083_356, 1000, 1)
    made.events(0, 0, (1001, -5000))
    made.message(1, 0, 0, 0, 10, 123_456)
    source = made.write(sandbox, 3_000_000)
    result = sandbox.run("extrae", "report", source, "--format", "csv", "--table", "comm,events,comm", "--limit", 2)
    assert result.stdout == (
        "sender,receiver,count,bytes,one_sided_count,one_sided_bytes,sender_name,receiver_name\n"
        "2,1,1,123456,,,,\n"
        "\n"
        "type,value,label,count,total_ns,type_name,min,mean,max,sum\n"
        "1000,1,Load,1,2083356,Phase,,,,\n"
        "1001,,,1,,Type 1001,-5000,-5000,-5000,-5000\n"
    )
    assert "events: Left out 1 row" in result.stderr


@pytest.mark.parametrize(
    ("time", "size", "shown"),
    [
        (999, 1023, "999 ns 1023 B"),
        (999_600, 1024, "1.00 ms 1.00 KiB"),
        (99 * SECOND, 15 * 2**20, "99.0 s 15.0 MiB"),
        (185 * SECOND, 2**30 - 1, "3m 05s 1.00 GiB"),
        (7199 * SECOND, 0, "2h 00m 0 B"),
    ],
)
def test_text_has_human_units(sandbox, time, size, shown):
    made = MadeUp()
    made.message(0, 0, 0, 0, 1, size)
    words = sandbox.run("extrae", "report", made.write(sandbox, time)).stdout.split("\n")[2].split()
    assert " ".join(words[:2] + words[-2:]) == shown


def test_the_summary_of_a_large_trace_is_one_screen(sandbox):
    made = MadeUp(tasks=30)
    made.define(1000, "Phase", {value: f"{'long::' * 50}{value}" for value in range(1, 31)})
    for task in range(30):
        made.slice(task, 0, 100 + task, 1000, task + 1, (2000 + task, 5), (50000001, 1))
        made.events(task, 200, (50000001, 0), (40000900, 2))
        made.state(task, 0, 50, RUNNING)
        made.message(task, 0, 0, 0, 10, task)
    lines = sandbox.run("extrae", "report", made.write(sandbox, 200)).stdout.splitlines()
    assert len(lines) <= 40
    assert max(map(len, lines)) <= 100
    summary = report(sandbox, "t.prv")["summary"]
    assert pick(summary, "duration_ns", "tasks", "messages", "bytes", "missing_records") == [(200, 30, 30, 435, 60)]
    assert list(summary["parts"]) == ["regions", "counters", "comm", "efficiency"]
    assert summary["parts"]["regions"]["title"].endswith("the first 8 of 30")
    assert pick(summary["parts"]["comm"], "sender") == [(30,), (29,), (28,), (27,)]


def test_the_summary_tells_of_losses_and_repairs(sandbox):
    program = """
        lib.Extrae_init()
        lib.Extrae_leave(lib.Extrae_define_region(b"never entered", None, 0))
        lib.Extrae_enter(lib.Extrae_define_region(b"never left", None, 0))
        os.kill(os.getpid(), 9)
        """
    sandbox.record(program, status=-signal.SIGKILL)
    result = sandbox.run("extrae", "report", ".")
    for said in ("did not end normally", "1 leave with no matching enter", "1 region still open"):
        assert said in result.stdout
        assert said in result.stderr
        assert on_a_terminal(sandbox, ".").count(said) == 1
    assert "never left" in result.stdout


def on_a_terminal(sandbox, *arguments):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 120))
    command = [BUILD / "bin/extrae", "report", *arguments]
    text = b""
    with subprocess.Popen(
        command, cwd=sandbox.directory, env=sandbox.environment, stdout=theirs, stderr=theirs
    ) as child:
        os.close(theirs)
        with open(ours, "rb", buffering=0) as screen, contextlib.suppress(OSError):  # its end reads as an error
            while more := screen.read(65536):
                text += more
    assert child.returncode == 0
    return text.decode()


def test_only_a_terminal_gets_fewer_rows_and_shorter_names(sandbox):
    source = many_regions(sandbox, 60, "x" * 90 + "{}")
    lines = on_a_terminal(sandbox, source, "--table", "tree").splitlines()
    assert (len(lines), max(map(len, lines))) == (53, 120)
    assert "x...x" in lines[2]
    assert "x60 " in lines[2]
    assert "Left out 10 rows" in lines[-1]
    assert len(on_a_terminal(sandbox, source, "--table", "tree", "--limit", "0").splitlines()) == 62
    piped = sandbox.run("extrae", "report", source, "--table", "tree").stdout
    assert (len(piped.splitlines()), "..." in piped) == (62, False)


def test_a_closed_pipe_is_no_error_but_a_full_disk_is(sandbox):
    command = f"extrae report {many_regions(sandbox, 3000)} --table regions"
    result = sandbox.run("bash", "-c", f"set -o pipefail; {command} | head -1")
    assert (result.stdout, result.stderr) == ("Regions, by exclusive time\n", "")
    assert "No space left" in sandbox.run("bash", "-c", f"{command} > /dev/full", status=1).stderr


def test_labels_come_from_the_variable_too(sandbox):
    sandbox.record("lib.Extrae_init(); event(1000, 1); event(1000, 0)")
    (sandbox / "labels.pcf").write_text("EVENT_TYPE\n0 1000 Phase\nVALUES\n1 Load\n")
    table = report(sandbox, ".", "regions", EXTRAE_LABELS="labels.pcf")["regions"]
    assert pick(table, "region", "type") == [("Load", "Phase")]


def test_a_table_with_no_rows_says_why(sandbox):
    made = MadeUp()
    made.state(0, 0, 10, 3)
    names = ("regions", "tree", "events", "comm", "thread-comm", "sites", "ops", "efficiency", "processes")
    tables = report(sandbox, made.write(sandbox, 10), *names)
    assert [(name, table["rows"], len(table["notes"])) for name, table in tables.items()] == [(n, [], 1) for n in names]
    assert "regions" in sandbox.run("extrae", "report", "t.prv", "--table", "nonsense", status=2).stderr
    assert "missing" in sandbox.run("extrae", "report", "missing", status=1).stderr


def test_the_processes_of_a_workflow(sandbox):
    epoch = 1_700_000_000_000
    tasks = [
        ("ALIGN (a)", "COMPLETED", 0, 1000, 4000, 100, 2048),
        ("ALIGN (b)", "FAILED", 0, 0, 1000, 300, 4096),
        ("ALIGN (c)", "CACHED", -9000, -9000, -1000, 100, 1024),
        ("MERGE (all)", "COMPLETED", 4000, 4500, 5000, "-", "-"),
        ("PLOT (all)", "ABORTED", 4000, 4800, 4900, "-", "-"),
    ]
    lines = ["task_id\tname\tstatus\tsubmit\tstart\tcomplete\t%cpu\tpeak_rss"]
    for number, (name, status, *times, cpu, memory) in enumerate(tasks, 1):
        lines.append("\t".join(map(str, [number, name, status, *(epoch + time for time in times), cpu, memory])))
    (sandbox / "trace.txt").write_text("\n".join([*lines, ""]))
    sandbox.run("extrae", "convert", "trace.txt", "-o", "t.prv")
    for source in ("trace.txt", "t.prv"):
        tables = report(sandbox, source, "summary", "processes", "regions")
        assert [tuple(row.values())[:13] for row in tables["processes"]["rows"]] == [
            ("ALIGN", 3, 1, 0, 1, 4 * SECOND, SECOND, 2 * SECOND, 3 * SECOND, SECOND, 150, 4096, "ALIGN (a)"),
            ("MERGE", 1, 0, 0, 0, *[SECOND // 2] * 5, None, None, "MERGE (all)"),
            ("PLOT", 1, 0, 1, 0, *[SECOND // 10] * 4, SECOND * 8 // 10, None, None, "[ABORTED] PLOT (all)"),
        ]
        assert pick(tables["summary"], "duration_ns", "processes", "tasks", "failed") == [(5 * SECOND, 3, 5, 1)]
        assert set(tables["summary"]["parts"]) - {"findings"} == {"processes", "failures"}
        assert pick(tables["summary"]["parts"]["failures"], "process") == [("ALIGN",), ("PLOT",)]
        assert pick(tables["regions"], "region", "calls") == [("ALIGN", 3), ("MERGE", 1), ("PLOT", 1)]
