"""Kotlin's coroutines, as the real compiler builds them: under the agent, and by the manual's example without it."""

import re
import subprocess
from collections import Counter

import jvms
import pytest
from conftest import BUILD
from spans import Spans

AGENT = BUILD / "share/java/extrae-agent.jar"
KOTLIN = BUILD / "engines/kotlin.classpath"
QUICK_START = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]

pytestmark = pytest.mark.skipif(not KOTLIN.exists(), reason="there is no Kotlin, which scripts/test installs")


@pytest.fixture(scope="module")
def class_path(tmp_path_factory):
    directory = tmp_path_factory.mktemp("kotlin")
    (example,) = re.findall(
        r"```kotlin[^\n]*\n(import .*?)```", (jvms.SOURCE / "docs/java-agent.md").read_text(), re.DOTALL
    )
    (directory / "Example.kt").write_text(f"package manual\n{example}")
    jars = KOTLIN.read_text().split(":")
    libraries = ":".join([str(jvms.JAR), *(jar for jar in jars if re.search(r"/kotlin-stdlib/|/kotlinx-", jar))])
    java = ["java", *QUICK_START, "-Xmn256m", "-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote"]
    compiler = [*java, "-cp", ":".join(jars), "org.jetbrains.kotlin.cli.jvm.K2JVMCompiler"]
    sources = [directory / "Example.kt", *(jvms.SOURCE / "tests/java/kotlin").glob("*.kt")]
    options = ["-no-stdlib", "-no-reflect", "-nowarn", "-cp", libraries, "-d", directory]
    subprocess.run([*compiler, *options, *sources], check=True)
    return f"{directory}:{libraries}"


def check_steps(trace, count):
    """Each step says which span it should belong to, if any."""
    steps = trace.named("step")
    assert len(steps) == count
    for step in steps:
        owner = trace.owner(step)
        found = (owner.name, owner.attributes.get("id", 0)) if owner else ("", 0)
        assert found == (step.attributes["owner"], step.attributes["id"])
        assert not owner or owner.begin <= step.begin <= step.end <= owner.end


@pytest.mark.skipif(not AGENT.exists(), reason="the agent was not built, which needs Maven")
@pytest.mark.parametrize(("release", "backend"), [(8, "java"), ("11+", "native")])
def test_a_suspend_function_is_one_span(sandbox, class_path, release, backend):
    java = [*jvms.java(release), *QUICK_START, f"-Dextrae.backend={backend}", "-cp", class_path]
    agent = f"-javaagent:{AGENT}=include=kitchen.KitchenKt.included,output=a.pftrace"
    result = sandbox.run(*java, agent, "kitchen.KitchenKt", EXTRAE_CATEGORIES="-off")
    assert (result.stdout, result.stderr) == (sandbox.run(*java, "kitchen.KitchenKt").stdout, "")
    trace = Spans(sandbox / "a.pftrace")

    counts = {"order": 50, "bake": 100, "direct": 1, "countdown": 4, "tail": 4, "innerTail": 4, "fail": 2}
    counts |= {"open": 2, "private": 1, "default": 1, "around": 1, "future": 1, "host": 1}
    assert Counter(span.name for span in trace.spans.values()) == counts
    check_steps(trace, 50 * 9 + 8)
    for bake in trace.named("bake"):
        order = trace.owner(bake)
        assert (order.name, order.attributes["id"]) == ("order", bake.attributes["id"])
    assert [trace.owner(call) for call in trace.named("countdown")] == [None, *trace.named("countdown")[:3]]
    assert trace.named("direct")[0].end <= trace.named("tail")[0].end <= trace.marks["returned"]
    assert not any("stray" in call.attributes for call in trace.calls)
    assert len(trace.named("kitchen.KitchenKt.included")) == 4

    cancelled, failed = "kotlinx.coroutines.JobCancellationException", "java.lang.ArithmeticException"
    for marks, names, error in [
        ("tail", ["tail", "innerTail"], None),
        ("fail", ["fail"], failed),
        ("cancelled tail", ["tail", "innerTail"], cancelled),
        ("cancelled open", ["open"], cancelled),
        ("open", ["open"], None),
        ("default", ["default"], None),
        ("outside tail", ["tail", "innerTail"], None),
        ("outside fail", ["fail"], failed),
    ]:
        for name in names:
            (span,) = trace.ending_between(name, marks)
            assert span.attributes.get("error") == error


def test_the_manuals_context_element_keeps_a_span_current(sandbox, class_path):
    sandbox.run(*jvms.java("11+"), *QUICK_START, "-Dextrae.output=a.pftrace", "-cp", class_path, "manual.ManualKt")
    trace = Spans(sandbox / "a.pftrace")
    assert len(trace.spans) == 50
    check_steps(trace, 50 * 5)
