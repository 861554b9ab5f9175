"""The page around the timeline: its tables, its heat map, and what it does with text."""

import csv
import io
import re

from drawn_traces import event, message, write_prv

pytest_plugins = ["pages"]

REGION = 60000900
MARKUP = [
    "</script><script>alert(1)</script>",
    "<!--<script>",
    "<img src=x onerror=alert(2)>",
    '"&amp;" %DATA% @script@',
    "=SUM(1,2)",
]


def calls(*spans):
    """Each is a value, a beginning and an end."""
    edges = [(begin, value) for value, begin, _ in spans] + [(end, 0) for _, _, end in spans]
    return [event(time, REGION, value) for time, value in sorted(edges)]


def test_tables_sort_by_value_and_agree_with_the_report(sandbox, convert):
    records = calls((1, 0, 900), (2, 1000, 2_501_000), (3, 3_000_000, 3_040_000))
    write_prv(sandbox, [1], 4_000_000, records, {REGION: ("Region", {1: "step 10", 2: "step 9", 3: "load"})})
    viewer = convert()
    viewer.open_tab("Regions")
    printed = sandbox.run("extrae", "report", "run.prv", "--table", "regions", "--format", "csv").stdout
    order = [(row["region"],) for row in csv.DictReader(io.StringIO(printed))]
    assert viewer.table("Region") == order

    def sort_by(heading):
        viewer.page.get_by_role("button", name=re.compile(f"^{heading}")).last.click()
        return viewer.table(heading)

    assert sort_by("Inclusive") == [("2.5 ms",), ("40 µs",), ("900 ns",)]
    assert sort_by("Inclusive") == [("900 ns",), ("40 µs",), ("2.5 ms",)]
    assert sort_by("Region") == [("load",), ("step 9",), ("step 10",)]
    sort_by("Region")
    assert sort_by("Region") == order
    assert "Traffic" not in viewer.texts("#tabs button")


def test_a_sorted_tree_keeps_children_under_their_parents(sandbox, convert):
    records = calls((1, 0, 100), (2, 10, 90), (3, 200, 250), (4, 210, 220))
    write_prv(sandbox, [1], 300, records, {REGION: ("Region", {1: "z", 2: "a", 3: "m", 4: "y"})})
    viewer = convert()
    viewer.open_tab("Call tree")
    viewer.page.locator(".sortable th button").first.click()
    assert viewer.texts(".sortable td:first-child") == ["m", "y", "z", "a"]


def test_a_long_table_is_cut_and_says_so(sandbox, convert):
    names = {value: f"name {value}" for value in range(1, 2101)}
    records = calls(*((value, value * 3000, value * 3001) for value in names))
    write_prv(sandbox, [1], 10**7, records, {REGION: ("Region", names)})
    viewer = convert()
    viewer.open_tab("Regions")
    assert "the main 2,000 of 2,100 rows" in viewer.text("#sheet")
    viewer.page.click("text=Show all 2,000 rows")
    assert viewer.table("Region")[-1] == ("name 101",)
    viewer.page.fill("#sheet input", "name 1999")
    assert viewer.table("Region") == [("name 1999",)]


def test_the_heat_map_has_senders_as_rows(sandbox, convert):
    records = [message(1, 2, 0, 5, 2048), message(1, 2, 1, 5, 2048), message(3, 1, 2, 5, 100)]
    write_prv(sandbox, [1] * 3, 10, records)
    viewer = convert()
    viewer.open_tab("Traffic")
    assert viewer.texts(".heat td") == ["", "4 KiB", "", "", "", "", "100 B", "", ""]
    cells = viewer.page.locator(".heat td")
    colours = cells.evaluate_all("(cells) => cells.map((cell) => getComputedStyle(cell).backgroundColor)")
    heavy, light = (float(re.search(r"oklab\(([\d.]+)", colours[index])[1]) for index in (1, 6))
    assert heavy < light - 0.4
    cells.nth(1).hover()
    assert viewer.cards("#tooltip") == [{"title": "From 1 to 2", "Messages": "2", "Size": "4 KiB (4,096 bytes)"}]
    viewer.page.select_option("#sheet select", "Messages")
    assert viewer.texts(".heat td") == ["", "2", "", "", "", "", "1", "", ""]


