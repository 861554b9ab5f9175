"""Attributes, spans and categories where they need a JVM of their own. The JUnit tests have the rest."""

import perfetto_reader
import pytest
from jvms import CLASS_PATH, java

both_back_ends = pytest.mark.parametrize("backend", ["", "java"], ids=["native", "alone"])


def run(sandbox, backend, name, *options, release=17, **variables):
    settings = [f"-Dextrae.backend={backend}", "-Dextrae.output=out.pftrace", *options]
    return sandbox.run(*java(release), "-cp", CLASS_PATH, *settings, "Requests", name, **variables)


def calls(sandbox, kind="Region"):
    """Each slice of that type with its arguments."""
    trace = perfetto_reader.read(sandbox / "out.pftrace")
    return [(each, trace.arguments.get(index, {})) for index, each in enumerate(trace.slices) if each.type == kind]


def programs_own(sandbox):
    ours = {"span", "for_span", "fiber", "cpu_ns"}
    return [(each.name, {key: given[key] for key in given.keys() - ours}) for each, given in calls(sandbox)]


@both_back_ends
def test_requests_on_virtual_threads_keep_their_attributes_on_few_rows(sandbox, backend):
    assert run(sandbox, backend, "onVirtualThreads", "-Dextrae.categories=-io", release="21+").stderr == ""
    regions = calls(sandbox)
    spans = {given["span"]: (each, given) for each, given in regions if each.name == "request"}
    assert sorted((given["id"], given["rows"]) for _, given in spans.values()) == [(n, 2 * n) for n in range(500)]
    assert len({each.thread for each, _ in spans.values()}) <= 8
    works = [(each, given) for each, given in calls(sandbox, "Work for span") if each.thread != 0]
    assert len(works) == 500
    assert len({each.thread for each, _ in works}) < 50
    for work, of_work in works:
        inside = [
            given for each, given in regions if each.thread == work.thread and work.begin <= each.begin < work.end
        ]
        number = spans[of_work["for_span"]][1]["id"]
        handler, query = inside
        assert (handler["id"], query["sql"]) == (number, f"select {number}")
        assert handler["queued_ns"] > 0
    assert not any("lost" in given for _, given in regions)


@both_back_ends
def test_copies_of_the_jar_share_spans_and_categories(sandbox, backend):
    assert run(sandbox, backend, "twoCopies", release="21+").stderr == ""
    expected = [("request", {"from": "other"}), ("outer", {"bare": 2}), ("part", {}), ("inner", {"n": 1})]
    assert programs_own(sandbox) == 2 * expected
    given = [given for _, given in calls(sandbox)]
    assert [given[2]["for_span"], given[6]["for_span"]] == [given[0]["span"], given[4]["span"]]


@both_back_ends
def test_what_was_switched_before_the_start_holds(sandbox, backend):
    run(sandbox, backend, "definesEarly", "-Dextrae.output=", release=8, EXTRAE_CATEGORIES="io")
    assert programs_own(sandbox) == [("on", {})]


def test_a_filtered_region_takes_its_attributes_with_it(sandbox):
    (sandbox / "rules").write_text("SCOREP_REGION_NAMES_BEGIN\nEXCLUDE excluded\nSCOREP_REGION_NAMES_END\n")
    run(sandbox, "", "filtered", "-Dextrae.filter=rules")
    assert programs_own(sandbox) == [("outer", {"kept": 1})]


@both_back_ends
def test_open_calls_keep_their_attributes_when_the_jvm_dies(sandbox, backend):
    run(sandbox, backend, "halts")
    if not backend:
        sandbox.run("extrae", "merge", ".", "-o", "out.pftrace")
    (_, span), (_, query) = programs_own(sandbox)
    assert (span["id"], query["sql"]) == (7, "select 1")


def test_spans_that_never_end_do_not_fill_the_heap_in_java_alone(sandbox):
    result = run(sandbox, "java", "neverEnds", "-Xmx10m", "-XX:+UseSerialGC")
    assert result.stdout == "true"
    assert "too many spans" in result.stderr
    assert "the heap was full" not in result.stderr


@both_back_ends
def test_an_open_span_keeps_no_class_loader(sandbox, backend):
    assert run(sandbox, backend, "unloads", "-Dextrae.output=").stdout == "true"
