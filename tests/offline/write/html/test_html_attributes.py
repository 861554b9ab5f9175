"""Attributes and spans on the page: in the details, the search and the table of the slowest calls."""

import base64
import random

from described_calls import call, mark, record, save

pytest_plugins = ["pages"]

HOSTILE = '</script><img src=x onerror=alert(1)>\n"a" & \\b'


def search(viewer, query):
    viewer.page.fill("#search", query)
    return viewer.page.text_content("#matches")


def select(viewer, query):
    search(viewer, query)
    viewer.page.press("#search", "Enter")
    return viewer.selection()


def test_attributes_are_shown_exactly_and_found(sandbox, convert):
    text = HOSTILE + "x" * 7000
    source = save(
        sandbox,
        call("request", 0, 100, id=2**62 + 1, dt=0.25, **{"<b>key": text}),
        call("request", 100, 150, id=1742, rows=17, sql="select 17"),
        mark("retry", 120, rows=1742),
    )
    viewer = convert(source)
    card = select(viewer, f"id={2**62 + 1}")
    assert (card["id"], card["dt"], card["<b>key"]) == (str(2**62 + 1), "0.25", text)
    counts = {"1742": 2, "id=1742": 1, "ID = 1742": 1, "request.id=1742": 1, "id=174": 0, f"id={2**62}": 0, "0.25": 1}
    counts |= {"sql=ECT": 1, 'sql="select"': 0, 'sql="select 17"': 1, "rows=": 2, "onerror=alert": 1}
    found = {query: search(viewer, query).replace("No", "0").split()[0] for query in counts}
    assert found == {query: str(count) for query, count in counts.items()}
    assert select(viewer, "rows=1742").items() >= {"title": "retry", "rows": "1742"}.items()

    viewer.open_tab("Slowest")
    assert viewer.table("Attributes")[0][0].endswith('onerror=alert(1)>\\n\\"a\\" & \\\\b' + "x" * 7000 + '"')
    viewer.page.locator(".sortable .link").last.click()
    assert viewer.selection()["id"] == "1742"
    assert viewer.page.locator("img, b").count() == 0


def test_work_shows_the_attributes_of_its_span(sandbox, convert):
    program = """
        for number in (41, 42):
            span = Span("request", id=number, span=99)
            on_thread(lambda: span.query(f"q{number}"))
            span.end()
        """
    viewer = convert(record(sandbox, program))
    card = select(viewer, "id=42")
    number = card["span"]
    assert card["attribute_span"] == "99"
    assert search(viewer, "id=42") == "1 match"
    assert select(viewer, f"for_span={number}").items() >= {"title": "request", "request.id": "42"}.items()
    swatches = viewer.page.locator("#legend").get_by_title("request", exact=True).locator(".swatch")
    work, span = swatches.evaluate_all("(all) => all.map((swatch) => getComputedStyle(swatch).backgroundColor)")
    assert work == span


def test_the_slowest_calls_keep_their_attributes_among_too_many_texts(sandbox, convert):
    generator = random.Random(1)
    texts = [base64.b64encode(generator.randbytes(3000)).decode() for _ in range(5000)]
    calls = [call("query", 100 * n, 100 * n + (3 if n == 4321 else 1), sql=text) for n, text in enumerate(texts)]
    viewer = convert(save(sandbox, *calls))
    assert "is summarised" in viewer.said
    assert (sandbox / "run.html").stat().st_size < 20 * 10**6
    assert select(viewer, texts[4321][:40])["sql"] == texts[4321]
