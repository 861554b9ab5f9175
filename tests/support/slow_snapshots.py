"""The snapshots that EXTRAE_SNAPSHOT_ON leaves, and their watcher."""

import json
import re
import time
from contextlib import suppress
from pathlib import Path

NAME = re.compile(r"snapshot-\d{8}T\d{6}\.\d{3}Z-(over-)?(\d+\.\d{3})ms-(\w+)\.extrae")


def wait_until(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def snapshots(directory):
    """Each as (milliseconds, region, whether its call is unfinished, path), the slowest first."""
    names = [(NAME.fullmatch(path.name), path) for path in directory.iterdir()]
    return sorted(((float(name[2]), name[3], bool(name[1]), path) for name, path in names if name), reverse=True)


def slowest_calls(sandbox, path):
    """The rows of that table."""
    report = sandbox.run("extrae", "report", path, "--table", "slowest", "--calls", "100", "--format", "json")
    return json.loads(report.stdout)["slowest"]["rows"]


def ids_of(sandbox, path, region):
    """The attribute `id` of that region's calls, the slowest first."""
    found = (
        re.search(r"\bid=(\d+)", row["attributes"] or "")
        for row in slowest_calls(sandbox, path)
        if row["region"] == region
    )
    return [int(each[1]) for each in found if each]


def watchers(sandbox):
    """The /proc entries of those that the sandbox's programs started, which it knows by their TZ."""
    found = []
    for entry in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            is_watcher = (entry / "cmdline").read_bytes().endswith(b"extrae\0watch\0")
            if is_watcher and f"TZ={sandbox.directory}\0".encode() in (entry / "environ").read_bytes():
                found.append(entry)
    return found


def watched(sandbox, rules="request>20ms"):
    """Gives the sandbox's programs those rules."""
    sandbox.environment |= {"EXTRAE_ON": "1", "EXTRAE_SNAPSHOT_ON": rules, "TZ": str(sandbox.directory)}
    return sandbox
