"""Every verb gives from a run file what it gives from the raw files, after those and the program are gone."""

import json
import re
import shutil
import sys

import pytest
from conftest import BUILD, SUPPORT
from mpi_jobs import SOURCE, Mpi
from reports import rows
from threads_support import build

TABLES = "summary,regions,slowest,tree,samples,events,comm,thread-comm,sites,locks,ops,efficiency,states,processes"
PROGRAM = """
pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;
volatile int has_started;
static inline __attribute__((always_inline)) void inlined(void) { for (volatile int i = 0; i < 30000000; ++i) {} }
__attribute__((noinline)) void work(void) { Extrae_user_function(1); inlined(); Extrae_user_function(0); }
void* waiter(void* none) { has_started = 1; pthread_mutex_lock(&table_lock); pthread_mutex_unlock(&table_lock); }
int main(int count, char** words) {
  pthread_t thread;
  pthread_mutex_lock(&table_lock);
  pthread_create(&thread, NULL, waiter, NULL);
  while (!has_started) usleep(1000);
  usleep(50000);
  work();
  pthread_mutex_unlock(&table_lock);
  pthread_join(thread, NULL);
  Extrae_resume_virtual_thread(7);
  work();
  Extrae_suspend_virtual_thread();
  if (count > 1) raise(SIGKILL);
}
"""
SAMPLING = {"EXTRAE_SAMPLING_PERIOD": "1ms", "EXTRAE_DIR": "raw"}


def results(sandbox, source, is_profile=False, **variables):
    """By name, what each verb prints and each output's bytes."""
    build_table = json.loads(sandbox.run("extrae", "info", "--format", "json").stdout)["build"]
    formats = [".html", ".folded"] if is_profile else re.findall(r"\.[\w.]+", str(build_table["rows"][-1]))
    assert ".html" in formats
    outputs = [f"--output=out/t{extension}" for extension in formats if extension != ".extrae"]
    commands = [
        ["merge", *outputs],
        ["report", "--table", TABLES + ",critical-path", "--format", "json"],
        ["info"],
        ["check"],
        ["dump"],
    ]
    if not is_profile:
        commands += [
            ["merge", "--task-view", "-o", "out/tasks.prv"],
            ["filter", "--from", "10%", "--min-duration", "1us", "-o", "out/cut.prv"],
        ]
    found = {}
    for verb, *options in commands:
        result = sandbox.run("extrae", verb, source, *options, **variables)
        found[(verb, *options)] = (result.stdout.splitlines(), result.stderr)
    # An OTF2 anchor has a random id.
    files = [path for path in (sandbox / "out").rglob("*") if path.is_file() and path.suffix != ".otf2"]
    found |= {path.relative_to(sandbox.directory): path.read_bytes() for path in files}
    shutil.rmtree(sandbox / "out")
    return found


def check_same(sandbox, source, *gone, is_profile=False, without=None, **variables):
    """Saves run.extrae, deletes `source` and `gone`, and compares. Only the raw files get the variables."""
    expected = results(sandbox, source, is_profile, **variables)
    sandbox.run("extrae", "merge", source, "-o", "run.extrae", **variables)
    sandbox.run("rm", "-r", source, *gone)
    found = results(sandbox, "run.extrae", is_profile)
    assert found.keys() == expected.keys()
    for name, result in expected.items():
        assert name == (without,) or found[name] == result, name


@pytest.mark.parametrize("ending", [[], ["killed"]])
def test_samples_locks_functions_and_virtual_threads(sandbox, ending):
    build(sandbox, PROGRAM, "-O1")
    command = ["extrae", "run", "--with", "sampling,pthread", "-o", "first.prv", "./app", *ending]
    sandbox.run(*command, status=137 if ending else 0, **SAMPLING)
    check_same(sandbox, "raw", "app")
    assert ("table_lock", "waiter") in rows(sandbox, "run.extrae", "locks", "lock", "function")
    assert {("work",), ("inlined",)} <= set(rows(sandbox, "run.extrae", "samples", "function"))
    assert ("did not end normally" in sandbox.run("extrae", "check", "run.extrae").stderr) == bool(ending)


def test_a_profile_of_a_stripped_program(sandbox):
    build(sandbox, PROGRAM, "-O1", "-s")
    sandbox.run("extrae", "run", "--with", "sampling,pthread", "./app", EXTRAE_MODE="profile", **SAMPLING)
    check_same(sandbox, "raw", "app", is_profile=True)
    assert "/app is stripped" in sandbox.run("extrae", "report", "run.extrae").stderr


def test_a_job_of_mpi_with_its_callers_also_on_ranks(sandbox):
    mpi = Mpi("openmpi").require()
    program = mpi.compile(sandbox, SOURCE / "tests/host/modules/mpi/mixed.c")
    variables = [f"LD_PRELOAD={BUILD}/lib/libextrae-mpi.so", "EXTRAE_ON=1", "EXTRAE_DIR=raw", "EXTRAE_MPI_CALLER=1-2"]
    sandbox.run(*mpi.launcher(3), "env", *variables, program)
    sandbox.run("mpi2prv", "-f", "raw/TRACE.mpits", "-o", "expected.prv")
    sandbox.run(*mpi.launcher(2), "extrae", "merge", "raw", "-o", "of_ranks.extrae")
    check_same(sandbox, "raw", program)
    assert any(site.startswith("mixed.c:") for (site,) in rows(sandbox, "run.extrae", "sites", "site"))
    sandbox.run("mpi2prv", "run.extrae", "-no-keep-mpits")
    sandbox.run(*mpi.launcher(2), "extrae", "merge", "of_ranks.extrae", "-o", "ranks.prv", "-o", "again.extrae")
    sandbox.run("extrae", "merge", "again.extrae", "-o", "again.prv")
    for name in ("program", "ranks", "again"):
        for extension in (".prv", ".pcf", ".row"):
            assert (sandbox / f"{name}{extension}").read_bytes() == (sandbox / f"expected{extension}").read_bytes()
    assert (sandbox / "run.extrae").exists()


