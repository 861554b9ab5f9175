"""--where, and what a cut leaves of attributes."""

import base64
import re
import zlib

import pytest
from described_calls import call, mark, record, save
from reports import rows

BIG = 2**62


def kept(sandbox, source, *conditions):
    sandbox.run("extrae", "filter", source, "-o", "cut.prv", *(f"--where={each}" for each in conditions))
    return dict(rows(sandbox, "cut.prv", "regions", "region", "calls"))


@pytest.mark.parametrize(
    ("conditions", "names"),
    [
        (["id=1"], "a inner"),
        (["id = 1.0"], "a inner"),
        (["id!=1"], "b c"),
        ([f"id={BIG + 1}"], "c"),
        ([f"id<={BIG}"], "a inner b"),
        (["dt>0.1"], "b"),
        (["dt>=0.1", "dt<0.2"], "a inner"),
        (["sql"], "inner b c"),
        (["sql=*from*"], "inner b"),
        (['sql="select * from t"'], "inner"),
        ([r'sql="x=\"1\"\n"'], "c"),
        (["sql>t"], "c"),
        (["id=1", "sql=select*"], "inner"),
        (["b.sql=*"], "b"),
    ],
)
def test_conditions(sandbox, conditions, names):
    source = save(
        sandbox,
        call("main", 0, 100),
        call("a", 10, 20, id=1, dt=0.1),
        call("inner", 11, 12, sql="select * from t"),
        call("b", 30, 40, id=BIG, dt=0.25, sql="select a from t"),
        call("c", 50, 60, id=BIG + 1, sql='x="1"\n'),
    )
    assert set(kept(sandbox, source, *conditions)) == set(names.split())


def test_marks_stay_if_they_match_or_lie_in_a_call_that_does(sandbox):
    marks = [mark("before", 0), mark("inside", 15), mark("matching", 25, id=1), mark("other", 26, id=2)]
    sandbox.run("extrae", "filter", save(sandbox, call("a", 10, 20, id=1), *marks), "-o", "cut.prv", "--where", "id=1")
    assert set(re.findall("before|inside|matching|other", (sandbox / "cut.pcf").read_text())) == {"inside", "matching"}


def test_what_cannot_match_is_an_error(sandbox):
    source = save(sandbox, call("a", 0, 1, id=1), call("b", 2, 3, sql="q"))
    for conditions, status, words in (
        (["ID=1"], 1, "'ID'; there are: id, sql"),
        (["id=2"], 1, "matches 'id=2'"),
        (["id=1", "sql=q"], 1, "matches 'id=1' and 'sql=q'"),
        (["=1"], 2, "takes a key"),
        (["id>"], 2, "takes a key"),
    ):
        options = [word for each in conditions for word in ("--where", each)]
        assert words in sandbox.run("extrae", "filter", source, "-o", "cut.prv", *options, status=status).stderr
    assert not (sandbox / "cut.prv").exists()


def test_a_span_keeps_its_parts_and_the_work_for_it_on_all_threads(sandbox):
    source = record(
        sandbox,
        """
        wanted, other = Span("wanted"), Span("other", id=2)
        on_thread(lambda: wanted.query("first"))
        with region("loop"), wanted.work():
            part = Span("part")
            other.query("of another")
        on_thread(lambda: part.query("of the part"))
        wanted.describe(id=1)
        part.end(), wanted.end(), other.end()
        wanted.query("after the end")
        for first, last in ((2, 1), (1, 2)):
            with region(f"last {last}", id=first):
                with region(f"in {last}"):
                    pass
                attribute("id", last)
        """,
    )
    assert kept(sandbox, source, "id=1") == {"wanted": 1, "part": 1, "query": 3, "last 1": 1, "in 1": 1}
    assert {value for (value,) in rows(sandbox, "cut.prv", "regions", "sql", options=("--by", "sql"))} == {
        None,
        "first",
        "of the part",
        "after the end",
    }


def content_of(path):
    if path.suffix != ".html":
        return path.read_bytes()
    return zlib.decompress(base64.b64decode(re.search(r'id="data"[^>]*>([^<]*)', path.read_text())[1]))


@pytest.mark.parametrize("choice", ["--where=id=1", "--regions=wanted", "--from=50%", "--tasks=1"])
def test_no_output_of_a_cut_has_a_text_from_outside(sandbox, choice):
    program = """
        def secret():
            span = Span("request", secret_key=3)
            span.query("secret query")
            span.end()
            with region("other", id=2, sql="secret text"):
                attribute("late", "secret late")
        if {is_by_task}:
            event(1000, 1)
            if os.fork() == 0:
                secret()
                os._exit(0)
            os.wait()
        else:
            secret()
        time.sleep({pause} * (0.05 + 2 * (time.monotonic() - BEGAN)))
        with region("wanted", id=1, sql="public text"):
            pass
        """.format(is_by_task="tasks" in choice, pause=int("from" in choice))
    record(sandbox, "\n        BEGAN = time.monotonic()" + program)
    (sandbox / "cut").mkdir()
    for ending in ("prv", "pftrace", "otf2", "html"):
        sandbox.run("extrae", "filter", ".", "-o", f"cut/{ending}.{ending}", choice)
        content = b"".join(content_of(path) for path in (sandbox / "cut").rglob("*") if path.is_file())
        assert b"secret" not in content, ending
    assert content.count(b"public text") >= 4
