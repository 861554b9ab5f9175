"""A replay of the calls of COMPSs 3.3, and of its scripts' work on the raw files. COMPSs itself does not run here."""

import shutil
from collections import Counter
from pathlib import Path

import jvms
import paraver_reader
import pytest
from conftest import BUILD, Sandbox
from mpi_jobs import LAUNCHERS, Mpi, arrows, values
from python_programs import PYTHON

PROGRAMS = Path(__file__).parent / "compss"
TASK, SYNC, USER_CODE = 8_000_000, 8_000_666, 9_000_100
FLAGS = ["-f", "out/TRACE.mpits", "-no-syn", "-o", "out/run.prv"]
# Hosts 0 to 2 are JVMs, and host 3 is a shell worker with two slots.
ROWS = [f"THREAD 1.{task}.{thread + 1}" for task, count in enumerate([2, 3, 3, 2], 1) for thread in range(count)]


def variables_for(directory, prefix):
    """Makes the directory with its XML."""
    directory.mkdir()
    xml = (PROGRAMS / "extrae.xml").read_text().replace("@DIRECTORY@", f"{directory}/")
    (directory / "extrae.xml").write_text(xml)
    return {
        "EXTRAE_HOME": f"{prefix}/",
        "EXTRAE_LIB": f"{prefix}//lib",
        "EXTRAE_CONFIG_FILE": str(directory / "extrae.xml"),
        "EXTRAE_USE_POSIX_CLOCK": "0",
        "LD_LIBRARY_PATH": f"{prefix}//lib",
    }


def run_shell_worker(directory, prefix):
    variables = variables_for(directory, prefix) | {"EXTRAE_BUFFER_SIZE": "100"}
    for words in ["init 3 2", f"emit 0 {TASK} 30", f"emit 1 {TASK} 31", f"emit 1 {TASK} 0", f"emit 0 {TASK} 0"]:
        Sandbox(directory).run(prefix / "bin/extrae-cmd", *words.split(), **variables)


@pytest.fixture(scope="module")
def packages(tmp_path_factory, prefix):
    """Each node's archive. The directory in which it ran is gone."""
    jar = prefix / "lib/javatrace.jar"
    if not jar.exists():
        pytest.skip("this build has no Java")
    place = Sandbox(tmp_path_factory.mktemp("nodes"))
    java = jvms.java("8+")
    place.run(java[0].with_name("javac"), "-cp", jar, "-d", ".", PROGRAMS / "CompssReplay.java")
    for host in range(3):
        variables = variables_for(place / f"node{host}", prefix) | {"LD_PRELOAD": f"{prefix}//lib/libpttrace.so"}
        assert place.run(*java, "-cp", f"{jar}:.", "CompssReplay", host, **variables).stdout == ""
        # A child that keeps the preload is told not to start, and must add nothing to the list.
        place.run("true", EXTRAE_SKIP_AUTO_LIBRARY_INITIALIZE="1", **variables)
    run_shell_worker(place / "node3", prefix)
    for host in range(4):
        place.run("bash", "-ec", 'cd "$0"; tar czf "../$0.tar.gz" ./TRACE.mpits ./set-*', f"node{host}")
        shutil.rmtree(place / f"node{host}")
    return sorted(place.directory.glob("*.tar.gz"))


@pytest.fixture
def gathered(sandbox, packages):
    """A sandbox with every node's files and one list in out/."""
    script = """
        mkdir -p out "$1"; tar -C "$1" -xzf "$0"
        sed -e 's|//|/|g' -e "s|^${0%.tar.gz}/|$PWD/out//|" "$1/TRACE.mpits" >> out/TRACE.mpits
        cp -r "$1"/set-0 out; rm -r "$1"
    """
    for package in reversed(packages):
        sandbox.run("bash", "-ec", script, package, "unpacked")
    listed = [line.split() for line in (sandbox / "out/TRACE.mpits").read_text().splitlines()]
    assert [(Path(path).exists(), word) for path, word in listed] == [(True, "named")] * 4
    sandbox.environment["COMPSS_HOME"] = str(sandbox.directory)
    return sandbox


def check_run(sandbox, result):
    trace = paraver_reader.read(sandbox / "out/run.prv")
    assert trace.threads == ROWS
    tasks = {name: found for row, name in enumerate(ROWS) if (found := values(trace, row, TASK))}
    assert tasks == {
        "THREAD 1.2.2": [10, 0],
        "THREAD 1.2.3": [11, 0, 12, 0],
        "THREAD 1.3.2": [20, 0],
        "THREAD 1.3.3": [21, 0, 22, 0],
        "THREAD 1.4.1": [30, 0],
        "THREAD 1.4.2": [31, 0],
    }
    assert [ROWS[event.thread] for event in trace.events if (event.type, event.value) == (SYNC, 1)] == [
        f"THREAD 1.{task}.1" for task in (1, 2, 3)
    ]
    # Transfers have the receiver's size. As in Extrae, dependencies pair only on host 1, which they all name.
    assert arrows(trace) == Counter({(1, 2, 77, 1000): 1, (1, 5, 77, 2000): 1, (3, 4, 10, 0): 2})
    assert "2 sends with no matching receive" in result.stderr
    assert "2 receives with no matching send" in result.stderr
    assert result.stderr.count("warning") == 2, result.stderr
    # Its tools find the tasks' names by these very spaces.
    labels = f"\n0    {TASK}    Task\nVALUES\n0      End\n10      split\n20      count\n\n"
    assert labels in (sandbox / "out/run.pcf").read_text()


def test_a_replay_of_four_nodes_merges_after_packing(gathered, prefix):
    check_run(gathered, gathered.run(prefix / "bin/mpi2prv", *FLAGS))


@pytest.mark.parametrize("mpi", LAUNCHERS)
def test_the_replay_merges_under_mpi(gathered, prefix, mpi):
    launcher = Mpi(mpi).require().launcher(2)
    gathered.run("bash", "-ec", '"$0" | grep enable-parallel-merge', prefix / "etc/configured.sh")
    check_run(gathered, gathered.run(*launcher, prefix / "bin/mpimpi2prv", *FLAGS))


def test_a_flag_keeps_the_names_of_threads(gathered, prefix):
    assert "-no-compss" in gathered.run(prefix / "bin/mpi2prv", *FLAGS).stderr
    gathered.run(prefix / "bin/mpi2prv", *FLAGS, "-no-compss")
    assert paraver_reader.read(gathered / "out/run.prv").threads[1:3] == ["main", "Thread-0"]


def test_each_process_of_a_replayed_python_worker_is_an_application(sandbox, prefix):
    if not (BUILD / "libexec/pyextrae").exists():
        pytest.skip("this build has no Python")
    variables = variables_for(sandbox / "python", prefix) | {"PYTHONPATH": f"{prefix}/libexec/:{prefix}/lib/"}
    sandbox.run(PYTHON, "-B", PROGRAMS / "python_worker.py", **variables)
    (sandbox / "python").rename(sandbox / "out")
    sandbox.run("sed", "-i", "-e", "s|/python/set-|/out/set-|", "-e", "$G", "out/TRACE.mpits")
    assert "warning" not in sandbox.run(prefix / "bin/mpi2prv", *FLAGS, "-compss").stderr
    trace = paraver_reader.read(sandbox / "out/run.prv")
    assert trace.threads == ["THREAD 1.1.1", "THREAD 2.1.1", "THREAD 3.1.1"]
    assert values(trace, 0, SYNC)[:2] == [1, 0]
    assert [values(trace, row, USER_CODE) for row in range(3)] == [[], [1, 0], [2, 0]]
