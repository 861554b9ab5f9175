"""Files as people save them, cut and malformed ones, and the limits."""

import gzip
import json
import os
import sys

import pytest
from chrome_traces import OUTPUTS, convert, drawn, event, save, table

EVENTS = [event("X", 0, "café", dur=2), event("X", 3, dur=1, args={"k": [1, "\n"], "ok": True}), event("X", 5, dur=1)]
LINES = ",\n".join(json.dumps(each, ensure_ascii=False) for each in EVENTS)
OBJECT = f'{{"other": {{"traceEvents": [1]}}, "traceEvents": [{LINES}], "samples": [2]}}'.encode()
FORMS = {
    "object": OBJECT,
    "array": f"[{LINES}]".encode(),
    "mark and CRLF": f"\ufeff[\n{LINES}\n]\n".replace("\n", "\r\n").encode(),
    "trailing comma": f"[{LINES},\n]".encode(),
    "no bracket": f"[{LINES}".encode(),
    "comma and no bracket": f"[{LINES},\r\n".encode(),
    "empty element": f"[{{}},{LINES},{{}}]".encode(),
    "indented": json.dumps(EVENTS, indent="\t", sort_keys=True).encode(),
    "gzip": gzip.compress(OBJECT),
}


def refusal(sandbox, content):
    (sandbox / "in.json").write_bytes(content.encode() if isinstance(content, str) else content)
    said = sandbox.run("extrae", "convert", "in.json", "-o", "out.prv", status=1).stderr
    assert not (sandbox / "out.prv").exists()
    return said


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_the_same(sandbox, form):
    name = "other.json.gz" if form == "gzip" else "other.json"
    (sandbox / name).write_bytes(FORMS[form])
    clean, trace = convert(sandbox, EVENTS), convert(sandbox, name)
    assert (trace.slices, trace.arguments, trace.said) == (clean.slices, clean.arguments, clean.said)
    assert len(trace.slices) == 3


def test_a_file_cut_anywhere_gives_the_events_before(sandbox):
    ends = [OBJECT.index(line) + len(line) for line in LINES.encode().split(b",\n")]
    for size in range(ends[0], len(OBJECT)):
        (sandbox / "in.json").write_bytes(OBJECT[:size])
        result = sandbox.run("extrae", "report", "in.json", "--table", "regions", "--format", "json")
        assert f"offset {size}: the file is cut short" in result.stderr
        assert sum(row["calls"] for row in json.loads(result.stdout)["regions"]["rows"]) == sum(e <= size for e in ends)
    assert sandbox.run("extrae", "check", "in.json", status=1).stdout.startswith("damaged")


@pytest.mark.parametrize(
    "content", [FORMS["array"][:-9], FORMS["no bracket"] + bytes(99), gzip.compress(FORMS["array"], 0)[:-20]]
)
def test_a_cut_array_says_so(sandbox, content):
    (sandbox / "in.json").write_bytes(content)
    trace = convert(sandbox, "in.json")
    assert "cut short" in trace.said
    assert len(trace.slices) >= 2


@pytest.mark.parametrize(("good", "bad"), [("", '{"ph": "X"}'), (',{"name": "a"', 'b"}'), (",", "7"), ("]", "[")])
def test_a_malformed_file_names_the_offset(sandbox, good, bad):
    start = f"\ufeff[{LINES}{good}".encode()
    assert f"in.json: offset {len(start)}: " in refusal(sandbox, start + bad.encode() + b"]")


@pytest.mark.parametrize("content", ["", "7", "[1]", "[]", '{"name": "a"}', '[{"name": "a"}]', '{"traceEvents": {}}'])
def test_other_json_is_no_trace(sandbox, content):
    assert "Chrome trace" in refusal(sandbox, content)


def test_a_trace_with_nothing_to_show_is_refused(sandbox):
    assert "no slice" in refusal(sandbox, json.dumps([event("E", 0), event("s", 1, id=1)]))


def test_other_encodings(sandbox):
    (sandbox / "old.json").write_bytes(f"[{LINES}]".encode("latin-1"))
    assert convert(sandbox, "old.json").slices[0].name == "caf\\xe9"
    assert "UTF-16" in refusal(sandbox, json.dumps(EVENTS).encode("utf-16"))


REFUSED = {
    "32 MiB": lambda: json.dumps([event("i", 0, "x" * (33 << 20))]),
    "200 levels": lambda: '[{"args":' + "[" * 10**6,
    "4000000000000000 microseconds": lambda: json.dumps([event("X", 17 * 10**17, dur=1)]),
    "50000 threads": lambda: json.dumps([event("i", 0, tid=tid) for tid in range(50_001)]),
    "10000 categories": lambda: json.dumps([event("i", 0, cat=str(cat)) for cat in range(10_001)]),
    "250000 slices": lambda: "[" + '{"ph":"B","ts":0},' * 250_001,
}


@pytest.mark.parametrize("limit", REFUSED)
def test_what_is_beyond_a_limit_is_refused(sandbox, limit):
    assert f"limit of {limit}" in refusal(sandbox, REFUSED[limit]())


def test_surplus_is_left_out_with_a_warning(sandbox):
    events = [event("X", 0, dur=1, args={"text": "é" * 40_000} | dict.fromkeys(map(str, range(256)), 1))]
    events += [event(phase, 1, id=n, args={f"k{n}": 1}) for n in range(10_001) for phase in "bC"]
    said = sandbox.run("extrae", "check", save(sandbox, events)).stderr
    for loss in ("1 long text", "256 for an event", "10000 different keys", "10000 counters", "10000 rows"):
        assert loss in said


def test_names_beyond_the_limit_become_attributes(sandbox):
    trace = convert(sandbox, [event("X", n, f"{n:060000}", dur=1) for n in range(300)])
    assert drawn(trace)[0][1] == "(other names)"
    assert trace.arguments[299] == {"(name)": f"{299:060000}"}
    assert "(other names)" in trace.said


def test_memory_does_not_grow_with_different_texts(sandbox):
    """The file is larger than the bound, and has too many events for one batch of the sorter."""
    count = 220_000
    with open(sandbox / "in.json", "w") as file:
        file.write("[")
        for n in reversed(range(count)):
            file.write(f'{{"ph":"X","ts":{n * 9},"dur":{n % 8},"name":"a","args":{{"t":"{os.urandom(480).hex()}"}}}},')
    measure = "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], check=True); "
    measure += "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
    for output in OUTPUTS:
        result = sandbox.run(sys.executable, "-c", measure, "extrae", "convert", "in.json", "-o", output)
        assert int(result.stdout.split()[-1]) * 1024 < 200e6, output
    (row,) = table(sandbox, "regions")
    assert (row["calls"], row["inclusive_ns"]) == (count, count * 3500)
    for name in ("in.json", *OUTPUTS):
        (sandbox / name).unlink()
