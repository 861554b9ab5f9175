"""The jar alone, away from any install, under the conditions that break native libraries in jars."""

import os
import re
import shutil
import subprocess
import time
import zipfile

import paraver_reader
import perfetto_reader
import pytest
from conftest import BUILD
from jvms import JAR, PROGRAMS, SOURCE, java

CLASS_PATH = f"extrae-sdk.jar:{PROGRAMS}"


@pytest.fixture
def alone(sandbox):
    """An empty environment, a copy of the jar, and a temporary directory that must end up empty."""
    shutil.copy(JAR, sandbox.directory)
    sandbox.environment = {"PATH": "/nowhere"}
    (sandbox / "tmp").mkdir()
    yield sandbox
    assert not list((sandbox / "tmp").iterdir())


def program(name, *options, release=17):
    return [
        *java(release),
        "-Djava.io.tmpdir=tmp",
        "-Dextrae.output=out.prv",
        "-cp",
        CLASS_PATH,
        *options,
        "Loading",
        name,
    ]


def regions(sandbox):
    trace = paraver_reader.read(sandbox / "out.prv")
    return [trace.labels[each.type, each.value] for each in trace.events if each.type == 60000900 and each.value]


def regions_in_java_alone(sandbox):
    return [each.name for each in perfetto_reader.read(sandbox / "out.pftrace").slices if each.type == "Region"]


def raw_files(sandbox):
    return len(list(sandbox.directory.glob("set-0/*.mpit")))


def with_mounts(sandbox, mounts, command):
    if subprocess.run(["unshare", "-rm", "true"], check=False).returncode != 0:
        pytest.skip("cannot make a mount namespace")
    script = f'PATH=/usr/bin:/bin; {mounts}; PATH=/nowhere exec "$@"'
    return sandbox.run(shutil.which("unshare"), "-rm", "/bin/sh", "-ec", script, "sh", *command)


@pytest.mark.parametrize("release", [8, 17, "21+"])
def test_two_class_loaders_write_one_trace(alone, release):
    assert alone.run(*program("twoLoaders", release=release)).stderr == ""
    assert regions(alone) == ["work", "work"]
    assert raw_files(alone) == 1


@pytest.mark.parametrize("option", ["noexec", "ro", "size=1m", "size=16k"])
def test_an_unusable_temporary_directory_is_passed_over(alone, option):
    assert with_mounts(alone, f"mount -t tmpfs -o {option} none tmp", program("work")).stderr == ""
    assert regions(alone) == ["work"]


def test_with_no_usable_directory_java_alone_records(alone):
    mounts = "for place in tmp /dev/shm /var/tmp; do mount -t tmpfs -o noexec none $place; done"
    result = with_mounts(
        alone,
        mounts,
        program(
            "everyKindOfCall",
            "-Duser.home=/proc",
            f"-Duser.dir={alone / 'tmp'}",
            "-Dextrae.output=",
            "-cp",
            f"{alone / 'extrae-sdk.jar'}:{PROGRAMS}",
        ),
    )
    assert result.stdout == "ran true true"
    (warning,) = result.stderr.splitlines()
    assert "tmp is mounted noexec" in warning
    assert "-Dextrae.native.tmpdir" in warning


def test_on_another_processor_java_alone_records_after_one_line(alone):
    result = alone.run(*program("everyKindOfCall", "-Dos.arch=s390x"))
    assert result.stdout == "ran true true"
    (warning,) = result.stderr.splitlines()
    assert "none for linux-s390x" in warning
    assert "out.prv is written as out.pftrace" in warning
    assert regions_in_java_alone(alone) == ["work", "span", "Task"]


