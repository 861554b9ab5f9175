"""Real releases of Nextflow, started offline with the plugin of this build."""

import csv
import os
import re
import subprocess
import zipfile

import pytest
from conftest import BUILD, Sandbox

RELEASES = ["22.10.7", "24.10.0"]

# What Nextflow's own launcher opens.
OPENED = ["java.lang", "java.io", "java.nio", "java.net", "java.util", "java.util.regex", "java.nio.file.spi"]
OPENED += ["java.util.concurrent.locks", "java.util.concurrent.atomic", "sun.nio.ch", "sun.nio.fs"]

ENGINE_TRACE = """
trace {
  enabled = true
  raw = true
  overwrite = true
  file = 'engine.txt'
  fields = 'task_id,hash,tag,name,status,exit,attempt,submit,start,complete,realtime,%cpu,peak_rss,rchar,workdir'
}
"""


class Project(Sandbox):
    """A launch directory, with a Nextflow home of its own in which the plugin is installed."""

    def __init__(self, directory, release=RELEASES[-1], archive=None):
        super().__init__(directory)
        class_path = BUILD / f"engines/nextflow-{release}.classpath"
        archive = archive or next(BUILD.glob("share/java/nf-extrae-*.zip"), None)
        if not archive:
            pytest.skip("EXTRAE_BUILD_NEXTFLOW is off, or there is no Maven")
        if not class_path.exists():
            pytest.skip(f"Nextflow {release} is not here; scripts/test gets it")
        self.plugin = self / f".home/plugins/{archive.stem}"
        self.with_plugin = ["-plugins", archive.stem.replace("nf-extrae-", "nf-extrae@")]
        with zipfile.ZipFile(archive) as files:
            files.extractall(self.plugin)
        self.environment = {name: value for name, value in self.environment.items() if not name.startswith("NXF_")}
        self.environment |= {"NXF_HOME": str(self / ".home"), "NXF_OFFLINE": "true", "NXF_ANSI_LOG": "false"}
        self.environment |= {"NXF_DISABLE_CHECK_LATEST": "true"}
        self.class_path = class_path.read_text().strip()
        self.launcher = ["java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", self.class_path]
        self.launcher += [f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in OPENED]
        self.launcher += ["nextflow.cli.Launcher", "run", "main.nf"]

    def write(self, script, config=""):
        (self / "main.nf").write_text(script)
        # So that tasks overlap on any machine.
        (self / "nextflow.config").write_text(config + ENGINE_TRACE + "executor.cpus = 4\n")

    def nextflow(self, *words, status=0):
        result = self.run(*self.launcher, *words, status=status)
        return result.stdout + result.stderr

    def start_nextflow(self, *words):
        """In a process group of its own, which has its id."""
        command = [*self.launcher, *words]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        return subprocess.Popen(command, cwd=self.directory, env=self.environment, start_new_session=True, **quiet)

    def engine_trace(self):
        with (self / "engine.txt").open() as file:
            return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))

    def journals(self):
        return sorted(self.directory.glob("*.journal"), key=os.path.getmtime)


def read_journal(path):
    """Each task's last fields, with `producers` as sorted names."""
    header, *lines = [line.split("\t") for line in path.read_text().split("\n")[:-1] if not line.startswith("#")]
    tasks = {}
    for line in lines:
        fields = dict(zip(header, line, strict=True))
        task = tasks.setdefault(fields["task_id"], fields)
        task.update({name: value for name, value in fields.items() if value != "-"})
    names = {task["hash"] if task["workdir"] == "-" else task["workdir"][-33:]: task["name"] for task in tasks.values()}
    for task in tasks.values():
        task["producers"] = sorted(names[each] for each in re.findall(r"\w\w/\w+", task["producers"]))
    return list(tasks.values())
