"""`extrae cc`, and the module behind -finstrument-functions."""

import re
import shutil

import paraver_reader
import perfetto_reader
import pytest
from conftest import BUILD, SUPPORT, Sandbox

FUNCTION, LINE = 60000019, 60000119
INCLUDE = f"-I{SUPPORT.parents[1]}/include"


def build(sandbox, source, *flags, name="main.c", **variables):
    (sandbox / name).write_text(source)
    verb = "cc" if name.endswith(".c") else "c++"
    result = sandbox.run("extrae", verb, "-Werror", INCLUDE, name, "-o", "app", *flags, **variables)
    assert result.stderr == ""


def trace_of(sandbox, program=None, **variables):
    messages = sandbox.run(program or sandbox / "app", EXTRAE_OUTPUT="out.prv", **variables).stderr
    return paraver_reader.read(sandbox / "out.prv"), messages


def calls(trace, thread=0):
    """Such as "main[a[] b[]]"."""
    events = [event for event in trace.events if event.type == FUNCTION and event.thread == thread]
    text = "".join(f" {trace.labels[FUNCTION, event.value]}[" if event.value else "]" for event in events)
    return text.replace("[ ", "[").strip()


def need(compiler):
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")


SHOP = """#include <extrae/extrae.h>
#include <vector>
extern "C" void tax();
namespace shop {
template <class T> T price(T) { tax(); return {}; }
void buy(int count) { std::vector<int> items(count); for (int item : items) price(item); }
}
int main() { Extrae_event(1, 1); shop::buy(2); tax(); }
"""
BUY, PRICE = "shop::buy(int)", "int shop::price<int>(int)"
EVERYTHING = f"main[{BUY}[{PRICE}[tax[]] {PRICE}[tax[]]] tax[]]"


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """A C++ program and a C library, compiled and linked in separate steps."""
    place = Sandbox(tmp_path_factory.mktemp("shop"))
    (place / "tax.c").write_text("\nvoid tax(void) {\n}\n")
    place.run("extrae", "cc", "-fPIC", "-c", "tax.c")
    place.run("extrae", "cc", "-shared", "tax.o", "-o", "libtax.so")
    build(place, SHOP, "-L.", "-ltax", "-Wl,-rpath,$ORIGIN", name="shop.cpp")
    return place / "app"


def test_functions_nest_and_system_headers_stay_out(sandbox, shop):
    trace, messages = trace_of(sandbox, shop)
    assert (calls(trace), messages) == (EVERYTHING, "")
    lines = [trace.labels[LINE, event.value] for event in trace.events if event.type == LINE and event.value]
    assert lines[:4] == ["shop.cpp:8", "shop.cpp:6", "shop.cpp:5", "tax.c:2"]
    sandbox.run("extrae", "run", "-o", "out.pftrace", shop)
    assert perfetto_reader.read(sandbox / "out.pftrace").sources["tax"] == (str(shop.parent / "tax.c"), 2)


def test_nothing_is_written_while_tracing_is_off(sandbox, shop):
    assert sandbox.run(shop, EXTRAE_FILTER="absent").stderr == ""
    assert not list(sandbox.directory.iterdir())


