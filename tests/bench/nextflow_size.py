"""Converts the journal of a scatter, 64 tasks at a time, and a gather of them all. Prints time, memory and sizes.

Usage: nextflow_size.py EXTRAE [TASKS]
"""

import hashlib
import os
import sys
import tempfile
import time
from pathlib import Path

BEGIN = 1_700_000_000_000
COLUMNS = "task_id hash process tag name status exit attempt submit start complete realtime %cpu peak_rss rchar wchar"


def write_journal(path: Path, count: int) -> None:
    digests = [hashlib.sha256(str(task).encode()).hexdigest() for task in range(count + 1)]
    hashes = [f"{digest[:2]}/{digest[2:32]}" for digest in digests]
    with path.open("w") as journal:
        print("#nf-extrae 1", file=journal)
        print(*COLUMNS.split(), "producers", sep="\t", file=journal)
        for task in range(count + 1):
            is_gather = task == count
            process = "GATHER" if is_gather else "ALIGN"
            submit = BEGIN + (task // 64 + is_gather) * 1000
            names = (task + 1, hashes[task], process, f"s{task}", f"{process} (s{task})")
            figures = (submit + 100, submit + 900 + task % 64, 790, 97.5, 10**8 + task, 10**7 + task, 10**6 + task)
            producers = ",".join(hashes[:count]) if is_gather else "-"
            for status in ("SUBMITTED", "RUNNING", "COMPLETED"):
                print(*names, status, 0, 1, submit, *figures, producers, sep="\t", file=journal)
        print(f"#end\t{submit + 1000}", file=journal)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        journal = Path(scratch) / "journal"
        write_journal(journal, int(sys.argv[2]) if len(sys.argv) > 2 else 50_000)
        print(f"journal: {journal.stat().st_size / 1e6:.1f} MB")
        for extension in ("prv", "prv.gz", "pftrace", "otf2"):
            directory = Path(scratch) / extension
            directory.mkdir()
            command = [sys.argv[1], "convert", str(journal), "-o", str(directory / f"run.{extension}")]
            began = time.monotonic()
            _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ), 0)
            if status != 0:
                sys.exit(f"the conversion to .{extension} failed")
            size = sum(file.stat().st_size for file in directory.rglob("*") if file.is_file())
            print(
                f".{extension}: {time.monotonic() - began:.2f} s, {usage.ru_utime + usage.ru_stime:.2f} s of CPU, "
                f"{usage.ru_maxrss / 1024:.0f} MiB, {size / 1e6:.1f} MB written"
            )


if __name__ == "__main__":
    main()
