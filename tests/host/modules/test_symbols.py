"""Code addresses become names and lines in the merge."""

import re
import shutil
from pathlib import Path

import otf2_reader
import paraver_reader
import perfetto_reader
import pytest
from conftest import BUILD

FUNCTION, LINE = 60000019, 60000119
ROOT = Path(__file__).parents[3]
RUNTIME = [f"-I{ROOT}/include", f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib", "-lextrae"]

# The statement after each call is on another line, where its return address lies.
PROGRAM = """#include <extrae/extrae.h>
void inner(void) { Extrae_user_function(1);
  Extrae_user_function(0); }
static inline __attribute__((always_inline)) void inlined(void) { Extrae_user_function(1);
  Extrae_user_function(0); }
int main(void) {
  inner();
  inlined();
  Extrae_function_from_address(60000019, (void*)inner);
  Extrae_function_from_address(60000019, 0);
}
"""
NAMES = ["inner", "inlined", "inner"]
LINES = ["main.c:2", "main.c:4", "main.c:2"]


def build(sandbox, source, *flags, compiler="gcc", name="main.c", output="app"):
    (sandbox / name).write_text(source)
    sandbox.run(compiler, "-g", name, "-o", output, *flags, *RUNTIME)


def record(sandbox, status=0, **variables):
    sandbox.run(sandbox / "app", status=status, EXTRAE_ON="1", **variables)


def merge(sandbox, *flags, **variables):
    notes = sandbox.run("mpi2prv", "-f", "TRACE.mpits", "-o", "out.prv", *flags, **variables).stderr
    return paraver_reader.read(sandbox / "out.prv"), notes


def labels(trace, event_type):
    return [trace.labels[event_type, e.value] for e in trace.events if e.type == event_type and e.value]


@pytest.mark.parametrize("command", ["gcc -pie", "gcc -no-pie", "gcc -O2", "gcc -Wl,--build-id=none", "clang-22"])
def test_names_and_the_lines_of_calls(sandbox, command):
    compiler, *flags = command.split()
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    build(sandbox, PROGRAM, *flags, compiler=compiler)
    record(sandbox)
    trace, notes = merge(sandbox)
    assert (labels(trace, FUNCTION), labels(trace, LINE), notes) == (NAMES, LINES, "")


def test_a_rebuilt_binary_without_a_build_id_gives_no_names(sandbox):
    build(sandbox, PROGRAM, "-Wl,--build-id=none")
    record(sandbox)
    build(sandbox, "void added(void) {}\n" + PROGRAM, "-Wl,--build-id=none")
    assert "has changed since the run" in sandbox.run("extrae", "merge", ".", "-o", "t.prv").stderr


def test_cxx_names_are_demangled(sandbox):
    source = """#include <extrae/extrae.h>
        namespace shop { template <class T> struct Cart { void add(T) { Extrae_user_function(1); } }; }
        int main() { shop::Cart<int>().add(1); Extrae_user_function(0); }"""
    build(sandbox, source, compiler="g++", name="main.cpp")
    record(sandbox)
    assert labels(merge(sandbox)[0], FUNCTION) == ["shop::Cart<int>::add(int)"]


@pytest.mark.parametrize(
    ("harm", "reason"),
    [
        ("strip app", "is stripped"),
        ("rm app", "is missing"),
        ("cp /bin/true app", "has changed since the run"),
        ("head -c 2000 copy >app", "cannot be read"),
    ],
)
def test_a_lost_binary_gives_offsets_until_a_copy_is_named(sandbox, harm, reason):
    build(sandbox, PROGRAM)
    record(sandbox)
    sandbox.run("sh", "-c", f"cp app copy && {harm}")
    trace, notes = merge(sandbox)
    assert len(notes.splitlines()) == 1
    assert f"app {reason}" in notes
    offsets = [re.fullmatch(r"app\+(0x[0-9a-f]+)", label)[1] for label in labels(trace, FUNCTION)]
    assert sandbox.run("addr2line", "-fe", "copy", *offsets).stdout.splitlines()[::2] == NAMES
    trace, notes = merge(sandbox, "-e", "copy")
    assert (labels(trace, FUNCTION), labels(trace, LINE), notes) == (NAMES, LINES, "")


def test_fortran_has_its_source_names(sandbox):
    source = "program demo\ncall extrae_user_function(1)\ncall extrae_user_function(0)\nend program\n"
    build(sandbox, source, compiler="gfortran", name="main.f90")
    record(sandbox)
    trace, _ = merge(sandbox)
    assert labels(trace, FUNCTION) + labels(trace, LINE) == ["demo", "main.f90:2"]


def test_a_separate_debug_file(sandbox):
    build(sandbox, PROGRAM)
    sandbox.run("sh", "-c", "objcopy --only-keep-debug app app.dbg && objcopy -S --add-gnu-debuglink=app.dbg app")
    record(sandbox)
    trace, notes = merge(sandbox)
    assert (labels(trace, FUNCTION), labels(trace, LINE), notes) == (NAMES, LINES, "")


def test_without_libdw_there_are_names_and_a_hint(sandbox):
    build(sandbox, PROGRAM)
    record(sandbox)
    (sandbox / "libdw.so.1").write_text("not a library")
    trace, notes = merge(sandbox, LD_LIBRARY_PATH=str(sandbox.directory))
    assert labels(trace, FUNCTION) == ["inner", "main", "inner"]
    assert all(label.startswith("app+0x") for label in labels(trace, LINE))
    assert "libdw1" in notes


def test_translation_can_be_turned_off(sandbox):
    build(sandbox, PROGRAM, "-no-pie")
    (sandbox / "x.xml").write_text(
        '<trace enabled="yes"><merge enabled="yes" translate-addresses="no">xml.prv</merge></trace>'
    )
    record(sandbox, EXTRAE_CONFIG_FILE="x.xml")
    inner = int(re.search(r"(\w+) T inner", sandbox.run("nm", "app").stdout)[1], 16)
    for trace in (merge(sandbox, "-no-translate-addresses")[0], paraver_reader.read(sandbox / "xml.prv")):
        assert [event.value for event in trace.events if event.type == FUNCTION][-2:] == [inner, 0]


def test_unloaded_libraries_children_restarts_and_a_kill(sandbox):
    for name in ("one", "two"):
        source = f"""#include <extrae/extrae.h>
            void {name}(void) {{ Extrae_user_function(1); Extrae_user_function(0); }}"""
        build(sandbox, source, "-shared", "-fPIC", name=f"{name}.c", output=f"{name}.so")
    source = """#include <dlfcn.h>
        #include <extrae/extrae.h>
        #include <signal.h>
        #include <sys/wait.h>
        #include <unistd.h>
        void* call(const char* file, const char* name) {
          void* library = dlopen(file, RTLD_NOW);
          void (*function)(void) = dlsym(library, name);
          function();
          dlclose(library);
          return function;
        }
        void own(void) { Extrae_user_function(1); Extrae_user_function(0); }
        int main(void) {
          own();
          if (call("./one.so", "one") != call("./two.so", "two")) return 1; /* they are to share an address */
          Extrae_shutdown();
          Extrae_restart();
          call("./one.so", "one");
          if (fork() == 0) { own(); call("./one.so", "one"); } else wait(0);
          raise(SIGKILL);
        }"""
    build(sandbox, source)
    record(sandbox, status=-9)
    assert labels(merge(sandbox)[0], FUNCTION) == ["own", "one", "two", "one", "own", "one"]


def test_a_program_without_addresses_defines_no_module(sandbox):
    build(sandbox, "#include <extrae/extrae.h>\nint main(void) { Extrae_event(1, 1); }")
    record(sandbox)
    assert " module " not in sandbox.run("extrae", "dump", ".").stdout
    build(sandbox, PROGRAM)
    record(sandbox)
    assert sandbox.run("extrae", "dump", ".").stdout.count(" module ") == 1


CALLERS = """#include <extrae/extrae.h>
void emit(int callers) { extrae_combined_events_t events; Extrae_init_CombinedEvents(&events);
  events.Callers = callers; Extrae_emit_CombinedEvents(&events);
}
void middle(int callers) { emit(callers);
}
int main(void) {
  middle(1);
  middle(0);
  Extrae_set_options(EXTRAE_ENABLE_ALL_OPTIONS & ~EXTRAE_CALLER_OPTION);
  middle(1);
  Extrae_set_options(EXTRAE_CALLER_OPTION);
  middle(1);
}
"""


def test_combined_events_have_callers_under_their_bit(sandbox):
    build(sandbox, CALLERS)
    record(sandbox, EXTRAE_MPI_CALLER="1,3")
    trace, _ = merge(sandbox)
    assert [labels(trace, 70000000 + level) for level in (1, 2, 3)] == [["emit"] * 2, [], ["main"] * 2]
    assert labels(trace, 80000001) + labels(trace, 80000003) == ["main.c:3", "main.c:3", "main.c:8", "main.c:13"]
    assert trace.type_names[70000003] == "Caller at level 3"


def test_samples_from_a_module_are_instants(sandbox):
    source = """#include <extrae/extrae.h>
        #include <extrae/interface.h>
        void sampled(void) {
          const uint64_t words[] = {69 | 24ull << 32, 30000000, (uintptr_t)sampled,
                                    (uintptr_t)__builtin_return_address(0)};
          Extrae_get_interface()->write_records(words, 4, 0);
        }
        int main(void) { sampled();
          sampled();
        }"""
    build(sandbox, source)
    record(sandbox)
    trace, _ = merge(sandbox)
    assert labels(trace, 30000000) + labels(trace, 30000001) == ["sampled", "sampled", "main", "main"]
    assert labels(trace, 30000101) == ["main.c:8", "main.c:9"]
    sandbox.run("extrae", "merge", ".", "-o", "out.pftrace", "-o", "out.otf2")
    otf2_reader.validate(sandbox / "out.otf2")
    instants = perfetto_reader.read(sandbox / "out.pftrace").marks
    assert [instant.text for instant in instants].count("sampled") == 2


def test_a_code_location_type_names_addresses_that_were_not_registered(sandbox):
    source = """#include <extrae/extrae.h>
void kernel(void) {}
int main(void) {
  extrae_type_t type = 2000;
  extrae_value_t value = (extrae_value_t)Extrae_fini;
  extrae_combined_events_t events;
  Extrae_register_codelocation_type(2000, 2020, "Function", "Line");
  Extrae_event(2000, (extrae_value_t)kernel);
  Extrae_event(2020, (extrae_value_t)kernel);
  Extrae_init_CombinedEvents(&events);
  events.nEvents = 1, events.Types = &type, events.Values = &value;
  Extrae_emit_CombinedEvents(&events);
}
"""
    build(sandbox, source)
    record(sandbox)
    trace, _ = merge(sandbox)
    assert (labels(trace, 2000), labels(trace, 2020)) == (["kernel", "Extrae_fini"], ["main.c:2"])
