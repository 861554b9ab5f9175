"""The seeds of scripts/fuzz still reach what they are meant to, and pass its checks."""

import struct

import pytest
from conftest import BUILD
from seeds import write_seeds

TARGETS = ["raw", "run_file", "list", "paraver", "nextflow", "chrome", "rules", "settings", "elf"]
SHT_SYMTAB = 2


@pytest.fixture(scope="module")
def seeds(tmp_path_factory):
    directory = tmp_path_factory.mktemp("seeds")
    write_seeds(directory)
    return directory


@pytest.mark.parametrize("target", TARGETS)
def test_every_seed_is_read(sandbox, seeds, target):
    result = sandbox.run(BUILD / "tests/fuzz/fuzz_replay", target, *(seeds / target).iterdir(), FUZZ_EVERY_OUTPUT="1")
    assert result.stdout == ("found no usable raw file in TRACE.mpits\n" if target == "list" else "")


def test_symbol_tables_that_share_their_bytes_are_refused(sandbox, seeds):
    library = bytearray((seeds / "elf/library").read_bytes())
    start, count = struct.unpack_from("<Q12xH", library, 40)
    sections = [library[start + 64 * index :][:64] for index in range(count)]
    sections += [section for section in sections if section[4] == SHT_SYMTAB] * 100
    struct.pack_into("<H", library, 60, len(sections))
    (sandbox / "library").write_bytes(library[:start] + b"".join(sections))
    assert sandbox.run(BUILD / "tests/fuzz/fuzz_replay", "elf", "library").stdout == "not an ELF file\n"
