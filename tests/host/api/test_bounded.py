"""EXTRAE_MAX_SIZE and EXTRAE_MAX_AGE: the files and memory stay within the bound, and the newest stretch is whole."""

import os
import random
import re
import signal
import struct
import subprocess
from typing import NamedTuple

import paraver_reader
import pytest
from c_programs import compiled
from reports import rows

COUNT, ID, EARLY = 1000, 1001, 1002
MIB = 1 << 20
FILE_HEADER, BLOCK_HEADER = 4096, 64
either_end = pytest.mark.parametrize("ending", [(), ("kill",)], ids=["exit", "kill"])


class Checkpoint(NamedTuple):
    length: int
    on_disk: int
    memory_kib: int


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return compiled("bounded", tmp_path_factory, "-pthread")


def record(sandbox, program, *arguments, **variables):
    """Returns the checkpoints, and what the runtime said."""
    status = -signal.SIGKILL if "kill" in arguments else 0
    result = sandbox.run(program, *arguments, status=status, EXTRAE_ON="1", **variables)
    return [Checkpoint(*map(int, line.split())) for line in result.stdout.splitlines()], result.stderr


def merged(sandbox):
    said = sandbox.run("extrae", "merge", ".", "-o", "t.prv").stderr
    assert [line for line in said.splitlines() if "info:" not in line and "were recovered" not in line] == []
    return paraver_reader.read(sandbox / "t.prv")


def values(trace, event_type):
    return [event.value for event in trace.events if event.type == event_type and event.value != 0]


def is_newest(found, last):
    return found == list(range(last - len(found) + 1, last + 1))


def data_file(sandbox):
    (path,) = sandbox.directory.glob("set-0/*.mpit")
    return path


