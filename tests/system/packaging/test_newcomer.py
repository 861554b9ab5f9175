"""The manual's slow examples, in a fresh clone and with an empty home directory."""

import os
import shlex

import pytest
from conftest import Sandbox
from consumers import clone_working_tree
from engines import Project
from givens import Givens
from manual import PAGES, examples
from reading import Reader


def slow_examples(page):
    return [block for block in examples(page) if block.is_slow]


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """The pages share it, and the README comes first, as for a reader."""
    return clone_working_tree(Sandbox(tmp_path_factory.mktemp("newcomer")))


def add_nextflow(sandbox, directory):
    """The release that the tests use, with no plugin yet."""
    directory.mkdir()
    engine = Project(directory)
    (directory / "nextflow").write_text(f'#!/bin/sh\nexec {shlex.join(engine.launcher[:-2])} "$@"\n')
    (directory / "nextflow").chmod(0o755)
    offline = {name: value for name, value in engine.environment.items() if name.startswith("NXF_")}
    sandbox.environment |= offline | {"NXF_HOME": sandbox.environment["HOME"] + "/.nextflow"}
    sandbox.environment["PATH"] += f"{os.pathsep}{directory}"


@pytest.mark.parametrize("page", [page for page in PAGES if slow_examples(page)], ids=lambda page: page.name)
def test_the_slow_examples_work(clone, tmp_path, page):
    sandbox = Sandbox(clone)
    (clone.parent / "home").mkdir(exist_ok=True)
    sandbox.environment |= {"PATH": os.environ["PATH"], "HOME": str(clone.parent / "home")}
    # The other platforms would take a quarter of an hour more, and scripts/test-release covers them.
    sandbox.environment["PORTABLE_PLATFORMS"] = f"linux-{os.uname().machine}"
    if any("nextflow" in block.code or block.language == "groovy" for block in slow_examples(page)):
        add_nextflow(sandbox, tmp_path / "engine")
    reader = Reader(sandbox, Givens(tmp_path, sandbox.environment))
    for block in slow_examples(page):
        reader.follow(block)
