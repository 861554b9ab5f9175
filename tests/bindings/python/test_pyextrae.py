"""Programs that were written for Extrae's Python modules."""

import paraver_reader
import pytest
from python_programs import run, trace
from working_counter import working_counter


def events_in(path, below=1000):
    return [(each.thread, each.type, each.value) for each in paraver_reader.read(path).events if each.type < below]


@pytest.mark.parametrize("flavour", ["sequential", "multiprocessing", "pthreads", "mpi", "openmp", "cuda"])
def test_each_flavour_records_events(sandbox, flavour):
    program = f"""
        import pyextrae.{flavour} as pyextrae
        pyextrae.event(1, 10); pyextrae.eventandcounters(2, 20)
        pyextrae.shutdown(); pyextrae.event(9, 9); pyextrae.restart()
        pyextrae.nevent([3, 4, 9], [30, 40]); pyextrae.neventandcounters([5], [50, 9])
    """
    assert run(sandbox, program, EXTRAE_OUTPUT="t.prv").stderr == ""
    assert events_in(sandbox / "t.prv") == [(0, kind, kind * 10) for kind in range(1, 6)]


def test_only_the_calls_with_counters_read_them(sandbox):
    counter = working_counter()
    program = "import pyextrae.sequential as p; p.eventandcounters(1, 1); p.event(2, 1); p.neventandcounters([3], [1])"
    run(sandbox, program, EXTRAE_OUTPUT="t.prv", EXTRAE_COUNTERS=counter.name)
    events = paraver_reader.read(sandbox / "t.prv").events
    readings = {event.time for event in events if event.type == counter.type}
    assert [event.time in readings for event in events if event.type < 1000] == [True, False, True]


@pytest.mark.parametrize(("variables", "cause"), [({}, "tracing is off"), ({"EXTRAE_CONFIG_FILE": "no.xml"}, "no.xml")])
def test_a_missing_configuration_is_reported_and_the_program_runs(sandbox, variables, cause):
    result = run(sandbox, "import pyextrae.sequential as p; p.event(1, 1); print('ran')", **variables)
    assert result.stdout == "ran\n"
    assert cause in result.stderr


def test_ranks_are_tasks_and_old_files_stay(sandbox):
    (sandbox / "set-0").mkdir()
    (sandbox / "set-0/old").touch()
    for rank in "10":
        program = f"import pyextrae.multiprocessing, pyextrae.mpi as p; p.event(1, 1{rank})"
        run(sandbox, program, EXTRAE_ON="1", PMI_RANK=rank, PMI_SIZE="2", SLURM_PROCID="0")
    assert sandbox.run("extrae", "merge", "TRACE.mpits", "-o", "t.prv").stderr.count("warning") == 0
    assert sorted(events_in(sandbox / "t.prv")) == [(0, 1, 10), (1, 1, 11)]
    assert (sandbox / "set-0/old").exists()


@pytest.mark.parametrize("has_c_calls", [False, True])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "latin-1"])
def test_listed_functions_are_traced(sandbox, has_c_calls, encoding):
    (sandbox / "list").write_bytes("outer\r\n\r\n# café\r\n inner # why\r\nsorted".encode(encoding))
    (sandbox / "extrae.xml").write_text('<trace enabled="yes"><user-functions enabled="yes" list="list"/></trace>')
    program = """
        import pyextrae.multiprocessing, multiprocessing, threading
        def inner(): sorted([])
        def unlisted(): inner()
        def outer(): unlisted()
        if __name__ == "__main__":
            outer()
            for worker in (threading.Thread, multiprocessing.get_context("fork").Process):
                worker = worker(target=inner); worker.start(); worker.join()
    """
    found = trace(sandbox, program, EXTRAE_CONFIG_FILE="extrae.xml", EXTRAE_PY_CEVENTS=str(int(has_c_calls)))
    calls = [(each.thread, each.name, each.depth) for each in found.slices if each.type == "Python function"]
    python_calls = [(0, "outer", 0), (0, "inner", 1), (1, "inner", 0), (2, "inner", 0)]
    assert [each for each in calls if each[1] != "sorted"] == python_calls
    assert ((0, "sorted", 2) in calls) == has_c_calls
    sandbox.run("extrae", "merge", ".", "-o", "t.prv")
    numbers = [value for _, kind, value in events_in(sandbox / "t.prv", 2**32) if kind == 60000100]
    assert numbers[:3] == [1, 2, 3 if has_c_calls else 0]


def test_a_mistake_in_the_list_is_named(sandbox):
    (sandbox / "list").write_bytes(b"outer\ncaf\xe9\n")
    result = run(sandbox, "import pyextrae.sequential", EXTRAE_ON="1", EXTRAE_FUNCTIONS="list")
    assert "list:2: the line is neither UTF-8 nor UTF-16" in result.stderr


def test_profile_counts_calls(sandbox):
    program = """
        import pyextrae.profile as profile
        def counted(): pass
        counted(); profile.pyEx_profile_pause(); counted(); profile.pyEx_profile_restart(); counted()
    """
    result = run(sandbox, program)
    assert result.stdout == ""
    assert ["2", "counted", f"{sandbox / 'program.py'}:3"] in [line.split() for line in result.stderr.splitlines()]


def test_a_listed_function_that_returns_during_a_pause_has_its_end(sandbox):
    (sandbox / "list").write_text("pauses\nafter")
    program = """
        import extrae, pyextrae.sequential
        def pauses(): extrae.pause()
        def after(): pass
        pauses(); extrae.resume(); after()
    """
    found = trace(sandbox, program, EXTRAE_FUNCTIONS="list", EXTRAE_ON="1")
    calls = [(each.name, each.depth) for each in found.slices if each.type == "Python function"]
    assert calls == [("pauses", 0), ("after", 0)]
