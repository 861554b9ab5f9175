#include "offline/read/raw/files/running.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "offline/read/raw/files/inputs.h"
#include "shared/format/checksum.h"

namespace extrae::raw {
namespace {

namespace fs = std::filesystem;

bool is_running(const Run& run) { return std::ranges::any_of(run, is_still_recording); }

// What is wrong with a directory is reported by whoever goes on to read it.
Run running_quietly(const fs::path& directory) {
  io::Findings ignored;
  std::error_code error;
  if (!fs::is_directory(directory, error) || access(directory.c_str(), R_OK) != 0) return {};
  return running_run_in(directory, ignored);
}

// Those of `extrae run`, for the output with this name, or for any if it is empty.
std::vector<std::string> run_directories_in(const fs::path& directory, const std::string& output) {
  std::vector<std::string> found;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(directory, error)) {
    const std::string name = entry.path().filename();
    const size_t infix = name.rfind(kRunDirectoryInfix);
    if (infix == std::string::npos) continue;
    const fs::path its_output = name.substr(0, infix);
    if ((output.empty() || its_output == output || its_output.stem() == output) &&
        !running_quietly(entry.path()).empty())
      found.push_back(entry.path().lexically_normal());
  }
  std::ranges::sort(found);
  return found;
}

}  // namespace

std::string place_of_running(const std::string& name) {
  std::error_code error;
  const bool is_directory = fs::is_directory(name, error);
  if (!running_quietly(name).empty()) return name;
  const fs::path path(name);
  const fs::path parent = path.has_parent_path() ? path.parent_path() : ".";
  const std::vector<std::string> found =
      is_directory ? run_directories_in(path, "") : run_directories_in(parent, path.filename());
  if (found.size() > 1) {
    throw io::Error(fmt::format("{} commands are running under extrae run; name one of {}", found.size(),
                                fmt::join(found, ", ")));
  }
  if (!found.empty()) return found.front();
  if (is_directory) return name;
  // Without `extrae run`, a program's raw files are beside its output.
  const uint64_t key = format::hash(path.filename().native());
  return std::ranges::count(running_quietly(parent), key, &RawFile::outputs_key) > 0 ? parent.string() : name;
}

Run running_run_in(const std::string& input, io::Findings& findings) {
  std::vector<Run> runs = list_runs(input, findings);
  std::erase_if(runs, [](const Run& run) { return !is_running(run); });
  if (runs.size() > 1) {
    findings.note(fmt::format(
        "{} runs are recording in {}; this is the latest (extrae runs lists them, and --run picks another)",
        runs.size(), input));
  }
  return runs.empty() ? Run() : std::move(runs.back());
}

}  // namespace extrae::raw
