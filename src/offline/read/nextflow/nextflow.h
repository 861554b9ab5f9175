// Reads a Nextflow run from the engine's -with-trace file or from the nf-extrae plugin's journal.
#pragma once

#include <filesystem>

#include "offline/io/findings.h"
#include "offline/model/workflow.h"

namespace extrae::readers {

// By its content. False for whatever cannot be read.
bool is_nextflow_file(const std::filesystem::path& path);

// Reads the whole file into memory. Throws io::Error if it gives no times.
model::Workflow read_nextflow(const std::filesystem::path& path, io::Findings& findings);

}  // namespace extrae::readers
