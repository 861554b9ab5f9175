"""A trace's spans, and what belongs to them."""

from collections import namedtuple

import perfetto_reader

Call = namedtuple("Call", "name begin end thread attributes")


class Spans:
    def __init__(self, path):
        trace = perfetto_reader.read(path)
        self.marks = {mark.text: mark.time for mark in trace.marks}
        self.calls = [
            Call(each.name, each.begin, each.end, each.thread, trace.arguments.get(index, {}))
            for index, each in enumerate(trace.slices)
        ]
        self.spans = {call.attributes["span"]: call for call in self.calls if "span" in call.attributes}
        self.work = [call for call in self.calls if call.attributes.keys() & {"span", "for_span"} == {"for_span"}]

    def named(self, name, **attributes):
        """The spans and regions of that name which have those attributes."""
        work = set(map(id, self.work))
        calls = (call for call in self.calls if call.name == name and id(call) not in work)
        return [call for call in calls if attributes.items() <= call.attributes.items()]

    def owner(self, call):
        """The span that a span is a part of, or that a region's thread worked for. None if there is none."""
        if "span" in call.attributes:
            return self.spans.get(call.attributes.get("for_span"))
        around = [w for w in self.work if w.thread == call.thread and w.begin <= call.begin and call.end <= w.end]
        return self.spans[around[-1].attributes["for_span"]] if around else None

    def ending_between(self, name, marks):
        """The calls of that name that end between the marks "before MARKS" and "after MARKS", and begin earlier."""
        before, after = self.marks[f"before {marks}"], self.marks[f"after {marks}"]
        return [call for call in self.named(name) if call.begin <= before <= call.end <= after]
