"""`extrae top` under a shell on a pseudo-terminal, as the emulator pyte shows it."""

import fcntl
import os
import pty
import re
import select
import signal
import struct
import termios
import time

import pyte
import pytest
from followed import WHOLE_RUN

pytest_plugins = ["followed"]

OTHER_SCREEN = 1049 << 5  # as pyte keeps private modes
WIDE = "日本語の名前" * 12


class Terminal:
    """The shell has job control, and unlike bash it does not mend the terminal's modes after a command."""

    def __init__(self, sandbox):
        self.screen = pyte.Screen(100, 24)
        self.stream = pyte.ByteStream(self.screen)
        self.pid, self.descriptor = pty.fork()
        if self.pid == 0:
            os.chdir(sandbox.directory)
            for number in (signal.SIGINT, signal.SIGTSTP):
                signal.signal(number, signal.SIG_DFL)
            os.execve("/bin/sh", ["sh", "-i"], sandbox.environment | {"TERM": "xterm", "PS1": "ready> ", "ENV": ""})
        self.resize(100, 24)
        self.wait_for("ready>")
        self.users_modes = termios.tcgetattr(self.descriptor)

    def close(self):
        os.close(self.descriptor)
        os.waitpid(self.pid, 0)

    def resize(self, columns, lines):
        self.screen.resize(lines, columns)
        fcntl.ioctl(self.descriptor, termios.TIOCSWINSZ, struct.pack("4H", lines, columns, 0, 0))

    def type(self, keys):
        os.write(self.descriptor, keys.encode())

    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display)

    def wait_until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, self.text()
            if select.select([self.descriptor], [], [], 0.05)[0]:
                self.stream.feed(os.read(self.descriptor, 65536))

    def wait_for(self, pattern):
        self.wait_until(lambda: re.search(pattern, self.text(), re.S))

    def start_top(self, *options):
        self.type(" ".join(("extrae top .", *(options or WHOLE_RUN))) + "\n")
        self.wait_for("q quit")
        assert not self.is_restored()

    def is_restored(self):
        return (
            termios.tcgetattr(self.descriptor) == self.users_modes
            and not self.screen.cursor.hidden
            and OTHER_SCREEN not in self.screen.mode
            and pyte.modes.DECAWM in self.screen.mode
        )

    def wait_for_status(self, status):
        self.wait_until(lambda: self.is_restored() and os.tcgetpgrp(self.descriptor) == self.pid)
        self.type("echo status=$?.\n")
        self.wait_for(rf"status={status}\.")


@pytest.fixture
def terminal(sandbox):
    terminal = Terminal(sandbox)
    yield terminal
    terminal.close()


def test_it_redraws_in_place_and_sorts_by_keys(stage, terminal):
    program = stage.program()
    program.do("calls 5 b", "placed 2000000000 a")
    terminal.start_top()
    terminal.wait_for(r"\n  b +5 ")
    program.do("calls 4 b", "enter 1 stuck")
    terminal.wait_for(r"\n  b +9 .*q quit")
    assert re.match(
        rf"obedient \(process {program.pid}\): the last [\d.]+ m?s, until \d\d:\d\d:\d\d\n", terminal.text()
    )
    assert re.search(r"\n  a +1 +\S+ +\S+% +2.00 s +2.00 s +2.00 s +2.00 s +0\n", terminal.text())
    assert terminal.text().count("calls/s") == 1
    for key, name, first in (("r", "rate", "b"), ("o", "oldest", "stuck"), ("n", "name", "a"), ("p", "p99", "a")):
        terminal.type(key)
        terminal.wait_for(rf"oldest\n  {first} .*By {name}\.")
    terminal.type("q")
    terminal.wait_for_status(0)


def test_it_fits_each_size_and_names_stay_text(stage, terminal):
    program = stage.program()
    program.do(*(f"calls 1 region {index}" for index in range(40)))
    program.do(f"enter 1 {WIDE}", "enter 1 a\x1b]0;title\x07\x1b[31mb\x08\rc")
    # With so long an interval, only the resizing can redraw it.
    terminal.start_top("--interval", "1h", "--sort", "oldest")
    for columns, lines in ((120, 24), (60, 10), (160, 30), (40, 8)):
        terminal.screen.erase_in_display(2)
        terminal.resize(columns, lines)
        terminal.wait_until(lambda: terminal.screen.display[-1].startswith("By oldest"))
        shown = terminal.text().splitlines()
        left_out = int(re.search(r"Left out (\d+) rows", terminal.text())[1])
        rows = [line for line in shown[2:] if re.match("  (region|start|a|日)", line)]
        assert len(rows) + left_out == 43
        assert re.match("  日.*[.]{3}.*前 ", rows[0])
        # The cells of the emulator, in which a wide character takes two.
        ends = {max(x for x, cell in terminal.screen.buffer[y].items() if cell.data.strip()) for y in (1, 2, 3)}
        assert len(ends) == 1
        assert shown[1].endswith("oldest")
    assert terminal.screen.title == ""
    assert {cell.fg for line in terminal.screen.buffer.values() for cell in line.values()} == {"default"}
    terminal.resize(2, 1)
    terminal.type("s")
    terminal.resize(80, 24)
    terminal.wait_for("By share")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_the_terminal_as_it_was(stage, terminal, number):
    stage.program()
    terminal.start_top()
    terminal.type("\x03") if number == signal.SIGINT else os.killpg(os.tcgetpgrp(terminal.descriptor), number)
    terminal.wait_for_status(128 + number)


def test_it_can_be_suspended_and_ends_with_the_program(stage, terminal):
    program = stage.program()
    terminal.start_top()
    terminal.type("\x1a")
    terminal.wait_for_status(128 + signal.SIGTSTP)
    program.do("calls 3 meanwhile")
    terminal.type("fg\n")
    terminal.wait_for(r"meanwhile +3 .*q quit")
    assert not terminal.is_restored()
    program.end()
    terminal.wait_for(r"meanwhile +3 .*the program has ended")
    terminal.wait_for_status(0)
