"""The size of run files, and the windows of real ones."""

from pathlib import Path

import pytest
from conftest import BUILD
from profiles import WITH_RUNTIME
from reports import report, rows
from run_files import OUTLINE, RECORDS, parts_of

AGENT = BUILD / "share/java/extrae-agent.jar"


def serve(sandbox, requests, calls):
    sandbox.run("cc", Path(__file__).with_name("requests.c"), "-o", "requests", *WITH_RUNTIME)
    sandbox.run("./requests", requests, calls, EXTRAE_ON="1", EXTRAE_DIR="raw")
    sandbox.run("extrae", "merge", "raw", "-o", "run.extrae")
    return sandbox / "run.extrae"


@pytest.mark.skipif(not AGENT.exists(), reason="the agent was not built, which needs Maven")
def test_javac_takes_at_most_two_bytes_an_event(sandbox):
    (sandbox / "Hello.java").write_text('class Hello { String greet(int n) { return "Hello " + n; } }')
    sandbox.run("javac", f"-J-javaagent:{AGENT}=include=com.sun.tools.javac.*", "Hello.java", EXTRAE_ON="1")
    sandbox.run("extrae", "merge", ".", "-o", "run.extrae")
    ((events,),) = rows(sandbox, "run.extrae", "summary", "events")
    assert events > 500_000
    assert (sandbox / "run.extrae").stat().st_size <= 2 * events


def test_a_thread_for_each_request_takes_a_fraction_of_its_raw_size(sandbox):
    packed = serve(sandbox, 5000, 2)
    (raw,) = sandbox.directory.glob("raw/set-0/*.mpit")
    assert packed.stat().st_size < raw.stat().st_size / 5
    assert len(parts_of(packed)) < 20


def test_a_window_is_read_without_the_other_blocks(sandbox):
    packed = serve(sandbox, 40, 8000)
    parts = parts_of(packed)
    blocks = [part for part in parts if part.kind == RECORDS]
    assert len(blocks) >= 4
    assert sum(len(part.stored) for part in parts if part.kind == OUTLINE) < packed.stat().st_size / 20
    damaged = bytearray(packed.read_bytes())
    damaged[blocks[0].offset + 100] ^= 1
    packed.write_bytes(damaged)

    def results(source):
        last = ("--last", "1us")
        tables = report(sandbox, source, "summary", "regions", "slowest", "tree", options=("--from", "99.9%"))
        said = sandbox.run("extrae", "filter", source, "--from", "99.9%", "-o", "out.prv")
        by_rows = report(sandbox, source, "regions", "states", options=last)
        return tables, by_rows, said.stdout, said.stderr, (sandbox / "out.prv").read_text()

    assert results(packed) == results("raw")
    assert "in 1 block; the rest is used" in sandbox.run("extrae", "report", packed, "--to", "99.9%").stderr
