// The hash behind checksums and keys: XXH3, 64 bits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "shared/format/chunk.h"
#include "shared/format/file_header.h"

namespace extrae::format {

uint64_t hash(std::span<const std::byte> bytes, uint64_t seed = 0);

inline uint64_t hash(std::string_view text, uint64_t seed = 0) {
  return hash(std::as_bytes(std::span(text)), seed);
}

uint64_t chunk_checksum(const ChunkHeader& header, std::span<const std::byte> records);

uint64_t status_checksum(const FileStatus& status);

// `header` is the whole file header, as long as it says it is.
uint64_t file_header_checksum(std::span<const std::byte> header);

}  // namespace extrae::format
