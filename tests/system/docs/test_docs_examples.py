"""The manual's examples, run against an install. tests/system/packaging runs those that are marked slow."""

import os
import sys
from pathlib import Path

import pytest
from conftest import Sandbox, environment_of
from givens import Givens
from manual import PAGES, SOURCE, examples
from reading import Reader


def quick_examples(page):
    return [block for block in examples(page) if not block.is_slow]


@pytest.fixture(scope="module")
def supplies(prefix, tmp_path_factory):
    place = Sandbox(tmp_path_factory.mktemp("given"))
    return Givens(place.directory, environment_of(place, prefix))


@pytest.mark.parametrize("page", [page for page in PAGES if quick_examples(page)], ids=lambda page: page.name)
def test_the_examples_work(installed, prefix, supplies, page):
    (installed / "samples").symlink_to(SOURCE / "samples")
    (installed / "build").mkdir()
    (installed / "build/install").symlink_to(prefix)
    installed.environment["PATH"] += f"{os.pathsep}{Path(sys.executable).parent}"
    reader = Reader(installed, supplies)
    for block in quick_examples(page):
        reader.follow(block)
