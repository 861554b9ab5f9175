"""The JVMs on this machine, and Java programs to run on them."""

import os
import re
import shutil
import subprocess
from functools import cache
from pathlib import Path

import pytest
from conftest import BUILD

SOURCE = Path(__file__).parents[2]
JAR = BUILD / "share/java/extrae-sdk.jar"
PROGRAMS = BUILD / "tests/scenarios.jar"
CLASS_PATH = f"{JAR}:{PROGRAMS}"


@cache
def installed():
    """Each `java` by its release. TEST_JDKS names further homes, separated by colons."""
    homes = [*Path("/usr/lib/jvm").glob("*"), *BUILD.glob("jdks/*"), *os.environ.get("TEST_JDKS", "").split(":")]
    commands = {Path(home, "bin/java").resolve() for home in homes if home} | {Path(shutil.which("java")).resolve()}
    found = {}
    for command in sorted(filter(Path.exists, commands)):
        said = subprocess.run([command, "-version"], capture_output=True, text=True, check=True).stderr
        found[int(re.search(r'version "(?:1\.)?(\d+)', said)[1])] = command
    return found


def java(release):
    """The words that start a JVM. `release` is a number, or "N+" for the newest, which must be at least N."""
    if isinstance(release, str):
        release = max(int(release.removesuffix("+")), *installed())
    if release not in installed():
        pytest.skip(f"there is no JDK {release}; name its home in TEST_JDKS")
    return [installed()[release], *(["--enable-native-access=ALL-UNNAMED"] if release >= 21 else [])]


def arrows(trace):
    """Flows are messages in OTF2, and a kind of their own in Perfetto."""
    return getattr(trace, "flows", trace.messages)
