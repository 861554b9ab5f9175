"""The sites of heap and I/O calls are the program's own lines, through whatever lies between."""

import json
import re
import shutil
from collections import Counter

import pytest
from threads_support import traced, values, xml

CALLER = 70000000
# A comment gives the calls that its line makes, after a function that they must be found in.
CXX = r"""#include <fcntl.h>
#include <string.h>
#include <unistd.h>
#include <fstream>
#include <functional>
#include <vector>
void* volatile kept;
volatile size_t one = 1;
struct Item { long number; };
__attribute__((noinline)) void fill(std::vector<Item>& items) {
  for (long i = 0; i < 100; ++i) items.push_back({i});  // fill: malloc 8
}
int main() {
  kept = malloc(10);  // main: malloc 1
  kept = new char[10];  // main: malloc 1
  kept = strdup("text");  // main: malloc 1
  std::vector<Item> items;
  fill(items);
  std::function<void()> later = [] {
    kept = new Item;  // operator(): malloc 1
  };
  static auto* volatile hidden = &later;
  (*hidden)();
  std::ofstream file("out");
  file << std::string(100000, 'x');  // main: writev 1
  char byte;
  kept = (void*)read(-1, &byte, one);  // main: read 1
}
"""


def sites(sandbox, source):
    report = sandbox.run("extrae", "report", source, "--table", "sites", "--format", "json")
    found = json.loads(report.stdout)["sites"]["rows"]
    return sorted((row["site"], row["operation"], row["calls"], row["function"] or "") for row in found)


@pytest.mark.parametrize("command", ["g++ -O0", "g++ -O2 -D_FORTIFY_SOURCE=2 -static-libstdc++", "clang++-22 -O2"])
def test_cxx_in_every_form_of_a_run(sandbox, command):
    if not shutil.which(command.split()[0]):
        pytest.skip(f"there is no {command}")
    (sandbox / "app.cpp").write_text(CXX)
    sandbox.run(*command.split(), "-g", "app.cpp", "-o", "app")
    for mode in ("trace", "profile"):
        run = ["extrae", "run", "--with", "heap,io", "-o", f"{mode}/t.html", "--keep-raw", "./app"]
        sandbox.run(*run, EXTRAE_MODE=mode)
    (trace,), (profile,) = ((sandbox / mode).glob("*/") for mode in ("trace", "profile"))
    found = sites(sandbox, trace)
    for number, line in enumerate(CXX.splitlines(), 1):
        if expected := re.search(r"// (\S+): (\w+) (\d+)", line):
            function, call, count = expected.groups()
            (row,) = (row for row in found if row[:2] == (f"app.cpp:{number}", call))
            assert (row[2], function in row[3]) == (int(count), True), row

    sandbox.run("extrae", "convert", trace, "-o", "t.prv")
    sandbox.run("extrae", "filter", "t.prv", "--exclude-types", "states", "-o", "cut.prv")
    assert sites(sandbox, "t.prv") == sites(sandbox, "cut.prv") == sites(sandbox, profile) == found


@pytest.mark.skipif(not shutil.which("gfortran"), reason="there is no gfortran")
def test_fortran_io_goes_to_its_statement(sandbox):
    (sandbox / "app.f90").write_text('program app\nopen(7, file="out")\nwrite(7, *) 1\nclose(7)\nend program\n')
    sandbox.run("gfortran", "-g", "app.f90", "-o", "app")
    traced(sandbox, "io")
    assert {("app.f90:2", "open"), ("app.f90:4", "write")} <= {row[:2] for row in sites(sandbox, "t.prv")}


def test_a_library_of_the_program_is_its_own_code_and_callers_can_be_turned_off(sandbox):
    (sandbox / "own.c").write_text("#include <string.h>\nchar* copy(char* text) { return strdup(text); }")
    (sandbox / "app.c").write_text('char* copy(char*);\nint main(void) { copy("a"); }')
    sandbox.run("gcc", "-g", "-shared", "-fPIC", "own.c", "-o", "libown.so")
    sandbox.run("gcc", "-g", "app.c", "-o", "app", "-L.", "-lown", "-Wl,-rpath,$ORIGIN")

    def levels(**variables):
        trace = traced(sandbox, "heap", **variables)
        return Counter(level for level in range(1, 9) for _ in values(trace, CALLER + level))

    assert levels() == {1: 1, 2: 1}
    assert sites(sandbox, "t.prv") == [("own.c:2", "malloc", 1, "copy")]
    assert levels(EXTRAE_HEAP_CALLER="1,4") == {1: 1, 2: 1, 4: 1}
    assert levels(EXTRAE_HEAP_CALLER="3") == {3: 1}
    sandbox.run("extrae", "config", "--starter", "starter.xml")
    assert levels(EXTRAE_CONFIG_FILE="starter.xml") == {1: 1, 2: 1}
    assert not levels(EXTRAE_HEAP_CALLER="0")
    assert not levels(
        **xml(sandbox, '<callers enabled="yes"><dynamic-memory enabled="no">1</dynamic-memory></callers>')
    )
