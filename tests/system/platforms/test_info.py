"""`extrae info` and the facts in a trace, against lscpu, hwloc, PAPI, MPI and otf2-print."""

import os
import platform
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from mpi_jobs import Mpi
from perfetto.protos.perfetto.trace.perfetto_trace_pb2 import Trace
from working_counter import working_counter
from workloads import BUILD, HERE, compile_program, info

SHAPE = ("sockets", "cores", "hardware_threads", "numa_nodes")


def require(*tools):
    for tool in tools:
        if not shutil.which(tool):
            pytest.skip(f"{tool} is not installed")


def by_name(table):
    return {next(iter(row.values())): row for row in table["rows"]}


def test_the_node_is_as_lscpu_and_the_kernel_say_here_and_in_a_trace(sandbox):
    lines = sandbox.run("lscpu", "--parse=SOCKET,CORE,CPU").stdout.splitlines()
    cpus = [tuple(line.split(",")) for line in lines if not line.startswith("#")]
    expected = {name: len({cpu[:width] for cpu in cpus}) for width, name in enumerate(SHAPE[:3], 1)} | {
        "numa_nodes": len(list(Path("/sys/devices/system/node").glob("node[0-9]*"))) or None,
        "name": platform.node(),
        "processor": platform.machine(),
        "memory_bytes": os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE"),
        "page_bytes": os.sysconf("SC_PAGESIZE"),
    }
    sandbox.run(compile_program(sandbox), "kill", status=-9, EXTRAE_ON="1")
    assert info(sandbox)["nodes"]["rows"] == info(sandbox, ".")["nodes"]["rows"] == [expected]


def test_each_process_has_its_binding_in_every_format_that_can_hold_it(sandbox):
    require("otf2-print")
    allowed = re.search(r"Cpus_allowed_list:\s*(\S+)", Path("/proc/self/status").read_text())[1]
    last = str(max(os.sched_getaffinity(0)))
    assert info(sandbox, launcher=["taskset", "-c", last])["tasks"]["rows"][0]["binding"] == last
    program = compile_program(sandbox)
    sandbox.run("sh", "-ec", f"{program}; taskset -c {last} {program}", EXTRAE_ON="1", EXTRAE_RUN_ID="both")
    bindings = [allowed, allowed, last, last]
    tables = info(sandbox, ".")
    assert [task["binding"] for task in tables["tasks"]["rows"]] == bindings
    node = {name: str(value) for name, value in tables["nodes"]["rows"][0].items() if value and name != "name"}

    assert sandbox.run("extrae", "merge", ".", "-o", "t.otf2", "-o", "t.pftrace", "-o", "t.prv").stderr == ""
    definitions = sandbox.run("otf2-print", "-G", "-Werror", "t.otf2").stdout
    assert dict(re.findall(r'^SYSTEM_TREE_NODE_PROPERTY .*Name: "(.*?)".*Value: "(.*?)"', definitions, re.M)) == node
    assert re.findall(r'^LOCATION_GROUP_PROPERTY .*Name: "binding".*Value: "(.*?)"', definitions, re.M) == bindings

    packets = Trace.FromString((sandbox / "t.pftrace").read_bytes()).packet
    processes = [packet.track_descriptor.process for packet in packets if packet.track_descriptor.HasField("process")]
    labels = [dict(label.split("=") for label in process.process_labels) for process in processes]
    assert [each["binding"] for each in labels] == bindings
    assert node.items() <= labels[0].items()

    assert "only their names" in sandbox.run("extrae", "info", "t.prv").stdout


def listed(numbers):
    return ",".join(map(str, numbers)) + "\n"


def in_made_up_machine(sandbox, sockets):
    """A launcher. Each socket is a list of cores, each core a list of hardware threads."""
    if subprocess.run(["unshare", "-rm", "true"], check=False, capture_output=True).returncode != 0:
        pytest.skip("unshare cannot make a mount namespace here")
    files = {"clocksource/clocksource0/current_clocksource": "hpet\n"}
    for cores in sockets:
        threads = sorted(thread for core in cores for thread in core)
        for core in cores:
            for thread in core:
                files[f"cpu/cpu{thread}/topology/core_siblings_list"] = listed(threads)
                files[f"cpu/cpu{thread}/topology/thread_siblings_list"] = listed(core)
    if sockets:
        files["cpu/online"] = listed(sorted(thread for cores in sockets for core in cores for thread in core))
        files["node/online"] = f"0-{2 * len(sockets) - 1}\n"
    for name, text in files.items():
        (sandbox / f"system/{name}").parent.mkdir(parents=True, exist_ok=True)
        (sandbox / f"system/{name}").write_text(text)
    return ["unshare", "-rm", "sh", "-c", 'mount --bind system /sys/devices/system && exec "$@"', "sh"]


MACHINES = {
    "two sockets, threads far apart": (
        [[[core, core + 128] for core in range(first, first + 64)] for first in (0, 64)],
        (2, 128, 256, 4),
    ),
    "interleaved sockets": ([[[0], [2], [4]], [[1], [3], [5]]], (2, 6, 6, 4)),
    "two kinds of core": ([[[0, 1], [2, 3], [4], [5], [6], [7]]], (1, 6, 8, 2)),
    "half of eight threads offline": ([[[8, 9, 10, 11], [16, 17, 18, 19]]], (1, 2, 8, 2)),
    "no sysfs": ([], (None, None, None, None)),
}


