"""Other tools' Paraver traces as input."""

import gzip
import random
import re
import zlib

import paraver_reader
import pytest

DATE = "#Paraver (03/07/2021 at 09:05)"
HEADER = f"{DATE}:900_ns:1(2):1:2(1:1,1:1),0\n"

FULL_PRV = f"""\
{DATE}:900_ns:2(2,1):2:2(2:1,1:2),1(1:2),4
c:1:1:2:2:1
c:1:2:3:1:7:2
c:2:1:1:1
i:1:3:1:1:2:2
1:1:1:1:1:0:500:1
2:2:1:1:2:10:70:1:71:-4:70:0
2:0:2:1:1:10:80:12345
3:1:1:1:1:20:30:3:1:2:1:15:40:4096:-7
1:3:1:2:1:100:900:40
"""

FULL_PCF = """\
DEFAULT_OPTIONS

LEVEL  THREAD

# a remark
STATES
1\tBusy
40   Café break

STATES_COLOR
40   { 1, 2,255 }

GRADIENT_NAMES
0 Gradient 0

EVENT_TYPE
0\t70\tFirst  phase
9   71   Second phase
VALUES
1 One
18446744073709551612\tMinus four

EVENT_TYPE
7 80 Rate
PRECISION 3
"""

FULL_ROW = """\
LEVEL THREAD SIZE 4
main

señor
monitor

LEVEL NODE SIZE 2
alpha
beta
LEVEL CPU SIZE 3
big
little
remote

LEVEL APPL SIZE 2

watcher
"""


def convert(sandbox, prv, name="in.prv", status=0):
    """Converts to out.prv, and returns the messages."""
    (sandbox / name).write_bytes(prv if isinstance(prv, bytes) else prv.encode())
    return sandbox.run("extrae", "convert", name, "-o", "out.prv", status=status).stderr


def convert_full(sandbox, save=str.encode):
    (sandbox / "in.pcf").write_bytes(save(FULL_PCF))
    (sandbox / "in.row").write_bytes(save(FULL_ROW))
    return convert(sandbox, save(FULL_PRV))


def text_of(sandbox, name):
    return (sandbox / name).read_text(encoding="utf-8")


def test_labels_in_another_encoding_get_a_warning_and_keep_their_bytes(sandbox):
    messages = convert_full(sandbox, lambda text: text.encode("latin-1"))
    assert messages.count("the line is not UTF-8") == 2
    assert r"Caf\xe9 break" in text_of(sandbox, "out.pcf")


def records_of(sandbox):
    return text_of(sandbox, "out.prv").splitlines()[1:]


@pytest.mark.parametrize(
    "save",
    [
        str.encode,
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("\n", " \t\n").encode(),
    ],
    ids=["plain", "windows", "old", "padded"],
)
def test_everything_is_kept(sandbox, save):
    assert convert_full(sandbox, save) == ""
    assert text_of(sandbox, "out.prv") == FULL_PRV
    trace = paraver_reader.read(sandbox / "out.prv")
    assert trace.events == [(1, 10, 70, 1), (1, 10, 71, -4), (1, 10, 70, 0), (3, 10, 80, 12345)]
    assert trace.states == [(0, 0, 500, 1), (2, 100, 900, 40)]
    assert trace.messages == [(0, 2, 20, 40, 4096, -7)]
    assert trace.threads == ["main", "THREAD 1.1.2", "señor", "monitor"]
    assert trace.type_names == {70: "First  phase", 71: "Second phase", 80: "Rate"}
    assert trace.labels == {(70, 1): "One", (71, 1): "One", (70, -4): "Minus four", (71, -4): "Minus four"}
    pcf, row = text_of(sandbox, "out.pcf"), text_of(sandbox, "out.row")
    for part in ("STATES\n1    Busy\n40    Café break\n\n", "40    {1,2,255}\n", "Rate\nPRECISION 3\n"):
        assert part in pcf
    for part in ("CPU SIZE 3\nbig\nlittle\nremote\n", "NODE SIZE 2\nalpha\nbeta\n", "APPL SIZE 2\n\nwatcher\n"):
        assert part in row


