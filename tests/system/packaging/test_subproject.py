"""The whole project, built again as a part of someone else's."""

from consumers import (
    PROGRAMS,
    SOURCE,
    build_consumer,
    check_output,
    check_parent_is_undisturbed,
    check_trace,
    clone_working_tree,
)


def check(sandbox):
    for program in PROGRAMS:
        check_output(sandbox, program)
    check_parent_is_undisturbed(sandbox)


def test_fetch_content_from_a_git_url(sandbox):
    url = clone_working_tree(sandbox).as_uri()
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
