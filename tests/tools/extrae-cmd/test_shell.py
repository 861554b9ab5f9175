"""extrae-cmd, from an install."""

import paraver_reader
import perfetto_reader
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


def described(sandbox, text, **variables):
    """The names and attributes of a script's slices, and those of its marks."""
    assert script(sandbox, text + "\nextrae-cmd fini", EXTRAE_OUTPUT="t.pftrace", **variables).stderr == ""
    found = perfetto_reader.read(sandbox / "t.pftrace")
    slices = [(n, each.name) for n, each in enumerate(found.slices) if each.type in ("Region", "Work for span")]
    return [(name, found.arguments.get(n, {})) for n, name in slices], found.mark_arguments


def test_a_snapshot_leaves_the_recording_open(installed):
    steps = "init 0 1 emit 0 1000 1 snapshot first.prv 0 emit 0 1000 2 snapshot second.prv 3600 emit 0 1000 3 fini"
    assert installed.run("extrae-cmd", *steps.split()).stderr == ""
    assert pairs(paraver_reader.read(installed / "first.prv")) == [(0, 1)]
    assert pairs(paraver_reader.read(installed / "second.prv")) == [(0, 1), (0, 2)]
    assert pairs(merged(installed)) == [(0, 1), (0, 2), (0, 3)]
    assert "not written" in installed.run("extrae-cmd", "init", 0, 1, "snapshot", "no.format", 0, status=1).stderr


def test_a_call_that_began_before_a_snapshot_keeps_its_attributes(installed):
    script(installed, "extrae-cmd init 0 1 enter 0 copy files=3 bytes=70; sleep 0.02; extrae-cmd fini")
    installed.run("extrae", "snapshot", ".", "--last", "10ms", "-o", "end.pftrace")
    found = perfetto_reader.read(installed / "end.pftrace")
    assert {"files": 3, "bytes": 70, "unmeasured": 1} in found.arguments.values()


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


def test_a_value_is_a_number_only_if_it_reads_back_the_same(installed):
    numbers = {"7": 7, "-5": -5, "0": 0, "0.25": 0.25, "-1.5e-07": -1.5e-7, str(2**63 - 1): 2**63 - 1}
    texts = [
        "007",
        "+1",
        "-0",
        "1.10",
        "1.0",
        "0.0",
        "0.00001",
        "1e5",
        "0x10",
        "nan",
        "inf",
        str(2**63),
        "",
        "1 ",
        "a=b",
        "fini",
    ]
    words = " ".join(f"'k{n}={text}'" for n, text in enumerate([*numbers, *texts]))
    text = f"""extrae-cmd init 0 1 enter 0 a=b {words} forced:=7 twice=1
               extrae-cmd enter 0 inner leave 0 inner status=0; extrae-cmd attribute 0 twice=again
               long=$(seq -s, 9999); extrae-cmd mark 0 m one=$long two=$long three=$long n=1 leave 0 a=b"""
    (outer, inner), (mark,) = described(installed, text)
    expected = {f"k{n}": value for n, value in enumerate([*numbers.values(), *texts])}
    assert (outer, inner) == (("a=b", expected | {"forced": "7", "twice": "again"}), ("inner", {"status": 0}))
    long = ",".join(map(str, range(1, 10000)))[:8000]
    assert mark == {"one": long, "two": long, "three": long, "n": 1}


def test_spans_end_in_other_jobs_and_rows_work_for_them(installed):
    text = """extrae-cmd init 0 1
              for id in 1 2 3; do extrae-cmd begin-span "job $id" job id=$id; done
              for id in 1 2 3; do
                (extrae-cmd enter-span $id "job $id" attribute $id entered=1 enter $id step attribute $id of=$id
                 extrae-cmd leave $id step span-attribute "job $id" size=8 end-span "job $id" status=0
                 extrae-cmd leave-span $id "job $id") &
              done; wait"""
    slices, _ = described(installed, text)
    spans = [{"id": id, "entered": 1, "size": 8, "status": 0, "span": id} for id in (1, 2, 3)]
    assert slices[:3] == [("job", each) for each in spans]
    works = [[("job", {"for_span": id}), ("step", {"of": id})] for id in (1, 2, 3)]
    assert sorted([slices[n : n + 2] for n in (3, 5, 7)], key=str) == works
    assert not list(installed.directory.glob("extrae-cmd.*"))


def test_a_category_that_is_off_leaves_out_its_regions_with_their_attributes(installed):
    text = """extrae-cmd init 0 2 enter 0 outer enter 1 other
              extrae-cmd in io enter 0 flush wrong=1; extrae-cmd attribute 0 wrong=2 attribute 1 right=1
              extrae-cmd in net enter 0 flush; extrae-cmd attribute 0 right=2 enter 0 plain leave 0 plain leave 0 flush
              EXTRAE_CATEGORIES=io extrae-cmd leave 0 flush wrong=3 attribute 0 right=3
              extrae-cmd in io begin-span s s enter-span 0 s attribute 0 wrong=4 leave-span 0 s end-span s wrong=5
              extrae-cmd leave 0 outer leave 1 other"""
    slices, _ = described(installed, text, EXTRAE_CATEGORIES="-io")
    assert slices == [("outer", {"right": 3}), ("other", {"right": 1}), ("flush", {"right": 2}), ("plain", {})]


def test_the_id_of_a_span_must_be_open_or_free(installed):
    script(installed, "extrae-cmd init 0 1 begin-span old job init 0 1 begin-span a job")
    for words, message in (
        ("begin-span a job", "'a' is open already"),
        ("end-span old", "no span with the id 'old' is open"),
        ("leave-span 0 a", "row 0 has not entered"),
        ("end-span a begin-span a job end-span a end-span a", "no span with the id 'a' is open"),
    ):
        assert message in installed.run("extrae-cmd", *words.split(), status=1).stderr
    assert described(installed, "true")[0] == [("job", {"span": 1}), ("job", {"span": 2})]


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
        ("attribute 0 fini", "attribute takes THREAD KEY=VALUE..."),
        ("enter 0 a :=1", "':=1' has no key"),
        ("emit 0 1 1 a=1", "follows none that takes attributes"),
        ("in io mark 0 a", "in takes CATEGORY, and then enter or begin-span"),
        ("emitt", "'emitt' is not a verb"),
    ],
)
def test_wrong_usage_does_nothing(installed, words, message):
    assert message in installed.run("extrae-cmd", "init", 0, 1, *words.split(), status=2).stderr
    assert not list(installed.directory.iterdir())


def test_emit_needs_an_open_recording(installed):
    assert "run init first" in installed.run("extrae-cmd", "emit", 0, 1, 1, status=1).stderr
    assert "run init first" in script(installed, "extrae-cmd init 0 1 fini emit 0 1 1", status=1).stderr


def test_only_fini_writes_the_output(installed):
    assert script(installed, "extrae-cmd init 0 1 enter 0 a; true", EXTRAE_OUTPUT="out.prv").stderr == ""
    assert not (installed / "out.prv").exists()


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
    assert {path.name for path in installed.directory.iterdir()} == {
        "a.out",
        "out.extrae",
        "out.prv",
        "out.pcf",
        "out.row",
    }
