// A raw file whose header is damaged, described from its chunks alone.
#pragma once

#include <filesystem>
#include <optional>

#include "reader/raw_file.h"

namespace extrae::reader {

// Nothing if no chunk follows where the header would end, or none tells the time.
std::optional<RawFile> salvage_raw_file(const std::filesystem::path& path);

}  // namespace extrae::reader
