"""EXTRAE_SNAPSHOT_ON on virtual threads, with the command that the jar carries."""

import subprocess

from jvms import CLASS_PATH, java
from slow_snapshots import ids_of, snapshots, wait_until, watched


def check(sandbox, region):
    (path,) = (path for _, name, is_unfinished, path in snapshots(sandbox.directory)[:1] if not is_unfinished)
    assert path.name.endswith(f"-{region}.extrae")
    assert ids_of(sandbox, path, region)[0] == 150


def test_a_slow_region_of_a_virtual_thread(sandbox):
    settings = ["-Dextrae.on=1", "-Dextrae.snapshot_on=handler>500ms", "-Dextrae.max_size=8M"]
    assert sandbox.run(*java("21+"), "-cp", CLASS_PATH, *settings, "SlowRequests", PATH="/nowhere").stderr == ""
    check(sandbox, "handler")


def test_a_slow_span_through_a_kill(sandbox):
    command = [*java("21+"), "-cp", CLASS_PATH, "SlowRequests", "waits"]
    environment = watched(sandbox, "request>500ms").environment
    with subprocess.Popen(command, cwd=sandbox.directory, env=environment, stdout=subprocess.PIPE) as server:
        server.stdout.readline()
        server.kill()
    wait_until(lambda: snapshots(sandbox.directory))
    check(sandbox, "request")
