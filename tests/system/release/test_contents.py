"""What the files of a release hold, and the rules of the registries that they are for."""

import hashlib
import re
import shutil
import sys
import xml.etree.ElementTree as ET
import zipfile

import pytest
from artifacts import AGENT_JAR, DIST, PLATFORMS, PLUGIN, SDK_JAR, maven_file, tarball, wheel, wheel_tag
from consumers import clone_working_tree
from portable_binaries import demands_of
from systems import SOURCE, TOOLS


def check_binaries(folder, platform):
    files = [path for path in folder.rglob("*") if path.is_file() and not path.is_symlink()]
    binaries = [path for path in files if path.read_bytes().startswith(b"\x7fELF")]
    assert {"extrae", "libextrae.so.1"} <= {path.name for path in binaries}
    assert {path.name: demands for path in binaries if (demands := demands_of(path, platform))} == {}
    assert [path.name for path in files for own in (SOURCE, TOOLS) if bytes(own) in path.read_bytes()] == []


@pytest.mark.parametrize("archive", [SDK_JAR, AGENT_JAR, PLUGIN], ids=lambda archive: archive.name)
def test_one_archive_has_portable_binaries_for_every_platform(tmp_path, archive):
    shutil.unpack_archive(archive, tmp_path, "zip")
    for inner in list(tmp_path.glob("lib/*.jar")):
        shutil.unpack_archive(inner, tmp_path, "zip")
    [natives] = tmp_path.rglob("META-INF/native")
    assert sorted(folder.name for folder in natives.iterdir()) == sorted(PLATFORMS)
    for platform in PLATFORMS:
        check_binaries(natives / platform, platform)
    notices = {path.stem for path in natives.parent.glob("licenses/*")}
    assert {"expat", "fmt", "libc++", "libdeflate", "musl", "otf2", "xxhash", "zlib", "zstd"} <= notices


@pytest.mark.parametrize("platform", PLATFORMS)
def test_a_tarball_has_portable_binaries(sandbox, platform):
    sandbox.run("tar", "xf", tarball(platform))
    [prefix] = sandbox.directory.iterdir()
    check_binaries(prefix, platform)
    assert (prefix / "share/java/extrae-sdk.jar").read_bytes() == SDK_JAR.read_bytes()
    assert (prefix / "share/man/man1/extrae.1").is_file()


@pytest.mark.parametrize("platform", PLATFORMS)
def test_auditwheel_accepts_a_wheel(sandbox, platform):
    verdict = " ".join(sandbox.run(sys.executable, "-m", "auditwheel", "show", wheel(platform)).stdout.split())
    assert f'is consistent with the following platform tag: "{wheel_tag(platform)}"' in verdict
    # This checks the wheel's own list of files and digests.
    sandbox.run(sys.executable, "-m", "wheel", "unpack", wheel(platform))
    [folder] = sandbox.directory.iterdir()
    check_binaries(folder, platform)
    libraries = {path.name for path in folder.glob("extrae/lib/*")}
    assert {
        "libextrae-pthread.so",
        "libextrae-io.so",
        "libextrae_mpi_openmpi.so",
        "libextrae_mpi_mpich.so",
    } <= libraries
    [metadata] = folder.glob("*.dist-info")
    for name in re.findall(r"(?m)^License-File: (.*)", (metadata / "METADATA").read_text()):
        assert (metadata / "licenses" / name).is_file()


@pytest.mark.parametrize("artifact", ["extrae-parent", "extrae-sdk", "extrae-agent"])
def test_an_artifact_follows_the_rules_of_maven_central(artifact):
    endings = [".pom"] if artifact == "extrae-parent" else [".pom", ".jar", "-sources.jar", "-javadoc.jar"]
    for file in (maven_file(artifact, ending) for ending in endings):
        for digest in ("md5", "sha1"):
            expected = hashlib.new(digest, file.read_bytes()).hexdigest()
            assert file.with_name(f"{file.name}.{digest}").read_text().strip() == expected
        if file.suffix == ".jar":
            with zipfile.ZipFile(file) as jar:
                assert any("io/extraesdk/" in name and not name.endswith("/") for name in jar.namelist())
    own, parent = (ET.parse(maven_file(name, ".pom")) for name in (artifact, "extrae-parent"))
    inherited = "groupId version url licenses/license/name licenses/license/url developers/developer/name"
    for path in f"{inherited} scm/connection scm/developerConnection scm/url".split():
        assert parent.findtext("{*}" + path.replace("/", "/{*}")), path
    for name in ("artifactId", "name", "description"):
        assert own.findtext("{*}" + name), name


def test_every_file_has_its_checksum(sandbox):
    checked = sandbox.run("sh", "-c", 'cd "$0" && sha256sum --check SHA256SUMS', DIST).stdout.splitlines()
    assert len(checked) == sum(path.is_file() for path in DIST.rglob("*")) - 1


def test_a_release_made_twice_has_the_same_bytes(sandbox):
    clone = clone_working_tree(sandbox)
    unlike_the_first = {"TZ": "Asia/Tokyo", "PORTABLE_TOOLS": ""}
    sandbox.run("sh", "-c", 'umask 077 && exec "$0"', clone / "scripts/release", timeout=7200, **unlike_the_first)
    assert (clone / "dist/SHA256SUMS").read_text().splitlines() == (DIST / "SHA256SUMS").read_text().splitlines()
