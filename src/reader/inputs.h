// From what the user names (directories, .mpits lists, .mpit files) to the raw files to read. A file that
// cannot be used is reported and left out.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "io/findings.h"
#include "reader/runs.h"

namespace extrae::reader {

// As an input or a line of a list, it starts another application.
inline constexpr std::string_view kApplicationSeparator = "--";

// One Run for each application, none of them empty. A directory or a list gives its latest run; named files
// give themselves. Throws if nothing is usable.
std::vector<Run> find_applications(const std::vector<std::string>& inputs, io::Findings& findings);

// All runs of a directory or list, as split_into_runs orders them.
std::vector<Run> find_runs(const std::filesystem::path& input, io::Findings& findings);

// Deletes the files, and any list of theirs that then names nothing that exists. After damage, or while a
// process still records, it keeps them and says so.
void remove_merged(const std::vector<Run>& applications, io::Findings& findings);

}  // namespace extrae::reader
