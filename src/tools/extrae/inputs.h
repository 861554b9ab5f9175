// The table of input formats, and any input as a trace.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "offline/io/findings.h"
#include "offline/io/progress.h"
#include "offline/model/trace.h"
#include "offline/read/raw/options.h"

namespace extrae::cli {

// Another tool's trace, as opposed to raw files.
bool is_whole_trace(const std::string& input);

raw::Options taking_profiles(raw::Options options);

// Another tool's trace has only one.
void set_view(model::Trace& trace, raw::View view, uint32_t max_track_rows);

// Null if the inputs are raw files rather than another tool's trace.
std::unique_ptr<model::Trace> import_trace(const std::vector<std::string>& inputs,
                                           const raw::Options& options, io::Progress& progress,
                                           io::Findings& findings);

// Any input, with a row for every thread and track.
std::unique_ptr<model::Trace> open_trace(const std::vector<std::string>& inputs, const raw::Options& options,
                                         io::Progress& progress, io::Findings& findings);

// "2 tasks, 5 threads, 120 events, 3 messages, 0.25 s"
std::string summary_of(const model::Header& header);
// The same, but a workflow is told in its engine's terms.
std::string summary_of(const model::Trace& trace);

}  // namespace extrae::cli
