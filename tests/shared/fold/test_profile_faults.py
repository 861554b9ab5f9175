"""A profile under kills, long runs, full tables and damage."""

import os
import random
import re
import shutil
import struct
import subprocess
import time
from contextlib import contextmanager

import pytest
from profiles import PROFILE, by_region, compiled, report

FOREVER = 10**15


@pytest.fixture(scope="module")
def busy(tmp_path_factory):
    return compiled("busy", tmp_path_factory)


def rounds(sandbox):
    try:
        return sum(struct.unpack("8q", (sandbox / "rounds").read_bytes()))
    except (FileNotFoundError, struct.error):
        return 0


@contextmanager
def running(sandbox, *command, until):
    """Kills it on the way out."""
    shutil.rmtree(sandbox / "set-0", ignore_errors=True)
    (sandbox / "rounds").unlink(missing_ok=True)
    process = subprocess.Popen(
        [str(word) for word in command], cwd=sandbox.directory, env=sandbox.environment | PROFILE
    )
    try:
        while rounds(sandbox) < until:
            assert process.poll() is None
            time.sleep(0.001)
        yield
    finally:
        process.kill()
        process.wait()


@pytest.mark.parametrize(
    ("kind", "regions", "least_rounds"),
    [("regions", 3000, 30_000), ("fibers", 1, 30_000), ("threads", 1, 1100), ("pauses", 1, 100)],
)
def test_a_kill_at_any_moment_loses_and_doubles_nothing(sandbox, busy, kind, regions, least_rounds):
    """Most of these programs' time goes to folding, saving or ending threads, so that is where they die."""
    threads = 3
    chance = random.Random(1)
    for _ in range(int(os.environ.get("TEST_KILLS", "8"))):
        with running(sandbox, busy, kind, threads, FOREVER, regions, until=least_rounds):
            time.sleep(chance.random() / 200)
        tables, said = report(sandbox, "set-0", tables="regions,events")
        assert not re.search("damaged|no matching|was full", said)
        calls, finished = by_region(tables), rounds(sandbox)
        if kind == "pauses":  # one thread's pause drops the others' calls
            switches = next(row["count"] for row in tables["events"]["rows"] if row["type"] == 40000012)
            assert finished <= switches <= 2 * (finished + threads)
            continue
        assert finished <= calls.pop("outer") <= finished + threads
        if kind == "regions":
            assert finished <= sum(calls.values()) <= finished + threads


@pytest.mark.parametrize(("mode", "count"), [("profile", 1_000_000), ("trace", 300_000)])
def test_a_fiber_that_changes_threads_is_never_left_before_it_is_entered(sandbox, busy, mode, count):
    sandbox.run(busy, "fibers", 3, count, EXTRAE_ON="1", EXTRAE_MODE=mode)
    tables, said = report(sandbox, "set-0", tables="regions")
    assert "no matching" not in said
    assert by_region(tables) == {"outer": 3 * count}


def test_the_pauses_of_a_killed_process_are_exact(sandbox, busy):
    for _ in range(4):
        with running(sandbox, busy, "pauses", 1, FOREVER, until=500):
            pass
        tables = report(sandbox, "set-0", tables="summary,regions,states")[0]
        assert by_region(tables)["outer"] - rounds(sandbox) in (0, 1)
        idle = {row["label"]: row["total_ns"] for row in tables["states"]["rows"] if row["thread"] == "1.1.1"}
        assert min(idle["Running"], idle["Tracing Disabled"]) > 0
        assert sum(idle.values()) == pytest.approx(tables["summary"]["rows"][0]["duration_ns"], abs=3)


@pytest.mark.parametrize("regions", [1, 3000])
def test_a_running_profile_can_be_read(sandbox, busy, regions):
    with running(sandbox, busy, "regions", 1, FOREVER, regions, until=300_000):
        for _ in range(3):
            before = rounds(sandbox)
            tables, said = report(sandbox, "set-0", tables="regions")
            assert re.fullmatch(r"extrae: warning: [^\n]* is still running[^\n]*\n(extrae: info: closed.*\n)?", said)
            # It may have the older copy, and miss the slot: 8,200 rounds each.
            assert before - 20_000 <= by_region(tables)["outer"] <= rounds(sandbox) + 1


