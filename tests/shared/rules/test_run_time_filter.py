"""What a filter file does to named regions while a program runs."""

import jvms
import paraver_reader
import pytest
import python_programs
from conftest import BUILD, SUPPORT, Sandbox

REGION = 60000900
PROGRAM = r"""#include <extrae/extrae.hpp>
static const extrae::Region early("hot early");
int main() {
  EXTRAE_SCOPE("outer");
  for (int round = 0; round < 2; ++round) {
    EXTRAE_SCOPE("hot");
    const extrae::Scope scope(early);
    EXTRAE_SCOPE("é𝄞");
  }
  const extrae_region_t hot = Extrae_define_region("hot", "vendor/lib.c", 1);
  const extrae_place_t track{Extrae_define_track("track"), 0, EXTRAE_CLOCK_NOW};
  Extrae_enter(hot);  // whose result is ignored
  Extrae_leave(hot);
  Extrae_enter_at(&track, hot);
  Extrae_leave_at(&track, hot);
  timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  const extrae_place_t then{track.track, now.tv_sec * 1000000000LL + now.tv_nsec, EXTRAE_CLOCK_MONOTONIC};
  Extrae_span_at(&then, hot, then.time_ns + 1);
}
"""
EVERYTHING = "outer[hot[hot early[é𝄞[]]] hot[hot early[é𝄞[]]] hot[]] hot[] hot[]"


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    place = Sandbox(tmp_path_factory.mktemp("program"))
    (place / "main.cpp").write_text("#include <time.h>\n" + PROGRAM)
    libraries = (f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib", "-lextrae")
    place.run("c++", "-std=c++17", f"-I{SUPPORT.parents[1]}/include", f"-I{BUILD}/include", "main.cpp", *libraries)
    return place / "a.out"


def regions_of(sandbox, *command, **variables):
    """Such as "a[b[] c[]]", row after row, and the messages."""
    messages = sandbox.run(*command, EXTRAE_OUTPUT="out.prv", **variables).stderr
    trace = paraver_reader.read(sandbox / "out.prv")
    events = sorted((event for event in trace.events if event.type == REGION), key=lambda event: event.thread)
    text = "".join(f" {trace.labels[REGION, event.value]}[" if event.value else "]" for event in events)
    return text.replace("[ ", "[").strip(), messages


def names(rules):
    return f"SCOREP_REGION_NAMES_BEGIN\n{rules}\nSCOREP_REGION_NAMES_END\n"


@pytest.mark.parametrize(
    ("rules", "encoding", "expected"),
    [
        (names("EXCLUDE other"), "utf-8", EVERYTHING),
        (names("EXCLUDE hot*"), "utf-8", "outer[é𝄞[] é𝄞[]]"),
        (names(r"EXCLUDE * INCLUDE hot\ early"), "utf-8", "hot early[] hot early[]"),
        ("\ufeff" + names("EXCLUDE hot é𝄞"), "utf-16-be", "outer[hot early[] hot early[]]"),
        ("SCOREP_FILE_NAMES_BEGIN EXCLUDE main.cpp SCOREP_FILE_NAMES_END", "utf-8", "hot[] hot[] hot[]"),
        ("outer -- -1\n* -- 0", "utf-16", "outer[]"),
        ("hot -- 1\n* -- 0", "utf-8", "hot[] hot[] hot[] hot[] hot[]"),
        ("@ 3 -- OFF", "utf-8", ""),
        ("@ 2 -- OFF", "utf-8", EVERYTHING),
    ],
)
def test_rules_apply_to_named_regions(sandbox, program, rules, encoding, expected):
    (sandbox / "rules").write_text(rules, encoding=encoding)
    assert regions_of(sandbox, program, EXTRAE_FILTER="rules", PMI_RANK="3") == (expected, "")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"hot -- 0\nouter", "rules:2: expected"),
        (b"\xff\xfea\0\0\xd8", "rules:1: the line is neither UTF-8 nor UTF-16"),
        (b"# caf\xe9\ncaf\xe9 -- 0", "rules:2: the line is neither UTF-8 nor UTF-16"),
    ],
)
def test_a_file_with_a_mistake_excludes_no_region(sandbox, program, content, message):
    (sandbox / "rules").write_bytes(content)
    regions, messages = regions_of(sandbox, program, EXTRAE_FILTER="rules")
    assert (regions, len(messages.splitlines())) == (EVERYTHING, 1)
    assert message in messages


def test_python(sandbox):
    if not (BUILD / "libexec/extrae").exists():
        pytest.skip("the Python package was not built")
    (sandbox / "rules").write_text(names("EXCLUDE hot"))
    (sandbox / "main.py").write_text(
        "from extrae import region\n"
        "hot = region('hot')\n"
        "for _ in range(2):\n"
        "    with region('outer'), hot, hot, region('inner'): pass\n"
    )
    variables = {"EXTRAE_FILTER": "rules", "PYTHONPATH": python_programs.PACKAGES}
    assert regions_of(sandbox, python_programs.PYTHON, "-B", "main.py", **variables) == (
        "outer[inner[]] outer[inner[]]",
        "",
    )


def test_java_with_the_jar_alone(sandbox):
    if not jvms.JAR.exists():
        pytest.skip("the jar was not built")
    (sandbox / "rules").write_text(names("EXCLUDE hot"))
    (sandbox / "Main.java").write_text(
        """import io.extraesdk.*;
        public class Main { public static void main(String[] words) {
          try (Scope outer = Tracer.region("outer")) {
            for (int call = 0; call < 3000000; ++call) Tracer.region("hot").close();
            try (Scope hot = Tracer.region("hot"); Scope inner = Tracer.region("inner")) { }
        } } }"""
    )
    command = (*jvms.java("11+"), "-Dextrae.filter=rules", "-cp", jvms.JAR, "Main.java")
    assert regions_of(sandbox, *command) == ("outer[inner[]]", "")
