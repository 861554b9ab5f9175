"""Fixtures for the tests that read our output with other people's readers."""

import os
import shutil
import subprocess
import sys
import textwrap
from contextlib import contextmanager
from pathlib import Path

import pytest

SUPPORT = Path(__file__).parent / "support"
BUILD = Path(os.environ["TEST_BUILD_DIR"])


@contextmanager
def input_for(words):
    """MPICH's launcher dies of SIGPIPE if it passes on the end of its input after the ranks have ended."""
    if not any("mpirun.mpich" in word for word in words):
        yield None
        return
    reader, writer = os.pipe()
    with open(reader) as endless, open(writer, "w"):
        yield endless


class Sandbox:
    """A scratch directory in which programs are traced and the command is run."""

    def __init__(self, directory):
        self.directory = directory
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith("EXTRAE_")}
        self.environment["PATH"] = f"{BUILD / 'bin'}:{os.environ['PATH']}"

    def __truediv__(self, name):
        return self.directory / name

    def run(self, *command, status=0, timeout=240, **variables):
        """Runs a command, checks its status, and returns what subprocess.run does."""
        words = [str(word) for word in command]
        words[0] = shutil.which(words[0], path=self.environment["PATH"]) or words[0]
        with input_for(words) as stdin:
            result = subprocess.run(
                words,
                cwd=self.directory,
                env=self.environment | variables,
                stdin=stdin,
                capture_output=True,
                text=True,
                errors="replace",
                timeout=timeout,
                check=False,
            )
        assert result.returncode == status, result.stdout + result.stderr
        return result

    def record(self, program, status=0):
        """Traces a Python program that has the names of traced_api.py. It leaves raw files."""
        (self / "program.py").write_text("from traced_api import *\n" + textwrap.dedent(program))
        return self.run(sys.executable, "-B", "program.py", status=status, EXTRAE_ON="1", PYTHONPATH=str(SUPPORT))


@pytest.fixture
def sandbox(tmp_path):
    return Sandbox(tmp_path)


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """An install of this build, moved after it was made."""
    place = Sandbox(tmp_path_factory.mktemp("install"))
    place.run("cmake", "--install", BUILD, "--prefix", "first")
    return (place / "first").rename(place / "prefix")


def environment_of(sandbox, prefix):
    listing = sandbox.run("bash", "-ec", '. "$0"; env -0', prefix / "etc/extrae.sh", PATH=os.environ["PATH"]).stdout
    return dict(entry.split("=", 1) for entry in listing.split("\0") if entry)


@pytest.fixture
def installed(sandbox, prefix):
    """A sandbox with the variables that the install's extrae.sh sets."""
    sandbox.environment = environment_of(sandbox, prefix)
    return sandbox
