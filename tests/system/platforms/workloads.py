"""Building workload.c, and what its trace must hold on any processor and with any clock."""

import json
import os
from collections import defaultdict
from pathlib import Path

import paraver_reader

HERE = Path(__file__).parent
SOURCE = HERE.parents[2]
BUILD = Path(os.environ["TEST_BUILD_DIR"])


def compile_program(sandbox, source="workload.c", *options, compiler="cc", libraries=BUILD / "lib"):
    linking = [f"-L{libraries}", f"-Wl,-rpath,{libraries}", "-lextrae", "-pthread"]
    sandbox.run(compiler, "-g", f"-I{SOURCE}/include", HERE / source, "-o", "program", *options, *linking)
    return sandbox / "program"


def info(sandbox, *inputs, launcher=(), **variables):
    return json.loads(sandbox.run(*launcher, "extrae", "info", "--format", "json", *inputs, **variables).stdout)


def check_workload(sandbox, printed, clock, tolerance_ns):
    sandbox.run("extrae", "merge", ".", "-o", "t.prv")
    trace = paraver_reader.read(sandbox / "t.prv")
    if checker := os.environ.get("EXTRAE_TEST_CHECKER"):
        sandbox.run("sh", "-c", f"{checker} t.prv")
    values = defaultdict(lambda: defaultdict(list))
    for event in trace.events:
        values[event.type][event.thread].append(event.value)
    assert list(values[2000].values()) == [list(range(1, 5001))] * 5
    assert list(values[3000].values()) == [[-7]]
    assert trace.labels[1000, 1] == "début"

    least, most = map(int, printed.split())
    first, second = (event.time for event in trace.events if event.type == 1000)
    assert least - tolerance_ns <= second - first <= most + tolerance_ns

    tables = info(sandbox, ".")
    assert [task["clock"] for task in tables["tasks"]["rows"]] == [clock, clock]
    return tables