@pytest.mark.parametrize("machine", MACHINES)
def test_other_shapes_of_node_and_a_counter_that_the_kernel_distrusts(sandbox, machine):
    sockets, expected = MACHINES[machine]
    sandbox.run(*in_made_up_machine(sandbox, sockets), compile_program(sandbox), EXTRAE_ON="1")
    tables = info(sandbox, ".")
    assert tuple(tables["nodes"]["rows"][0][name] for name in SHAPE) == expected
    assert tables["tasks"]["rows"][0]["clock"] == "system"


def test_info_says_why_auto_avoids_the_counter(sandbox):
    timers = info(sandbox, launcher=in_made_up_machine(sandbox, MACHINES["interleaved sockets"][0]))["timers"]
    assert [timer["state"] for timer in timers["rows"]] == ["unsafe", "in use", "usable"]
    assert "the kernel does not keep its own time with it" in timers["notes"][0]


def test_the_hardware_is_as_hwloc_says(sandbox):
    require("hwloc-calc")
    tables = info(sandbox)
    if by_name(tables["features"])["hwloc"]["state"] == "off":
        pytest.skip("this build has no hwloc")
    for part, kind in (("socket", "package"), ("NUMA", "numanode"), ("L2", "l2cache")):
        count = sandbox.run("hwloc-calc", "--disallowed", "--number-of", kind, "all").stdout
        assert sum(row["count"] for row in tables["hardware"]["rows"] if row["part"].startswith(part)) == int(
            count or 0
        )

    made_up = "package:2 [numa(memory=1GiB)] l3:1(size=8MiB) core:3 pu:2"
    parts = by_name(info(sandbox, HWLOC_SYNTHETIC=made_up)["hardware"])
    assert parts["socket 1"]["hardware_threads"] == parts["NUMA node 1"]["hardware_threads"] == "6-11"
    assert (parts["NUMA node 0"]["size_bytes"], parts["L3 cache"]["size_bytes"]) == (2**30, 2**23)


def test_the_build_is_described(sandbox):
    tables = info(sandbox)
    build = {row["item"]: row["value"] for row in tables["build"]["rows"]}
    assert f"extrae {build['version']} " in sandbox.run("extrae", "--version").stdout
    assert set(build["modules"].split()) == {path.stem.split("-", 1)[1] for path in BUILD.glob("lib/libextrae-*.so")}
    features = by_name(tables["features"])
    assert (features["otf2"]["state"] == "on") == (".otf2" in build["outputs"].split())
    assert features["command"] == {"name": "command", "state": "on", "purpose": "extrae and mpi2prv"}
    text = sandbox.run("extrae", "info")
    assert text.stderr == ""
    assert all(table["title"] in text.stdout for table in tables.values())


def test_the_listed_counters_count(sandbox):
    counters = info(sandbox)["counters"]
    assert counters["notes"]
    assert working_counter().name in by_name(counters)
    program = compile_program(sandbox)
    for name in list(by_name(counters))[:4]:
        assert "counter" not in sandbox.run(program, EXTRAE_ON="1", EXTRAE_COUNTERS=name).stderr


def test_variables_are_shown_as_text_without_the_launchers_keys(sandbox):
    sandbox.environment = {"PATH": sandbox.environment["PATH"]}
    shown = {"OMPI_MCA_btl": "self,vader", "OMP_PLACES": "\x1b[2Jcores"}
    hidden = {"OMPI_MCA_orte_precondition_transports": "1-2", "I_MPI_AUTH_KEY": "3", "EDITOR": "ed"}
    assert {row["name"]: row["value"] for row in info(sandbox, **shown, **hidden)["variables"]["rows"]} == shown
    assert "\x1b" not in sandbox.run("extrae", "info", **shown).stdout


def test_wrong_requests_are_refused(sandbox):
    assert "nothing.mpits" in sandbox.run("extrae", "info", "nothing.mpits", status=1).stderr
    assert "csv" in sandbox.run("extrae", "info", "--format", "csv", status=2).stderr


def test_grids_have_their_shape_and_coordinates(sandbox):
    require("otf2-print")
    mpi = Mpi("openmpi").require()
    program = mpi.compile(sandbox, HERE / "grids.c")
    printed = sandbox.run(*mpi.launcher(4), "env", f"LD_PRELOAD={BUILD}/lib/libextrae-mpi.so", program, EXTRAE_ON="1")
    places = sorted(tuple(line.split()) for line in printed.stdout.splitlines())
    assert len(places) == 4
    tables = info(sandbox, ".")
    assert sorted((grid["shape"], grid["sizes"], grid["periodic"]) for grid in tables["grids"]["rows"]) == [
        ("mesh", "2x2x1", "no,no,yes"),
        ("partial torus", "2x2x1", "yes,no,no"),
        ("torus", "2x2x1", "yes,yes,no"),
    ]
    assert [(str(row["task"] - 1), row["coordinates"]) for row in tables["coordinates"]["rows"]] == places * 3

    sandbox.run("extrae", "merge", ".", "-o", "t.otf2")
    definitions = sandbox.run("otf2-print", "-G", "-Werror", "t.otf2").stdout
    periodic = ",".join(grid["periodic"] for grid in tables["grids"]["rows"]).split(",")
    assert re.findall(r"Periodicity: (\w+)", definitions) == ["TRUE" if each == "yes" else "FALSE" for each in periodic]
    found = re.findall(r"^CART_COORDINATE .*Rank: (\d+).*Coordinates?: \((.*)\)", definitions, re.M)
    assert [(rank, place.replace(" ", "")) for rank, place in found] == places * 3
