"""What a portable binary may ask of the system, as readelf shows it."""

import re
import subprocess

OLDEST_GLIBC = (2, 17)
GLIBC = {"libc.so.6", "libm.so.6", "libdl.so.2", "libpthread.so.0", "librt.so.1"}
GLIBC |= {"ld-linux-x86-64.so.2", "ld-linux-aarch64.so.1"}
MACHINES = {"x86_64": "X86-64", "aarch64": "AArch64"}


def demands_of(file, platform):
    """A line for each thing that a system of that platform may lack."""
    command = ["readelf", "--wide", "--file-header", "--program-headers", "--dynamic", "--version-info", file]
    text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    is_musl = platform.endswith("musl")
    processor = platform.split("-")[1]
    demands = [] if re.search(f"Machine:.*{MACHINES[processor]}", text) else ["another processor"]
    for version in re.findall(r"Name: (\S+)  Flags", text):
        number = re.fullmatch(r"GLIBC_([\d.]+)", version)
        if is_musl or not number or tuple(map(int, number[1].split("."))) > OLDEST_GLIBC:
            demands.append(f"the symbol version {version}")
    for library in re.findall(r"\(NEEDED\).*\[(.*)\]", text):
        if library not in ({f"libc.musl-{processor}.so.1"} if is_musl else GLIBC) and not library.startswith(
            "libextrae"
        ):
            demands.append(f"the library {library}")
    for paths in re.findall(r"\((?:RPATH|RUNPATH)\).*\[(.*)\]", text):
        demands += [f"the folder {path}" for path in paths.split(":") if not path.startswith("$ORIGIN")]
    if "(RELR)" in text:
        demands.append("packed relocations")
    alignments = [int(alignment, 16) for alignment in re.findall(r"(?m)^ +LOAD .* (0x\w+)$", text)]
    if processor == "aarch64" and min(alignments) < 65536:
        demands.append("pages smaller than 64 KiB")
    return demands
