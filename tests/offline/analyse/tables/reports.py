"""Running extrae report, and made-up Paraver traces whose answers are known."""

import json

RUNNING, NOT_CREATED, WAITING = 1, 2, 3


def report(sandbox, source, *names, options=(), **variables):
    """The tables by name, as the JSON has them."""
    flags = [word for name in names for word in ("--table", name)]
    result = sandbox.run("extrae", "report", source, "--format", "json", *flags, *options, **variables)
    return json.loads(result.stdout)


def rows(sandbox, source, name, *columns, options=()):
    return pick(report(sandbox, source, name, options=options)[name], *columns)


def pick(table, *columns):
    return [tuple(row[column] for column in columns) for row in table["rows"]]


class MadeUp:
    """Tasks count from 0, and each has the same number of threads."""

    def __init__(self, tasks=1, threads=1):
        self.tasks, self.threads = tasks, threads
        self.records, self.types, self.groups = [], [], []

    def _place(self, row):
        return f"0:1:{row // self.threads + 1}:{row % self.threads + 1}"

    def define(self, event_type, name, labels=None):
        values = "".join(f"{value} {label}\n" for value, label in (labels or {}).items())
        self.types.append(f"EVENT_TYPE\n0 {event_type} {name}\n" + (f"VALUES\n{values}" if values else ""))

    def group(self, number, tasks):
        self.groups.append(f"c:1:{number}:{len(tasks)}:" + ":".join(str(task + 1) for task in tasks))

    def events(self, row, time, *pairs):
        self.records.append((time, 1, f"2:{self._place(row)}:{time}:" + ":".join(f"{t}:{v}" for t, v in pairs)))

    def slice(self, row, begin, end, event_type, value, *parameters):
        self.events(row, begin, (event_type, value), *parameters)
        self.events(row, end, (event_type, 0))

    def state(self, row, begin, end, state):
        self.records.append((begin, 0, f"1:{self._place(row)}:{begin}:{end}:{state}"))

    def message(self, sender, receiver, sent, departed, received, size):
        ends = f"{self._place(sender)}:{sent}:{departed}:{self._place(receiver)}:{received}:{received}"
        self.records.append((departed, 2, f"3:{ends}:{size}:0"))

    def write(self, sandbox, duration):
        tasks = ",".join([f"{self.threads}:1"] * self.tasks)
        header = f"#Paraver (01/01/2024 at 00:00):{duration}_ns:1(1):1:{self.tasks}({tasks}),{len(self.groups)}"
        records = [text for _, _, text in sorted(self.records, key=lambda record: record[:2])]
        (sandbox / "t.prv").write_text("\n".join([header, *self.groups, *records, ""]))
        (sandbox / "t.pcf").write_text("\n".join(self.types), encoding="utf-8")
        count = self.tasks * self.threads
        (sandbox / "t.row").write_text(f"LEVEL THREAD SIZE {count}\n" + "".join(f"row {n}\n" for n in range(count)))
        return "t.prv"
