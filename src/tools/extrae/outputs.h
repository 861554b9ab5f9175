// The table of output formats, and the step from an input to outputs that all verbs share.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "offline/read/raw/files/indexed_run.h"
#include "tools/extrae/verbs.h"

namespace extrae::cli {

// Before any long work. Throws UsageError for an extension that names no format.
void check_outputs(const std::vector<std::string>& outputs);
// The same for one that needs a timeline.
void check_outputs_of_profile(const std::vector<std::string>& outputs);

// Whether the extension picks a run file.
bool names_run_file(const std::string& output);

// Those of the formats that this build writes.
std::vector<std::string> output_extensions();

// The files in a value of EXTRAE_OUTPUT.
std::vector<std::string> split_outputs(std::string_view setting);

// As raw::index_run, once the live files of dead processes are beside their data files. Every rank calls it.
raw::IndexedRun index_for_outputs(const std::vector<raw::Run>& applications, io::Findings& findings);

// These return the names of the outputs that were written and the summary, or nothing if none was. The others
// are failures in `findings`.
std::string write_outputs(const std::vector<raw::Run>& applications, const Conversion& conversion,
                          io::Findings& findings);
std::string write_outputs(raw::IndexedRun run, const Conversion& conversion, io::Findings& findings);
std::string write_outputs(const std::vector<std::string>& inputs, const Conversion& conversion,
                          io::Findings& findings);

}  // namespace extrae::cli
