"""An event in the portable runtimes for x86-64, against this machine's own build. Arguments: that build, and theirs."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import median

ROUNDS = 9


def measure(program: str, build: Path) -> list[float]:
    """The medians of its batches."""
    command = [f"./{program}", str(build / "lib/libextrae.so.1")]
    lines = subprocess.check_output(command, env=os.environ | {"EXTRAE_ON": "1"}, text=True).splitlines()
    shutil.rmtree("set-0")
    return [median(float(line.split()[column]) for line in lines) for column in (0, 1)]


def main() -> None:
    own, portable = map(Path, sys.argv[1:])
    for compiler in ("gcc", "musl-gcc"):
        subprocess.run([compiler, "-O2", Path(__file__).with_suffix(".c"), "-ldl", "-o", f"by-{compiler}"], check=True)
    builds = {
        "own": ("by-gcc", own),
        "glibc 2.17": ("by-gcc", portable / "linux-x86_64"),
        "musl": ("by-musl-gcc", portable / "linux-x86_64-musl"),
    }
    rounds = [{name: measure(*build) for name, build in builds.items()} for _ in range(ROUNDS)]
    for name in builds:
        for column, call in enumerate(("event", "end of a scope")):
            cost = median(each[name][column] for each in rounds)
            ratio = median(each[name][column] / each["own"][column] for each in rounds)
            print(f"{name:<12}{call:<16}{cost:5.1f} ns  {ratio:.2f} of the own build's")


if __name__ == "__main__":
    main()
