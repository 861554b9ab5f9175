"""The jar, the agent and the Nextflow plugin of a release, with nothing else of the checkout."""

import hashlib
import os
import shutil
import zipfile
from pathlib import Path

import otf2_reader
import paraver_reader
import perfetto_reader
import pytest
from artifacts import AGENT_JAR, DIST, PLUGIN, SDK_JAR
from engines import Project
from jvms import arrows, java
from systems import DEBIAN_AARCH64, MUSL, OLD_GLIBC, SOURCE, TOOLS, each

HERE = Path(__file__).parent
OUTPUTS = "run.prv,run.otf2,run.pftrace"


def prepare_sample(sandbox):
    shutil.copy(SDK_JAR, sandbox / "sdk.jar")
    shutil.copy(AGENT_JAR, sandbox / "agent.jar")
    source = SOURCE / "samples/java/src/main/java/sample/Digests.java"
    sandbox.run("javac", "--release", 8, "-cp", "sdk.jar", "-d", ".", source)
    add_data(sandbox)


def add_data(sandbox):
    (sandbox / "data").mkdir()
    for size in (10, 20, 30):
        (sandbox / f"data/{size}.txt").write_bytes(b"x" * size)


def check_sample(sandbox, result):
    """Only the native files write the first two formats."""
    assert result.stdout.startswith(hashlib.sha256(b"x" * 10).hexdigest())
    assert {"10.txt", "read", "SUBMIT"} < set(paraver_reader.read(sandbox / "run.prv").labels.values())
    for trace in (otf2_reader.read(sandbox / "run.otf2"), perfetto_reader.read(sandbox / "run.pftrace")):
        assert [each.name for each in trace.slices].count("hash") == 3
        assert len(arrows(trace)) == 3
        assert sorted(each.value for each in trace.counters if each.type == "File size") == [10, 20, 30]


@pytest.fixture(params=["this-machine", "glibc-2.17-jdk8", "glibc-2.17-jdk25", "aarch64"])
def run_java(request, sandbox):
    """Starts a JVM with the given words and no variables."""
    if request.param == "this-machine":
        return lambda *words: sandbox.run("env", "-i", *java("21+"), *words)
    if request.param == "aarch64":
        command = "/usr/lib/jvm/java-17-openjdk-arm64/bin/java"
        return lambda *words: DEBIAN_AARCH64.run(sandbox, command, "-Xint", *words)
    command = java(8 if request.param.endswith("8") else "21+")
    # A JDK from conda-forge has its libraries three folders above its home.
    home = command[0].parents[3 if (command[0].parents[3] / "conda-meta").exists() else 1]
    return lambda *words: OLD_GLIBC[0].run(sandbox, *command, *words, shows=[home])


def test_the_jar_traces_the_sample_and_reads_the_trace(sandbox, run_java):
    prepare_sample(sandbox)
    result = run_java(f"-Dextrae.output={OUTPUTS}", "-cp", "sdk.jar:.", "sample.Digests", "data")
    assert result.stderr == ""
    check_sample(sandbox, result)
    assert "hash" in run_java("-jar", "sdk.jar", "report", "run.prv").stdout


def test_the_agent_traces_methods(sandbox, run_java):
    prepare_sample(sandbox)
    run_java("-javaagent:agent.jar=output=run.prv,include=sample.*", "-cp", "sdk.jar:.", "sample.Digests", "data")
    labels = paraver_reader.read(sandbox / "run.prv").labels.values()
    assert any("Digests.digest" in label for label in labels)


@each([*MUSL, *OLD_GLIBC])
def test_a_c_host_loads_the_runtime_of_the_jar(sandbox, system):
    with zipfile.ZipFile(SDK_JAR) as jar:
        jar.extractall(sandbox / "jar")
    natives = sandbox / "jar/META-INF/native" / system.platform
    (natives / "bin/extrae").chmod(0o755)
    system.compile(sandbox, HERE / "loading_host.c", "-pthread", "-ldl", "-o", "host")
    assert system.run(sandbox, "./host", natives / "lib/libextrae.so.1", EXTRAE_OUTPUT="run.prv").stderr == ""
    events = [event for event in paraver_reader.read(sandbox / "run.prv").events if event.type == 1000]
    assert [event.value for event in events] == [1, 2, 3, 4]
    assert len({event.thread for event in events}) == 3


def test_gradle_builds_and_runs_the_sample(sandbox):
    for name in ("gradle", "java"):
        shutil.copytree(SOURCE / "samples" / name, sandbox / name)
    shutil.copytree(DIST / "maven", sandbox / "repository")
    add_data(sandbox)
    home = java(17)[0].parents[1]
    gradle = [
        "env",
        "-i",
        f"JAVA_HOME={home}",
        "PATH=/usr/bin:/bin",
        TOOLS / "gradle/bin/gradle",
        "--quiet",
        "--offline",
    ]
    gradle += ["--no-daemon", "--gradle-user-home", sandbox / "home", f"-Dmaven.repo.local={sandbox / 'repository'}"]
    result = sandbox.run(*gradle, "--project-dir", "gradle", "run", "--args=../data")
    assert result.stdout.startswith(hashlib.sha256(b"x" * 10).hexdigest())
    assert [each.name for each in perfetto_reader.read(sandbox / "gradle/run.pftrace").slices].count("hash") == 3


def test_the_plugin_traces_a_pipeline(tmp_path):
    project = Project(tmp_path, archive=PLUGIN)
    project.environment = {name: value for name, value in project.environment.items() if name.startswith("NXF_")}
    installing = [SOURCE / "scripts/install-nextflow-plugin"]
    shutil.rmtree(project.plugin)
    project.environment["PATH"] = f"{java(17)[0].parent}{os.pathsep}/usr/bin{os.pathsep}/bin"
    project.run(*installing, PLUGIN)
    (project / PLUGIN.name).write_bytes(PLUGIN.read_bytes()[:100_000])
    assert "damaged" in project.run(*installing, project / PLUGIN.name, status=1).stderr
    project.write('process GREET {\n  script:\n  "echo hello"\n}\nworkflow { GREET() }\n')
    project.nextflow(*project.with_plugin)
    [output] = tmp_path.glob("*.pftrace")
    assert any("GREET" in each.name for each in perfetto_reader.read(output).slices)
