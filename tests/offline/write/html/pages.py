"""Opens our pages in a real browser, and uses them as a person would. The tests load it as a plugin."""

import re

import browsers
import pytest
from drawn_traces import nanoseconds

PIXELS = """([x, y, width, height]) => {
  const canvas = document.getElementById("plot");
  const box = canvas.getBoundingClientRect();
  const [left, top] = [x - box.left, y - box.top].map((edge) => Math.floor(edge * devicePixelRatio));
  return [...canvas.getContext("2d").getImageData(left, top, width, height).data];
}"""
CARDS = """(cards) => cards.map((card) => ({
  title: card.querySelector("strong").textContent,
  ...Object.fromEntries([...card.querySelectorAll("dt")].map((dt) => [dt.textContent, dt.nextSibling.textContent])),
}))"""


class Viewer:
    def __init__(self, page):
        self.page = page

    def settle(self):
        """Scrolling and resizing are told a frame late, and drawn in the one after."""
        self.page.evaluate("async () => { for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame); }")

    def text(self, selector):
        self.settle()
        return self.page.text_content(selector)

    def texts(self, selector):
        self.settle()
        return self.page.locator(selector).all_text_contents()

    def view(self):
        """Its beginning, and its length to three digits."""
        span, begin = self.text("#in-view").split(" from ")
        return nanoseconds(begin), nanoseconds(span)

    def show(self, begin, end):
        change = "(hash) => new Promise((done) => { onhashchange = () => done(); location.hash = hash; })"
        self.page.evaluate(change, f"#{begin}-{end}")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def x(self, time):
        begin, span = self.view()
        box = self.page.locator("#plot").bounding_box()
        return box["x"] + (time - begin) / span * box["width"]

    def y(self, name, depth=0, index=0):
        """The middle of the line beside that name, or of one below it."""
        self.settle()
        named = self.page.get_by_title(re.compile(f"(^|\n){re.escape(name)}$"))
        box = self.page.locator("#row-names > div").filter(has=named).nth(index).bounding_box()
        return box["y"] + box["height"] / 2 + depth * (box["height"] + 1)

    def cards(self, holder):
        self.settle()
        return self.page.locator(f"{holder}:not([hidden]) .card").evaluate_all(CARDS)

    def hover(self, time, y):
        self.page.mouse.move(self.x(time), y)
        return self.cards("#tooltip")

    def selection(self):
        return self.cards("#selection")[0]

    def drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=2)
        self.page.mouse.up()

    def column(self, time, y, height):
        """Pixels from y downwards."""
        values = self.page.evaluate(PIXELS, [self.x(time), y, 1, height])
        return [tuple(values[start : start + 4]) for start in range(0, len(values), 4)]

    def pixel(self, time, y):
        return self.column(time, y, 1)[0]

    def colour_in_legend(self, label):
        swatch = self.page.locator("#legend").get_by_title(label, exact=True).locator(".swatch")
        colour = swatch.evaluate("(swatch) => getComputedStyle(swatch).backgroundColor")
        return (*map(int, re.findall(r"\d+", colour)), 255)

    def open_tab(self, name):
        self.page.locator("#tabs").get_by_text(name, exact=True).click()

    def table(self, *headings):
        names = self.texts(".sortable th")
        rows = self.page.locator(".sortable tbody tr").evaluate_all(
            "(rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent))"
        )
        return [tuple(row[names.index(heading)] for heading in headings) for row in rows]


@pytest.fixture(scope="session")
def browser():
    if not browsers.PROGRAM:
        pytest.skip("Chromium is not installed; scripts/test gets it")
    with browsers.headless_browser() as started:
        yield started


@pytest.fixture
def open_page(browser):
    """Opens a file. The test fails if the page reports an error, shows a dialog or asks for anything else."""
    pages, complaints = [], []

    def open_one(path, ready="#detail:not(:empty)", **options):
        page = browser.new_page(**{"viewport": {"width": 1300, "height": 700}} | options)
        pages.append(page)
        page.set_default_timeout(120_000)
        page.on("console", lambda said: said.type == "error" and complaints.append(said.text))
        page.on("pageerror", complaints.append)
        page.on("dialog", lambda dialog: (complaints.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: request.url.startswith(path.as_uri()) or complaints.append(request.url))
        page.goto(path.as_uri())
        page.wait_for_selector(ready)
        return Viewer(page)

    yield open_one
    for page in pages:
        page.close()
    assert complaints == []


@pytest.fixture
def convert(sandbox, open_page):
    """Writes run.html and opens it. The viewer's `said` is what the command told the user."""

    def convert_one(source="run.prv", *flags, **options):
        said = sandbox.run("extrae", "convert", source, "-o", "run.html", *flags).stderr
        viewer = open_page(sandbox / "run.html", **options)
        viewer.said = said
        return viewer

    return convert_one
