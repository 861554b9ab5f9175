// From what the user names (directories, .mpits lists, .mpit files) to the raw files to read. A file that
// cannot be used is reported and left out.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "io/findings.h"
#include "reader/runs.h"

namespace extrae::reader {

// One Run for each application, none of them empty. A directory or a list gives its latest run; named files
// give themselves; "--" starts another application. Throws if nothing is usable.
std::vector<Run> find_applications(const std::vector<std::string>& inputs, io::Findings& findings);

// The runs of a directory that have a wanted file, as one. May be empty.
Run find_run(const std::filesystem::path& directory, const std::function<bool(const RawFile&)>& is_wanted,
             io::Findings& findings);

// Deletes the files, and their lines from the lists beside them. After damage, or while a process still
// records, it keeps them and says so.
void remove_merged(const std::vector<Run>& applications, io::Findings& findings);

}  // namespace extrae::reader
