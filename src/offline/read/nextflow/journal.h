// Reads the journal that the nf-extrae plugin appends to. Its format is in docs/nextflow-files.md.
#pragma once

#include <string_view>

#include "offline/read/nextflow/run.h"

namespace extrae::readers::nextflow {

bool is_journal(std::string_view text);
void read_journal(std::string_view text, Run& run, io::Findings& findings);

}  // namespace extrae::readers::nextflow
