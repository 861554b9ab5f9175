// The three entries that an archive takes in its directory, and whether they may be replaced.
#pragma once

#include <filesystem>

namespace extrae::writers::otf2 {

struct ArchivePaths {
  std::filesystem::path anchor;       // NAME.otf2
  std::filesystem::path definitions;  // NAME.def
  std::filesystem::path locations;    // NAME/
};

ArchivePaths paths_of(const std::filesystem::path& anchor);

// Throws unless each of them is absent or belongs to an earlier archive.
void check_replaceable(const std::filesystem::path& anchor);

}  // namespace extrae::writers::otf2
