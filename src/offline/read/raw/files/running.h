// Finds a program that is still recording, from what its user would name.
#pragma once

#include <string>

#include "offline/io/findings.h"
#include "offline/read/raw/files/runs.h"

namespace extrae::raw {

// `extrae run` keeps raw files in a directory beside its first output, with this after the output's name.
inline constexpr const char* kRunDirectoryInfix = ".raw-";

// The input through which to read the program that is recording under `name`. That may be a directory with
// raw files, the one in which `extrae run` writes, or an output that is yet to be written. If no program
// records there, it is `name` itself. Throws if there are several commands under `extrae run` to choose from.
std::string place_of_running(const std::string& name);

// The latest run of `input` that is recording, with its processes that have ended. Empty if there is none.
Run running_run_in(const std::string& input, io::Findings& findings);

}  // namespace extrae::raw
