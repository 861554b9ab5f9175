"""The Fortran routines, the include files and the module, from an install."""

import re
import shutil

import paraver_reader
import perfetto_reader
import pytest
from consumers import SOURCE

pytestmark = pytest.mark.skipif(not shutil.which("gfortran"), reason="there is no gfortran")

PROGRAMS = SOURCE / "tests/bindings/fortran"
MANGLINGS = ["-funderscoring", "-fno-underscoring", "-fsecond-underscore"]
STRICT = ["-std=f2008", "-Wall", "-Wextra", "-Werror"]


def values_of(trace, event_type):
    return [event.value for event in trace.events if event.type == event_type]


@pytest.mark.parametrize(
    ("mangling", "library"), list(zip(MANGLINGS, ["seqtrace", "pttrace", ":libextrae.a"], strict=True))
)
def test_fixed_form_without_the_module(installed, prefix, mangling, library):
    installed.run("gfortran", mangling, f"-I{prefix}/include", PROGRAMS / "fixed.f", f"-L{prefix}/lib", f"-l{library}")
    assert "negative count" in installed.run(installed / "a.out", EXTRAE_OUTPUT="out.prv").stderr
    trace = paraver_reader.read(installed / "out.prv")
    assert values_of(trace, 1000) == [5, 512, 1023]
    assert values_of(trace, 1001) + values_of(trace, 1002) == [5, 5_000_000_000]
    assert (trace.type_names[1001], trace.labels[1001, 5], trace.labels[1001, 5_000_000_000]) == ("Level", "low", "top")


def test_the_include_files_suit_free_form(installed, prefix):
    for name in ("extraef.h", "extraef_user_events.h"):
        (installed / "free.f90").write_text(f"implicit none\ninclude '{name}'\nprint *, extrae_pthread_option\nend\n")
        installed.run("gfortran", "-std=f2008", "-Wall", "-Werror", f"-I{prefix}/include", "free.f90")
        assert installed.run(installed / "a.out").stdout.split() == ["128"]


def test_user_functions_are_the_fortran_callers(installed, prefix):
    installed.run("gfortran", "-fsyntax-only", prefix / "include/extrae_module.f90")
    installed.run("gfortran", "-g", "-no-pie", "-I.", PROGRAMS / "callers.f90", f"-L{prefix}/lib", "-lseqtrace")
    installed.run(installed / "a.out", EXTRAE_OUTPUT="out.prv")
    assert values_of(paraver_reader.read(installed / "out.prv"), 1000) == [1, 2, 3, 4]
    dump = installed.run("extrae", "dump", ".").stdout
    addresses = [int(line.split("value=")[1].split()[0]) for line in dump.splitlines() if "60000019" in line]
    names = installed.run("addr2line", "-f", *map(hex, addresses)).stdout.splitlines()[::2]
    assert [name.rstrip("_") for name in names] == ["inner", "inner", "outer", "??", "outer"]


@pytest.mark.parametrize(("mangling", "level"), list(zip(MANGLINGS, ["-fcheck=all", "-O2", "-O0"], strict=True)))
def test_the_module_takes_fortran_strings(installed, prefix, mangling, level):
    sources = (prefix / "include/extrae_module.f90", PROGRAMS / "texts.f90")
    installed.run("gfortran", *STRICT, mangling, level, *sources, f"-L{prefix}/lib", "-lextrae")
    assert "dropped 1 record" in installed.run(installed / "a.out").stderr  # the missing label of type 7
    assert (installed / "MINE.mpits").exists()
    trace = paraver_reader.read(installed / "out.prv")
    names = ["Padded name", "Ended", "Numbers", "No labels", "Placeholders", "Single", "Too few", "Bare"]
    assert [trace.type_names[number] for number in range(1, 9)] == names
    assert {key: text for key, text in trace.labels.items() if key[0] < 9} == {
        (1, 1): "one two", (1, 2): "café", (2, 1): "C1", (2, 2): "C2", (3, 1): "C1", (3, 2): "C2",
        (6, 7): "seven", (7, 1): "only", (8, -1): "minus", (8, 1): "C1", (8, 3): "three", (8, 4): "four",
    }  # fmt: skip
    numbers = {name: number for number, name in trace.type_names.items()}
    assert values_of(trace, numbers["Padded"]) == [1, 2, 5]
    assert [len(values_of(trace, number)) for name, number in numbers.items() if name.startswith("Heat")] == [1]
    assert [trace.labels[60000900, value] for value in values_of(trace, 60000900)] == ["Padded name", "End"]
    assert trace.threads == ["Solver"]
    assert values_of(paraver_reader.read(installed / "so far.prv"), numbers["Padded"]) == [1, 2, 5]


