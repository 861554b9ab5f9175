#include "tools/extrae/remote_ranks.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <system_error>

#include "shared/config/values.h"
#include "shared/platform/environment.h"

namespace extrae::cli {
namespace {

using platform::variable;

constexpr std::string_view kVerb = "launch-agent";
constexpr const char* kLibraryPath = "LD_LIBRARY_PATH";

struct Daemon {
  const char* parameter;
  const char* program;
};
// These are Open MPI 4's and Open MPI 5's.
constexpr std::array kDaemons{Daemon{"OMPI_MCA_orte_launch_agent", "orted"},
                              Daemon{"PRTE_MCA_prte_launch_agent", "prted"}};

// Open MPI splits the agent's command at blanks, and may or may not hand it to a shell, so nothing can be
// quoted.
bool needs_no_quotes(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
         std::string_view("/._-+:,@").find(letter) != std::string_view::npos;
}

std::string percent_encoded(std::string_view text) {
  std::string word;
  for (const char letter : text)
    word += needs_no_quotes(letter) ? std::string(1, letter)
                                    : fmt::format("%{:02x}", static_cast<unsigned char>(letter));
  return word;
}

std::string percent_decoded(std::string_view word) {
  std::string text;
  for (size_t index = 0; index < word.size(); ++index) {
    auto letter = static_cast<unsigned char>(word[index]);
    if (letter == '%' && index + 2 < word.size()) {
      std::from_chars(&word[index + 1], &word[index + 1] + 2, letter, 16);
      index += 2;
    }
    text += static_cast<char>(letter);
  }
  return text;
}

// Another host may have a library path of its own, which only our directories are to join.
std::string added_directories(std::string_view path) {
  const std::string original = fmt::format(":{}:", variable(kLibraryPath));
  std::vector<std::string_view> added;
  while (!path.empty()) {
    const std::string_view directory = config::take_item(path, ':');
    // The last one is the install's, which may have been on the path before too.
    if (path.empty() || original.find(fmt::format(":{}:", directory)) == std::string::npos)
      added.push_back(directory);
  }
  return fmt::format("{}", fmt::join(added, ":"));
}

// The agent needs this install on every host, which a script that gets no preload cannot be assumed to have.
bool may_trace_other_hosts(const std::string& program, const std::map<std::string, std::string>& changes) {
  const std::string name = std::filesystem::path(program).filename();
  return changes.contains("LD_PRELOAD") ||
         std::ranges::any_of(std::array{"mpirun", "mpiexec", "oshrun"},
                             [&](const char* launcher) { return name.starts_with(launcher); });
}

}  // namespace

void forward_to_other_hosts(const std::vector<std::string>& command,
                            std::map<std::string, std::string>& changes) {
  std::string agent = std::filesystem::read_symlink("/proc/self/exe");
  if (!may_trace_other_hosts(command.front(), changes) || !std::ranges::all_of(agent, needs_no_quotes))
    return;
  std::map<std::string, std::string> forwarded = changes;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const size_t equals = text.find('=');
    if (text.starts_with("EXTRAE_") && equals != std::string_view::npos)
      forwarded.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  agent += fmt::format(" {}", kVerb);
  for (const auto& [name, value] : forwarded) {
    agent += fmt::format(" {}={}", percent_encoded(name),
                         percent_encoded(name == kLibraryPath ? added_directories(value) : value));
  }
  for (const Daemon& daemon : kDaemons) {
    const std::string_view theirs = variable(daemon.parameter);
    changes[daemon.parameter] = fmt::format("{} {}", agent, theirs.empty() ? daemon.program : theirs);
  }
}

// NOLINTBEGIN(concurrency-mt-unsafe): the process has one thread
void become_daemon_if_asked(int argc, char** argv) {
  if (argc < 3 || argv[1] != kVerb) return;
  char** word = argv + 2;
  for (; word[1] != nullptr; ++word) {
    const std::string_view text = *word;
    const size_t equals = text.find('=');
    if (equals == std::string_view::npos) break;
    const std::string name = percent_decoded(text.substr(0, equals));
    std::string value = percent_decoded(text.substr(equals + 1));
    if (name == kLibraryPath && !variable(kLibraryPath).empty())
      value.append(":").append(variable(kLibraryPath));
    value.empty() ? unsetenv(name.c_str()) : setenv(name.c_str(), value.c_str(), 1);
  }
  execvp(*word, word);
  const std::string cause = std::generic_category().message(errno);
  fmt::print(stderr, "extrae: error: cannot run {}: {}\n", *word, cause);
  std::exit(127);
}
// NOLINTEND(concurrency-mt-unsafe)

}  // namespace extrae::cli
