"""What CPack makes, installed and used."""

import os
import re
import shutil
import subprocess

import pytest
from consumers import BUILD, PROGRAMS, SOURCE, SYSTEM_PATH, build_consumer, check_output, check_trace


def package(sandbox, generator, pattern):
    sandbox.run("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", sandbox / "packages")
    (path,) = (sandbox / "packages").glob(pattern)
    return path


def test_the_tarball_works_wherever_it_is_unpacked(sandbox):
    prefix = sandbox / "some where"
    prefix.mkdir()
    sandbox.run("tar", "-xf", package(sandbox, "TGZ", "*.tar.gz"), "-C", prefix, "--strip-components=1")
    shutil.rmtree(sandbox / "packages")
    build_consumer(sandbox, "find_package", f"-DCMAKE_PREFIX_PATH={prefix}")
    check_output(sandbox, PROGRAMS[0])
    check_output(sandbox, PROGRAMS[1], EXTRAE_HOME=str(prefix))
    sandbox.run("cc", SOURCE / "samples/optional/weak.c", "-o", "weak")
    assert sandbox.run(prefix / "bin/extrae", "run", "--preload", "./weak").stdout == "traced\n"


def install_deb(sandbox):
    """Returns the package, and dpkg's command line for the scratch root that it was installed in."""
    if not shutil.which("dpkg-shlibdeps"):
        pytest.skip("there is no dpkg-shlibdeps, so no .deb is made")
    deb = package(sandbox, "DEB", "*.deb")
    database = sandbox / "root/var/lib/dpkg"
    (database / "updates").mkdir(parents=True)
    # The root has only this machine's C library on record, so any other dependency is unmet.
    record = sandbox.run("dpkg-query", "-W", "-f", "${Version} ${Architecture}", f"libc6:{architecture(sandbox)}")
    version, machine = record.stdout.split()
    (database / "status").write_text(
        f"Package: libc6\nStatus: install ok installed\nVersion: {version}\nArchitecture: {machine}\n"
        "Maintainer: none\nDescription: none\n"
    )
    dpkg = ("dpkg", f"--root={sandbox / 'root'}", f"--log={sandbox / 'log'}", "--force-not-root", "--force-bad-path")
    sandbox.run(*dpkg, "--install", deb)
    return deb, dpkg


def architecture(sandbox):
    return sandbox.run("dpkg", "--print-architecture").stdout.strip()


def test_the_deb_installs_and_is_removed(sandbox):
    deb, dpkg = install_deb(sandbox)
    assert re.fullmatch(r"libc6 \(>= [\d.]+\)\n", sandbox.run("dpkg-deb", "--field", deb, "Depends").stdout)
    assert "Status: install ok installed" in sandbox.run(*dpkg, "--status", "extrae-sdk").stdout
    assert sandbox.run(*dpkg, "--verify", "extrae-sdk").stdout == ""
    assert (sandbox / "root/usr/share/man/man1/extrae.1").exists()
    sandbox.run(*dpkg, "--purge", "extrae-sdk")
    assert not (sandbox / "root/usr").exists()


def test_the_deb_works_from_usr_with_no_variable(sandbox):
    unshare = ["unshare", "--mount"] + (["--map-root-user"] if os.geteuid() != 0 else [])
    install_deb(sandbox)
    # Only the namespace sees the package in /usr.
    mount = f"mount -t overlay overlay -o lowerdir={sandbox / 'root/usr'}:/usr /usr"
    if subprocess.run([*unshare, "sh", "-c", mount], capture_output=True, check=False).returncode != 0:
        pytest.skip("cannot lay the package over /usr in a mount namespace")
    shutil.copytree(SOURCE / "tests/system/project/consumer", sandbox / "consumer")
    shutil.copy(SOURCE / "tests/system/project/user_program.c", sandbox / "consumer")
    script = f"""{mount}
        cc consumer/user_program.c -o plain -lseqtrace; EXTRAE_OUTPUT=plain.prv ./plain
        cc consumer/user_program.c -o listed $(pkg-config --cflags --libs extrae); extrae run ./listed
        PATH=/bin cmake -S consumer -B build -DWAY=find_package; cmake --build build
        EXTRAE_OUTPUT=shared.prv {PROGRAMS[0]}; EXTRAE_OUTPUT=static.prv {PROGRAMS[1]}
        . /usr/etc/extrae.sh; test "$EXTRAE_HOME $PATH" = "/usr {SYSTEM_PATH}"
    """
    sandbox.run(*unshare, "bash", "-ec", script, PATH=SYSTEM_PATH)
    for name in ("plain", "listed", "shared", "static"):
        check_trace(sandbox / f"{name}.prv")
