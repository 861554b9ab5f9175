"""The critical path of workflows, against runs of a simulated engine whose true path is known."""

import itertools
from collections import Counter

import pytest
from made_traces import EPOCH, journal
from reports import pick, report
from simulated_workflow import Run, human

MS = 10**6
SEEDS = range(8)
SLOTS = [1, 3, 100]


def path_of(sandbox, source, *options):
    return report(sandbox, source, "critical-path", options=options, TZ="UTC")["critical-path"]


def path_of_text(sandbox, text):
    """It asserts that the .prv gives the same."""
    (sandbox / "input").write_text(text)
    sandbox.run("extrae", "convert", "input", "-o", "t.prv", TZ="UTC")
    table = path_of(sandbox, "input")
    assert path_of(sandbox, "t.prv") == table
    return table


def totals_by_process(table):
    return dict(pick(table["parts"]["critical-path-processes"], "process", "total_ns"))


def test_the_simulated_paths_have_every_kind_of_step():
    links = Counter(each.link for seed in SEEDS for slots in SLOTS for each in Run(seed, slots).path())
    assert all(links[link] >= 10 for link in ("producer", "failed attempt", "slot", "last to end"))


@pytest.mark.parametrize("slots", SLOTS)
def test_a_journal_gives_the_true_path(sandbox, slots):
    for seed in SEEDS:
        run = Run(seed, slots)
        path = run.path()
        table = path_of_text(sandbox, run.journal())
        assert pick(table, "task", "follows", "inferred") == [
            (each.title, each.link, "yes" if each.link in {"slot", "last to end"} else None) for each in path
        ], seed
        gaps = [0, *(each.submit - before.end for before, each in itertools.pairwise(path))]
        times = [
            (gap, each.submit - each.ready, each.start - each.submit, each.end - each.start, each.script)
            for gap, each in zip(gaps, path, strict=True)
        ]
        assert pick(table, "gap_ns", "pending_ns", "queued_ns", "running_ns", "script_ns") == [
            tuple(time * MS for time in row) for row in times
        ]
        assert pick(table, "engine_start_ns") == [(path[0].submit * MS,), *[(None,)] * (len(path) - 1)]
        sums = Counter({"(engine's start)": path[0].submit * MS, "(gaps)": sum(gaps) * MS})
        for each in path:
            sums[each.step.name.split()[0]] += (each.end - each.submit) * MS
        assert totals_by_process(table) == +sums
        assert any("waited for a slot" in note for note in table["notes"]) == any(e.link == "slot" for e in path)


@pytest.mark.parametrize("slots", SLOTS)
def test_a_rounded_trace_file_gives_the_true_path_as_a_guess(sandbox, slots):
    for seed in SEEDS:
        run = Run(seed, slots)
        path = run.path()
        table = path_of_text(sandbox, run.trace_file())
        assert pick(table, "task", "inferred") == [(each.title, each.cause and "yes") for each in path], seed
        assert [row["follows"] == "failed attempt" for row in table["rows"]] == [
            each.link == "failed attempt" for each in path
        ]
        for before, row in itertools.pairwise(table["rows"]):
            assert row["follows"] != "last to end" or row["process"] != before["process"]
        assert {row["queued_ns"] for row in table["rows"]} == {None}
        assert sum(totals_by_process(table).values()) == table["rows"][-1]["end_ns"]


def test_the_gaps_of_a_serial_run_are_its_idle_time_even_with_tasks_shorter_than_the_rounding(sandbox):
    for seed in SEEDS:
        run = Run(seed, 1, steps=60, spacing=0)
        attempts = sorted(run.attempts, key=lambda attempt: attempt.submit)
        idle, busy_until = 0, attempts[0].submit
        for each in attempts:
            idle += max(0, each.submit - busy_until)
            busy_until = max(busy_until, each.submit + human(each.end - each.submit)[1])
        table = path_of_text(sandbox, run.trace_file())
        assert [row["task"] for row in table["rows"]] == [each.title for each in attempts], seed
        assert sum(row["gap_ns"] for row in table["rows"]) == idle * MS


