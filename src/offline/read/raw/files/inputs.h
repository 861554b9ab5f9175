// From what the user names (directories, .mpits lists, .mpit files) to the raw files to read. A file that
// cannot be used is reported and left out.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "offline/io/findings.h"
#include "offline/read/raw/files/runs.h"

namespace extrae::raw {

// One Run for each application, none of them empty. A directory or a list gives its latest run; named files
// give themselves; "--" starts another application. Throws if nothing is usable.
std::vector<Run> find_applications(const std::vector<std::string>& inputs, io::Findings& findings);

// Those in it and in its set-* directories, sorted. Throws if it cannot be read.
std::vector<std::filesystem::path> raw_files_in(const std::filesystem::path& directory);

// Throws io::Error. It names a run file that the directory has in their place.
[[noreturn]] void refuse_input_without_files(const std::string& input);

// For a directory that holds the files of one job alone, whatever their runs. May be empty.
Run read_whole_directory(const std::filesystem::path& directory, io::Findings& findings);

// All runs of a directory or a list, the latest last. Files that cannot be read are reported and left out.
std::vector<Run> list_runs(const std::string& input, io::Findings& findings);

// The run that a data file is in, among those of its directory.
Run run_with(const std::filesystem::path& data_file);

}  // namespace extrae::raw