def test_a_conversion_keeps_its_input_and_sorts_the_records(sandbox):
    convert_full(sandbox)
    (sandbox / "in.row").unlink()
    (sandbox / "in.prv").write_text(f"{DATE}:9_us:1(1):1:1(1:1)\n2:1:1:1:1:5:70:1\n2:1:1:1:1:3:70:2\n")
    sandbox.run("extrae", "convert", "in.prv", "-o", "in.prv", status=2)
    sandbox.run("extrae", "convert", "in.prv", "-o", "in.prv.gz", "-o", "second.prv")
    for name in ("in.prv.gz", "second.prv"):
        trace = paraver_reader.read(sandbox / name)
        assert trace.events == [(0, 3000, 70, 2), (0, 5000, 70, 1)]
        assert trace.labels[70, 1] == "One"


def test_our_own_trace_comes_back_the_same(sandbox):
    sandbox.record("define(5, 'Step', {1: 'a'}); event(5, 1); on_thread(lambda: event(6, 2**64 - 1))")
    sandbox.run("extrae", "convert", ".", "-o", "first.prv")
    sandbox.run("extrae", "convert", "first.prv", "-o", "second.prv")
    for extension in ("prv", "row"):
        assert text_of(sandbox, f"second.{extension}") == text_of(sandbox, f"first.{extension}")
    assert paraver_reader.read(sandbox / "second.prv") == paraver_reader.read(sandbox / "first.prv")


@pytest.mark.parametrize(
    ("given", "written", "time"),
    [
        ("9:1(1):1:1(1:1)", "9000_ns:1(1):1:1(1:1),0", 7000),
        ("9_us:1(1):1:1(1:1),", "9000_ns:1(1):1:1(1:1),0", 7000),
        ("9_ms:1(1):1:1(1:1),5", "9000000_ns:1(1):1:1(1:1),0", 7000000),
        ("9_ns:0:1:1(1:0)", "9_ns:0:1:1(1:0),0", 7),
        ("9_ns:2:1:1(1:2)", "9_ns:2(1,1):1:1(1:2),0", 7),
        ("9_ns:1(2):2:1(1:1),0:1(2:1),0", "9_ns:1(2):2:1(1:1),1(2:1),0", 7),
        ("9_ns:1(2):1:2(1:1,0:0),0", "9_ns:1(2):1:2(1:1,1:1),0", 7),
        ("0_ns:1(1):1:1(1:1),0", "7_ns:1(1):1:1(1:1),0", 7),
    ],
)
def test_forms_of_header(sandbox, given, written, time):
    convert(sandbox, f"#Paraver (03/07/21 at 09:05):{given}\n# remark\n\n2:0:1:1:1:7:5:6\n")
    assert text_of(sandbox, "out.prv") == f"{DATE}:{written}\n2:0:1:1:1:{time}:5:6\n"


def test_names_pass_over_a_missing_task(sandbox):
    (sandbox / "in.row").write_text("LEVEL THREAD SIZE 2\nfirst\nthird\n")
    convert(sandbox, f"{DATE}:9_ns:1(2):1:3(1:1,0:0,1:1),0\n2:2:1:3:1:7:5:6\n")
    trace = paraver_reader.read(sandbox / "out.prv")
    assert trace.threads == ["first", "THREAD 1.2.1", "third"]
    assert trace.events == [(2, 7, 5, 6)]


def test_missing_label_files_are_noted(sandbox):
    messages = convert(sandbox, HEADER + "2:1:1:1:1:0:40000001:1:5:6\n")
    assert "no in.pcf" in messages
    assert "no in.row" in messages
    assert "\n1    Running\n" in text_of(sandbox, "out.pcf")
    assert sandbox.run("extrae", "check", "in.prv").stdout.startswith("sound: 2 tasks, 2 threads, 1 event,")


