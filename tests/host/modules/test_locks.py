"""Waits for locks: what the pthread module records of them, and the table that they make."""

import subprocess
import sys
from pathlib import Path

import paraver_reader
import pytest
from reports import report
from threads_support import starts, traced, values

HERE = Path(__file__).parent
CALL, ROUTINE, LOCK, NUMBER = 61000000, 60000020, 61000900, 61000905


@pytest.fixture(scope="module")
def scenarios(tmp_path_factory):
    program = tmp_path_factory.mktemp("locks") / "scenarios"
    subprocess.run(["gcc", "-g", "-pthread", HERE / "lock_scenarios.c", "-o", program], check=True)
    return program


def table(sandbox, source, name="locks", *options):
    return report(sandbox, source, name, options=options)[name]


def locks_of(sandbox, *command, status=0, **variables):
    """The table's rows and the lines that the program printed. The raw files and the .prv must agree."""
    run = ["extrae", "run", "--with", "pthread", "-o", "t.prv", "--", *command]
    printed = sandbox.run(*run, status=status, EXTRAE_DIR="raw", **variables).stdout
    locks = table(sandbox, "t.prv")
    assert table(sandbox, "raw") == locks
    return locks["rows"], [line.split() for line in printed.splitlines()]


def line_of(file, mark):
    lines = (HERE / file).read_text().splitlines()
    (number,) = [index + 1 for index, line in enumerate(lines) if line.endswith((f"/* {mark} */", f"// {mark}"))]
    return f"{file}:{number}"


def check_waits(row, waits):
    """The tracer's clock may be a little faster or slower than the program's."""
    results, least, most = zip(*(map(int, wait) for wait in waits), strict=True)
    assert set(results) == {0}
    assert row["count"] == len(waits)
    assert 0.99 * sum(least) <= row["wait_ns"] <= 1.01 * sum(most)
    assert 0.99 * max(least) <= row["max_ns"] <= 1.01 * max(most)


@pytest.mark.parametrize("setting", [{}, {"EXTRAE_PTHREAD_LOCKS": "1"}])
def test_a_global_lock_has_its_name_site_wait_and_holder(sandbox, scenarios, setting):
    rows, waits = locks_of(sandbox, scenarios, "globals", **setting)
    by_name = {(row["lock"], row["operation"]): row for row in rows}
    assert len(rows) == 4
    assert [row["wait_ns"] for row in rows] == sorted((row["wait_ns"] for row in rows), reverse=True)
    table_lock = by_name["table_lock", "pthread_mutex_lock"]
    check_waits(table_lock, waits[:3])
    assert (table_lock["site"], table_lock["function"]) == (line_of("lock_scenarios.c", "take"), "take")
    assert (table_lock["holder"], table_lock["holder_site"]) == ("1.1.1", line_of("lock_scenarios.c", "hold"))
    assert by_name["shard+32", "pthread_mutex_lock"]["holder"] == "1.1.5 hold"
    for side, wait in (("wr", waits[4]), ("rd", waits[5])):
        row = by_name["index_lock", f"pthread_rwlock_{side}lock"]
        check_waits(row, [wait])
        assert (row["holder"], row["holder_function"]) == ("1.1.1", "globals")
    assert table(sandbox, "t.prv", "summary")["parts"]["locks"]["rows"][0]["lock"] == rows[0]["lock"]


def test_a_stretch_has_its_part_of_a_wait(sandbox, scenarios):
    trace = traced(sandbox, "pthread", scenarios, "globals")
    begin = next(event.time for event in trace.events if (event.type, event.value) == (CALL, 8))
    (row,) = table(sandbox, "t.prv", "locks", "--from", f"{begin + 1000}ns", "--to", f"{begin + 3000}ns")["rows"]
    assert (row["lock"], row["count"], row["wait_ns"], row["max_ns"]) == ("table_lock", 1, 2000, None)
    assert row["holder"] == "1.1.1"


def test_every_kind_of_mutex_is_seen_under_its_address(sandbox, scenarios):
    rows, waits = locks_of(sandbox, scenarios, "kinds")
    by_address = {row["lock"]: row for row in rows}
    assert len(by_address) == len(waits) == 32
    for index, (address, *wait) in enumerate(waits):
        check_waits(by_address[address], [wait])
        assert by_address[address]["holder"] == f"1.1.{2 + 2 * index} hold"
        assert by_address[address]["holder_function"] == "hold"


def test_calls_return_what_they_do_untraced(sandbox, scenarios):
    untraced = sandbox.run(scenarios, "results").stdout
    assert {"130", "131", "110", "35", "22"} <= {line.split(": ")[1].split(",")[0] for line in untraced.splitlines()}
    for setting in ({}, {"EXTRAE_PTHREAD_LOCKS": "1"}):
        assert traced(sandbox, "pthread", scenarios, "results", **setting).stdout == untraced
        # A call that fails at once has not waited.
        assert all(row["timeouts"] == row["count"] for row in table(sandbox, "t.prv")["rows"])


def test_a_holder_that_never_lets_go_is_named(sandbox, scenarios):
    rows, _ = locks_of(sandbox, scenarios, "deadlock", status=137)
    assert {(row["function"], row["timeouts"], row["max_ns"] is None) for row in rows} == {
        ("give_up", 1, False),
        ("take", 0, True),
    }
    assert {(row["lock"], row["holder"], row["holder_site"]) for row in rows} == {
        ("table_lock", "1.1.2 take_and_keep", None)
    }


