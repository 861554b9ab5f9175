"""Makes the first inputs of each target, mostly by running our own programs.

usage: seeds.py DIRECTORY, with TEST_BUILD_DIR set
"""

import gzip
import shutil
import signal
import sys
import tempfile
from pathlib import Path

TESTS = Path(__file__).parents[1]
sys.path += [str(TESTS), *(str(TESTS / folder) for folder in ("support", "host/modules", "shared/fold"))]

from conftest import BUILD, Sandbox  # noqa: E402
from mpi_jobs import Mpi  # noqa: E402
from profiles import WITH_RUNTIME  # noqa: E402
from raw_inputs import input_of_run  # noqa: E402
from run_files import unpacked  # noqa: E402

NEXTFLOW_TRACE = """\
task_id\thash\tname\ttag\tstatus\texit\tsubmit\tduration\trealtime\t%cpu\tpeak_rss\tscript\tworkdir
1\taa/000001\tA (x, y)\tx, y\tCOMPLETED\t0\t2023-11-14 22:13:20.000\t1m 2s\t1.5s\t97.5%\t1.5 MB\techo a
  echo b\t/work/aa/000001
2\taa/000002\tB (1)\t-\tFAILED\t127\t14.11.2023 22:13:21+01:00\t352ms\t52ms\t-\t-\t"a ""b"" c"\t-
3\taa/000003\tB (1)\t-\tCACHED\t0\t1700000009000\t1000\t500\t12,5\t2048\t-\t-
4\taa/000004\tB (1)\t-\tABORTED\t-\t1700000010000\t-\t-\t-\t-\t-\t-
"""
JOURNAL = """\
#nf-extrae 1
#run\tseed
#host\there
#begin\t1700000000000
#pending\t2\t1700000000500
#pending\t9\t1700000000600
task_id\thash\tname\tstatus\tattempt\tsubmit\tstart\tcomplete\tseen\tcpus\tpeak_rss\tworkdir\tproducers
1\tab/000001\tA\\t(1)\tCOMPLETED\t1\t1700000000100\t1700000000200\t1700000001000\t1700000001001\t2\t4096\t/w/1\t-
2\tab/000002\tB\tRUNNING\t2\t1700000001100\t1700000001200\t-\t1700000001200\t1\t-\t/w/2\tab/000001,ab/000003
3\tab/000003\tC\tCACHED\t1\t-\t-\t-\t1700000001300\t-\t-\t-\tab/000009
#end\t1700000002000
"""
OTHER_TOOLS_TRACE = """\
#Paraver (01/02/2024 at 10:30):900_us:2(2,1):2:2(2:1,0:2),2:1(1:1),0
c:1:1:2:1:2
i:1:2:1:1:1:2
1:1:1:1:1:0:500:1
1:2:1:1:2:100:700:5
2:1:1:1:1:100:50000001:3:70000001:4:60000019:1:1000:2
3:1:1:1:1:200:210:3:2:1:1:150:400:64:7
2:1:1:1:1:300:50000001:0:60000019:0:1001:-15
2:0:2:1:1:50:40000036:77
\fSTATES
1 Running
STATES_COLOR
1 {0,0,255}
EVENT_TYPE
0 1000 Phase
0 1001 Other
PRECISION 2
VALUES
0 End
2 Solve
\fLEVEL NODE SIZE 2
a
b
LEVEL TASK SIZE 1
t
LEVEL THREAD SIZE 3
x
y
z
"""
CHROME_EVENTS = """[
{"ph":"M","pid":1,"name":"process_name","args":{"name":"app"}},
{"ph":"M","pid":1,"tid":2,"name":"thread_sort_index","args":{"sort_index":-1}},
{"ph":"X","pid":1,"tid":1,"ts":1.5,"dur":9,"cat":"c","name":"a","args":{"n":1,"o":{"x":0.5,"l":[1,{"k":null}]}}},
{"ph":"X","pid":1,"tid":1,"ts":5,"dur":9,"name":"over","bind_id":7,"flow_out":true,"args":{"n":"\\u00e9"}},
{"ph":"B","pid":1,"tid":2,"ts":2,"name":"b"},{"ph":"B","pid":1,"tid":2,"ts":2,"name":"z"},
{"ph":"E","pid":1,"tid":2,"ts":2},{"ph":"E","pid":1,"tid":2,"ts":8,"name":"b","args":{"ok":true}},
{"ph":"X","pid":"gpu","tid":"s","ts":9,"name":"open","bind_id":7,"flow_in":true},
{"ph":"b","pid":1,"ts":3,"id":"0x1","name":"q"},{"ph":"b","pid":1,"ts":4,"id2":{"local":2},"name":"q"},
{"ph":"e","pid":1,"ts":6,"id":"0x1","name":"q"},{"ph":"i","pid":1,"ts":7e0,"name":"m","args":{"n":2}},
{"ph":"C","pid":3,"ts":1,"name":"heap","args":{"used":1}},{"ph":"C","pid":3,"ts":2,"name":"heap","args":{"used":2.5}},
{"ph":"s","pid":1,"ts":2,"id":1},{"ph":"t","pid":1,"tid":2,"ts":3,"id":1},{"ph":"f","pid":1,"ts":6,"id":1},
"""
RULES = {
    "list": "main # 0x1000\nns::f<int>(int)\n",
    "score-p": "SCOREP_REGION_NAMES_BEGIN\nEXCLUDE *\nINCLUDE MANGLED _Z* a\\ b\nSCOREP_REGION_NAMES_END\n"
    "SCOREP_FILE_NAMES_BEGIN EXCLUDE */[a-c].cpp SCOREP_FILE_NAMES_END\n",
    "vampirtrace": "void ns::f<int>(int);g* -- 10 S:1-3 R\n@ 0 - 3, 8\nApp* -- 0 G\nmain;f -- -1 C\n@ 5 -- OFF\n",
}
VARIABLES = """\
EXTRAE_ON=yes
EXTRAE_OUTPUT=a.prv,b.html
EXTRAE_MODE=profile
EXTRAE_BUFFER_SIZE=5000
EXTRAE_SAMPLING_PERIOD=1.5ms
EXTRAE_CONTROL_GLOPS=1-3,5
EXTRAE_COUNTERS=a,b;c
EXTRAE_PROGRAM_NAME=name
"""


