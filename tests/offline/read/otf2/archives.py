"""Archives as other tools write them, made with OTF2's own Python writer."""

from contextlib import contextmanager

import _otf2
import otf2
from otf2 import GroupType, Paradigm


class Job:
    """Ranks of one thread each, in MPI_COMM_WORLD. Location ids fall as ranks rise."""

    def __init__(self, trace, ranks):
        self.trace, self.definitions = trace, trace.definitions
        machine = self.definitions.system_tree_node("machine")
        self.hosts = [self.definitions.system_tree_node(f"host{index}", parent=machine) for index in range(2)]
        self.processes = [
            self.definitions.location_group(f"MPI Rank {rank}", system_tree_parent=self.hosts[rank % 2])
            for rank in range(ranks)
        ]
        self.locations = [self.location(rank, "Master thread") for rank in reversed(range(ranks))][::-1]
        self.definitions.group("", group_type=GroupType.COMM_LOCATIONS, paradigm=Paradigm.MPI, members=self.locations)
        self.world = self.communicator("MPI_COMM_WORLD", range(ranks))
        self._regions = {}

    def __getitem__(self, rank):
        return self.trace.event_writer_from_location(self.locations[rank])

    def location(self, rank, name, **facts):
        return self.definitions.location(name, group=self.processes[rank], **facts)

    def thread(self, rank, name, **facts):
        return self.trace.event_writer_from_location(self.location(rank, name, **facts))

    def communicator(self, name, ranks, group_type=GroupType.COMM_GROUP, **facts):
        members = [self.locations[rank] for rank in ranks]
        group = self.definitions.group(name, group_type=group_type, paradigm=Paradigm.MPI, members=members, **facts)
        return self.definitions.comm(name, group=group)

    def region(self, name, **facts):
        if name not in self._regions:
            facts.setdefault("paradigm", Paradigm.MPI if name.startswith("MPI_") else Paradigm.USER)
            self._regions[name] = self.definitions.region(name, **facts)
        return self._regions[name]

    @contextmanager
    def inside(self, thread, name, begin, end, **facts):
        """The thread is a rank or a writer."""
        writer = self[thread] if isinstance(thread, int) else thread
        writer.enter(begin, self.region(name, **facts))
        yield writer
        writer.leave(end, self.region(name))

    def call(self, *where, **facts):
        with self.inside(*where, **facts):
            pass


@contextmanager
def job(sandbox, ranks=1, creator="", ticks_per_second=10**9):
    """Writes in/traces.otf2."""
    with otf2.writer.open(str(sandbox / "in"), timer_resolution=ticks_per_second, chunk_size_events=2**18) as trace:
        _otf2.Archive_SetCreator(trace.handle, creator)
        yield Job(trace, ranks)
