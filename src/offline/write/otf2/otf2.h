#pragma once

#include <filesystem>

#include "offline/io/findings.h"
#include "offline/io/team.h"
#include "offline/model/trace.h"
#include "offline/write/otf2/destination.h"

namespace extrae::writers {

// Its readers take an open file and 256 KiB for each row, and time that grows with the square of the rows.
inline constexpr uint32_t kMostOtf2TrackRows = 10'000;

// `path` is the anchor, NAME.otf2. NAME.def and NAME/ appear beside it, in place of an earlier archive.
// In a team, `trace` needs all states and messages, but only the events of the tasks that share.h names.
void write_otf2(model::Trace& trace, io::Team& team, const std::filesystem::path& path,
                io::Findings& findings);

}  // namespace extrae::writers