def regions(rules):
    return f"SCOREP_REGION_NAMES_BEGIN\n{rules}\nSCOREP_REGION_NAMES_END\n"


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        (regions("EXCLUDE * # all but:\n INCLUDE main\n  shop::b*"), f"main[{BUY}[]]"),
        (regions("INCLUDE tax EXCLUDE t?x shop::price<*>"), f"main[{BUY}[]]"),
        (regions(r"EXCLUDE MANGLED _ZN4shop3* DEMANGLED int\ shop::*"), "main[tax[] tax[] tax[]]"),
        (
            "SCOREP_FILE_NAMES_BEGIN EXCLUDE */shop.cpp SCOREP_FILE_NAMES_END " + regions("INCLUDE *"),
            "tax[] tax[] tax[]",
        ),
        ("tax -- 1\nshop::* ; other -- 0", "main[tax[]]"),
        ("main -- -1\n* -- 0", "main[]"),
        ("shop::buy -- 0 R", "main[tax[]]"),
        ("* -- -1 S:2", f"main[{BUY}[] tax[]]"),
        ("* -- -1 S:3-3", f"{PRICE}[] {PRICE}[]"),
        ("main;tax -- 0 C\nshop* -- 0", "main[tax[] tax[]]"),
        ("tax -- 1\nApp* -- 0 G", "tax[]"),
        ("@ 0 - 2, 4\nmain -- 0\n@ 3\nshop*;tax -- 0", "main[]"),
        ("@ 1-3 -- OFF", ""),
        ("# nothing\n", EVERYTHING),
    ],
)
def test_filters(sandbox, shop, rules, expected):
    (sandbox / "rules").write_text(rules)
    variable = "SCOREP_FILTERING_FILE" if "SCOREP" in rules else "VT_FILTER_SPEC"
    trace, messages = trace_of(sandbox, shop, OMPI_COMM_WORLD_RANK="3", **{variable: "rules"})
    assert (calls(trace), messages) == (expected, "")


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("latin-1", "\r")])
def test_files_as_editors_save_them(sandbox, shop, encoding, newline):
    (sandbox / "rules").write_text("shop::*\t--  0 \n\n# déjà\ntax -- 1", encoding=encoding, newline=newline)
    assert calls(trace_of(sandbox, shop, EXTRAE_FILTER="rules")[0]) == "main[tax[]]"


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        (None, "rules: No such file"),
        ("\nmain", "rules:2: expected 'NAMES -- LIMIT'"),
        ("main -- many", "rules:1: the limit is a number of calls, or -1 for all, not 'many'"),
        ("main -- 1 X", "rules:1: expected S:, R, G or C, not 'X'"),
        ("\x1b[31mmain -- 0", "rules:1: the line has a control character"),
        ("@ 3 - 1", "rules:1: '3 - 1' is not a rank"),
        (regions("main"), "rules:2: expected INCLUDE or EXCLUDE, not 'main'"),
        ("SCOREP_FILE_NAMES_BEGIN\nEXCLUDE x", "rules:2: SCOREP_FILE_NAMES_END is missing"),
    ],
)
def test_mistakes_name_the_line(sandbox, shop, rules, message):
    if rules:
        (sandbox / "rules").write_text(rules)
    trace, messages = trace_of(sandbox, shop, EXTRAE_FILTER="rules")
    assert message in messages
    assert (calls(trace), len(messages.splitlines())) == ("", 1)


def test_the_list_and_the_xml(sandbox, shop):
    (sandbox / "list").write_text("# mine\n_ZN4shop3buyEi # 1234\ntax\n")
    assert calls(trace_of(sandbox, shop, EXTRAE_FUNCTIONS="list")[0]) == f"{BUY}[tax[] tax[]] tax[]"
    for attribute, expected in (("list='list'", f"{BUY}[tax[] tax[]] tax[]"), ("", "")):
        (sandbox / "x.xml").write_text(
            "<trace enabled='yes'>"
            f"<user-functions enabled='yes' exclude-automatic-functions='yes' {attribute}/></trace>"
        )
        trace, messages = trace_of(sandbox, shop, EXTRAE_CONFIG_FILE="x.xml")
        assert (calls(trace), messages) == (expected, "")


def test_a_template_is_listed_by_its_name(sandbox, shop):
    (sandbox / "list").write_text("shop::price\nshop::bu\n")
    assert calls(trace_of(sandbox, shop, EXTRAE_FUNCTIONS="list")[0]) == f"{PRICE}[] {PRICE}[]"


@pytest.mark.parametrize("words", [["x.h"], ["-x", "c-header", "x.h"]])
def test_a_header_is_precompiled_and_not_linked(sandbox, words):
    (sandbox / "x.h").write_text("int f(void);")
    sandbox.run("extrae", "cc", *words, "-o", "x.gch")
    assert (sandbox / "x.gch").read_bytes().startswith(b"gpch")


