"""`extrae filter --generate`: a program is traced, and traced again with the file."""

import re

import paraver_reader
import pytest
from conftest import SUPPORT, Sandbox
from made_traces import FUNCTION, REGION, Prv

# The names need escapes in a filter file, and "step" is both a short region and a long function.
PROGRAM = r"""#include <extrae/extrae.hpp>
#include <unistd.h>
namespace { int tiny(int, const char*) { return 0; } }
template <class T> struct Box { T operator[](int) const { return {}; } };
extern "C" void often() {}
void seldom() {}
template <int Count> void leaf() {}
template <int... Counts> void leaves() {
  for (int index = 0; index < 2000; ++index) ((index < Counts * 100 ? leaf<Counts>() : void()), ...);
}
void step(int) {
  const auto lambda = [] {};
  for (int index = 0; index < 1400; ++index) tiny(0, "");
  for (int index = 0; index < 1200; ++index) Box<char*>()[0];
  for (int index = 0; index < 2000; ++index) { EXTRAE_SCOPE("a #1 [*]"); }
  for (int index = 0; index < 50; ++index) { EXTRAE_SCOPE(" blanks\t "); }
  for (int index = 0; index < 1000; ++index) { EXTRAE_SCOPE("step"); }
  for (int index = 0; index < 500; ++index) { EXTRAE_SCOPE("INCLUDE"); }
  for (int index = 0; index < 800; ++index) lambda();
  for (int index = 0; index < 400; ++index) often();
  for (int index = 0; index < 200; ++index) Extrae_event(5, index);
  leaves<1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15>();
  seldom();
  usleep(30000);
}
int main() { step(1); step(2); }
"""


@pytest.fixture(scope="module")
def traced(tmp_path_factory):
    place = Sandbox(tmp_path_factory.mktemp("traced"))
    (place / "main.cpp").write_text(PROGRAM)
    headers = SUPPORT.parents[1] / "include"  # which `extrae c++` leaves out by itself once they are installed
    flags = ("-O2", f"-I{headers}", f"-finstrument-functions-exclude-file-list={headers}")
    place.run("extrae", "c++", *flags, "main.cpp", "-o", "app", EXTRAE_CXX="g++")
    place.run("./app", EXTRAE_ON="1")
    place.run("extrae", "merge", ".", "-o", "all.prv")
    return place


def run_again(sandbox, traced, source, share):
    """The messages, the promised and the real share in percent, and the new trace."""
    result = sandbox.run("extrae", "filter", traced / source, "--generate", "rules", "--share", f"{share}%")
    promised = float(re.search(r"should be ([\d.]+)%", result.stdout)[1])
    assert sandbox.run(traced / "app", EXTRAE_FILTER="rules", EXTRAE_OUTPUT="next.prv").stderr == ""
    real = 100 * (sandbox / "next.prv").stat().st_size / (traced / "all.prv").stat().st_size
    return result.stderr, promised, real, paraver_reader.read(sandbox / "next.prv")


def names_in(trace):
    return [trace.labels[event[2:]] for event in trace.events if event.type in (FUNCTION, REGION) and event.value]


@pytest.mark.parametrize(("source", "share"), [(".", 50), ("all.prv", 25), (".", 10)])
def test_the_next_run_is_near_the_share(sandbox, traced, source, share):
    messages, promised, real, trace = run_again(sandbox, traced, source, share)
    assert messages == ""
    assert share - 8 <= promised <= share
    assert real == pytest.approx(promised, rel=0.1)  # times may have a digit more or less
    assert {"main", "step(int)", "seldom()"} <= set(names_in(trace))
    sandbox.run("extrae", "filter", traced / ".", "--rules", "rules", "-o", "preview.prv")
    assert names_in(paraver_reader.read(sandbox / "preview.prv")) == names_in(trace)


def test_a_share_that_cannot_be_reached(sandbox, traced):
    messages, promised, real, trace = run_again(sandbox, traced, ".", 0.1)
    assert re.search(r"0.1% cannot be reached: .* events of type 5 \(Type 5\) are 0.\d%", messages)
    assert real == pytest.approx(promised, abs=0.2)
    assert names_in(trace).count("step(int)") == 2
    assert len(names_in(trace)) < 20


def test_no_file_is_written_if_none_would_help(sandbox):
    prv = Prv([[1, 1]], {FUNCTION: ("User function", {1: "main", 2: "app+0x1139"})})
    prv.region(0, 0, 10**6, FUNCTION, 1)
    for time in range(0, 1000, 10):
        prv.region(1, time, time + 1, FUNCTION, 2)
        prv.message(0, 1, time, time + 1)
    command = ("extrae", "filter", prv.write(sandbox, 10**6), "--generate")
    messages = sandbox.run(*command, "rules", "--share", "10%", status=1).stderr
    assert re.search(r"no filter file is written.* without names are \d+.\d%, messages are \d+.\d%, long", messages)
    assert "between 0% and 100%" in sandbox.run(*command, "rules", "--share", "0.1", status=2).stderr
    assert "it would replace in.pcf" in sandbox.run(*command, "in.pcf", "--share", "10%", status=2).stderr
    assert sorted(path.name for path in sandbox.directory.iterdir()) == ["in.pcf", "in.prv", "in.row"]
