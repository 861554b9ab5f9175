// Saves a stretch of a run, whose processes may go on recording.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "offline/read/raw/files/indexed_run.h"
#include "tools/extrae/verbs.h"

namespace extrae::cli {

// In nanoseconds since 1970. The default is all that is kept.
struct WallStretch {
  uint64_t from_ns = 0;
  uint64_t to_ns = UINT64_MAX;
};

// These return what write_outputs does. A process that still runs is saved up to the moment of the call.
std::string save_snapshot(const std::vector<raw::Run>& applications, WallStretch stretch,
                          const Conversion& conversion, io::Findings& findings);
// Throws filter::Refusal for times that the run does not have.
std::string save_stretch(raw::IndexedRun run, const filter::Times& times, const Conversion& conversion,
                         io::Findings& findings);

}  // namespace extrae::cli
