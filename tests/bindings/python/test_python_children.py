"""Child processes end up in their parent's trace."""

import perfetto_reader
import pytest
from python_programs import PACKAGES, PYTHON, regions, run, trace

METHODS = ("fork", "spawn", "forkserver")
PROGRAM = """
    import concurrent.futures, extrae, multiprocessing, os, sys, threading, time

    def work(name):
        with extrae.region(name): pass

    def after_the_main_thread():
        threading.main_thread().join()
        work("late thread")

    def parent_of(context):
        threading.Thread(target=after_the_main_thread).start()
        child = context.Process(target=work, args=("grandchild",), name="small")
        child.start(); child.join()

    def family(context, name):
        work("parent")
        child = context.Process(target=parent_of, args=(context,))
        child.start(); child.join()
        with context.Pool(2) as pool:
            pool.map(work, [name] * 4)
        with concurrent.futures.ProcessPoolExecutor(2, context) as executor:
            list(executor.map(work, ["executor"] * 4))

    if __name__ == "__main__":
        context = multiprocessing.get_context(sys.argv[1])
        if sys.argv[2] == "environment":
            family(context, "one")
        else:
            with extrae.Session("one.pftrace", keep_mpits=False):
                family(context, "one")
            with context.Pool(1) as pool:
                assert not pool.apply(extrae.is_recording)
            with extrae.Session("two.pftrace"):
                os.chdir("elsewhere")
                family(context, "two")
"""


def check_family(sandbox, name):
    found = regions(perfetto_reader.read(sandbox / f"{name}.pftrace"))
    expected = ["parent", "grandchild", "late thread", *[name, "executor"] * 4]
    assert sorted(each[1] for each in found) == sorted(expected)
    assert ("small", "grandchild", 0) in found


@pytest.mark.parametrize("method", METHODS)
def test_children_follow_the_environment(sandbox, method):
    assert run(sandbox, PROGRAM, method, "environment", EXTRAE_OUTPUT="one.pftrace").stderr == ""
    check_family(sandbox, "one")


@pytest.mark.parametrize("method", METHODS)
def test_children_follow_each_session(sandbox, method):
    (sandbox / "elsewhere").mkdir()
    assert run(sandbox, PROGRAM, method, "sessions").stderr == ""
    check_family(sandbox, "one")
    check_family(sandbox, "two")
    assert not list((sandbox / "elsewhere").iterdir())


POOL = """
    import extrae, multiprocessing, os, subprocess, sys

    def work(_):
        with extrae.region("job"): pass

    if __name__ == "__main__":
        os.chdir("elsewhere")
        with multiprocessing.get_context(sys.argv[1]).Pool(2, maxtasksperchild=2) as pool:
            pool.map(work, range(7), 1)
        subprocess.run([sys.executable, "-c", "import extrae\\nwith extrae.region('job'): pass"], env={**os.environ})
"""


@pytest.mark.parametrize("method", METHODS)
def test_a_parent_that_records_nothing_gathers_its_children(sandbox, method):
    (sandbox / "elsewhere").mkdir()
    assert run(sandbox, POOL, method, EXTRAE_OUTPUT="t.pftrace").stderr == ""
    assert [each[1] for each in regions(perfetto_reader.read(sandbox / "t.pftrace"))] == ["job"] * 8
    assert not list((sandbox / "elsewhere").iterdir())


def test_the_command_collects_children(sandbox):
    run(sandbox, PROGRAM, "fork", "environment")
    command = [PYTHON, "-B", "-m", "extrae", "run", "-o", "one.pftrace", "--", PYTHON, "-B", "program.py"]
    assert "warning" not in sandbox.run(*command, "spawn", "environment", PYTHONPATH=PACKAGES).stderr
    assert not list(sandbox.directory.glob("*.raw-*"))
    check_family(sandbox, "one")


def test_a_busy_worker_is_still_killed_and_keeps_its_events(sandbox):
    said = run(
        sandbox,
        """
        import extrae, multiprocessing, signal
        context = multiprocessing.get_context("fork")
        has_begun = context.Semaphore(0)
        def hang():
            with extrae.region("stuck"):
                has_begun.release()
                signal.pause()
        with extrae.Session("t.pftrace"), context.Pool(1) as pool:
            pool.apply_async(hang)
            has_begun.acquire()
        """,
    ).stderr
    assert "closed 1 region still open at the end of a thread or process" in said
    assert regions(perfetto_reader.read(sandbox / "t.pftrace")) == [("ForkPoolWorker-1", "stuck", 0)]


def test_a_message_reaches_a_child_whose_task_is_unknown(sandbox):
    found = trace(
        sandbox,
        """
        import extrae, multiprocessing
        extrae.send(extrae.ANY_PARTNER, tag=5)
        child = multiprocessing.get_context("fork").Process(target=extrae.receive, args=(extrae.ANY_PARTNER, 5))
        child.start(); child.join()
        """,
    )
    assert [(each.sender, each.receiver, each.tag) for each in found.messages] == [(0, 1, 5)]
