// A run file is a sequence of parts. Each has a header that identifies it, so that the parts after damage can
// be found, and content that zstd has compressed.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "offline/io/file.h"

namespace extrae::raw::run_file {

inline constexpr std::array<char, 8> kMagic{'E', 'X', 'T', 'R', 'A', 'E', 'R', 'F'};
inline constexpr uint16_t kVersion = 1;

// What a part can ask of a reader: so many bytes in all, and so many for each byte that it has in the file.
inline constexpr size_t kMostPartSize = size_t{16} * 1024 * 1024;
inline constexpr size_t kMostExpansion = 256;

enum class Kind : uint16_t { kManifest = 1, kAttachment = 2, kDefinitions = 3, kRecords = 4, kOutline = 5 };

// Every version keeps the magic, the version and the checksum in their places.
struct PartHeader {
  std::array<char, 8> magic = kMagic;
  uint16_t version = kVersion;
  Kind kind = Kind::kManifest;
  uint32_t number = 0;  // from 0 in each kind
  uint32_t stored_size = 0;
  uint32_t size = 0;     // of the content
  uint64_t file_id = 0;  // the same in all parts of a file
  uint64_t stored_checksum = 0;
  uint64_t checksum = 0;  // of the fields above
};
static_assert(sizeof(PartHeader) == 48);

uint64_t header_checksum(const PartHeader& header);

struct Content {
  std::vector<std::string> columns;
  size_t weight = 0;  // what it will ask of a reader, if that is more than its size
};

// The header and what it stores. The header needs its kind, its number and the file's id.
std::string pack_part(PartHeader header, const Content& content);

struct Part {
  PartHeader header;
  uint64_t offset;  // of the header
  bool is_cut_short = false;

  // The most weight that its content may have.
  size_t allowance() const;
};

struct PartScan {
  std::vector<Part> parts;  // they do not overlap
  std::optional<uint64_t> first_bad_offset;
};

// Reads only headers, unless there is damage. Throws if the file is of a newer version.
PartScan find_parts(const io::File& file);

// Nothing if it is damaged.
std::optional<std::string> read_stored(const io::File& file, const Part& part);
// Throws Malformed.
std::string read_content(const io::File& file, const Part& part);

}  // namespace extrae::raw::run_file
