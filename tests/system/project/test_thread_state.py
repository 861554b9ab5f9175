"""Each thread finds its own state, wherever the loader has put it."""

import paraver_reader
import pytest


@pytest.mark.parametrize("room", [0, 512], ids=["allocated for each thread", "at a fixed offset"])
def test_threads_of_a_host_that_loads_the_runtime_late(sandbox, room):
    sandbox.environment["GLIBC_TUNABLES"] = f"glibc.rtld.optional_static_tls={room}"
    sandbox.record("""
        import threading
        def work(kind):
            for value in range(1, 3001):
                event(kind, value)
        threads = [threading.Thread(target=work, args=(kind,)) for kind in (1001, 1002, 1003)]
        for thread in threads:
            thread.start()
        work(1000)
        for thread in threads:
            thread.join()
    """)
    sandbox.run("extrae", "merge", ".", "-o", "t.prv")
    events = paraver_reader.read(sandbox / "t.prv").events
    rows = set()
    for kind in range(1000, 1004):
        own = [event for event in events if event.type == kind]
        assert [event.value for event in own] == list(range(1, 3001))
        (row,) = {event.thread for event in own}
        rows.add(row)
    assert len(rows) == 4
