"""The size of run files, and the time to read one against that for its raw files. Prints Markdown.

usage: run_file_size.py BUILD_DIRECTORY     (in a scratch directory)
"""

import json
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
REQUESTS = 200_000


def cpu_seconds(*command: str | Path) -> float:
    """The least of three runs."""
    times = []
    for _ in range(3):
        before = os.times()
        subprocess.run(command, check=True, capture_output=True)
        after = os.times()
        times.append(after.children_user + after.children_system - before.children_user - before.children_system)
    return min(times)


def measure(extrae: Path, name: str, raw: str) -> None:
    packed = Path(f"{raw}.extrae")
    writing = cpu_seconds(extrae, "merge", raw, "-o", packed)
    summary = json.loads(subprocess.check_output([extrae, "report", packed, "--format", "json"]))["summary"]
    events = summary["rows"][0]["events"]
    raw_size = sum(path.stat().st_size for path in Path(raw).glob("set-0/*"))
    size = packed.stat().st_size
    whole = cpu_seconds(extrae, "report", raw)
    window = ("--from", "80%", "--to", "81%")
    ratios = (
        writing / whole,
        cpu_seconds(extrae, "report", packed) / whole,
        cpu_seconds(extrae, "report", packed, *window) / cpu_seconds(extrae, "report", raw, *window),
    )
    sizes = f"{events:,} | {raw_size / 1e6:.1f} MB | {size / 1e6:.2f} MB | {size / events:.2f}"
    print(f"| {name} | {sizes} |", " | ".join(f"{ratio:.2f}" for ratio in ratios), "|", flush=True)


def main(build: Path) -> None:
    extrae = build / "bin/extrae"
    print("| Run | Events | Raw files | Run file | Bytes an event | Writing | Report | Window |")
    print("|---" * 8 + "|")
    agent = f"-J-javaagent:{build}/share/java/extrae-agent.jar=include=com.sun.tools.javac.*"
    program = ROOT / "java/agent/src/test/programs/shop/Shop.java"
    javac = ["javac", agent, "-cp", f"{build}/share/java/extrae-sdk.jar", "-d", "classes", str(program)]
    subprocess.run(javac, check=True, env=os.environ | {"EXTRAE_ON": "1", "EXTRAE_DIR": "javac"})
    measure(extrae, "javac under the agent", "javac")

    source = ROOT / "tests/offline/read/raw/run_file/requests.c"
    libraries = [f"-L{build}/lib", f"-Wl,-rpath,{build}/lib", "-lextrae", "-pthread"]
    subprocess.run(["cc", "-O2", f"-I{ROOT}/include", str(source), "-o", "requests", *libraries], check=True)
    subprocess.run(["./requests", str(REQUESTS), "2"], check=True, env={"EXTRAE_ON": "1", "EXTRAE_DIR": "server"})
    measure(extrae, f"{REQUESTS:,} requests, each with a thread and a span", "server")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
