"""`python -m extrae` is the `extrae` command."""

import os
import signal
import sys
from pathlib import Path


def main(name: str = "extrae") -> None:
    package = Path(__file__).absolute().parent
    # A wheel's prefix is the package; an install has the package in libexec.
    prefix = package.parent.parent if package.parent.name == "libexec" and not (package / "lib").is_dir() else package
    command = prefix / "bin" / "extrae"
    # Python ignores these, and the command and what it runs would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    try:
        os.execv(command, [name, *sys.argv[1:]])
    except OSError as error:
        sys.exit(f"extrae: cannot run {command}: {error.strerror}")


def mpi2prv() -> None:
    main("mpi2prv")


if __name__ == "__main__":
    main()
