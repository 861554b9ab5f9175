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
OUR_KEYS = ("span", "for_span", "queued_ns", "fiber", "CPU time")


def run(sandbox, program, *arguments, status=0, **variables):
    (sandbox / "program.py").write_text(textwrap.dedent(program))
    return sandbox.run(PYTHON, "-B", "program.py", *arguments, status=status, PYTHONPATH=PACKAGES, **variables)


def trace(sandbox, program, *arguments, **variables):
    """The trace of a program that must draw no warning."""
    assert run(sandbox, program, *arguments, EXTRAE_OUTPUT="t.pftrace", **variables).stderr == ""
    return perfetto_reader.read(sandbox / "t.pftrace")


def regions(found):
    return [(found.threads[each.thread], each.name, each.depth) for each in found.slices if each.type == "Region"]


def described(found):
    """The name and the program's own attributes of each call and span, in order of beginning."""
    return [
        (each.name, {key: value for key, value in found.arguments.get(index, {}).items() if key not in OUR_KEYS})
        for index, each in enumerate(found.slices)
        if each.type == "Region"
    ]


def values(found, name):
    return [each.value for each in found.counters if each.type == name]


def check_sample(result, directory):
    assert (result.stdout, result.stderr) == ("4203 primes\n", "")
    found = perfetto_reader.read(directory / "primes.pftrace")
    searches = [row for row, name, _ in regions(found) if name == "count_primes"]
    assert len(searches) == 8
    assert all("PoolWorker" in row for row in searches)
    assert [each.name for each in found.slices if each.type == "Phase"] == ["SPLIT", "SEARCH"]
    blocks = sorted(attributes["first"] for name, attributes in described(found) if name == "count_primes")
    assert blocks == [2, *range(5000, 40000, 5000)]
    assert values(found, "Primes found")[-1] == 4203
    assert found.sources["count_primes"][0].endswith("primes.py")
    assert "count_primes" in paraver_reader.read(directory / "primes.prv").labels.values()


THREADS = """
import os, threading, extrae
thread = threading.Thread(target=os.write, args=(1, b"written"))
with extrae.region("work"):
    thread.start()
    thread.join()
print(open("/proc/self/maps").read())
"""


def check_wheel(sandbox, python, package, *variables):
    """The modules, Extrae's names and `extrae cc`, from the folder of the installed package."""
    alone = ("env", "-i", *variables)
    command = (python, "-B", "-m", "extrae")

    def check_threads(maps, output, *types):
        assert set(types) <= {event.type for event in paraver_reader.read(sandbox / output).events}
        (runtime,) = {line.split()[-1] for line in maps.splitlines() if line.endswith("libextrae.so.1")}
        assert runtime == str(package / "lib/libextrae.so.1")

    modules = "pthread,io,heap,sampling,counters,functions,shmem"
    run = (*command, "run", "--with", modules, "-o", "with.prv", "--", python, "-B", "-c", THREADS)
    check_threads(sandbox.run(*alone, "EXTRAE_HEAP_THRESHOLD=4096", *run).stdout, "with.prv", 61000000, 40000004)
    for name, types in (("pttrace", [61000000]), ("pttrace-5.1.2", [61000000]), ("seqtrace", []), ("extrae", [])):
        preload = (f"LD_PRELOAD={package}/lib/lib{name}.so", f"EXTRAE_OUTPUT={name}.prv")
        check_threads(sandbox.run(*alone, *preload, python, "-B", "-c", THREADS).stdout, f"{name}.prv", *types)

    (sandbox / "app.c").write_text("#include <extrae/extrae.h>\nint main(void) { Extrae_event(78, 1); }")
    sandbox.run(*alone, f"PATH={os.environ['PATH']}", *command, "cc", "app.c", "-o", "app")
    sandbox.run(*alone, "EXTRAE_OUTPUT=app.prv", "./app")
    assert {78, 60000019} <= {event.type for event in paraver_reader.read(sandbox / "app.prv").events}
    assert "CMake build" in sandbox.run(*alone, *command, "run", "--with", "openmp", "true", status=2).stderr
