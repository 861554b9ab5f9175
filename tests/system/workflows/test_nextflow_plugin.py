"""The plugin on real Nextflow, against the engine's own trace file and the pipelines' known graphs."""

import os
import re
import shlex
import shutil
import signal
import sys
import time
import zipfile
from pathlib import Path

import paraver_reader
import perfetto_reader
import pytest
from conftest import BUILD
from engines import RELEASES, Project, read_journal
from plugin_timeline import Timeline

SAMPLE = Path(__file__).parents[3] / "samples/nextflow"
PIPELINES = Path(__file__).parent / "pipelines"
SIEVES = ["SIEVE (range_00)", "SIEVE (range_01)", "SIEVE (range_02)"]
FAILED = "[FAILED] SIEVE (range_01)"
SUCCEEDED = [SIEVES[0], "[attempt 2] " + SIEVES[1], SIEVES[2]]
FIELDS = {"Status": "status", "Exit code": "exit", "Attempt": "attempt", "Tag": "tag", "Hash": "hash"}
FIELDS |= {"Script time": "realtime", "CPU use": "%cpu", "Peak resident memory": "peak_rss", "Read": "rchar"}
ONE_TASK = "process ONE {\n output: stdout\n script: 'echo done ${EXTRAE_ON:-untraced}'\n}\nworkflow { ONE().view() }\n"


def graph(tasks):
    return {task["name"]: task["producers"] for task in tasks}


def outcomes(tasks):
    return sorted((task["name"], task["status"], task["exit"]) for task in tasks)


@pytest.fixture(scope="module", params=RELEASES)
def sample(request, tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("sample"), request.param)
    config = (SAMPLE / "nextflow.config").read_text() + "extrae.keepJournal = true\n"
    project.write((SAMPLE / "main.nf").read_text(), config)
    project.said = project.nextflow()
    project.rows = project.engine_trace()
    project.timeline = Timeline(project / "primes.pftrace")
    return project


def test_the_sample_gives_its_result_and_no_warning(sample):
    assert "6057 primes" in sample.said
    assert "WARN" not in sample.said
    assert "primes.prv: 6 tasks, 7 arrows, 4 traced programs" in sample.said


def test_the_journal_agrees_with_the_engine(sample):
    tasks = {task["task_id"]: task for task in read_journal(sample.journals()[0])}
    assert len(tasks) == len(sample.rows) == 6
    for row in sample.rows:
        assert {name: tasks[row["task_id"]][name] for name in row} == row
    assert graph(tasks.values()) == {"SPLIT": [], **{key: ["SPLIT"] for key in SIEVES}, "GATHER": SIEVES}


def test_the_timeline_has_the_engines_times_and_figures(sample):
    timeline = sample.timeline
    titles = {details["Task id"]: title for title, details in timeline.details.items()}
    assert sorted(titles.values()) == sorted(["SPLIT", "GATHER", FAILED, *SUCCEEDED])
    origins = set()
    for row in sample.rows:
        title = titles[int(row["task_id"])]
        task, details = timeline.tasks[title], timeline.details[title]
        submit, start, complete = (int(row[name]) * 10**6 for name in ("submit", "start", "complete"))
        origin = submit - task.begin
        origins.add(origin)
        phases = [
            (each.name, each.begin + origin, each.end + origin)
            for each in timeline.trace.states
            if each.thread == task.thread and task.begin <= each.begin < task.end
        ]
        assert phases == [
            each for each in [("Queued", submit, start), ("Running", start, complete)] if each[1] < each[2]
        ]
        ours = {name.split(" (")[0]: value for name, value in details.items()}
        # The engine does not time a script that fails.
        expected = row | ({"realtime": "-"} if title == FAILED else {})
        for name, column in FIELDS.items():
            assert str(ours.get(name, "-")) == expected[column], name
    assert len(origins) == 1
    assert timeline.details[FAILED]["Exit code"] == 3


def test_tasks_are_pending_from_when_their_inputs_exist(sample):
    timeline = sample.timeline
    for producer, consumer in timeline.arrows():
        since = timeline.tasks[consumer].begin - timeline.details[consumer]["Pending time (ms)"] * 10**6
        assert timeline.tasks[producer].begin < since <= timeline.tasks[consumer].begin
    assert [each.value for each in timeline.trace.counters if each.type == "Pending tasks"][-1] == 0