@pytest.mark.parametrize("level", ["-fcheck=all", "-O2"])
def test_attributes_spans_and_categories(installed, prefix, level):
    sources = (prefix / "include/extrae_module.f90", PROGRAMS / "attributes.f90")
    installed.run("gfortran", *STRICT, level, *sources, f"-L{prefix}/lib", "-lextrae")
    (installed / "filter").write_text("SCOREP_REGION_NAMES_BEGIN\nEXCLUDE filtered\nSCOREP_REGION_NAMES_END\n")
    installed.run(installed / "a.out")
    settings = {"EXTRAE_OUTPUT": "out.pftrace", "EXTRAE_CATEGORIES": "-io", "EXTRAE_FILTER": "filter"}
    assert installed.run(installed / "a.out", **settings).stderr == ""
    found = perfetto_reader.read(installed / "out.pftrace")
    slices = [(n, each.name) for n, each in enumerate(found.slices) if each.type in ("Region", "Work for span")]
    *calls, first, second, work, part = ((name, found.arguments[n]) for n, name in slices)
    step = {"short": -1, "long": 5_000_000_000, "float": 0.5, "double": 0.1, "logical": 1, "last": 0}
    step |= {"padded": "Padded text", "made": "text!", "part": "add"}
    assert calls == [("step", step), *(("request", {"depth": n}) for n in range(20, 0, -1)), ("flush", {"bytes": 8})]
    assert found.mark_arguments == [{"text": "Padded text", "count": 2, "other": "b", "real": 1.5}]
    assert (first[1]["id"], second[1]["id"], second[1]["entered"], second[1]["nearest"]) == (1, "two", 1, 1)
    assert work[1]["for_span"] == part[1]["for_span"] == second[1]["span"]


def test_the_sample_builds_with_cmake(installed, prefix):
    installed.run("cmake", "-S", SOURCE / "samples", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    installed.run("cmake", "--build", "build", "--target", "newton")
    assert installed.run(installed / "build/fortran/newton").stdout == "1.414214\n"
    trace = paraver_reader.read(installed / "newton.prv")
    assert [trace.labels[1000, value] for value in values_of(trace, 1000)] == ["Solve", "Report", "End"]
    assert [trace.labels[60000900, value] for value in values_of(trace, 60000900)] == ["Newton step", "End"] * 4
    assert trace.labels[60000901, values_of(trace, 60000901)[0]] == "converged"


def test_the_module_passes_as_many_arguments_as_the_c_functions_take(installed, prefix):
    def counts(declarations):
        found = re.findall(r"\b(Extrae_\w+) ?\(([^()]*)\)", declarations)
        return {name: 0 if given in ("", "void") else given.count(",") + 1 for name, given in found}

    module = installed.run("gfortran", "-fc-prototypes", "-fsyntax-only", prefix / "include/extrae_module.f90")
    in_fortran = {name: count for name, count in counts(module.stdout).items() if "_fortran_" not in name}
    headers = prefix / "include/extrae"
    in_c = counts(
        installed.run("cc", "-E", "-P", "-include", "extrae.h", "-I", headers, headers / "interface.h").stdout
    )
    assert "Extrae_stop" in in_fortran
    assert in_fortran == {name: in_c[name] for name in in_fortran}
