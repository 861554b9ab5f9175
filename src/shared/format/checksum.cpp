#include "shared/format/checksum.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace extrae::format {

// One copy of it is enough for the checksums below.
[[gnu::noinline]] uint64_t hash(std::span<const std::byte> bytes, uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

uint64_t chunk_checksum(const ChunkHeader& header, std::span<const std::byte> records) {
  const auto fields = std::as_bytes(std::span(&header, 1)).first(offsetof(ChunkHeader, checksum));
  return hash(fields, hash(records));
}

uint64_t status_checksum(const FileStatus& status) {
  return hash(std::as_bytes(std::span(&status, 1)).first(offsetof(FileStatus, checksum)));
}

uint64_t file_header_checksum(std::span<const std::byte> header) {
  return hash(header.subspan(offsetof(FileHeader, file_id)));
}

}  // namespace extrae::format
