"""A gcc program under the openmp module behaves as it does on libgomp."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import paraver_reader
import pytest
from threads_support import BUILD, build, starts, traced

OURS = BUILD / "lib/extrae-openmp/libgomp.so.1"
pytestmark = pytest.mark.skipif(not OURS.exists(), reason="the build found no omp-tools.h")
PARALLEL, BODY, CREATED = 60000001, 60000018, 60000024
COUNT = """int count(void) {
      int threads = 0;
      #pragma omp parallel num_threads(3) reduction(+ : threads)
      threads += 1;
      return threads;
    }\n"""
SCAN = """int scan(void) {
      int sum = 0, sums[9];
      #pragma omp parallel for reduction(inscan, + : sum)
      for (int i = 0; i < 9; i++) {
        sum += i;
        #pragma omp scan inclusive(sum)
        sums[i] = sum;
      }
      return sums[8];
    }\n"""


@pytest.fixture(scope="module")
def behaviour(tmp_path_factory):
    program = tmp_path_factory.mktemp("openmp") / "behaviour"
    source = Path(__file__).with_name("openmp_behaviour.cpp")
    subprocess.run(["g++", "-std=c++17", "-fopenmp", source, "-o", program], check=True)
    return program


def gccs_libgomp(sandbox):
    return Path(sandbox.run("gcc", "-print-file-name=libgomp.so.1").stdout.strip()).resolve()


def run_with_module(sandbox, *command, **variables):
    """What was warned of is in `warnings`."""
    result = sandbox.run("extrae", "run", "--with", "openmp", "-o", "t.prv", "--", *command, **variables)
    trace = paraver_reader.read(sandbox / "t.prv")
    trace.stdout = result.stdout
    trace.warnings = [line for line in result.stderr.splitlines() if not line.startswith("extrae: info:")]
    return trace


@pytest.mark.parametrize(
    "setup",
    [
        "true",
        "ulimit -S -s 131072",
        "export GOMP_STACKSIZE=20480 OMP_SCHEDULE=static OMP_NUM_THREADS=3,2 OMP_CANCELLATION=true",
        "export OMP_STACKSIZE=' 12 m' GOMP_STACKSIZE=20480 OMP_SCHEDULE=guided,7 OMP_THREAD_LIMIT=6 OMP_NESTED=true",
        "export OMP_STACKSIZE=much OMP_NUM_THREADS=0 OMP_SCHEDULE=x OMP_DISPLAY_ENV=true OMP_MAX_TASK_PRIORITY=4",
        "export KMP_STACKSIZE=1m KMP_AFFINITY=verbose,compact KMP_ALL_THREADS=1 KMP_SETTINGS=1",
        "export OMP_PROC_BIND=true",
        "export OMP_PLACES=threads OMP_PROC_BIND=spread",
        "export GOMP_CPU_AFFINITY=$(sed -n 's/Cpus_allowed_list:.*[^0-9]//p' /proc/self/status)",
    ],
)
def test_the_settings_are_libgomps(sandbox, behaviour, setup):
    command = ["bash", "-c", f"{setup}; exec {behaviour} settings 2>&1"]
    trace = traced(sandbox, "openmp", *command)
    assert trace.stdout == sandbox.run(*command).stdout
    assert len(starts(trace, BODY)) == 2


def test_constructs_give_libgomps_results(sandbox, behaviour):
    sandbox.environment["OMP_NUM_THREADS"] = "3"
    trace = traced(sandbox, "openmp", behaviour, "constructs")
    assert trace.stdout == sandbox.run(behaviour, "constructs").stdout
    names = {trace.labels[kind, value] for kind in (BODY, CREATED) for value in starts(trace, kind)}
    assert {re.search(r"print_[a-z]+|$", name)[0] for name in names} == {"print_loops", "print_constructs"}


@pytest.mark.parametrize(
    ("variables", "milliseconds"),
    [({}, 3), ({"OMP_WAIT_POLICY": "passive"}, 0), ({"OMP_WAIT_POLICY": "passive", "GOMP_SPINCOUNT": "5M"}, 50)],
)
def test_idle_threads_spin_as_long_as_libgomps(sandbox, variables, milliseconds):
    main = """#include <dlfcn.h>
        int main(void) {
          count();
          printf("%d", ((int (*)(void))dlsym(dlopen("libomp.so.5", RTLD_LAZY), "kmp_get_blocktime"))());
        }"""
    build(sandbox, COUNT + main, "-fopenmp")
    assert traced(sandbox, "openmp", **variables).stdout == str(milliseconds)


def test_a_killed_program_leaves_no_file_in_shared_memory(sandbox):
    build(sandbox, COUNT + 'int main(void) { count(); dprintf(1, "%d", getpid()); raise(SIGKILL); }', "-fopenmp")
    pid = sandbox.run("extrae", "run", "--with", "openmp", "./app", status=137).stdout
    assert not list(Path("/dev/shm").glob(f"__KMP_REGISTERED_LIB_{pid}_*"))


LACKING = {
    "GOMP_target_ext": '_Pragma("omp target map(tofrom : x)") x = 36;',
    "GOMP_loop_start": "x = scan();",
    "GOMP_teams_reg": '_Pragma("omp teams num_teams(36) reduction(+ : x)") x++;',
    "omp_fulfill_event": """omp_event_handle_t event;
        _Pragma("omp parallel") _Pragma("omp single") {
          _Pragma("omp task detach(event) shared(x)") x = 36;
          omp_fulfill_event(event);
        }""",
    "GOACC_parallel_keyed": '_Pragma("acc parallel loop reduction(+ : x)") for (int i = 0; i < 9; i++) x += i;',
}


@pytest.mark.parametrize("entry", LACKING)
def test_a_program_that_needs_more_runs_on_its_own_libgomp(sandbox, entry):
    main = f'int main(void) {{ int x = 0; {LACKING[entry]} printf("%d %d", count(), x); }}'
    source = "#include <omp.h>\n" + COUNT + (SCAN if "scan" in main else "") + main
    build(sandbox, source, "-fopenmp", "-fopenacc", "-foffload=disable", "-Wl,-z,now")
    trace = run_with_module(sandbox, "sh", "-c", "./app; true")
    assert trace.stdout == "3 36"
    (warning,) = trace.warnings
    assert f"OpenMP is not traced: app needs {entry}," in warning


def test_its_own_libgomp_is_the_one_that_the_loader_would_find(sandbox):
    (sandbox / "own").mkdir()
    shutil.copy(gccs_libgomp(sandbox), sandbox / "own/libgomp.so.1")
    main = 'int main(void) { CHECK(scan() == 36); return system("grep -o /own/libgomp /proc/$PPID/maps"); }'
    build(sandbox, SCAN + main, "-fopenmp", "-Wl,--enable-new-dtags,-rpath,$ORIGIN/own")
    assert "/own/libgomp" in run_with_module(sandbox, "./app").stdout


def test_a_library_that_needs_more_may_be_loaded_late(sandbox):
    for name, source in (("count", COUNT), ("scan", SCAN)):
        (sandbox / f"{name}.c").write_text(source)
        sandbox.run("gcc", "-fopenmp", "-shared", "-fPIC", f"{name}.c", "-o", f"{name}.so")
    script = """from ctypes import CDLL
