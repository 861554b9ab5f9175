"""MPI jobs on two hosts, which are network namespaces that share the file system and reach nothing else."""

import gzip
import re
import shutil
import subprocess

import paraver_reader
import pytest
from mpi_jobs import SOURCE, Mpi
from test_parallel_merge import gzip_members, tangle

NAMESPACES = ("unshare", "--map-root-user", "--net", "--uts")
# MPICH is launched over the network, but its messages take shared memory: over TCP, release 4.0 can hang in
# MPI_Finalize on a busy machine, traced or not.
LAUNCHERS = {
    "openmpi": "mpirun.openmpi --allow-run-as-root --bind-to none --mca plm_rsh_agent {shell} --mca pml ob1"
    " --mca btl self,tcp --mca mpi_yield_when_idle 1 -H 10.0.0.1,10.0.0.2 -np 2",
    "mpich": "mpirun.mpich -launcher rsh -launcher-exec {shell} -iface wire -genv UCX_TLS self,sm"
    " -hosts 10.0.0.1,10.0.0.2 -np 2",
}


@pytest.fixture(params=LAUNCHERS)
def mpi(request):
    probe = (*NAMESPACES, "env", "ip", "link", "add", "one", "type", "veth")
    if subprocess.run(probe, capture_output=True, check=False).returncode != 0:
        pytest.skip("there is no `ip`, or network namespaces are not allowed here")
    return Mpi(request.param).require()


def launcher(sandbox, mpi):
    return LAUNCHERS[mpi.name].format(shell=sandbox / "remote-shell").split()


def on_first_host(sandbox, *command, **variables):
    return sandbox.run(*NAMESPACES, SOURCE / "tests/host/modules/mpi/two_hosts.sh", *command, timeout=120, **variables)


def test_run_traces_the_ranks_of_both_hosts(sandbox, mpi):
    program = mpi.compile(sandbox, SOURCE / "tests/host/modules/mpi/newer_calls.c")
    run = ("extrae", "run", "--with", "mpi", "-o", "out.prv", "--", *launcher(sandbox, mpi))
    result = on_first_host(sandbox, *run, program, "exchange", EXTRAE_MPI_COMM_CALLS="0")
    # The second host's daemon may outlive the launcher by a moment.
    assert re.findall(r"^extrae: (?!info|.*left processes running).*", result.stderr, re.MULTILINE) == []
    trace = paraver_reader.read(sandbox / "out.prv")
    assert sorted((message.sender, message.receiver) for message in trace.messages) == [(0, 1), (1, 0)]
    assert "MPI_Comm_rank" not in trace.labels.values()
    assert {"first", "second"} <= set((sandbox / "out.row").read_text().splitlines())


@pytest.mark.parametrize("mpi", ["openmpi"], indirect=True)
@pytest.mark.parametrize("own_list", ["-x OWN", "--mca mca_base_env_list OWN"])
def test_variables_arrive_whole_beside_those_that_a_job_script_lists(sandbox, mpi, own_list):
    text = "a  b;'c\" $d %41 é"
    (sandbox / "show").write_text('echo "$OWN|$EXTRAE_PROGRAM_NAME|$LD_LIBRARY_PATH" > "$(hostname)"')
    script = " ".join([*launcher(sandbox, mpi), own_list, "sh show"])
    on_first_host(
        sandbox, "extrae", "run", "--with", "mpi", "--", "sh", "-c", script, OWN="1", EXTRAE_PROGRAM_NAME=text
    )
    own, name, path = (sandbox / "second").read_text().split("|")
    assert (own, name, path.strip().split(":")[-1]) == ("1", text, "/of/second")


def test_a_merge_is_divided_between_the_hosts(sandbox, mpi):
    tangle(sandbox)
    sandbox.run("extrae", "merge", "raw", "-o", "serial.prv")
    command = shutil.which("mpimpi2prv", path=sandbox.environment["PATH"])
    on_first_host(sandbox, *launcher(sandbox, mpi), command, "raw", "-o", "divided.prv.gz")
    assert gzip_members(sandbox / "divided.prv.gz") == 3
    assert gzip.decompress((sandbox / "divided.prv.gz").read_bytes()) == (sandbox / "serial.prv").read_bytes()