@either_end
@pytest.mark.parametrize("size", [MIB, 3 * MIB + 12345])
def test_the_newest_events_fill_half_of_the_bound(sandbox, program, size, ending):
    (end,), said = record(sandbox, program, "events", size // 2, *ending, EXTRAE_MAX_SIZE=str(size))
    assert said == ""
    assert max(end.length, end.on_disk) <= size
    kept = values(merged(sandbox), COUNT)
    assert is_newest(kept, size // 2)
    assert len(kept) * 8 > size // 2


def test_a_run_that_fits_is_whole(sandbox, program):
    record(sandbox, program, "events", 20_000, EXTRAE_MAX_SIZE="1M", EXTRAE_BUFFER_BYTES="1G")
    assert values(merged(sandbox), COUNT) == list(range(1, 20_001))
    assert "complete_from" not in sandbox.run("extrae", "dump", ".").stdout


def test_a_short_run_takes_little_of_a_large_bound(sandbox, program):
    record(sandbox, program, "events", 100, EXTRAE_MAX_SIZE="10G")
    assert data_file(sandbox).stat().st_blocks * 512 < MIB // 8
    assert values(merged(sandbox), COUNT) == list(range(1, 101))


@either_end
def test_threads_and_names_come_and_go_in_flat_memory(sandbox, program, ending):
    checkpoints, _ = record(sandbox, program, "requests", 8000, *ending, EXTRAE_MAX_SIZE="1M")
    assert max(max(each.length, each.on_disk) for each in checkpoints) <= MIB
    assert checkpoints[3].memory_kib - checkpoints[0].memory_kib <= 16
    trace = merged(sandbox)
    ids = [event for event in trace.events if event.type == ID and event.value != 0]
    assert len(ids) > 500
    assert is_newest([event.value for event in ids], 8000)
    for event in ids:
        assert (trace.labels[ID, event.value], trace.threads[event.thread]) == (f"id {event.value}", f"t {event.value}")
    (late,) = (event for event in trace.events if (event.type, event.value) == (EARLY, 2))
    assert trace.threads[late.thread] == "idle"
    assert "defined early" in trace.labels.values()


@either_end
def test_threads_that_find_no_slot_lose_nothing(sandbox, program, ending):
    (end,), said = record(sandbox, program, "crowd", 60, *ending, EXTRAE_MAX_SIZE="1M")
    assert "write each record at once" in said
    assert max(end.length, end.on_disk) <= MIB
    trace = merged(sandbox)
    assert [values(trace, 2000 + number) for number in range(60)] == [list(range(1, 21))] * 60


@pytest.mark.parametrize(
    ("variables", "promised"),
    [({"EXTRAE_MAX_SIZE": "1M"}, MIB // 10), ({"EXTRAE_CIRCULAR_BUFFER": "1", "EXTRAE_BUFFER_BYTES": "64K"}, 65536)],
)
def test_old_records_that_are_written_last_leave_the_promised_stretch(sandbox, program, variables, promised):
    record(sandbox, program, "hoarders", 200_000, **variables)
    kept = values(merged(sandbox), COUNT)
    assert is_newest(kept, 200_000)
    assert promised <= len(kept) * 8 < 200_000 * 8


def test_regions_and_keys_past_their_share_have_one_name(sandbox, program):
    checkpoints, said = record(sandbox, program, "handles", 8000, EXTRAE_MAX_SIZE="1M")
    assert said.count("\n") == 1
    assert "share one name" in said
    assert checkpoints[3].memory_kib - checkpoints[0].memory_kib <= 16
    assert sorted(rows(sandbox, ".", "regions", "region")) == [("(too many regions)",), ("region 1",)]
    assert "(too many keys)" in sandbox.run("extrae", "dump", ".").stdout


def test_a_pause_is_stated_again_while_it_lasts(sandbox, program):
    record(sandbox, program, "paused", 60_000, EXTRAE_MAX_SIZE="1M")
    dump = sandbox.run("extrae", "dump", ".").stdout
    start = int(re.search(r"complete_from=(\d+)", dump)[1])
    assert min(int(ticks) for ticks in re.findall(r"(\d+) pause", dump)) <= start
    assert min(int(ticks) for ticks in re.findall(r"(\d+) clock_anchor", dump)) <= start


def test_an_age_gives_the_disk_back_after_a_burst(sandbox, program):
    (*_, later), _ = record(sandbox, program, "burst", 3_000_000, EXTRAE_MAX_AGE="0.2s")
    assert max(later.on_disk, later.length) < 12 * MIB
    trace = merged(sandbox)
    kept = values(trace, COUNT)
    assert is_newest(kept, max(kept))
    assert min(kept) > 3_000_000
    assert 1 <= len(kept) <= 21


def test_a_forked_child_has_a_bound_of_its_own_and_the_lasting_names(sandbox, program):
    record(sandbox, program, "forks", 200_000, EXTRAE_MAX_SIZE="1M")
    assert [path.stat().st_size <= MIB * 3 // 4 for path in sandbox.directory.glob("set-0/*")] == [True, True]
    trace = merged(sandbox)
    assert values(trace, COUNT)[-1] == 400_000
    assert trace.labels[ID, 1] == "inherited"


def test_a_file_that_cannot_grow_keeps_the_newest_in_what_it_has(sandbox, program):
    command = ("sh", "-c", 'ulimit -f 2000; exec "$0" "$@"', program, "events", 500_000)
    assert "less of the recording is kept" in sandbox.run(*command, EXTRAE_ON="1", EXTRAE_MAX_SIZE="4M").stderr
    kept = values(merged(sandbox), COUNT)
    assert is_newest(kept, 500_000)
    assert len(kept) > 40_000


@pytest.mark.parametrize(("size", "stops"), [("1M", False), ("64M", True)])
def test_the_size_limit_counts_the_file(sandbox, program, size, stops):
    _, said = record(sandbox, program, "events", 500_000, EXTRAE_MAX_SIZE=size, EXTRAE_FILE_SIZE="1")
    assert ("size limit" in said) == stops


def test_the_output_at_exit_has_the_newest_stretch_though_threads_live_and_the_files_were_removed(sandbox, program):
    record(sandbox, program, "removed", 300_000, EXTRAE_MAX_SIZE="1M", EXTRAE_OUTPUT="out.prv")
    kept = values(paraver_reader.read(sandbox / "out.prv"), COUNT)
    assert is_newest(kept, 300_000)
    assert len(kept) * 8 > MIB // 10


def test_a_profile_ignores_the_bound(sandbox, program):
    record(sandbox, program, "events", 500_000, EXTRAE_MAX_SIZE="1M", EXTRAE_MODE="profile")
    assert (COUNT, 500_000) in rows(sandbox, ".", "events", "type", "count")


def test_a_process_that_overwrites_at_full_speed_is_read_without_a_gap(sandbox, program):
    environment = sandbox.environment | {"EXTRAE_ON": "1", "EXTRAE_MAX_SIZE": "2M"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([program, "running", "1000000"], cwd=sandbox.directory, env=environment, **pipes) as process:
        process.stdout.readline()
        reports = [rows(sandbox, ".", "events", "type", "count", "min", "max") for _ in range(5)]
    for report in reports:
        ((count, least, most),) = (row[1:] for row in report if row[0] == 2000)
        assert count == most - least + 1
        assert least > 1


def blocks_of(content):
    """The offset of each block, by its number."""
    (size,) = struct.unpack_from("<I", content, FILE_HEADER + 4)
    return {struct.unpack_from("<Q", content, at + 8)[0]: at for at in range(FILE_HEADER, len(content), size)}


@either_end
def test_damage_is_reported_and_costs_only_its_chunk(sandbox, program, ending):
    record(sandbox, program, "events", 300_000, *ending, EXTRAE_MAX_SIZE="1M")
    whole = values(merged(sandbox), COUNT)
    content = data_file(sandbox).read_bytes()
    blocks = blocks_of(content)
    chance = random.Random(1)
    middle = blocks[max(blocks) - 4]
    places = [(middle + 20, 0), (middle + BLOCK_HEADER + chance.randrange(30_000), 2048), (100, 0)]
    for place, most_lost in places:
        changed = bytearray(content)
        changed[place] ^= 0x55
        data_file(sandbox).write_bytes(changed)
        said = sandbox.run("extrae", "check", ".", status=1)
        assert "damaged" in said.stdout + said.stderr
        sandbox.run("sh", "-c", "extrae merge . -o t.prv; true")
        kept = values(paraver_reader.read(sandbox / "t.prv"), COUNT)
        assert set(kept) <= set(whole)
        assert len(whole) - len(kept) <= most_lost


def test_a_file_that_is_cut_short_is_reported(sandbox, program):
    record(sandbox, program, "events", 50_000, EXTRAE_MAX_SIZE="1M")
    content = data_file(sandbox).read_bytes()
    blocks = blocks_of(content)
    for end in (blocks[max(blocks)], blocks[max(blocks)] + 100, FILE_HEADER):
        data_file(sandbox).write_bytes(content[:end])
        sandbox.run("extrae", "check", ".", status=1)


@pytest.mark.parametrize(
    ("setting", "spellings"),
    [
        ("max_age", {"600s": "10M", "10m": "10M", "10min": "10M", "600": "10M", "0.5h": "30M", "7d": "10080M"}),
        ("max_size", {"64M": "64M", "64MB": "64M", "64m": "64M", "64Mi": "64M", "1G": "1G", "1.5g": "1536M"}),
    ],
)
def test_a_bound_means_what_it_seems_to(sandbox, setting, spellings):
    for text, meant in spellings.items():
        result = sandbox.run("extrae", "config", **{f"EXTRAE_{setting.upper()}": text})
        assert result.stderr == ""
        assert re.search(rf"{setting} +(\S+)", result.stdout)[1] == meant


@pytest.mark.parametrize(
    ("variables", "warning"),
    [
        ({"EXTRAE_MAX_SIZE": "64"}, "using the smallest bound"),
        ({"EXTRAE_MAX_SIZE": "64 megs"}, "it must be a size"),
        ({"EXTRAE_MAX_AGE": "-1"}, "it must be a time"),
    ],
)
def test_a_mistyped_bound_is_reported(sandbox, program, variables, warning):
    assert warning in record(sandbox, program, "events", 10, **variables)[1]
    assert struct.unpack_from("<I", data_file(sandbox).read_bytes(), 8) == (2,)  # the version with a bound


def start_again(sandbox, program, *arguments, **variables):
    """Returns the name of the new raw files. Those before are made older, since file times are coarse."""
    before = set(sandbox.directory.glob("set-0/*"))
    for path in before:
        os.utime(path, (0, path.stat().st_mtime - 1))
    record(sandbox, program, "events", *arguments, **variables)
    (stem,) = {path.stem for path in set(sandbox.directory.glob("set-0/*")) - before}
    return stem


def recordings_left(sandbox):
    stems = {path.stem for path in sandbox.directory.glob("set-0/*")}
    assert set(re.findall(r"set-0/(.*)\.mpit", (sandbox / "TRACE.mpits").read_text())) == stems
    return stems


@either_end
@pytest.mark.parametrize("bound", [{"EXTRAE_MAX_SIZE": "1M"}, {"EXTRAE_MAX_AGE": "0.5s"}], ids=["size", "age"])
def test_restarts_leave_only_the_newest_recordings(sandbox, program, bound, ending):
    stems = [start_again(sandbox, program, 200_000, *ending, EXTRAE_KEEP_ENDED="2", **bound) for _ in range(6)]
    assert recordings_left(sandbox) == set(stems[-3:])
    assert values(merged(sandbox), COUNT)[-1] == 200_000


def test_many_small_recordings_share_the_room_of_one(sandbox, program):
    stems = [start_again(sandbox, program, 10, EXTRAE_KEEP_ENDED="1", EXTRAE_MAX_SIZE="64M") for _ in range(20)]
    assert recordings_left(sandbox) == set(stems[-17:])


def test_extrae_run_keeps_only_the_newest_directories_that_it_left(sandbox, program):
    def run_again(output, **variables):
        before = set(sandbox.directory.glob("*.raw-*"))
        for each in before:
            os.utime(each / "set-0", (0, (each / "set-0").stat().st_mtime - 1))
        # The program looks for its raw files in its working directory.
        command = ("sh", "-c", 'cd "$EXTRAE_RUN_DIR"; exec "$0" events 10', program)
        sandbox.run("extrae", "run", "--keep-raw", "-o", output, "--", *command, **variables)
        (left,) = set(sandbox.directory.glob("*.raw-*")) - before
        return left

    bound = {"EXTRAE_MAX_SIZE": "1M", "EXTRAE_KEEP_ENDED": "2"}
    staying = {run_again("t.prv"), run_again("u.prv", **bound)}
    left = [run_again("t.prv", **bound) for _ in range(5)]
    assert set(sandbox.directory.glob("*.raw-*")) == staying | set(left[-3:])


def test_nothing_is_deleted_while_a_command_reads_it(sandbox, program):
    bound = {"EXTRAE_MAX_SIZE": "1M", "EXTRAE_KEEP_ENDED": "0"}
    read = start_again(sandbox, program, 200_000, **bound)
    command = ["extrae", "dump", "."]
    with subprocess.Popen(command, cwd=sandbox.directory, env=sandbox.environment, stdout=subprocess.PIPE) as reader:
        reader.stdout.readline()
        start_again(sandbox, program, 10, **bound)
        assert read in recordings_left(sandbox)
        reader.stdout.read()
    last = start_again(sandbox, program, 10, **bound)
    assert recordings_left(sandbox) == {last}


def test_recordings_that_go_on_or_have_no_bound_are_never_deleted(sandbox, program):
    bound = {"EXTRAE_MAX_SIZE": "1M", "EXTRAE_KEEP_ENDED": "0"}
    environment = sandbox.environment | {"EXTRAE_ON": "1"} | bound
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([program, "running", "1000"], cwd=sandbox.directory, env=environment, **pipes) as process:
        process.stdout.readline()
        staying = {data_file(sandbox).stem, start_again(sandbox, program, 10)}
        start_again(sandbox, program, 10, **bound)
        staying.add(start_again(sandbox, program, 10, **bound))
        assert recordings_left(sandbox) == staying