@pytest.mark.parametrize("system", ["Mac OS X", "FreeBSD"])
def test_another_system_needs_neither_native_access_nor_a_line(alone, system):
    command = [word for word in program("work", release="24+") if "native-access" not in str(word)]
    options = [f"-Dos.name={system}", "-Dextrae.output=out.pftrace"]
    assert alone.run(*command[:-2], *options, *command[-2:]).stderr == ""
    assert regions_in_java_alone(alone) == ["work"]
    said = alone.run(command[0], options[0], "-jar", "extrae-sdk.jar", "report", "out.pftrace", status=1).stderr
    assert re.fullmatch(r"extrae: .* the command runs only on Linux\. .*\n", said)


@pytest.mark.parametrize("options", [[], ["-Dextrae.on=0"], ["-Dextrae.dir=raw", "-Dextrae.colour=red"]])
def test_nothing_is_loaded_while_tracing_is_off(alone, options):
    command = [word for word in program("staysOff", "-Dextrae.output=", release="24+") if "native-a" not in str(word)]
    result = alone.run(*command[:-2], *options, *command[-2:])
    assert result.stdout == "1402679349 true false"
    assert result.stderr.count("\n") == result.stderr.count("tracing is off; set") == ("-Dextrae.on=0" not in options)


@pytest.mark.parametrize("backend", ["", "java"])
@pytest.mark.parametrize("starter", ["startsLate", "anotherLoaderStartsLate"])
def test_what_was_defined_while_tracing_was_off_works_afterwards(alone, backend, starter):
    assert alone.run(*program(starter, "-Dextrae.output=", f"-Dextrae.backend={backend}")).stderr == ""
    trace = perfetto_reader.read(alone / "out.pftrace")
    slices = [each for each in trace.slices if each.type != "Application"]
    assert [(trace.threads[each.thread], each.type, each.name) for each in slices] == [
        ("main", "Region", "early"),
        ("main", "Phase", "load"),
        ("main", "State", "NEW"),
        ("main", "Step", "first"),
        ("main", "User function", "solve"),
        ("queue", "Region", "early"),
    ]
    assert trace.sources["early"] == ("Early.java", 7)
    assert [(each.type, each.value) for each in trace.counters if each.type == "Heap"] == [("Heap", 5)]
    assert [track.descriptor.counter.unit_name for track in trace.tracks.values() if track.name == "Heap"] == ["bytes"]


def rewrite_jars(sandbox, **renamings):
    """Merges the SDK and the programs as a shading tool does. Names that keep their length need no other change."""

    def renamed(content):
        for old, new in renamings.items():
            for separator in "/.":
                content = content.replace(*(name.replace("_", separator).encode() for name in (old, new)))
        return content

    with zipfile.ZipFile(sandbox / "app.jar", "w") as merged:
        for path in JAR, PROGRAMS:
            with zipfile.ZipFile(path) as jar:
                for name in set(jar.namelist()) - set(merged.namelist()):
                    content = jar.read(name)
                    merged.writestr(renamed(name.encode()).decode(), renamed(content) if ".class" in name else content)


@pytest.mark.parametrize("release", [8, "21+"])
def test_a_relocated_jar_records(alone, release):
    rewrite_jars(alone, io_extraesdk="my_relocated", es_bsc="my_own")
    result = alone.run(*program("everyKindOfCall", "-Dextrae.output=", "-cp", "app.jar", release=release))
    assert result.stdout == "ran true true"
    assert regions(alone)[0] == "work"


def test_a_jar_whose_native_methods_were_renamed_records_in_java_alone(alone):
    rewrite_jars(alone, io_extraesdk="my_relocated", defineCounter="obfuscatedOne")
    result = alone.run(*program("everyKindOfCall", "-cp", "app.jar"))
    assert result.stdout == "ran true true"
    (warning,) = result.stderr.splitlines()
    assert regions_in_java_alone(alone)[0] == "work"
    assert "obfuscatedOne" in warning


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        (["-Dextrae.circularBuffer=1"], "did you mean extrae.circular_buffer?"),
        (["-Dextrae.output=", "-Dextrae.ouput=a.prv"], "did you mean extrae.output?"),
        (["-Dextrae.output=", "-DEXTRAE_ON=1"], "did you mean extrae.on?"),
        (["-Dextrae.colour=red"], "`extrae config --reference` lists them"),
    ],
)
def test_a_property_that_is_no_setting_is_named(alone, options, advice):
    name = options[-1][2:].split("=")[0]
    said = alone.run(*program("work", *options)).stderr
    assert said == f"extrae: the property {name} is no setting, and is ignored; {advice}\n"


