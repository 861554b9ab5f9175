"""The cuda module without a GPU: synthetic records from a stand-in for CUPTI, and the real one's refusal."""

import json
import sys
import textwrap
from collections import Counter
from pathlib import Path

import otf2_reader
import paraver_reader
import perfetto_reader
import pytest
from cuda_traces import BYTES, CALL, KERNEL, launched, slices
from reports import rows
from threads_support import BUILD, ROOT, build, state_at

pytestmark = pytest.mark.skipif(
    not (BUILD / "lib/libextrae-cuda.so").exists(), reason="the build found no CUPTI headers"
)
needs_no_gpu = pytest.mark.skipif(Path("/dev/nvidiactl").exists(), reason="this machine has a GPU")
STAND_IN = {"LD_LIBRARY_PATH": str(BUILD / "tests/cuda"), "PYTHONPATH": str(ROOT / "tests/host/modules/cuda")}
INJECTING = """
    #include <dlfcn.h>
    int main(void) {
      int (*start)(void) = dlsym(dlopen(getenv("CUDA_INJECTION64_PATH"), RTLD_NOW), "InitializeInjection");
      CHECK(start() == 1 && start() == 1);
      Extrae_event(1000, 1);
    }"""


def run(sandbox, *command, status=0, outputs=("t.prv",), **variables):
    options = [word for output in outputs for word in ("-o", output)]
    result = sandbox.run("extrae", "run", "--with", "cuda", *options, "--", *command, status=status, **variables)
    return [line for line in result.stderr.splitlines() if "wrote t." not in line]


def play(sandbox, program, **options):
    (sandbox / "program.py").write_text("from played_cuda import *\n" + textwrap.dedent(program))
    messages = run(sandbox, sys.executable, "-B", "program.py", **options, **STAND_IN)
    trace = paraver_reader.read(sandbox / "t.prv")
    trace.warnings = "\n".join(messages)
    return trace


def names(trace, event_type=KERNEL):
    return [each.name for each in slices(trace, event_type)]


def test_work_reaches_every_format_and_the_report(sandbox):
    trace = play(
        sandbox,
        """
        kernel(launch(), "_Z5scaleIfEvPT_", (4, 3, 2, 64, 2, 1, 100, 28, 40), duration=5000)
        copy(launch("cudaMemcpyAsync_v3020"), 5 << 30, 1, stream=8)
        copy(launch("cudaMemcpyAsync_v3020"), 64, 10, device=1)
        memset(launch("cudaMemset_v3020"), 256, stream=9)
        kernel(launch("cudaLaunchKernel_ptsz_v7000"), "f", stream=10)
        """,
        outputs=("t.prv", "t.pftrace", "t.otf2", "t.html"),
    )
    assert trace.warnings == ""
    shape = {"Grid x": 4, "Grid y": 3, "Grid z": 2, "Block x": 64, "Block y": 2}
    shape |= {"Shared memory per block": 128, "Registers per thread": 40}
    plain = {"Grid x": 1, "Block x": 32, "Registers per thread": 16}
    expected = [
        ("cudaLaunchKernel", "GPU 0 stream 7", "scale<float>(float*)", 5000, shape),
        ("cudaMemcpyAsync", "GPU 0 stream 8", "Copy host to device", 1000, {"Bytes": 5 << 30}),
        ("cudaMemcpyAsync", "GPU 1 stream 7", "Copy peer to peer", 1000, {"Bytes": 64}),
        ("cudaMemset", "GPU 0 stream 9", "Memset", 1000, {"Bytes": 256}),
        ("cudaLaunchKernel", "GPU 0 stream 10", "f", 1000, plain),
    ]
    perfetto = perfetto_reader.read(sandbox / "t.pftrace")
    assert [
        (call.name, perfetto.threads[work.row], work.name, pytest.approx(work.end - work.begin, abs=2), work.attributes)
        for call, work in launched(trace)
    ] == expected
    assert len(perfetto.flows) == 5
    on_gpu = {each.name: perfetto.arguments.get(at) for at, each in enumerate(perfetto.slices) if each.thread > 1}
    assert on_gpu == {name: attributes for _, _, name, _, attributes in expected}
    otf2_reader.validate(sandbox / "t.otf2")
    assert {each.name for each in otf2_reader.read(sandbox / "t.otf2").slices} >= {*on_gpu, "cudaLaunchKernel"}
    report = json.dumps(json.loads(sandbox.run("extrae", "report", "t.prv", "--format", "json").stdout))
    assert all(name in report for name in (*on_gpu, "cudaMemcpyAsync"))


def test_sizes_have_the_same_statistics_in_a_trace_and_a_profile(sandbox):
    play(sandbox, "for size in (100, 0, 500): copy(launch('cudaMemcpyAsync_v3020'), size, 1)")
    command = (sys.executable, "-B", "program.py")
    assert "warning" not in "".join(
        run(sandbox, *command, outputs=("t.html",), EXTRAE_MODE="profile", EXTRAE_DIR="profile", **STAND_IN)
    )
    for source in ("t.prv", "profile"):
        found = rows(sandbox, source, "events", "type", "count", "min", "mean", "max")
        assert (BYTES, 3, 0, 200, 500) in found
        assert ("Copy host to device", 3) in rows(sandbox, source, "regions", "region", "calls")


