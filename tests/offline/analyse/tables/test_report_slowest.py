"""The table of the slowest calls, and its top in the summary."""

import csv
import io
import random
import signal

import pytest
from described_calls import US, call, record, save
from paraver_reader import CPU_TIME
from reports import MadeUp, pick, report, rows

REGION, PHASE = 60000900, 1000
MS = 1_000_000
CAUSE = ("cause", "cause_calls", "cause_time_ns", "cause_attributes")


def slowest(sandbox, source, *options):
    """The slowest call of each region."""
    table = report(sandbox, source, "slowest", options=options)["slowest"]
    return {row["region"]: row for row in reversed(table["rows"])}


def cause_of(row):
    return tuple(row[column] for column in CAUSE)


def test_each_region_has_its_slowest_calls_longest_first(sandbox):
    lengths = random.Random(1).sample(range(1, 1000), 200)
    calls = [call("ab"[n % 2], 1000 * n, 1000 * n + length, n=n) for n, length in enumerate(lengths)]
    source = save(sandbox, *calls)
    for options, count in (((), 5), (("--calls", "40"), 40)):
        kept = sorted(sorted(lengths[::2])[-count:] + sorted(lengths[1::2])[-count:], reverse=True)
        expected = [(lengths.index(length) * MS, length * US, f"n={lengths.index(length)}") for length in kept]
        assert rows(sandbox, source, "slowest", "start_ns", "duration_ns", "attributes", options=options) == expected
    assert slowest(sandbox, source)["a"]["usual_ns"] == pytest.approx(sorted(lengths[::2])[49] * US, rel=0.02)


def test_one_slow_call_does_not_change_the_usual_time_of_the_others(sandbox):
    source = save(sandbox, *(call("a", 100 * n, 100 * n + 10) for n in range(9)), call("a", 1000, 9000))
    assert [usual for (usual,) in rows(sandbox, source, "slowest", "usual_ns")] == pytest.approx(
        [10 * US] * 5, rel=0.02
    )


def test_the_cause_is_the_deepest_callee_that_dominates(sandbox):
    source = save(
        sandbox,
        call("request", 0, 1000, id=7),
        call("parse", 0, 50),
        call("handler", 100, 1000),
        call("query", 110, 900, sql="q"),
        call("read", 120, 420, fd=3),
        call("read", 420, 820, fd=4),
    )
    found = slowest(sandbox, source)
    assert cause_of(found["request"]) == ("read", 2, 700 * US, "query.sql=q fd=4")
    assert found["request"]["share_percent"] == 70
    assert found["read"]["attributes"] == "fd=4 query.sql=q request.id=7"
    assert cause_of(found["parse"]) == ("(own time)", None, 50 * US, None)


def test_many_short_calls_outweigh_a_long_one_and_are_not_looked_into(sandbox):
    calls = [call("step", 0, 1000), call("write", 0, 300), call("other", 2000, 3000), call("row", 2000, 2400)]
    for begin in range(300, 1000, 10):
        calls += [call("row", begin, begin + 9), call("cell", begin + 1, begin + 8)]
    found = slowest(sandbox, save(sandbox, *calls))
    assert cause_of(found["step"]) == ("row", 70, 630 * US, None)
    assert cause_of(found["other"]) == ("(own time)", None, 600 * US, None)


def test_the_way_down_may_lead_through_calls_that_are_usual_for_their_regions(sandbox):
    calls = [call(name, n * 1000, n * 1000 + 900) for n in range(12) for name in [("handler", "query")[n % 2]]]
    calls += [call("request", 20_000, 20_100), call("handler", 20_001, 20_099), call("query", 20_002, 20_098)]
    assert cause_of(slowest(sandbox, save(sandbox, *calls))["request"]) == ("query", 1, 96 * US, None)


def test_a_heavy_callee_is_found_among_hundreds(sandbox):
    calls = [call(f"f{n}" if n % 3 else "heavy", 10 * n, 10 * n + 9) for n in range(600)]
    found = slowest(sandbox, save(sandbox, call("main", 0, 6000), *calls))
    assert cause_of(found["main"]) == ("heavy", 200, 1800 * US, None)


