"""The tool definition for Eclipse PTP, and the steps that it describes, run as PTP would run them."""

import re
from xml.etree import ElementTree

import paraver_reader
import pytest

SOURCE = """
#include <stdio.h>
static int inner(int n) { return n + 1; }
static int outer(int n) { return inner(n) + inner(n); }
int main(void) { return fclose(fopen("/dev/null", "r")) + outer(0) - 2; }
"""


@pytest.fixture
def tool(installed):
    assert installed.run("extrae", "config", "--ptp", "tool.xml").stdout == "tool.xml\n"
    return ElementTree.parse(installed / "tool.xml").getroot()


def inputs_of(element, ticked):
    """The arguments and the variables. `ticked` has a text for each label, or None to leave the field alone."""
    arguments = [each.get("value") for each in element.findall("argument")]
    variables = {each.get("flag"): each.get("value") for each in element.findall("envvar")}
    for pane in element.findall("optionpane"):
        for option in pane:
            if option.get("label") not in ticked and option.get("defstate") != "true":
                continue
            field = option.find("optvalue")
            value = ticked.get(option.get("label")) or field.get("seton") or field.get("default")
            assert field.get("type") != "combo" or value in field.get("items").split(":::")
            if option.get("envvar") == "true":
                variables[option.get("optname")] = value
            else:
                quote, separator = pane.get("enclosevalues", '"'), pane.get("separatewith", "\n")
                arguments.append(f"{option.get('optname')}={quote}{value}{quote}{separator}")
    return arguments, variables


def run_steps(sandbox, tool, compiler, source, ticked):
    """Returns what the last command of the analysis prints."""
    (sandbox / source).write_text(SOURCE)
    compile_step, execute_step, analyze_step = tool
    assert (compile_step.tag, execute_step.tag, analyze_step.tag) == ("compile", "execute", "analyze")
    assert compile_step.get("replace") == "true"
    wrapper = compile_step.find(compiler)
    sandbox.run(wrapper.get("command"), *inputs_of(wrapper, ticked)[0], source, "-o", "program")
    assert sandbox.run(sandbox / "program", **inputs_of(execute_step.find("global"), ticked)[1]).stderr == ""
    return [sandbox.run(each.get("command"), *inputs_of(each, ticked)[0]).stdout for each in analyze_step][-1]


@pytest.mark.parametrize(("compiler", "source"), [("CC", "main.c"), ("CXX", "main.cpp")])
def test_the_steps_give_a_page_and_a_summary(installed, tool, compiler, source):
    summary = run_steps(installed, tool, compiler, source, {})
    assert "inner" in summary
    assert "<html" in (installed / "extrae.html").read_text()


def test_options_reach_the_run_and_the_report(installed, prefix, tool):
    (installed / "rules").write_text("inner -- 0\n")
    ticked = {"output": "own.prv", "filter": "rules", "preload": f"{prefix}/lib/libextrae-io.so", "Table": "regions"}
    table = run_steps(installed, tool, "CC", "main.c", ticked)
    assert "outer" in table
    assert "inner" not in table
    assert table == installed.run("extrae", "report", "extrae-raw", "--table", "regions").stdout
    assert any(event.type == 40000004 for event in paraver_reader.read(installed / "own.prv").events)

    run_steps(installed, tool, "CC", "main.c", ticked | {"io: off": None})
    assert not any(event.type == 40000004 for event in paraver_reader.read(installed / "own.prv").events)


def test_it_has_every_setting_that_the_steps_do_not_fix(installed, prefix, tool):
    assert tool.tag == "tool"
    reference = installed.run("extrae", "config", "--reference").stdout
    fixed = {f"EXTRAE_{name}" for name in ("ON", "DIR", "FINAL_DIR", "RUN_DIR", "CMD_PREFIX", "KEEP_MPITS")}
    variables = [name for name in re.findall(r"^\| `(\w+)`", reference, re.MULTILINE) if name not in fixed]
    preload, *options = tool.findall("execute/global/optionpane/togoption")
    assert [option.get("optname") for option in options] == variables
    assert preload.find("optvalue").get("default") == f"{prefix}/lib/libextrae-mpi.so"
    titles = [pane.get("title") for pane in tool.iter("optionpane")]
    assert len(set(titles)) == len(titles)

    # Ticked with the field left alone, each is a value that the runtime takes.
    _, environment = inputs_of(tool.find("execute/global"), dict.fromkeys(option.get("label") for option in options))
    assert "is valid" in installed.run("extrae", "config", "--check", **environment).stdout


def test_it_goes_to_stdout_and_replaces_no_file(installed, tool):
    assert installed.run("extrae", "config", "--ptp").stdout == (installed / "tool.xml").read_text()
    assert "exists already" in installed.run("extrae", "config", "--ptp", "tool.xml", status=1).stderr
    assert "no other option" in installed.run("extrae", "config", "--ptp", "--starter", status=2).stderr
