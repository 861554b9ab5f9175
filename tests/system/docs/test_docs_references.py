"""What the manual points at exists."""

import re

import pytest
from manual import PAGES, SOURCE, prose

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def anchors(page):
    """As GitHub makes them."""
    found = []
    for heading in re.findall(r"^#+ (.*)", prose(page), re.M):
        stem = re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
        found.append(next(name for n in range(99) if (name := f"{stem}-{n}" if n else stem) not in found))
    return found


def links(page):
    targets = re.findall(r"\]\(([^)\s]+)\)", prose(page))
    return [target.partition("#")[::2] for target in targets if "://" not in target]


@every_page
def test_links_and_anchors_resolve(page):
    for path, anchor in links(page):
        target = page.parent / path if path else page
        assert target.exists(), f"there is no {path}"
        assert not anchor or anchor in anchors(target), f"{target.name} has no heading for #{anchor}"


@every_page
def test_the_files_that_are_named_exist(page):
    for path in re.findall(r"(?<![\w/.-])(?:scripts|samples|tests|src|bindings)/[\w./-]*\w", page.read_text()):
        assert (SOURCE / path).exists(), f"there is no {path}"


def test_the_readme_leads_to_every_page():
    readme, *others = PAGES
    assert set(others) <= {SOURCE / path for path, _ in links(readme)}


def test_the_variables_and_macros_that_are_named_exist():
    folders = ("bindings", "cmake", "include", "java", "scripts", "src", "tests/support")
    files = [SOURCE / "CMakeLists.txt", *(file for name in folders for file in (SOURCE / name).rglob("*"))]
    known = set(re.findall(rb"EXTRAE_\w+", b" ".join(file.read_bytes() for file in files if file.is_file())))
    # A pattern, a Fortran name, and two that CMake composes.
    known |= {b"EXTRAE_X", b"EXTRAE_MODULE", b"EXTRAE_OPENMPI_INCLUDE_DIR", b"EXTRAE_MPICH_INCLUDE_DIR"}
    for page in PAGES:
        assert set(re.findall(rb"EXTRAE_\w+", page.read_bytes())) <= known, page.name
