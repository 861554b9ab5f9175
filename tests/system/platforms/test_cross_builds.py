"""The runtime, built for other processors as docs/platforms.md says, run under qemu, and merged here."""

import os
import platform
import shutil
import signal
from dataclasses import dataclass
from pathlib import Path

import paraver_reader
import pytest
from conftest import Sandbox
from workloads import BUILD, SOURCE, check_workload, compile_program

TRIPLES = {"aarch64": "aarch64-linux-gnu", "ppc64le": "powerpc64le-linux-gnu", "riscv64": "riscv64-linux-gnu"}
HAS_MODULES = os.environ.get("TEST_CROSS_MODULES") == "1"
# A thousandth of the pause. An emulator takes microseconds to read two clocks.
TOLERANCE_NS = 100_000


@dataclass
class Target:
    processor: str
    prefix: Path

    def tool(self, name):
        return f"{TRIPLES[self.processor]}-{name}"

    def emulator(self, *options):
        return [f"qemu-{self.processor}", "-L", f"/usr/{TRIPLES[self.processor]}", *options]

    def compile(self, sandbox, *words):
        return compile_program(sandbox, *words, compiler=self.tool("gcc"), libraries=self.prefix / "lib")


@pytest.fixture(scope="module", params=TRIPLES)
def target(request, tmp_path_factory):
    place = Sandbox(tmp_path_factory.mktemp(request.param))
    target = Target(request.param, place / "prefix")
    if target.processor == platform.machine():
        pytest.skip("it is this machine's own processor")
    if target.processor != "aarch64" and not HAS_MODULES:
        pytest.skip("its build is slow, and scripts/test-platforms has it")
    for tool in (target.tool("g++"), target.emulator()[0]):
        if not shutil.which(tool):
            pytest.skip(f"{tool} is not installed")
    # Kept between runs, which then compile only what has changed.
    build = BUILD / ("cross-modules" if HAS_MODULES else "cross") / target.processor
    toolchain = SOURCE / f"cmake/toolchains/{target.processor}.cmake"
    options = ["-DEXTRAE_BUILD_COMMAND=OFF", "-DEXTRAE_BUILD_JAVA=OFF", f"-DEXTRAE_BUILD_MODULES={HAS_MODULES}"]
    place.run("cmake", "-S", SOURCE, "-B", build, "--toolchain", toolchain, *options, "-DEXTRAE_WARNINGS_AS_ERRORS=ON")
    place.run("cmake", "--build", build, "-j", os.cpu_count(), timeout=1500)
    place.run("cmake", "--install", build, "--prefix", target.prefix)
    return target


@pytest.mark.parametrize(
    ("clock", "ending"), [("counter", "exit"), ("counter", "kill"), ("system", "kill"), ("monotonic_raw", "exit")]
)
def test_a_trace_is_whole_and_agrees_with_the_system_clock(sandbox, target, clock, ending):
    status = -signal.SIGKILL if ending == "kill" else 0
    run = sandbox.run(
        *target.emulator(), target.compile(sandbox), ending, status=status, EXTRAE_ON="1", EXTRAE_CLOCK=clock
    )
    assert run.stderr == ""
    tables = check_workload(sandbox, run.stdout, clock, TOLERANCE_NS)
    assert tables["nodes"]["rows"][0]["processor"] == target.processor


def test_large_pages_and_a_kernel_that_keeps_time_otherwise(sandbox, target):
    """The emulator shows this machine's clock source, which is not the target's counter."""
    command = [*target.emulator("-p", 65536), target.compile(sandbox), "kill"]
    run = sandbox.run(*command, status=-signal.SIGKILL, EXTRAE_ON="1")
    assert run.stderr == ""
    node = check_workload(sandbox, run.stdout, "system", TOLERANCE_NS)["nodes"]["rows"][0]
    assert node["page_bytes"] == (4096 if target.processor == "riscv64" else 65536)  # RISC-V has no other size


def test_the_runtime_needs_only_the_c_library(sandbox, target):
    dynamic = sandbox.run("readelf", "-d", target.prefix / "lib/libextrae.so").stdout
    needed = [line.split("[")[1] for line in dynamic.splitlines() if "NEEDED" in line]
    assert needed
    assert all(name.startswith(("libc.so", "ld-linux", "ld64.so")) for name in needed), needed
    assert "STATIC_TLS" not in dynamic
    assert "__atomic" not in sandbox.run(target.tool("nm"), "-u", target.prefix / "lib/libextrae.a").stdout


def test_a_project_builds_against_the_install_with_its_toolchain_file(sandbox, target):
    shutil.copytree(SOURCE / "tests/system/project/consumer", sandbox / "consumer")
    shutil.copy(SOURCE / "tests/system/project/user_program.c", sandbox / "consumer")
    toolchain = target.prefix / f"share/extrae/toolchains/{target.processor}.cmake"
    options = ["--toolchain", toolchain, f"-DCMAKE_PREFIX_PATH={target.prefix}", "-DWAY=find_package"]
    sandbox.run("cmake", "-S", "consumer", "-B", "build", *options)
    sandbox.run("cmake", "--build", "build")
    for program in ("with_shared", "with_static"):
        sandbox.run("extrae", "run", "-o", f"{program}.prv", "--", *target.emulator(), f"build/programs/{program}")
        trace = paraver_reader.read(sandbox / f"{program}.prv")
        assert [event.value for event in trace.events if event.type == 1000] == [1, 2, 3]


@pytest.mark.skipif(not HAS_MODULES, reason="scripts/test-platforms cross-builds the modules")
def test_functions_nest_and_samples_find_their_function(sandbox, target):
    modules = ["-Wl,--no-as-needed", "-lextrae-functions", "-lextrae-sampling"]
    program = target.compile(sandbox, "nested.c", "-O1", "-finstrument-functions", *modules)
    sandbox.run("extrae", "run", "-o", "t.prv", "--", *target.emulator(), program, EXTRAE_SAMPLING_PERIOD="5ms")
    trace = paraver_reader.read(sandbox / "t.prv")

    def names(event_type):
        events = [event for event in trace.events if event.type == event_type]
        return [trace.labels[event_type, event.value] if event.value else "-" for event in events]

    assert " ".join(names(60000019)) == "main outer spin - leap - - spin - -"
    assert "spin" in names(30000000)