def test_callees_that_overlap_share_no_time(sandbox):
    trace = MadeUp()
    trace.define(REGION, "Region", {1: "outer", 2: "first"})
    trace.define(PHASE, "Phase", {1: "second"})
    trace.slice(0, 0, 100, REGION, 1)
    trace.slice(0, 1, 40, REGION, 2)
    trace.slice(0, 10, 45, PHASE, 1)
    found = slowest(sandbox, trace.write(sandbox, 100))
    assert cause_of(found["outer"]) == ("(own time)", None, 56, None)
    assert cause_of(found["first"]) == ("second", 1, 30, None)


def test_cpu_time_is_given_as_far_as_the_readings_make_it_certain(sandbox):
    trace = MadeUp()
    trace.define(REGION, "Region", {1: "busy", 2: "asleep", 3: "unclear", 4: "unread"})
    for time, value in ((0, 0), (50, 50), (101, 51), (201, 1), (300, 50)):
        trace.events(0, time * MS, (CPU_TIME, value * MS))
    for number, (begin, end) in enumerate(((10, 100), (102, 200), (210, 250), (300, 400)), 1):
        trace.slice(0, begin * MS, end * MS, REGION, number)
    found = slowest(sandbox, trace.write(sandbox, 400 * MS))
    assert {name: (row["cpu_ns"], row["cause"]) for name, row in found.items()} == {
        "busy": (90 * MS, "(own time, mostly on CPU)"),
        "asleep": (MS // 2, "(own time, mostly off CPU)"),
        "unclear": (None, "(own time)"),
        "unread": (None, "(own time)"),
    }


def test_a_stretch_gives_times_of_the_whole_and_no_duration_to_what_it_cuts(sandbox):
    source = save(sandbox, call("cut", 0, 500), call("inside", 600, 700), call("outside", 900, 1000))
    found = rows(
        sandbox,
        source,
        "slowest",
        "region",
        "start_ns",
        "duration_ns",
        "open_ns",
        options=("--from", "20%", "--to", "80%"),
    )
    assert found == [("cut", 200 * US, None, 300 * US), ("inside", 600 * US, 100 * US, None)]


def test_attributes_are_unambiguous_and_harmless(sandbox):
    values = {"=a b": 'x=1 y="2"\\', "n": 2**63 - 1, "dt": 1e-7, "digits": "12", "empty": "", "e": "\x1b[2J\n"}
    source = save(sandbox, call("a", 0, 1, **values))
    expected = r'"=a b"="x=1 y=\"2\"\\" n=9223372036854775807 dt=1e-07 digits="12" empty="" e="\u001b[2J\n"'
    assert f"attributes: {expected}\n" in sandbox.run("extrae", "report", source, "--table", "slowest").stdout
    source = save(sandbox, call("a", 0, 1, **{"@sum": 1}))
    printed = sandbox.run("extrae", "report", source, "--table", "slowest", "--format", "csv").stdout
    assert next(csv.DictReader(io.StringIO(printed)))["attributes"] == "'@sum=1"


def test_the_summary_names_the_planted_request_once_and_whole(sandbox):
    sql = "select " + ", ".join(f"column{n}" for n in range(100)) + " from orders"
    calls, time = [call("main", 0, 10**7), call("start-up", 0, 10**6)], 10**6
    for number in range(2000):
        length = 50_000 if number == 1742 else 100 + number % 7
        calls += [call("dispatch", time, time + length + 6), call("request", time + 1, time + length + 5, id=number)]
        calls += [call("query", time + 3, time + length + 3, sql=sql if number == 1742 else "select 1")]
        time += length + 10
    # Greater delays, of which nothing is known.
    calls += [call("idle", n * 10**5, n * 10**5 + (90_000 if n < 9 else 1), thread=2) for n in range(90)]
    source = save(sandbox, *calls)
    top = report(sandbox, source)["summary"]["parts"]["slowest"]
    assert (
        pick(top, "region", "attributes", "cause")
        == [("request", "id=1742", "query")] + [("idle", None, "(own time)")] * 4
    )
    assert f'id=1742\n      cause attributes: sql="{sql}"\n' in sandbox.run("extrae", "report", source).stdout


def test_requests_that_waited_behind_a_slow_query_leave_it_a_row(sandbox):
    calls = [call(name, 100 * n, 100 * n + 10, id=n) for n in range(100) for name in [("request", "query")[n % 2]]]
    calls += [call("request", 20_000, 71_000 + n, thread=2 + n, id=n) for n in range(10)]
    top = report(sandbox, save(sandbox, *calls, call("query", 20_000, 60_000, sql="slow")))["summary"]["parts"][
        "slowest"
    ]
    assert ("query", "sql=slow") in pick(top, "region", "attributes")


def test_where_nothing_stands_out_the_summary_has_only_calls_with_attributes(sandbox):
    steps = [call("step", 100 * n, 100 * n + 90 + n) for n in range(9)]
    assert "slowest" not in report(sandbox, save(sandbox, call("main", 0, 900), *steps))["summary"]["parts"]
    top = report(sandbox, save(sandbox, call("main", 0, 900, size=30), *steps))["summary"]["parts"]["slowest"]
    assert pick(top, "region", "attributes") == [("main", "size=30")]


def test_a_profile_says_why_it_has_none(sandbox):
    sandbox.environment["EXTRAE_MODE"] = "profile"
    source = record(sandbox, "with region('a', n=1): pass")
    table = report(sandbox, source, "slowest")["slowest"]
    assert table["rows"] == []
    assert "no single calls" in table["notes"][0]
    assert "no attributes" in sandbox.run("extrae", "report", source, "--by", "n", status=2).stderr


def test_a_span_is_explained_by_the_work_for_it_on_all_threads(sandbox):
    source = record(
        sandbox,
        """
        span = Span("parallel")
        threads = [threading.Thread(target=span.query, args=(f"q{n}", 0.2 if n == 2 else 0.1)) for n in range(4)]
        [thread.start() for thread in threads], [thread.join() for thread in threads]
        span.describe(id=1)
        span.end()

        span = Span("queued")
        began = time.monotonic_ns()
        time.sleep(0.15)
        with span.work(), region("task", queued_ns=time.monotonic_ns() - began):
            span.end()

        span = Span("waiting")
        with span.work():
            pass
        time.sleep(0.15)
        span.end()

        span = Span("whole", id=2)
        with span.work():
            part = Span("part")
        with part.work(), region("fetch", url="u"):
            time.sleep(0.15)
            part.end(), span.end()
            attribute("status", 200)

        span = Span("computing")
        with span.work(), span.work():
            began = time.thread_time_ns()
            while time.thread_time_ns() - began < 100e6:
                pass
            span.describe(spent=time.thread_time_ns() - began)
        span.end()
        """,
    )
    found = slowest(sandbox, source)
    assert all(row["share_percent"] <= 100 for row in found.values())
    assert (found["parallel"]["cause"], found["parallel"]["cause_calls"]) == ("query", 4)
    assert found["parallel"]["cause_time_ns"] >= found["query"]["duration_ns"]
    assert found["query"]["attributes"] == found["parallel"]["cause_attributes"] + " parallel.id=1"
    assert (found["queued"]["cause"], found["waiting"]["cause"]) == ("(queued)", "(no recorded work)")
    assert (found["whole"]["cause"], found["whole"]["cause_attributes"]) == ("fetch", "url=u status=200")
    assert found["fetch"]["attributes"] == "url=u status=200 whole.id=2"
    computing = found["computing"]
    spent = int(computing["attributes"].removeprefix("spent="))
    assert computing["cpu_ns"] == pytest.approx(spent, abs=computing["duration_ns"] / 20 + 10 * MS)
    assert computing["cause"].startswith("(own time")


@pytest.mark.parametrize("source", [".", "cut.prv", "cut.otf2"])
def test_spans_that_are_open_at_the_start_of_a_cut_keep_their_work(sandbox, source):
    program = """
        spans = [Span("earlier"), Span("earlier"), Span("request", id=7)]
        for name in ("part", "detail"):
            spans.pop(0).end()  # so that a part takes a row before its whole's
            with spans[-1].work():
                spans.append(Span(name))
        spans[-1].query("q", 0.05 + 3 * (time.monotonic() - BEGAN))
        [span.end() for span in reversed(spans)]
        """
    record(sandbox, "\n        BEGAN = time.monotonic()" + program)
    query = slowest(sandbox, ".")["query"]
    window = ("--from", f"{query['start_ns'] + MS}ns", "--to", f"{query['start_ns'] + 11 * MS}ns")
    if source != ".":
        sandbox.run("extrae", "filter", ".", "-o", source, *window)
        window = ()
    found = slowest(sandbox, source, *window)
    assert {cause_of(found[name]) for name in ("request", "part", "detail")} == {("query", 1, 10 * MS, "sql=q")}
    assert found["query"]["attributes"] == "sql=q request.id=7"
    assert ("query", 7) in rows(sandbox, source, "regions", "region", "id", options=("--by", "id", *window))
    sandbox.run("extrae", "filter", source, "-o", "one.prv", "--where", "id=7", *window)
    assert set(slowest(sandbox, "one.prv")) == {"request", "part", "detail", "query"}


def test_a_late_attribute_of_a_first_call_reaches_the_calls_inside_it(sandbox):
    program = """
        span = Span("request")
        with span.work(), region("step"):
            with region("inner"):
                pass
            time.sleep(0.02 + 3 * (time.monotonic() - BEGAN))
            span.end()
            attribute("ok", 1)
        """
    found = slowest(sandbox, record(sandbox, "\n        BEGAN = time.monotonic()" + program))
    assert found["inner"]["attributes"] == "step.ok=1"
    assert found["request"]["cause_attributes"] == "ok=1"


def test_the_time_queued_comes_last_and_is_a_duration_in_text(sandbox):
    source = record(sandbox, "with Span('request', id=7).work(), region('task', queued_ns=1_200_000, n=1): pass")
    assert slowest(sandbox, source)["task"]["attributes"] == "n=1 request.id=7 queued_ns=1200000"
    assert "n=1 request.id=7 queued=1.20ms\n" in sandbox.run("extrae", "report", source, "--table", "slowest").stdout


def test_a_call_that_is_barely_in_a_stretch_does_not_stand_out(sandbox):
    calls = [call("step", 1000 * n, 1000 * n + (50_000 if n == 9 else 10), n=n) for n in range(1, 10)]
    source = save(sandbox, call("start", 0, 501, id=1), *calls, call("last", 60_000, 60_001))
    top = report(sandbox, source, options=("--from", "500us"))["summary"]["parts"]["slowest"]
    assert pick(top, "region", "attributes") == [("step", "n=9")]


def test_work_that_overlaps_is_not_said_to_spoil_its_spans(sandbox):
    program = """
        spans = [Span("request"), Span("request")]
        works = [lib.Extrae_enter_span(span.id) for span in spans]
        [lib.Extrae_leave_span(work) for work in works]
        [span.end() for span in spans]
        """
    said = sandbox.run("extrae", "report", record(sandbox, program)).stderr
    assert 'the work for "request" does not nest' in said
    assert "no duration" not in said


@pytest.mark.parametrize("mode", ["trace", "profile"])
def test_a_child_may_end_its_parents_span_and_work(sandbox, mode):
    sandbox.environment["EXTRAE_MODE"] = mode
    program = """
        span = Span("request")
        with span.work():
            child = os.fork()
        span.end()
        with region("after"):
            pass
        if child:
            os.wait()
        """
    source = record(sandbox, program)
    assert "warning" not in sandbox.run("extrae", "report", source).stderr
    assert dict(rows(sandbox, source, "regions", "region", "calls")) == {"request": 1, "after": 2}


@pytest.mark.parametrize("mode", ["trace", "profile"])
def test_spans_and_flows_are_not_the_threads_time_or_traffic(sandbox, mode):
    sandbox.environment["EXTRAE_MODE"] = mode
    program = """
        spans = [Span("request") for _ in range(9)]
        send(0, 1, 0), receive(0, 1, 0)
        spans[0].query("q", 0.05)
        [span.end() for span in spans]
        """
    tables = report(sandbox, record(sandbox, program), "summary", "regions")
    request, query = tables["regions"]["rows"]
    assert (request["calls"], request["share_percent"], request["threads"]) == (9, None, None)
    assert query["share_percent"] >= 100 * query["exclusive_ns"] / tables["summary"]["rows"][0]["duration_ns"] - 0.01
    assert tables["summary"]["rows"][0]["threads"] == 1
    assert "comm" not in tables["summary"]["parts"]


def test_a_call_that_was_open_at_a_kill_has_a_lower_bound(sandbox):
    program = """
        for number in range(3):
            span = Span("request", id=number)
            with span.work(), region("query", sql=f"q{number}"):
                if number == 2:
                    time.sleep(0.2)
                    event(1000, 1)
                    os.kill(os.getpid(), 9)
            span.end()
        """
    top = report(sandbox, record(sandbox, program, status=-signal.SIGKILL))["summary"]["parts"]["slowest"]
    assert pick(top, "attributes", "duration_ns", "cause_attributes")[0] == ("id=2", None, "sql=q2")
    assert top["rows"][0]["open_ns"] >= 199 * MS
    assert "at least" in top["notes"][0]
