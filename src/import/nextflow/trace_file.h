// Reads the file of Nextflow's -with-trace. The engine quotes nothing, so a value may hold the separator or
// line breaks; the forms of the other columns then tell where it ends.
#pragma once

#include <string_view>

#include "import/nextflow/run.h"

namespace extrae::importers::nextflow {

bool is_trace_file(std::string_view text);
void read_trace_file(std::string_view text, Run& run, io::Findings& findings);

}  // namespace extrae::importers::nextflow
