"""The public signatures of Java and Python, and the options of the agent and the plugin."""

import importlib
import inspect
import itertools
import json
import os
import pkgutil
import re
import sys
import zipfile

import pytest
from conftest import BUILD
from consumers import SOURCE
from promise import Promises

JAR = BUILD / "share/java/extrae-sdk.jar"
PROTOCOLS = {"__call__", "__enter__", "__exit__", "__index__"}


def java_facts(listing):
    for head, body in re.findall(r"^public (.*) \{\n((?:  .*\n)*)\}", listing, re.M):
        declaration = re.fullmatch(r"(.*?)\b(class|interface) ([\w.$]+)(<.*?>(?= |$))?(.*)", head)
        modifiers, kind, name, variables, parents = declaration.groups("")
        yield name, kind + variables
        if kind == "class" and "final" not in modifiers:
            yield name, "can be extended"
        for parent in re.findall(r"[\w$]+\.[\w.$]+(?:<.*?>)?", parents):
            yield name, f"is {parent}"
        for member in body.splitlines():
            yield name, re.sub(r"\b(public|native|synchronized) |;$", "", member.strip())


@pytest.mark.skipif(not JAR.exists(), reason="the jar was not built")
def test_java_signatures(sandbox):
    with zipfile.ZipFile(JAR) as jar:
        classes = [name.removesuffix(".class") for name in jar.namelist() if name.endswith(".class")]
    public = [name for name in classes if "/internal/" not in name and not name.endswith("-info")]
    listing = sandbox.run("javap", "-protected", "-constants", "-cp", JAR, *public).stdout
    offered = {
        (name, re.sub(r"\b(java\.lang|io\.extraesdk)\.(?=[A-Z])", "", entry)) for name, entry in java_facts(listing)
    }
    Promises("java", "The jar's public classes. Names in java.lang and io.extraesdk are short.").hold(offered)


def test_the_names_of_the_agents_and_the_plugins_options():
    """tests/java and tests/system/workflows check what each does."""
    agent = (SOURCE / "java/agent/src/main/java/io/extraesdk/agent/internal/Options.java").read_text()
    plugin = (SOURCE / "java/nextflow/src/main/java/io/extraesdk/nextflow/Settings.java").read_text()
    tables = {
        "-javaagent": " ".join(re.findall(r"(?:switches\.put|lists\.put|asList|String\[\] ?)[({].*", agent)),
        "nf-extrae": re.search(r"KEYS =(.*?);", plugin, re.S)[1],
    }
    offered = {(key, name) for key, text in tables.items() for name in re.findall(r'"(\w+)"', text)}
    Promises("java_options", "The options of the Java agent and of the Nextflow plugin.", are_words=True).hold(offered)


def stubs():
    """Native callables have no signature of their own."""
    names = {}
    text = (BUILD / "libexec/extrae/_native.pyi").read_text().replace("@overload", "")  # the last one stays
    exec("from __future__ import annotations\n" + text, names)
    return names


def callables(name, value):
    yield name, inspect.signature(value)
    for member, method in inspect.getmembers(value, inspect.isfunction) if inspect.isclass(value) else []:
        if not member.startswith("_") or member in PROTOCOLS:
            yield f"{name}.{member}", inspect.signature(method)


def spelled(name, parameters):
    return name + str(inspect.Signature([each.replace(annotation=each.empty) for each in parameters]))


def narrower_forms(signature):
    """The signatures that this one could have grown from."""
    parameters = list(signature.parameters.values())
    optional = [each for each in parameters if each.default is not each.empty or each.kind == each.VAR_KEYWORD]
    positional = [each for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]
    for count in range(1, len(optional) + 1):
        for dropped in itertools.combinations(optional, count):
            kept = [each for each in positional if each not in dropped]
            if kept == positional[: len(kept)]:
                yield [each for each in parameters if each not in dropped]


def python_facts():
    """Key, entry, and whether the entry is today's form."""
    native = stubs()
    old = [f"pyextrae.{each.name}" for each in pkgutil.iter_modules([BUILD / "libexec/pyextrae"])]
    for module_name in ["extrae", *(name for name in old if "._" not in name)]:
        module = importlib.import_module(module_name)
        for name in module.__all__:
            value = getattr(module, name)
            if not callable(value):
                yield module_name, f"{name} = {value!r}", True
                continue
            if value is getattr(importlib.import_module("extrae._native"), value.__name__, None):
                assert all(hasattr(value, each) for each in PROTOCOLS & set(vars(native[value.__name__])))
                value = native[value.__name__]
            for path, signature in callables(name, value):
                yield module_name, spelled(path, signature.parameters.values()), True
                yield from ((module_name, spelled(path, form), False) for form in narrower_forms(signature))


@pytest.mark.skipif(not (BUILD / "libexec/extrae").exists(), reason="the Python packages were not built")
def test_python_signatures(sandbox):
    # In a process of its own, since importing pyextrae starts tracing.
    program = "import json, test_promised_bindings as t; open('facts.json', 'w').write(json.dumps([*t.python_facts()]))"
    path = os.pathsep.join([str(BUILD / "libexec"), *sys.path])
    sandbox.run(sys.executable, "-B", "-c", program, PYTHONPATH=path, EXTRAE_ON="0")
    facts = json.loads((sandbox / "facts.json").read_text())
    offered = {(key, entry) for key, entry, is_todays in facts if is_todays}
    promises = Promises("python", "The public names of the Python packages. A signature may gain optional parameters.")
    promises.hold(offered, implied={(key, entry) for key, entry, _ in facts})
