"""The cuda module on a real GPU. scripts/test-gpu runs it, and shows the figures that it prints."""

import statistics
import subprocess
import sys
from collections import Counter

import paraver_reader
import pytest
from cuda_traces import CALL, KERNEL, MEMORY, launched, slices
from threads_support import ROOT

TORCH = """
import torch
model = torch.nn.Sequential(torch.nn.Linear(512, 512), torch.nn.ReLU(), torch.nn.Linear(512, 10)).cuda()
optimizer = torch.optim.Adam(model.parameters())
def train():
    for _ in range(20):
        model(torch.randn(256, 512).cuda()).square().mean().backward()
        optimizer.step()
    torch.cuda.synchronize()
"""
PROFILED = """
with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
    train()
print(sum(event.device_type.name == "CUDA" for event in profile.events()))
"""


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    place = tmp_path_factory.mktemp("programs")
    for source in (ROOT / "samples/cuda/streams.cu", ROOT / "tests/host/modules/cuda/probe.cu"):
        subprocess.run(["nvcc", "-O2", "-arch=native", source, "-o", place / source.stem], check=True)
    return place


def traced(sandbox, *command, status=0, modules="cuda", **variables):
    result = sandbox.run("extrae", "run", "--with", modules, "-o", "t.prv", "--", *command, status=status, **variables)
    print(result.stderr)
    trace = paraver_reader.read(sandbox / "t.prv") if (sandbox / "t.prv").exists() else paraver_reader.Trace()
    trace.stdout, trace.stderr = result.stdout, result.stderr
    return trace


@pytest.mark.parametrize("modules", ["cuda", "cuda,pthread,io,heap"])
def test_the_sample(sandbox, programs, modules):
    trace = traced(sandbox, programs / "streams", modules=modules)
    assert trace.stdout == "5\n"
    assert "warning" not in trace.stderr
    kernels = slices(trace, KERNEL)
    assert Counter(each.name for each in kernels) == {"add<float>(float*, float)": 20, "reverse_blocks(float*)": 20}
    for kernel in kernels:
        assert (kernel.attributes["Grid x"], kernel.attributes["Block x"]) == (16384, 256)
        assert kernel.attributes.get("Shared memory per block") == (1024 if "reverse" in kernel.name else None)
    assert Counter((each.name, each.attributes["Bytes"]) for each in slices(trace, MEMORY)) == {
        ("Memset", 1 << 24): 4,
        ("Copy host to device", 1 << 24): 15,
        ("Copy device to host", 1 << 24): 15,
        ("Copy device to host", 4): 1,
    }
    arrows = launched(trace)
    assert len(arrows) == 30 + 5 + 35
    assert all(work for _, work in arrows)
    assert len({call.row for call, _ in arrows}) == 4


def test_durations_agree_with_cudas_events(sandbox, programs):
    trace = traced(sandbox, programs / "probe", "timed")
    ours = [kernel.end - kernel.begin for kernel in slices(trace, KERNEL)[1:]]
    differences = [int(theirs) - mine for theirs, mine in zip(trace.stdout.split(), ours, strict=True)]
    print("durations, ns:", ours, "events measure more by:", differences)
    assert all(abs(difference) < 20_000 for difference in differences)


def test_every_kernel_lies_between_its_launch_and_the_end_of_the_wait_for_it(sandbox, programs):
    trace = traced(sandbox, programs / "probe", "lockstep")
    calls = slices(trace, CALL)
    launches = [call for call in calls if call.name == "cudaLaunchKernel"]
    waits = [call for call in calls if call.name == "cudaDeviceSynchronize"]
    kernels = slices(trace, KERNEL)
    after = [kernel.begin - launch.begin for launch, kernel in zip(launches, kernels, strict=True)]
    before = [wait.end - kernel.end for wait, kernel in zip(waits, kernels, strict=False)]
    for name, gaps in (("launch to start", after), ("end to return", before)):
        print(name, "ns: least", min(gaps), "median", statistics.median(gaps), "negative", sum(g < 0 for g in gaps))
        print("  least in each tenth:", [min(gaps[at : at + 20_000]) for at in range(0, 200_000, 20_000)])
    assert len(kernels) == 200_001
    assert min(after) > 0
    assert min(before) > 0


def test_a_burst_of_launches_loses_nothing(sandbox, programs):
    command = [programs / "probe", "burst"]
    recording = ["extrae", "run", "--with", "cuda", "-o", "raw.mpits", "--"]
    for name, prefix in (("plain", []), ("traced", recording)):
        print(name, "ns for a launch:", sorted(int(sandbox.run(*prefix, *command).stdout) for _ in range(5)))
    trace = traced(sandbox, *command)
    assert len(slices(trace, KERNEL)) == len(trace.messages) == 200_001


def test_a_kill_loses_little(sandbox, programs):
    trace = traced(sandbox, programs / "probe", "die", status=137)
    kernels = slices(trace, KERNEL)
    lost_ns = trace.duration - kernels[-1].end
    print("launched", trace.stdout.strip(), "kept", len(kernels), "lost ms", lost_ns / 1e6)
    assert sum(call.name == "cudaLaunchKernel" for call in slices(trace, CALL)) == int(trace.stdout)
    assert lost_ns < 300e6


def test_fork_and_reset(sandbox, programs):
    assert [kernel.name for kernel in slices(traced(sandbox, programs / "probe", "fork"), KERNEL)] == ["nothing()"] * 3


def test_unfinished_work_is_reported(sandbox, programs):
    assert "had not finished" in traced(sandbox, programs / "probe", "unfinished").stderr


def test_hidden_devices(sandbox, programs):
    trace = traced(sandbox, programs / "probe", "timed", CUDA_VISIBLE_DEVICES="")
    assert trace.stdout == "no device\n"
    assert trace.stderr.count("not recording CUDA") == 1


def test_pytorch_has_as_much_work_as_its_own_profiler_finds(sandbox):
    pytest.importorskip("torch")
    expected = int(sandbox.run(sys.executable, "-c", TORCH + PROFILED).stdout)
    trace = traced(sandbox, sys.executable, "-c", TORCH + "train()")
    arrows = launched(trace)
    print("its profiler:", expected, "arrows:", len(arrows), Counter(call.name for call in slices(trace, CALL)))
    parameters = 4  # are copied before its profiler starts
    assert len(slices(trace, KERNEL) + slices(trace, MEMORY)) == len(arrows) == expected + parameters
    assert all(work for _, work in arrows)


def test_pytorchs_profiler_as_a_second_client(sandbox):
    pytest.importorskip("torch")
    trace = traced(sandbox, sys.executable, "-c", TORCH + PROFILED + "train()")
    print("its profiler:", trace.stdout, "ours:", len(slices(trace, KERNEL)))
    assert slices(trace, CALL)