def test_many_tasks_share_the_heat_maps_cells(sandbox, convert):
    write_prv(sandbox, [1] * 3000, 10, [message(task, task % 3000 + 1, 0, 5, 1) for task in range(1, 3001)])
    viewer = convert()
    viewer.open_tab("Traffic")
    assert viewer.page.locator(".heat td").count() == 64 * 64
    viewer.page.locator(".heat td").last.hover()
    (card,) = viewer.cards("#tooltip")
    assert (re.findall(r"\d+", card["title"]), card["Messages"]) == (["2962", "3000"] * 2, "38")


def test_labels_stay_text_everywhere(sandbox, open_page):
    labels = [text.encode() for text in MARKUP] + [b"caf\xe9 \xff", "日本語 🙂".encode()]
    expected = [*MARKUP, r"caf\xe9 \xff", "日本語 🙂"]
    sandbox.record(f"""
        lib.Extrae_init()
        for label in {labels}:
            region = lib.Extrae_define_region(label, label, 1)
            lib.Extrae_enter(region)
            event(lib.Extrae_define_counter(label, label), 1)
            lib.Extrae_leave(region)
    """)
    sandbox.run("extrae", "convert", ".", "-o", "<b>run.html")
    viewer = open_page(sandbox / "<b>run.html")
    assert viewer.page.title() == viewer.text("#title") == "<b>run"
    found = []
    for _ in labels:
        viewer.page.locator("#legend button").nth(len(found)).click()
        viewer.press("n")
        found.append(viewer.selection()["title"])
        assert viewer.selection()["Source"] == f"{found[-1]}:1"
    assert sorted(found) == sorted(expected)
    assert set(expected) <= set(viewer.texts("#legend label"))
    viewer.open_tab("Regions")
    assert sorted(name for (name,) in viewer.table("Region")) == sorted(expected)
    for tab in viewer.page.locator("#tabs button").all():
        tab.click()
        assert viewer.page.locator("body :is(img, script, b)").count() == 0


def test_the_policy_allows_no_other_script_and_no_request(sandbox, browser):
    write_prv(sandbox, [1], 10, [event(1, 5, 1)])
    sandbox.run("extrae", "convert", "run.prv", "-o", "run.html")
    (sandbox / "beside.css").write_text("")
    additions = """<script>document.body.dataset.ran = 1</script><link rel="stylesheet" href="beside.css"></body>"""
    (sandbox / "run.html").write_text((sandbox / "run.html").read_text().replace("</body>", additions))
    with browser.new_page() as page:
        page.add_init_script("refused = []; onsecuritypolicyviolation = (event) => refused.push(event.blockedURI)")
        page.goto((sandbox / "run.html").as_uri())
        page.wait_for_selector("#detail:not(:empty)")
        assert page.get_attribute("body", "data-ran") is None
        assert sorted(page.evaluate("refused")) == ["file", "inline"]


def test_a_trace_with_nothing_in_it_opens(sandbox, convert):
    sandbox.record("lib.Extrae_init()")
    viewer = convert(".")
    assert "0 events" in viewer.text("#facts")
    assert len(viewer.texts("#row-names .thread")) == 1


def test_a_page_that_was_cut_short_says_so(sandbox, open_page):
    write_prv(sandbox, [1], 10, [event(1, 5, 1)])
    sandbox.run("extrae", "convert", "run.prv", "-o", "run.html")
    (sandbox / "run.html").write_bytes((sandbox / "run.html").read_bytes()[:-200])
    viewer = open_page(sandbox / "run.html", ready="text=The file is cut short or damaged")
    assert not viewer.page.is_visible("#timeline")
