"""The ways in which other projects find us. Those that compile us again are in tests/system/packaging."""

import paraver_reader
import pytest
from consumers import PROGRAMS, SOURCE, build_consumer, check_output, check_parent_is_undisturbed


def test_find_package(sandbox, prefix):
    build_consumer(sandbox, "find_package", f"-DCMAKE_PREFIX_PATH={prefix}")
    check_output(sandbox, PROGRAMS[0])
    check_output(sandbox, PROGRAMS[1], EXTRAE_HOME=str(prefix))
    check_parent_is_undisturbed(sandbox)


def test_pkg_config_links_statically(installed):
    flags = installed.run("pkg-config", "--static", "--cflags", "--libs", "extrae").stdout.split()
    installed.run("cc", "-static", SOURCE / "tests/system/project/user_program.c", *flags)
    check_output(installed, "a.out")


@pytest.mark.parametrize("name", ["weak", "lookup"])
def test_a_program_that_looks_for_the_api_runs_with_it_and_without(installed, prefix, name):
    installed.run("cc", "-fPIE", "-pie", SOURCE / f"samples/optional/{name}.c", "-o", name, "-ldl")
    program = installed / name
    assert installed.run(program, EXTRAE_OUTPUT="none.prv").stdout == "not traced\n"
    assert "--preload" in installed.run("extrae", "run", "-o", "none.prv", program).stderr
    assert not (installed / "none.prv").exists()
    assert installed.run("extrae", "run", "--preload", "-o", "run.prv", program).stdout == "traced\n"
    installed.run(program, LD_PRELOAD=f"{prefix}/lib/libseqtrace.so", EXTRAE_OUTPUT="by_hand.prv")
    for output in ("run.prv", "by_hand.prv"):
        assert [event.value for event in paraver_reader.read(installed / output).events if event.type == 1000] == [1, 0]


def test_preload_keeps_the_users_libraries_first(installed, prefix):
    result = installed.run("extrae", "run", "--preload", "printenv", "LD_PRELOAD", LD_PRELOAD="libm.so.6")
    assert result.stdout == f"libm.so.6:{prefix}/lib/libextrae_preload_runtime.so\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("unset MANPATH PYTHONPATH", "P/share/man: P/libexec:P/lib"),
        ("MANPATH=/m PYTHONPATH=/p", "P/share/man:/m P/libexec:P/lib:/p"),
    ],
)
def test_the_environment_script_keeps_the_defaults(sandbox, prefix, before, after):
    result = sandbox.run("bash", "-euc", f'{before}; . "$0"; printenv MANPATH PYTHONPATH', prefix / "etc/extrae.sh")
    assert result.stdout.replace(str(prefix), "P").split() == after.split()
