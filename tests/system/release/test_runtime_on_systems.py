"""The runtime's promises to a host, on glibc 2.17 and on musl."""

import shutil
import signal
from pathlib import Path

import paraver_reader
import pytest
from artifacts import tarball
from conftest import Sandbox
from systems import MUSL, OLD_GLIBC, each

HOST = Path(__file__).with_name("varied_host.c")
# The emulator has its own idea of clone.
NATIVE = [OLD_GLIBC[0], MUSL[0]]
each_host = pytest.mark.parametrize("host", ["linked", "loading", "static"])


@pytest.fixture(scope="module")
def sdks(tmp_path_factory):
    """Each platform's tarball, with the hosts in its folder."""
    found = {}
    for system in NATIVE:
        place = Sandbox(tmp_path_factory.mktemp(system.name))
        place.run("tar", "xf", tarball(system.platform), "--strip-components=1")
        loading = [f'-DLIBRARY="{place.directory}/lib/libextrae.so"', "-ldl"]
        for name, words in {
            "linked": ["-Llib", "-lextrae", f"-Wl,-rpath,{place.directory}/lib", "-pthread"],
            "loading": [*loading, "-pthread"],
            "loading-without-threads": [*loading, "-DNO_THREADS"],
            "static": ["lib/libextrae.a", "-static-libgcc", "-pthread", "-ldl"],
        }.items():
            system.compile(place, "-Iinclude", HOST, *words, "-o", name)
        found[system.name] = place.directory
    return found


@pytest.fixture
def run(sandbox, sdks, system):
    sdk = sdks[system.name]

    def run_there(program, *words, status=0, **variables):
        variables = {"EXTRAE_OUTPUT": "run.prv", "EXTRAE_HOME": sdk} | variables
        return system.run(sandbox, sdk / program, *words, shows=[sdk], status=status, **variables)

    return run_there


def rows(sandbox):
    values = {}
    for event in paraver_reader.read(sandbox / "run.prv").events:
        if event.type == 1000:
            values.setdefault(event.thread, []).append(event.value)
    return [values[thread] for thread in sorted(values)]


@each(NATIVE)
@pytest.mark.parametrize("host", ["linked", "loading", "loading-without-threads", "static"])
@pytest.mark.parametrize("job", ["fork", "clone"])
def test_a_child_has_its_own_row(sandbox, run, host, job):
    assert run(host, job).stderr == ""
    assert rows(sandbox) == [[1, 2, 3], [4]]


@each(NATIVE)
@each_host
def test_threads_record_on_small_stacks(sandbox, run, host):
    assert run(host, "threads").stderr == ""
    assert rows(sandbox) == [[1], *[list(range(1, 50001))] * 3]


@each(NATIVE)
@each_host
def test_a_signal_handler_records(sandbox, run, host):
    run(host, "handler")
    assert rows(sandbox) == [[1, 2]]


@each(NATIVE)
@each_host
def test_events_survive_a_kill(sandbox, run, host):
    run(host, "kill", status=-signal.SIGKILL)
    run("bin/extrae", "merge", ".", "-o", "run.prv")
    assert rows(sandbox) == [[1]]


@each(NATIVE)
@each_host
@pytest.mark.parametrize("job", ["return", "exit"])
def test_an_exit_beside_a_thread_waits_for_a_merge_that_the_host_does_not_notice(sandbox, run, host, job):
    result = run(host, job, status=7)
    assert (result.stderr, rows(sandbox)) == ("", [[1]])
    if host == "linked":
        assert result.stdout == "written\n"


@each(NATIVE)
def test_a_thread_keeps_its_identity_across_a_merge(sandbox, run):
    run("linked", "mutex")
    assert rows(sandbox) == [[1]]


@each(NATIVE)
def test_a_command_that_cannot_start_is_reported(sandbox, run):
    (sandbox / "bin").mkdir()
    (sandbox / "bin/extrae").touch(0o755)
    assert "cannot start the extrae command" in run("static", "nothing", EXTRAE_HOME=sandbox.directory).stderr
    assert "No such file or directory" in run("bin/extrae", "run", "./absent", status=127).stderr


@each(NATIVE)
def test_an_error_has_its_reason(sandbox, run):
    (sandbox / "file").touch()
    assert "Not a directory" in run("linked", "nothing", EXTRAE_DIR="file/raw").stderr


@pytest.mark.parametrize(("system", "compiler"), [(NATIVE[0], "cc"), (NATIVE[1], "musl-gcc")], ids=["glibc", "musl"])
@pytest.mark.parametrize("options", [[], ["-static"]], ids=["dynamic", "fully static"])
def test_an_archive_links_with_this_machines_compiler(sandbox, sdks, system, compiler, options):
    if shutil.which(compiler) is None:
        pytest.skip(f"there is no {compiler}")
    sdk = sdks[system.name]
    sandbox.run(compiler, f"-I{sdk}/include", HOST, sdk / "lib/libextrae.a", *options, "-pthread", "-ldl", "-o", "host")
    result = sandbox.run(sandbox / "host", "return", status=7, EXTRAE_OUTPUT="run.prv", EXTRAE_HOME=str(sdk))
    assert result.stdout in ("written\n", "missing\n")  # so the exit handlers ran, and the streams were flushed
    assert (result.stderr, rows(sandbox)) == ("", [[1]])
