"""What a program records is what each format's outside reader returns."""

import random
from collections import defaultdict
from pathlib import Path

import otf2_reader
import paraver_reader
import perfetto_reader
import pytest
from conftest import BUILD

SLICES, OTHER_SLICES, NESTED, COUNTER = 1000, 1001, 1002, 1003
NAMES = {SLICES: "Phase", OTHER_SLICES: "Step", NESTED: "Call", COUNTER: "Size"}
LABELS = {1: "read", 2: 'say "hi"', 3: "café 😀", 2**40: "big"}


def write_everything(sandbox, source, stem):
    outputs = [word for extension in (".prv.gz", ".otf2", ".pftrace") for word in ("-o", stem + extension)]
    sandbox.run("extrae", "convert", source, *outputs)
    return read_everything(sandbox, stem, ".prv.gz")


def read_everything(sandbox, stem, paraver_extension):
    sandbox.run("otf2-print", "--silent", "-Werror", stem + ".otf2")
    paraver = paraver_reader.read(sandbox / (stem + paraver_extension))
    return paraver, [otf2_reader.read(sandbox / f"{stem}.otf2"), perfetto_reader.read(sandbox / f"{stem}.pftrace")]


def slices_in(paraver, event_type, is_nested=False):
    """Works them out from the events. The programs here close all that they open."""
    slices, stacks = [], defaultdict(list)
    for event in paraver.events:
        if event.type != event_type:
            continue
        stack = stacks[event.thread]
        if stack and (event.value == 0 or not is_nested):
            opened = stack.pop()
            slices.append((event.thread, paraver.labels[event_type, opened.value], opened.time, event.time, len(stack)))
        if event.value != 0:
            stack.append(event)
    return sorted(slices)


def check_agreement(paraver, others, slice_types, nested_types, counter_types):
    for other in others:
        for event_type in slice_types + nested_types:
            name = paraver.type_names[event_type]
            found = sorted((s.thread, s.name, s.begin, s.end, s.depth) for s in other.slices if s.type == name)
            assert found == slices_in(paraver, event_type, event_type in nested_types)
        for event_type in counter_types:
            name = paraver.type_names[event_type]
            found = sorted((c.thread, c.time, c.value) for c in other.counters if c.type == name)
            assert found == sorted((e.thread, e.time, e.value) for e in paraver.events if e.type == event_type)
        assert sorted(map(tuple, other.messages)) == sorted(map(tuple, paraver.messages))


def random_events(generator):
    events, depth = [], 0
    for _ in range(generator.randrange(1, 60)):
        event_type = generator.choice(list(NAMES))
        value = generator.choice([0, *LABELS])
        if event_type == COUNTER:
            value = generator.choice([-1, 1]) * generator.getrandbits(generator.randrange(1, 63))
        if event_type == NESTED:
            value = value if depth else 1
            depth += 1 if value else -1
        events.append((event_type, value))
    return events + [(NESTED, 0)] * depth + [(SLICES, 0), (OTHER_SLICES, 0)]


@pytest.mark.parametrize("seed", range(8))
def test_every_format_returns_what_was_recorded(sandbox, seed):
    generator = random.Random(seed)
    recorded, main_rows = [], []
    for task in range(generator.randrange(1, 4)):
        lines = [f"claim_task({task})", f"lib.Extrae_register_stacked_type({NESTED})"]
        lines += [f"define({t}, {name!r}, {LABELS if t != COUNTER else None!r})" for t, name in NAMES.items()]
        main_rows.append(len(recorded))
        for thread in range(generator.randrange(1, 4)):
            recorded.append(random_events(generator))
            work = f"[event(*pair) for pair in {recorded[-1]}]"
            lines.append(work if thread == 0 else f"on_thread(lambda: {work})")
        # The first task's receive and the last one's send have no partner.
        lines += [f"receive({task - 1}, {task}, {100 + task})", f"send({task + 1}, {task + 1}, {101 + task})"]
        sandbox.record("\n".join(lines))
    arrows = [(main_rows[task - 1], main_rows[task], 100 + task, task) for task in range(1, len(main_rows))]

    for source, stem in ((".", "from_raw"), ("from_raw.prv.gz", "from_paraver")):
        paraver, others = write_everything(sandbox, source, stem)
        for row, events in enumerate(recorded):
            assert [(e.type, e.value) for e in paraver.events if e.thread == row and e.type in NAMES] == events
        assert [(m.sender, m.receiver, m.size, m.tag) for m in paraver.messages] == arrows
        # A .prv does not say which types are stacked.
        check_agreement(paraver, others, [SLICES, OTHER_SLICES], [NESTED] if source == "." else [], [COUNTER])


def test_the_narrowest_choice_of_shape_stands_in_every_format(sandbox):
    sandbox.record("define(10, 'Busy', {1: 'Begin'}); define(11, 'Other', {1: 'one'}); nevent((10, 1), (11, 1))")
    shapes = ["--counters", "5-15", "--slices", "10"]
    sandbox.run("extrae", "merge", ".", *shapes, "-o", "t.prv", "-o", "t.otf2", "-o", "t.pftrace")
    for trace in read_everything(sandbox, "t", ".prv")[1]:
        assert [s.name for s in trace.slices if s.type in ("Busy", "Other")] == ["Busy"]
        assert [c.value for c in trace.counters if c.type in ("Busy", "Other")] == [1]


def test_the_demo_gives_the_same_content_in_every_format(sandbox):
    source = Path(__file__).parents[3]
    sandbox.run("cmake", "--install", BUILD, "--prefix", "first")
    prefix = (sandbox / "first").rename(sandbox / "moved install")
    sandbox.run("cmake", "-S", source / "samples", "-B", "samples", f"-DCMAKE_PREFIX_PATH={prefix}")
    sandbox.run("cmake", "--build", "samples")
    (sandbox / "texts").mkdir()
    for number in range(50):
        (sandbox / "texts" / f"{number}.txt").write_text("word " * number)

    outputs = ["-o", "demo.prv", "-o", "demo.otf2", "-o", "demo.pftrace"]
    java = ["java", "-cp", f"{prefix}/share/java/extrae-sdk.jar:samples/demo.jar", "TextSurvey"]
    result = sandbox.run(prefix / "bin/extrae", "run", *outputs, "--", *java, "samples/word_counter", "texts")
    assert "50 files, 6125 bytes, 1225 words" in result.stdout

    paraver, others = read_everything(sandbox, "demo", ".prv")
    assert {"main", "collector", "word-counter"} <= set(paraver.threads)
    assert len(paraver.messages) == 100
    assert len(slices_in(paraver, 1000)) == 4 * 50 + 2
    check_agreement(paraver, others, [1000, 1003], [], [1001, 1002])