def test_adjacent_stretches_share_the_path_between_them(sandbox):
    (sandbox / "input").write_text(Run(1, 3).journal())
    whole = path_of(sandbox, "input")
    sums = Counter()
    for begin, end in itertools.pairwise(["0", "1s", "33%", "70%", "100%"]):
        part = path_of(sandbox, "input", "--from", begin, "--to", end)
        sums.update(totals_by_process(part))
        for row in part["rows"]:
            (own,) = (each for each in whole["rows"] if each["task"] == row["task"])
            assert row["follows"] == own["follows"]
            assert row["duration_ns"] == 0 or own["begin_ns"] <= row["begin_ns"] < row["end_ns"] <= own["end_ns"]
            assert row["script_ns"] == (own["script_ns"] if row["duration_ns"] == own["duration_ns"] else None)
    assert sums == totals_by_process(whole)


def test_a_task_that_ends_within_the_engines_delay_does_not_beat_a_producer(sandbox):
    tasks = [("MAKE", 0, 5, 9000, []), ("OTHER", 1, 5, 9100, []), ("USE", 9130, 9140, 9900, [0])]
    assert pick(path_of(sandbox, journal(sandbox, tasks)), "task", "inferred") == [("MAKE", None), ("USE", None)]


def test_an_end_that_is_stamped_late_still_explains_a_submission(sandbox):
    tasks = [("SHORT", 0, 5, 100, []), ("LONG", 1, 5, 9020, []), ("NEXT", 9000, 9040, 9900, [])]
    assert pick(path_of(sandbox, journal(sandbox, tasks)), "task", "gap_ns") == [("LONG", 0), ("NEXT", 0)]


def test_a_retry_follows_its_own_failure_after_a_pause_and_under_another_tag(sandbox):
    tasks = [
        ("A (2 GB)", "FAILED", 1, 0, 5000),
        ("OTHER", "COMPLETED", 1, 0, 7000),
        ("A (4 GB)", "COMPLETED", 2, 9000, 9500),
    ]
    rows = ["#nf-extrae 1", "task_id\tname\tstatus\tattempt\tsubmit\tstart\tcomplete"]
    for task, (*fields, submit, end) in enumerate(tasks):
        rows.append(f"#pending\t{task}\t{EPOCH + submit}")
        rows.append("\t".join(map(str, [task, *fields, EPOCH + submit, EPOCH + submit, EPOCH + end])))
    assert pick(path_of_text(sandbox, "\n".join([*rows, ""])), "task", "gap_ns", "follows", "inferred") == [
        ("[FAILED] A (2 GB)", 0, None, None),
        ("[attempt 2] A (4 GB)", 4000 * MS, "failed attempt", "yes"),
    ]


@pytest.mark.parametrize(("aborted", "last"), [(9300, "[FAILED] BAD"), (60_000, "[ABORTED] LONG")])
def test_the_path_ends_at_the_failure_that_aborted_the_run(sandbox, aborted, last):
    rows = [f"BAD\tFAILED\t{EPOCH + 1}\t{EPOCH + 9000}", f"LONG\tABORTED\t{EPOCH}\t{EPOCH + aborted}"]
    assert pick(path_of_text(sandbox, "\n".join(["name\tstatus\tsubmit\tcomplete", *rows, ""])), "task") == [(last,)]


def test_an_otf2_archive_gives_the_workflows_tables(sandbox):
    run = Run(3, 100)
    assert {"failed attempt", "producer"} <= {each.link for each in run.path()}
    names = ("processes", "critical-path", "regions", "states", "efficiency", "comm")
    for text in (run.journal(), run.trace_file(), f"name,submit,duration,%cpu\nP,{EPOCH},5,97.5\n"):
        (sandbox / "input").write_text(text)
        sandbox.run("extrae", "convert", "input", "-o", "t.otf2")
        assert report(sandbox, "t.otf2", *names) == report(sandbox, "input", *names)
