// Reads the file of Nextflow's -with-trace.
#pragma once

#include <string_view>

#include "offline/read/nextflow/run.h"

namespace extrae::readers::nextflow {

bool is_trace_file(std::string_view text);
void read_trace_file(std::string_view text, Run& run, io::Findings& findings);

}  // namespace extrae::readers::nextflow
