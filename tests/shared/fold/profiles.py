"""Records a program both ways, and compares the tables."""

import json
import os
from collections import Counter
from pathlib import Path

from conftest import Sandbox

BUILD = Path(os.environ["TEST_BUILD_DIR"])
SOURCE = Path(__file__).parents[3]
WITH_RUNTIME = (f"-I{SOURCE}/include", f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib", "-lextrae", "-pthread")
PROFILE = {"EXTRAE_ON": "1", "EXTRAE_MODE": "profile"}
TABLES = "summary,regions,tree,events,comm,sites,ops,efficiency,states"
PERCENTILES = ("p50_ns", "p90_ns", "p99_ns")
# A profile has looser bounds on CPU time.
INEXACT = ("cpu_ns",)


def compiled(name, tmp_path_factory, *options):
    place = Sandbox(tmp_path_factory.mktemp(name))
    place.run("cc", "-O1", "-g", Path(__file__).parent / f"{name}.c", "-o", name, *options, *WITH_RUNTIME)
    return place / name


def report(sandbox, *inputs, tables=TABLES):
    """The tables by name, and what the command said."""
    result = sandbox.run("extrae", "report", *inputs, "--table", tables, "--format", "json")
    return json.loads(result.stdout), result.stderr


def both(sandbox, *command, status=0, **variables):
    """The tables of a trace and of a profile, whose raw files are in directories of those names."""
    for mode in ("trace", "profile"):
        sandbox.run(*command, status=status, EXTRAE_ON="1", EXTRAE_MODE=mode, EXTRAE_DIR=mode, **variables)
    return report(sandbox, "trace")[0], report(sandbox, "profile")[0]


def rows(tables, name, without=()):
    """In no order. A path is spelt out, and labelled values lose their numbers, which follow first use."""
    result, path = [], []
    for row in tables[name]["rows"]:
        kept = {column: cell for column, cell in row.items() if column not in (*INEXACT, *without)}
        if name == "tree":
            path[row["depth"] :] = [row["region"]]
            kept["region"] = tuple(path)
        if name == "events":
            if row["type"] in (40000001, 40000002, 40000003, 40000036, 40000037, 40000038, 40000902, 40000905):
                continue
            kept["value"] = row["label"] or row["value"]
        result.append(kept)
    return sorted(result, key=repr)


def assert_agree(trace, profile, names=TABLES, without=()):
    for name in names.split(","):
        expected, found = (Counter(map(repr, rows(tables, name, without))) for tables in (trace, profile))
        assert found == expected, f"{name} lacks {[*expected - found][:3]} and has {[*found - expected][:3]}"


def by_region(tables, column="calls"):
    return {row["region"]: row[column] for row in tables["regions"]["rows"]}
