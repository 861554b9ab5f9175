"""The timeline of a small trace: what it draws where, and how it answers the mouse and keys."""

import pytest
from drawn_traces import event, message, nanoseconds, write_prv

pytest_plugins = ["pages"]

REGION, MARK, COLLECTIVE = 60000900, 60000901, 50000002


@pytest.fixture
def small(sandbox):
    records = [
        event(100, REGION, 1),
        event(100, 7, 40),
        "1:1:1:2:1:100:600:1",
        event(200, REGION, 2),
        message(1, 2, 200, 800, 4096, tag=9),
        event(300, MARK, 1, thread=2),
        event(400, REGION, 0),
        event(500, 7, -10, REGION, 2),
        "1:1:1:2:1:600:900:13",
        event(600, COLLECTIVE, 10, 50100001, 2048, 70000001, 1, task=2),
        event(700, REGION, 0),
        event(900, REGION, 0),
        event(900, COLLECTIVE, 0, task=2),
    ]
    types = {
        REGION: ("Region", {1: "solve", 2: "assemble"}),
        MARK: ("Mark", {1: "checkpoint"}),
        7: ("Level", {}),
        COLLECTIVE: ("MPI Collective", {10: "MPI_Allreduce"}),
        50100001: ("Bytes sent", {}),
        70000001: ("Caller", {1: "norm"}),
    }
    write_prv(sandbox, [2, 1], 1000, records, types)


@pytest.mark.parametrize("options", [{}, {"color_scheme": "dark", "device_scale_factor": 2}])
def test_slices_are_drawn_at_their_times_in_the_legends_colours(small, convert, options):
    viewer = convert(**options)
    solve, assemble = viewer.colour_in_legend("solve"), viewer.colour_in_legend("assemble")
    outer, inner = viewer.y("Region") - 9, viewer.y("Region", depth=1) - 9
    assert solve != assemble
    assert [viewer.pixel(time, outer) == solve for time in (97, 103, 897, 903)] == [False, True, True, False]
    assert [viewer.pixel(time, inner) == assemble for time in (197, 203, 397, 403)] == [False, True, True, False]
    sharpness = viewer.page.evaluate("plot.width / plot.clientWidth")
    assert sharpness == options.get("device_scale_factor", 1)

    def is_dark():
        return viewer.page.evaluate("getComputedStyle(document.body).backgroundColor") != "rgb(255, 255, 255)"

    assert is_dark() == bool(options)
    viewer.page.click("#theme")
    assert is_dark() != bool(options)
    assert viewer.pixel(300, viewer.y("MPI", depth=0.68)) == viewer.colour_in_legend("Running")


def test_tooltips_tell_of_each_kind_of_record(small, convert):
    viewer = convert()
    assert "run.html" not in viewer.said
    assert viewer.text("#detail") == "Every slice is kept, exact to the nanosecond"
    where = {"Type": "Region", "Row": "Task 1 › Thread 1"}  # noqa: RUF001
    assert viewer.hover(600, viewer.y("Region", depth=1)) == [
        {"title": "assemble", "Duration": "200 ns", "From": "500 ns", "To": "700 ns", **where}
    ]
    assert viewer.hover(450, viewer.y("Region", depth=1)) == []
    assert [viewer.hover(time, viewer.y("Level"))[0]["Value"] for time in (490, 510)] == ["40", "-10"]
    assert {"title": "checkpoint", "At": "300 ns"}.items() <= viewer.hover(301, viewer.y("Mark"))[0].items()
    call = viewer.hover(650, viewer.y("MPI"))[0]
    assert (call["title"], call["Bytes sent"], call["Caller"]) == ("MPI_Allreduce", "2,048", "norm")

    # An arrow ends low in its row's first line.
    middle = (viewer.y("Region", depth=0.34) + viewer.y("MPI", depth=0.34)) / 2
    arrow = viewer.hover(500, middle)[-1]
    assert [arrow[key] for key in ("title", "Sent", "Received", "Tag")] == ["Message", "200 ns", "800 ns", "9"]
    assert arrow["Size"] == "4 KiB (4,096 bytes)"
    viewer.page.click("#show-arrows")
    assert "Message" not in [card["title"] for card in viewer.hover(500, middle)]


def test_callers_in_a_second_record_are_on_the_card_of_their_call(sandbox, convert):
    records = [event(100, COLLECTIVE, 10), event(100, 7, 40, 70000001, 1), event(900, COLLECTIVE, 0)]
    types = {COLLECTIVE: ("MPI Collective", {10: "MPI_Allreduce"}), 70000001: ("Caller", {1: "norm"})}
    write_prv(sandbox, [1], 1000, records, types)
    viewer = convert()
    (call,) = viewer.hover(500, viewer.y("MPI"))
    assert (call["title"], call["Caller"]) == ("MPI_Allreduce", "norm")


