#pragma once

#include <filesystem>
#include <memory>

#include "io/findings.h"
#include "io/progress.h"
#include "model/trace.h"

namespace extrae::importers {

std::unique_ptr<model::Trace> read_paraver(const std::filesystem::path& prv_path, io::Progress& progress,
                                           io::Findings& findings);

}  // namespace extrae::importers
