"""The runtime and the command where all that is newer than Linux 3.10 is refused."""

import errno
import subprocess
import sys

import paraver_reader
import pytest
from conftest import Sandbox
from workloads import BUILD, HERE, compile_program


@pytest.fixture(scope="module")
def old_kernel(tmp_path_factory):
    place = Sandbox(tmp_path_factory.mktemp("old-kernel"))
    place.run("cc", HERE / "old_kernel.c", "-o", "old_kernel")
    if subprocess.run([place / "old_kernel", "true"], check=False).returncode == 125:
        pytest.skip("this machine allows no seccomp filter")
    return place / "old_kernel"


@pytest.fixture(scope="module")
def quick_forks(tmp_path_factory):
    return compile_program(Sandbox(tmp_path_factory.mktemp("forks")), "quick_forks.c", "-O2", "-Wl,-z,now")


@pytest.mark.parametrize(
    ("call", "error"),
    [
        ("os.getrandom(1)", errno.ENOSYS),
        ("os.memfd_create('m')", errno.ENOSYS),
        ("mmap.mmap(-1, 1, mmap.MAP_PRIVATE).madvise(18)", errno.EINVAL),
        ("fcntl.fcntl(open('f', 'w+'), fcntl.F_OFD_SETLK, bytes(32))", errno.EINVAL),
        ("os.open('.', os.O_TMPFILE | os.O_RDWR)", errno.EISDIR),
    ],
)
def test_the_launcher_refuses_what_is_newer(sandbox, old_kernel, call, error):
    script = f"import fcntl, mmap, os\ntry: {call}\nexcept OSError as error: exit(error.errno)"
    sandbox.run(old_kernel, sys.executable, "-c", script, status=error)


@pytest.mark.parametrize("is_old", [True, False], ids=["old kernel", "this kernel"])
@pytest.mark.parametrize("how", ["fork", "clone", "vfork"])
def test_a_child_that_records_at_once_has_its_own_buffers(sandbox, old_kernel, quick_forks, how, is_old):
    children = 50
    sandbox.run(*[old_kernel] * is_old, quick_forks, how, children, EXTRAE_OUTPUT="t.prv")
    rows = {}
    for event in paraver_reader.read(sandbox / "t.prv").events:
        if event.type <= 3:
            rows.setdefault(event.thread, []).append((event.type, event.value))
    numbers = range(1, children + 1)
    if how == "vfork":  # It is no copy, so it records as the thread that waits for it.
        assert list(rows.values()) == [[(kind, number) for number in numbers for kind in (1, 2)]]
    else:
        descendants = [[(kind, number)] for number in numbers for kind in (2, 3)]
        assert list(rows.values()) == [[(1, number) for number in numbers], *descendants]


@pytest.mark.parametrize(
    "case",
    [
        "a forked child is a new task*",
        "any other death keeps the events*",
        "no thread runs among destroyed statics*",
        "a signal during the merge acts at once*",
        "the merger has none of the program's descriptors",
        "a job does not wait for the merge of another*",
        "the host gets no SIGCHLD*",
        "processes that name one output at the same time*",
        "a replica that is killed while idle*",
        "the jobs of a parallel launcher are one run*",
        "run traces a command and its children*",
        "run says what went wrong",
    ],
)
def test_a_case_of_the_main_suite(sandbox, old_kernel, case):
    printed = sandbox.run(old_kernel, BUILD / "tests/extrae_tests", "--no-colors", f"--test-case={case}").stdout
    assert "| 1 passed | 0 failed" in " ".join(printed.split())
