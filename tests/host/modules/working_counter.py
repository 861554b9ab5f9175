"""A counter that works on this machine, for the tests of any module."""

import functools
import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

import pytest

ACTIVE_SET = 41999999


class Counter(NamedTuple):
    name: str  # for EXTRAE_COUNTERS
    type: int  # in the trace


def native(name):
    """Extrae's type is 44000000 plus the name's MurmurHash2, modulo a million."""
    data, factor, mask = name.encode(), 0x5BD1E995, 0xFFFFFFFF
    value = len(data)
    for start in range(0, len(data), 4):
        word = int.from_bytes(data[start : start + 4], "little")
        if start + 4 <= len(data):
            word = word * factor & mask
            value = (value * factor ^ (word ^ word >> 24) * factor) & mask
        else:
            value = (value ^ word) * factor & mask
    value = (value ^ value >> 13) * factor & mask
    return Counter(name, 44000000 + (value ^ value >> 15) % 10**6)


@functools.cache
def _obstacle(name):
    cache = (Path(os.environ["TEST_BUILD_DIR"]) / "CMakeCache.txt").read_text()
    if re.search(r"EXTRAE_papi_\w+-NOTFOUND", cache):
        return "this build has no PAPI"
    # The tool of the very PAPI that the build uses.
    headers = Path(re.search(r"EXTRAE_papi_INCLUDE_DIR:\w+=(.*)", cache)[1])
    tool = shutil.which("papi_command_line", path=headers.parent / "bin")
    if not tool:
        return "papi_command_line is not installed (Debian: papi-tools)"
    output = subprocess.run([tool, name], capture_output=True, text=True, check=False).stdout
    return None if re.search(rf"^{name} :\s+\d+", output, re.MULTILINE) else f"PAPI cannot count {name} here"


def working_counter(name="perf::TASK-CLOCK"):
    """By default the thread's CPU time in ns. Skips the test if PAPI's own tool cannot count it."""
    if obstacle := _obstacle(name):
        pytest.skip(obstacle)
    return native(name)
