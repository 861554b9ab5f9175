// What one call of extrae-cmd must know of earlier ones: the open spans, and the open regions of each row
// from the first that has a category or works for a span. A script that uses neither has no such file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace extrae::shell {

struct OpenSpan {
  std::string id;      // the script's
  uint64_t track = 0;  // 0 if its category is off
  std::string name;
};

struct OpenCall {
  uint32_t row = 0;
  bool is_work = false;
  std::string name;     // of the region, or the id of the span that it works for
  uint32_t region = 0;  // 0 if it is not recorded
};

// Use it only while the recording is locked.
struct OpenCalls {
  static OpenCalls load(const std::filesystem::path& path);
  // Replaces the file as a whole, so that a writer may be killed anywhere.
  void store(const std::filesystem::path& path) const;

  uint64_t span_count = 0;
  // A span's track has room only for a small number of its region. That is the position here, from 1.
  std::vector<uint64_t> span_regions;  // hashes of category and name
  std::vector<OpenSpan> spans;
  std::vector<OpenCall> calls;  // the innermost last
};

}  // namespace extrae::shell
