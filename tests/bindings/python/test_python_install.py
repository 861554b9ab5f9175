"""The packages in an install, and beside other languages."""

import shutil
from pathlib import Path

import perfetto_reader
import pytest
from conftest import BUILD
from python_programs import PYTHON, SAMPLE, SOURCE, check_sample, check_wheel, regions, run


def test_the_sample_runs_against_a_moved_install(sandbox):
    # Only the folders that it needs, since the top one writes a manifest into the build.
    for folder in ("src", "bindings/python"):
        sandbox.run("cmake", "--install", BUILD / folder, "--prefix", sandbox / "first")
    (sandbox / "first").rename(sandbox / "prefix")
    (sandbox / "prefix/etc").mkdir(exist_ok=True)
    shutil.copy(SOURCE / "cmake/extrae.sh", sandbox / "prefix/etc")
    script = '. prefix/etc/extrae.sh && unset LD_LIBRARY_PATH && "$0" "$1"'
    check_sample(sandbox.run("env", "-i", "bash", "-c", script, PYTHON, SAMPLE), sandbox.directory)


def test_the_wheels_files_trace_by_themselves(sandbox):
    sandbox.run("cmake", "--install", BUILD / "bindings/python", "--component", "wheel", "--prefix", "site")
    assert not [path for path in (sandbox / "site").rglob("*") if path.is_symlink()]
    check_wheel(sandbox, PYTHON, sandbox / "site/extrae", f"PYTHONPATH={sandbox / 'site'}")


def test_java_cpp_and_python_in_one_process_give_one_trace(sandbox):
    jar = BUILD / "share/java/extrae-sdk.jar"
    if not jar.exists():
        pytest.skip("there is no JDK, or EXTRAE_BUILD_JAVA is off")
    jdk, here = Path(shutil.which("javac")).resolve().parents[1], Path(__file__).parent
    jvm = next(jdk.glob("**/server/libjvm.so"))
    sandbox.run("javac", "-cp", jar, "-d", ".", here / "Guest.java")
    run(
        sandbox,
        f"""
        import ctypes, extrae
        with extrae.Session("t.pftrace"), extrae.region("Python"):
            ctypes.CDLL("{jvm}", ctypes.RTLD_GLOBAL)
            assert ctypes.CDLL("{BUILD}/tests/libjvm_host.so").call_java(b"-Djava.class.path=.:{jar}") == 0
        """,
    )
    found = perfetto_reader.read(sandbox / "t.pftrace")
    assert regions(found) == [("MainThread", "Python", 0), ("MainThread", "C++", 1), ("MainThread", "Java", 2)]
    assert len(list(sandbox.directory.glob("set-0/*.mpit"))) == 1
