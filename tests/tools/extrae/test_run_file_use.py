"""Where run files are written, and what the verbs say of them."""

import gzip
import json
import re

import pytest
from reports import rows
from threads_support import build


@pytest.fixture
def app(sandbox):
    """./app VALUE [COMMAND] records the value, and a while later 100 more than it."""
    build(
        sandbox,
        """int main(int count, char** words) {
          Extrae_event(1000, atoi(words[1]));
          usleep(20000);
          Extrae_event(1000, 100 + atoi(words[1]));
          return count > 2 ? system(words[2]) : 0;
        }""",
    )
    (sandbox / "app.c").unlink()
    return sandbox


def values(sandbox, source):
    sandbox.run("extrae", "merge", source, "-o", "read/t.prv")
    text = (sandbox / "read/t.prv").read_text()
    sandbox.run("rm", "-r", "read")
    return [int(value) for value in re.findall(r":1000:(\d+)", text)]


def names(sandbox):
    return {re.sub(r"-\w{6}$", "", path.name) for path in sandbox.directory.iterdir()} - {"app"}


def run(sandbox, *words, status=0, **variables):
    return sandbox.run("extrae", "run", *words, status=status, **variables).stderr


def test_run_leaves_one_in_place_of_the_raw_files_and_replaces_the_earlier(app):
    for value in (1, 2):
        assert run(app, "-o", "t.pftrace", "./app", value).endswith("; the whole run is in t.extrae\n")
        assert (names(app), values(app, "t.extrae")) == ({"t.pftrace", "t.extrae"}, [value, 100 + value])
    run(app, "-o", "t.pftrace", "true")
    assert names(app) == {"t.pftrace.earlier-run", "t.extrae.earlier-run"}


@pytest.mark.parametrize(
    ("options", "variables", "expected"),
    [
        ("-o t.prv.gz", {}, "t.prv.gz t.pcf t.row t.extrae"),
        ("-o t.regions.folded -o u.pftrace", {}, "t.regions.folded u.pftrace t.extrae"),
        ("-o t.pftrace -o u.extrae", {}, "t.pftrace u.extrae"),
        ("", {"EXTRAE_OUTPUT": "u.extrae"}, "u.extrae"),
        ("-o t.pftrace --no-run-file", {}, "t.pftrace"),
        ("-o t.pftrace --keep-raw", {}, "t.pftrace t.pftrace.raw"),
        ("-o t.pftrace", {"EXTRAE_DIR": "raw"}, "t.pftrace raw"),
        ("-o t.pftrace", {"EXTRAE_DIR": ".", "EXTRAE_KEEP_MPITS": "0"}, "t.pftrace t.extrae"),
        ("", {"EXTRAE_MODE": "profile"}, "app.html app.extrae"),
        ("-o t.extrae", {"EXTRAE_MODE": "profile"}, "t.extrae"),
        ("--no-run-file", {"EXTRAE_MODE": "profile"}, "app.html app.html.raw"),
    ],
)
def test_what_run_leaves(app, options, variables, expected):
    run(app, *options.split(), "./app", 1, **variables)
    assert names(app) == set(expected.split())


def test_it_takes_the_final_name_of_the_first_output(app):
    (name,) = re.findall(r"wrote (t-\d+)\.pftrace", run(app, "-o", "t-%p.pftrace", "./app", 1))
    said = app.run("extrae", "filter", f"{name}.extrae", "--last", "1ms", "-o", "t-%p.extrae", status=1).stderr
    assert "it would replace" in said
    assert values(app, f"{name}.extrae") == [1, 101]
    (app / "t.pftrace").write_text("earlier")
    run(app, "./app", 2, EXTRAE_OUTPUT="t.pftrace", EXTRAE_OVERWRITE="0")
    assert values(app, "t.0001.extrae") == [2, 102]


def test_it_replaces_neither_another_kind_of_file_nor_that_of_a_run_at_the_same_time(app):
    (app / "t.extrae").write_text("my notes")
    assert "the whole run is in t.0001.extrae" in run(app, "-o", "t.pftrace", "./app", 1)
    assert (app / "t.extrae").read_text() == "my notes"
    assert "beside it, t.0001.extrae" in app.run("extrae", "report", "t.pftrace", status=1).stderr
    run(app, "-o", "u.pftrace", "./app", 2, "env -i $(which extrae) run -o u.folded ./app 3")
    assert (values(app, "u.extrae"), values(app, "u.0001.extrae")) == ([3, 103], [2, 102])


def test_it_is_as_private_as_the_output(app):
    (app / "t.pftrace").touch(0o600)
    run(app, "-o", "t.pftrace", "./app", 1)
    assert (app / "t.extrae").stat().st_mode & 0o777 == 0o600


