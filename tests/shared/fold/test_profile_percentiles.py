"""A profile's percentiles, against the lengths that its calls are known to have."""

import math
import random

import pytest
from profiles import PERCENTILES, PROFILE, compiled, report


@pytest.fixture(scope="module")
def timed(tmp_path_factory):
    return compiled("timed", tmp_path_factory)


def regions(sandbox):
    tables, said = report(sandbox, ".", tables="regions")
    return {row["region"]: row for row in tables["regions"]["rows"]}, tables["regions"]["notes"], said


def record(sandbox, timed, calls, **variables):
    (sandbox / "calls").write_text("".join(f"{name} {length}\n" for name, length in calls))
    sandbox.run(timed, "calls", **PROFILE, EXTRAE_RUN_ID="one", **variables)


def true_percentiles(calls, name):
    lengths = sorted(length for region, length in calls if region == name)
    return [lengths[math.ceil(len(lengths) * percent / 100) - 1] for percent in (50, 90, 99)]


def test_those_of_several_processes_are_of_all_their_calls(sandbox, timed):
    chance = random.Random(1)
    everything = []
    for middle in (8, 11, 15):
        calls = [(name, int(chance.lognormvariate(middle, 1.5))) for name in "abc" for _ in range(3000)]
        record(sandbox, timed, calls)
        everything += calls
    found, notes, _ = regions(sandbox)
    for name in "abc":
        assert [found[name][column] for column in PERCENTILES] == pytest.approx(
            true_percentiles(everything, name), rel=1 / 64
        )
    assert not any("percentile" in note for note in notes)


def test_without_room_they_are_empty_or_right_and_no_total_is_lost(sandbox, timed):
    chance = random.Random(2)
    names = [f"r{index}" for index in range(80)]
    calls = [(name, int(2 ** chance.uniform(6, 26))) for name in names for _ in range(200)]
    # One call that is not in a bucket cannot move the percentiles of a thousand equal ones.
    calls = [("steady", 5000)] * 1000 + calls + [("steady", 900_000)]
    record(sandbox, timed, calls, EXTRAE_PROFILE_ENTRIES="256")
    found, notes, said = regions(sandbox)
    assert {name: row["calls"] for name, row in found.items()} == dict.fromkeys(names, 200) | {"steady": 1001}
    assert "was full" not in said
    for name, row in found.items():
        for column, truth in zip(PERCENTILES, true_percentiles(calls, name), strict=True):
            assert row[column] in (None, pytest.approx(truth, rel=1 / 64))
    assert [found[name]["p99_ns"] is None for name in ("steady", "r0", "r79")] == [False, False, True]
    assert any("needs a higher EXTRAE_PROFILE_ENTRIES" in note for note in notes)


def test_ticks_of_regions_and_spans_become_nanoseconds(sandbox, timed):
    """The same records are read as a trace, and then folded because a profiled process has joined the run."""
    sandbox.run(timed, EXTRAE_ON="1", EXTRAE_RUN_ID="one")
    trace = regions(sandbox)[0]
    record(sandbox, timed, [("other", 1)])
    profile = regions(sandbox)[0]
    for name in ("spin", "request"):
        assert profile[name]["p50_ns"] >= 0.98 * 1_000_000
        assert [profile[name][column] for column in PERCENTILES] == pytest.approx(
            [trace[name][column] for column in PERCENTILES], rel=0.035
        )
