"""Builds the project in consumer/ outside the checkout, and checks its programs."""

import os
import shutil
from pathlib import Path

import paraver_reader

SOURCE = Path(__file__).resolve().parents[3]
BUILD = Path(os.environ["TEST_BUILD_DIR"])
PROGRAMS = ("build/programs/with_shared", "build/programs/with_static")
SYSTEM_PATH = "/usr/bin:/bin"


def build_consumer(sandbox, way, *options):
    shutil.copytree(SOURCE / "tests/system/project/consumer", sandbox / "consumer")
    shutil.copy(SOURCE / "tests/system/project/user_program.c", sandbox / "consumer")
    sandbox.run("cmake", "-S", "consumer", "-B", "build", f"-DWAY={way}", *options)
    sandbox.run("cmake", "--build", "build", "-j", os.cpu_count(), timeout=3000)


def clone_working_tree(sandbox):
    """A new repository, which also has what is not committed yet."""
    listing = sandbox.run("git", "-C", SOURCE, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    for name in listing.stdout.split("\0"):
        if (SOURCE / name).is_file():
            (sandbox / "origin" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(SOURCE / name, sandbox / "origin" / name)
    git = ("git", "-C", "origin", "-c", "user.name=Test", "-c", "user.email=test@example.invalid")
    sandbox.run(*git, "init", "--initial-branch=main")
    sandbox.run(*git, "add", "--force", ".")
    sandbox.run(*git, "commit", "--no-gpg-sign", "-m", "All")
    return sandbox / "origin"


def check_trace(path):
    trace = paraver_reader.read(path)
    assert [event.value for event in trace.events if event.type == 1000] == [1, 2, 3]
    assert trace.labels[1000, 2] == "two"


def check_output(sandbox, program, **variables):
    """The program writes its trace with no help from the tests' PATH."""
    (sandbox / "out.prv").unlink(missing_ok=True)
    variables = {"PATH": SYSTEM_PATH, "EXTRAE_OUTPUT": "out.prv"} | variables
    assert sandbox.run(sandbox / program, **variables).stderr == ""
    check_trace(sandbox / "out.prv")


def check_parent_is_undisturbed(sandbox):
    assert "libextrae" in sandbox.run("readelf", "-d", PROGRAMS[0]).stdout
    assert "libextrae" not in sandbox.run("readelf", "-d", PROGRAMS[1]).stdout
    sandbox.run("cmake", "--install", "build", "--prefix", "installed")
    assert [path.name for path in (sandbox / "installed").rglob("*")] == ["bin", "with_static"]
    assert "Total Tests: 0" in sandbox.run("ctest", "--test-dir", "build", "-N").stdout
    cache = (sandbox / "build/CMakeCache.txt").read_text()
    for foreign in ("Java_JAVAC", "EXTRAE_MAVEN", "_Python", "CPACK_SOURCE"):
        assert foreign not in cache
    assert not (sandbox / "build/compile_commands.json").exists()
