"""Efficiency and the critical path of real programs whose imbalance and waits are drawn from a seed."""

import random
from itertools import combinations
from pathlib import Path

import pytest
from conftest import BUILD, SUPPORT
from mpi_jobs import Mpi
from reports import pick, report

PROGRAM = Path(__file__).with_name("planted.c")
LIBRARY = (f"-I{SUPPORT.parents[1]}/include", f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib", "-lextrae", "-pthread")
OTHERS = ("pthread", "io", "heap", "sampling")
COMBINATIONS = [modules for count in range(len(OTHERS) + 1) for modules in combinations(OTHERS, count)]
STEPS = 3


def each(combined):
    return pytest.mark.parametrize("others", combined, ids=lambda others: "+".join(others) or "alone")


def require(modules):
    for module in modules:
        if not (BUILD / f"lib/libextrae-{module}.so").exists():
            pytest.skip(f"the {module} module was not built")


def tables(sandbox, modules, *command):
    """They are the same from the raw files and from the .prv."""
    require(modules)
    chosen = ["--with", ",".join(modules)] if modules else []
    sandbox.run("extrae", "run", "--keep-raw", *chosen, "-o", "t.prv", "--", *command, OMP_WAIT_POLICY="passive")
    raw, read_back = (
        report(sandbox, source, "efficiency", "critical-path")
        for source in (next(sandbox.directory.glob("*.raw-*")), "t.prv")
    )
    assert raw["efficiency"] == read_back["efficiency"]
    assert raw["critical-path"]["parts"] == read_back["critical-path"]["parts"]
    return raw


def run(sandbox, plan, modules, *command):
    """The tables, and by worker what the program measured: (begin, end, CPU time) by name."""
    found = tables(sandbox, modules, *command, len(plan), *(time for step in plan for time in step))
    truth = [
        {name: tuple(map(int, times)) for name, *times in map(str.split, file.read_text().splitlines())}
        for file in sorted(sandbox.directory.glob("truth-*"))
    ]
    workers, ranks = truth[: len(plan[0])], [rank["all"] for rank in truth[len(plan[0]) :]]
    return found, workers, max(end for _, end, _ in ranks) - min(begin for begin, _, _ in ranks)


def assert_path_has(found, pieces):
    """Those pieces of work for as long as they took, and no other."""
    sums = dict(pick(found["critical-path"]["parts"]["critical-path-regions"], "region", "duration_ns"))
    assert {name for name in sums if name.startswith("work-")} == set(pieces), found["critical-path"]["rows"]
    for name, (begin, end, _) in pieces.items():
        assert sums[name] == pytest.approx(end - begin, rel=0.3)


@each(COMBINATIONS)
@pytest.mark.parametrize("kind", ["mpi", "openmp", "mpi+openmp"])
def test_planted_imbalance(sandbox, kind, others):
    draw, modules = random.Random(f"{kind} {others}"), kind.split("+")
    count = 2 ** len(modules)
    plan = [[draw.randint(1, 15) for _ in range(count)] for _ in range(STEPS)]
    for step in plan:
        step[draw.randrange(count)] = draw.randint(50, 70)
    options = (*LIBRARY, *(["-fopenmp"] if "openmp" in modules else []))
    if "mpi" in modules:
        mpi = Mpi("openmpi").require()
        command = [*mpi.launcher(2), mpi.compile(sandbox, PROGRAM, "-DWITH_MPI", *options)]
    else:
        sandbox.run("gcc", "-g", PROGRAM, "-o", "program", *options)
        command = ["./program"]
    found, workers, runtime = run(sandbox, plan, [*modules, *others], *command)

    row = found["efficiency"]["rows"][-1]
    useful = [sum(end - begin for begin, end, _ in worker.values()) for worker in workers]
    assert row["threads"] == count
    assert row["threads_left_out"] >= ("pthread" in others)
    steps = [[(name, own[name]) for own in workers for name in own if name[5] == str(step)] for step in range(STEPS)]
    longest = dict(max(step, key=lambda piece: piece[1][1]) for step in steps)
    # A primary thread also has what lies between the steps and around them, which the program does not measure.
    rest = row["runtime_ns"] - sum(end - begin for begin, end, _ in longest.values())
    assert runtime <= row["runtime_ns"] * 1.05
    assert sum(useful) / count * 0.9 <= row["mean_useful_ns"] <= sum(useful) / count * 1.05 + abs(rest)
    if kind == "mpi+openmp":
        product = row["mpi_efficiency_percent"] * row["openmp_efficiency_percent"] / 100
        assert product == pytest.approx(row["parallel_efficiency_percent"])
    assert_path_has(found, longest)


@each(COMBINATIONS)
def test_a_chain_of_waits_among_threads(sandbox, others):
    draw = random.Random(str(others))
    order = draw.sample(range(3), 3)
    # The main thread takes a few milliseconds to start, which must stay well under the 5% that makes a worker.
    plan = [[draw.randint(70, 90) * (worker == turn) for worker in range(3)] for turn in [*order, order[0]]]
    sandbox.run("gcc", "-g", "-DCHAIN", PROGRAM, "-o", "program", *LIBRARY)
    found, workers, _ = run(sandbox, plan, others, "./program")

    (row,) = found["efficiency"]["rows"]
    cpu_times = [sum(cpu_time for _, _, cpu_time in worker.values()) for worker in workers]
    assert row["mean_useful_ns"] * row["threads"] == pytest.approx(sum(cpu_times), rel=0.2)
    assert row["max_useful_ns"] == pytest.approx(max(cpu_times), rel=0.1)
    assert row["threads"] == 3
    assert_path_has(found, {name: times for worker in workers for name, times in worker.items()})
    handovers = [step["inferred"] for step in found["critical-path"]["rows"] if "woken" in step["what"]]
    assert len(handovers) >= 3
    assert set(handovers) == {None if "pthread" in others else "yes"}


@each([others for others in COMBINATIONS if others and "sampling" not in others])
def test_a_build(sandbox, others):
    """Each target runs a copy of sleep under its own name. The longest chain has 100 ms more than any other."""
    draw = random.Random(str(others))
    slow, quick = draw.sample("abcd", 2)
    times = {"first": 0.05, slow: 0.2, quick: draw.uniform(0.01, 0.1), "last": 0.05}
    needs = {"last": f"{slow} {quick}", slow: "first", quick: "first", "first": ""}
    for name in times:
        (sandbox / f"do-{name}").write_bytes(Path("/bin/sleep").read_bytes())
        (sandbox / f"do-{name}").chmod(0o755)
    shell = draw.choice(("", "; true"))
    (sandbox / "Makefile").write_text("".join(f"{n}: {needs[n]}\n\t@./do-{n} {times[n]}{shell}\n" for n in needs))
    path = tables(sandbox, others, "make", "-j2")["critical-path"]
    sums = dict(pick(path["parts"]["critical-path-processes"], "process", "duration_ns"))
    assert {name for name in sums if name.startswith("do-")} == {"do-first", f"do-{slow}", "do-last"}, path["rows"]
    assert sums[f"do-{slow}"] >= 0.2e9


@pytest.mark.parametrize("pause", ["", "usleep(200)"], ids=["spinning", "sleeping"])
def test_polling_is_waiting_and_a_child_is_work(sandbox, pause):
    mpi = Mpi("openmpi").require()
    (sandbox / "main.c").write_text(f"""#include <mpi.h>
        #include <stdlib.h>
        #include <unistd.h>
        int main() {{
          int rank, has_come = 0;
          MPI_Init(0, 0);
          MPI_Comm_rank(MPI_COMM_WORLD, &rank);
          if (rank == 0) system("sleep 0.3"), MPI_Send(0, 0, MPI_INT, 1, 0, MPI_COMM_WORLD);
          for (; rank == 1 && !has_come; {pause}) MPI_Iprobe(0, 0, MPI_COMM_WORLD, &has_come, MPI_STATUS_IGNORE);
          if (rank == 1) MPI_Recv(0, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
          MPI_Finalize();
        }}""")
    program = mpi.compile(sandbox, sandbox / "main.c")
    row = tables(sandbox, ["mpi", "io"], *mpi.launcher(2), program)["efficiency"]["rows"][1]
    assert row["max_useful_ns"] >= 0.3e9
    assert 50 <= row["load_balance_percent"] < 60