@pytest.mark.parametrize(
    ("kind", "short"), [("regions", 100_000), ("fibers", 30_000), ("threads", 1200), ("pauses", 2000)]
)
def test_files_and_memory_do_not_grow_with_the_run(sandbox, busy, kind, short):
    def footprint(length):
        with running(sandbox, busy, kind, 2, FOREVER, until=length):
            pid = int(next((sandbox / "set-0").glob("*.mpit")).name.split(".")[-2][:10])
            with open(f"/proc/{pid}/status", encoding="ascii") as status:
                memory = int(re.search(r"VmHWM:\s*(\d+)", status.read())[1])
        return sum(path.stat().st_size for path in (sandbox / "set-0").iterdir()) // 1024, memory

    (disk, memory), (later_disk, later_memory) = footprint(short), footprint(10 * short)
    assert later_disk <= disk + 600 < 5000  # one more slab, if the second thread was late
    assert later_memory <= memory + 1500


def test_what_finds_no_room_is_counted_as_other(sandbox, busy):
    sandbox.run(busy, "regions", 1, 50_000, 1000, **PROFILE, EXTRAE_PROFILE_ENTRIES="256")
    tables, said = report(sandbox, ".")
    calls = by_region(tables)
    assert calls.pop("outer") == sum(calls.values()) == 50_000
    assert 40_000 < calls["(other)"] < 50_000
    assert sum(by_region(tables, "exclusive_ns").values()) == pytest.approx(
        by_region(tables, "inclusive_ns")["outer"], abs=256
    )
    assert "a table was full in 1 raw file" in said
    assert "(other)" in tables["regions"]["notes"][0]


def test_regions_beyond_the_open_ones_are_counted_and_the_tree_ends_at_its_depth(sandbox, busy):
    sandbox.run(busy, "deep", 1, 20_000, **PROFILE)
    tables, said = report(sandbox, ".")
    assert by_region(tables) == {"outer": 16_384}
    assert re.search(r"left out 36\d\d slices while too many were open", said)
    assert [row["depth"] for row in tables["tree"]["rows"]] == list(range(256))
    assert by_region(tables, "inclusive_ns")["outer"] == pytest.approx(
        tables["tree"]["rows"][0]["inclusive_ns"], abs=256
    )


def test_totals_that_cannot_be_written_stay_in_the_live_file(sandbox, busy):
    """The limit lets the live file have its first slabs, and stops the data file after some threads."""
    said = sandbox.run("bash", "-c", f"ulimit -f 512; exec {busy} threads 1 1000", **PROFILE).stderr
    assert "cannot write" in said
    assert len(list((sandbox / "set-0").glob("*.live"))) == 1
    tables, said = report(sandbox, ".", tables="regions")
    assert by_region(tables)["outer"] == 1000 or re.search(r"lost \d+ records", said)


def test_a_damaged_table_is_named_and_costs_only_itself(sandbox, busy):
    sandbox.run(busy, "regions", 2, 10_000, **PROFILE)
    (path,) = (sandbox / "set-0").glob("*.mpit")
    data = bytearray(path.read_bytes())
    data[data.index(struct.pack("Q", 10_000), 4096)] ^= 1
    path.write_bytes(data)
    tables, said = report(sandbox, ".")
    assert by_region(tables)["outer"] == 10_000
    assert "is damaged" in said
    assert sandbox.run("extrae", "check", ".", status=1).stdout.startswith("damaged: a profile of 1 task")


def test_no_change_to_a_live_file_crashes_the_report(sandbox, tmp_path_factory):
    """It has no checksums, so whatever is written there reaches the fold."""
    scripted = compiled("scripted", tmp_path_factory)
    sandbox.run(scripted, 1, 6000, "tvkp9", status=-9, **PROFILE, EXTRAE_CLOCK="system", EXTRAE_PROFILE_ENTRIES="256")
    (path,) = (sandbox / "set-0").glob("*.live")
    sound = path.read_bytes()
    words = [offset for offset in range(16384, len(sound), 4) if sound[offset : offset + 4] != bytes(4)]
    chance = random.Random(1)
    for _ in range(int(os.environ.get("TEST_CHANGES", "40"))):
        data = bytearray(sound)
        for offset in chance.sample(words, chance.choice([10, 100, 1000])):
            data[offset : offset + 4] = struct.pack("I", chance.choice([0, 1, chance.randrange(300), 2**31, 2**32 - 1]))
        path.write_bytes(data)
        report(sandbox, ".")
