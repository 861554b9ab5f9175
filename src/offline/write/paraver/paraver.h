// Writes a Paraver trace: the records in NAME.prv, their labels in NAME.pcf, the rows' names in NAME.row.
// NAME.prv.gz has the same two beside it.
#pragma once

#include <filesystem>

#include "offline/io/findings.h"
#include "offline/io/team.h"
#include "offline/model/trace.h"

namespace extrae::writers {

// Paraver loads no more.
inline constexpr uint32_t kMostParaverRows = 65535;

// `share` is this member's stretch of time, in falling order of rank. For one alone it is the whole `trace`.
void write_paraver(model::Trace& trace, model::Trace& share, io::Team& team,
                   const std::filesystem::path& prv_path, io::Findings& findings);

}  // namespace extrae::writers
