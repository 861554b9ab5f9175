"""The Java agent and extraej, on the oldest JDK and the newest."""

import os
import re
import subprocess
from collections import Counter

import jvms
import paraver_reader
import perfetto_reader
import pytest
from conftest import BUILD

PROGRAMS = jvms.SOURCE / "java/agent/src/test/programs/shop"
AGENT = BUILD / "share/java/extrae-agent.jar"
SDK = jvms.JAR
COLLECTION, EXCEPTION, THREAD = 48000001, 48000002, 60000020
FUNCTION, FUNCTION_LINE = 60000019, 60000119
REGION, REGION_LINE = 60000900, 60001000
OTHERS_STATE = 15

pytestmark = pytest.mark.skipif(not AGENT.exists(), reason="the agent was not built, which needs Maven")


@pytest.fixture(params=[8, "11+"])
def jvm(request):
    return jvms.java(request.param)


@pytest.fixture(scope="module")
def classes(tmp_path_factory):
    directory = tmp_path_factory.mktemp("classes")
    options = ["-source", "8", "-target", "8", "-Xlint:-options", "-cp", SDK, "-d", directory]
    subprocess.run(["javac", *options, *PROGRAMS.glob("*.java")], check=True)
    return directory


@pytest.fixture
def java(sandbox, classes, jvm):
    """Runs a program under a copy of the agent that has no install around it."""
    (sandbox / "agent.jar").write_bytes(AGENT.read_bytes())

    def run(options, *arguments, **variables):
        agent = f"-javaagent:agent.jar={options}"
        variables = {"CLASSPATH": str(classes), "PATH": os.environ["PATH"]} | variables
        return sandbox.run(*jvm, "-Xss400k", agent, f"-Dclasses={classes}", *arguments, **variables)

    return run


def calls(trace, event_type=REGION):
    """Every call as the names from the outermost inwards, in order of entry. All must have ended."""
    found, stacks = [], {}
    for event in trace.events:
        if event.type != event_type:
            continue
        stack = stacks.setdefault(event.thread, [])
        if event.value == 0:
            stack.pop()
        else:
            stack.append(trace.labels[event_type, event.value])
            found.append(tuple(stack[-3:]))
    assert not any(stacks.values())
    return found


def events_of(trace, event_type, row):
    return [event for event in trace.events if event.type == event_type and trace.threads[event.thread] == row]


def line_of(text):
    lines = (PROGRAMS / "Shop.java").read_text().split("\n")
    return next(number for number, line in enumerate(lines, 1) if text in line)


def test_patterns_trace_methods_and_exceptions_close_them(sandbox, java):
    result = java("include=shop.*,exclude=*.Till,exceptions=off,gc=off,threads=off,output=a.prv", "shop.Shop")
    assert result.stdout == f"12.0\nshop.Shop.refuse(Shop.java:{line_of('sold out')})\n"
    assert result.stderr == ""
    trace = paraver_reader.read(sandbox / "a.prv")
    main = "shop.Shop.main"
    assert calls(trace) == [
        (main,),
        (main, "shop.Shop.total"),
        (main, "shop.Shop.total", "shop.Shop.lambda$total$0"),
        (main, "shop.Shop.order"),
        (main, "shop.Shop.order", "shop.Shop.refuse"),
        (main, "shop.Shop$Item.<init>"),
        (main, "shop.Shop$Book.<init>"),
        (main, "shop.Shop$Item.<init>"),
        (main, "Paying"),
        ("shop.Shop.ship",),
    ]
    assert not {COLLECTION, EXCEPTION, THREAD} & {event.type for event in trace.events}
    refuse = next(value for (_, value), label in trace.labels.items() if label == "shop.Shop.refuse")
    assert trace.labels[REGION_LINE, refuse] == f"shop/Shop.java:{line_of('sold out')}"


def test_annotations_choose_methods(sandbox, java):
    java("annotation=shop.Shop.Timed,exceptions=off,output=a.prv", "shop.Shop")
    names = [call[-1] for call in calls(paraver_reader.read(sandbox / "a.prv"))]
    assert names == ["Paying", "shop.Shop$Till.<init>", "shop.Shop$Till.open", "shop.Shop.ship"]


