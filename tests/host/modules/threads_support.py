"""What the tests of the pthread, openmp, io and heap modules share."""

import os
import re
from pathlib import Path

import paraver_reader

BUILD = Path(os.environ["TEST_BUILD_DIR"])
ROOT = Path(__file__).parents[3]
HEADERS = "errno fcntl pthread setjmp signal stdio stdlib string unistd sys/ioctl sys/uio sys/wait extrae/extrae"


def build(sandbox, source, *flags, compiler="gcc"):
    """Makes ./app. Its CHECK ends it with status 9, naming what failed."""
    includes = "".join(f"#include <{name}.h>\n" for name in HEADERS.split())
    check = '#define CHECK(c) do { if (!(c)) { fputs("failed: " #c, stderr); _exit(9); } } while (0)\n'
    (sandbox / "app.c").write_text("#define _GNU_SOURCE\n" + includes + check + source)
    library = [f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib", "-lextrae"]
    sandbox.run(compiler, "-g", "-w", "-pthread", f"-I{ROOT}/include", "app.c", "-o", "app", *flags, *library)


def traced(sandbox, modules, *command, **variables):
    """The trace of a command, ./app by default, with its output as `stdout`. Nothing may be warned of."""
    result = sandbox.run("extrae", "run", "--with", modules, "-o", "t.prv", "--", *(command or ["./app"]), **variables)
    assert all(re.search(r"wrote t\.prv|info: .* is stripped", line) for line in result.stderr.splitlines()), (
        result.stderr
    )
    trace = paraver_reader.read(sandbox / "t.prv")
    trace.stdout = result.stdout
    return trace


def xml(sandbox, body):
    """The variables that select an XML with those elements."""
    (sandbox / "extrae.xml").write_text(f'<trace enabled="yes">{body}</trace>')
    return {"EXTRAE_CONFIG_FILE": "extrae.xml"}


def values(trace, event_type, thread=None):
    return [event.value for event in trace.events if event.type == event_type and thread in (None, event.thread)]


def starts(trace, event_type, thread=None):
    """The values but 0, after checking that each thread ends all that it starts."""
    for row in range(len(trace.threads)) if thread is None else [thread]:
        depth = 0
        for value in values(trace, event_type, row):
            depth += 1 if value else -1
            assert depth >= 0, (event_type, row)
        assert depth == 0, (event_type, row)
    return [value for value in values(trace, event_type, thread) if value]


def state_at(trace, thread, time):
    return next(span.state for span in trace.states if span.thread == thread and span.begin <= time < span.end)


def states_at(trace, event_type, value):
    """The states in which such events happen."""
    return {state_at(trace, e.thread, e.time) for e in trace.events if (e.type, e.value) == (event_type, value)}
