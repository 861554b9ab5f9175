"""Attributes and spans of a real run, as other people's readers find them."""

import json
import sys
from pathlib import Path

import described_calls
import otf2_reader
import paraver_reader
import perfetto_reader
import pytest
from conftest import BUILD
from peak_memory import PEAK

HERE = Path(__file__).parent


@pytest.fixture
def record(sandbox):
    flags = [f"-I{HERE.parents[3]}/include", f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib", "-lextrae"]
    sandbox.run("cc", HERE / "queries.c", *flags, "-o", "server")

    def run(directory, *words, **options):
        sandbox.run(sandbox / "server", *words, EXTRAE_ON="1", EXTRAE_DIR=directory, **options)
        return directory

    return run


def calls_of(trace, name, type_name="Region"):
    return [
        trace.arguments.get(index, {})
        for index, each in enumerate(trace.slices)
        if (each.type, each.name) == (type_name, name)
    ]


def query(number):
    return {"id": number, "rows": number % 7, "sql": f"select '{number}'\nfrom orders", "cost": number / 8}


def by_id(calls):
    return sorted(calls, key=lambda call: call["id"])


@pytest.mark.parametrize(("output", "reader"), [("t.pftrace", perfetto_reader), ("t.otf2", otf2_reader)])
def test_each_call_has_its_own_attributes(sandbox, record, output, reader):
    assert sandbox.run("extrae", "merge", record("raw", 300), "-o", output).stderr == ""
    trace = reader.read(sandbox / output)
    assert by_id(calls_of(trace, "query")) == [query(number) for number in range(600)]
    assert sorted(call["dialect"] for call in calls_of(trace, "parse")) == [""] * 300 + ["007"] * 300
    spans = sorted(call["span"] for call in calls_of(trace, "request"))
    assert spans == sorted(call["for_span"] for call in calls_of(trace, "request", "Work for span"))
    assert len(spans) == 600
    assert [name for name in trace.threads if "Thread" not in name] == ["Spans 1", "Spans 2", "Spans 3"] * 2


def test_paraver_has_a_type_for_each_key_and_repeated_texts_share_a_label(sandbox, record):
    sandbox.run("extrae", "merge", record("raw", 300), "-o", "t.prv")
    trace = paraver_reader.read(sandbox / "t.prv")
    types = {name: number for number, name in trace.type_names.items()}

    def labels(name):
        return sorted(text for (number, _), text in trace.labels.items() if number == types[name])

    assert labels("dialect") == ["(no text)", "007"]
    assert labels("sql") == sorted(rf"select '{number}'\u000afrom orders" for number in range(600))
    assert "cost\nPRECISION 3\n" in (sandbox / "t.pcf").read_text()
    assert {each.value for each in trace.events if each.type == types["cost"]} == set(range(0, 600 * 125, 125))


def test_a_killed_call_and_its_span_keep_their_attributes(sandbox, record):
    sandbox.run("extrae", "merge", record("raw", 5, "kill", status=-9), "-o", "t.pftrace")
    trace = perfetto_reader.read(sandbox / "t.pftrace")
    assert by_id(calls_of(trace, "query"))[4] == query(4) | {"unmeasured": 1}
    assert [call["id"] for call in by_id(calls_of(trace, "request")) if "unmeasured" in call] == [2, 3, 4]


@pytest.mark.parametrize("circular", ["0", "1"])
def test_no_attribute_goes_to_another_call_where_a_buffer_ends(sandbox, record, circular):
    raw = record("raw", 2000, EXTRAE_BUFFER_SIZE="2000", EXTRAE_CIRCULAR_BUFFER=circular)
    sandbox.run("extrae", "merge", raw, "-o", "t.pftrace")
    trace = perfetto_reader.read(sandbox / "t.pftrace")
    queries = calls_of(trace, "query")
    assert 0 < len(queries) < 4000 if circular == "1" else len(queries) == 4000
    # The bound may cut through a call, which then lacks what was overwritten.
    for call in queries:
        assert ("unmeasured" in call and circular == "1") or call == query(call["id"])
    assert sum("unmeasured" in call for call in queries) <= 2
    assert all(call.keys() == {"dialect"} for call in calls_of(trace, "parse") if "unmeasured" not in call)
    assert all(each.keys() == {"id"} for each in trace.mark_arguments)


def test_a_filter_keeps_them_in_paraver(sandbox, record):
    sandbox.run("extrae", "filter", record("raw", 50), "--regions", "query", "-o", "t.prv")
    sandbox.run("extrae", "convert", "t.prv", "-o", "t.pftrace")
    trace = perfetto_reader.read(sandbox / "t.pftrace")
    assert by_id(calls_of(trace, "query")) == [query(number) for number in range(100)]


def test_our_outputs_give_the_tables_of_the_raw_files(sandbox, record):
    sandbox.run("extrae", "merge", record("raw", 50), "-o", "t.prv", "-o", "t.otf2")

    def tables(source):
        flags = ["--format", "json", "--table", "slowest", "--table", "regions"]
        found = json.loads(sandbox.run("extrae", "report", source, *flags).stdout)
        rows = [row for name in ("slowest", "regions") for row in found[name]["rows"]]
        # An archive has no CPU times, by which the causes are worded too.
        return [{key: value for key, value in row.items() if "cpu" not in key and key != "cause"} for row in rows]

    assert "from orders" in json.dumps(tables("raw"))
    assert tables("t.prv") == tables("t.otf2") == tables("raw")


def test_memory_does_not_grow_with_the_texts(sandbox):
    def peak_kib(count):
        sandbox.record(f"""
            region, key = lib.Extrae_define_region(b"query", None, 0), lib.Extrae_define_key(b"sql")
            for number in range({count}):
                lib.Extrae_enter_at(None, region)
                lib.Extrae_text_attribute(key, b"from orders %4000d" % number)
                lib.Extrae_leave_at(None, region)
        """)
        command = ["extrae", "merge", "TRACE.mpits", "-o", "t.prv", "-o", "t.otf2", "-o", "t.pftrace"]
        return int(sandbox.run(sys.executable, "-c", PEAK, *command).stdout)

    assert peak_kib(3000) + 4096 > peak_kib(10_000)
    for name in ("t.pcf", "t.def", "t.pftrace"):
        assert (sandbox / name).read_bytes().count(b"from orders") == 10_000


def test_a_key_that_is_named_like_one_of_ours_keeps_its_value(sandbox):
    described_calls.record(sandbox, "Span('request', span=99, fiber=3).end()")
    sandbox.run("extrae", "merge", ".", "-o", "t.otf2")
    for source in (".", "t.otf2"):
        sandbox.run("extrae", "convert", source, "-o", "t.pftrace")
        (call,) = calls_of(perfetto_reader.read(sandbox / "t.pftrace"), "request")
        assert call == {"span": 1, "attribute_span": 99, "attribute_fiber": 3}


def test_a_profile_has_no_doubts_about_a_thread_routine_whose_types_are_registered(sandbox):
    sandbox.environment["EXTRAE_MODE"] = "profile"
    program = """
        lib.Extrae_register_codelocation_type(60000020, 60000120, b"routine", b"line")
        for address in (4096, 0):
            event(60000020, address), event(60000120, address)
        """
    assert "was in use before" not in sandbox.run("extrae", "report", described_calls.record(sandbox, program)).stderr
