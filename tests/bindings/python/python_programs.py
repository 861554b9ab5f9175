"""Runs Python programs against the build's packages, and checks the sample wherever it ran."""

import os
import sys
import textwrap
from pathlib import Path

import paraver_reader
import perfetto_reader
from conftest import BUILD

SOURCE = Path(__file__).parents[3]
SAMPLE = SOURCE / "samples/python/primes.py"
PACKAGES = str(BUILD / "libexec")
# One extension serves every version, so another interpreter needs no other build.
PYTHON = os.environ.get("TEST_PYTHON", sys.executable)


def run(sandbox, program, *arguments, status=0, **variables):
    (sandbox / "program.py").write_text(textwrap.dedent(program))
    return sandbox.run(PYTHON, "-B", "program.py", *arguments, status=status, PYTHONPATH=PACKAGES, **variables)


def trace(sandbox, program, *arguments, **variables):
    """The trace of a program that must draw no warning."""
    assert run(sandbox, program, *arguments, EXTRAE_OUTPUT="t.pftrace", **variables).stderr == ""
    return perfetto_reader.read(sandbox / "t.pftrace")


def regions(found):
    return [(found.threads[each.thread], each.name, each.depth) for each in found.slices if each.type == "Region"]


def values(found, name):
    return [each.value for each in found.counters if each.type == name]


def check_sample(result, directory):
    assert (result.stdout, result.stderr) == ("4203 primes\n", "")
    found = perfetto_reader.read(directory / "primes.pftrace")
    searches = [row for row, name, _ in regions(found) if name == "count_primes"]
    assert len(searches) == 8
    assert all("PoolWorker" in row for row in searches)
    assert [each.name for each in found.slices if each.type == "Phase"] == ["SPLIT", "SEARCH"]
    assert values(found, "Primes found")[-1] == 4203
    assert found.sources["count_primes"][0].endswith("primes.py")
    assert "count_primes" in paraver_reader.read(directory / "primes.prv").labels.values()
