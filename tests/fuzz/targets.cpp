#include "fuzz/targets.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>

#include "offline/io/findings.h"

namespace fuzz {
namespace {

namespace fs = std::filesystem;

constexpr auto kTargets = std::to_array<Target>({{"raw", raw},
                                                 {"run_file", run_file},
                                                 {"list", list},
                                                 {"paraver", paraver},
                                                 {"nextflow", nextflow},
                                                 {"chrome", chrome},
                                                 {"rules", rules},
                                                 {"settings", settings},
                                                 {"elf", elf}});

constexpr uint64_t kMostOutputBytes = uint64_t{32} << 20;
constexpr uint64_t kMostOutputFiles = 25'000;

void check_output_size(const fs::path& directory) {
  uint64_t bytes = 0;
  uint64_t files = 0;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(directory)) {
    ++files;
    if (entry.is_regular_file()) bytes += entry.file_size();
  }
  require(bytes <= kMostOutputBytes && files <= kMostOutputFiles, "a small input makes a small output");
}

}  // namespace

const Target& target_named(std::string_view name) {
  const auto* found = std::ranges::find(kTargets, name, &Target::name);
  if (found != kTargets.end()) return *found;
  fmt::print(stderr, "there is no target '{}'\n", name);
  _exit(2);
}

std::string run_in_scratch(const Target& target, std::string_view input) {
  static const fs::path scratch = fs::temp_directory_path() / fmt::format("extrae-fuzz-{}", getpid());
  const fs::path home = fs::current_path();
  fs::create_directory(scratch);
  fs::current_path(scratch);
  std::string reason;
  try {
    target.run(input);
  } catch (const extrae::io::Error& refusal) {
    reason = refusal.what();
    require(!reason.empty(), "a refusal has a reason");
  }
  check_output_size(scratch);
  fs::current_path(home);
  fs::remove_all(scratch);
  return reason;
}

void save(const fs::path& path, std::string_view bytes) { std::ofstream(path, std::ios::binary) << bytes; }

void require(bool holds, std::string_view promise) {
  if (holds) return;
  fmt::print(stderr, "broken promise: {}\n", promise);
  std::abort();
}

std::string_view take_file(std::string_view& input) {
  const std::string_view file = input.substr(0, input.find(kFileSeparator));
  input.remove_prefix(std::min(file.size() + 1, input.size()));
  return file;
}

}  // namespace fuzz