def test_outermost_calls_are_on_their_threads_with_states(sandbox):
    trace = play(
        sandbox,
        """
        import threading
        cupti.stand_in_call(b"cudaMalloc_v3020", 99, 1)
        with call("cudaMalloc_v3020"), call("cuMemAlloc_v2"):
            pass
        with call("cudaGetDevice_v3020"):
            pass
        with call("cudaDeviceSynchronize_v3020"):
            thread = threading.Thread(target=lambda: kernel(launch("cuLaunchKernel"), "driven"))
            thread.start()
            thread.join()
        """,
    )
    calls = slices(trace, CALL)
    assert [(each.name, each.row > 0, state_at(trace, each.row, each.end - 1)) for each in calls] == [
        ("cudaMalloc", False, 30),
        ("cudaDeviceSynchronize", False, 5),
        ("cuLaunchKernel", True, 32),
    ]
    assert trace.labels[CALL, 4] == "cudaDeviceSynchronize"
    assert [(call.name, work.name) for call, work in launched(trace)] == [("cuLaunchKernel", "driven")]


def test_a_graphs_kernels_keep_their_attributes_in_any_order_and_overlap(sandbox):
    trace = play(
        sandbox,
        """
        import random
        graph, now = launch("cudaGraphLaunch_v10000"), cupti.stand_in_now()
        for index in random.Random(1).sample(range(1, 501), 500):
            shape = (index, 1, 1, 32, 1, 1, 0, 0, 16)
            kernel(graph, f"k{index}", shape, start=now + 1000 * index, duration=1500 if index % 3 else 1000)
        """,
    )
    kernels = slices(trace, KERNEL)
    assert [(each.name, each.attributes["Grid x"]) for each in kernels] == [(f"k{n}", n) for n in range(1, 501)]
    assert len({each.row for each in kernels}) == 2
    assert Counter(event.value > 0 for event in trace.events if event.type == 63000901) == {True: 500, False: 500}
    assert len(trace.messages) == 1
    assert trace.warnings == ""


def test_a_pause_goes_by_the_launch_and_fini_collects(sandbox):
    trace = play(
        sandbox,
        """
        runtime.Extrae_init()
        runtime.Extrae_shutdown()
        paused = launch()
        runtime.Extrae_restart()
        kernel(paused, "left out")
        recording = launch()
        runtime.Extrae_shutdown()
        kernel(recording, "kept")
        runtime.Extrae_fini()
        os._exit(0)
        """,
    )
    assert names(trace) == ["kept"]
    assert len(trace.messages) == 1
    assert trace.warnings == ""


def test_losses_are_counted(sandbox):
    trace = play(sandbox, 'cupti.stand_in_drop(40)\nfor _ in "ab": kernel(launch(), "running", start=0, duration=0)')
    assert names(trace) == []
    assert all(text in trace.warnings for text in ("CUPTI dropped", "had not finished", "42 records"))


def test_work_survives_a_kill(sandbox):
    trace = play(
        sandbox,
        """
        import time
        kernel(launch(), "first")
        for name in ("second", "third"):  # the collection that takes one has recorded the one before
            while cupti.stand_in_waiting():
                time.sleep(0.01)
            kernel(launch(), name)
        os.kill(os.getpid(), 9)
        """,
        status=137,
    )
    assert names(trace)[0] == "first"
    assert names(trace, CALL) == ["cudaLaunchKernel"] * 3


def test_a_forked_child_leaves_the_records_to_its_parent(sandbox):
    trace = play(
        sandbox,
        """
        kernel(launch(), "once")
        if os.fork() == 0:
            ctypes.CDLL(None).exit(0)
        assert os.wait()[1] == 0
        """,
        PYTHONWARNINGS="ignore",
    )
    assert names(trace) == ["once"]
    assert trace.warnings == ""


@pytest.mark.parametrize(
    ("variable", "value", "reason"),
    [
        ("STAND_IN_VERSION", "130600", "version 130600"),
        ("STAND_IN_VERSION", "17", "version 17"),
        ("STAND_IN_SUBSCRIBE", "39", "another tool"),
        ("STAND_IN_ENABLE", "999", "STAND_IN_ERROR"),
    ],
)
def test_an_unusable_cupti_costs_one_warning(sandbox, variable, value, reason):
    trace = play(sandbox, 'kernel(launch(), "k", start=1)\nruntime.Extrae_mark(b"ran")', **{variable: value})
    assert reason in trace.warnings
    assert len(trace.warnings.splitlines()) == 1
    assert names(trace) == names(trace, CALL) == []


@needs_no_gpu
def test_the_real_cupti_without_a_gpu(sandbox):
    build(sandbox, INJECTING)
    (warning,) = run(sandbox, "./app")
    assert "not recording CUDA: CUPTI does not start (CUPTI_ERROR_" in warning


@needs_no_gpu
def test_only_cuda_programs_hear_of_a_missing_driver(sandbox):
    build(sandbox, '__attribute__((section(".nv_fatbin"))) char code[8]; int main(void) { Extrae_event(1000, 1); }')
    (warning,) = run(sandbox, "bash", "-c", "ls && ./app && ! grep cupti /proc/$$/maps && true")
    assert "not recording CUDA: there is no" in warning


def test_extraes_library_name_starts_it(sandbox):
    (sandbox / "program.py").write_text('from played_cuda import *\nkernel(launch(), "k")')
    preload = str(BUILD / "lib/libcudatrace.so")
    sandbox.run(sys.executable, "-B", "program.py", LD_PRELOAD=preload, EXTRAE_OUTPUT="t.prv", **STAND_IN)
    assert names(paraver_reader.read(sandbox / "t.prv")) == ["k"]