def test_collections_exceptions_and_threads_have_extraes_numbers(sandbox, java):
    assert java("", "-Dextrae.output=a.prv", "shop.Shop").stderr == ""
    trace = paraver_reader.read(sandbox / "a.prv")
    in_state = {(state.thread, state.begin, state.end) for state in trace.states if state.state == OTHERS_STATE}
    for event_type, row in (COLLECTION, "Garbage collector"), (EXCEPTION, "main"):
        events = events_of(trace, event_type, row)
        assert events
        assert [event.value for event in events] == [1, 0] * (len(events) // 2)
        first, last = events[-2:]
        assert any(
            thread == first.thread and begin <= first.time <= last.time <= end for thread, begin, end in in_state
        )
    made = Counter(call[-1] for call in calls(trace))
    assert made["new java.lang.NumberFormatException"] == made["new java.lang.IllegalStateException"] == 1
    for row in "main", "courier":
        start, end = events_of(trace, THREAD, row)
        assert (trace.labels[THREAD, start.value], end.value) == ("Java thread", 0)
        assert all(start.time <= event.time <= end.time for event in events_of(trace, REGION, row))


def test_extraej_shows_listed_methods_as_user_functions(sandbox, classes, jvm):
    (sandbox / "list").write_bytes("# ours\r\n shop.Shop#order # why\r\nrefuse\r\nshop.Shop.gone\r\n".encode("utf-16"))
    (sandbox / "extrae.xml").write_text('<trace enabled="yes"><user-functions enabled="yes" list="list"/></trace>')
    variables = {"CLASSPATH": str(classes), "EXTRAE_CONFIG_FILE": "extrae.xml", "EXTRAE_OUTPUT": "a.prv"}
    result = sandbox.run("extraej", "--", "shop.Shop", JAVA_HOME=str(jvm[0].parents[1]), **variables)
    assert re.fullmatch(r"extrae: the list of functions .*: shop\.Shop\.gone\n", result.stderr)
    trace = paraver_reader.read(sandbox / "a.prv")
    assert calls(trace, FUNCTION) == [("shop.Shop.order",), ("shop.Shop.order", "shop.Shop.refuse")]
    assert calls(trace, FUNCTION_LINE)[1][1] == f"shop/Shop.java:{line_of('sold out')}"


def test_extraej_explains_wrong_usage_and_passes_on_the_status(sandbox):
    assert "Usage" in sandbox.run("extraej", status=2).stderr
    assert "put -- before" in sandbox.run("extraej", "Main", status=2).stderr
    assert "no.xml" in sandbox.run("extraej", "--", "Main", status=1, EXTRAE_CONFIG_FILE="no.xml").stderr
    result = sandbox.run("extraej", "-v", "-keep", "-reuse", "x", "-agent", "gc=off", "--", "Absent", status=1)
    assert "extrae-agent.jar=gc=off" in result.stderr
    assert "ClassNotFoundException" in result.stderr or "main class Absent" in result.stderr
    (sandbox / "bin").mkdir()
    (sandbox / "bin/extraej").write_bytes((BUILD / "bin/extraej").read_bytes())
    assert "has no agent" in sandbox.run("bash", "bin/extraej", "--", "Main", status=1).stderr


def test_nothing_is_instrumented_while_tracing_is_off(sandbox, java):
    result = java("include=shop.*", "-verbose:class", "shop.Shop")
    assert "tracing is off" in result.stderr
    assert "shop.Shop" in result.stdout
    assert "ExtraeHook" not in result.stdout
    assert "internal.Loader" not in result.stdout
    assert [path.name for path in sandbox.directory.iterdir()] == ["agent.jar"]


def test_bad_options_are_reported_and_the_program_runs(java):
    result = java(
        "colour=red,gc=maybe,list=absent,include=java.util.*,output=a.prv", "-javaagent:agent.jar", "shop.Shop"
    )
    assert result.stdout.startswith("12.0\n")
    for cause in "colour=red", "gc=maybe", "absent", "java.util.*", "given twice":
        assert cause in result.stderr


@pytest.mark.parametrize("option", ["include=shop.*", "list=list"])
def test_a_stack_overflow_leaves_the_trace_balanced(sandbox, java, option):
    (sandbox / "list").write_text("shop.*")
    result = java(f"{option},output=a.prv", "shop.Hazards", "overflow")
    assert result.stdout == "survived\n" * 3
    # The JVM prints the first if its compiler happens to load a class at the top of the stack.
    assert re.fullmatch(r"(\*+ java.lang.instrument .*\n)*(extrae: calls that were not traced .*\n)?", result.stderr)
    found = calls(paraver_reader.read(sandbox / "a.prv"), FUNCTION if option == "list=list" else REGION)
    assert len(found) > 1000
    assert found[-1] == ("shop.Hazards.main", "shop.Hazards.after")


def test_isolated_loaders_are_traced_or_reported(sandbox, java):
    result = java("include=shop.*,output=a.prv", "shop.Hazards", "isolated")
    assert re.fullmatch(r"extrae: shop\.Hazards\$Plugin was not traced, .*hides part of java\.lang\n", result.stderr)
    names = Counter(call[-1] for call in calls(paraver_reader.read(sandbox / "a.prv")))
    assert names["shop.Hazards$Plugin.work"] == 1


def test_a_programs_own_sdk_shares_the_trace(sandbox, java, classes):
    result = java("include=shop.*,exceptions=off,output=a.prv", "shop.Hazards", "ownSdk", CLASSPATH=f"{classes}:{SDK}")
    assert result.stderr == ""
    trace = paraver_reader.read(sandbox / "a.prv")
    assert ("shop.Hazards.ownSdk", "by hand", "shop.Hazards.after") in calls(trace)
    assert [event.value for event in events_of(trace, 1000, "main")] == [7]


def test_in_java_alone_the_agent_and_a_programs_own_sdk_share_the_trace(sandbox, java, classes):
    (sandbox / "list").write_bytes("# ours\r\n shop.Hazards#main # why\r\n".encode("utf-16"))
    words = ["-Dextrae.backend=java", "shop.Hazards", "ownSdk"]
    result = java("include=shop.*,include=absent,list=list,output=a.pftrace", *words, CLASSPATH=f"{classes}:{SDK}")
    assert re.fullmatch(r"extrae: .*absent.*\n", result.stderr)
    trace = perfetto_reader.read(sandbox / "a.pftrace")
    assert [(each.type, each.depth, each.name) for each in trace.slices if not each.name.startswith("new ")] == [
        ("User function", 0, "shop.Hazards.main"),
        ("Region", 0, "shop.Hazards.ownSdk"),
        ("Region", 1, "by hand"),
        ("Region", 2, "shop.Hazards.after"),
        ("Region", 0, "shop.Hazards.after"),
    ]
    assert [each.value for each in trace.counters] == [7]
    assert not trace.arguments


def test_in_java_alone_the_agent_shows_exceptions_and_survives_a_full_stack(sandbox, java):
    java("include=shop.*,output=a.pftrace", "-Dextrae.backend=java", "shop.Shop")
    assert "new java.lang.IllegalStateException" in {
        each.name for each in perfetto_reader.read(sandbox / "a.pftrace").slices
    }
    result = java("include=shop.*,exceptions=off,output=a.pftrace", "-Dextrae.backend=java", "shop.Hazards", "overflow")
    assert result.stdout == "survived\n" * 3
    trace = perfetto_reader.read(sandbox / "a.pftrace")
    assert (trace.slices[-1].depth, trace.slices[-1].name) == (1, "shop.Hazards.after")
    assert not trace.arguments


@pytest.mark.parametrize("backend", ["native", "java"])
def test_the_start_of_a_programs_own_sdk_shows_no_exception(sandbox, java, classes, backend):
    words = [f"-Dextrae.backend={backend}", "shop.Hazards", "ownSdk"]
    java("output=a.pftrace", *words, CLASSPATH=f"{classes}:{SDK}")
    names = [each.name for each in perfetto_reader.read(sandbox / "a.pftrace").slices]
    assert "by hand" in names
    # JDK 8 makes two of these for each class that the program itself loads.
    made = Counter(name for name in names if name.startswith("new "))
    assert made.pop("new java.lang.ClassNotFoundException", 0) < 20
    assert not made


def test_the_agent_lends_the_program_no_sdk(sandbox, classes, jvm):
    command = [*jvm, f"-javaagent:{AGENT}=output=a.prv", "-cp", classes, "shop.Hazards", "ownSdk"]
    assert "NoClassDefFoundError" in sandbox.run(*command, status=1).stderr


def test_tracing_may_start_at_the_programs_init(sandbox, java, classes):
    variables = {"CLASSPATH": f"{classes}:{SDK}", "EXTRAE_SKIP_AUTO_LIBRARY_INITIALIZE": "1"}
    java("include=shop.*,exceptions=off,output=a.prv", "shop.Hazards", "lateInit", **variables)
    assert calls(paraver_reader.read(sandbox / "a.prv")) == [("shop.Hazards.nap",)]


@pytest.mark.parametrize("jvm", ["21+"], indirect=True)
@pytest.mark.parametrize(("option", "event_type"), [("include=nap", REGION), ("list=list", FUNCTION)])
def test_virtual_threads_keep_their_calls_apart(sandbox, java, option, event_type):
    (sandbox / "list").write_text("nap")
    assert java(f"{option},exceptions=off,output=a.prv", "shop.Hazards", "virtualThreads").stderr == ""
    assert calls(paraver_reader.read(sandbox / "a.prv"), event_type) == [("shop.Hazards.nap",)] * 20


def test_javac_gives_the_same_classes_when_it_is_traced(sandbox, jvm):
    """From JDK 9 on, javac is also a named module."""
    agent = f"-javaagent:{AGENT}=include=com.sun.tools.javac.comp.*,include=*.Gen,output=a.prv"
    for directory, flags in ("plain", []), ("traced", [*jvm[1:], agent]):
        (sandbox / directory).mkdir()
        options = [*(f"-J{flag}" for flag in flags), "-cp", SDK, "-d", directory]
        assert sandbox.run(jvm[0].with_name("javac"), *options, PROGRAMS / "Shop.java").stderr == ""
    assert (sandbox / "traced/shop/Shop.class").read_bytes() == (sandbox / "plain/shop/Shop.class").read_bytes()
    assert "com.sun.tools.javac.comp.Attr.visitApply" in paraver_reader.read(sandbox / "a.prv").labels.values()
