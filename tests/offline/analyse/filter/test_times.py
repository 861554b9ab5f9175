"""--last, and --from and --to by the wall clock."""

import json
import re
from datetime import datetime

import pytest

HOUR = 3600
# The clocks of this zone go back from 03:00 to 02:00 on 2026-10-25, which is 47 hours after the start.
BERLIN = "CET-1CEST,M3.5.0,M10.5.0/3"
START = datetime.fromisoformat("2026-10-23T04:00:00.250+02:00").timestamp()
DURATION = 50 * HOUR


@pytest.fixture
def days(sandbox):
    """Has days.json, which ends at 05:00:00.250 on 2026-10-25."""
    sandbox.environment["TZ"] = BERLIN
    event = {"ph": "X", "name": "serve", "pid": 1, "tid": 1, "ts": int(START * 10**6), "dur": DURATION * 10**6}
    (sandbox / "days.json").write_text(json.dumps([event]))
    return sandbox


def stretch(sandbox, source, *options):
    """In seconds from the trace's start."""
    summary = json.loads(sandbox.run("extrae", "report", source, "--format", "json", *options).stdout)["summary"]
    found = re.search(r"This is from (\S+) s to (\S+) s", " ".join(summary["notes"]))
    return tuple(map(float, found.groups())) if found else "whole"


def test_the_spellings_of_one_moment(days):
    for text in (
        "2026-10-23 14:03:10.250",
        "2026-10-23 14:03:10,25",
        "2026/10/23 14:03:10.250000000123",
        "2026-10-23T14:03:10.250",
        "2026-10-23T12:03:10.250Z",
        "2026-10-23 12:03:10.250 UTC",
        "2026-10-23T07:33:10.250-04:30",
        "2026-10-23 14:03:10.250000 +0200",
        f"@{START + 36190}",
        "10h 3m 10s",
        "10h3min10s",
    ):
        assert stretch(days, "days.json", "--from", text) == (36190, DURATION), text


def test_a_time_of_day_is_the_latest_in_the_trace(days):
    for options, expected in (
        (["--from", "14:00:00.250"], (34 * HOUR, DURATION)),
        (["--from", "12:00:00.250Z"], (34 * HOUR, DURATION)),
        (["--from", "04:00:00.250"], (49 * HOUR, DURATION)),
        (["--from", "02:30:00.250"], (47.5 * HOUR, DURATION)),
        (["--from", "23:00:00.250", "--to", "01:00:00.250"], (43 * HOUR, 45 * HOUR)),
        (["--from", "04:00:00.250", "--to", "06:00:00.250"], (24 * HOUR, 26 * HOUR)),
        (["--from", "2026-10-24"], (20 * HOUR - 0.25, DURATION)),
    ):
        assert stretch(days, "days.json", *options) == expected, options


def test_last_counts_back_from_the_end_or_from_to(days):
    assert stretch(days, "days.json", "--last", "30s") == (DURATION - 30, DURATION)
    assert stretch(days, "days.json", "--last", "1d") == (26 * HOUR, DURATION)
    assert stretch(days, "days.json", "--last", "10%") == (45 * HOUR, DURATION)
    assert stretch(days, "days.json", "--last", "5m", "--to", "14:00:00.250") == (34 * HOUR - 300, 34 * HOUR)
    assert stretch(days, "days.json", "--last", "3d") == "whole"
    assert ", 30.000 s" in days.run("extrae", "filter", "days.json", "--last", "30s", "-o", "end.pftrace").stdout


def test_a_time_that_was_rounded_to_its_last_digit_is_still_in_the_trace(days):
    assert stretch(days, "days.json", "--from", "2026-10-23 04:00:00", "--to", "2026-10-25 05:00:01") == "whole"


def test_what_cannot_be_followed_is_refused_with_the_reason(days):
    def refusal(source, *options):
        return days.run("extrae", "filter", source, "-o", "no.prv", *options, status=2).stderr

    extent = "from 2026-10-23 04:00:00.250000 +0200 to 2026-10-25 05:00:00.250000 +0100"
    for text in ("2026-10-23 03:59:59", "2026-10-25 05:00:02", "@5"):
        assert f"--to {text} is outside the trace, which lasts {extent}" in refusal("days.json", "--to", text)
    for text in ("24:00", "14:60", "14:03:", "14:03:10.", "2026-02-30 14:03", "14:03 Mars", "@", "@1e9", "3 s 4", "5"):
        assert f"or @1798725790, not '{text}'" in refusal("days.json", "--from", text)
    assert "--last takes a number with" in refusal("days.json", "--last", "14:03")
    assert "give one of them" in refusal("days.json", "--last", "1s", "--from", "1s")
    days.run("extrae", "merge", "days.json", "-o", "days.prv")
    assert "has only the minute in which it began" in refusal("days.prv", "--from", "14:03")
    (days / "bare.json").write_text('[{"ph": "X", "name": "a", "pid": 1, "tid": 1, "ts": 0, "dur": 5}]')
    assert "does not say when it began" in refusal("bare.json", "--from", "14:03")


def test_the_start_that_info_prints_finds_a_call_of_raw_files(sandbox):
    sandbox.record("""
        import time
        event(1000, 1)
        time.sleep(0.02)
        open("between", "w").write(str(time.time()))
        time.sleep(0.02)
        event(1000, 2)
    """)
    (times,) = json.loads(sandbox.run("extrae", "info", ".", "--format", "json").stdout)["time"]["rows"]
    between = (sandbox / "between").read_text()
    for options, value in ((["--from", times["start"], "--to", f"@{between}"], 1), (["--from", f"@{between}"], 2)):
        sandbox.run("extrae", "filter", ".", "-o", "part.prv", "--types", "1000", *options)
        assert re.findall(r":1000:(\d+)", (sandbox / "part.prv").read_text())[-1] == str(value)
