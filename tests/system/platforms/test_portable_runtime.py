"""The runtime and the JNI shim of the portable builds for x86-64. scripts/test-release has all the rest."""

import paraver_reader
import pytest
from portable_binaries import demands_of
from systems import MUSL, OLD_GLIBC, SOURCE, each

SYSTEMS = [OLD_GLIBC[0], MUSL[0]]


def libraries_for(system):
    folder = SOURCE / "build/portable" / system.platform / "lib"
    if not (folder / "libjavaseqtrace.so").exists():
        pytest.skip("there is no portable build; scripts/test makes one on Debian 12 for x86-64, with micromamba")
    return folder


@each(SYSTEMS)
def test_the_libraries_need_nothing_newer(system):
    for name in ("libextrae.so.1", "libjavaseqtrace.so"):
        assert demands_of(libraries_for(system) / name, system.platform) == []


def test_a_newer_symbol_version_is_noticed(sandbox):
    (sandbox / "newer.c").write_text("#include <sys/random.h>\nlong fill(char* byte) { return getrandom(byte, 1, 0); }")
    sandbox.run("cc", "-shared", "-fPIC", "newer.c", "-o", "newer.so")
    assert "the symbol version GLIBC_2.25" in demands_of(sandbox / "newer.so", "linux-x86_64")


@each(SYSTEMS)
def test_a_host_loads_the_runtime_there(sandbox, system):
    libraries = libraries_for(system)
    system.compile(sandbox, SOURCE / "tests/system/release/loading_host.c", "-pthread", "-ldl", "-o", "host")
    assert system.run(sandbox, "./host", libraries / "libextrae.so.1", shows=[libraries], EXTRAE_ON=1).stderr == ""
    sandbox.run("extrae", "merge", ".", "-o", "run.prv")
    assert [event.value for event in paraver_reader.read(sandbox / "run.prv").events if event.type == 1000] == [
        1,
        2,
        3,
        4,
    ]
