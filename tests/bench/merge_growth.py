"""How the merge grows with the traced processes, and shrinks with the ranks that merge. Prints Markdown.

usage: merge_growth.py BUILD_DIRECTORY [PROCESSES...]     (in a scratch directory)
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

STEPS = 100
RANKS = (1, 2, 4, 8)
MPIRUN = [
    *("mpirun.openmpi", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"),
    *("--mca", "pml", "ob1", "--mca", "btl", "self,vader", "--mca", "oob_tcp_if_include", "lo"),
]


def be_a_rank(command: list[str]) -> None:
    """Runs the command, and leaves its CPU seconds and peak KiB in a file."""
    _, status, usage = os.wait4(os.posix_spawn(command[0], command, os.environ), 0)
    Path(f"usage/{os.getpid()}").write_text(f"{usage.ru_utime + usage.ru_stime} {usage.ru_maxrss}")
    sys.exit(os.waitstatus_to_exitcode(status))


def size_of(directory: str) -> str:
    sizes = [path.stat().st_size for path in Path(directory).rglob("*") if path.is_file()]
    return f"{sum(sizes) / 1e6:,.1f} MB in {len(sizes):,}"


def busiest_rank(build: Path, ranks: int, output: str) -> str:
    for directory in ("usage", "out"):
        shutil.rmtree(directory, ignore_errors=True)
        os.mkdir(directory)
    launcher = [*MPIRUN, "-n", str(ranks)] if ranks > 1 else []
    merge = [str(build / "bin/extrae"), "merge", "--parallel", "raw", "-o", output]
    subprocess.run([*launcher, sys.executable, __file__, "--rank", *merge], check=True, stdout=subprocess.DEVNULL)
    usages = [[float(word) for word in path.read_text().split()] for path in Path("usage").iterdir()]
    return f"{max(seconds for seconds, _ in usages):.2f} s, {max(kib for _, kib in usages) / 1024:.0f} MiB"


def main(build: Path, sizes: list[int]) -> None:
    can_spread = shutil.which(MPIRUN[0]) and (build / "lib/extrae/merge-openmpi.so").exists()
    rank_counts = RANKS if can_spread else RANKS[:1]
    print("| Processes | Raw files | Format | Output files |", " | ".join(f"Ranks: {n}" for n in rank_counts), "|")
    print("|---" * (4 + len(rank_counts)) + "|")
    for processes in sizes:
        subprocess.run([build / "tests/bench/synthetic_job", "raw", str(processes), str(STEPS)], check=True)
        for extension in (".prv", ".otf2"):
            cells = " | ".join(busiest_rank(build, ranks, f"out/trace{extension}") for ranks in rank_counts)
            print(f"| {processes:,} | {size_of('raw')} | `{extension}` | {size_of('out')} | {cells} |", flush=True)
        for directory in ("raw", "usage", "out"):
            shutil.rmtree(directory)


if __name__ == "__main__":
    if sys.argv[1] == "--rank":
        be_a_rank(sys.argv[2:])
    main(Path(sys.argv[1]).resolve(), [int(word) for word in sys.argv[2:]] or [100, 1000, 10_000])
