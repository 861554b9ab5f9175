"""How much tracing slows the loop of the melt example of LAMMPS. Arguments: extrae, then mpirun with its options."""

import re
import statistics
import subprocess
import sys

ROUNDS = 11
EXTRAE, *LAUNCHER = sys.argv[1:]
LAMMPS = [*LAUNCHER, "lmp", "-in", "/usr/share/lammps/examples/melt/in.melt", "-log", "none"]


def loop_seconds(command: list[str]) -> float:
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return float(re.findall(r"Loop time of (\S+)", output)[0])


pairs = [
    (loop_seconds(LAMMPS), loop_seconds([EXTRAE, "run", "--with", "mpi", "-o", "melt.prv", "--", *LAMMPS]))
    for _ in range(ROUNDS)
]
for name, summary in (("best", min), ("median", statistics.median)):
    untraced, traced = (summary(times) for times in zip(*pairs, strict=True))
    print(f"LAMMPS melt, {name} of {ROUNDS}: {untraced:.3f} s, traced {traced:.3f} s ({traced / untraced - 1:+.1%})")