def test_a_listed_address_finds_a_function_of_a_stripped_program(sandbox):
    build(sandbox, "void work(void) {}\nint main(void) { work(); }")
    address = re.search(r"(\w+) T work", sandbox.run("nm", "app").stdout)[1]
    sandbox.run("strip", "app")
    (sandbox / "list").write_text(f"work # {address}\n")
    assert calls(trace_of(sandbox, EXTRAE_FUNCTIONS="list")[0]) == f"app+{int(address, 16):#x}[]"


JUMPS = """#include <setjmp.h>
#define APART extern "C" __attribute__((noinline))
jmp_buf place;
APART void jump() { longjmp(place, 1); }
APART void fail() { throw 1; }
APART void via(void (*function)()) { function(); asm(""); }
APART void small() { asm(""); }
APART void large() { volatile char room[512]; room[0] = 0; }
APART void down(int depth) { if (depth > 0) down(depth - 1); asm(""); }
int main() {
  for (volatile int round = 0; round < 2; round = round + 1) if (!setjmp(place)) via(jump);
  small();
  if (!setjmp(place)) via(jump);
  large();
  try { via(fail); } catch (int) {}
  down(2);
  if (!setjmp(place)) via(jump);
}
"""


@pytest.mark.parametrize("compiler", ["g++ -O0", "g++ -O2", "clang++-22 -O2"])
def test_exceptions_and_longjmp(sandbox, compiler):
    need(compiler.split()[0])
    build(sandbox, JUMPS, name="main.cpp", CXX=compiler)
    assert calls(trace_of(sandbox)[0]) == (
        "main[via[jump[]] via[jump[]] small[] via[jump[]] large[] via[fail[]] down[down[down[]]] via[jump[]]]"
    )


def test_inlined_recursion_keeps_its_depth(sandbox):
    source = """static int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
        static int deep(int n) { return n ? deep(n - 1) + 1 : 0; }
        int main(int count, char** words) { return fib(count + 7) + deep(3000) - 3021; }"""
    build(sandbox, source, "-O3")

    def fib(n):
        return "fib[]" if n < 2 else f"fib[{fib(n - 1)} {fib(n - 2)}]"

    assert calls(trace_of(sandbox)[0]) == f"main[{fib(8)} {'deep[' * 3001}{']' * 3001}]"


def test_pauses_threads_and_forks(sandbox):
    source = """#include <extrae/extrae.h>
        #include <pthread.h>
        #include <stdlib.h>
        #include <sys/wait.h>
        #include <unistd.h>
        void leaf(void) {}
        void stop(void) { Extrae_shutdown(); }
        void go(void) { leaf(); Extrae_restart(); leaf(); }
        void* quit(void* unused) { pthread_exit(unused); }
        int split(void) { return fork(); }
        int main(void) {
          stop();
          go();
          pthread_t thread;
          pthread_create(&thread, 0, quit, 0);
          pthread_join(thread, 0);
          if (split() == 0) leaf(); else wait(0);
        }"""
    build(sandbox, source, "-pthread")
    sandbox.run("extrae", "run", "-o", "out.prv", "./app")
    trace = paraver_reader.read(sandbox / "out.prv")
    assert [calls(trace, row) for row in range(3)] == ["main[stop[] leaf[] split[]]", "quit[]", "leaf[]"]


def test_run_with_functions_judges_a_reloaded_address_anew(sandbox):
    for name in ("one", "two"):
        (sandbox / "part.c").write_text(f"void {name}(void) {{}}")
        sandbox.run("gcc", "-finstrument-functions", "-shared", "-fPIC", "part.c", "-o", f"{name}.so")
    (sandbox / "main.c").write_text("""#include <dlfcn.h>
        void* call(const char* file, const char* name) {
          void* library = dlopen(file, RTLD_NOW);
          void (*function)(void) = dlsym(library, name);
          function();
          dlclose(library);
          return function;
        }
        int main(void) { call("./one.so", "one"); return call("./two.so", "two") != call("./one.so", "one"); }""")
    sandbox.run("gcc", "main.c", "-o", "app")
    (sandbox / "rules").write_text("two -- 0")
    sandbox.run("extrae", "run", "--with", "functions", "-o", "out.prv", "./app", EXTRAE_FILTER="rules")
    assert calls(paraver_reader.read(sandbox / "out.prv")) == "one[] one[]"


