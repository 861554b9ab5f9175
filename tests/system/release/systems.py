"""Other systems than this one: roots that hold a C library and nothing else of this machine's."""

import os
import shlex
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[3]
TOOLS = Path(os.environ.get("TEST_TOOLS_DIR", SOURCE / "build/portable/tools"))


@dataclass(frozen=True)
class System:
    name: str
    platform: str
    folders: dict  # each path in the root, and what it shows
    has_old_kernel: bool = False

    @property
    def processor(self):
        return self.platform.split("-")[1]

    def compile(self, sandbox, *words):
        if self.platform.endswith("musl"):
            compiler = [TOOLS / f"zig/{self.processor}-cc"]
        else:
            compiler = [TOOLS / f"gcc/bin/{self.processor}-conda-linux-gnu-gcc", "-static-libgcc"]
        sandbox.run(*compiler, *words)

    def run(self, sandbox, *command, shows=(), status=0, **variables):
        """In the sandbox's directory, with only the given variables. `shows` are more folders that it sees."""
        if sandbox.run("sh", "-c", "unshare -rm true && echo yes; true").stdout != "yes\n":
            pytest.skip("there are no user namespaces")
        root = sandbox / ".root"
        root.mkdir(exist_ok=True)
        steps = [["mount", "-t", "tmpfs", "none", root], ["mkdir", root / "tmp"]]
        if self.processor != os.uname().machine:
            steps += _emulation(root)
        same = ["/dev", "/proc", "/sys", sandbox.directory, *shows]
        for inside, outside in [*self.folders.items(), *zip(same, same, strict=True)]:
            place = Path(f"{root}{inside}")
            steps += [["mkdir", "-p", place.parent], ["mkdir" if Path(outside).is_dir() else "touch", place]]
            # The sandbox holds the root, which must not be mounted in itself.
            steps.append(["mount", "--bind" if outside == sandbox.directory else "--rbind", outside, place])
        start = ["exec", "env", "-i", *(f"{name}={value}" for name, value in variables.items())]
        if self.has_old_kernel:
            sandbox.run("cc", SOURCE / "tests/system/platforms/old_kernel.c", "-o", ".old_kernel")
            start.append(sandbox / ".old_kernel")
        steps.append([*start, shutil.which("unshare"), "--root", root, "--wd", sandbox.directory, *command])
        script = "\n".join(shlex.join(map(str, step)) for step in steps)
        return sandbox.run("unshare", "-rm", "sh", "-ec", script, status=status)


def _emulation(root):
    """Has the kernel start qemu for aarch64 programs, children included, in this namespace alone."""
    if tuple(map(int, os.uname().release.split(".")[:2])) < (6, 7):
        pytest.skip("a user namespace has its own binfmt_misc only from Linux 6.7 on")
    rule = (TOOLS / "emulator/usr/lib/binfmt.d/qemu-aarch64.conf").read_text().rsplit(":", 2)[0]
    rule += f":{TOOLS}/emulator/usr/bin/qemu-aarch64-static:PF"
    return [
        ["mkdir", root / ".binfmt"],
        ["mount", "-t", "binfmt_misc", "none", root / ".binfmt"],
        ["sh", "-c", 'printf %s "$0" >"$1"', rule, root / ".binfmt/register"],
    ]


def _old_glibc(processor):
    libraries = TOOLS / f"gcc/{processor}-conda-linux-gnu/sysroot/lib64"
    folders = {"/lib": libraries, "/lib64": libraries}
    return System(f"glibc-2.17-{processor}", f"linux-{processor}", folders, has_old_kernel=processor == "x86_64")


def _musl(processor):
    loader = {f"/lib/ld-musl-{processor}.so.1": TOOLS / f"linux-{processor}-musl/lib/{processor}-linux-musl/libc.so"}
    return System(f"musl-{processor}", f"linux-{processor}-musl", loader)


OLD_GLIBC = [_old_glibc("x86_64"), _old_glibc("aarch64")]
MUSL = [_musl("x86_64"), _musl("aarch64")]
DEBIAN_AARCH64 = System(
    "debian-aarch64", "linux-aarch64", {f"/{name}": TOOLS / "jdk-aarch64" / name for name in ("etc", "lib", "usr")}
)


def each(systems):
    """Runs a test once for each, as its argument `system`."""
    return pytest.mark.parametrize("system", systems, ids=lambda system: system.name)
