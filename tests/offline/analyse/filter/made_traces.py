"""Paraver traces and Nextflow journals that the tests write by hand."""

FUNCTION, LINE, REGION, MARK = 60000019, 60000119, 60000900, 60000901
POINT_TO_POINT, COLLECTIVE, COMMUNICATOR = 50000001, 50000002, 50100004
EPOCH = 1_700_000_000_000


class Prv:
    """`applications` lists the number of threads of each task. A thread is its row's index from 0."""

    def __init__(self, applications, labels=None):
        self.applications = applications
        self.labels = labels or {}
        self.rows = [
            f"0:{application}:{task}:{thread}"
            for application, tasks in enumerate(applications, 1)
            for task, threads in enumerate(tasks, 1)
            for thread in range(1, threads + 1)
        ]
        self.communicators = []
        self._lines = []

    def events(self, thread, time, *pairs):
        self._lines.append((time, f"2:{self.rows[thread]}:{time}:" + ":".join(f"{t}:{v}" for t, v in pairs)))

    def region(self, thread, begin, end, event_type, value, *details):
        self.events(thread, begin, (event_type, value), *details)
        self.events(thread, end, (event_type, 0))

    def state(self, thread, begin, end, state):
        self._lines.append((begin, f"1:{self.rows[thread]}:{begin}:{end}:{state}"))

    def message(self, sender, receiver, sent, received, size=8, tag=1, awaited=None):
        ends = f"{self.rows[sender]}:{sent}:{sent}:{self.rows[receiver]}:{received if awaited is None else awaited}"
        self._lines.append((sent, f"3:{ends}:{received}:{size}:{tag}"))

    def write(self, sandbox, duration, name="in"):
        tasks = ":".join(f"{len(each)}({','.join(f'{count}:0' for count in each)})" for each in self.applications)
        head = (
            f"#Paraver (01/01/2024 at 10:00):{duration}_ns:0:{len(self.applications)}:{tasks},{len(self.communicators)}"
        )
        records = (line for _, line in sorted(self._lines, key=lambda entry: entry[0]))
        (sandbox / f"{name}.prv").write_text("\n".join([head, *self.communicators, *records]) + "\n")
        blocks = (
            f"EVENT_TYPE\n0 {number} {title}\n"
            + "VALUES\n" * bool(values)
            + "".join(f"{v} {t}\n" for v, t in values.items())
            for number, (title, values) in self.labels.items()
        )
        (sandbox / f"{name}.pcf").write_text("\n".join(blocks))
        names = "".join(f"row {index}\n" for index in range(len(self.rows)))
        (sandbox / f"{name}.row").write_text(f"LEVEL THREAD SIZE {len(self.rows)}\n{names}")
        return f"{name}.prv"


def journal(sandbox, tasks):
    """A task is its name, its submission, start and end in ms, and the indexes of its producers."""
    lines = [
        "#nf-extrae 1",
        f"#begin\t{EPOCH}",
        "task_id\tname\tstatus\texit\tsubmit\tstart\tcomplete\tworkdir\tproducers",
    ]
    for index, (name, *times, producers) in enumerate(tasks):
        hashes = ",".join(f"ab/{producer:030x}" for producer in producers) or "-"
        fields = (index + 1, name, "COMPLETED", 0, *(EPOCH + time for time in times), f"/gone/ab/{index:030x}", hashes)
        lines.append("\t".join(map(str, fields)))
    lines.append(f"#end\t{EPOCH + max(task[3] for task in tasks)}")
    (sandbox / "journal").write_text("\n".join(lines) + "\n")
    return "journal"