COUNTED = """#include <extrae/extrae.h>
#include <extrae/interface.h>
#define PLAIN __attribute__((no_instrument_function))
uint64_t step;
PLAIN size_t reading(uint64_t* words) { words[0] = 32 | 7ull << 32; words[1] = step; return 2; }
void work(void) {}
PLAIN int main(void) {
  static const extrae_counter_hooks_t hooks = {reading};
  Extrae_get_interface()->set_counter_hooks(&hooks);
  extrae_combined_events_t events;
  Extrae_init_CombinedEvents(&events);
  const int masks[] = {0, EXTRAE_UF_HWC_OPTION, EXTRAE_HWC_OPTION};
  for (int index = 0; index < 3; ++index) {
    Extrae_set_options(masks[index]);
    step = 10 * index + 1; work();
    ++step; Extrae_user_function(1); Extrae_user_function(0);
    ++step; events.HardwareCounters = 1; Extrae_emit_CombinedEvents(&events);
    ++step; events.HardwareCounters = 0; Extrae_emit_CombinedEvents(&events);
  }
}
"""


def test_counters_follow_their_bits(sandbox):
    build(sandbox, COUNTED)
    for is_on, steps in (("1", [11, 11, 12, 12, 23]), ("0", [23])):
        trace, _ = trace_of(sandbox, EXTRAE_FUNCTIONS_COUNTERS_ON=is_on)
        assert [event.value for event in trace.events if event.type == 7] == steps


def test_the_choice_of_compiler(sandbox):
    def shown(*arguments, **variables):
        return sandbox.run("extrae", "cc", "--show", *arguments, **variables).stdout

    assert shown("a.c", CC="gcc -O1").startswith("gcc -O1 -g -finstrument-functions ")
    assert shown("a.c", CC="extrae cc", EXTRAE_CC="gcc").startswith("gcc ")
    assert shown("--version", CC="extrae cc") == "cc --version\n"
    assert f"-L{BUILD}/lib" in shown("a.c")
    assert "-lextrae" not in shown("-c", "a.c")
    assert "no-such-cc" in sandbox.run("extrae", "cc", "a.c", status=127, CC="no-such-cc").stderr
    assert "-static" in sandbox.run("extrae", "cc", "-static", "a.c", status=2).stderr


def test_each_session_has_its_own_filter(sandbox):
    source = """#include <extrae/extrae.h>
        void hot(void) {}
        void cold(void) {}
        __attribute__((no_instrument_function)) int main(void) {
          const char* filters[] = {"hot.filter", "", "cold.filter"};
          const char* outputs[] = {"0.prv", "1.prv", "2.prv"};
          for (int index = 0; index < 3; ++index) {
            const extrae_setting_t settings[] = {{"output", outputs[index]}, {"filter", filters[index]}};
            const int session = Extrae_start(settings, 2);
            hot();
            cold();
            Extrae_stop(session);
          }
        }"""
    build(sandbox, source)
    for name in ("hot", "cold"):
        (sandbox / f"{name}.filter").write_text(f"{name} -- 0")
    sandbox.run(sandbox / "app")
    found = [calls(paraver_reader.read(sandbox / f"{number}.prv")) for number in range(3)]
    assert found == ["cold[]", "hot[] cold[]", "hot[]"]


def test_calls_are_recorded_after_a_handler_leaves_a_hook_by_longjmp(sandbox):
    source = """#include <setjmp.h>
        #include <signal.h>
        #include <unistd.h>
        static sigjmp_buf back;
        __attribute__((no_instrument_function)) static void jump(int number) { siglongjmp(back, number); }
        void busy(void) {}
        void after(void) {}
        int main(void) {
          signal(SIGALRM, jump);
          for (volatile int timeout = 0; timeout < 50; ++timeout) {
            if (sigsetjmp(back, 1) == 0) for (ualarm(50, 0);;) busy();
            after();
          }
        }"""
    build(sandbox, source)
    assert calls(trace_of(sandbox)[0]).count("after[]") == 50
