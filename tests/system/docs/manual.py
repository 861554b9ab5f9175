"""The pages of the manual and their code blocks.

Every block is run, unless a marker follows its language on the opening fence. Viewers do not show those.

    slow                 only scripts/test-packaging runs it, in a fresh clone
    skip="REASON"        it cannot be run
    without="START"      it is run without its line that starts so

The language `text` is for what a program prints.
"""

import re
import shlex
import textwrap
from dataclasses import dataclass
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[3]
PAGES = [SOURCE / "README.md", *sorted(SOURCE.glob("docs/*.md"))]
FENCED = re.compile(r"^ *(```+|~~~+)(?P<info>.*)\n(?P<code>(?:.*\n)*?) *\1$", re.M)


@dataclass(frozen=True)
class Block:
    place: str
    language: str
    code: str
    is_slow: bool


def examples(page):
    """The blocks that are to be run."""
    text = page.read_text()
    found = []
    for fence in FENCED.finditer(text):
        place = f"{page.name}:{len(text[: fence.start()].splitlines()) + 1}"
        language, *words = shlex.split(fence["info"]) or [""]
        markers = dict(word.partition("=")[::2] for word in words)
        assert set(markers) <= {"slow", "skip", "without"}, f"{place}: unknown marker; see {__file__}"
        assert markers.get("skip") != "", f"{place}: say why it is skipped"
        lines = textwrap.dedent(fence["code"]).splitlines(keepends=True)
        kept = [line for line in lines if not line.startswith(markers.get("without", ()))]
        assert len(lines) - len(kept) == ("without" in markers), f"{place}: `without` must match one line"
        if language != "text" and "skip" not in markers:
            found.append(Block(place, language, "".join(kept), "slow" in markers))
    return found


def prose(page):
    return FENCED.sub("", page.read_text())
