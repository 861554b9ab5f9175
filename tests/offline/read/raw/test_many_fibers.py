"""Beyond 64 named fibers they share rows in every output, with true figures and in flat memory."""

import json
import os
import sys
from pathlib import Path

import pytest
from peak_memory import PEAK

BUILD = Path(os.environ["TEST_BUILD_DIR"])
HERE = Path(__file__).parent


@pytest.fixture
def record(sandbox):
    flags = [f"-I{HERE.parents[3]}/include", f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib", "-lextrae"]
    sandbox.run("cc", HERE / "many_fibers.c", *flags, "-o", "server")

    def run(count):
        sandbox.run(sandbox / "server", count, EXTRAE_ON="1", EXTRAE_DIR=str(count))
        return count

    return run


def tables_of(sandbox, source):
    flags = ["--table", "summary", "--table", "regions", "--table", "thread-comm", "--limit", "5"]
    tables = json.loads(sandbox.run("extrae", "report", source, "--format", "json", *flags).stdout)
    return tables, {row["region"]: row for row in tables["regions"]["rows"]}


def test_a_few_have_a_row_each(sandbox, record):
    tables, regions = tables_of(sandbox, record(64))
    assert tables["summary"]["rows"][0]["threads"] == 65
    assert regions["request"]["threads"] == 64
    assert regions["request"]["imbalance_percent"] > 0
    assert all(row["receiver_name"].startswith("request-") for row in tables["thread-comm"]["rows"])
    assert "share" not in json.dumps([table["notes"] for table in tables.values()])


def test_no_figure_is_that_of_the_shared_rows(sandbox, record):
    tables, regions = tables_of(sandbox, record(65))
    summary = tables["summary"]
    assert (summary["rows"][0]["threads"], summary["rows"][0]["messages"]) == (66, 65)
    assert [regions["request"][name] for name in ("calls", "threads", "imbalance_percent")] == [65, None, None]
    assert regions["serve"]["threads"] == 1
    assert any("no count of threads" in note for note in tables["regions"]["notes"])
    # A phase does not last until the next fiber of its row begins one.
    assert [regions["answered"][name] for name in ("calls", "inclusive_ns", "max_ns")] == [65, 0, None]
    assert "66 threads" in sandbox.run("extrae", "merge", 65, "-o", "t.pftrace").stdout


def test_memory_does_not_grow_with_those_that_have_ended(sandbox, record):
    def peak_kib(*command):
        return int(sandbox.run(sys.executable, "-c", PEAK, "extrae", *command).stdout)

    few, many = record(200_000), record(600_000)
    for verb, *flags in (["report"], ["merge", "-o", "t.prv"]):
        assert peak_kib(verb, many, *flags) < peak_kib(verb, few, *flags) + 4096
