"""The programs and files that the examples take for granted, such as ./app and old.prv."""

import re
import shutil
from pathlib import Path

from conftest import Sandbox
from manual import SOURCE

GIVEN = Path(__file__).parent / "given"
LINK = "$(pkg-config --cflags --libs extrae)"


# Each makes the file of its name, in a directory that has those of the earlier recipes that it names.
RECIPES = {
    "app": f'cc -g -fopenmp "$GIVEN/app.c" {LINK} -o app',
    "program": "cp app program",
    "server": "cp app server",
    "main.c": 'cp "$SOURCE/samples/hello/hello.c" main.c',
    "app.c": 'cp "$SOURCE/samples/vampirtrace/relay.c" app.c',
    "weak": 'cc -fPIE -pie "$SOURCE/samples/optional/weak.c" -o weak',
    "ring": 'mpicc "$SOURCE/samples/mpi/ring.c" -o ring',
    "solver": 'EXTRAE_CC=mpicc extrae cc "$SOURCE/samples/mpi/ring.c" -o solver',
    "size_sweep": 'mpicc "$SOURCE/samples/size_sweep/size_sweep.c" -o size_sweep',
    "TRACE.mpits": "EXTRAE_ON=1 ./app 7",
    "run.prv": "extrae merge TRACE.mpits -o run.prv",
    "old.prv": "extrae merge TRACE.mpits -o old.prv",
    "old.prv.gz": "extrae merge TRACE.mpits -o old.prv.gz",
    "scorep-run/traces.otf2": "extrae merge TRACE.mpits -o scorep-run/traces.otf2",
    "trace.txt": 'cp "$GIVEN/trace.txt" .',
    "app.json": """echo '[{"ph": "X", "name": "main", "ts": 0, "dur": 5}]' >app.json""",
    "data.tar": 'tar cf data.tar -C "$GIVEN" trace.txt',
    "extrae.xml": "extrae config --starter extrae.xml",
    "Main.java": 'cp "$GIVEN/Main.java" .',
    "app.jar": """sdk=$EXTRAE_HOME/share/java/extrae-sdk.jar; javac -cp "$sdk" -d . "$GIVEN"/*.java
        echo "Class-Path: $sdk" >manifest; jar cfem app.jar com.example.App manifest com""",
    "com.example.Main": "test -f app.jar",
    "pom.xml": 'cp "$GIVEN/pom.xml" .',
    "main.nf": 'cp "$GIVEN/main.nf" .',
    "extrae-sdk.jar": 'cp "$EXTRAE_HOME/share/java/extrae-sdk.jar" .',
    "extrae-agent.jar": 'cp "$EXTRAE_HOME/share/java/extrae-agent.jar" .',
}
COMPANIONS = {
    "TRACE.mpits": ["TRACE.mpits", "set-0"],
    "run.prv": ["run.prv", "run.pcf", "run.row"],
    "old.prv": ["old.prv", "old.pcf", "old.row"],
    "old.prv.gz": ["old.prv.gz", "old.pcf", "old.row"],
    "scorep-run/traces.otf2": ["scorep-run"],
    "com.example.Main": ["com"],
}
# Commands that read a file without naming it.
IMPLIED = {"TRACE.mpits": r"(merge|report|filter) \. ", "pom.xml": r"mvn package"}


def named_in(commands):
    commands = re.sub(r" #.*", "", commands)
    words = {word.removeprefix("./") for word in re.split(r"[\s=:;'\"]+", commands)}
    words |= {name for name, pattern in IMPLIED.items() if re.search(pattern, commands)}
    return [name for name in RECIPES if name in words]


class Givens:
    """Makes each once, when it is first wanted."""

    def __init__(self, directory, environment):
        self.place = Sandbox(directory)
        self.place.environment = environment | {"GIVEN": str(GIVEN), "SOURCE": str(SOURCE)}
        self.made = set()

    def copy(self, name, directory):
        self._make(name)
        for file in COMPANIONS.get(name, [name]):
            if (self.place / file).is_dir():
                shutil.copytree(self.place / file, directory / file, dirs_exist_ok=True)
            else:
                shutil.copy(self.place / file, directory / file)

    def _make(self, name):
        if name in self.made:
            return
        earlier = list(RECIPES)[: list(RECIPES).index(name)]
        for needed in set(named_in(RECIPES[name])) & set(earlier):
            self._make(needed)
        self.place.run("bash", "-ec", RECIPES[name])
        self.made.add(name)
