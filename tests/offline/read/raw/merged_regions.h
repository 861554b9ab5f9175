// Merges a synthetic file, and reads its regions back.
#pragma once

#include <string>

#include "support/sandbox.h"
#include "support/synthetic_file.h"

namespace test {

inline constexpr int64_t kRegionType = 60000900;

inline PrvFile merged(SyntheticFile& file, const std::string& flags = "") {
  const Sandbox sandbox;
  file.save(sandbox.directory());
  return sandbox.merge(flags);
}

// Regions 1 to 6 are "a" to "f". Times in the trace are 1000 less than in the file.
inline SyntheticFile file_with_regions(uint32_t pid = 1) {
  SyntheticFile file(pid);
  for (uint32_t region = 1; region <= 6; ++region)
    file.define_region(region, std::string(1, static_cast<char>('a' + region - 1)));
  return file;
}

// Such as "a@0 b@2 )@3 )@9".
inline std::string regions_of(const PrvFile& trace, size_t row) {
  std::string text;
  for (const PrvFile::Event& event : events_of(trace, kRegionType, row)) {
    text += text.empty() ? "" : " ";
    text += event.value == 0 ? ")" : trace.labels.at(kRegionType).at(event.value);
    text += "@" + std::to_string(event.time);
  }
  return text;
}

}  // namespace test
