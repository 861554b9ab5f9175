"""The table of regions, split by an attribute."""

import csv
import io

from described_calls import US, call, mark, record, save
from reports import pick, report


def split(sandbox, source, key, *columns):
    return set(pick(report(sandbox, source, options=("--by", key))["regions"], "region", key, *columns))


def test_a_call_has_its_own_value_or_the_nearest_around_it(sandbox):
    source = save(
        sandbox,
        call("main", 0, 1000),
        *(call("request", 100 * n, 100 * n + 50 + n, user=n % 2) for n in range(1, 5)),
        call("query", 110, 120),
        call("query", 210, 230, user=9),
        call("read", 215, 220),
        call("query", 900, 901),
    )
    assert split(sandbox, source, "user", "calls", "inclusive_ns", "exclusive_ns") == {
        ("main", None, 1, 1000 * US, 789 * US),
        ("request", 1, 2, 104 * US, 94 * US),
        ("request", 0, 2, 106 * US, 86 * US),
        ("query", 1, 1, 10 * US, 10 * US),
        ("query", 9, 1, 20 * US, 15 * US),
        ("read", 9, 1, 5 * US, 5 * US),
        ("query", None, 1, US, US),
    }
    assert ("read", 0) in split(sandbox, source, "request.user")


def test_late_values_and_those_of_spans_are_inherited(sandbox):
    source = record(
        sandbox,
        """
        for value in (1, 0.5, "1"):
            with region("step", n=-1):
                with region("inner"):
                    pass
                attribute("n", value)
        span, other = Span("request"), Span("other")
        on_thread(lambda: span.query("q"))
        with span.work():
            other.query("q")
        span.describe(n=7)
        span.end(), other.end()
        span.query("after its end")
        """,
    )
    steps = {(name, value, 1) for name in ("step", "inner") for value in (1, 0.5, "1")}
    spans = {("request", 7, 1), ("query", 7, 2), ("other", None, 1), ("query", None, 1)}
    assert split(sandbox, source, "n", "calls") == steps | spans


def test_of_too_many_values_the_heaviest_keep_exact_rows(sandbox):
    count, kept = 70_000, 65_536
    # Each call of the last value is light, and they come when the rows are full.
    calls = [call("a", 10 * n, 10 * n + (1 if n < count - kept + 1 else 3), id=n) for n in range(count)]
    calls += [call("a", 10 * n, 10 * n + 1, id=-1) for n in range(count, count + 100)]
    options = ("--by", "id", "--format", "csv")
    result = sandbox.run("extrae", "report", save(sandbox, *calls), *options)
    found = {row["id"]: (row["calls"], row["inclusive_ns"]) for row in csv.DictReader(io.StringIO(result.stdout))}
    assert found.pop("(other)") == (str(count - kept + 1), str((count - kept + 1) * US))
    assert found.pop("-1") == ("100", "100000")
    assert found == {str(n): ("1", "3000") for n in range(count - kept + 1, count)}
    assert "are together in (other)" in result.stderr


def test_a_key_that_no_call_has_is_refused_with_those_that_there_are(sandbox):
    source = save(sandbox, call("a", 0, 9, sql="q", id=1), mark("m", 1, level=1))
    assert "'level'; there are: id, sql" in sandbox.run("extrae", "report", source, "--by", "level", status=2).stderr
    assert (
        "--table regions" in sandbox.run("extrae", "report", source, "--by", "id", "--table", "tree", status=2).stderr
    )


def test_keys_and_values_are_harmless(sandbox):
    key = "=k\x1b[2J"
    source = save(sandbox, call("a", 0, 9, **{key: "=cmd\x1b[2J", "calls": 0.1234567}))
    assert split(sandbox, source, key) == {("a", "=cmd\x1b[2J")}
    assert "\x1b" not in sandbox.run("extrae", "report", source, "--by", key).stdout
    printed = sandbox.run("extrae", "report", source, "--by", key, "--format", "csv").stdout
    assert [row[1] for row in csv.reader(io.StringIO(printed))] == ["'=k [2J", "'=cmd [2J"]
    assert pick(report(sandbox, source, options=("--by", "calls"))["regions"], "calls", "attribute_calls") == [
        (1, 0.1234567)
    ]
    assert " 0.1234567 " in sandbox.run("extrae", "report", source, "--by", "calls").stdout