def test_the_timeline_has_the_pipelines_graph(sample):
    scatter = {("SPLIT", title) for title in [FAILED, *SUCCEEDED]}
    assert sample.timeline.arrows() == scatter | {(title, "GATHER") for title in SUCCEEDED}


def test_the_timeline_shows_the_instrumented_step(sample):
    assert sample.timeline.regions() == {FAILED: ["factor"], **{key: ["factor", "select"] for key in SUCCEEDED}}
    paraver = paraver_reader.read(sample / "primes.prv")
    assert {FAILED, *SUCCEEDED, "factor", "select"} < set(paraver.labels.values())


def test_a_traced_run_resumes_without_the_plugin(sample):
    sample.write((SAMPLE / "main.nf").read_text())
    assert "nf-extrae" not in sample.nextflow("-resume")
    assert [row["status"] for row in sample.engine_trace()] == ["CACHED"] * 5


def test_an_untraced_run_resumes_with_the_plugin(tmp_path):
    project = Project(tmp_path)
    project.write((SAMPLE / "main.nf").read_text())
    project.nextflow()
    assert not list(tmp_path.glob("work/*/*/.extrae"))
    said = project.nextflow("-resume", "-name", "again", *project.with_plugin)
    assert [row["status"] for row in project.engine_trace()] == ["CACHED"] * 5
    assert "WARN" not in said
    assert project.journals() == []
    timeline = Timeline(project / "extrae-again.pftrace")
    cached = [f"[CACHED] {title}" for title in SUCCEEDED]
    assert sorted(timeline.tasks) == sorted(["[CACHED] SPLIT", "[CACHED] GATHER", *cached])
    assert len(timeline.trace.flows) == 6


