"""A program that records on command, and `extrae top` on a pipe. Tests import it too, so PYTEST_DONT_REWRITE."""

import json
import subprocess
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pytest
from conftest import BUILD, Sandbox
from profiles import WITH_RUNTIME

EXTRAE = BUILD / "bin/extrae"
# The stretch then reaches back to the start, however slow the machine is.
WHOLE_RUN = ("--last", "1h", "--interval", "20ms")

Table = dict[str, Any]


@pytest.fixture(scope="session")
def obedient(tmp_path_factory: pytest.TempPathFactory) -> Path:
    place = Sandbox(tmp_path_factory.mktemp("obedient"))
    place.run("cc", "-O1", Path(__file__).with_name("obedient.c"), "-o", "obedient", *WITH_RUNTIME)
    return place / "obedient"


class Process(subprocess.Popen):
    def do(self, *commands: str) -> None:
        for command in commands:
            print(command, file=self.stdin, flush=True)
            assert self.stdout.readline() == "\n"

    def end(self) -> None:
        self.stdin.close()
        assert self.wait() == 0

    def next_table(self) -> Table:
        """As JSON. Its rows are by region."""
        text = ""
        while not text.endswith("\n}\n"):
            line = self.stdout.readline()
            assert line, self.stderr.read()
            text += line
        table = json.loads(text)["top"]
        return table | {"rows": {row["region"]: row for row in table["rows"]}}

    def first_table_with(self, condition: Callable[[Table], Any]) -> Table:
        for _ in range(1500):
            if condition(table := self.next_table()):
                return table
        raise AssertionError(f"the last was {table}")


class Stage:
    """Starts processes in a sandbox, and kills those that are left at the end."""

    def __init__(self, sandbox: Sandbox, program: Path, stack: ExitStack) -> None:
        self.sandbox, self.path, self.stack = sandbox, program, stack

    def start(self, *command: object, **variables: str) -> Process:
        process = Process(
            [str(word) for word in command],
            cwd=self.sandbox.directory,
            env=self.sandbox.environment | variables,
            encoding="utf-8",
            **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE),
        )
        self.stack.enter_context(process)
        self.stack.callback(process.kill)
        return process

    def program(self, *launcher: object, **variables: str) -> Process:
        process = self.start(*launcher, self.path, EXTRAE_ON="1", **variables)
        process.do("calls 1 start")
        return process

    def top(self, *options: str) -> Process:
        """It has printed its first table."""
        process = self.start(EXTRAE, "top", ".", "--format", "json", *(options or WHOLE_RUN))
        process.next_table()
        return process


@pytest.fixture
def stage(sandbox: Sandbox, obedient: Path) -> Iterator[Stage]:
    with ExitStack() as stack:
        yield Stage(sandbox, obedient, stack)


def cell(table: Table, region: str, column: str) -> Any:
    return table["rows"].get(region, {}).get(column)
