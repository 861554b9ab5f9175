"""Traces too large to keep whole: what stays exact, what is summarised, and what the page says of it."""

import base64
import random
import re

import pytest
from drawn_traces import event, message, nanoseconds, write_prv

pytest_plugins = ["pages"]


def test_short_slices_are_summarised_and_the_rest_stays_exact(sandbox, convert):
    steps, pause = 400_000, 200_000

    def records():
        for step in range(steps):
            time = step * 100 + (10**6 if step >= pause else 0)
            yield event(time, 5, 1, 7, 10**6 if step == 1234 else step % 10)
            if step == 3000:
                yield from (event(time + offset, 6, value) for offset, value in ((1, 1), (2, 2), (3, 0)))
            yield event(time + 75, 5, 2)
            if step == pause - 1:
                yield event(time + 100, 5, 3)

    types = {5: ("Busy", {1: "most", 2: "some", 3: "long"}), 6: ("Quiet", {1: "one", 2: "two"}), 7: ("Level", {})}
    write_prv(sandbox, [1], steps * 100 + 10**6, records(), types)
    viewer = convert()
    assert "what is shorter than 128 ns is summarised" in viewer.said
    assert viewer.text("#detail") == "On busy rows, what is shorter than 128 ns is summarised: under a pixel now"

    y = viewer.y("Busy")
    column = viewer.column(9_000_000, y - 25, 50)
    most, some = (column.count(viewer.colour_in_legend(name)) for name in ("most", "some"))
    assert most / (most + some) == pytest.approx(0.75, abs=0.03)
    assert [viewer.hover(20_500_000, y)[0][key] for key in ("title", "From", "To")] == ["long", "20 ms", "21 ms"]
    peak = viewer.y("Level") - 20
    assert any(viewer.pixel(123_400 + offset, peak)[3] > 0 for offset in (-40_000, 0, 40_000))
    assert viewer.pixel(1_000_000, peak)[3] == 0

    viewer.show(0, 1000)
    assert viewer.text("#detail").endswith("and hatched when wide")
    (card,) = viewer.hover(50, y)
    assert (card["title"], card["To"], card["85.7%"], card["14.3%"]) == (
        "Summary of 3 slices",
        "175 ns",
        "most",
        "some",
    )
    (card,) = viewer.hover(50, viewer.y("Level"))
    assert [card[key] for key in ("Summary of", "Lowest", "Highest", "Last")] == ["2 values", "0", "1", "1"]
    viewer.show(300_000, 300_010)
    assert [viewer.hover(time, viewer.y("Quiet"))[0]["title"] for time in (300_001.5, 300_002.5)] == ["one", "two"]


def test_a_sample_of_arrows_is_fair_to_every_pair(sandbox, convert):
    # Every other message is of one pair, which a sample of every other one would miss.
    records = (message(1 + step % 2 * 2, 2 + step % 2 * 2, step, step + 1, 8) for step in range(400_000))
    write_prv(sandbox, [1] * 4, 400_000, records)
    (sandbox / "run.row").write_text("LEVEL THREAD SIZE 4\npair a\npair a\npair b\npair b\n")
    viewer = convert()
    assert "the arrows are a sample of 200000 among 400000" in viewer.said
    assert viewer.text("#arrows-in-view").endswith("200,000 arrows in view, from a sample of 200,000 among 400,000")

    def in_view():
        return int(re.search(r"([\d,]+) arrows", viewer.text("#arrows-in-view"))[1].replace(",", ""))

    viewer.show(300_000, 400_000)
    assert in_view() == pytest.approx(50_000, rel=0.02)
    viewer.press("0")
    viewer.page.fill("#filter", "pair b")
    assert in_view() == pytest.approx(100_000, rel=0.02)
    assert [name[-6:] for name in viewer.texts("#row-names .thread")] == ["pair b"] * 2


def test_long_labels_do_not_push_a_page_past_20_mb(sandbox, convert):
    generator, count = random.Random(1), 25_000
    labels = {value: base64.b64encode(generator.randbytes(660)) for value in range(1, count + 1)}
    write_prv(sandbox, [1], count * 10, (event(value * 10 - 10, 5, value) for value in labels), {5: ("Query", labels)})
    viewer = convert()
    assert (sandbox / "run.html").stat().st_size < 20 * 10**6
    assert "is summarised" in viewer.text("#detail")


def test_the_last_of_100_000_rows_is_within_reach(sandbox, convert):
    rows = 100_000
    records = [event(10, 5, 2 if row == rows else 1, thread=row) for row in range(1, rows + 1)]
    write_prv(sandbox, [rows], 100, records, {5: ("Phase", {1: "usual", 2: "last"})})
    viewer = convert()
    assert len(viewer.texts("#row-names > *")) < 50
    viewer.page.select_option("#density", "full")
    viewer.page.focus("#plot")
    viewer.press("End")
    assert viewer.hover(50, viewer.y(f"Thread {rows}"))[0]["title"] == "last"
    viewer.press("Home", "/", *"last", "Enter")
    assert viewer.texts("#row-names .thread")[-1] == viewer.selection()["Row"] == f"Thread {rows}"


def test_what_nests_too_deep_is_counted(sandbox, convert):
    records = [event(time, 5, 1 if time < 520 else 0) for time in range(1040)]
    write_prv(sandbox, [1], 1040, records, {5: ("Call", {1: "again"})})
    viewer = convert("run.prv", "--nested", "5")
    assert viewer.said.count("left out 8 slices nested deeper than 512 levels") == 1
    assert nanoseconds(viewer.hover(500, viewer.y("Call"))[0]["To"]) == 1039
    viewer.open_tab("⚠ 1 warning")
    assert "left out 8 slices" in viewer.text("#sheet")
