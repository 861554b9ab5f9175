"""What the HTML pages of large traces cost to write, to open and to zoom. Prints Markdown.

usage: page_cost.py BUILD_DIRECTORY     (in a scratch directory, with the Python of the tests)
"""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

from nextflow_size import write_journal

sys.path.append(str(Path(__file__).parents[1] / "offline/write/html"))
from browsers import headless_browser

# Zooms in from the whole run, a step in each frame, and times the page's own work for each.
ZOOM = """async () => {
  const times = [];
  const plot = document.getElementById("plot");
  for (let step = 0; step < 30; step++) {
    let began;
    requestAnimationFrame(() => (began = performance.now()));
    document.dispatchEvent(new KeyboardEvent("keydown", { key: "+" }));
    await new Promise((done) => plot.addEventListener("drawn", done, { once: true }));
    times.push(performance.now() - began);
  }
  return times.sort((a, b) => a - b);
}"""


def cost_of(*command) -> tuple[float, float]:
    """CPU seconds and peak MiB."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{command} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def measure(build: Path, browser, title: str, source: str) -> None:
    extrae = build / "bin/extrae"
    perfetto_seconds, perfetto_memory = cost_of(extrae, "merge", source, "-o", "out.pftrace")
    seconds, memory = cost_of(extrae, "merge", source, "-o", "out.html")
    page = browser.new_page(viewport={"width": 1600, "height": 900})
    began = time.monotonic()
    page.goto(Path("out.html").resolve().as_uri())
    page.wait_for_selector("#detail:not(:empty)")
    opening = time.monotonic() - began
    frames = page.evaluate(ZOOM)
    page.close()
    print(
        f"| {title} | {os.path.getsize('out.html') / 1e6:.1f} MB | {seconds:.1f} s, {memory:.0f} MiB "
        f"| {perfetto_seconds:.1f} s, {perfetto_memory:.0f} MiB | {opening:.1f} s "
        f"| {frames[len(frames) // 2]:.0f} ms, {frames[-1]:.0f} ms |",
        flush=True,
    )
    for output in ("out.pftrace", "out.html"):
        os.remove(output)


def main(build: Path) -> None:
    print("| Trace | Page | Writing it | Writing `.pftrace` | Opening | A frame: median, worst |")
    print("|---" * 6 + "|")
    with headless_browser() as browser:
        for rows, fibers in (("8 threads", 0), ("100,000 fibers that are alive at once", 100_000)):
            command = [build / "tests/bench/busy_rows", str(fibers)]
            subprocess.run(command, env=os.environ | {"EXTRAE_DIR": "raw"}, check=True)
            measure(build, browser, f"20 M events and 1 M arrows on {rows}", "raw")
            shutil.rmtree("raw")
        subprocess.run([build / "tests/bench/synthetic_job", "raw", "1000", "1000"], check=True)
        measure(build, browser, "14 M events and 1 M messages of 1,000 processes", "raw")
        shutil.rmtree("raw")
        write_journal(Path("journal"), 50_000)
        measure(build, browser, "50,000 Nextflow tasks", "journal")
        os.remove("journal")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
