"""The commands' verbs and flags, the settings, and the tables' columns."""

import json
import re

from conftest import BUILD
from consumers import SOURCE
from promise import Promises

STORED = SOURCE / "tests/system/promises/stored"

OPTION = re.compile(r"^  (-[-\w,]+|[A-Z]+(?= ))(?: ([A-Z]+)\b(?::\{(.*?)\})?)?", re.M)


def flags_in(help_text):
    for names, value, choices in OPTION.findall(help_text):
        for name in names.split(","):
            if choices:
                yield from (f"{name}={choice}" for choice in choices.split(","))
            elif name.startswith("-"):
                yield name + ("=" if value else "")


def flags_of_mpi2prv(sandbox):
    """Its help leaves out those that it only accepts."""
    names = set(re.findall(r'"(--?[a-z][-a-z]*)"', (SOURCE / "src/tools/extrae/mpi2prv.cpp").read_text())) | {
        "--parallel"
    }
    names -= {"-dimemas"}
    # The number is the value of a flag that takes one, and otherwise an input.
    sandbox.run("mpi2prv", *(word for name in names for word in (name, "1")), "-h")
    return names


def test_verbs_and_flags(sandbox):
    options, verbs = sandbox.run("extrae", "--help").stdout.split("Subcommands:")
    offered = {("extrae", flag) for flag in flags_in(options)}
    for names in re.findall(r"^  ([a-z][-+a-z]*(?:, [a-z]+)*)", verbs, re.M):
        for verb in names.split(", "):
            offered |= {(f"extrae {verb}", flag) for flag in flags_in(sandbox.run("extrae", verb, "--help").stdout)}
    offered |= {("mpi2prv", flag) for flag in flags_of_mpi2prv(sandbox)}
    steps = sandbox.run("extrae-cmd", "--help").stdout
    for line in re.findall(r"^  ([a-z][-a-z]*(?: [A-Z]+)*)(?: \[?KEY=VALUE]?\.\.\.)?  ", steps, re.M):
        verb, *arguments = line.split()
        offered.add(("extrae-cmd", f"{verb}/{len(arguments)}"))
    if (BUILD / "bin/extraej").exists():
        offered |= {("extraej", flag) for flag in re.findall(r"\s(-[a-z]+)", sandbox.run("extraej", "-h").stdout)}
    build = json.loads(sandbox.run("extrae", "info", "--format", "json").stdout)["build"]["rows"]
    formats = next(row["value"] for row in build if row["item"] == "outputs")
    offered |= {("outputs", extension) for extension in formats.split()}
    meaning = "Verbs and flags. FLAG= takes a value, FLAG=CHOICE takes that one, and VERB/N takes N arguments."
    absent = [] if (BUILD / "bin/extraej").exists() else ["extraej"]
    Promises("command", meaning, are_words=True).hold(offered, absent_keys=absent)


def test_settings(sandbox):
    offered = set()
    for line in sandbox.run("extrae", "config", "--reference").stdout.splitlines():
        if line.startswith("| `"):
            variable, element, forms, default, _ = (re.sub(r"[`†]", "", cell).strip() for cell in line[1:-1].split("|"))
            entries = [*forms.split(", "), f"default={default}", f"xml={element.replace(' ', ':')}"]
            offered |= {(variable, entry) for entry in entries if not entry.endswith("=")}
    meaning = "Each setting's form or choices, its default, and its place in extrae.xml."
    Promises("settings", meaning, are_words=True).hold(offered)


def columns_of(name, table):
    yield from ((name, column) for row in table["rows"] for column in row)
    for part, inner in table.get("parts", {}).items():
        yield from columns_of(f"{name} {part}", inner)


def test_tables_and_columns(sandbox):
    offered = set()
    names = [flag.split("=")[1] for flag in flags_in(sandbox.run("extrae", "report", "-h").stdout) if "table=" in flag]
    for source in (STORED / "1/mpi", STORED / "version-1.journal"):
        for name in names:
            heading = sandbox.run("extrae", "report", source, "--table", name, "--format", "csv").stdout.split("\n")[0]
            offered |= {(name, column) for column in heading.split(",") if column}
        tables = json.loads(
            sandbox.run("extrae", "report", source, "--format", "json", "--table", ",".join(names)).stdout
        )
        for name, table in tables.items():
            offered |= {*columns_of(name, table), *(("a table in JSON", key) for key in table)}
    for name, table in json.loads(sandbox.run("extrae", "info", STORED / "1/mpi", "--format", "json").stdout).items():
        offered |= set(columns_of(f"info {name}", table))
    Promises("tables", "The columns of extrae report, and of extrae info for a trace.", are_words=True).hold(offered)
