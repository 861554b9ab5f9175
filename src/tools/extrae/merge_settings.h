// What the settings, and mpi2prv's flags of the same meaning, change about a merge.
#pragma once

#include <cstdint>
#include <memory>

#include "shared/config/settings.h"
#include "tools/extrae/verbs.h"

namespace extrae::cli {

// Empty, and silent about problems: the traced processes report them.
std::unique_ptr<config::Settings> make_quiet_settings();
// The same, with those of the environment and its XML.
std::unique_ptr<config::Settings> read_quiet_settings();

void apply_merge_settings(const config::Settings& settings, Conversion& conversion);

size_t sort_memory_for(uint64_t mebibytes);

}  // namespace extrae::cli
