// What the tests of run files share.
#pragma once

#include <fstream>
#include <string>

#include "offline/read/raw/files/inputs.h"
#include "offline/read/raw/run_file/part.h"
#include "offline/read/raw/run_file/run_file.h"
#include "support/sandbox.h"

namespace test {

// So that a short run has many blocks.
inline constexpr size_t kSmallBlocks = size_t{32} * 1024;

inline extrae::raw::IndexedRun index_directory(const std::filesystem::path& directory) {
  extrae::io::Findings findings;
  return index_run(extrae::raw::find_applications({directory}, findings), extrae::io::unwatched(), findings);
}

inline std::vector<extrae::raw::run_file::Part> parts_of(const std::filesystem::path& path) {
  return extrae::raw::run_file::find_parts(extrae::io::File::open(path)).parts;
}

inline std::string texts_of(const extrae::io::Findings& findings) {
  std::string texts;
  for (const extrae::io::Finding& finding : findings.all()) texts += finding.text + "\n";
  return texts;
}

}  // namespace test