def test_run_keeps_the_raw_files_if_it_cannot_write_one(app):
    (app / "t.extrae").symlink_to("app/inside")
    said = run(app, "-o", "t.pftrace", "./app", 1)
    assert "warning: cannot create app" in said
    assert values(app, re.search(r"the raw files are in (.*)", said)[1]) == [1, 101]


def test_a_program_writes_one_as_it_ends(app):
    assert app.run("./app", 1, EXTRAE_OUTPUT="t.extrae,t.pftrace", EXTRAE_KEEP_MPITS="0").stderr == ""
    assert (names(app), values(app, "t.extrae")) == ({"t.extrae", "t.pftrace"}, [1, 101])


def test_one_that_was_written_during_the_run_says_so(app):
    app.run("./app", 1, "extrae merge . -o t.extrae", EXTRAE_ON="1")
    assert "was still running when its events were saved" in app.run("extrae", "check", "t.extrae").stderr


def test_it_is_one_run_under_any_name(app):
    run(app, "-o", "t.extrae", "./app", 1)
    (app / "t.extrae").rename(app / "attachment.prv")
    (row,) = json.loads(app.run("extrae", "runs", "attachment.prv", "--format", "json").stdout)["runs"]["rows"]
    assert (row["status"], row["program"], row["size_bytes"]) == (
        "ended",
        "app",
        (app / "attachment.prv").stat().st_size,
    )
    assert rows(app, "attachment.prv", "summary", "events", options=["--run", "1"]) == [(2,)]
    assert "holds 1 run" in app.run("extrae", "check", "attachment.prv", "--run", "2", status=2).stderr


def test_saving_it_again_mends_damage_that_cost_nothing(app):
    run(app, "-o", "t.extrae", "./app", 1)
    (app / "t.extrae").write_bytes((app / "t.extrae").read_bytes()[:-10])
    assert "nothing of the run is lost" in app.run("extrae", "check", "t.extrae", status=1).stderr
    app.run("extrae", "merge", "t.extrae", "-o", "mended.extrae")
    assert app.run("extrae", "check", "mended.extrae").stderr == ""


def test_one_that_was_packed_says_so(app):
    run(app, "-o", "t.extrae", "./app", 1)
    for name in ("t.extrae.gz", "packed.extrae"):
        (app / name).write_bytes(gzip.compress((app / "t.extrae").read_bytes()))
        assert "a run file packed with gzip; unpack it" in app.run("extrae", "report", name, status=1).stderr


def test_filter_and_snapshot_keep_a_stretch_of_its_time(app):
    run(app, "-o", "t.extrae", "./app", 1)
    app.run("extrae", "merge", "t.extrae", "-o", "t.prv")
    first, second = (int(time) for time in re.findall(r"(?m)^2(?::\d+){4}:(\d+).*:1000:", (app / "t.prv").read_text()))
    middle = f"{(first + second) // 2}ns"
    app.run("extrae", "filter", "t.extrae", "--to", middle, "-o", "early.extrae", "-o", "early.prv")
    app.run("extrae", "snapshot", "t.extrae", "--to", middle, "-o", "same.extrae")
    assert values(app, "early.extrae") == values(app, "early.prv") == values(app, "same.extrae") == [1]
    app.run("extrae", "filter", "t.extrae", "--from", middle, "-o", "late.extrae")
    assert values(app, "late.extrae")[-1] == 101


def test_refusals_say_why_and_what_to_do(app):
    run(app, "-o", "t.prv", "-o", "t.html", "-o", "alone.pftrace", "./app", 1)
    before = names(app)
    for command, status, expected in (
        ("report t.html", 1, "cannot read t.html, which is only for viewing; read the run file beside it, t.extrae"),
        ("runs t.html", 1, "read the run file beside it"),
        ("merge alone.pftrace -o no.prv", 1, "if NAME.extrae is among its outputs"),
        ("report .", 1, "found no usable raw file in .; name its run file, t.extrae"),
        ("merge t.prv -o no.html -o no.extrae", 2, "a run file holds a run's raw records, and t.prv has none"),
        ("filter t.prv --last 1ms -o no.extrae", 2, "t.prv is neither"),
        ("filter t.extrae --tasks 1 -o no.extrae", 2, "only --from, --to and --last can cut it"),
        ("merge t.extrae -o t.extrae", 2, "it would replace t.extrae of the input"),
        ("filter t.extrae --last 1ms -o t.extrae", 2, "it would replace t.extrae of the input"),
        ("snapshot t.extrae -o t.extrae", 2, "it would replace t.extrae of the input"),
        ("report t.extrae t.extrae", 2, "cannot be joined"),
    ):
        assert expected in app.run("extrae", *command.split(), status=status).stderr, command
    assert names(app) == before
    app.run("./app", 2, EXTRAE_OUTPUT="t.html")
    assert "the raw files beside it, through TRACE.mpits" in app.run("extrae", "report", "t.html", status=1).stderr
