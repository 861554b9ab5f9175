// Writes a Paraver trace: the records in NAME.prv, their labels in NAME.pcf, the rows' names in NAME.row.
// NAME.prv.gz has the same two beside it.
#pragma once

#include <filesystem>

#include "io/findings.h"
#include "model/trace.h"

namespace extrae::exporters {

void write_paraver(model::Trace& trace, const std::filesystem::path& prv_path, io::Findings& findings);

}  // namespace extrae::exporters
