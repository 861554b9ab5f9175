// The tables of input and output formats, and the step from an input to outputs that all verbs share.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "cli/verbs.h"
#include "io/progress.h"
#include "model/trace.h"
#include "reader/runs.h"

namespace extrae::cli {

// Before any long work. Throws UsageError for an extension that names no format.
void check_outputs(const std::vector<std::string>& outputs);
// The same for one that needs a timeline.
void check_outputs_of_profile(const std::vector<std::string>& outputs);

// Those of the formats that this build writes.
std::vector<std::string> output_extensions();

// The files in a value of EXTRAE_OUTPUT.
std::vector<std::string> split_outputs(std::string_view setting);

// Null if the inputs are raw files rather than another tool's trace.
std::unique_ptr<model::Trace> import_trace(const std::vector<std::string>& inputs,
                                           const merge::Options& options, io::Progress& progress,
                                           io::Findings& findings);

// Any input, with a row for every thread and track.
std::unique_ptr<model::Trace> open_trace(const std::vector<std::string>& inputs,
                                         const merge::Options& options, io::Progress& progress,
                                         io::Findings& findings);

// "2 tasks, 5 threads, 120 events, 3 messages, 0.25 s"
std::string summary_of(const model::Header& header);
// The same, but a workflow is told in its engine's terms.
std::string summary_of(const model::Trace& trace);

// These return the names of the outputs that were written and the summary, or nothing if none was. The others
// are failures in `findings`.
std::string write_outputs(const std::vector<reader::Run>& applications, const Conversion& conversion,
                          io::Findings& findings);
std::string write_outputs(const std::vector<std::string>& inputs, const Conversion& conversion,
                          io::Findings& findings);

}  // namespace extrae::cli
