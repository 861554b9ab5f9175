// A raw file whose header is damaged, described from its chunks alone.
#pragma once

#include <filesystem>
#include <optional>

#include "offline/read/raw/files/raw_file.h"

namespace extrae::raw {

// Nothing unless a chunk follows where the header would end or a live file is beside it, and one tells the
// time.
std::optional<RawFile> salvage_raw_file(const std::filesystem::path& path);

}  // namespace extrae::raw