def test_a_nanosecond_is_exact_days_into_a_run(sandbox, convert):
    late = 3 * 86400 * 10**9 + 123_456_789
    write_prv(sandbox, [1], 2 * late, [event(late, 5, 1), event(late + 1, 5, 0)], {5: ("Phase", {1: "blink"})})
    viewer = convert()
    viewer.show(late - 5, late + 5)
    y = viewer.y("Phase")
    (card,) = viewer.hover(late + 0.5, y)
    assert (card["Duration"], card["From"]) == ("1 ns", "72 h 123.456789 ms")
    colour = viewer.colour_in_legend("blink")
    assert [viewer.pixel(late + part, y - 9) == colour for part in (-0.1, 0.1, 0.9, 1.1)] == [False, True, True, False]
    assert late - 1000 < nanoseconds(viewer.text("#axis-base")) <= late - 5


def test_the_mouse_zooms_and_pans(small, convert):
    viewer = convert()
    page, y = viewer.page, viewer.y("Region")
    axis, overview = (page.locator(name).bounding_box() for name in ("#axis", "#miniature"))
    viewer.drag((viewer.x(200), axis["y"] + 9), (viewer.x(600), axis["y"] + 9))
    assert viewer.view() == pytest.approx((200, 400), abs=2)
    viewer.drag((viewer.x(500), y), (viewer.x(400), y))
    assert viewer.view() == pytest.approx((300, 400), abs=3)

    x = viewer.x(600)
    page.mouse.move(x, y)
    page.mouse.wheel(0, -300)
    page.wait_for_function("() => !document.getElementById('in-view').textContent.startsWith('40')")
    assert viewer.view()[1] < 200
    assert viewer.x(600) == pytest.approx(x, abs=8)

    page.mouse.dblclick(viewer.x(600), viewer.y("Region", depth=1))
    assert viewer.view() == (475, 250)
    page.wait_for_url("**/run.html#475-725")
    page.mouse.click(overview["x"] + 0.2 * overview["width"], overview["y"] + 9)
    assert viewer.view() == pytest.approx((75, 250), abs=2)
    page.click("#zoom-all")
    assert viewer.view() == (0, 1000)


def test_keys_do_without_the_mouse(small, convert):
    viewer = convert()
    viewer.press("+", "+")
    assert viewer.view() == (278, 444)
    viewer.press("ArrowRight")
    assert viewer.view() == (333, 444)
    viewer.press("0", "Shift+ArrowDown")
    assert viewer.selection()["title"] == "solve"
    viewer.press("Shift+ArrowDown", "Shift+ArrowLeft", "f")
    assert (viewer.selection()["From"], viewer.view()) == ("200 ns", (175, 250))


def test_a_search_dims_the_rest_and_steps_through_its_matches(small, convert):
    viewer = convert()
    viewer.press("/", *"SSEM")
    assert viewer.text("#matches") == "2 matches"
    assert viewer.pixel(450, viewer.y("Region") - 9) != viewer.colour_in_legend("solve")
    assert viewer.pixel(350, viewer.y("Region", depth=1) - 9) == viewer.colour_in_legend("assemble")
    steps = []
    for key in ("Enter", "Enter", "Enter", "Shift+Enter"):
        viewer.press(key)
        steps.append((viewer.text("#matches"), viewer.selection()["From"]))
    assert steps == [("1 of 2", "200 ns"), ("2 of 2", "500 ns")] * 2

    # An attribute, in a closed task, out of view.
    viewer.page.click("#row-names >> text=Task 2")
    viewer.show(0, 100)
    viewer.page.fill("#search", "norm")
    viewer.press("Enter")
    assert viewer.hover(610, viewer.y("MPI"))[0]["title"] == viewer.selection()["title"] == "MPI_Allreduce"
    viewer.page.fill("#search", "absent")
    assert viewer.text("#matches") == "No match"
    viewer.page.click("#legend >> text=solve")
    assert viewer.text("#matches") == "1 match"


def test_rows_can_be_closed_filtered_and_flattened(small, convert):
    viewer = convert()
    page = viewer.page
    assert viewer.texts("#row-names .thread") == ["Thread 1", "Thread 2", "Thread 1"]
    page.click("#row-names >> text=Task 1")
    assert viewer.texts("#row-names .track") == ["MPI"]
    viewer.press("Enter")  # the heading has kept the focus
    page.uncheck("#legend >> text=Level")
    assert viewer.texts("#row-names .track") == ["Region", "Mark", "MPI"]
    page.fill("#filter", "thread 2")
    assert viewer.texts("#row-names .track") == ["Mark"]
    page.fill("#filter", "")
    page.select_option("#density", "line")
    y = viewer.y("Thread 1") - 6
    assert [viewer.hover(time, y)[0]["title"] for time in (150, 350, 450)] == ["solve", "assemble", "solve"]


