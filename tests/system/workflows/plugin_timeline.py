"""What a .pftrace of a workflow shows, in terms of its tasks."""

import perfetto_reader


class Timeline:
    """A .pftrace. `tasks` are the slices of the engine's tasks by title, and `details` their arguments."""

    def __init__(self, path):
        self.trace = perfetto_reader.read(path)
        chosen = [index for index, arguments in self.trace.arguments.items() if "Task id" in arguments]
        self.tasks = {self.trace.slices[index].name: self.trace.slices[index] for index in chosen}
        self.details = {self.trace.slices[index].name: self.trace.arguments[index] for index in chosen}

    def process_of(self, thread):
        return self.trace.processes[self.trace.pid_of_thread[thread]]

    def task_at(self, thread, moment):
        (title,) = [t for t, task in self.tasks.items() if task.thread == thread and task.begin <= moment <= task.end]
        return title

    def arrows(self):
        """Those between tasks, by their titles."""
        rows = {task.thread for task in self.tasks.values()}
        flows = [flow for flow in self.trace.flows if flow.receiver in rows]
        # One task may begin on a row just as another ends there.
        return {
            (self.task_at(each.sender, each.sent - 0.5), self.task_at(each.receiver, each.received + 0.5))
            for each in flows
        }

    def regions(self):
        """The names of the regions inside each task. Each is within its task's time, and has an arrow from it."""
        found = {}
        for region in self.trace.slices:
            if region.type == "Region":
                (flow,) = [flow for flow in self.trace.flows if flow.receiver == region.thread]
                title = self.task_at(flow.sender, flow.sent + 0.5)
                # The engine may stamp a submission only after the process has started, so allow for a busy machine.
                assert self.tasks[title].begin - 2e9 <= region.begin <= region.end <= self.tasks[title].end + 2e9
                assert title.split("] ")[-1] in self.process_of(region.thread)
                found.setdefault(title, []).append(region.name)
        return found
