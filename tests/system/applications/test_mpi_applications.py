"""Debian's LAMMPS and HPC Challenge, unmodified, against Open MPI's own count of their messages."""

import re
import shutil
from collections import Counter
from pathlib import Path

import paraver_reader
import pytest
from mpi_jobs import Mpi

MELT = Path("/usr/share/lammps/examples/melt/in.melt")
HPCC_INPUT = Path("/usr/share/doc/hpcc/examples/_hpccinf.txt")
MONITORING = {
    "OMPI_MCA_pml_monitoring_enable": "2",  # keeps the messages inside collectives apart
    "OMPI_MCA_pml_monitoring_enable_output": "3",
    "OMPI_MCA_pml_monitoring_filename": "monitored",
    # The usual MPI_Alltoall starts persistent requests, which the monitor counts as the program's.
    "OMPI_MCA_coll_tuned_use_dynamic_rules": "1",
    "OMPI_MCA_coll_tuned_alltoall_algorithm": "pairwise",
}
# Between rank 0 and each other rank, each way, to compare clocks at init and finalize.
CLOCK_MESSAGES, CLOCK_BYTES = 20, 160

pytestmark = pytest.mark.parametrize("ranks", [2, 4])


def launcher_for(program, example, ranks):
    if not shutil.which(program) or not example.exists():
        pytest.skip(f"{program} or its example is not installed")
    return Mpi("openmpi").require().launcher(ranks)


def monitored_traffic(sandbox):
    traffic = Counter()
    for path in sandbox.directory.glob("monitored.*.prof"):
        for line in re.findall(r"^E\t(\d+)\t(\d+)\t(\d+) bytes\t(\d+) msgs", path.read_text(), re.MULTILINE):
            sender, receiver, size, count = map(int, line)
            has_clock_messages = (sender == 0) != (receiver == 0)
            traffic[sender, receiver, "messages"] += count - CLOCK_MESSAGES * has_clock_messages
            traffic[sender, receiver, "bytes"] += size - CLOCK_BYTES * has_clock_messages
    return +traffic


def trace_and_check(sandbox, *command):
    run = ("extrae", "run", "--with", "mpi", "-o", "out.prv", "-o", "out.otf2", "--")
    result = sandbox.run(*run, *command, timeout=500, **MONITORING)
    assert re.findall(r"^extrae: (?!info).*", result.stderr, re.MULTILINE) == []
    traffic = Counter()
    for message in paraver_reader.read(sandbox / "out.prv").messages:
        traffic[message.sender, message.receiver, "messages"] += 1
        traffic[message.sender, message.receiver, "bytes"] += message.size
    assert traffic
    assert +traffic == monitored_traffic(sandbox)
    assert sandbox.run("otf2-print", "--silent", "--warnings-as-errors", "out.otf2").stderr == ""
    return result


def test_lammps(sandbox, ranks):
    def thermodynamics(result):
        return re.search(r"^ *Step .*?(?=^Loop time)", result.stdout, re.MULTILINE | re.DOTALL)[0]

    command = (*launcher_for("lmp", MELT, ranks), "lmp", "-in", MELT, "-log", "none")
    assert thermodynamics(trace_and_check(sandbox, *command)) == thermodynamics(sandbox.run(*command))


def test_hpcc(sandbox, ranks):
    def results():
        summary = (sandbox / "hpccoutf.txt").read_text()
        (sandbox / "hpccoutf.txt").unlink()
        names = "Success|CommWorldProcs|HPL_N|HPL_Anorm1|PTRANS_residual|MPIRandomAccess_Errors|MPIFFT_maxErr"
        return dict(re.findall(rf"^({names})=(.*)", summary, re.MULTILINE))

    command = (*launcher_for("hpcc", HPCC_INPUT, ranks), "hpcc")
    text = re.sub(r"^\d+(?= +Ns)", "300", HPCC_INPUT.read_text(), flags=re.MULTILINE)
    (sandbox / "hpccinf.txt").write_text(re.sub(r"^\d+(?= +Ps)", str(ranks // 2), text, flags=re.MULTILINE))
    sandbox.run(*command)
    untraced = results()
    assert untraced["Success"] == "1"
    trace_and_check(sandbox, *command)
    assert results() == untraced
