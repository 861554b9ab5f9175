"""The jar as a module of Java's."""

import paraver_reader
import pytest
from jvms import JAR, SOURCE, java


@pytest.mark.parametrize("release", [17, "21+"])
def test_jlink_makes_an_image_that_traces(sandbox, release):
    tools = java(release)[0].parent
    (sandbox / "module-info.java").write_text("module sample { requires io.extraesdk; }")
    sample = SOURCE / "samples/java/src/main/java/sample/Digests.java"
    sandbox.run(tools / "javac", "--module-path", JAR, "-d", "classes", "module-info.java", sample)
    sandbox.run(tools / "jlink", "--module-path", f"{JAR}:classes", "--add-modules", "sample", "--output", "image")
    start = ["env", "-i", "image/bin/java"]
    modules = {line.split("@")[0] for line in sandbox.run(*start, "--list-modules").stdout.split()}
    assert modules == {"io.extraesdk", "java.base", "sample"}

    options = ["--enable-native-access=io.extraesdk", "-Dextrae.output=run.prv"]
    assert sandbox.run(*start, *options, "-m", "sample/sample.Digests", "classes").stderr == ""
    assert {"module-info.class", "hash"} < set(paraver_reader.read(sandbox / "run.prv").labels.values())


def test_the_module_exports_only_the_api(sandbox):
    description = sandbox.run(*java(17), "--module-path", JAR, "--describe-module", "io.extraesdk").stdout
    exported = {line.split()[1] for line in description.splitlines() if line.startswith("exports")}
    assert exported == {"io.extraesdk", "es.bsc.cepbatools.extrae"}
