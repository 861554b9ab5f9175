"""A merge on several ranks gives what one process gives, and is spread only when every rank runs it."""

import gzip
import re
import shutil
import sys
import zlib

import pytest
from conftest import BUILD, SUPPORT

LAUNCHERS = {
    "openmpi": [
        *("mpirun.openmpi", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"),
        *("--mca", "pml", "ob1", "--mca", "btl", "self,vader", "--mca", "oob_tcp_if_include", "lo"),
        *("--mca", "odls_base_sigkill_timeout", "0"),
    ],
    "mpich": ["mpirun.mpich", "-genv", "UCX_TLS", "self,sm", "-iface", "lo"],
}
SHAPES = ["--slices", "1000-1010,2000", "--nested", "4000"]


@pytest.fixture(params=LAUNCHERS)
def mpirun(request, sandbox):
    launcher = LAUNCHERS[request.param]
    if not shutil.which(launcher[0]) or not (BUILD / f"lib/extrae/merge-{request.param}.so").exists():
        pytest.skip(f"this build has no {request.param}")
    return lambda ranks, *command, **options: sandbox.run(*launcher, "-n", ranks, *command, timeout=120, **options)


def tangle(sandbox, seed=1, tasks=4, records=400, directory="raw"):
    sandbox.run(BUILD / "tests/tangled_job", directory, seed, tasks, records)


def outputs(*names):
    return [word for name in names for word in ("-o", name)]


def take(sandbox):
    """Everything under out/, which is then removed. An anchor has a random id, so a reader stands for it."""
    files = {}
    for path in (sandbox / "out").rglob("*"):
        name = str(path.relative_to(sandbox / "out"))
        if path.suffix == ".otf2":
            files[name] = sandbox.run("otf2-print", path).stdout
            assert "ENTER" in files[name]
        elif path.is_file():
            files[name] = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        else:
            files[name] = "a directory"
    shutil.rmtree(sandbox / "out")
    return files


def differing(left, right):
    return sorted(name for name in left.keys() | right.keys() if left.get(name) != right.get(name))


def gzip_members(path):
    """A part is a member of its own, which shows from outside how many ranks wrote."""
    data, count = path.read_bytes(), 0
    while data:
        member = zlib.decompressobj(31)
        member.decompress(data)
        data, count = member.unused_data, count + 1
    return count


def own_lines(result):
    return [line for line in result.stderr.splitlines() if line.startswith("extrae:")]


@pytest.mark.parametrize(("ranks", "view"), [(1, []), (2, []), (3, ["--task-view"]), (6, [])])
def test_the_files_and_messages_are_those_of_a_serial_merge(sandbox, mpirun, ranks, view):
    tangle(sandbox, seed=ranks)
    names = ("out/a.otf2", "out/b.prv", "out/c.prv.gz", "out/d.pftrace")
    command = ["extrae", "merge", "raw", *view, *SHAPES, *outputs(*names[:: 1 if ranks % 2 else -1])]
    serial = sandbox.run(*command)
    assert "no matching enter" in serial.stderr
    expected = take(sandbox)
    assert {"b.prv", "b.pcf", "b.row", "a.def", "a/0.evt", "d.pftrace"} <= expected.keys()

    spread = mpirun(ranks, *command)
    assert gzip_members(sandbox / "out/c.prv.gz") == (ranks + 1 if ranks > 1 else 1)
    assert differing(take(sandbox), expected) == []
    assert (spread.stdout, own_lines(spread)) == (serial.stdout, own_lines(serial))


def test_the_same_values_get_regions_when_there_are_too_many(sandbox, mpirun):
    tangle(sandbox, tasks=3, records=40_000)
    command = ["extrae", "merge", "raw", "--slices", "2000-2001", *outputs("out/a.otf2", "out/b.prv")]
    sandbox.run(*command)
    expected = take(sandbox)
    assert "ADDITIONAL ATTRIBUTES" in expected["a.otf2"]
    mpirun(2, *command)
    assert differing(take(sandbox), expected) == []


def test_attributes_stay_with_their_calls(sandbox, mpirun):
    flags = [f"-I{SUPPORT.parents[1]}/include", f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib", "-lextrae"]
    sandbox.run("cc", SUPPORT.parent / "offline/read/raw/queries.c", *flags, "-o", "server")
    sandbox.run(sandbox / "server", 400, EXTRAE_ON="1", EXTRAE_DIR="raw", EXTRAE_BUFFER_SIZE="1000")
    command = ["extrae", "merge", "raw", *outputs("out/a.otf2", "out/b.prv")]

    def take_without_string_numbers():
        """Each rank numbers the texts of its own tasks."""
        files = take(sandbox)
        return [files["b.prv"], files["b.pcf"], re.sub(r'" <\d+>', '"', files["a.otf2"])]

    sandbox.run(*command)
    expected = take_without_string_numbers()
    assert expected[2].count("from orders") == 800
    mpirun(3, *command)
    assert take_without_string_numbers() == expected


def test_mpimpi2prv_merges_a_real_run_as_compss_calls_it(sandbox, mpirun):
    sandbox.record("for value in range(1000): event(1000, value)")
    flags = ["-f", "TRACE.mpits", "-no-syn", "-o", "out/a.prv.gz"]
    serial = sandbox.run("mpi2prv", *flags)
    expected = take(sandbox)
    assert mpirun(3, "mpimpi2prv", *flags, "-no-keep-mpits").stdout == serial.stdout
    assert gzip_members(sandbox / "out/a.prv.gz") == 4
    assert differing(take(sandbox), expected) == []
    assert not list(sandbox.directory.rglob("*.mpit"))


def test_a_preloaded_mpi_module_leaves_the_merge_alone(sandbox, mpirun):
    tangle(sandbox)
    command = ("env", f"LD_PRELOAD={BUILD}/lib/libextrae-mpi.so", "extrae", "merge", "--parallel", "raw", "-o", "a.prv")
    mpirun(2, *command, EXTRAE_ON="1", EXTRAE_DIR="of_merge")
    assert not (sandbox / "of_merge").exists()


def test_rank_0_converts_a_paraver_trace(sandbox, mpirun):
    tangle(sandbox)
    sandbox.run("extrae", "merge", "raw", "-o", "in.prv")
    command = ["extrae", "convert", "in.prv", "-o", "out/a.otf2"]
    serial = sandbox.run(*command)
    expected = take(sandbox)
    assert mpirun(2, *command).stdout == serial.stdout
    assert differing(take(sandbox), expected) == []


@pytest.mark.parametrize("start", ["", "exec"])
def test_a_merge_that_one_rank_starts_stays_serial(sandbox, mpirun, start):
    tangle(sandbox)
    (sandbox / "first-only").write_text(
        f'#!/bin/sh\nif [ "${{PMI_RANK:-$OMPI_COMM_WORLD_RANK}}" = 0 ]; then {start} "$@"; fi\nexit\n'
    )
    (sandbox / "first-only").chmod(0o755)
    result = mpirun(2, "./first-only", "extrae", "merge", "raw", "-o", "a.prv.gz")
    assert gzip_members(sandbox / "a.prv.gz") == 1
    assert ("add --parallel" in result.stderr) == (start == "exec")


def test_a_merge_beside_another_program_stays_serial(sandbox, mpirun):
    tangle(sandbox)
    mpirun(1, "mpimpi2prv", "raw", "-o", "a.prv.gz", ":", "-n", 1, "true")
    assert gzip_members(sandbox / "a.prv.gz") == 1


def test_a_traced_rank_writes_its_own_output(sandbox, mpirun):
    program = "from traced_api import *; event(1000, 1)"
    mpirun(2, sys.executable, "-Bc", program, EXTRAE_OUTPUT="a.prv.gz", PYTHONPATH=str(SUPPORT))
    assert gzip_members(sandbox / "a.prv.gz") == 1


def through_script(setup, *names):
    """Rank 1 runs `setup` first."""
    script = f'if [ "${{PMI_RANK:-$OMPI_COMM_WORLD_RANK}}" = 1 ]; then {setup}; fi; "$@"'
    return ["sh", "-c", script, "sh", "extrae", "merge", "--parallel", "raw", *outputs(*names)]


def test_the_flag_spreads_a_merge_that_a_script_starts(sandbox, mpirun):
    tangle(sandbox)
    mpirun(2, *through_script("true", "a.prv.gz"))
    assert gzip_members(sandbox / "a.prv.gz") == 3


@pytest.mark.parametrize(
    ("prepare", "cause", "survivors"),
    [
        (lambda sandbox: None, "raw", []),
        (lambda sandbox: tangle(sandbox, seed=2, directory="other/raw"), "same command and raw files", ["c.pftrace"]),
        (lambda sandbox: shutil.copytree(sandbox / "raw", sandbox / "other/raw"), None, None),
    ],
    ids=["no input", "another input", "a copy of the input"],
)
def test_a_rank_that_sees_other_files(sandbox, mpirun, prepare, cause, survivors):
    tangle(sandbox)
    (sandbox / "other").mkdir()
    (sandbox / "out").mkdir()
    prepare(sandbox)
    names = [sandbox / "out" / name for name in ("a.prv", "b.otf2", "c.pftrace")]
    result = mpirun(3, *through_script("cd other", *names), status=1 if cause else 0)
    if cause:
        errors = [line for line in own_lines(result) if "error" in line]
        assert len(errors) == len(set(errors)) > 0
        assert all(cause in line for line in errors)
        assert sorted(take(sandbox)) == survivors


def test_a_rank_that_cannot_write_leaves_the_old_trace_and_spares_other_outputs(sandbox, mpirun):
    tangle(sandbox)
    (sandbox / "other").mkdir()
    (sandbox / "other/raw").symlink_to("../raw")
    (sandbox / "other/out").write_text("in the way")
    (sandbox / "out").mkdir()
    (sandbox / "out/a.prv").write_text("old")
    result = mpirun(3, *through_script("cd other", "out/a.prv", "out/b.otf2", sandbox / "good.prv"), status=1)
    assert result.stderr.count("error: rank 1: cannot create out") == 2
    assert take(sandbox) == {"a.prv": b"old"}
    sandbox.run("extrae", "merge", "raw", "-o", "serial.prv")
    assert (sandbox / "good.prv").read_bytes() == (sandbox / "serial.prv").read_bytes()


def test_wrong_usage_is_reported_once(mpirun):
    assert len(own_lines(mpirun(3, "extrae", "merge", "raw", "-o", "a.txt", status=2))) == 1


def test_rank_0_merges_alone_if_the_command_has_no_bridge(sandbox, mpirun):
    tangle(sandbox)
    (sandbox / "bin").mkdir()
    shutil.copy(BUILD / "bin/extrae", sandbox / "bin")
    result = mpirun(3, "bin/extrae", "merge", "raw", "-o", "a.prv.gz")
    assert result.stdout.count("4 tasks") == result.stderr.count("rank 0 merged alone") == 1
    assert gzip_members(sandbox / "a.prv.gz") == 1


def test_an_install_says_whether_it_has_the_parallel_merge(sandbox, prefix):
    has_bridge = any(prefix.glob("lib/extrae/merge-*.so"))
    assert ("enable-parallel-merge" in sandbox.run(prefix / "etc/configured.sh").stdout) == has_bridge
    assert "mpi2prv" in sandbox.run(prefix / "bin/mpimpi2prv", "-h").stdout
    assert "libmpi" not in sandbox.run("readelf", "-d", prefix / "bin/extrae").stdout
