"""Compiles the C programs of these tests against the build."""

from pathlib import Path

import pytest
from conftest import Sandbox
from profiles import WITH_RUNTIME


def compiled(name: str, directories: pytest.TempPathFactory, *options: str) -> Path:
    place = Sandbox(directories.mktemp(name))
    source = Path(__file__).with_name(f"{name}.c")
    place.run("cc", "-O1", source, "-o", name, *options, *WITH_RUNTIME)
    return place / name
