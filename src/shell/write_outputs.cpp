#include "shell/write_outputs.h"

#include <cerrno>
#include <filesystem>
#include <stdexcept>
#include <vector>

#include "platform/launch.h"

namespace extrae::shell {

namespace fs = std::filesystem;

void write_outputs(const config::Settings& settings, const std::string& raw_file) {
  if (!settings.merges_at_end()) return;
  platform::Path outputs;
  settings.name_outputs(program_invocation_short_name, outputs);
  const std::string command = fs::read_symlink("/proc/self/exe").replace_filename("extrae");
  std::vector<std::string> words{command, "finish", "--", raw_file, outputs.c_str(), fs::current_path()};
  for (const config::Setting setting : config::kMergeSettings) {
    words.push_back(std::string(config::info(setting).name).append("=").append(settings.text(setting)));
  }
  std::vector<const char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](const std::string& word) { return word.c_str(); });
  const platform::LaunchResult result = platform::launch_and_wait(arguments.data());
  if (result == platform::LaunchResult::kSucceeded) return;
  const std::string problem = result == platform::LaunchResult::kNotStarted
                                  ? "cannot start " + command
                                  : std::string("could not write all of ") + outputs.c_str();
  throw std::runtime_error(problem + "; the events are kept in " + raw_file);
}

}  // namespace extrae::shell
