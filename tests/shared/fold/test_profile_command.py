"""What the command and the settings do with a profile."""

import re

import pytest
from profiles import PROFILE, by_region, compiled, report

pytest_plugins = ["pages"]


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    return (compiled("busy", tmp_path_factory), "regions", 2, 20_000)


def names(sandbox):
    return sorted(re.sub(r"-\w{6}$", "", path.name) for path in sandbox.directory.iterdir())


@pytest.mark.parametrize(
    ("before", "variables"), [((), {"EXTRAE_MODE": "profile"}), (("env", "EXTRAE_MODE=profile"), {})]
)
def test_run_writes_a_page_and_keeps_the_totals_for_reports(sandbox, work, before, variables):
    said = sandbox.run("extrae", "run", "--", *before, *work, **variables).stderr
    assert re.search(r"wrote (busy|env)\.html: a profile of 1 task, 3 threads, 200000 events", said)
    assert by_region(report(sandbox, re.search(r"extrae report (.*)", said)[1])[0]) == {
        "outer": 40_000,
        "inner 0": 40_000,
    }
    assert not list(sandbox.directory.glob("*.prv"))


def test_the_page_has_the_tables_and_no_timeline(sandbox, work, open_page):
    assert sandbox.run(*work, EXTRAE_MODE="profile", EXTRAE_OUTPUT="run.html").stderr == ""
    page = open_page(sandbox / "run.html", ready="#sheet:not([hidden])")
    assert page.texts("#tabs button")[:3] == ["Summary", "Regions", "Call tree"]
    assert "This is a profile" in page.text("#sheet")
    page.open_tab("Regions")
    assert sorted(page.table("Region", "Calls")) == [("inner 0", "40,000"), ("outer", "40,000")]
    assert [bool(re.fullmatch(r"[\d.]+\s\w?s", row[0])) for row in page.table("P99")] == [True, True]


def test_run_refuses_a_timeline_or_an_unknown_mode_before_it_starts(sandbox, work):
    said = sandbox.run("extrae", "run", "-o", "a.prv", "--", *work, status=2, EXTRAE_MODE="profile").stderr
    assert "cannot write a.prv: EXTRAE_MODE=profile keeps totals and no timeline" in said
    said = sandbox.run("extrae", "run", "--", *work, status=2, EXTRAE_MODE="profiel").stderr
    assert "EXTRAE_MODE=profiel: it must be one of trace|profile" in said
    assert names(sandbox) == []


def test_a_program_reports_an_unknown_mode_and_is_traced(sandbox, work):
    said = sandbox.run(*work, EXTRAE_MODE="profiel", EXTRAE_OUTPUT="a.prv").stderr
    assert said == "extrae: ignoring EXTRAE_MODE=profiel: it must be one of trace|profile\n"
    assert (sandbox / "a.prv").exists()


def test_a_timeline_at_exit_is_warned_of_at_the_start_and_costs_no_raw_file(sandbox, work):
    said = sandbox.run(*work, EXTRAE_MODE="profile", EXTRAE_OUTPUT="a.otf2,a.html", EXTRAE_KEEP_MPITS="0").stderr
    assert said.startswith("extrae: a.otf2 will not be written")
    assert names(sandbox) == ["TRACE.mpits", "a.html", "rounds", "set-0"]
    assert by_region(report(sandbox, ".")[0])["outer"] == 40_000


@pytest.mark.parametrize(
    "command",
    [
        "extrae merge . -o a.prv",
        "extrae merge . -o a.pftrace",
        "mpi2prv -f TRACE.mpits -o a.prv -no-keep-mpits",
        "extrae filter . --from 1us -o a.html",
        "extrae filter . --generate a.filter --share 50%",
    ],
)
def test_whatever_needs_a_timeline_says_so_and_leaves_the_raw_files(sandbox, work, command):
    sandbox.run(*work, **PROFILE)
    assert re.search("EXTRAE_MODE=profile.* totals and no timeline", sandbox.run(*command.split(), status=1).stderr)
    assert names(sandbox) == ["TRACE.mpits", "rounds", "set-0"]
    assert sandbox.run("extrae", "check", ".").stdout.startswith("sound: a profile of 1 task, 3 threads, 200000 events")


def test_each_table_says_what_a_profile_lacks(sandbox, work):
    sandbox.run(*work, **PROFILE)
    tables = report(sandbox, ".", tables="regions,thread-comm,critical-path")[0]
    assert tables.pop("regions")["notes"] == []
    assert [(table["rows"], table["notes"][0][:9]) for table in tables.values()] == [([], "A profile")] * 2
    for layout in ("text", "csv"):
        result = sandbox.run("extrae", "report", ".", "--table", "critical-path", "--format", layout)
        assert "no critical path" in result.stdout + result.stderr
    assert result.stdout.startswith("thread,thread_name,begin_ns,")


@pytest.mark.parametrize(
    ("variables", "is_profile"),
    [
        ({"VT_MODE": "STAT"}, True),
        ({"VT_MODE": "STAT:TRACE"}, False),
        ({"VT_MODE": "STAT", "EXTRAE_MODE": "trace"}, False),
        ({"EXTRAE_MODE": "Profile", "EXTRAE_CIRCULAR_BUFFER": "1", "EXTRAE_BUFFER_SIZE": "100"}, True),
    ],
)
def test_the_ways_to_choose_the_mode(sandbox, work, variables, is_profile):
    assert sandbox.run(*work, EXTRAE_ON="1", **variables).stderr == ""
    said = sandbox.run("extrae", "check", ".").stdout
    assert ("a profile of" in said, "200000 events" in said) == (is_profile, True)


def test_a_script_in_a_profiled_run_is_added_up(sandbox, work):
    program = " ".join(map(str, work))
    script = f"extrae-cmd init 1 1; extrae-cmd enter 0 stage; {program}; extrae-cmd leave 0 stage; extrae-cmd fini"
    said = sandbox.run("extrae", "run", "--", "bash", "-ec", script, EXTRAE_MODE="profile").stderr
    calls = by_region(report(sandbox, re.search(r"extrae report (.*)", said)[1])[0])
    assert calls == {"stage": 1, "outer": 40_000, "inner 0": 40_000}
