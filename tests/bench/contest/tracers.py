"""Who is in the contest, and how each is started."""

import os
import re
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path

SDK = "This SDK"
CLOCKS = "No tracer"
EVENTS = ("regular", "random")
EXTRAE_CALLS = (*EVENTS, "nevent", "off", "paused")
WITH_ATTRIBUTES = ("scope with integer", "scope with text")
# The packaged client announces itself by broadcast, so it gets a network that has nothing but loopback.
OWN_NETWORK = ["unshare", "--user", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]


@dataclass
class Tracer:
    name: str
    command: list[str]
    calls: tuple[str, ...] = EVENTS
    variables: dict[str, str] = field(default_factory=dict)
    launcher: list[str] = field(default_factory=list)
    session: Callable[[Path], AbstractContextManager[None]] = lambda _: nullcontext()
    merge: list[str] | None = None  # to a .prv, from the recording in the working directory
    is_java: bool = False
    writes: bool = True
    most_threads: int = 2


def succeeds(command: list[str]) -> bool:
    return shutil.which(command[0]) is not None and subprocess.run(command, capture_output=True).returncode == 0


def lttng(*arguments: str) -> None:
    subprocess.run(["lttng", "--no-sessiond", "--quiet", *arguments], check=True)


@contextmanager
def lttng_daemon() -> Iterator[None]:
    """Starts one for the user's traces alone, unless one is running."""
    is_running = ["lttng", "--no-sessiond", "list"]
    if shutil.which("lttng-sessiond") is None or succeeds(is_running):
        yield
        return
    with subprocess.Popen(["lttng-sessiond", "--no-kernel", "--quiet"]) as daemon:
        try:
            while daemon.poll() is None and not succeeds(is_running):
                time.sleep(0.05)
            yield
        finally:
            daemon.terminate()


@contextmanager
def lttng_session(directory: Path) -> Iterator[None]:
    """Its channel blocks rather than drops, so that every event is written, as the others' are."""
    name = f"contest-{os.getpid()}"
    lttng("create", name, "--output", str(directory))
    try:
        lttng("enable-channel", "-u", "-s", name, "--blocking-timeout=inf", "events")
        lttng("enable-event", "-u", "-s", name, "-c", "events", "contest:event")
        lttng("start", name)
        yield
    finally:
        lttng("destroy", name)


def native_tracers(build: Path, bsc: Path | None, ovni: Path | None) -> Iterator[Tracer]:
    def program(name: str) -> list[str]:
        return [str(build / "tests/bench/contest" / f"contender_{name}")]

    def is_here(name: str, need: str, *trial: str) -> bool:
        found = Path(program(name)[0]).exists() and (not trial or succeeds(list(trial)))
        if not found:
            print(f"SKIPPED: {name} needs {need}")
        return found

    yield Tracer(
        CLOCKS, program("clocks"), ("counter", "clock_gettime", "empty library call", "8 bytes written"), writes=False
    )
    calls = (*EXTRAE_CALLS, "scope", "macro off", "macro paused")
    calls += (*WITH_ATTRIBUTES, "scope, tracing off", "scope, category disabled", "span")
    merge = [str(build / "bin/extrae"), "merge", ".", "-o", "merged.prv"]
    yield Tracer(SDK, program("sdk"), calls, {"EXTRAE_ON": "1"}, merge=merge)
    if is_here("tracy", "Tracy's client, `ip` and user namespaces", *OWN_NETWORK, "true"):
        quiet = dict.fromkeys(("TRACY_ONLY_LOCALHOST", "TRACY_NO_SYS_TRACE", "TRACY_NO_INVARIANT_CHECK"), "1")
        yield Tracer("Tracy", program("tracy"), (*EVENTS, "scope", *WITH_ATTRIBUTES), quiet, OWN_NETWORK, writes=False)
    if is_here("otf2", "the OTF2 library"):
        yield Tracer("OTF2 writer", program("otf2"))
    if is_here("lttng", "LTTng-UST and its tools", "lttng", "--no-sessiond", "list"):
        blocking = {"LTTNG_UST_ALLOW_BLOCKING": "1"}
        yield Tracer("LTTng-UST", program("lttng"), variables=blocking, session=lttng_session)
    if ovni:
        yield Tracer("ovni", program("ovni"), merge=[str(ovni / "bin/ovniemu"), "ovni"])
    if bsc:
        merge = [str(bsc / "bin/mpi2prv"), "-f", "TRACE.mpits", "-o", "merged.prv"]
        yield Tracer("BSC Extrae", program("bsc"), EXTRAE_CALLS, {"EXTRAE_ON": "1"}, merge=merge)


def java_tracers(build: Path, javas: list[str], bsc: Path | None) -> Iterator[Tracer]:
    def command(java: str, jar: Path, which: str) -> list[str]:
        classes = f"{jar}:{build}/java/maven/extrae-bench/extrae-bench.jar"
        probe = f"-Dcounter.probe={build}/tests/bench/libcounter_probe.so"
        return [
            java,
            "--enable-native-access=ALL-UNNAMED",
            probe,
            "-cp",
            classes,
            "io.extraesdk.bench.Contender",
            which,
        ]

    ours = build / "share/java/extrae-sdk.jar"
    for java in javas:
        banner = subprocess.run([java, "-version"], capture_output=True, text=True, check=True).stderr
        jdk = "JDK " + re.findall(r'version "(\d+)', banner)[0]
        yield Tracer(f"{SDK}, {jdk}", command(java, ours, "wrapper"), variables={"EXTRAE_ON": "1"}, is_java=True)
        yield Tracer(f"JFR, {jdk}", command(java, ours, "jfr"), is_java=True)
        if bsc and java == javas[0] and (bsc / "lib/javatrace.jar").exists():
            # Without its agent, its Wrapper is for one thread.
            variables = {"EXTRAE_ON": "1", "LD_LIBRARY_PATH": str(bsc / "lib")}
            theirs = command(java, bsc / "lib/javatrace.jar", "wrapper")
            yield Tracer(f"BSC Extrae, {jdk}", theirs, variables=variables, is_java=True, most_threads=1)
