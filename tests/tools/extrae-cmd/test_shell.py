"""extrae-cmd, from an install."""

import paraver_reader
import pytest
from consumers import SOURCE


def script(sandbox, text, **options):
    return sandbox.run("bash", "-ec", text, **options)


def merged(sandbox, source="TRACE.mpits"):
    """The raw files must be flawless."""
    assert all("info:" in line for line in sandbox.run("extrae", "check", source).stderr.splitlines())
    sandbox.run("extrae", "merge", source, "-o", "out.prv")
    return paraver_reader.read(sandbox / "out.prv")


def pairs(trace, event_type=1000):
    return [(event.thread, event.value) for event in trace.events if event.type == event_type]


def test_the_sample(installed):
    assert installed.run(SOURCE / "samples/shell/compress.sh", EXTRAE_OUTPUT="out.prv").stderr == ""
    trace = paraver_reader.read(installed / "out.prv")
    assert trace.threads == ["Level 1", "Level 6", "Level 9"]
    assert trace.type_names[1000] == "Compressed bytes"
    assert dict(pairs(trace))[2] == int(script(installed, "seq 100000 | gzip -9 | wc -c").stdout)
    regions = sorted((row, trace.labels[60000900, value]) for row, value in pairs(trace, 60000900))
    assert regions == [(row, name) for row in range(3) for name in ("End", "gzip")]
    assert trace.labels[60000901, pairs(trace, 60000901)[0][1]] == "all done"
    assert not list(installed.directory.glob("extrae-cmd.*"))


@pytest.mark.parametrize("on", ["", "1"])
def test_threads_pick_rows_and_values_keep_64_bits(installed, on):
    text = """extrae-cmd init 0 3; extrae-cmd emit 1 1000 5000000000
              extrae-cmd emit 0 1000 -5 name-value 1000 -5 fini emit 1 1000 18446744073709551615 fini"""
    script(installed, text, EXTRAE_ON=on)
    trace = merged(installed)
    assert pairs(trace) == [(1, 5_000_000_000), (0, -5), (1, -1)]
    assert trace.labels[1000, -5] == "fini"
    assert len(trace.threads) == 3
    assert [event.value for event in trace.events if event.type in {40000001, 1000}][-1] == 0


def test_background_jobs_lose_nothing_and_a_killed_script_needs_no_fini(installed):
    text = """extrae-cmd init 0 2
              for job in 0 1 2 3; do for n in {1..40}; do extrae-cmd emit $((job % 3)) 100$job $n; done & done
              wait; kill -KILL $$"""
    script(installed, text, status=-9)
    trace = merged(installed)
    for job in range(4):
        assert pairs(trace, 1000 + job) == [(job % 3, value) for value in range(1, 41)]


def test_what_a_killed_writer_left_is_written_over(installed):
    script(installed, "extrae-cmd init 0 1 emit 0 1000 1; cp extrae-cmd.* before; extrae-cmd mark 0 uncommitted")
    script(installed, "cp before extrae-cmd.*; extrae-cmd emit 0 1000 2")
    trace = merged(installed)
    assert (pairs(trace), pairs(trace, 60000901)) == ([(0, 1), (0, 2)], [])


def test_many_events_make_one_file(installed):
    script(installed, "extrae-cmd init 0 1; seq -f 'emit 0 1000 %.0f' 100000 | xargs -n 4000 extrae-cmd")
    assert len(list((installed / "set-0").iterdir())) == 1
    assert pairs(merged(installed)) == [(0, value) for value in range(1, 100001)]


def test_an_event_that_cannot_be_written_is_counted(installed):
    script(installed, "extrae-cmd init 0 1 emit 0 1000 1")
    assert "File too large" in script(installed, "ulimit -f 5; extrae-cmd mark 0 $(seq -s, 999)", status=1).stderr
    assert "lost 1 record" in installed.run("extrae", "merge", ".", "-o", "out.prv").stderr
    assert pairs(paraver_reader.read(installed / "out.prv")) == [(0, 1)]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("emit 0 1000 1x", "VALUE must be a whole number"),
        ("emit 0 1000 18446744073709551616", "VALUE must be"),
        ("emit 0 4294967296 1", "TYPE must be a whole number from 0 to 4294967295"),
        ("emit -1 1000 1", "THREAD must be"),
        ("init 0 0", "NTHREADS must be"),
        ("emit 0 1000", "emit takes THREAD TYPE VALUE"),
        ("emitt", "'emitt' is not a verb"),
    ],
)
def test_wrong_usage_does_nothing(installed, words, message):
    assert message in installed.run("extrae-cmd", "init", 0, 1, *words.split(), status=2).stderr
    assert not list(installed.directory.iterdir())


def test_emit_needs_an_open_recording(installed):
    assert "run init first" in installed.run("extrae-cmd", "emit", 0, 1, 1, status=1).stderr
    assert "run init first" in script(installed, "extrae-cmd init 0 1 fini emit 0 1 1", status=1).stderr


def test_an_output_that_fails_is_a_failure(installed):
    result = installed.run("extrae-cmd", "init", 0, 1, "fini", status=1, EXTRAE_OUTPUT="out.unknown")
    assert "the events are kept" in result.stderr


def test_settings_place_the_files_and_join_the_tasks(installed):
    text = """export EXTRAE_DIR=$PWD/raw EXTRAE_PROGRAM_NAME=JOB; top=$PWD; mkdir elsewhere
              EXTRAE_RUN_ID=old extrae-cmd init 2 1 emit 0 1000 9 fini
              export EXTRAE_RUN_ID=new
              for task in 0 1; do EXTRAE_CMD_PREFIX=$top/$task- extrae-cmd init $task 1; done
              cd elsewhere
              for task in 1 0; do EXTRAE_CMD_PREFIX=$top/$task- extrae-cmd emit 0 1000 1$task; done"""
    script(installed, text)
    assert pairs(merged(installed, "raw/JOB.mpits")) == [(1, 11), (0, 10)]


def test_a_second_run_does_not_mix_with_the_first(installed):
    script(installed, "extrae-cmd init 0 1 emit 0 1000 1; extrae-cmd init 0 1 emit 0 1000 2; true")
    assert pairs(merged(installed)) == [(0, 2)]


def test_two_scripts_that_share_a_state_file_are_told(installed):
    result = script(installed, "extrae-cmd init 0 1; sh -c 'extrae-cmd init 1 1; true'; true")
    assert "EXTRAE_CMD_PREFIX" in result.stderr


@pytest.mark.parametrize("flags", [[], ["--preload"]])
def test_a_script_and_its_programs_are_one_trace_under_run(installed, prefix, flags):
    installed.run("cc", SOURCE / "samples/hello/hello.c", f"-I{prefix}/include", f"-L{prefix}/lib", "-lextrae")
    text = "extrae-cmd init 0 1 emit 0 1000 7; ./a.out; cd /; extrae-cmd emit 0 1000 8"
    installed.run("extrae", "run", *flags, "-o", "out.prv", "sh", "-ec", text)
    assert pairs(paraver_reader.read(installed / "out.prv")) == [(0, 7), (1, 1), (1, 2), (1, 0), (0, 8)]
    assert {path.name for path in installed.directory.iterdir()} == {"a.out", "out.prv", "out.pcf", "out.row"}
