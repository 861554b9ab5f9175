// A run's raw files as one short input, so that a change to it survives the checksums.
//
// It is a series of records. Kinds that the format does not use begin a file, a block and a chunk, and carry
// their headers. The lengths in them and all checksums are added to the true ones, so 0 makes them right.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "shared/format/file_header.h"

namespace fuzz {

// Its payload is the header up to the program's name, and then the mode.
inline constexpr unsigned kFileTag = 125;
inline constexpr unsigned kBlockTag = 124;
inline constexpr unsigned kChunkTag = 126;
inline constexpr unsigned kLiveChunkTag = 127;

// The last may be cut short.
std::vector<std::string_view> split_records(std::string_view input);

// In the working directory, as 0.mpit, 0.live, 1.mpit and so on.
void save_raw_files(std::string_view input);

}  // namespace fuzz
