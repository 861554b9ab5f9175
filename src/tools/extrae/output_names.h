// Which files an output is, and what it may not replace.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "offline/model/trace.h"

namespace extrae::cli {

// With %p, %h and %t replaced by the process id and the host of the trace's first task, and its start.
std::string expanded_name(const std::string& output, const model::Header& header);

// The output, or if it exists the first of NAME.0001.EXTENSION and so on that does not.
std::string unused_name(const std::string& output);

// With the .pcf and .row of a Paraver trace.
std::vector<std::filesystem::path> files_of(const std::string& trace);

// Throws UsageError if writing the output would replace one of these files.
void protect_inputs(const std::vector<std::filesystem::path>& inputs, const std::string& output);

// Renames it, so that it does not pass for the trace of a later run that fails.
void set_aside(const std::filesystem::path& output);

// When the file was last written, on the wall clock. 0 if there is none.
uint64_t written_ns(const std::filesystem::path& output);

}  // namespace extrae::cli