def recordings(place):
    """Yields the names of directories of raw files."""
    place.run(BUILD / "tests/tangled_job", "tangled", 1, 2, 30)
    yield "tangled"
    place.run("cc", TESTS / "shared/fold/scripted.c", "-o", "scripted", *WITH_RUNTIME)
    jobs = {
        "threads": (["./scripted", 1, 25, "tvkf"], {"EXTRAE_CLOCK": "system"}),
        "rows": (["./scripted", 2, 40, "rcl"], {"EXTRAE_CLOCK": "system"}),
        "killed": (["./scripted", 3, 60, "vk9"], {"EXTRAE_CLOCK": "system"}),
        "bounded": (["./scripted", 4, 40, "tv"], {"EXTRAE_MAX_SIZE": "1M", "EXTRAE_MAX_AGE": "1h"}),
        "modules": (["cat", TESTS / "pytest.ini"], preloading("io", "pthread") | {"EXTRAE_IO_CALLER": "1-2"}),
    }
    if (BUILD / "lib/libextrae_mpi_mpich.so").exists():
        program = Mpi("mpich").compile(place, TESTS / "fuzz/seed_job.c")
        jobs["mpi"] = ([*Mpi("mpich").launcher(2), program], preloading("mpi") | {"EXTRAE_MPI_CALLER": "1"})
    for name, (command, variables) in jobs.items():
        for mode in ("trace", "profile"):
            settings = {"EXTRAE_ON": "1", "EXTRAE_MODE": mode, "EXTRAE_DIR": f"{name}-{mode}"}
            place.run(*command, status=-signal.SIGKILL if name == "killed" else 0, **settings, **variables)
            yield f"{name}-{mode}"


