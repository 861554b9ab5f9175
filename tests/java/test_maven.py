"""The Maven build with its JUnit tests, and a user's project against what it installs."""

import hashlib
import re
import shutil
import subprocess
import zipfile

import otf2_reader
import paraver_reader
import perfetto_reader
import pytest
from conftest import BUILD
from jvms import SOURCE, arrows, java

# A repository of the build's own, so that testing installs nothing for the user.
REPOSITORY = BUILD / "maven-repository"
VERSION = re.search(r'SDK_VERSION "(.*)"', (SOURCE / "include/extrae/version.h").read_text())[1]


def maven(directory, *words):
    command = ["mvn", "--batch-mode", "--no-transfer-progress", f"-Dmaven.repo.local={REPOSITORY}", *words]
    result = subprocess.run(command, cwd=directory, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def installing():
    shutil.rmtree(REPOSITORY / "io/extraesdk", ignore_errors=True)
    return maven(SOURCE / "java", f"-Dextrae.build={BUILD}", "install")


@pytest.fixture(scope="module")
def sample(installing, tmp_path_factory):
    directory = shutil.copytree(SOURCE / "samples/java", tmp_path_factory.mktemp("user") / "project")
    maven(directory, "package")
    return directory / "target/digests.jar"


def test_junit_tests_ran(installing):
    totals = re.findall(r"(?m)Tests run: (\d+), Failures: 0, Errors: 0, Skipped: 0$", installing)
    assert len(totals) == 3
    assert "0" not in totals


def test_the_apis_junit_tests_pass_in_java_alone(installing, tmp_path):
    options = ["-Dextrae.backend=java", f"-Dtraces={tmp_path}", "-Dtest=TracerTest,HandoffTest,AttributeTest,SpanTest"]
    said = maven(SOURCE / "java", f"-Dextrae.build={BUILD}", "--projects=sdk", *options, "surefire:test")
    assert re.search(r"(?m)Tests run: \d\d+, Failures: 0, Errors: 0, Skipped: 0$", said)
    # The largest would take Python long, and shows nothing new.
    traces = [perfetto_reader.read(path) for path in tmp_path.iterdir() if path.stat().st_size < 1e6]
    assert len(traces) > 10
    assert not any(trace.states for trace in traces), "the native runtime recorded"
    assert sum(len(trace.flows) for trace in traces) == 14


@pytest.mark.parametrize("artifact", ["extrae-sdk", "extrae-agent"])
def test_an_artifact_has_sources_and_javadoc(installing, artifact):
    stem = REPOSITORY / f"io/extraesdk/{artifact}/{VERSION}/{artifact}-{VERSION}"
    for classifier, extension in (("sources", ".java"), ("javadoc", ".html")):
        with zipfile.ZipFile(f"{stem}-{classifier}.jar") as jar:
            assert any(name.startswith("io/extraesdk/") and name.endswith(extension) for name in jar.namelist())
    with zipfile.ZipFile(f"{stem}-sources.jar") as jar:
        assert "META-INF/LICENSE" in jar.namelist()
        assert not [name for name in jar.namelist() if name.startswith("META-INF/native")]


def test_the_sdk_brings_no_other_dependency(sample):
    with zipfile.ZipFile(sample) as jar:
        packages = {name.split("/")[0] for name in jar.namelist() if name.endswith(".class")}
    # META-INF has the declaration of the SDK's module.
    assert packages == {"sample", "io", "es", "META-INF"}


@pytest.mark.parametrize("release", [8, 17, "21+"])
def test_a_users_project_writes_every_format_in_an_empty_environment(sandbox, sample, release):
    (sandbox / "data").mkdir()
    for size in (10, 20, 30):
        (sandbox / f"data/{size}.txt").write_bytes(b"x" * size)
    command = [
        shutil.which("env"),
        "-i",
        java(release)[0],
        "-Dextrae.output=run.prv,run.otf2,run.pftrace",
        "-jar",
        sample,
    ]
    result = sandbox.run(*command, "data")
    assert result.stderr == ""
    assert result.stdout.startswith(hashlib.sha256(b"x" * 10).hexdigest())

    paraver = paraver_reader.read(sandbox / "run.prv")
    assert paraver.threads == ["main", "pool-1-thread-1", "pool-1-thread-2", "pool-1-thread-3", "Progress"]
    assert {"10.txt", "read", "SUBMIT"} < set(paraver.labels.values())
    for trace in (perfetto_reader.read(sandbox / "run.pftrace"), otf2_reader.read(sandbox / "run.otf2")):
        assert trace.threads == paraver.threads
        slices = sorted(trace.slices, key=lambda each: each.begin)
        assert [each.name for each in slices if each.type == "Phase"] == ["LIST", "SUBMIT", "PRINT"]
        for row in (1, 2, 3):
            assert [each.name for each in slices if (each.thread, each.type) == (row, "Region")] == [
                "digest",
                "read",
                "hash",
            ]
        assert sorted((each.sender, each.receiver) for each in arrows(trace)) == [(0, 1), (0, 2), (0, 3)]
        assert sorted(each.value for each in trace.counters if each.type == "File size") == [10, 20, 30]
        assert [each.value for each in trace.counters if each.type == "Done"] == [100 / 3, 200 / 3, 100]