def test_signed_and_unsigned_numbers(sandbox):
    convert(sandbox, HEADER + f"2:1:1:1:1:1:-1:{2**64 - 1}:7:{-(2**63)}\n3:1:1:1:1:2:2:2:1:2:1:3:3:{-(2**31)}:1\n")
    assert records_of(sandbox) == [f"2:1:1:1:1:1:{2**32 - 1}:-1:7:{-(2**63)}", f"3:1:1:1:1:2:2:2:1:2:1:3:3:{2**31}:1"]


def test_unknown_kinds_are_counted(sandbox):
    messages = convert(sandbox, HEADER + "4:1:1:1:1:0:5\n2:9:1:1:1:1:5:6\nd:1:x\n")
    assert "in.prv:2: left out a record of an unknown kind (2 in all)" in messages
    assert "in.prv:3: a record's cpu is not in the header" in messages
    assert records_of(sandbox) == ["2:0:1:1:1:1:5:6"]


@pytest.mark.parametrize(
    "line",
    [
        "2:1:1:1:1:2:5",
        "2:1:1:1:1:2:5:1.5",
        f"2:1:1:1:1:2:5:{2**64}",
        f"2:1:1:1:1:2:{2**32}:1",
        "2:1:1:1:1:-2:5:6",
        "2:1:1:1:2:2:5:6",
        "2:1:1:0:1:2:5:6",
        "2:1:2:1:1:2:5:6",
        "1:1:1:1:1:9:2:1",
        "3:1:1:1:1:2:2:2:1:3:1:3:3:8:1",
        "c:1:1:3:1:2",
        "\0\0\0",
    ],
)
def test_a_bad_line_costs_only_itself(sandbox, line):
    convert(sandbox, HEADER + f"2:1:1:1:1:1:5:6\n{line}\n2:1:1:1:1:3:5:7\n")
    assert records_of(sandbox) == ["2:1:1:1:1:1:5:6", "2:1:1:1:1:3:5:7"]
    assert "in.prv:3: left out" in sandbox.run("extrae", "check", "in.prv", status=1).stderr


def test_a_last_line_without_an_ending(sandbox):
    assert "in.prv:3: the file ends in the middle" in convert(sandbox, HEADER + "2:1:1:1:1:1:5:6\n2:1:1:1:1:2:5:")
    assert records_of(sandbox) == ["2:1:1:1:1:1:5:6"]
    assert "in.prv:2: the last line has no ending" in convert(sandbox, HEADER + "2:1:1:1:1:1:5:6")
    assert records_of(sandbox) == ["2:1:1:1:1:1:5:6"]


def test_gzip_of_several_members(sandbox):
    convert_full(sandbox)
    packed = gzip.compress(FULL_PRV[:130].encode()) + gzip.compress(FULL_PRV[130:].encode()) + bytes(9)
    assert convert(sandbox, packed, "in.prv.gz") == ""
    assert text_of(sandbox, "out.prv") == FULL_PRV