def test_an_untraced_program_may_have_properties_of_its_own(alone):
    assert alone.run(*program("work", "-Dextrae.output=", "-Dextrae.colour=red")).stderr == ""
    assert alone.run(*program("work", "-Dextrae.native.tmpdir=tmp", "-Dextraextra=1")).stderr == ""


@pytest.mark.parametrize("cause", ["-Dos.arch=s390x", "-Dextrae.colour=red"])
def test_no_message_goes_into_a_file_that_took_descriptor_2(alone, cause):
    command = program("workBesideOwnFile", cause, "-cp", "app.jar")
    rewrite_jars(alone)
    alone.run("/bin/sh", "-c", 'exec "$@" <&- >&- 2>&-', "sh", *command)
    assert (alone / "own").read_text() == "descriptor 2"


def test_a_chosen_directory_has_no_fallback(alone):
    assert "/nowhere/libjavaseqtrace.so" in alone.run(*program("work", "-Dextrae.native.dir=/nowhere")).stderr
    assert alone.run(*program("work", f"-Dextrae.native.dir={BUILD}/lib", "-Dos.arch=s390x")).stderr == ""
    assert regions(alone) == ["work"]


def test_denied_native_access_names_the_flag(alone):
    command = [word for word in program("everyKindOfCall", release="24+") if "native-access" not in str(word)]
    result = alone.run(command[0], "--illegal-native-access=deny", *command[1:])
    assert result.stdout == "ran true true"
    (warning,) = result.stderr.splitlines()
    assert "--enable-native-access" in warning
    assert regions_in_java_alone(alone)[0] == "work"


def test_native_access_can_be_granted_to_the_module_alone(alone):
    options = ["--illegal-native-access=deny", "--enable-native-access=io.extraesdk", "--add-modules=io.extraesdk"]
    command = [java("24+")[0], *options, "-p", "extrae-sdk.jar", "-cp", PROGRAMS, "-Dextrae.output=out.prv"]
    assert alone.run(*command, "Loading", "work").stderr == ""
    assert regions(alone) == ["work"]


def build_native_part(sandbox, *options):
    build = ["cc", "-shared", "-fPIC", SOURCE / "tests/java/native_part.c", f"-I{SOURCE}/include", f"-L{BUILD}/lib"]
    subprocess.run([*build, *options, f"-Wl,-rpath,{BUILD}/lib", "-lextrae", "-o", sandbox / "part.so"], check=True)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("nativeFirst", []),
        ("nativeBetween", []),
        ("nativeMuchLater", []),
        ("nativeMuchLater", ["-Djava.io.tmpdir=/proc"]),
    ],
)
def test_java_joins_a_session_that_native_code_starts(alone, name, options):
    build_native_part(alone, "-DSTARTS_SESSION")
    command = program(name, f"-Dlibrary={alone / 'part.so'}", "-Dextrae.output=", *options)
    assert alone.run(*command, EXTRAE_HOME=str(BUILD)).stderr == ""
    assert regions(alone) == ["native", "work"]


@pytest.mark.parametrize(("name", "order"), [("nativeFirst", ["native", "work"]), ("javaFirst", ["work", "native"])])
def test_native_code_and_java_share_the_runtime(alone, name, order):
    build_native_part(alone)
    assert alone.run(*program(name, f"-Dlibrary={alone / 'part.so'}"), EXTRAE_ON="1").stderr == ""
    assert regions(alone) == order
    assert raw_files(alone) == 1


