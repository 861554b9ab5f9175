"""Holds what this build offers to what the files in recorded/ promise. A promise is never taken back.

A file has keys at the margin, each followed by its indented entries: one on a line, or several words.
Additions pass with a warning. TEST_RECORD_PROMISES=1 writes them into the files, and removes nothing.
"""

import os
import textwrap
import warnings
from collections import defaultdict
from pathlib import Path

RECORDED = Path(__file__).parent / "recorded"
HOW_TO_RECORD = "To promise them, run: TEST_RECORD_PROMISES=1 scripts/test -R promise"


class Promises:
    """A set of pairs of key and entry."""

    def __init__(self, name, meaning, are_words=False):
        self.path = RECORDED / f"{name}.txt"
        self.meaning = meaning
        self.are_words = are_words

    def read(self):
        pairs, key = set(), None
        for line in self.path.read_text().replace(",\n  ", ",").splitlines():
            if line.startswith("#"):
                continue
            if not line.startswith(" "):
                key, _, line = line.partition(":")
            pairs |= {(key, entry) for entry in self.entries_in(line)}
        return pairs

    def entries_in(self, line):
        return line.split() if self.are_words else [line.strip()] * bool(line.strip())

    def words_for(self, entries):
        return sorted(entries)

    def write(self, pairs):
        groups = defaultdict(set)
        for key, entry in pairs:
            groups[key].add(entry)
        lines = [f"# {self.meaning}"]
        for key, entries in sorted(groups.items()):
            words = self.words_for(entries)
            if self.are_words:
                options = {"subsequent_indent": "  ", "break_long_words": False, "break_on_hyphens": False}
                # A long word may be broken after a comma.
                wrapped = textwrap.wrap(" ".join([f"{key}:", *words]).replace(",", ", "), 120, **options)
                lines += [line.replace(", ", ",") for line in wrapped]
            else:
                lines += [f"{key}:", *(f"  {word}" for word in words)]
        self.path.write_text("\n".join(lines) + "\n")

    def hold(self, offered, implied=(), absent_keys=()):
        """`implied` are older forms that the offered ones still serve. This build leaves out `absent_keys`."""
        offered = set(offered)
        promised = self.read()
        broken = {pair for pair in promised - offered - set(implied) if pair[0] not in absent_keys}
        assert not broken, f"{self.path.name} promises these, and they are gone or changed:\n{listing(broken)}"
        added = offered - promised
        if added and os.environ.get("TEST_RECORD_PROMISES"):
            self.write(promised | added)
        elif added:
            warnings.warn(f"{self.path.name} lacks these additions:\n{listing(added)}\n{HOW_TO_RECORD}", stacklevel=2)
        assert self.read(), f"{self.path.name} promises nothing"


def listing(pairs):
    return "\n".join(f"  {key}: {entry}" for key, entry in sorted(pairs))
