"""The parts of a run file, read as docs/run-file.md describes them."""

import ctypes
import struct
from pathlib import Path
from typing import NamedTuple

HEADER = struct.Struct("<8sHHIII24x")
MANIFEST, ATTACHMENT, DEFINITIONS, RECORDS, OUTLINE = range(1, 6)


class Part(NamedTuple):
    kind: int
    number: int
    size: int
    offset: int  # of what it stores
    stored: bytes

    def content(self) -> bytes:
        zstd = ctypes.CDLL("libzstd.so.1")
        content = ctypes.create_string_buffer(self.size)
        frame_size = zstd.ZSTD_findFrameCompressedSize(self.stored, ctypes.c_size_t(len(self.stored)))
        size = zstd.ZSTD_decompress(content, ctypes.c_size_t(self.size), self.stored, ctypes.c_size_t(frame_size))
        assert size == self.size
        return content.raw


def parts_of(path: Path) -> list[Part]:
    data, parts, offset = path.read_bytes(), [], 0
    while offset < len(data):
        magic, version, kind, number, stored_size, size = HEADER.unpack_from(data, offset)
        assert (magic, version) == (b"EXTRAERF", 1)
        offset += HEADER.size
        parts.append(Part(kind, number, size, offset, data[offset : offset + stored_size]))
        offset += stored_size
    return parts


def unpacked(path: Path) -> bytes:
    """As tests/fuzz/run_file_input.h has it."""
    first_copies = {(part.kind, part.number): part for part in parts_of(path)}
    return b"\fPART".join(bytes(key) + part.content() for key, part in first_copies.items())