print(CDLL("./count.so").count(), CDLL("libgomp.so.1").omp_set_num_threads(5) * 0, CDLL("./scan.so").scan())
print(CDLL("./count.so").count(), CDLL("libgomp.so.1").omp_get_max_threads())"""
    trace = run_with_module(sandbox, sys.executable, "-c", script)
    assert (trace.stdout, starts(trace, PARALLEL)) == ("3 0 36\n3 5\n", [3])
    (warning,) = trace.warnings
    assert "./scan.so needs GOMP_loop_start," in warning


@pytest.mark.parametrize("name", ["libgomp.so.1", "libgomp-1.so"])
def test_a_bundled_libgomp_is_named_with_a_remedy_that_works(sandbox, name):
    (sandbox / name).write_bytes(gccs_libgomp(sandbox).read_bytes().replace(b"libgomp.so.1\0", name.encode() + b"\0"))
    (sandbox / "app.c").write_text(COUNT + "int main(void) { return count() - 3; }")
    sandbox.run("gcc", "-fopenmp", "-c", "app.c")
    sandbox.run("gcc", "app.o", f"./{name}", "-Wl,--disable-new-dtags,-rpath,$ORIGIN", "-o", "app")
    (warning,) = run_with_module(sandbox, "./app").warnings
    assert f"brings its own libgomp, {sandbox / name}," in warning
    remedy = re.search(r"LD_PRELOAD=(.*)", warning)[1]
    assert len(starts(traced(sandbox, "openmp", LD_PRELOAD=remedy), BODY)) == 3


def test_only_a_static_link_is_called_one(sandbox):
    (sandbox / "app.c").write_text(COUNT + "int main(void) { return count() - 3; }")
    sandbox.run("gcc", "-fopenmp", "-c", "app.c")
    for libraries, cause in (
        (["-static", "-lgomp"], "it is linked statically"),
        (["-l:libgomp.a"], "libgomp is linked statically into it"),
    ):
        sandbox.run("gcc", "app.o", *libraries, "-o", "app")
        assert cause in sandbox.run("extrae", "run", "--with", "openmp", "./app").stderr
    assert "saw nothing to record" in sandbox.run("extrae", "run", "--with", "openmp", "true").stderr


def test_ours_has_every_symbol_of_this_machines_libgomp(sandbox):
    def symbols(library):
        return set(re.findall(r"\S+@@\S+", sandbox.run("nm", "-D", "--defined-only", library).stdout))

    assert symbols(gccs_libgomp(sandbox)) - symbols(OURS) == set()
    assert "GOMP_parallel@@GOMP_4.0" in symbols(OURS)
