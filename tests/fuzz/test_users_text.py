"""Awkward text stays text: in every output, in paths, and in the commands that we start."""

import csv
import io
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import otf2_reader
import paraver_reader
import perfetto_reader
import pytest
from conftest import BUILD

# Each with how it is shown on one line.
TEXTS = {
    b"two\nlines\r\n7 Injected": "two lines  7 Injected",
    b"\n\nEVENT_TYPE": "EVENT_TYPE",
    b"LEVEL THREAD SIZE 1": "LEVEL THREAD SIZE 1",
    b"#remark": "#remark",
    b"\"a\" 'b' \\": "\"a\" 'b' \\",
    b"</script><b>&amp;": "</script><b>&amp;",
    b"$(touch ran) `touch ran`; *": "$(touch ran) `touch ran`; *",
    b"-o": "-o",
    b"=1+1": "=1+1",
    b"%n%s {} {0": "%n%s {} {0",
    b"[a,b]": "[a,b]",
    b"\x1b[2J\x1b]0;x\x07\xc2\x9b\x7fy": "[2J ]0;x   y",
    b"caf\xe9 \xff": r"caf\xe9 \xff",
    b"blank ": "blank",
}
NAMES = [
    "-o",
    "a,b",
    "[a,b]",
    "n=2,h=0.5",
    "$(touch ran) `touch ran`; *",
    "\"a\" 'b' \\ %n {}",
    "x.mpit named y",
    "two\n#lines\x1b[2J",
    os.fsdecode(b"caf\xe9"),
]
CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
FORMATS_WRITTEN = ("prv", "pftrace", "otf2", "html")
SCRIPT = ["init", 0, 1, "mark", 0, "here", "fini"]

PROGRAM = """
    lib.Extrae_define_track.restype = c_ulonglong
    def work(index, text):
        lib.Extrae_set_thread_name(index + 1, text)
        lib.Extrae_define_event_type(
            byref(c_uint(1000 + index)), text, byref(c_uint(1)), (c_ulonglong * 1)(1), (c_char_p * 1)(text)
        )
        event(1000 + index, 1)
        event(1000 + index, 0)
        region = lib.Extrae_define_region(text, text, 1)
        lib.Extrae_enter(region)
        lib.Extrae_leave(region)
        lib.Extrae_mark(text)
        lib.Extrae_event_at((c_ulonglong * 3)(lib.Extrae_define_track(text)), 7, c_ulonglong(1))
    lib.Extrae_init()
    for index, text in enumerate({texts}):
        on_thread(lambda: work(index, text))
"""


def decoded(text):
    return text.decode(errors="backslashreplace")


def shown(sandbox, *command, status=0, with_messages=False):
    """The output, which like the messages must be UTF-8 that cannot steer a terminal."""
    result = subprocess.run(
        [BUILD / "bin/extrae", *command],
        cwd=sandbox.directory,
        env=sandbox.environment,
        capture_output=True,
        check=False,
    )
    assert result.returncode == status, result.stderr
    out, messages = result.stdout.decode(), result.stderr.decode()
    assert not CONTROLS.search(messages + out.replace("\r\n", "\n"))
    assert all(line.startswith("extrae: ") for line in messages.splitlines())
    return out + messages if with_messages else out


@pytest.fixture
def recorded(sandbox):
    sandbox.record(PROGRAM.format(texts=list(TEXTS)))
    return sandbox


def test_labels_and_names_in_every_format(recorded):
    shown(recorded, "merge", ".", *(f"--output=out.{extension}" for extension in FORMATS_WRITTEN))
    shown(recorded, "convert", "out.prv", "-o", "again.prv")
    lines, whole = list(TEXTS.values()), [decoded(text) for text in TEXTS]
    for name in ("out.prv", "again.prv"):
        trace = paraver_reader.read(recorded / name)
        assert set(lines) <= set(trace.threads)
        assert len(trace.threads) == 1 + 2 * len(lines)
        assert [trace.type_names[1000 + index] for index in range(len(lines))] == lines
        assert [trace.labels[1000 + index, 1] for index in range(len(lines))] == lines
    for trace in (perfetto_reader.read(recorded / "out.pftrace"), otf2_reader.read(recorded / "out.otf2")):
        assert [mark.text for mark in trace.marks] == whole
        assert {each.name for each in trace.slices} >= set(whole)
        assert set(trace.threads) >= {*whole, *(text.replace(" ", "_") for text in whole)}  # as Extrae names threads
    assert "<b>&amp;" not in (recorded / "out.html").read_text(encoding="utf-8")


def test_labels_and_names_on_a_terminal(recorded):
    tables = ("--table", "summary,regions,tree,events,states")
    for command in (["report", ".", *tables], ["report", ".", *tables, "--format", "csv"], ["info", "."]):
        shown(recorded, *command)
    report = json.loads(shown(recorded, "report", ".", "--table", "regions", "--format", "json"))
    assert {row["region"] for row in report["regions"]["rows"]} == set(map(decoded, TEXTS))
    rows = csv.reader(io.StringIO(shown(recorded, "report", ".", "--table", "events", "--format", "csv")), strict=True)
    assert not [cell for row in rows for cell in row if cell.startswith(("=", "-o"))]
    assert len(re.findall(r'^ +\d+ track .*"$', shown(recorded, "dump", "."), re.MULTILINE)) >= len(TEXTS)


