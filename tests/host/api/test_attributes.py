"""Attributes, spans and categories through the C API."""

import csv
import signal
from collections import Counter

import perfetto_reader
import pytest
from c_programs import compiled

ALPHABET = "abcdefghijklmnopqrstuvwxyz" * 310


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return compiled("attributes", tmp_path_factory, "-pthread")


def traced(sandbox, program, case, **variables):
    assert sandbox.run(program, case, EXTRAE_OUTPUT="out.pftrace", **variables).stderr == ""
    return perfetto_reader.read(sandbox / "out.pftrace")


def attributes(trace, name, without=("span", "fiber")):
    calls = [(index, each) for index, each in enumerate(trace.slices) if (each.type, each.name) == ("Region", name)]
    given = [trace.arguments.get(index, {}) for index, _ in calls]
    return [{key: value for key, value in each.items() if key not in without} for each in given]


def categories(trace, name="call"):
    return [each["category"] for each in attributes(trace, name)]


def table(sandbox, name):
    report = sandbox.run("extrae", "report", ".", "--table", name, "--format", "csv")
    warnings = [line for line in report.stderr.splitlines() if not line.startswith("extrae: info:")]
    return list(csv.DictReader(report.stdout.splitlines())), warnings


@pytest.mark.parametrize("clock", ["auto", "monotonic"], ids=["fast paths", "slow paths"])
def test_a_text_of_any_size_is_whole_up_to_the_limit(sandbox, program, clock):
    trace = traced(sandbox, program, "texts", EXTRAE_CLOCK=clock)
    ways = [("first", "bare", "outer", "listed"), ("listed",), ("listed", "outer"), ("listed",)]
    sizes = [*range(300), 7999, 8100]
    assert attributes(trace, "call") == [
        dict.fromkeys(keys, ALPHABET[: min(size, 7999)]) | {"size": size} for size in sizes for keys in ways
    ]
    assert trace.mark_arguments == [{"listed": ALPHABET[: min(size, 7999)], "size": size} for size in sizes]
    assert not any(attributes(trace, "inner"))


def test_numbers_on_both_sides_of_the_short_form_and_of_the_last_key(sandbox, program):
    assert "room for 4000 keys" in sandbox.run(program, "numbers", EXTRAE_OUTPUT="out.pftrace").stderr
    trace = perfetto_reader.read(sandbox / "out.pftrace")
    keys = ["key 0", "key 247", "key 248", "(too many keys)"]
    assert attributes(trace, "call") == [{key: value} for key in keys for value in (0, 2**24 - 1, 2**24, -1, -(2**63))]
    assert attributes(trace, "nothing") == [{}]


def test_a_late_attribute_has_a_time_of_its_own(sandbox, program):
    sandbox.run(program, "late", EXTRAE_ON="1")
    lines = sandbox.run("extrae", "dump", ".").stdout.splitlines()
    times = [int(line.split()[0]) for line in lines if '"before"' in line or "_attribute " in line]
    assert len(times) == 19
    assert times == sorted(times)


@pytest.mark.parametrize("is_circular", [False, True], ids=["whole", "circular"])
def test_texts_take_no_memory_and_survive_a_kill(sandbox, program, is_circular):
    ring = {"EXTRAE_CIRCULAR_BUFFER": "1", "EXTRAE_BUFFER_BYTES": "64K"} if is_circular else {}
    assert int(sandbox.run(program, "killed", status=-signal.SIGKILL, EXTRAE_ON="1", **ring).stdout) < 1024
    sandbox.run("extrae", "merge", ".", "-o", "out.pftrace")
    trace = perfetto_reader.read(sandbox / "out.pftrace")
    numbers = [int(each["text"]) for each in attributes(trace, "call")]
    assert numbers == list(range(numbers[0], 13000))
    assert 50 < len(numbers) < 400 if is_circular else len(numbers) == 13000
    assert attributes(trace, "fatal")[0]["dt"] == 0.5