def test_a_wait_lasts_no_longer_than_its_process(sandbox, scenarios):
    (row,), _ = locks_of(sandbox, "sh", "-c", f"{scenarios} abandon; sleep 0.05; :")
    regions = {region["region"]: region for region in table(sandbox, "t.prv", "regions")["rows"]}
    assert regions["pthread_mutex_lock"]["inclusive_ns"] == row["wait_ns"]
    assert 3e6 < row["wait_ns"] < table(sandbox, "t.prv", "summary")["rows"][0]["duration_ns"] - 49e6
    assert row["holder"] == "1.2.1"
    trace = paraver_reader.read(sandbox / "t.prv")
    for type_ in (CALL, ROUTINE):
        last_values = {event.thread: event.value for event in trace.events if event.type == type_}
        assert set(last_values.values()) == {0}


def test_processes_have_locks_of_their_own_and_may_share_one(sandbox, scenarios):
    rows, _ = locks_of(sandbox, scenarios, "processes")
    own = {(row["task"], row["count"], row["holder"]) for row in rows if row["lock"] == "table_lock"}
    assert own == {("1.1", 1, "1.1.1"), ("1.2", 1, "1.2.1")}
    assert [(row["task"], row["holder"]) for row in rows if row["lock"] != "table_lock"] == [("1.2", "1.1.1")]


def test_only_calls_that_wait_or_wake_are_recorded_and_a_condition_is_no_lock(sandbox, scenarios):
    trace = traced(sandbox, "pthread", scenarios, "conditions")
    assert starts(trace, CALL, 0) == [2, 10, 102, 3]
    assert starts(trace, CALL, 1) == [12, 101]
    condition, semaphore = values(trace, LOCK, 0)
    assert (values(trace, LOCK, 1)[0], values(trace, LOCK, 1)[-1]) == (condition, semaphore)
    assert values(trace, NUMBER, 0) == 2 * values(trace, NUMBER, 1)
    assert table(sandbox, "t.prv")["rows"] == []

    every_call = starts(traced(sandbox, "pthread", scenarios, "conditions", EXTRAE_PTHREAD_LOCKS="1"), CALL, 0)
    assert every_call[4:] == [8, 10, 9, 6, 7, 102, 101] * 1000
    assert starts(traced(sandbox, "pthread", scenarios, "conditions", EXTRAE_PTHREAD_LOCKS="0"), CALL) == [2, 3]


def test_a_profile_has_no_rows_and_says_why(sandbox, scenarios):
    sandbox.run("extrae", "run", "--with", "pthread", scenarios, "globals", EXTRAE_MODE="profile", EXTRAE_DIR="raw")
    locks = table(sandbox, "raw")
    assert locks["rows"] == []
    assert "profile" in locks["notes"][0]
    calls = {row["region"]: row["calls"] for row in table(sandbox, "raw", "regions")["rows"]}
    assert calls["pthread_mutex_lock"] == 4
    assert "take" not in calls


@pytest.mark.parametrize("flags", [["-O0"], ["-O2", "-static-libstdc++"]])
def test_the_cxx_library_is_looked_through(sandbox, flags):
    source = "standard_threads.cpp"
    sandbox.run("g++", "-std=c++17", "-g", "-pthread", *flags, HERE / source, "-o", "app")
    rows, waits = locks_of(sandbox, "./app")
    by_name = {row["lock"]: row for row in rows}
    check_waits(by_name["store::rows_mutex"], waits[:1])
    assert by_name["store::rows_mutex"]["site"] == line_of(source, "add_row")
    assert by_name["store::rows_mutex"]["holder_site"] == line_of(source, "main")
    assert by_name["store::index_mutex"]["site"] == line_of(source, "find_row")

    trace = traced(sandbox, "pthread")
    names = [name.replace("(anonymous namespace)::", "") for name in trace.threads[1:]]
    assert names[:3] == ["add_row(int, double)", "find_row()", "main::{lambda()#1}"]
    # Where another word of the thread's state could be its function, it has only the function's type.
    assert names[3] in ("Pool::serve()", "void (Pool::*)()")
    assert names[4:] == ["Sweeper", "void (*)(void (*)())", "main::{lambda()#2}"]
    assert [trace.labels[ROUTINE, starts(trace, ROUTINE, row)[0]] for row in range(1, 8)] == trace.threads[1:]
    assert 103 in starts(trace, CALL, 0)
    assert values(trace, LOCK, 3)[0] in values(trace, LOCK, 0)
    for name in ("regions", "tree"):
        regions = {row["region"] for row in table(sandbox, "t.prv", name)["rows"]}
        assert "pthread_mutex_lock" in regions
        assert not regions & set(trace.threads)


def test_the_letters_of_a_class_are_not_taken_for_a_type(sandbox):
    (sandbox / "app.cpp").write_text("""#include <thread>
        struct TCP { void serve() {} };
        struct PFunction { virtual void call(void (*)()) {} };
        void callback() {}
        int main() {
          TCP server;
          PFunction caller;
          std::thread first(&TCP::serve, &server), second(&PFunction::call, &caller, callback);
          first.join();
          second.join();
        }""")
    sandbox.run("g++", "-pthread", "app.cpp", "-o", "app")
    assert sorted(traced(sandbox, "pthread").threads[1:]) == ["TCP::serve()", "void (PFunction::*)(void (*)())"]


def test_python_runs_with_its_threads_waiting_for_each_other(sandbox):
    program = "from concurrent.futures import *; print(sum(ThreadPoolExecutor(3).map(abs, range(2000))))"
    trace = traced(sandbox, "pthread", sys.executable, "-c", program)
    assert trace.stdout == "1999000\n"
    assert {12, 101, 103} & set(values(trace, CALL))