def test_a_generated_filter_file_excludes_what_it_names(sandbox):
    program = f"""
        import time
        lib.Extrae_init()
        for text in {list(TEXTS)}:
            region = lib.Extrae_define_region(text, None, 0)
            for _ in range(1000):
                lib.Extrae_enter(region)
                lib.Extrae_leave(region)
        lib.Extrae_enter(lib.Extrae_define_region(b"kept", None, 0))
        time.sleep(0.01)
        """
    sandbox.record(program)
    shown(sandbox, "filter", ".", "--generate", "rules", "--share", "1%")
    assert not CONTROLS.search((sandbox / "rules").read_text(encoding="utf-8"))
    shown(sandbox, "filter", ".", "--rules", "rules", "-o", "cut.prv")
    trace = paraver_reader.read(sandbox / "cut.prv")
    left = {trace.labels[event.type, event.value] for event in trace.events if event.type == 60000900}
    assert left == {"kept", "End"}


def test_a_nul_and_an_escape_from_another_tool(sandbox):
    (sandbox / "in.prv").write_text(
        "#Paraver (01/01/24 at 00:00):9_ns:1(1):1:1(1:1)\n2:1:1:1:1:1:5:1\n2:1:1:1:1:2:5:0\n"
    )
    (sandbox / "in.pcf").write_text("EVENT_TYPE\n0 5 a\0b\nVALUES\n1 c\0d\n")
    (sandbox / "in.row").write_text("LEVEL THREAD SIZE 1\ne\0f\n")
    shown(sandbox, "convert", "in.prv", *(f"--output=out.{extension}" for extension in FORMATS_WRITTEN))
    assert paraver_reader.read(sandbox / "out.prv").labels[5, 1] == "c d"
    for trace in (perfetto_reader.read(sandbox / "out.pftrace"), otf2_reader.read(sandbox / "out.otf2")):
        assert [re.sub("\0", " ", text) for text in (trace.slices[0].name, trace.threads[0][-3:])] == ["c d", "e f"]
    (sandbox / "trace.txt").write_text("name\tsubmit\trealtime\tworkdir\nA\t1700000000000\t5\tgone\x1b[2J\0x\n")
    assert "such as gone [2J x" in shown(sandbox, "check", "trace.txt", with_messages=True)


@pytest.mark.parametrize("name", NAMES, ids=ascii)
def test_paths_through_the_commands_that_we_start(sandbox, name):
    """The name is that of the program, its directory, the raw files' prefix and the outputs."""
    (sandbox / name / "bin").mkdir(parents=True)
    program = sandbox / name / "bin" / name
    program.symlink_to(shutil.which("cat"))
    preload = {"LD_PRELOAD": str(BUILD / "lib/libextrae-io.so")}
    prefix = {} if "\n" in name else {"EXTRAE_PROGRAM_NAME": name}
    outputs = [f"{name}/{name}.{extension}" for extension in FORMATS_WRITTEN]
    sandbox.run(program, __file__, EXTRAE_OUTPUT=",".join(outputs), EXTRAE_DIR=name, **preload, **prefix)
    sandbox.run("extrae-cmd", *SCRIPT, EXTRAE_OUTPUT=f"{name} cmd.prv", EXTRAE_DIR="cmd", **prefix)
    shown(sandbox, "run", f"--output={name} run.prv", "--", BUILD / "bin/extrae-cmd", *map(str, SCRIPT))
    assert all((sandbox / path).is_file() for path in [*outputs, f"{name} cmd.prv", f"{name} run.prv"])
    otf2_reader.validate(os.fsencode(sandbox / outputs[2]))

    assert shown(sandbox, "check", "--", name).startswith("sound: 1 task")
    assert shown(sandbox, "check", f"./{name}/{name if prefix else 'TRACE'}.mpits").startswith("sound: 1 task")
    shown(sandbox, "check", f"./{name}/absent.mpit", status=1)
    assert not list(sandbox.directory.rglob("ran"))


def test_the_runtimes_own_messages(sandbox):
    def message(**settings):
        return sandbox.run("cat", __file__, LD_PRELOAD=str(BUILD / "lib/libextrae-io.so"), **settings).stderr

    refusal = message(EXTRAE_ON="1", EXTRAE_DIR="/dev/null/two\nlines\x1b[2J")
    assert "/dev/null/two lines [2J" in refusal
    assert refusal.count("\n") == 1
    assert message(EXTRAE_MODE="profile", EXTRAE_OUTPUT="a,b.html") == ""


def test_the_compiler_gets_each_word_as_it_is(sandbox):
    place = sandbox / "n=2,h $(touch ran) 'x'"
    (place / "bin").mkdir(parents=True)
    shutil.copy(BUILD / "bin/extrae", place / "bin")
    (place / "lib").symlink_to(BUILD / "lib")
    (sandbox / "cc").write_text("#!/bin/sh\nprintf '%s\\0' \"$@\"\n")
    (sandbox / "cc").chmod(0o755)
    names = [name for name in NAMES if name.isascii()]
    words = sandbox.run(place / "bin/extrae", "cc", *names, CC="./cc").stdout.split("\0")
    assert words[3 : 3 + len(names)] == names
    assert words[2].endswith(f"={place}/include/extrae/".replace(",", "\\,"))
    assert str(Path(place, "lib")) in words
    line = sandbox.run(place / "bin/extrae", "cc", "--show", *names, CC="./cc").stdout
    assert sandbox.run("sh", "-c", line).stdout.split("\0") == words
    assert not (sandbox / "ran").exists()