def test_a_workflow_whose_dates_are_of_another_zone(sandbox):
    lines = ["task_id\tname\tstatus\texit\tsubmit\tstart\tcomplete\tworkdir"]
    zone = {"TZ": "XST-5:30"}
    (sandbox / "task.py").write_text("from traced_api import *; lib.Extrae_user_function(1); event(1000, 5)")
    for number, settings in enumerate([{}, None, {"EXTRAE_MODE": "profile"}, {}], 1):
        directory = sandbox / f"work/ab/{number:030x}"
        directory.mkdir(parents=True)
        start = sandbox.run("date", "+%F %T.%3N", **zone).stdout.strip()
        if settings is not None:
            variables = {"EXTRAE_ON": "1", "EXTRAE_DIR": str(directory / ".extrae"), "PYTHONPATH": str(SUPPORT)}
            sandbox.run(sys.executable, "-B", "task.py", **variables, **settings)
        end = sandbox.run("date", "+%F %T.%3N", **zone).stdout.strip()
        lines.append(f"{number}\tSTEP ({number})\tCOMPLETED\t0\t{start}\t{start}\t{end}\t{directory}")
    (sandbox / "trace.txt").write_text("\n".join(lines) + "\n")
    assert "1 task" in sandbox.run("extrae", "check", directory / ".extrae").stdout
    sandbox.run("extrae", "merge", "trace.txt", "-o", "expected.pftrace", "-o", "zoned.extrae", **zone)
    sandbox.environment |= zone
    check_same(sandbox, "trace.txt", "work")
    said = sandbox.run("extrae", "merge", "zoned.extrae", "-o", "found.pftrace", TZ="UTC")
    assert "4 tasks, 0 arrows, 2 traced programs" in said.stdout
    assert "left out what ran inside STEP (3)" in said.stderr
    assert (sandbox / "found.pftrace").read_bytes() == (sandbox / "expected.pftrace").read_bytes()
    said = sandbox.run("extrae", "filter", "run.extrae", "--last", "10%", "-o", "cut.extrae", status=2).stderr
    assert "its journal is kept whole" in said


def test_labels_are_kept_and_the_reader_chooses_the_rest(sandbox):
    build(sandbox, PROGRAM.replace("30000000", "1"))
    sandbox.run("./app", EXTRAE_ON="1", EXTRAE_DIR="raw")
    for name in ("first", "second"):
        (sandbox / f"{name}.pcf").write_text(f"EVENT_TYPE\n0 60000019 The {name} name\n")
    numbers = {"EXTRAE_TRANSLATE_ADDRESSES": "0"}
    sandbox.run("extrae", "merge", "raw", "-o", "numbers.prv", "-o", "numbers.extrae", **numbers)
    check_same(sandbox, "raw", "app", "first.pcf", EXTRAE_LABELS="first.pcf")

    sandbox.run("extrae", "merge", "run.extrae", "-o", "copy.extrae")
    for variables, name in (({}, "first"), ({"EXTRAE_LABELS": "second.pcf"}, "second")):
        sandbox.run("extrae", "merge", "copy.extrae", "-o", "t.prv", **variables)
        assert f"The {name} name" in (sandbox / "t.pcf").read_text()
    sandbox.run("extrae", "merge", "numbers.extrae", "-o", "t.prv", **numbers)
    assert (sandbox / "t.prv").read_bytes() == (sandbox / "numbers.prv").read_bytes()
    assert rows(sandbox, "numbers.extrae", "regions", "region") == [("work",)]


def test_a_bounded_recording_that_has_dropped_its_start(sandbox):
    build(
        sandbox,
        """int main(void) {
      for (int i = 1; i <= 100000; ++i) { Extrae_user_function(1); Extrae_event(1000, i); Extrae_user_function(0); }
    }""",
    )
    sandbox.run("./app", EXTRAE_ON="1", EXTRAE_DIR="raw", EXTRAE_MAX_SIZE="1M")
    # Raw files still hold records from before their stretch, which only dump shows.
    check_same(sandbox, "raw", "app", without="dump")
    ((name, calls),) = rows(sandbox, "run.extrae", "regions", "region", "calls")
    assert name == "main"
    assert 0 < calls < 100000


def test_raw_files_that_were_missing_stay_damage(sandbox):
    sandbox.record("event(1000, 1)")
    with open(sandbox / "TRACE.mpits", "a") as listed:
        listed.write("/gone/set-0/TRACE@host.1.mpit named\n")
    sandbox.run("extrae", "merge", "TRACE.mpits", "-o", "run.extrae")
    assert "TRACE@host.1.mpit" in sandbox.run("extrae", "check", "run.extrae", status=1).stderr
