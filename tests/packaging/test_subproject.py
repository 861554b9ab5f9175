"""The whole project, built again as a part of someone else's."""

import shutil

from consumers import PROGRAMS, SOURCE, build_consumer, check_output, check_parent_is_undisturbed, check_trace


def check(sandbox):
    for program in PROGRAMS:
        check_output(sandbox, program)
    check_parent_is_undisturbed(sandbox)


def test_fetch_content_from_a_git_url(sandbox):
    # A repository of the working tree, so that what is not committed yet is tested too.
    listing = sandbox.run("git", "-C", SOURCE, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    for name in listing.stdout.split("\0"):
        if (SOURCE / name).is_file():
            (sandbox / "origin" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(SOURCE / name, sandbox / "origin" / name)
    git = ("git", "-C", "origin", "-c", "user.name=Test", "-c", "user.email=test@example.invalid")
    sandbox.run(*git, "init", "--initial-branch=main")
    sandbox.run(*git, "add", ".")
    sandbox.run(*git, "commit", "--no-gpg-sign", "-m", "All")
    url = (sandbox / "origin").as_uri()
    build_consumer(sandbox, "FetchContent", f"-DFROM={url}", "-GUnix Makefiles", "-DCMAKE_BUILD_TYPE=Debug")
    check(sandbox)


def test_add_subdirectory(sandbox):
    build_consumer(sandbox, "add_subdirectory", f"-DFROM={SOURCE}", "-GNinja")
    check(sandbox)


def test_the_runtime_alone_as_a_subdirectory(sandbox):
    options = (f"-DFROM={SOURCE}", "-DEXTRAE_BUILD_COMMAND=OFF", "-DCMAKE_BUILD_TYPE=Debug")
    build_consumer(sandbox, "add_subdirectory", *options)
    for program in PROGRAMS:
        sandbox.run("extrae", "run", "-o", f"{program}.prv", program)
        check_trace(sandbox / f"{program}.prv")
    check_parent_is_undisturbed(sandbox)
