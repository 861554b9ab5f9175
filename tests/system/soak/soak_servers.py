"""A traced server under a steady load, and what it takes of the disk and the memory."""

import contextlib
import itertools
import socket
import subprocess
import threading
import time
from collections import namedtuple
from pathlib import Path

RATE = 200  # requests a second
CONNECTIONS = 2

Answered = namedtuple("Answered", "id sent answered milliseconds")


def size_of(paths):
    total = 0
    for path in paths:
        with contextlib.suppress(FileNotFoundError):
            total += path.stat().st_size
    return total


def status_of(pid, field):
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field))


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def cpu_seconds_of(pid):
    """With that of the children that it has waited for."""
    return sum(map(int, Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15])) / 100


class Server:
    """Its raw files go to a directory of its name."""

    def __init__(self, sandbox, name, command, variables, steps):
        self.name = name
        self.directory = sandbox / name
        self.directory.mkdir()
        self.log = sandbox / f"{name}.log"
        self.watcher = None  # its process id
        self.answered = []
        self.failures = []
        self.to_plant = []  # the milliseconds that the next requests take
        self._steps = steps
        self._ids = itertools.count(1)
        self._is_killed = False
        self._clients = []
        with self.log.open("w") as log:
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": log}
            self.process = subprocess.Popen(command, cwd=self.directory, env=sandbox.environment | variables, **pipes)

    def start_load(self):
        port = int(self.process.stdout.readline())
        self._clients = [threading.Thread(target=self._ask, args=(port, n == 0)) for n in range(CONNECTIONS)]
        for client in self._clients:
            client.start()

    def kill(self):
        self._is_killed = True
        self.process.kill()
        self.process.wait()
        for client in self._clients:
            client.join()

    def raw_bytes(self):
        return size_of(path for path in self.directory.glob("set-0/*") if path.suffix in (".mpit", ".live"))

    def snapshots(self):
        return sorted(self.directory.glob("snapshot-*.extrae"))

    def find_watcher(self):
        """It is the `extrae watch` that has this server's files open, and is no fork of another."""
        found = set()
        for process in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                is_watcher = (process / "comm").read_text() == "extrae-watch\n"
                if is_watcher and any(self.directory in each.readlink().parents for each in process.glob("fd/*")):
                    found.add((int(process.name), status_of(process.name, "PPid")))
        (self.watcher,) = [pid for pid, parent in found if parent not in dict(found)]

    def live_heap(self):
        self.process.stdin.write(b"\n")
        self.process.stdin.flush()
        return int(self.process.stdout.readline())

    def _ask(self, port, plants):
        try:
            with socket.create_connection(("127.0.0.1", port)) as connection:
                due = time.monotonic()
                while True:
                    self._ask_once(connection, self.to_plant.pop(0) if plants and self.to_plant else 0)
                    due = max(due + CONNECTIONS / RATE, time.monotonic() - 0.1)
                    time.sleep(max(0, due - time.monotonic()))
        except OSError as failure:
            if not self._is_killed:
                self.failures.append(failure)

    def _ask_once(self, connection, milliseconds):
        number, sent, answer = next(self._ids), time.monotonic(), b""
        connection.sendall(b"GET /?%d,%d,%d HTTP/1.1\r\nHost: soak\r\n\r\n" % (number, self._steps, milliseconds))
        while not answer.endswith(b"\r\n\r\n"):
            part = connection.recv(4096)
            if not part:
                raise ConnectionError("the server has closed the connection")
            answer += part
        if not answer.startswith(b"HTTP/1.1 204"):
            raise ConnectionError(answer)
        self.answered.append(Answered(number, sent, time.monotonic(), milliseconds))
