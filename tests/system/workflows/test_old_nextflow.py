"""A replay of the calls that Nextflow 0.21.3 makes under -with-extrae. The engine itself does not run here."""

from pathlib import Path

import jvms
import paraver_reader
import pytest
from conftest import BUILD

PROGRAM = Path(__file__).parent / "old_nextflow"


def report(task, process, unit):
    return [(1001, task), (1002, process), *((1003 + metric, unit * (metric + 1)) for metric in range(7))]


@pytest.mark.parametrize(("ending", "status"), [("complete", 0), ("abort", 1)])
def test_a_replay_of_its_calls_gives_a_row_for_each_task(sandbox, ending, status):
    if not (BUILD / "lib/libjavaseqtrace.so").exists():
        pytest.skip("this build has no Java")
    [java] = jvms.java(8)
    sandbox.run(java.with_name("javac"), "-d", ".", *PROGRAM.rglob("*.java"))
    variables = {"EXTRAE_CONFIG_FILE": str(PROGRAM / "extrae.xml"), "LD_LIBRARY_PATH": str(BUILD / "lib")}
    assert sandbox.run(java, "-cp", ".", "NextflowReplay", ending, status=status, **variables).stdout == ""
    assert not list(sandbox.directory.glob("*.prv"))

    # With no Fini, a warning here would mean that the exit had not ended the recording.
    assert sandbox.run("mpi2prv", "-task-view", "-f", "TRACE.mpits", "-o", "run.prv").stderr == ""
    trace = paraver_reader.read(sandbox / "run.prv")
    rows = {}
    for event in trace.events:
        if 1000 <= event.type <= 1009:
            rows.setdefault(event.thread, []).append((event.type, event.value))
    assert rows == {
        0: [(1000, 1), (1000, 0)],
        1: report(1, 1, 0) + report(0, 0, 100),
        2: report(2, 2, 0) + report(0, 0, 5_000_000_000),
        3: report(3, 2, 0) + report(0, 0, 300),
        4: report(0, 0, 0),
    }
    assert (trace.type_names[1001], trace.type_names[1002]) == ("Task", "Process")
    assert {key: text for key, text in trace.labels.items() if key[0] < 2000} == {
        (1002, 1): "split",
        (1002, 2): "align",
    }
