// Reads a trace in Chrome's JSON format, plain or gzipped, of any size and in any order of time. The file is
// parsed once; the events wait in temporary files, where they are paired and sorted.
#pragma once

#include <memory>

#include "offline/io/progress.h"
#include "offline/model/trace.h"

namespace extrae::readers {

// Whether the file begins as the object form does. Node and Bazel do not call theirs NAME.json.
bool begins_as_chrome_trace(const std::filesystem::path& path);

// `progress` must outlive the trace.
std::unique_ptr<model::Trace> read_chrome(const std::filesystem::path& path, io::Progress& progress,
                                          io::Findings& findings);

}  // namespace extrae::readers