@pytest.mark.parametrize(
    ("choice", "expected"),
    [
        ("", ["io", "mesh.refine", "mesh.split", "two words"]),
        ("-io", ["mesh.refine", "mesh.split", "two words"]),
        ("mesh.*, -*split, two words,", ["mesh.refine", "two words"]),
        ("-*,m*.*e,i", ["mesh.refine"]),
    ],
)
def test_the_setting_chooses_categories(sandbox, program, choice, expected):
    assert categories(traced(sandbox, program, "chosen", EXTRAE_CATEGORIES=choice)) == [*expected, "", "null"]


def test_a_child_keeps_keys_and_switches_which_win_over_the_setting(sandbox, program):
    trace = traced(sandbox, program, "forked", EXTRAE_CATEGORIES="-mesh*")
    assert categories(trace, "parent") == categories(trace, "child") == ["mesh.split", "two words", "", "null"]


def test_each_session_chooses_anew_and_gets_the_keys(sandbox, program):
    sandbox.run(program, "sessions")
    assert categories(perfetto_reader.read(sandbox / "first.pftrace")) == ["io", "", "null"]
    assert categories(perfetto_reader.read(sandbox / "second.pftrace")) == ["mesh.refine", "mesh.split", "", "null"]


def test_a_switch_never_parts_the_ends_of_a_call(sandbox, program):
    recorded = int(sandbox.run(program, "switched", EXTRAE_ON="1").stdout)
    rows, warnings = table(sandbox, "regions")
    assert 0 < recorded < 8000
    assert (warnings, [(row["region"], int(row["calls"])) for row in rows]) == ([], [("flush", recorded)])


def test_what_is_meant_for_a_skipped_call_goes_to_no_other(sandbox, program):
    trace = traced(sandbox, program, "skipped")
    found = {name: attributes(trace, name) for name in ("outer", "inner", "kernel", "hidden")}
    assert found == {"outer": [{}], "inner": [{"n": 1}], "kernel": [{"n": 4}], "hidden": []}
    assert trace.mark_arguments == [{"n": 4}]


def test_a_skipped_call_and_a_recorded_one_may_end_out_of_turn(sandbox, program):
    trace = traced(sandbox, program, "out of turn")
    assert attributes(trace, "outer") == [{"first": 1, "second": 1}]
    assert attributes(trace, "call") == [{}, {"own": 1}]


@pytest.mark.parametrize("clock", ["auto", "monotonic"], ids=["fast paths", "slow paths"])
def test_an_attribute_goes_to_the_span_if_that_is_nearer_than_a_region(sandbox, program, clock):
    trace = traced(sandbox, program, "at work", EXTRAE_CLOCK=clock)
    expected = {
        "loop": {"between": 1, "last": 1},
        "accept": {"named": 1},
        "request": {"first": 1, "last": 1, "after pause": 1, "thread": "second"},
        "query": {"in query": 1, "after part": 1},
        "part": {"in part": 1},
    }
    assert {name: attributes(trace, name, without=("span", "fiber", "for_span"))[0] for name in expected} == expected


def test_spans_have_numbers_of_their_own_which_their_work_names(sandbox, program):
    trace = traced(sandbox, program, "requests")
    ids = {each["span"]: each["id"] for each in attributes(trace, "request", without=())}
    assert sorted(ids.values()) == list(range(3000))
    work = [each["for_span"] for each in trace.arguments.values() if "for_span" in each]
    assert Counter(work) == dict.fromkeys(ids, 2)


@pytest.mark.parametrize(("case", "status"), [("requests", 0), ("requests, killed", -signal.SIGKILL)])
def test_a_profile_counts_spans_and_scopes_on_tracks(sandbox, program, case, status):
    sandbox.run(program, case, status=status, EXTRAE_ON="1", EXTRAE_MODE="profile")
    rows, warnings = table(sandbox, "tree")
    paths = {(row["region"], int(row["depth"])): int(row["calls"]) for row in rows}
    assert paths == dict.fromkeys((("request", 0), ("query", 0), ("fiber", 0), ("step", 1)), 3000)
    assert status != 0 or warnings == []
