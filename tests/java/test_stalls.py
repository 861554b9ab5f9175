"""A disk that stalls holds up the threads that record, and never the whole JVM."""

import os
import subprocess

import paraver_reader
import pytest
from conftest import BUILD
from jvms import CLASS_PATH, java

AGENT = BUILD / "share/java/extrae-agent.jar"
COLLECTION = 48000001

# The program thaws the disk itself, after its collections. If they hang, this does so once it has given up.
ON_OWN_DISK = """
mount -o loop image disk
"$@" &
timeout 30 tail --pid=$! -s 0.1 -f /dev/null || { echo " only after a thaw"; fsfreeze --unfreeze disk; }
wait $!
"""


def run_on_frozen_disk(sandbox, *options):
    sandbox.environment["PATH"] += os.pathsep + "/usr/sbin:/sbin"
    probe = "mkdir disk; truncate -s 128M image; mkfs.ext4 -q image; unshare -m mount -o loop image disk"
    if subprocess.run(["sh", "-ec", probe], cwd=sandbox.directory, env=sandbox.environment, check=False).returncode:
        pytest.skip("cannot mount a file system of our own, which needs root")
    # A buffer is seldom written out, so what nearly always meets the frozen disk is a store into the live file.
    options += ("-Dextrae.max_size=32M",)
    command = [*java("21+"), *options, "-cp", CLASS_PATH, "-Dextrae.on=1", "-Dextrae.dir=disk", "Stalls", "disk"]
    result = sandbox.run("unshare", "-m", "sh", "-ec", ON_OWN_DISK, "sh", *command)
    assert result.stdout == "collected while the writer waited"


def test_a_thread_that_waits_for_the_disk_does_not_hold_up_a_collection(sandbox):
    run_on_frozen_disk(sandbox)


@pytest.mark.skipif(not AGENT.exists(), reason="the agent was not built, which needs Maven")
def test_the_agent_records_collections_during_a_stall_without_prolonging_them(sandbox):
    # The thread that waits for fsfreeze must record nothing.
    agent = f"-javaagent:{AGENT}=exceptions=off,threads=off"
    run_on_frozen_disk(sandbox, "-XX:+UseSerialGC", "-Xmn200m", agent, f"-Dextrae.output={sandbox / 'out.prv'}")
    events = [each for each in paraver_reader.read(sandbox / "out.prv").events if each.type == COLLECTION]
    assert [each.value for each in events] == [1, 0] * 3
    # Each has its own times, though all were written together.
    assert all(earlier.time + 10_000 < later.time for earlier, later in zip(events[::2], events[1::2], strict=True))
