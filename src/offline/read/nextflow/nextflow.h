// Reads a Nextflow run from the engine's -with-trace file or from the nf-extrae plugin's journal.
#pragma once

#include <filesystem>
#include <memory>

#include "offline/io/findings.h"
#include "offline/read/nextflow/run.h"

namespace extrae::readers {

// By its content. False for whatever cannot be read.
bool is_nextflow_file(const std::filesystem::path& path);

// Reads the whole file into memory.
std::unique_ptr<nextflow::Run> read_nextflow(const std::filesystem::path& path, io::Findings& findings);

}  // namespace extrae::readers
