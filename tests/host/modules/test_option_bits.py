"""Each of the ten bits of the option mask, off and on again in one run with every module."""

import shutil
from pathlib import Path

import paraver_reader
import pytest
from mpi_jobs import BUILD, SOURCE, Mpi
from working_counter import working_counter

BITS = ("CALLER", "HWC", "MPI_HWC", "MPI", "OMP", "OMP_HWC", "UF_HWC", "PTHREAD", "PTHREAD_HWC", "SAMPLING")
# Without a kind of call, nothing is attached to such a call.
GONE_WITH = {"MPI": {"MPI_HWC", "CALLER"}, "OMP": {"OMP_HWC"}, "PTHREAD": {"PTHREAD_HWC"}}
PHASE = 400
JAR = BUILD / "share/java/extrae-sdk.jar"
LIBRARY = (f"-I{SOURCE}/include", f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib", "-lextrae")

C_DRIVER = """
#include <extrae/extrae.h>
void start_job(void), end_job(void), do_every_kind(void);
static void phase(int options) {
  Extrae_set_options(options);
  Extrae_event(%(phase)d, options);
  do_every_kind();
  Extrae_event(%(phase)d, 0);
}
int main(void) {
  start_job();
  %(phases)s
  end_job();
}
"""
JAVA_DRIVER = """
import static es.bsc.cepbatools.extrae.Wrapper.*;
public class Driver {
  static native void start();
  static native void work();
  static native void end();
  static void phase(int options) {
    SetOptions(options);
    Event(%(phase)d, options);
    work();
    Event(%(phase)d, 0);
  }
  public static void main(String[] library) {
    Init();
    System.load(library[0]);
    start();
    %(phases)s
    end();
  }
}
"""
JNI_NAMES = ("-Dstart_job=Java_Driver_start", "-Ddo_every_kind=Java_Driver_work", "-Dend_job=Java_Driver_end")


def program_from(driver):
    all_on = "EXTRAE_ENABLE_ALL_OPTIONS"
    phases = "".join(f"phase({all_on} & ~EXTRAE_{bit}_OPTION); phase({all_on});" for bit in BITS)
    return driver % {"phase": PHASE, "phases": phases}


def from_c(sandbox, mpi, kinds):
    (sandbox / "driver.c").write_text(program_from(C_DRIVER))
    return [mpi.compile(sandbox, kinds, "driver.c", "-fopenmp", *LIBRARY)]


def from_java(sandbox, mpi, kinds):
    if not JAR.exists() or not shutil.which("javac"):
        pytest.skip("this build has no Java")
    (sandbox / "Driver.java").write_text(program_from(JAVA_DRIVER))
    sandbox.run("javac", "-cp", JAR, "Driver.java")
    library = mpi.compile(sandbox, kinds, "-shared", "-fPIC", "-fopenmp", *JNI_NAMES, *LIBRARY)
    return ["java", "-cp", f"{JAR}:.", "Driver", library]


def bits_at_work(events, counter):
    types = {event.type for event in events}
    readings = {event.time for event in events if event.type == counter}
    counted = {event.type for event in events if event.time in readings}
    seen = {
        "CALLER": 70000001 in types,
        "HWC": 500 in counted,
        "MPI_HWC": 50000002 in counted,
        "MPI": 50000002 in types,
        "OMP": 60000001 in types,
        "OMP_HWC": 60000001 in counted,
        "UF_HWC": 60000019 in counted,
        "PTHREAD": 61000000 in types,
        "PTHREAD_HWC": 61000000 in counted,
        "SAMPLING": 30000000 in types,
    }
    assert {500, 60000019} <= types, "no bit governs the program's own events"
    return {bit for bit in BITS if seen[bit]}


@pytest.mark.parametrize("build", [from_c, from_java])
def test_each_bit_switches_its_own_records_and_no_others(sandbox, build):
    mpi, counter = Mpi("openmpi").require(), working_counter()
    command = build(sandbox, mpi, Path(__file__).parent / "every_kind.c")
    settings = {f"EXTRAE_{calls}_COUNTERS_ON": "1" for calls in ("MPI", "OMP", "PTHREAD", "FUNCTIONS")}
    settings |= {"EXTRAE_COUNTERS": counter.name, "EXTRAE_MPI_CALLER": "1", "EXTRAE_SAMPLING_PERIOD": "2ms"}
    run = ("extrae", "run", "--with", "mpi,openmp,pthread", "-o", "bits.prv", "--")
    sandbox.run(*run, *mpi.launcher(1), *command, **settings)

    events = paraver_reader.read(sandbox / "bits.prv").events
    marks = [event for event in events if event.type == PHASE]
    missing = []
    for begin, end in zip(marks[::2], marks[1::2], strict=True):
        inside = [event for event in events if event.thread == begin.thread and begin.time <= event.time <= end.time]
        missing.append(set(BITS) - bits_at_work(inside, counter.type))
    assert [mark.value for mark in marks[::4]] == [1023 - 2**place for place in range(10)]
    assert dict(zip(BITS, missing[::2], strict=True)) == {bit: {bit} | GONE_WITH.get(bit, set()) for bit in BITS}
    assert missing[1::2] == [set()] * 10