def test_a_preloaded_runtime_is_the_one_used(alone):
    variables = {"LD_PRELOAD": str(BUILD / "lib/libpttrace.so"), "EXTRAE_ON": "1"}
    # The site of a lock that happens to be contended may lie in a library of the JDK's without symbols.
    lines = alone.run(*program("work"), **variables).stderr.splitlines()
    assert all("is stripped" in line and "libjavaseqtrace" not in line for line in lines), lines
    assert regions(alone) == ["work"]
    assert raw_files(alone) == 1


def test_many_jvms_start_at_once(alone):
    jvms = [
        subprocess.Popen(program("work", f"-Dvalue={value}", "-Dextrae.run_id=all"), cwd=alone.directory, env={})
        for value in range(1, 17)
    ]
    assert [jvm.wait() for jvm in jvms] == [0] * 16
    events = paraver_reader.read(alone / "out.prv").events
    assert sorted(each.value for each in events if each.type == 1000) == list(range(1, 17))


def test_a_security_manager_that_comes_late_gets_no_exception(alone):
    result = alone.run(*program("lateSecurityManager", "-Dextrae.output=", release=8))
    assert result.stdout == "false"
    assert "security manager" in result.stderr


def test_text_that_the_jvm_cannot_decode_is_reported(alone):
    assert "UTF-8 locale" in alone.run(*program("work", "-Dextrae.output=é.prv")).stderr
    assert "UTF-8 locale" in alone.run(*java(17), "-jar", "extrae-sdk.jar", "merge", "é", status=2).stderr


def test_halting_still_writes_the_trace(alone):
    alone.run(*program("halt"), status=3)
    assert regions(alone) == ["work"]


def test_what_a_killed_jvm_left_is_swept(alone):
    for name, age in (("extrae-sdk-1a", 7200), ("extrae-sdk-2b", 60), ("extrae-sdk-0.1.0", 7200)):
        (alone / f"tmp/{name}/lib").mkdir(parents=True)
        (alone / f"tmp/{name}/lib/libextrae.so.1").touch()
        os.utime(alone / f"tmp/{name}", (time.time() - age,) * 2)
    alone.run(*program("work"))
    kept = sorted((alone / "tmp").iterdir())
    assert [each.name for each in kept] == ["extrae-sdk-0.1.0", "extrae-sdk-2b"]
    for each in kept:
        shutil.rmtree(each)


@pytest.mark.parametrize("release", [8, "21+"])
def test_the_jar_is_the_command(alone, release):
    command = [java(release)[0], "-Djava.io.tmpdir=tmp", "-jar", "extrae-sdk.jar"]
    alone.run(*command, "run", "-o", "run.prv", "--", *program("halt", release=release), status=3)
    alone.run(*command, "merge", "run.prv", "-o", "out.pftrace")
    assert [each.name for each in perfetto_reader.read(alone / "out.pftrace").slices if each.type == "Region"] == [
        "work"
    ]
    assert "missing" in alone.run(*command, "merge", "missing", "-o", "out.prv", status=1).stderr


def test_the_command_unpacks_privately(alone):
    list_modes = ["/bin/sh", "-c", "/usr/bin/stat -c %a tmp/*"]
    result = alone.run(*java(17), "-Djava.io.tmpdir=tmp", "-jar", "extrae-sdk.jar", "run", "--", *list_modes)
    assert "700" in result.stdout.split()


def test_the_jar_has_its_notices_and_only_java_8_classes():
    with zipfile.ZipFile(JAR) as jar:
        assert {"META-INF/LICENSE", "META-INF/NOTICE"} < set(jar.namelist())
        classes = [name for name in jar.namelist() if name.endswith(".class") and not name.startswith("META-INF/")]
        assert {jar.read(name)[7] for name in classes} == {52}
