"""Does what a page shows, block after block in one directory, as its reader would."""

import re
import shutil
from pathlib import Path

import givens
import paraver_reader
import pytest
from manual import SOURCE

# Launchers keep to shared memory and loopback, and start more ranks than there are cores.
LOCAL_MPI = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMPI_MCA_memory": "^patcher",
    "UCX_TLS": "self,sm",
}
OPTIONAL_TOOLS = {"gfortran", "java", "javac", "mpirun", "mvn", "oshcc", "otf2-print", "python"}
WRITTEN = re.compile(r"(?:\s-o |--starter |--generate |OUTPUT=|output=|# writes )([\w./%-]+)")
COMPLAINT = re.compile(r"^(nf-)?extrae: .*(ignor(ing|es)|unknown|no effect|tracing is off|error).*", re.M | re.I)
TRACERS_OWN_TYPES = range(40000000, 40001000)

# For a fragment, the rest of its program.
C_FRAME = """#include <extrae/extrae.h>
#include <stddef.h>
static void work(void) { Extrae_event(1, 1); }
int main(void) {\n%s}
"""
CPP_FRAME = """struct Solver {
  int left = 3;
  void run();
  bool done() { return left == 0; }
  double step() { return --left; }
};
%s"""
JAVA_FRAME = """import es.bsc.cepbatools.extrae.Wrapper;
import io.extraesdk.*;
import java.util.concurrent.*;
public class Main {
  static long id = 7;
  static String sql = "select 1", key = "orders";
  static String explain(Object of) { return ""; }
  static String query(long id) { return ""; }
  static String render(String rows) { return rows; }
  static int run(String sql) { return 1; }
  static void load() {}
  static void work() { Tracer.event(1, 1); }
  public static void main(String[] arguments) {\n%s}
}
"""
PYTHON_FRAME = "import extrae\ndef work(): extrae.event(1, 1)\n%s"
CMAKE_FRAME = """cmake_minimum_required(VERSION 3.22)
project(App C)
add_executable(app "%s/samples/c/primes.c")
%%s"""


class Reader:
    def __init__(self, sandbox, supplies):
        self.sandbox = sandbox
        self.supplies = supplies
        sandbox.environment |= LOCAL_MPI | {"SCRATCH": str(sandbox / "scratch")}

    def follow(self, block):
        action = getattr(self, f"_{block.language}", None)
        assert action, f"{block.place}: nothing runs the language '{block.language}'; see tests/system/docs/manual.py"
        print(f"{block.place}\n{block.code}")
        action(block.code)

    def _sh(self, code):
        for tool in OPTIONAL_TOOLS & set(code.split()):
            if not shutil.which(tool, path=self.sandbox.environment["PATH"]):
                pytest.skip(f"there is no {tool}")
        written = WRITTEN.findall(code)
        for name in written:
            (self.sandbox / name).unlink(missing_ok=True)
        for name in givens.named_in(code):
            if name not in written and not (self.sandbox / name).exists():
                self.supplies.copy(name, self.sandbox.directory)
        # A job in the background is waited for, so that the next line does not race with it.
        script = re.sub(r" &$", " & wait $!", code, flags=re.M)
        # The next block gets this one's variables and directory.
        script += "\nenv -0 >&3"
        state = self.sandbox / ".environment"
        result = self.sandbox.run("bash", "-eo", "pipefail", "-c", f'exec 3>"$0"\n{script}', state, timeout=3000)
        self.sandbox.environment = dict(entry.split("=", 1) for entry in state.read_text().split("\0") if entry)
        self.sandbox.directory = Path(self.sandbox.environment["PWD"])
        assert not COMPLAINT.search(result.stdout + result.stderr), result.stdout + result.stderr
        for name in written:
            assert list(self.sandbox.directory.glob(re.sub("RUN_NAME|%.", "*", name))), f"{name} was not written"

    def _program(self, file, text, build, start):
        """It must record something of its own. Later blocks find it under the name that the manual uses."""
        (self.sandbox / file).write_text(text)
        for earlier in self.sandbox.directory.glob("run.*"):
            earlier.unlink()
        self._sh(f"{build}\n{start}")
        outputs = re.findall(r'"(\w+\.(?:prv|pftrace))"', text)
        assert all((self.sandbox / output).exists() for output in outputs)
        if "run.prv" not in outputs:
            self._sh(f"extrae run -o run.prv -- {start}")
        events = paraver_reader.read(self.sandbox / "run.prv").events
        assert any(event.type not in TRACERS_OWN_TYPES for event in events)

    def _c(self, code):
        build = f"cc -std=c99 -Wall -Werror -Wno-unused-function app.c {givens.LINK} -o app"
        self._program("app.c", code if "main(" in code else C_FRAME % code, build, "./app")

    def _cpp(self, code):
        build = f"c++ -std=c++17 -Wall -Werror app.cpp {givens.LINK} -o app"
        self._program("app.cpp", CPP_FRAME % code, build, "./app")

    def _fortran(self, code):
        build = f'gfortran "$EXTRAE_HOME/include/extrae_module.f90" app.f90 {givens.LINK} -o app'
        self._program("app.f90", f"{code}end\n", build, "./app")

    def _java(self, code):
        build = "javac -cp extrae-sdk.jar Main.java"
        self._program("Main.java", JAVA_FRAME % code, build, "java -cp extrae-sdk.jar:. Main")

    def _python(self, code):
        self._program("program.py", code if "import " in code else PYTHON_FRAME % code, "", "python program.py")

    def _cmake(self, code):
        build = "cmake -S . -B cmake-build; cmake --build cmake-build"
        project = self.sandbox.directory
        self._sh("mkdir project; cd project")
        self._program("CMakeLists.txt", CMAKE_FRAME % SOURCE % code, build, "cmake-build/app")
        self._sh(f'cd "{project}"')

    def _xml(self, code):
        if code.startswith("<dependency>"):
            # tests/java/test_maven.py builds this project.
            assert "".join(code.split()) in "".join((SOURCE / "samples/java/pom.xml").read_text().split())
        else:
            (self.sandbox / "extrae.xml").write_text(code)
            self._sh("extrae config --check extrae.xml")

    def _filter(self, code):
        (self.sandbox / "example.filter").write_text(code)
        self._sh("extrae filter old.prv --rules example.filter -o filtered.prv")

    def _groovy(self, code):
        (self.sandbox / "example.config").write_text(code)
        self._sh("nextflow run main.nf -c example.config")
        for output in re.findall(r"'([\w/]+\.(?:prv|pftrace))'", code):
            assert (self.sandbox / output).exists()