def test_a_narrow_window_loses_nothing_at_its_side(small, convert):
    viewer = convert(viewport={"width": 380, "height": 760})
    assert viewer.page.evaluate("document.documentElement.scrollWidth") == 380
    assert viewer.hover(850, viewer.y("Region"))[0]["title"] == "solve"
    box = viewer.page.locator("#tooltip").bounding_box()
    assert 0 <= box["x"] <= 380 - box["width"]


def test_a_recording_has_source_lines_real_values_and_flows(sandbox, convert):
    sandbox.record("""
        lib.Extrae_init()
        lib.Extrae_begin_flow.restype = c_ulonglong
        lib.Extrae_real_event(lib.Extrae_define_counter(b"Load", b"kW"), ctypes.c_double(-0.125))
        lib.Extrae_enter(lib.Extrae_define_region(b"work", b"solver.c", 42))
        flow = c_ulonglong(lib.Extrae_begin_flow())
        on_thread(lambda: lib.Extrae_end_flow(flow))
        lib.Extrae_leave(lib.Extrae_define_region(b"work", b"solver.c", 42))
    """)
    viewer = convert(".")
    viewer.page.fill("#search", "solver.c")
    viewer.page.click("#next")
    assert viewer.selection()["Source"] == "solver.c:42"
    assert viewer.hover(nanoseconds(viewer.selection()["From"]), viewer.y("Load"))[0]["Value"] == "-0.125 kW"
    assert viewer.text("#arrows-in-view") == "1 arrow in view"


def test_a_nextflow_task_has_its_attributes_and_its_process_s_colour(sandbox, convert):
    lines = [
        "task_id hash name status exit submit start complete %cpu peak_rss",
        "1 ab/123456 ALIGN_(s1) FAILED 137 1700000000000 1700000002000 1700000010000 97.5 3145728",
    ]
    (sandbox / "trace.txt").write_text("".join(line.replace(" ", "\t") + "\n" for line in lines).replace("_(", " ("))
    viewer = convert("trace.txt")
    y = viewer.y("Task", depth=1)
    expected = {"title": "[FAILED] ALIGN (s1)", "Duration": "10 s", "Hash": "ab/123456", "Exit code": "137"}
    expected |= {"CPU use": "97.5 %", "Peak resident memory": "3 MiB (3,145,728 bytes)"}
    assert expected.items() <= viewer.hover(5 * 10**9, y)[0].items()
    assert viewer.pixel(5 * 10**9, y) == viewer.colour_in_legend("ALIGN")
    assert viewer.hover(10**9, viewer.y("Task", depth=1.68))[0]["title"] == "Queued"


def test_a_hardware_counter_belongs_to_the_time_before_it(sandbox, convert):
    records = [event(time, 42000050, count) for time, count in ((0, 0), (400, 9000), (1000, 50))]
    write_prv(sandbox, [1], 1000, records, {42000050: ("Instructions", {})})
    viewer = convert()
    y = viewer.y("Instructions")
    assert [viewer.hover(time, y)[0]["Value"] for time in (250, 750)] == ["9,000", "50"]
    assert [viewer.pixel(time, y)[3] > 0 for time in (250, 750)] == [True, False]


def test_slices_that_name_a_track_of_instants_keep_their_own(sandbox, convert):
    records = [event(10, 5, 1), event(30, MARK, 1), event(60, 5, 0)]
    notes = ("Notes", {5: f"slices track {MARK}"})
    write_prv(sandbox, [1], 100, records, {5: ("Phase", {1: "solve"}), MARK: ("Mark", {1: "here"}), 40000903: notes})
    viewer = convert()
    viewer.press("Shift+ArrowDown")
    assert [viewer.selection()[fact] for fact in ("title", "From", "To")] == ["solve", "10 ns", "60 ns"]


def test_calls_and_states_that_overlap_all_stay(sandbox, convert):
    records = ["1:1:1:1:1:0:60:3", event(10, 50000001, 1), "1:1:1:1:1:20:90:5", event(20, COLLECTIVE, 1)]
    records += [event(50, 50000001, 0), event(80, COLLECTIVE, 0)]
    write_prv(sandbox, [1], 100, records, {50000001: ("P2P", {1: "first"}), COLLECTIVE: ("All", {1: "second"})})
    viewer = convert()
    found = []
    for _ in range(4):
        viewer.press("Shift+ArrowDown")
        found.append((viewer.selection()["title"], viewer.selection()["Duration"]))
    assert found == [
        ("first", "40 ns"),
        ("second", "60 ns"),
        ("Waiting a message", "60 ns"),
        ("Synchronization", "70 ns"),
    ]
