// Where `extrae run` writes.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "shared/config/settings.h"
#include "tools/extrae/verbs.h"

namespace extrae::cli {

// Empty if only raw files are wanted. Throws now, rather than after a long run, if one cannot be written.
std::vector<std::string> outputs_for(const RunRequest& request, const config::Settings& settings);

// A new directory for raw files. Its path is absolute, since the command's children may start anywhere.
std::filesystem::path make_directory_beside(const std::string& output);

// So that a failed run leaves no earlier trace under these names.
void set_aside_earlier(const std::vector<std::string>& outputs, bool with_run_file);

}  // namespace extrae::cli
