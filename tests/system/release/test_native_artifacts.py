"""The tarballs and wheels of a release, each on the oldest system that it is for."""

import os
import shutil
import sys
from pathlib import Path

import paraver_reader
import perfetto_reader
import pytest
from artifacts import tarball, wheel, wheel_tag
from systems import MUSL, OLD_GLIBC, SOURCE, TOOLS, each

HERE = Path(__file__).parent
SYSTEMS = [*OLD_GLIBC, *MUSL]


def unpack_tarball(sandbox, system):
    (sandbox / "sdk").mkdir()
    sandbox.run("tar", "xf", tarball(system.platform), "--strip-components=1", "-C", "sdk")
    return sandbox / "sdk"


def install_wheel(sandbox, system):
    """pip refuses a wheel whose tags do not suit that platform and Python."""
    target = ["--platform", wheel_tag(system.platform), "--python-version", "3.10", "--only-binary", ":all:"]
    sandbox.run(
        sys.executable, "-m", "pip", "install", "--no-index", *target, "--target", "site", wheel(system.platform)
    )
    return sandbox / "site/extrae"


@each(SYSTEMS)
@pytest.mark.parametrize("library", ["libextrae.so", "libextrae.a"])
def test_a_program_built_against_a_tarball_writes_its_trace(sandbox, system, library):
    sdk = unpack_tarball(sandbox, system)
    linking = [sdk / "lib" / library, f"-Wl,-rpath,{sdk}/lib", "-pthread", "-ldl"]
    system.compile(sandbox, "-I", sdk / "include", SOURCE / "samples/c/primes.c", *linking, "-o", "primes")
    home = {"EXTRAE_HOME": sdk} if library.endswith(".a") else {}
    result = system.run(sandbox, "./primes", EXTRAE_OUTPUT="run.pftrace,run.html", **home)
    assert (result.stdout.split(), result.stderr) == (["1229", "1033", "983"], "")
    trace = perfetto_reader.read(sandbox / "run.pftrace")
    assert [each.name for each in trace.slices].count("block") == 3
    assert [each.value for each in trace.counters if each.type == "Primes"] == [1229, 1033, 983]


@each(SYSTEMS)
@pytest.mark.parametrize("install", [unpack_tarball, install_wheel], ids=["tarball", "wheel"])
def test_the_modules_trace_an_unchanged_program(sandbox, system, install):
    command = install(sandbox, system) / "bin/extrae"
    system.compile(sandbox, HERE / "untraced.c", "-pthread", "-o", "untraced")
    result = system.run(sandbox, command, "run", "--with", "pthread,io", "-o", "run.pftrace", "./untraced")
    assert result.stdout == "saved\n"
    names = {each.name.removesuffix("()") for each in perfetto_reader.read(sandbox / "run.pftrace").slices}
    assert {"pthread_create", "pthread_join", "write"} <= names


@each(SYSTEMS)
def test_a_wheel_traces_python(sandbox, system):
    home = TOOLS / f"python-{system.processor}"
    if system in MUSL:
        variable = f"TEST_MUSL_PYTHON_{system.processor.upper()}"
        if variable not in os.environ:
            pytest.skip(f"no registry has a Python for musl; name the prefix of one in {variable}")
        home = Path(os.environ[variable])
    install_wheel(sandbox, system)
    shutil.copy(HERE / "traced.py", sandbox / "site")
    assert system.run(sandbox, home / "bin/python3", "-B", "site/traced.py", shows=[home]).stderr == ""
    trace = paraver_reader.read(sandbox / "run.prv")
    assert {"load", "work"} <= set(trace.labels.values())
    assert len(trace.threads) == 2