@pytest.fixture(scope="module")
def varied(tmp_path_factory):
    if not (BUILD / "libexec/extrae").exists():
        pytest.skip("the Python package is not built")
    project = Project(tmp_path_factory.mktemp("varied"))
    jar = BUILD / "share/java/extrae-sdk.jar"
    (project / "native.cpp").write_text('#include <extrae/extrae.hpp>\nint main() { EXTRAE_SCOPE("in C++"); }')
    libraries = [f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib", "-lextrae"]
    project.run("c++", "-std=c++17", f"-I{SAMPLE.parents[1]}/include", "native.cpp", "-o", "native", *libraries)
    (project / "Guest.java").write_text(
        'class Guest { public static void main(String[] a) { io.extraesdk.Tracer.region("in Java").close(); } }'
    )
    project.run("javac", "-cp", jar, "Guest.java")
    project.write(
        (PIPELINES / "varied.nf").read_text(),
        f"""
        params {{ jar = '{jar}'; modules = '{BUILD}/libexec'; python = '{sys.executable}' }}
        env {{ EXTRAE_CLOCK = 'system'; EXTRAE_RUN_ID = 'mine' }}
        extrae {{ output = 'results/varied.pftrace'; keepJournal = true }}
        """,
    )
    project.said = project.nextflow(*project.with_plugin)
    project.timeline = Timeline(project / "results/varied.pftrace")
    return project


VARIED_GRAPH = {"LANGUAGES": [], "SCRATCH": ["LANGUAGES"], "LINK": ["SCRATCH"], "STORED": ["LINK"], "NATIVE": ["LINK"]}
IGNORED = r"IGNORED (a\tb\\c)"


def test_output_patterns_catch_no_raw_files(varied):
    assert len(list(varied.directory.glob("work/*/*/.extrae/*/*.mpit"))) == 4
    assert sorted(re.findall(r"(?m)^output (.*)", varied.said)) == ["made", "settings"]


def test_the_users_variables_win(varied):
    assert (varied / "store/kept").read_text() == "system mine\n"


def test_links_values_stored_files_and_ignored_failures(varied):
    tasks = read_journal(varied.journals()[0])
    assert graph(tasks) == VARIED_GRAPH | {IGNORED: ["STORED"]}
    assert outcomes(tasks)[0] == (IGNORED, "FAILED", "7")


def test_programs_of_every_language_appear_in_their_tasks(varied):
    assert "WARN" not in varied.said
    regions = varied.timeline.regions()
    assert regions == {"LANGUAGES": ["in C++", "in Java", "in Python"], "SCRATCH": ["in a script"]}


def test_a_task_skipped_for_its_store_keeps_its_arrows(varied):
    varied.nextflow("-resume", *varied.with_plugin)
    tasks = read_journal(varied.journals()[1])
    assert graph(tasks) == VARIED_GRAPH | {IGNORED: ["STORED"]}
    assert {task["name"] for task in tasks if task["status"] == "CACHED"} == set(VARIED_GRAPH)
    assert ("[CACHED] STORED", "[FAILED] IGNORED (a\tb\\c)") in Timeline(varied / "results/varied.pftrace").arrows()


@pytest.mark.parametrize("release", RELEASES)
def test_an_aborted_run_gets_its_trace(tmp_path, release):
    project = Project(tmp_path, release)
    project.write((PIPELINES / "stopped.nf").read_text(), "extrae { output = 'run.pftrace'; keepJournal = true }")
    project.nextflow("--fail", *project.with_plugin, status=1)
    expected = [("FAILS", "FAILED", "5"), ("FIRST", "COMPLETED", "0"), ("WAITS", "ABORTED", "-")]
    assert outcomes(read_journal(project.journals()[0])) == expected
    timeline = Timeline(project / "run.pftrace")
    assert timeline.arrows() == {("FIRST", "[FAILED] FAILS"), ("FIRST", "[ABORTED] WAITS")}
    assert timeline.regions() == {"[ABORTED] WAITS": ["waiting"]}


def test_a_script_that_calls_exit_gets_its_trace_and_status(tmp_path):
    project = Project(tmp_path)
    project.write(ONE_TASK.replace(".view()", ".subscribe { System.exit(4) }"))
    project.nextflow("-name", "short", *project.with_plugin, status=4)
    assert [title.split("] ")[-1] for title in Timeline(project / "extrae-short.pftrace").tasks] == ["ONE"]
    assert project.journals() == []


def test_a_killed_run_is_recovered_even_after_the_next(tmp_path):
    project = Project(tmp_path)
    project.write((PIPELINES / "stopped.nf").read_text())
    engine = project.start_nextflow(*project.with_plugin)
    try:
        deadline = time.monotonic() + 240
        while not ((project / "waiting").exists() and "WAITS\tRUNNING" in project.journals()[0].read_text()):
            assert engine.poll() is None
            assert time.monotonic() < deadline
            time.sleep(0.1)
        while project.journals()[0].read_text().partition("WAITS\tRUNNING")[2].count("#alive") < 2:
            assert time.monotonic() < deadline
            time.sleep(0.1)
    finally:
        os.killpg(engine.pid, signal.SIGKILL)
        engine.wait()
    (journal,) = project.journals()
    recover = ["java", "-jar", project.plugin / "lib/extrae-sdk.jar", "convert", journal, "-o", "killed.pftrace"]
    project.run(*recover)
    timeline = Timeline(project / "killed.pftrace")
    assert sorted(timeline.tasks) == ["FIRST", "[CUT OFF] WAITS"]
    # Nothing is reported while it runs, so only the heartbeats make it last.
    assert timeline.tasks["[CUT OFF] WAITS"].end - timeline.tasks["[CUT OFF] WAITS"].begin > 0.9e9
    assert [each.name for each in timeline.trace.slices if each.type == "Region"] == ["waiting"]

    (project / "go").touch()
    project.nextflow("-resume", *project.with_plugin)
    assert project.journals() == [journal]
    (project / "killed.pftrace").unlink()
    project.run(*recover)
    assert Timeline(project / "killed.pftrace").tasks == timeline.tasks


def test_a_task_without_ps_passes_as_it_does_untraced(tmp_path):
    project = Project(tmp_path)
    tools = "basename bash cat cp cut date dirname env grep head ln ls mkdir mktemp mv rm sed sh sleep sync tee touch"
    (project / "slim").mkdir()
    for tool in tools.split():
        (project / f"slim/{tool}").symlink_to(shutil.which(tool))
    # The plugin cannot see this directive when it has to decide, just as it cannot see into an image.
    (project / "main.nf").write_text(ONE_TASK.replace("output:", f"beforeScript 'PATH={tmp_path}/slim'\n output:"))
    assert "done 1" in project.nextflow("-name", "slim", *project.with_plugin)
    timeline = Timeline(project / "extrae-slim.pftrace")
    assert list(timeline.tasks) == ["ONE"]
    assert not any(name.startswith("Script time") for name in timeline.details["ONE"])


RUN_IN_TASK = """
process RUN {
  output: path '{*,*/*}'
  script:
  '''
  mkdir below
  extrae run --with io -- cp /etc/passwd below/copy
  extrae run --with io -o first.pftrace -- cp /etc/passwd /dev/null
  EXTRAE_OUTPUT=second.pftrace extrae run --with io -- cp /etc/passwd /dev/null
  '''
}
workflow { RUN().flatten().view { "output ${it.name}" } }
"""


def test_extrae_run_in_a_task_writes_only_the_traces_that_it_is_asked_for(tmp_path):
    project = Project(tmp_path)
    project.write(RUN_IN_TASK, "extrae.output = 'run.pftrace'")
    said = project.nextflow(*project.with_plugin)
    assert sorted(re.findall(r"(?m)^output (.*)", said)) == ["below", "copy", "first.pftrace", "second.pftrace"]
    assert "3 traced programs" in said
    (second,) = tmp_path.glob("work/*/*/second.pftrace")
    assert len(perfetto_reader.read(second).threads) == 1


OWN_PLUGIN = """public class Own extends nextflow.plugin.BasePlugin {
  public Own(org.pf4j.PluginWrapper wrapper) { super(wrapper); }
  @Override public void start() { System.out.println("the pipeline's plugin has started"); }
}"""


@pytest.mark.parametrize("release", RELEASES)
def test_the_documented_way_keeps_a_pipelines_own_plugins(tmp_path, release):
    project = Project(tmp_path, release)
    classes = project / ".home/plugins/nf-own-1.0.0/classes"
    (classes / "META-INF").mkdir(parents=True)
    (classes / "META-INF/MANIFEST.MF").write_text("Plugin-Id: nf-own\nPlugin-Version: 1.0.0\nPlugin-Class: Own\n")
    (project / "Own.java").write_text(OWN_PLUGIN)
    project.run("javac", "-proc:none", "-cp", project.class_path, "-d", classes, "Own.java")
    (project / "main.nf").write_text(ONE_TASK)
    (project / "nextflow.config").write_text("plugins { id 'nf-own@1.0.0' }\nextrae.metrics = true\n")
    (documented,) = re.findall(r"(NXF_\w+)=(\S+) nextflow run main.nf", (SAMPLE.parents[1] / "README.md").read_text())
    project.environment.update([documented])
    assert "the pipeline's plugin has started" in project.nextflow("-name", "both")
    assert any(name.startswith("CPU use") for name in Timeline(project / "extrae-both.pftrace").details["ONE"])


def test_a_failed_conversion_and_bad_settings_only_warn(tmp_path):
    project = Project(tmp_path)
    project.write(ONE_TASK, "extrae { output = 'run.pdf'; outptu = 1; insideTasks = false; metrics = 'maybe' }")
    said = project.nextflow(*project.with_plugin)
    assert "done untraced" in said
    for warning in ("extrae.outptu is not a setting", "extrae.metrics must be true", "run.pdf", "journal is kept"):
        assert re.search(f"(?m)^WARN: nf-extrae: .*{warning}", said), said
    assert len(project.journals()) == 1


def test_a_journal_that_cannot_be_made_only_warns(tmp_path):
    project = Project(tmp_path)
    project.write(ONE_TASK, "extrae.journalDir = 'main.nf/below'")
    said = project.nextflow(*project.with_plugin)
    assert "done untraced" in said
    assert "WARN: nf-extrae: this run is not traced" in said


def test_without_a_command_for_the_platform_one_line_says_how_to_convert(tmp_path):
    project = Project(tmp_path)
    project.write(ONE_TASK, "extrae.output = 'my run.pftrace'")
    jar = project.plugin / "lib/extrae-sdk.jar"
    whole = jar.rename(project / "whole.jar")
    with zipfile.ZipFile(whole) as source, zipfile.ZipFile(jar, "w") as target:
        for name in source.namelist():
            if not name.startswith("META-INF/native/"):
                target.writestr(name, source.read(name))
    said = project.nextflow(*project.with_plugin)
    assert "done 1" in said
    (command,) = re.findall(r"(?m)^WARN: nf-extrae: this jar has no command for .* run: (.*)", said)
    whole.replace(jar)
    project.run(*shlex.split(command))
    assert list(Timeline(project / "my run.pftrace").tasks) == ["ONE"]
