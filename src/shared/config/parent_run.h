// What a traced process tells its descendants about its run, in EXTRAE_PARENT_RUN.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "shared/platform/fixed_text.h"

namespace extrae::config {

struct ParentRun {
  std::string_view directory;         // that its relative paths start from
  std::string_view result_directory;  // where its list and its raw files go
  uint64_t descent_id = 0;
  uint64_t start_wall_ns = 0;
  uint64_t settings_key = 0;  // of the settings that say where it writes and which run it is in
};

// The result points into `text`.
std::optional<ParentRun> parse_parent_run(std::string_view text);

// Leaves `text` empty if the run does not fit.
void format_parent_run(const ParentRun& run, platform::Path& text);

}  // namespace extrae::config
