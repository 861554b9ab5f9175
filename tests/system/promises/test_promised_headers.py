"""The C headers as a compiler sees them, and frozen programs for C++ and Fortran."""

import json
import re
import shutil
from pathlib import Path

import paraver_reader
import pytest
from promise import Promises

FROZEN = Path(__file__).parent / "frozen"
HEADERS = ["extrae/extrae.h", "extrae/legacy.h", "extrae/interface.h", "extrae/macros.h", "vt_user.h"]
HEADERS += ["scorep/SCOREP_User.h"]
PREAMBLE = "#define VTRACE\n#define SCOREP_USER_ENABLE\n" + "".join(f"#include <{name}>\n" for name in HEADERS)
OURS = re.compile(r"(extrae|[a-z]+trace|vt|scorep)_\w*[^_]", re.I)
# These change with each release, or are no part of the API.
UNPROMISED = re.compile(
    r"EXTRAE_(SDK_\w+|VERSION|M[AI]JOR|MINOR|MICRO|API|DECLARE_\w+|FOR_LEGACY_\w+)|extrae_site(_t)?"
)
GROWING = "struct extrae_interface"
TWIN = re.compile(r"^(OMPI|MPI|OMP|SEQ)trace_")


def is_promised(name):
    return OURS.fullmatch(name) and not UNPROMISED.fullmatch(name)


def declarations(sandbox):
    clang = shutil.which("clang-22") or shutil.which("clang") or pytest.skip("there is no clang")
    tree = json.loads(sandbox.run(clang, "-fsyntax-only", "-Xclang", "-ast-dump=json", "all.c").stdout)
    return [node for node in tree["inner"] if is_promised(node.get("name", ""))]


def members(node, kind):
    return [(each["name"], each["type"]["qualType"]) for each in node.get("inner", []) if each["kind"] == kind]


def facts_of(node):
    """Each is a key, and an entry with %lld for the value of a C expression."""
    name = node["name"]
    if node["kind"] == "RecordDecl" and node.get("completeDefinition"):
        struct = f"struct {name}"
        if struct != GROWING:
            yield struct, "size %lld", f"sizeof({struct})"
        for field, kind in members(node, "FieldDecl"):
            yield struct, f"at %3lld {field}: {kind}", f"offsetof({struct}, {field})"
    elif node["kind"] == "EnumDecl":
        for constant, _ in members(node, "EnumConstantDecl"):
            yield f"enum {name}", f"{constant} = %lld", constant
    elif node["kind"] == "TypedefDecl":
        yield "types", f"{name}: {node['type']['qualType']}", "0"
    elif node["kind"] in ("FunctionDecl", "VarDecl") and not TWIN.match(name):
        yield "functions and variables", f"{name}: {node['type']['qualType']}", "0"


def facts_of_macros(sandbox):
    for name, parameters, body in re.findall(
        r"#define (\w+)(\(.*?\))? (.*)", sandbox.run("cc", "-dM", "-E", "all.c").stdout
    ):
        if not is_promised(name):
            continue
        if re.fullmatch(r"\(?-?\d\w*\)?|EXTRAE_\w+_OPTIONS?", body) and not parameters:
            yield "constants", f"{name} = %lld", name
        else:
            yield "macros", name + re.sub(r"\w+", "_", parameters), "0"


def test_prototypes_layouts_and_values(installed, prefix):
    installed.environment["CPATH"] = str(prefix / "include")
    (installed / "all.c").write_text(PREAMBLE)
    nodes = declarations(installed)
    facts = [*(fact for node in nodes for fact in facts_of(node)), *facts_of_macros(installed)]
    lines = [f'printf("{key}|{entry}\\n", (long long)({value}));' for key, entry, value in facts]
    (installed / "facts.c").write_text("\n".join([PREAMBLE, "#include <stdio.h>", "int main(void) {", *lines, "}"]))
    installed.run("cc", "-w", "facts.c", f"-L{prefix}/lib", "-lextrae", "-o", "facts")
    printed = re.sub(r" \(unnamed at .*\)", "", installed.run(installed / "facts").stdout)
    offered = {tuple(line.split("|")) for line in printed.splitlines()}
    # An old name has its twin's type by definition.
    twins = [node["name"] for node in nodes if TWIN.match(node["name"])]
    stems = [TWIN.sub("", name) for name in twins]
    offered |= {("also declared with the four old prefixes", stem) for stem in stems if stems.count(stem) == 4}
    variadic = [entry for key, entry in offered if key == "macros" and entry.endswith("...)")]
    implied = {("macros", entry.replace("...", rest)) for entry in variadic for rest in ("", "_")}
    Promises("c", "The public C headers, on a 64-bit system.").hold(offered, implied)


@pytest.mark.parametrize("options", [["-std=c++17"], ["-std=c++20", "-DEXTRAE_DISABLE", "-fsyntax-only"]])
def test_the_frozen_cpp_program(installed, prefix, options):
    link = [f"-I{prefix}/include", f"-L{prefix}/lib", "-lextrae"]
    installed.run("c++", *options, FROZEN / "first_release.cxx", *link, "-o", "frozen")
    if "-fsyntax-only" not in options:
        assert installed.run(installed / "frozen").stderr == ""
        trace = paraver_reader.read(installed / "frozen.prv")
        assert [trace.labels[2000, each.value] for each in trace.events if each.type == 2000] == ["kSolve", "End"]


@pytest.mark.skipif(not shutil.which("gfortran"), reason="there is no gfortran")
def test_the_frozen_fortran_program(installed, prefix):
    sources = [prefix / "include/extrae_module.f90", FROZEN / "first_release.f90"]
    installed.run("gfortran", *sources, f"-L{prefix}/lib", "-lextrae", "-o", "frozen")
    installed.run(installed / "frozen")
    trace = paraver_reader.read(installed / "frozen.prv")
    assert [each.value for each in trace.events if each.type == 1000] == [1, 2, 3, 4, 5, 4, 4, 5, 4]
    assert {trace.labels[number, 4] for number in range(1001, 1009)} == {"four"}
