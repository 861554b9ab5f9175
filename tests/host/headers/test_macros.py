"""The public headers, used as programs use them: against an install, with both compilers and strict warnings."""

import re
import shutil
from pathlib import Path

import perfetto_reader
import pytest

HERE = Path(__file__).parent
SAMPLES = HERE.parents[2] / "samples"
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Werror"]
FOREIGN = ["-DVTRACE", "-DSCOREP_USER_ENABLE"]
C, CXX = ["-std=c99"], ["-x", "c++", "-std=c++17"]
CXX20 = ["-x", "c++", "-std=c++20"]


def driver(family, language):
    if family == "gcc":
        return "gcc" if language == C else "g++"
    name = "clang" if language == C else "clang++"
    return shutil.which(f"{name}-22") or shutil.which(name) or pytest.skip("there is no clang")


@pytest.fixture
def build(sandbox, prefix):
    def run(family, language, source, *options, output="app", library=True):
        link = [f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib", "-lextrae", "-pthread"] if library else []
        sandbox.run(
            driver(family, language), *STRICT, f"-I{prefix}/include", *language, source, *options, *link, "-o", output
        )

    return run


def traced(sandbox, status=0):
    assert sandbox.run(sandbox / "app", status=status, EXTRAE_OUTPUT="out.pftrace").stderr == ""
    return perfetto_reader.read(sandbox / "out.pftrace")


def regions(trace, thread=0):
    return [(each.depth, each.name) for each in trace.slices if (each.type, each.thread) == ("Region", thread)]


def values(trace, name):
    return [each.value for each in trace.counters if each.type == name]


def slices(trace, name):
    return [each.name for each in trace.slices if each.type == name]


def symbols(sandbox, name):
    return sandbox.run("nm", name).stdout.lower()


everywhere = pytest.mark.parametrize(
    ("family", "language"), [("gcc", C), ("gcc", CXX), ("clang", C), ("clang", CXX)], ids=lambda each: each[-1]
)


@everywhere
def test_every_macro_records(sandbox, build, family, language):
    build(family, language, HERE / "every_macro.c", *FOREIGN)
    assert sandbox.run(sandbox / "app").stderr == ""
    trace = traced(sandbox, status=1)
    assert regions(trace) == [
        *[(0, "ours"), (1, "scope"), (2, "dynamic"), (1, "pair")],
        *[(0, "vt named"), (1, "vt defined"), (0, "vt defined")],
        *[(0, "scorep"), (1, "scorep defined"), (1, "scorep named")],
    ]
    expected = {"whole": [-1], "real": [0.5], "Type 1000": [7], "vt counter": [-1, 2, 0.25, 0.125]}
    expected |= {"scorep metric": [-3, 4], "signed": [-5], "unsigned": [6]}
    assert {name: values(trace, name) for name in expected} == expected
    assert [each.text for each in trace.marks] == ["dynamic", "marked", "whole trace", "timed", "text"]
    assert [(each.tag, each.size) for each in trace.messages] == [(1, 10), (2, 20), (2, 30)]


@everywhere
def test_disabled_macros_vanish(sandbox, build, family, language):
    build(family, language, HERE / "every_macro.c", "-DEXTRAE_DISABLE", *FOREIGN, library=False)
    sandbox.run(sandbox / "app", status=0, EXTRAE_ON="1")
    assert "extrae" not in symbols(sandbox, "app")


@pytest.mark.parametrize("language", [C, CXX], ids=["c", "c++"])
def test_headers_link_from_several_files_and_shared_objects(sandbox, build, language):
    source = HERE / "every_macro.c"
    build("gcc", language, source, *FOREIGN, "-DNAME=in_library", "-shared", "-fPIC", output="part.so")
    build("gcc", language, source, *FOREIGN, "-DNAME=in_file", "-c", output="one.o", library=False)
    build("gcc", language, source, "-DEXTRAE_DISABLE", "-DNAME=disabled", "-c", output="two.o", library=False)
    calls = "int in_library(void), in_file(void), disabled(void);"
    main = "int main(void) { EXTRAE_FUNCTION(); return in_library() + in_file() + disabled(); }"
    (sandbox / "main.c").write_text(f"#include <extrae/macros.h>\n#include <vt_user.h>\n{calls}\n{main}\n")
    build("gcc", language, "main.c", *FOREIGN, "-x", "none", "one.o", "two.o", sandbox / "part.so")
    assert regions(traced(sandbox, status=2)).count((2, "scope")) == 2
    assert sandbox.run("extrae", "dump", ".").stdout.count('name="scope"') == 1


def test_vampirtraces_families_are_switched_off_one_by_one(sandbox, build):
    build("gcc", C, HERE / "every_macro.c", "-DVTRACE", "-DVTRACE_NO_REGION", "-DVTRACE_NO_MSG")
    trace = traced(sandbox, status=1)
    assert (len(regions(trace)), len(trace.messages), len(values(trace, "vt counter"))) == (4, 1, 4)


@pytest.mark.parametrize("family", ["gcc", "clang"])
def test_the_classes_record(sandbox, build, family):
    build(family, CXX, HERE / "classes.cpp", *FOREIGN)
    result = sandbox.run(sandbox / "app")
    assert (result.stdout, result.stderr.count("warning")) == ("1", 0)
    trace = perfetto_reader.read(sandbox / "out.pftrace")
    box = "shapes::Box<T>::" if family == "gcc" else "shapes::Box<int>::"
    assert regions(trace) == [
        *[(0, f"{box}Box"), (0, f"{box}box"), (0, "try"), (1, f"{box}operator<"), (0, "x" * 200)],
        *[(0, "cut"), (1, "vt"), (2, "scorep")],
    ]
    assert slices(trace, "Light") == ["kRed", "kAmber", "go", "far"]
    assert slices(trace, "Plain") + slices(trace, "Step") == ["only", "minus two"]
    assert values(trace, "Queue") + values(trace, "Load") == [9, 0.5]
    assert values(trace, "Converted") == [3, 0.75, 2]
    assert [(trace.threads[each.thread], each.text) for each in trace.marks] == [
        *[("Device", "an hour ago"), ("Virtual thread 2", "inner"), ("Virtual thread 1", "outer")],
        (trace.threads[0], "thread"),
    ]
    assert 3599e9 < trace.marks[1].time < 3700e9
    assert [each.end - each.begin for each in trace.slices if each.name == "kernel"] == [1_500_000]


@pytest.mark.parametrize("family", ["gcc", "clang"])
def test_disabled_classes_need_no_library(sandbox, build, family):
    build(family, CXX, HERE / "classes.cpp", "-DEXTRAE_DISABLE", library=False)
    assert sandbox.run(sandbox / "app").stdout == "0"


def compile_only(sandbox, prefix, command, body, status=0):
    (sandbox / "f.cpp").write_text(f"#include <extrae/extrae.hpp>\nvoid f(const char* name) {{ {body} }}\n")
    return sandbox.run(*command, f"-I{prefix}/include", "-fsyntax-only", "f.cpp", status=status).stderr


@pytest.mark.parametrize(
    ("body", "complaint"), [("EXTRAE_SCOPE(name);", "constant"), ('if (name) EXTRAE_SCOPE("a");', "not declared")]
)
def test_what_would_record_wrongly_does_not_compile(sandbox, prefix, body, complaint):
    assert complaint in compile_only(sandbox, prefix, ["g++"], body, status=1)


@pytest.mark.parametrize("family", ["gcc", "clang"])
def test_every_form_of_session_compiles_as_cpp20(sandbox, prefix, family):
    forms = ['({{"output", name}})', "(name)", "(std::string(name) + name)", '{{"dir", std::string(name)}}', ""]
    body = " ".join(f"extrae::Session session{number}{form};" for number, form in enumerate(forms))
    assert compile_only(sandbox, prefix, [driver(family, CXX), "-std=c++20", *STRICT], body) == ""


def test_the_cpp_sample(sandbox, build):
    build("gcc", CXX, SAMPLES / "cpp/heat.cpp")
    printed = sandbox.run(sandbox / "app").stdout.split()
    trace = perfetto_reader.read(sandbox / "heat.pftrace")
    assert regions(trace) == [(0, "heat::Rod::step"), (1, "relax"), (1, "wait")] * 3
    assert slices(trace, "Phase") == ["Prepare", "Solve"]
    assert values(trace, "Change") == [float(word) for word in printed]
    assert [(each.sender, each.receiver) for each in trace.flows] == [(0, 1), (0, 2), (0, 3)]
    sandbox.run("extrae", "merge", ".", "-o", "heat.prv")
    line = next(n for n, text in enumerate((SAMPLES / "cpp/heat.cpp").open(), 1) if '"relax"' in text)
    assert f"heat.cpp:{line}" in (sandbox / "heat.pcf").read_text()


def test_the_c_sample(sandbox, build):
    build("gcc", C, SAMPLES / "c/primes.c")
    trace = traced(sandbox)
    assert regions(trace) == [(0, "block"), (1, "count_primes")] * 3
    assert values(trace, "Primes") == [1229, 1033, 983]
    assert values(trace, "Density") == [0.1229, 0.1033, 0.0983]


def test_the_vampirtrace_sample(sandbox, build):
    build("gcc", C, SAMPLES / "vampirtrace/relay.c", "-DVTRACE")
    trace = traced(sandbox)
    assert (regions(trace, 0), regions(trace, 1)) == ([(0, "send")], [(0, "receive")])
    assert [(each.sender, each.receiver, each.tag, each.size) for each in trace.messages] == [(0, 1, 5, 4)]
    assert values(trace, "Value") == [-7]


def test_the_scorep_sample(sandbox, build):
    build("gcc", C, SAMPLES / "scorep/iterate.c", "-DSCOREP_USER_ENABLE")
    trace = traced(sandbox)
    assert regions(trace) == [(0, "iterate"), (1, "halve"), (1, "halve")]
    assert values(trace, "Error") == [0.5, 0.25]


@pytest.mark.parametrize("family", ["gcc", "clang"])
def test_a_jump_into_a_scope_does_not_compile(sandbox, prefix, family):
    def compiled(body, status):
        (sandbox / "main.c").write_text(f"#include <extrae/macros.h>\nvoid work(int kind) {{ {body} }}\n")
        options = (*STRICT, "-Wvla", f"-I{prefix}/include", *C, "-fsyntax-only")
        return sandbox.run(driver(family, C), *options, "main.c", status=status, LC_ALL="C").stderr

    compiled('switch (kind) { case 0: { EXTRAE_SCOPE("read"); if (kind) goto out; } case 1: break; } out:;', 0)
    assert "jump" in compiled('switch (kind) { case 0:; EXTRAE_SCOPE("read"); break; case 1: break; }', 1)
    assert "jump" in compiled('if (kind) goto out; EXTRAE_BEGIN(read, "read"); out: EXTRAE_END(read);', 1)


def calls_with_attributes(trace):
    regions = [(index, each) for index, each in enumerate(trace.slices) if each.type == "Region"]
    return [(each.name, trace.arguments.get(index, {})) for index, each in regions]


def span_worked_for(trace, region):
    """The span of the work that the slice is in, or None."""
    for index, work in enumerate(trace.slices):
        is_around = work.thread == region.thread and work.begin <= region.begin and region.end <= work.end
        if work.type == "Work for span" and is_around:
            return trace.arguments[index]["for_span"]
    return None


@everywhere
def test_every_macro_takes_attributes(sandbox, build, family, language):
    build(family, language, HERE / "every_attribute.c", "-O1")
    assert sandbox.run(sandbox / "app").stdout == "0"
    (sandbox / "rules").write_text("SCOREP_REGION_NAMES_BEGIN EXCLUDE filtered SCOREP_REGION_NAMES_END\n")
    result = sandbox.run(sandbox / "app", EXTRAE_OUTPUT="out.pftrace", EXTRAE_CATEGORIES="-off", EXTRAE_FILTER="rules")
    assert (result.stdout, result.stderr) == ("7", "")
    trace = perfetto_reader.read(sandbox / "out.pftrace")
    types = {"least": -(2**63), "most": 2**63 - 1, "beyond": str(2**64 - 1), "size": 8, "bits": 5, "enum": 3}
    types |= {"volatile": -2, "float": 0.5, "long": 0.25, "buffer": "abc", "empty": ""}
    assert calls_with_attributes(trace) == [
        *[("every_macro", {"n": 1}), ("scope", {"n": 2, "text": "dynamic"}), ("dynamic", {"n": -1, "more": 4})],
        *[("pair", {"n": 5}), ("grouped", {"n": 6}), ("types", types)],
        *[("outer", {"right": 2}), ("inner", {"right": 1}), ("before", {"right": 3})],
    ]
    assert trace.mark_arguments == [{"n": 7}]


@pytest.mark.parametrize(("family", "language"), [("gcc", C), ("clang", CXX)], ids=["c", "c++"])
def test_disabled_attributes_vanish(sandbox, build, family, language):
    build(family, language, HERE / "every_attribute.c", "-DEXTRAE_DISABLE", library=False)
    assert sandbox.run(sandbox / "app", EXTRAE_ON="1").stdout == "0"
    assert "extrae" not in symbols(sandbox, "app")


@pytest.mark.parametrize("family", ["gcc", "clang"])
def test_the_classes_and_a_coroutine(sandbox, build, family):
    build(family, CXX20, HERE / "span_classes.cpp")
    assert sandbox.run(sandbox / "app", EXTRAE_OUTPUT="out.pftrace").stderr == ""
    trace = perfetto_reader.read(sandbox / "out.pftrace")
    found = calls_with_attributes(trace)
    types = {"constant": 1, "size": 7, "level": 200, "full": "ab", "wide": str(-(2**63) - 1), "temporary": "t" * 40}
    types |= {"view": "cut", "path": "/a/b", "empty": ""}
    assert found[:4] == [
        *[("types", types), ("outer", {"last": 2, "recorded": 1})],
        *[("flush", {"turn": 0}), ("flush", {"turn": 2})],
    ]
    named = dict(found)
    request = named["request"]["span"]
    assert named["request"] == {"span": request, "id": 1, "status": "ok"}
    assert (named["part"]["for_span"], named["query"], named["idle"]) == (request, {"rows": 5}, {"in span": 0})
    begin = {each.name: each.begin for each in trace.slices if each.type == "Region"}
    assert 0 < named["task"]["queued_ns"] < 2 * (begin["task"] - begin["request"])

    ids = {each["span"]: each["id"] for name, each in found if name in ("request", "served")}
    down, up = ["parse", "down", "down", "down"], ["up", "up", "up", "render"]
    regions = [each for each in trace.slices if each.name in ("query", "idle", *down, *up)]
    assert [(each.name, ids.get(span_worked_for(trace, each))) for each in regions] == [
        ("query", 1),
        *((name, number) for number in (1, 2) for name in down),
        ("idle", None),
        *((name, number) for number in (1, 2) for name in up),
    ]
    assert len({each.thread for each in regions if each.name == "render"}) == 2
    assert [(each["rows"], each["refused"]) for name, each in found if name == "served"] == [(9, 1)] * 2
    assert named["loop"] == {"right": 1}


def test_disabled_spans_need_no_library(sandbox, build):
    build("gcc", CXX20, HERE / "span_classes.cpp", "-DEXTRAE_DISABLE", "-pthread", library=False)


def build_for_tracy(build, prefix, family, language, source, *options, library=True):
    build(family, language, HERE / "tracy" / source, f"-I{prefix}/include/extrae/compat", *options, library=library)


def calls(trace):
    named = [(index, each) for index, each in enumerate(trace.slices) if each.type == "Region"]
    return [(trace.threads[each.thread], each.name, trace.arguments.get(index, {})) for index, each in named]


@pytest.mark.parametrize(("family", "standard"), [("gcc", "c++17"), ("clang", "c++11")])
def test_tracys_macros_record(sandbox, build, prefix, family, standard):
    build_for_tracy(
        build, prefix, family, ["-x", "c++", f"-std={standard}"], "zones.cpp", "-DTRACY_ENABLE", "-DTRACY_FIBERS"
    )
    assert sandbox.run(sandbox / "app").stdout == "0"
    trace = traced(sandbox)
    found = calls(trace)
    update = next(name for _, name, _ in found if "World::update" in name)
    assert found == [
        *(
            call
            for number in (1, 2)
            for call in [
                ("Frame", "Frame", {"frame": number}),
                ("Thread 1", update, {"value": number, "text": "first", "text2": "second"}),
                ("Thread 1", "physics", {"value": str(2**64 - 1), "name": f"body {number}"}),
            ]
        ),
        ("Thread 1", "made 1", {}),
        ("job", "on a fiber", {}),
        ("Thread 1", "Wait for the world", {"held_in": "hold"}),
    ]
    assert [mark.text for mark in trace.marks] == ["made", "literal"]
    assert (values(trace, "Bodies"), values(trace, "Energy")) == ([1, 2, 7], [0.5, 0.5])
    assert {trace.threads[each.thread] for each in trace.counters if each.type == "Bodies"} == {"Plots"}
    assert "Holder" in trace.threads


@pytest.mark.parametrize("family", ["gcc", "clang"])
def test_tracys_c_macros_record(sandbox, build, prefix, family):
    build_for_tracy(build, prefix, family, C, "zones.c", "-DTRACY_ENABLE")
    trace = traced(sandbox)
    assert calls(trace) == [
        ("Thread 1", "main", {"text": "one", "text2": "two"}),
        ("Thread 1", "inner", {"text": "own", "value": 5}),
        ("Load", "Load", {"frame": 1}),
    ]
    assert ([mark.text for mark in trace.marks], values(trace, "Items")) == (["hello"], [3])


@pytest.mark.parametrize("language", [C, CXX], ids=["c", "c++"])
def test_other_tools_unrecorded_regions_take_their_attributes_with_them(sandbox, build, prefix, language):
    build_for_tracy(build, prefix, "gcc", language, "unrecorded.c", "-DTRACY_ENABLE", *FOREIGN)
    (sandbox / "rules").write_text("SCOREP_REGION_NAMES_BEGIN EXCLUDE filtered SCOREP_REGION_NAMES_END\n")
    assert sandbox.run(sandbox / "app", EXTRAE_OUTPUT="out.pftrace", EXTRAE_FILTER="rules").stderr == ""
    trace = perfetto_reader.read(sandbox / "out.pftrace")
    assert calls_with_attributes(trace) == [("outer", {"right": 1}), ("inner", {"right": 2})]


@pytest.mark.parametrize(("language", "source"), [(C, "zones.c"), (CXX, "zones.cpp")])
def test_tracys_macros_need_no_library_unless_they_are_enabled(sandbox, build, prefix, language, source):
    build_for_tracy(build, prefix, "gcc", language, source, "-Wno-unused-parameter", "-pthread", library=False)
    sandbox.run(sandbox / "app", EXTRAE_OUTPUT="out.pftrace")
    assert not (sandbox / "out.pftrace").exists()


@pytest.mark.parametrize(
    ("language", "body", "complaint"),
    [
        (C, 'static char key[8]; EXTRAE_SCOPE("a", key, name);', "expected"),
        (C, 'EXTRAE_SCOPE("a", name);', "needs a value"),
        (C, "EXTRAE_FUNCTION(name);", "PAIRS_OR_NOTHING"),
        (CXX, "EXTRAE_ATTRIBUTE(name, 1);", "constant"),
        (CXX, 'EXTRAE_SCOPE_IN(name, "a");', "constant"),
    ],
)
def test_what_would_be_remembered_or_lost_does_not_compile(sandbox, prefix, language, body, complaint):
    (sandbox / "f.c").write_text(f"#include <extrae/macros.h>\nvoid f(const char* name) {{ {body} }}\n")
    command = [driver("gcc", language), *STRICT, *language, f"-I{prefix}/include", "-fsyntax-only", "f.c"]
    assert complaint in sandbox.run(*command, status=1, LC_ALL="C").stderr


def test_one_report_names_the_solvers_slow_step(sandbox, build):
    build("gcc", CXX, SAMPLES / "solver/solver.cpp", "-O1")
    sandbox.run("extrae", "run", "-o", "solver.prv", "--", "./app")
    report = sandbox.run("extrae", "report", "solver.prv").stdout
    assert re.search(r"  step .* solve\n +attributes: cycle=317 dt=2500\n +cause attributes: .*sweeps=\d{5}", report)
