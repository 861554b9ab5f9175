"""Leaves tracing on in two servers for a long time, and then kills them. scripts/test-soak sets the variables."""

import csv
import os
import random
import statistics
import time
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path

import jvms
import pytest
from conftest import Sandbox, environment_of
from soak_servers import RATE, Server, cpu_seconds_of, is_alive, size_of, status_of

HERE = Path(__file__).parent
SECONDS = int(os.environ.get("TEST_SOAK_SECONDS", "1200"))
BOUND = int(os.environ.get("TEST_SOAK_MIB", "64")) << 20
SEED = int(os.environ.get("TEST_SOAK_SEED", "1"))
MIB = 1 << 20
SNAPSHOT_COUNT = 10
# About. A virtual thread's records also name its track.
BYTES_OF_A_STEP = {"java": 70, "c++": 28}
# The bound is reached in this time, and everything must be flat from twice that on.
FILLING_SECONDS = min(120, SECONDS / 6)
STEPS = {name: max(1, int(BOUND / (FILLING_SECONDS * RATE * size))) for name, size in BYTES_OF_A_STEP.items()}
# Far slower than a busy machine makes a request. There are more than snapshots are kept, if there is time.
PLANTED_MILLISECONDS = range(2000, 2000 + 500 * min(15, SECONDS // 20), 500)
each_server = pytest.mark.parametrize("name", ["java", "c++"])


def requests_in(sandbox, source):
    """The rows of the table `slowest` for all requests, by id."""
    options = ("--table", "slowest", "--calls", RATE * SECONDS, "--limit", 0, "--format", "csv")
    rows = csv.DictReader(sandbox.run("extrae", "report", source, *options, timeout=1200).stdout.splitlines())
    rows = [row for row in rows if row["region"] == "request"]
    by_id = {int(row["attributes"].removeprefix("id=")): row for row in rows if row["attributes"]}
    # The kill may come between a region's beginning and its id, and the oldest calls may have lost both.
    assert all(row["attributes"] or not row["duration_ns"] for row in rows)
    assert len(by_id) == sum(bool(row["attributes"]) for row in rows), "a request is there twice"
    return by_id


def start_servers(sandbox, prefix, stack):
    java, jar = jvms.java("21+"), prefix / "share/java/extrae-sdk.jar"
    sandbox.run(java[0].with_name("javac"), "-cp", jar, "-d", "classes", HERE / "Server.java")
    with_runtime = (f"-I{prefix}/include", f"-L{prefix}/lib", "-lextrae", "-pthread")
    sandbox.run("c++", "-std=c++20", "-O2", HERE / "server.cpp", "-o", "server", *with_runtime)
    # With these the JVM's own memory settles at once.
    fixed = ("-Xms48m", "-Xmx48m", "-XX:+AlwaysPreTouch", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1")
    commands = {"java": [*java, *fixed, "-cp", f"{jar}:{sandbox / 'classes'}", "Server"], "c++": [sandbox / "server"]}
    variables = {"EXTRAE_ON": "1", "EXTRAE_MAX_SIZE": str(BOUND), "EXTRAE_SNAPSHOT_ON": "request>1s"}
    servers = {}
    for name, command in commands.items():
        servers[name] = Server(sandbox, name, command, variables, STEPS[name])
        stack.callback(servers[name].kill)
        servers[name].start_load()
    return servers


class Soak:
    """Runs it, and keeps what the tests look at."""

    def __init__(self, sandbox, prefix):
        self.sandbox = sandbox
        self.series = defaultdict(list)  # of time and bytes, by server and quantity
        self.most_raw_bytes = defaultdict(int)
        self.most_snapshots = defaultdict(int)
        self.cpu_seconds = {}
        self.looks = defaultdict(list)
        with ExitStack() as stack:
            self.servers = start_servers(sandbox, prefix, stack)
            self._run(random.Random(SEED))
        deadline = time.monotonic() + 300
        while any(is_alive(server.watcher) for server in self.servers.values()):
            assert time.monotonic() < deadline, "a watcher has outlived its server"
            time.sleep(0.1)

    def _run(self, chance):
        planted = chance.sample(PLANTED_MILLISECONDS, len(PLANTED_MILLISECONDS))
        plan = [(SECONDS * (n + 0.5) / (len(planted) + 0.5), self._plant, each) for n, each in enumerate(planted)]
        plan += [(SECONDS * n / 120, self._measure, SECONDS * n / 120) for n in range(12, 120)]
        plan += [(SECONDS * n / 24, self._measure_heap, SECONDS * n / 24) for n in range(1, 24)]
        plan += [(SECONDS * share, self._look, None) for share in (0.45, 0.85)]
        plan += [(SECONDS + chance.uniform(0, 5), self._measure_cpu, None)]
        start = time.monotonic()
        for due, step, argument in sorted(plan, key=lambda each: each[0]):
            while (left := start + due - time.monotonic()) > 0:
                self._watch_disk()
                time.sleep(min(left, 0.1))
            step(argument)

    def _watch_disk(self):
        for name, server in self.servers.items():
            assert server.process.poll() is None, server.log.read_text()
            self.most_raw_bytes[name] = max(self.most_raw_bytes[name], server.raw_bytes())
            self.most_snapshots[name] = max(self.most_snapshots[name], len(server.snapshots()))

    def _plant(self, milliseconds):
        for server in self.servers.values():
            server.to_plant.append(milliseconds)

    def _measure(self, now):
        for name, server in self.servers.items():
            self.series[name, "raw files"].append((now, server.raw_bytes()))
            self.series[name, "server's memory"].append((now, status_of(server.process.pid, "VmRSS") << 10))
            if server.watcher is None:
                server.find_watcher()
            self.series[name, "watcher's memory"].append((now, status_of(server.watcher, "VmRSS") << 10))

    def _measure_heap(self, now):
        self.series["java", "live heap"].append((now, self.servers["java"].live_heap()))

    def _measure_cpu(self, _):
        for name, server in self.servers.items():
            self.cpu_seconds[name] = [cpu_seconds_of(pid) for pid in (server.process.pid, server.watcher)]

    def _look(self, _):
        for name, server in self.servers.items():
            newest = server.answered[-1]
            output = f"{name}-{len(self.looks[name])}.extrae"
            self.sandbox.run("extrae", "snapshot", name, "-o", output, "--last", "10s")
            seconds = time.monotonic() - newest.sent
            top = self.sandbox.run("extrae", "top", name, "--once").stdout
            self.looks[name].append((newest, seconds, output, top))


@pytest.fixture(scope="module")
def soak(tmp_path_factory, request):
    given = os.environ.get("TEST_SOAK_INSTALL")
    prefix = Path(given).resolve() if given else request.getfixturevalue("prefix")
    sandbox = Sandbox(tmp_path_factory.mktemp("soak"))
    sandbox.environment = environment_of(sandbox, prefix)
    print(f"\n{SECONDS} s, a bound of {BOUND // MIB} MiB, steps of a request {STEPS}, seed {SEED}")
    return Soak(sandbox, prefix)


def say(name, figures):
    print(f"\n{name}: {figures} ", end="")


@each_server
def test_the_server_is_undisturbed(soak, name):
    server = soak.servers[name]
    shares = " and ".join(f"{100 * seconds / SECONDS:.1f}%" for seconds in soak.cpu_seconds[name])
    say(name, f"{len(server.answered)} requests; server and watcher took {shares} of a core")
    assert (server.failures, server.log.read_text()) == ([], "")


@each_server
def test_the_raw_files_stay_within_the_bound(soak, name):
    say(name, f"the raw files took at most {soak.most_raw_bytes[name] / MIB:.1f} MiB")
    assert BOUND / 2 < soak.most_raw_bytes[name] <= BOUND


@pytest.mark.parametrize(
    ("name", "quantity"),
    [(name, each) for name in ("java", "c++") for each in ("raw files", "server's memory", "watcher's memory")]
    + [("java", "live heap")],
)
def test_it_is_flat_after_the_first_minutes(soak, name, quantity):
    settled = [value for now, value in soak.series[name, quantity] if now >= 2 * FILLING_SECONDS]
    assert len(settled) > 12
    early, late = (statistics.median(part) for part in (settled[: len(settled) // 4], settled[-len(settled) // 4 :]))
    say(name, f"{quantity} went from {early / MIB:.1f} to {late / MIB:.1f} MiB")
    # In the full soak, that is about 14 bytes for each request between the two.
    assert late - early < 2 * MIB


@each_server
def test_the_slowest_requests_are_in_the_snapshots(soak, name):
    server = soak.servers[name]
    snapshots = server.snapshots()
    found = {number: row for each in snapshots for number, row in requests_in(soak.sandbox, each).items()
             if row["duration_ns"] and row["cause"] == "query"}  # fmt: skip
    planted = sorted((each for each in server.answered if each.milliseconds), key=lambda each: -each.milliseconds)
    saved = [each for each in planted if each.id in found]
    say(
        name,
        f"{len(snapshots)} snapshots of {size_of(snapshots) / MIB:.1f} MiB have {len(saved)} of {len(planted)} planted",
    )
    assert len(planted) == len(PLANTED_MILLISECONDS) > 0
    assert max(len(snapshots), soak.most_snapshots[name]) <= SNAPSHOT_COUNT
    assert not (server.directory / "snapshots.log").exists()
    # The machine may have made others slow too, which then rightly take the last places.
    for request in planted:
        slower = sum(each.answered - each.sent >= request.milliseconds / 1000 for each in server.answered)
        if slower <= SNAPSHOT_COUNT:
            assert int(found[request.id]["duration_ns"]) >= request.milliseconds * 999_000
            assert found[request.id]["thread_name"] == f"request-{request.id}"
    assert planted[0] in saved


@each_server
def test_snapshot_and_top_work_meanwhile(soak, name):
    for newest, seconds, output, top in soak.looks[name]:
        found = requests_in(soak.sandbox, output)
        say(name, f"a snapshot of 10 s has {len(found)} requests in {size_of([soak.sandbox / output]) >> 10} KiB")
        assert found
        assert newest.id in found or seconds > min(10, FILLING_SECONDS / 2)
        assert "request" in top
        assert "step" in top


@each_server
def test_the_kill_leaves_the_newest_requests_without_a_hole(soak, name):
    answered = soak.servers[name].answered
    found = requests_in(soak.sandbox, name)
    start = min(each.answered for each in answered if each.id in found and found[each.id]["duration_ns"])
    due = [each for each in answered if each.sent > start]
    say(name, f"after the kill, the last {len(due)} requests are there, which is {due[-1].answered - start:.0f} s")
    assert [each.id for each in due if each.id not in found] == []
    assert [each.id for each in due if found[each.id]["thread_name"] != f"request-{each.id}"] == []
    assert len(due) * STEPS[name] * BYTES_OF_A_STEP[name] > BOUND / 3
    assert len(due) < len(answered) / 2, "the recording has not gone round"
