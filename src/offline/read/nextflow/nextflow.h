// Reads a Nextflow run from the engine's -with-trace file or from the nf-extrae plugin's journal.
#pragma once

#include <filesystem>
#include <memory>

#include "offline/io/findings.h"
#include "offline/read/nextflow/run.h"

namespace extrae::readers {

// By its content. False for whatever cannot be read.
bool is_nextflow_file(const std::filesystem::path& path);

// The whole file, as UTF-8 with LF.
std::string read_nextflow_text(const std::filesystem::path& path, io::Findings& findings);

// `start` has the path, and may have a zone.
std::unique_ptr<nextflow::Run> parse_nextflow(std::string_view text, nextflow::Run start,
                                              io::Findings& findings);

}  // namespace extrae::readers