def preloading(*modules):
    return {"LD_PRELOAD": ":".join(str(BUILD / f"lib/libextrae-{name}.so") for name in modules)}


def seeds(place):
    """Yields a target, a name and the content."""
    for name in recordings(place):
        yield "raw", name, input_of_run(place / name)
        place.run("extrae", "merge", name, "-o", "out.extrae")
        yield "run_file", name, unpacked(place / "out.extrae")
        if name == "tangled":
            yield "run_file", "stored", (place / "out.extrae").read_bytes()
        if name in ("tangled", "mpi-trace"):
            place.run("extrae", "merge", name, "-o", "out.prv")
            yield "paraver", name, b"\f".join((place / f"out.{part}").read_bytes() for part in ("prv", "pcf", "row"))
    yield "paraver", "other", OTHER_TOOLS_TRACE
    yield "paraver", "packed", gzip.compress(OTHER_TOOLS_TRACE.split("\f")[0].encode(), compresslevel=0, mtime=0)
    yield "list", "two", "\ufeffset-0/a.mpit named x\r\n# remark\n--\nb c.mpit\n"
    for name, separator in (("tabs", "\t"), ("commas", ","), ("spaces", " ")):
        yield "nextflow", name, NEXTFLOW_TRACE.replace("\t", separator)
    yield "nextflow", "journal", JOURNAL
    (place / "journal").write_text(JOURNAL)
    (place / "labels.pcf").write_text(OTHER_TOOLS_TRACE.split("\f")[1])
    place.run("extrae", "merge", "journal", "-o", "workflow.extrae", EXTRAE_LABELS="labels.pcf")
    yield "run_file", "workflow", unpacked(place / "workflow.extrae")
    yield "nextflow", "wide", JOURNAL.encode("utf-16")
    yield "chrome", "array", CHROME_EVENTS
    yield "chrome", "object", '{"traceEvents":' + CHROME_EVENTS + '{}],"beginningOfTime":1700000000000000}'
    yield "chrome", "packed", gzip.compress(CHROME_EVENTS.encode(), compresslevel=0, mtime=0)
    for name, text in RULES.items():
        yield "rules", name, text
    yield "rules", "wide", RULES["list"].replace("main", "𝄞").encode("utf-16")
    yield "settings", "variables", VARIABLES
    starter = place.run("extrae", "config", "--starter").stdout
    bare = "".join(line for line in starter.splitlines(True)[4:] if "<!--" not in line)
    yield "settings", "starter", "\f" + bare.replace('"no"', '"yes"').replace('""', '"$EXTRAE_ON$"')
    for path in TESTS.glob("system/workflows/*/extrae.xml"):
        yield "settings", path.parent.name, VARIABLES + "\f" + path.read_text()
    (place / "small.cpp").write_text("namespace n { int f(int x) { return x; } }\nstatic void g() {}\nauto p = g;\n")
    place.run("c++", "-shared", "-nostdlib", "-Wl,--build-id,-z,noseparate-code,-z,norelro", "small.cpp", "-o", "small")
    place.run("objcopy", "--add-gnu-debuglink=small.cpp", "small")
    yield "elf", "library", (place / "small").read_bytes()


def write_seeds(directory):
    shutil.rmtree(directory, ignore_errors=True)
    with tempfile.TemporaryDirectory() as scratch:
        for target, name, content in seeds(Sandbox(Path(scratch))):
            (directory / target).mkdir(parents=True, exist_ok=True)
            (directory / target / name).write_bytes(content if isinstance(content, bytes) else content.encode())


if __name__ == "__main__":
    write_seeds(Path(sys.argv[1]))
