#include "tools/extrae/run_destination.h"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "offline/io/file.h"
#include "offline/read/raw/files/running.h"
#include "shared/config/output_names.h"
#include "tools/extrae/left_run_file.h"
#include "tools/extrae/output_names.h"
#include "tools/extrae/outputs.h"

namespace extrae::cli {
namespace {

namespace fs = std::filesystem;
using config::Setting;

// As far as it is known before the run: `pid` and `time` stand for what is not.
std::string name_with(const std::string& output, uint32_t pid, uint64_t time) {
  std::array<char, 72> host{};
  gethostname(host.data(), host.size() - 1);
  platform::Path name;
  config::expand_names(output, {pid, host.data(), time}, name);
  return name.c_str();
}

// The innermost directory of the output whose name does not depend on the run.
fs::path known_directory_of(const std::string& output) {
  fs::path one = fs::absolute(name_with(output, 0, 0)).parent_path();
  for (fs::path other = fs::absolute(name_with(output, 1, UINT64_MAX)).parent_path(); one != other;
       other = other.parent_path()) {
    one = one.parent_path();
  }
  return one;
}

void prepare_directory(const fs::path& directory) {
  std::error_code error;
  fs::create_directories(directory, error);
  if (error) throw io::Error(fmt::format("cannot create {}: {}", directory.string(), error.message()));
  if (access(directory.c_str(), W_OK) != 0) io::throw_system_error("cannot write in", directory);
}

}  // namespace

std::vector<std::string> outputs_for(const RunRequest& request, const config::Settings& settings) {
  std::vector<std::string> outputs = request.conversion.outputs;
  const bool is_merged_elsewhere = settings.is_under_run() || settings.is_on(Setting::kInWorkflow) ||
                                   settings.is_on(Setting::kDisableMerge);
  if (outputs.empty() && is_merged_elsewhere && !settings.merges_at_end()) return {};
  platform::Path asked_for;
  settings.name_outputs(request.command.front(), asked_for);
  if (outputs.empty()) outputs = split_outputs(asked_for);
  if (outputs.empty())
    outputs = {fs::path(request.command.front()).filename().string().append(settings.default_extension())};
  check_outputs(outputs);
  if (settings.profiles()) check_outputs_of_profile(outputs);
  for (const std::string& output : outputs) {
    protect_inputs({settings.text(Setting::kLabels)}, name_with(output, 0, 0));
    prepare_directory(known_directory_of(output));
  }
  return outputs;
}

fs::path make_directory_beside(const std::string& output) {
  std::string name = known_directory_of(output) /
                     fs::path(output).filename().concat(raw::kRunDirectoryInfix).concat("XXXXXX");
  if (mkdtemp(name.data()) == nullptr) io::throw_system_error("cannot create", name);
  return name;
}

void set_aside_earlier(const std::vector<std::string>& outputs, bool with_run_file) {
  if (with_run_file) set_aside_run_file(name_with(outputs.front(), 0, 0));
  for (const std::string& output : outputs) set_aside(name_with(output, 0, 0));
}

}  // namespace extrae::cli
