// The table of output formats, and the step from raw files to outputs that all verbs share.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/findings.h"
#include "merge/merged_trace.h"

namespace extrae::cli {

// Throws UsageError for an extension that names no format.
void check_formats(const std::vector<std::string>& outputs);

// The files in a value of EXTRAE_OUTPUT.
std::vector<std::string> split_outputs(std::string_view setting);

// "2 tasks, 5 threads, 120 events, 3 messages, 0.25 s"
std::string summary_of(const merge::MergedTrace& trace);

// Returns the summary.
std::string write_outputs(std::vector<reader::Run> applications, const merge::Options& options,
                          const std::vector<std::string>& outputs, io::Findings& findings);

}  // namespace extrae::cli