def test_a_cut_gzip_keeps_its_whole_lines(sandbox):
    lines = [f"2:1:1:1:1:{index // 100}:5:{index * 7919}" for index in range(40_000)]
    packed = gzip.compress((HEADER + "\n".join(lines) + "\n").encode())
    for size in (400, len(packed) // 2, len(packed) - 3):
        whole = zlib.decompressobj(31).decompress(packed[:size]).count(b"\n")
        messages = convert(sandbox, packed[:size], "in.prv.gz")
        assert re.search(rf"in.prv.gz:({whole}|{whole + 1}): the compressed data is cut short", messages)
        assert records_of(sandbox) == lines[: whole - 1]
    assert "corrupt" in convert(sandbox, packed[:-8] + bytes(8), "in.prv.gz")


@pytest.mark.parametrize(
    ("prv", "reason"),
    [
        ("", "no header"),
        ("2:1:1:1:1:1:5:6\n", "no header"),
        (HEADER[:-9], "the header is not valid"),
        (HEADER + "rubbish\n", "no state, event or message"),
        (f"{DATE}:9_ps:1(1):1:1(1:1)\n", "a unit of"),
        (f"{DATE}:9_ns:1(1):2:1(1:1)\n", "the tasks of 2 applications"),
        (f"{DATE}:9_ns:1(1):1:1(4000000000:1)\n", "limit of 2000000 threads"),
        (f"{DATE}:9_ns:4000000000:1:1(1:1)\n", "limit of 1000000 nodes"),
        (f"{DATE}:9_ns:1(4000000000):1:1(1:1)\n", "limit of 16000000 cpus"),
        (f"{DATE}:9_ns:1(1):1:1(2000000:1)\n", "threads, the limit for a trace of"),
        (f"{DATE}:9_ns:1000000:1:1(1:1)\n", "nodes, the limit for a trace of"),
        (f"{DATE}:9_ns:1(16000000):1:1(1:1)\n", "cpus, the limit for a trace of"),
    ],
)
def test_nothing_usable_writes_nothing(sandbox, prv, reason):
    assert reason in convert(sandbox, prv, status=1)
    assert [path.name for path in sandbox.directory.iterdir()] == ["in.prv"]


def test_labels_and_names_are_not_multiplied(sandbox):
    prv = f"{DATE}:9_ns:1(50000):1:1(1:1)\n2:1:1:1:1:1:5:6\n"
    (sandbox / "in.row").write_text("LEVEL NODE SIZE 1\n" + "n" * 10_000)
    convert(sandbox, prv)
    assert (sandbox / "out.row").stat().st_size < 4_000_000
    lines = [f"0 {number} a\n" for number in range(3000)]
    (sandbox / "in.pcf").write_text("".join(["EVENT_TYPE\n", *lines, "VALUES\n", *(line[2:] for line in lines)]))
    assert "in.pcf:3003: more than the limit of 256 types that share" in convert(sandbox, prv, status=1)


def test_an_endless_line_is_refused(sandbox):
    packed = gzip.compress(HEADER.encode() + b"2" * (33 << 20), compresslevel=1)
    assert "in.prv.gz:2: the line is longer than the limit" in convert(sandbox, packed, "in.prv.gz", status=1)


def test_more_disorder_than_fits_in_memory(sandbox):
    lines = [f"2:1:1:1:1:{index % 900}:5:{index}" for index in range(250_000)]
    convert(sandbox, HEADER + "\n".join(lines) + "\n")
    assert records_of(sandbox) == [line for time in range(900) for line in lines[time::900]]


def random_record(chance, time):
    def place():
        return chance.randint(0, 3), *chance.choice([(1, 1, 1), (1, 1, 2), (1, 2, 1), (2, 1, 1)])

    def value():
        return chance.randrange(-(2**63), 2**63) >> chance.randrange(64)

    pairs = [number for _ in range(chance.randint(1, 9)) for number in (chance.randrange(2**32), value())]
    sent, awaited, received = (chance.randrange(900) for _ in range(3))
    state = (1, *place(), time, time + chance.randrange(99), chance.randrange(50))
    message = (3, *place(), sent, time, *place(), awaited, received, chance.randrange(2**40), value())
    return ":".join(map(str, chance.choice([state, (2, *place(), time, *pairs), message])))


@pytest.mark.parametrize("seed", range(12))
def test_any_order_becomes_a_stable_order_of_time(sandbox, seed):
    chance = random.Random(seed)
    times = sorted(chance.randrange(60) for _ in range(300))
    for _ in range(chance.choice([0, 3, 500])):
        times.insert(chance.randrange(300), times.pop(chance.randrange(300)))
    records = [(time, random_record(chance, time)) for time in times]
    prv = f"{DATE}:900_ns:2(2,1):2:2(2:1,1:2),1(1:2),0\n" + "".join(f"{line}\n" for _, line in records)
    convert(sandbox, prv)
    assert records_of(sandbox) == [line for _, line in sorted(records, key=lambda record: record[0])]

    cut = prv[: chance.randrange(1000, len(prv))]
    whole = cut.count("\n") - 1
    assert cut.endswith("\n") or f"in.prv:{whole + 2}: " in convert(sandbox, cut)
    assert {line for _, line in records[:whole]} <= set(records_of(sandbox))
