"""Raw files in the form of raw_input.h."""

import struct

BLOCK, FILE, CHUNK, LIVE_CHUNK = 124, 125, 126, 127
HEADER_SIZE, PROGRAM_OFFSET, SLOT_SIZE = 4096, 368, 16384
CHUNK_MAGIC, BLOCK_MAGIC = struct.pack("<I", 0x4B4E48C5), struct.pack("<I", 0x4B4C42C5)


def record(tag, payload, time=0):
    return struct.pack("<II", tag | time << 8, len(payload)) + payload + bytes(-len(payload) % 8)


def chunk_at(data, offset, tag):
    """The chunk as input, and where it ends."""
    header = data[offset : offset + 64]
    end = offset + 64 + struct.unpack_from("<I", header, 16)[0]
    return record(tag, header[:16] + bytes(4) + header[20:56] + bytes(8)) + data[offset + 64 : end], end


def input_of_file(path):
    """A bounded recording must not have reused a block."""
    data = path.read_bytes()
    parts = [record(FILE, data[:64] + bytes(16) + data[80:PROGRAM_OFFSET] + data[HEADER_SIZE - 4 : HEADER_SIZE])]
    offset = HEADER_SIZE
    while (offset := data.find(CHUNK_MAGIC, offset)) >= 0:
        if data.startswith(BLOCK_MAGIC, offset - 64):
            parts.append(record(BLOCK, data[offset - 64 : offset - 32] + bytes(4) + data[offset - 28 : offset - 8]))
        chunk, offset = chunk_at(data, offset, CHUNK)
        parts.append(chunk)
    live = path.with_suffix(".live").read_bytes() if path.with_suffix(".live").exists() else b""
    slots = (slot for slot in range(SLOT_SIZE, len(live), SLOT_SIZE) if live.startswith(CHUNK_MAGIC, slot))
    return b"".join([*parts, *(chunk_at(live, slot, LIVE_CHUNK)[0] for slot in slots)])


def input_of_run(directory):
    return b"".join(map(input_of_file, sorted(directory.glob("set-0/*.mpit"))))
