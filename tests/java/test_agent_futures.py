"""The agent follows the futures that annotated methods return."""

import re
import signal
import subprocess

import jvms
import pytest
from conftest import BUILD
from spans import Spans

AGENT = BUILD / "share/java/extrae-agent.jar"
PROGRAM = jvms.SOURCE / "java/agent/src/test/programs/shop/Deliveries.java"

pytestmark = pytest.mark.skipif(not AGENT.exists(), reason="the agent was not built, which needs Maven")


@pytest.fixture(scope="module")
def classes(tmp_path_factory):
    directory = tmp_path_factory.mktemp("classes")
    options = ["-source", "8", "-target", "8", "-Xlint:-options", "-cp", jvms.JAR, "-d", directory]
    subprocess.run(["javac", *options, PROGRAM], check=True)
    return directory


@pytest.fixture
def deliver(sandbox, classes):
    def run(*scenarios, release="11+", agent="exceptions=off,output=a.pftrace", flags=(), **variables):
        flags = [*flags, *([f"-javaagent:{AGENT}={agent}"] if agent else [])]
        words = [*jvms.java(release), *flags, "-cp", f"{classes}:{jvms.JAR}", "shop.Deliveries"]
        return sandbox.run(*words, *scenarios, **variables)

    return run


@pytest.mark.parametrize(("release", "backend"), [(8, "native"), ("11+", "java")])
def test_a_span_ends_when_its_future_completes_and_the_program_is_unchanged(sandbox, deliver, release, backend):
    agent = "include=shop.Deliveries.plain,output=a.pftrace"
    result = deliver("endings", "atOnce", release=release, agent=agent, flags=[f"-Dextrae.backend={backend}"])
    assert result.stdout == deliver("endings", "atOnce", release=release, agent=None).stdout
    assert re.fullmatch(r"extrae: pass was not followed to its end, .* is no CompletableFuture\n", result.stderr)
    trace = Spans(sandbox / "a.pftrace")
    errors = dict.fromkeys(["value", "null value", "obtrusion", "composition", "subclass"]) | {
        "failure": "java.lang.ArithmeticException",
        "cancellation": "java.util.concurrent.CancellationException",
        "chain": "java.lang.StringIndexOutOfBoundsException",
    }
    for how, error in errors.items():
        (span,) = trace.ending_between("pass", how)
        assert (span.attributes["how"], span.attributes.get("error")) == (how, error)
    assert len(trace.ending_between("pass", "twice")) == 2

    at_once = [call for how in ("done", "null", "failed", "foreign") for call in trace.named("pass", how=how)]
    at_once += trace.named("refuse")
    assert all(call.end <= trace.marks["returned"] for call in at_once)
    errors = [None, None, "java.lang.ArithmeticException", None, "java.lang.IllegalStateException"]
    assert [call.attributes.get("error") for call in at_once] == errors
    assert trace.named("pass", unfollowed=1) == trace.named("pass", how="foreign")
    (included,) = trace.named("shop.Deliveries.plain")
    assert not included.attributes


@pytest.mark.parametrize(
    ("scenario", "release", "backend"),
    [("tasks", 8, "java"), ("tasksOfAVirtualThread", "21+", "native")],
)
def test_tasks_and_nested_calls_belong_to_the_span(sandbox, deliver, scenario, release, backend):
    assert deliver(scenario, release=release, flags=[f"-Dextrae.backend={backend}"]).stderr == ""
    trace = Spans(sandbox / "a.pftrace")
    for name, owner_name in ("wrap", "pack"), ("drive", "deliver"), ("pack", "deliver"):
        calls = trace.named(name)
        assert len(calls) == 200
        for call in calls:
            owner = trace.owner(call)
            assert (owner.name, owner.attributes["id"]) == (owner_name, call.attributes["id"])
    assert "id" not in trace.named("caller")[0].attributes


@pytest.mark.parametrize(("release", "backend"), [(8, "native"), ("11+", "java")])
def test_a_stage_works_for_the_span_that_added_it(sandbox, deliver, release, backend):
    result = deliver("stages", release=release, flags=[f"-Dextrae.backend={backend}"])
    assert (result.stdout, result.stderr) == ("open1\n", "")
    trace = Spans(sandbox / "a.pftrace")
    (gate,), (opener,) = trace.named("gate", id=1, seen="open1"), trace.named("opener", id=2)
    assert [trace.owner(call) for name in ("pass", "combine", "recover") for call in trace.named(name)] == [gate] * 4
    assert [trace.owner(call) for call in trace.named("unrelated") + trace.named("task")] == [None] * 3
    assert [trace.owner(call) for call in trace.named("own")] == [opener]


def test_calls_that_wait_for_one_future_do_not_fill_the_heap(deliver):
    result = deliver("sharedForLong", agent="exceptions=off", flags=["-Xmx12m", "-XX:+UseSerialGC"], EXTRAE_ON="1")
    assert result.stdout == "true\n"
    assert "pass was not followed to its end, because too many calls were waiting" in result.stderr
    assert "nor were" not in result.stderr, "another future found no room"


def test_a_category_that_is_off_records_neither_its_calls_nor_their_attributes(sandbox, deliver):
    deliver("categories", EXTRAE_CATEGORIES="-depot")
    trace = Spans(sandbox / "a.pftrace")
    assert [call.attributes for call in trace.named("caller")] == [{}, {}]
    assert [call.attributes for call in trace.named("shop.Deliveries$Depot.weigh")] == [{"weigh": 1}] * 2
    (load,) = trace.named("shop.Deliveries$Depot.load")
    (send,) = trace.named("shop.Deliveries$Depot.send")
    assert (load.attributes, send.attributes["send"]) == ({"load": 1}, 1)
    assert [trace.owner(task) for task in trace.named("task")] == [None, send]


def test_calls_that_a_filter_excludes_record_no_attributes(sandbox, deliver):
    (sandbox / "filter").write_text("*.weigh;*.send -- 0\n")
    deliver("categories", EXTRAE_FILTER="filter")
    trace = Spans(sandbox / "a.pftrace")
    assert [call.attributes for call in trace.named("caller")] == [{}, {}]
    assert [call.attributes for call in trace.named("shop.Deliveries$Depot.load")] == [{"load": 1}] * 2
    assert not trace.spans


def test_spans_end_during_a_pause_and_after_a_stack_overflow(sandbox, deliver):
    deliver("pauses", "overflow", flags=["-Xss256k"])
    trace = Spans(sandbox / "a.pftrace")
    (span,) = trace.named("pass")
    assert span.attributes["how"] == "before"
    assert span.end <= trace.marks["resumed"]
    (after,) = trace.named("after")
    assert trace.owner(after) is None
    deep = trace.named("descend")
    assert len(deep) > 100
    assert deep[0].attributes["error"] == "java.lang.StackOverflowError"
    assert all(call.end <= after.begin for call in deep)


def test_a_future_that_never_completes_is_collected_and_its_span_survives_a_kill(sandbox, deliver):
    result = deliver("abandoned", agent="exceptions=off", status=-signal.SIGKILL, EXTRAE_ON="1")
    assert result.stdout == "null\n"
    sandbox.run("extrae", "merge", ".", "-o", "a.pftrace")
    trace = Spans(sandbox / "a.pftrace")
    (never,), (done,) = trace.named("pass", how="never"), trace.named("pass", how="done")
    assert never.end >= done.end
