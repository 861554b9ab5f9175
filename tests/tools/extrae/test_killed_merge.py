"""A merge that is killed between writing its output and noting that in the lock file."""

import shutil

import paraver_reader
from conftest import BUILD
from consumers import SOURCE

KILLER = """
#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>
#include <string.h>
int rename(const char* from, const char* to) {
  const int result = ((int (*)(const char*, const char*))dlsym(RTLD_NEXT, "rename"))(from, to);
  if (strstr(from, ".extrae-partial") && strstr(to, ".prv")) raise(SIGKILL);
  return result;
}
"""


def test_the_next_merge_of_the_run_replaces_its_output(sandbox):
    (sandbox / "killer.c").write_text(KILLER)
    sandbox.run("cc", "-shared", "-fPIC", "killer.c", "-ldl", "-o", "killer.so")
    # The runtime starts the command that lies beside it, which here is killed the first time.
    for folder in ("bin", "lib"):
        (sandbox / folder).mkdir()
    runtime = shutil.copy(BUILD / "lib/libextrae.so.1", sandbox / "lib")
    killing = f"cd '{sandbox.directory}'; mkdir killed 2>/dev/null && export LD_PRELOAD=./killer.so"
    (sandbox / "bin/extrae").write_text(f"#!/bin/sh\n{killing}\nexec '{BUILD}/bin/extrae' \"$@\"\n")
    (sandbox / "bin/extrae").chmod(0o755)
    sandbox.run("cc", f"-I{SOURCE}/include", SOURCE / "samples/hello/hello.c", runtime, "-o", "hello")
    # The shell is traced and records nothing, so its children are one run and each merges it.
    script = "./hello 2>/dev/null; test -f t.prv && test -d killed && ./hello; exit"
    assert sandbox.run("bash", "-c", script, LD_PRELOAD=runtime, EXTRAE_OUTPUT="t.prv").stderr == ""
    assert [path.name for path in sandbox.directory.glob("*.prv")] == ["t.prv"]
    assert len(paraver_reader.read(sandbox / "t.prv").threads) == 2
