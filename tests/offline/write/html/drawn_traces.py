"""Paraver traces with chosen times, and the way back from a time as a page shows it."""

import re

NANOSECONDS = {"ns": 1, "µs": 10**3, "ms": 10**6, "s": 10**9, "min": 60 * 10**9, "h": 3600 * 10**9}


def nanoseconds(text):
    return round(sum(float(number) * NANOSECONDS[unit] for number, unit in re.findall(r"([\d.]+) (\w+)", text)))


def write_prv(sandbox, threads, duration, records, types=None):
    """A trace with so many threads in each task. `types` has a name and labels, in bytes or text, by number."""
    tasks = ",".join(f"{count}:1" for count in threads)
    with (sandbox / "run.prv").open("w") as file:
        file.write(f"#Paraver (01/02/2025 at 10:00):{duration}_ns:1(1):1:{len(threads)}({tasks})\n")
        file.writelines(f"{record}\n" for record in records)
    with (sandbox / "run.pcf").open("wb") as file:
        for number, (name, labels) in (types or {}).items():
            lines = ["EVENT_TYPE", f"0 {number} {name}", *(["VALUES"] if labels else [])]
            file.write("\n".join(lines).encode() + b"\n")
            for value, label in labels.items():
                file.write(b"%d %s\n" % (value, label if isinstance(label, bytes) else label.encode()))
            file.write(b"\n")


def event(time, *pairs, task=1, thread=1):
    return f"2:1:1:{task}:{thread}:{time}:" + ":".join(map(str, pairs))


def message(sender, receiver, sent, received, size, tag=0):
    return f"3:1:1:{sender}:1:{sent}:{sent}:1:1:{receiver}:1:{received}:{received}:{size}:{tag}"
